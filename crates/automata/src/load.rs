//! Opening a pattern by whatever a user calls it.

use std::path::Path;

use plansza_host::files::{Input, OpenError};

use crate::{CLASSICS, FitError, Format, Loaded, Pattern, ReadError, ReadOptions, read};

/// Why a pattern could not be loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// There is nothing to read under the name.
    #[error(transparent)]
    Open(#[from] OpenError),
    /// What is there is no pattern that we can read.
    #[error("cannot read {name}: {cause}")]
    #[non_exhaustive]
    Read {
        /// What to call the input.
        name: String,
        /// What is wrong with it.
        cause: ReadError,
    },
    /// A built-in pattern does not suit the rule or the board that was asked for.
    #[error(transparent)]
    Fit(#[from] FitError),
}

/// Loads a file, or standard input for `-`. If there is no such file, `name` may be one of the
/// [`CLASSICS`], an apgcode, or the text of a pattern such as `bo$2bo$3o!`.
///
/// ```
/// use plansza_automata::{ReadOptions, load};
///
/// let by_name = load("glider", &ReadOptions::default())?.pattern;
/// let by_code = load("xq4_153", &ReadOptions::default())?.pattern;
/// assert_eq!(by_name.cells().population(), by_code.cells().population());
/// # Ok::<(), plansza_automata::LoadError>(())
/// ```
///
/// # Errors
/// If the name means nothing, or as for [`read`].
pub fn load(name: impl AsRef<Path>, options: &ReadOptions) -> Result<Loaded, LoadError> {
    load_dyn(name.as_ref(), options)
}

/// Not generic, so that it is compiled once, and here.
fn load_dyn(path: &Path, options: &ReadOptions) -> Result<Loaded, LoadError> {
    let name = path.to_string_lossy();
    let mut options = options.clone();
    options.rule_folders = options.rule_folders.and_usual();
    if let Some(input) = Input::open(path)? {
        options.rule_folders = options.rule_folders.and_beside(path);
        return read_input(input, &options);
    }
    if let Some(mut pattern) = Pattern::classic(&name) {
        let rule = options.rule.unwrap_or_default();
        pattern.set_rule(rule.on(options.topology.unwrap_or(rule.topology())))?;
        let source = pattern.name.clone();
        return Ok(Loaded {
            pattern,
            format: Format::Rle,
            warnings: Vec::new(),
            source,
            entry: None,
        });
    }
    if let Some(input) = typed_input(&name) {
        return read_input(input, &options);
    }
    Err(OpenError::missing(path, CLASSICS.iter().map(|classic| classic.name)).into())
}

/// A pattern that has been typed or pasted where a name belongs. `None` if `text` is more likely
/// the name of a file that is missing.
pub fn typed_input(text: &str) -> Option<Input> {
    let is_pattern = match Format::of_text(text) {
        _ if text.contains('\n') => true,
        // A name with a dot was meant as a file's, even if it starts like an apgcode.
        Some(Format::Apgcode) if !text.contains(['.', '/']) => {
            return Some(Input::of_text("apgcode", text));
        }
        Some(Format::Rle) => text.contains(['!', '$', '=']),
        Some(Format::Picture | Format::Coordinates) => text.starts_with(['[', '(', '{']),
        _ => false,
    };
    is_pattern.then(|| Input::of_text("the text", text))
}

fn read_input(Input { name, reader }: Input, options: &ReadOptions) -> Result<Loaded, LoadError> {
    match read(reader, options) {
        Ok(loaded) => Ok(Loaded { source: Some(name), ..loaded }),
        Err(cause) => Err(LoadError::Read { name, cause }),
    }
}
