//! Where the file of a rule is looked for.

use std::path::{Path, PathBuf};

use plansza_host::{decode, files, printable};

use super::{Mistake, Table};
use crate::rule::topology::split_board;
use crate::rule::{Rule, RuleError, RuleFileError};

const EXTENSIONS: [&str; 3] = ["rule", "table", "tree"];

/// The folders in which rule files are looked for, in order.
///
/// ```
/// use plansza_automata::RuleFolders;
///
/// let folders = RuleFolders::new(["my-rules"]).and_usual();
/// assert_eq!(folders.rule("HighLife:T8")?.to_string(), "B36/S23:T8,8");
/// assert!(folders.rule("Nonesuch").unwrap_err().to_string().contains("my-rules"));
/// # Ok::<(), plansza_automata::RuleError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct RuleFolders {
    folders: Vec<PathBuf>,
}

/// A rule's file that came with a pattern.
pub(crate) struct RuleText {
    /// What to call it in messages. Its extension says what it holds.
    pub file: String,
    pub text: String,
}

impl RuleFolders {
    /// The most bytes in a rule's file.
    pub(crate) const LARGEST_FILE: u64 = 16 << 20;

    /// Just these folders.
    pub fn new(folders: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { folders: folders.into_iter().map(Into::into).collect() }
    }

    /// With the user's own folder after them, and then those of an installed Golly.
    #[must_use]
    pub fn and_usual(mut self) -> Self {
        for folder in files::rule_folders() {
            if !self.folders.contains(&folder) {
                self.folders.push(folder);
            }
        }
        self
    }

    /// With the folder that holds `file` before them.
    #[must_use]
    pub fn and_beside(mut self, file: &Path) -> Self {
        let folder =
            file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        self.folders.retain(|other| other != folder);
        self.folders.insert(0, folder.to_owned());
        self
    }

    /// The rule that `text` spells, or else that of the file that it names. A board may follow.
    ///
    /// # Errors
    /// If it is neither, or the file has a mistake.
    pub fn rule(&self, text: &str) -> Result<Rule, RuleError> {
        self.rule_with(text, |_| None)
    }

    /// As [`rule`](Self::rule), but `brought` is asked for a file of each name first.
    pub(crate) fn rule_with(
        &self,
        text: &str,
        brought: impl Fn(&str) -> Option<RuleText>,
    ) -> Result<Rule, RuleError> {
        let (name, board) = split_board(text)?;
        let unspelled = match Rule::built_in(&name) {
            Ok(rule) => return Ok(rule.on(board)),
            Err(error) => error,
        };

        // A name is never a path.
        let is_name =
            name.chars().all(|letter| letter.is_alphanumeric() || "-_+.,&'()".contains(letter));
        if !is_name || name.is_empty() || name.starts_with('.') {
            return Err(unspelled);
        }
        let family = name.rsplit_once('-').map(|(family, _)| vec![format!("{family}-shared.rule")]);
        let shared = family.and_then(|names| self.files(names, &brought).next()?.ok());
        let shared = shared.map(|shared| shared.text).unwrap_or_default();
        let file_names = EXTENSIONS.map(|extension| format!("{name}.{extension}"));
        for found in self.files(file_names.into(), &brought) {
            let RuleText { file, text } = found?;
            let extension = files::extension(Path::new(&file));
            let table = Table::parse(&name, &extension, &text, &shared).map_err(
                |Mistake { line, problem }| {
                    RuleError::File(Box::new(RuleFileError {
                        file,
                        line,
                        problem: printable(&problem),
                    }))
                },
            )?;
            if let Some(table) = table {
                return Ok(Rule::of_table(table.keep()).on(board));
            }
        }
        match (Table::kept(&name), unspelled) {
            (Some(table), _) => Ok(Rule::of_table(table).on(board)),
            (None, RuleError::Unknown(name)) if !self.folders.is_empty() => {
                Err(RuleError::Missing { name: name.into(), folders: self.folders.clone().into() })
            }
            (None, unspelled) => Err(unspelled),
        }
    }

    /// The files that have one of these `names`: first those that were `brought`, then each folder's.
    fn files(
        &self,
        names: Vec<String>,
        brought: impl Fn(&str) -> Option<RuleText>,
    ) -> impl Iterator<Item = Result<RuleText, RuleError>> {
        let in_folder =
            |folder: &PathBuf| names.iter().map(|name| folder.join(name)).collect::<Vec<_>>();
        let paths: Vec<PathBuf> = self.folders.iter().flat_map(in_folder).collect();
        let brought = names.into_iter().filter_map(move |name| brought(&name)).map(Ok);
        brought.chain(paths.into_iter().filter_map(|path| read(&path)))
    }
}

/// `None` if there is no such file.
fn read(path: &Path) -> Option<Result<RuleText, RuleError>> {
    let found = files::info(path).filter(|found| !found.is_folder)?;
    let file = path.display().to_string();
    let bytes = match found.bytes {
        0..=RuleFolders::LARGEST_FILE => files::read(path).map_err(|cause| cause.to_string()),
        _ => Err("it is over the limit of 16 MiB".to_owned()),
    };
    Some(match bytes {
        Ok(bytes) => Ok(RuleText { file, text: decode(bytes) }),
        Err(problem) => Err(RuleError::File(Box::new(RuleFileError { file, line: 1, problem }))),
    })
}
