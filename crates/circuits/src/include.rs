//! Reading a circuit file together with the files that it includes.
//!
//! A circuit may come from anyone, so it reaches only the files in its own folder and below, with
//! every link followed, and those in folders that the caller names.

use std::io::Read;
use std::path::{Path, PathBuf};

use hashbrown::HashMap;
use plansza_host::{Budget, decode, files};

use crate::document::Document;
use crate::document::model::{Definition, Origin};
use crate::faults::Faults;
use crate::measure::measure;
use crate::route::resolve;
use crate::{ParseError, Problem};

const DEEPEST: usize = 16;
const MOST_FILES: usize = 256;
/// What a byte of a circuit file may take once it is read, if the file is all short words.
pub const MEMORY_FOR_A_BYTE: u64 = 32;

/// Where a circuit file lies, and where else it may include files from.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct IncludeOptions {
    /// The file itself. Without it, as for text that has been pasted, nothing beside it is in reach.
    pub file: Option<PathBuf>,
    /// More folders that are in reach, and in which a name is looked for if it is not beside the file.
    pub folders: Vec<PathBuf>,
}

pub struct Includer<'a> {
    budget: &'a Budget,
    /// The folders that are in reach, and those that are searched, with every link followed.
    reach: Vec<PathBuf>,
    searched: Vec<PathBuf>,
    /// The files that are being read, the outermost first.
    open: Vec<PathBuf>,
    known: HashMap<PathBuf, Vec<Definition>>,
    /// What is left for the text of more files.
    bytes: u64,
    /// How many more definitions may be handed out, counting each time that one is.
    definitions: usize,
}

/// The folder that a file is in, with every link followed. The file need not be there.
pub fn folder_of(file: &Path) -> Option<PathBuf> {
    let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty());
    files::real_path(folder.unwrap_or(Path::new(".")))
}

impl<'a> Includer<'a> {
    pub fn new(options: &IncludeOptions, budget: &'a Budget) -> Self {
        const MOST_DEFINITIONS: usize = 1 << 16;
        let searched: Vec<PathBuf> =
            options.folders.iter().filter_map(|folder| files::real_path(folder)).collect();
        let own_folder = options.file.as_deref().and_then(folder_of);
        let name = options.file.as_deref().and_then(Path::file_name);
        Self {
            budget,
            open: own_folder.iter().zip(name).map(|(folder, name)| folder.join(name)).collect(),
            reach: own_folder.into_iter().chain(searched.iter().cloned()).collect(),
            searched,
            known: HashMap::new(),
            bytes: (budget.memory() / MEMORY_FOR_A_BYTE).min(files::LARGEST_FILE),
            definitions: MOST_DEFINITIONS,
        }
    }

    /// As [`Document::parse`].
    pub fn parse(&mut self, text: String, faults: &mut Faults) -> Result<Document, ParseError> {
        Document::parse(text, self.budget, faults, &mut |name| self.parts_of(name))
    }

    fn parts_of(&mut self, name: &str) -> Result<Vec<Definition>, Problem> {
        let failure = |cause: String| Problem::Include { file: name.to_owned(), cause };
        let path = self.find(name).map_err(|cause| failure(cause.to_owned()))?;
        if self.open.contains(&path) {
            return Err(failure("it leads back to a file that includes it, in a circle".into()));
        } else if !self.known.contains_key(&path) {
            if self.open.len() > DEEPEST || self.known.len() >= MOST_FILES {
                return Err(Problem::Limit("256 included files, 16 deep"));
            }
            let text = self.read(&path).map_err(|cause| failure(cause.to_string()))?;
            self.open.push(path.clone());
            let definitions = self.definitions_in(text, &path);
            self.open.pop();
            let definitions = definitions.map_err(|error| match error.problem {
                Problem::Stopped => Problem::Stopped,
                _ => failure(format!("in its line {}: {}", error.place.line, error.message())),
            })?;
            self.known.insert(path.clone(), definitions);
        }
        let definitions = &self.known[&path];
        let left = self.definitions.checked_sub(definitions.len());
        self.definitions = left.ok_or(Problem::Limit("65,536 included parts"))?;
        Ok(definitions.clone())
    }

    /// Whether a file is there beyond the reach is not told.
    fn find(&self, name: &str) -> Result<PathBuf, &'static str> {
        if self.reach.is_empty() {
            return Err("this circuit is in no folder, so nothing is beside it; save it first");
        }
        let name = name.replace('\\', "/");
        let beside = self.open.last().and_then(|file| file.parent());
        let folders = beside.into_iter().chain(self.searched.iter().map(PathBuf::as_path));
        let found = folders.filter_map(|folder| files::real_path(&folder.join(&name)));
        let is_in_reach = |path: &PathBuf| self.reach.iter().any(|folder| path.starts_with(folder));
        let is_plain_file = |path: &PathBuf| {
            files::info(path).is_some_and(|info| !info.is_folder) && !files::is_stream(path)
        };
        found.filter(is_in_reach).find(is_plain_file).ok_or(
            "there is no such file in the circuit's own folder, and nothing outside that is included \
             unless `--include-from` names its folder",
        )
    }

    fn read(&mut self, path: &Path) -> std::io::Result<String> {
        let mut bytes = Vec::new();
        files::open(path)?.take(self.bytes + 1).read_to_end(&mut bytes)?;
        let left = self.bytes.checked_sub(bytes.len() as u64);
        self.bytes = left.ok_or_else(|| std::io::Error::other("it is too large for the memory"))?;
        Ok(decode(bytes))
    }

    /// The parts of a file, routed, and without their tests.
    fn definitions_in(&mut self, text: String, path: &Path) -> Result<Vec<Definition>, ParseError> {
        let mut document = Faults::gather(|faults| self.parse(text, faults))?;
        document.model.items.clear();
        let last_columns = measure(&document, self.budget)?;
        resolve(&mut document, &last_columns, self.budget)?;

        let mut definitions = std::mem::take(&mut document.model.definitions);
        for definition in definitions.iter_mut().filter(|definition| definition.origin.is_none()) {
            let lines = definition.lines.clone().map(|line| document.text.line(line).to_owned());
            definition.origin = Some(Origin { file: path.to_owned(), lines: lines.collect() });
            definition.buses.clear();
            definition.tests.clear();
        }
        Ok(definitions)
    }
}
