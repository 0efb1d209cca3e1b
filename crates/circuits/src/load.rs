//! Opening a circuit or a pattern by whatever a user calls it.

use std::io::{self, Read};
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use plansza_automata::{
    FitError, Format, Neighbourhood, OpenError, Pattern, ReadError, ReadOptions, ReadWarning, Rule,
    RuleFolders, Symbols, Topology, typed_input,
};
use plansza_host::files::{self, Input, LARGEST_FILE};
use plansza_host::{Budget, decode, format_size};

use crate::document::resemblance::above_first_drawing;
use crate::document::words::code;
use crate::include::MEMORY_FOR_A_BYTE;
use crate::{BenchError, Circuit, CircuitOptions, EXAMPLES, Example, ParseError, is_circuit_rule};

/// So much of the start of a file tells its kind.
const PREVIEW_BYTES: u64 = 1 << 20;

/// How to open a circuit or a pattern.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LoadOptions {
    /// The neighbourhood, the torus and the budget. They hold for a pattern too.
    pub circuit: CircuitOptions,
    /// With `None`, only Wireworld is opened. With a rule, so is any pattern, from a file or built
    /// in, and one that names no rule is taken to be of this one.
    pub assumed_rule: Option<Rule>,
    /// As [`ReadOptions::symbols`], for a picture, a grid or an image.
    pub symbols: Option<Symbols>,
    /// As [`ReadOptions::entry`], for a zip archive.
    pub entry: Option<String>,
    /// As [`ReadOptions::cell_pixels`], for an image.
    pub cell_pixels: Option<NonZeroU32>,
    /// As [`ReadOptions::rule_folders`].
    pub rule_folders: RuleFolders,
    /// Whether to put a pattern on the plane, whatever board its file gives. A circuit file keeps
    /// the board that it declares.
    pub is_on_plane: bool,
}

impl From<Budget> for LoadOptions {
    fn from(budget: Budget) -> Self {
        Self { circuit: budget.into(), ..Self::default() }
    }
}

/// What an input turned out to hold.
#[derive(Clone, Debug)]
pub enum Content {
    /// A circuit file.
    Circuit(Box<Circuit>),
    /// Cells alone.
    Pattern(Box<Pattern>),
}

/// An input that has been read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Opened {
    /// What to call it in messages.
    pub name: String,
    /// What it holds.
    pub content: Content,
    /// The format of a pattern file.
    pub format: Option<Format>,
    /// The file that was opened, if the input was a zip archive.
    pub entry: Option<String>,
    /// What was odd about a pattern file. A circuit has [its own](Circuit::warnings).
    pub warnings: Vec<ReadWarning>,
}

/// Why a circuit could not be opened or tested. Each `name` is what to call the input at fault.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// There is nothing to read under the name.
    #[error(transparent)]
    Open(#[from] OpenError),
    /// Its bytes could not be read, or it is a pattern with a fault.
    #[error("cannot read {name}: {cause}")]
    #[non_exhaustive]
    Read {
        /// The input.
        name: String,
        /// What is wrong.
        cause: ReadError,
    },
    /// A line of a circuit file is at fault.
    #[error("{name}:{}:{}: {}", cause.place.line, cause.place.column, cause.message())]
    #[non_exhaustive]
    Parse {
        /// The input.
        name: String,
        /// What is wrong, and where.
        cause: ParseError,
    },
    /// A part or a signal that was asked for does not suit the circuit.
    #[error("{name}: {}", cause.message())]
    #[non_exhaustive]
    Signals {
        /// The input.
        name: String,
        /// What is wrong.
        cause: ParseError,
    },
    /// It is a pattern of another rule.
    #[error("{name} is a pattern of {rule}, not Wireworld")]
    #[non_exhaustive]
    NotWireworld {
        /// The input.
        name: String,
        /// Its rule, in words.
        rule: String,
    },
    /// A pattern does not suit the board that was asked for.
    #[error(transparent)]
    Fit(#[from] FitError),
    /// A pattern cannot be made a circuit.
    #[error(transparent)]
    Unrepresentable(#[from] BenchError),
    /// A file that should have tests has none.
    #[error("{0} has no `Table` or `Sequence` to test")]
    NoTests(String),
    /// A folder that should have circuits has none.
    #[error("there is no .wire or .txt file in {0}")]
    NoCircuits(String),
}

impl LoadError {
    pub(crate) fn unread(name: &str, cause: impl Into<ReadError>) -> Self {
        Self::Read { name: name.to_owned(), cause: cause.into() }
    }

    pub(crate) fn in_file(name: &str, cause: ParseError) -> Self {
        Self::Parse { name: name.to_owned(), cause }
    }
}

impl Content {
    /// The circuit, or else the pattern as a circuit of single cells.
    ///
    /// # Errors
    /// As for [`Circuit::from_pattern`], or if the budget runs out or is stopped.
    pub fn into_circuit(self, budget: &Budget) -> Result<Circuit, BenchError> {
        match self {
            Self::Circuit(circuit) => Ok(*circuit),
            Self::Pattern(pattern) => Circuit::from_pattern_within(&pattern, budget),
        }
    }
}

impl LoadOptions {
    fn for_patterns(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.default_rule = self.assumed_rule.unwrap_or(Rule::wireworld(Neighbourhood::Moore));
        let torus = self.circuit.torus.map(|(width, height)| Topology::torus(width, height));
        options.topology = torus.or(self.is_on_plane.then_some(Topology::PLANE));
        options.symbols = self.symbols.clone();
        options.entry = self.entry.clone();
        options.cell_pixels = self.cell_pixels;
        options.rule_folders = self.rule_folders.clone();
        options.budget = self.circuit.effective_budget();
        options
    }
}

/// Loads a file, or standard input for `-`. If there is no such file, `name` may be one of the
/// [`EXAMPLES`], the text of a pattern or a circuit, or a built-in pattern if the options allow any
/// rule.
///
/// ```
/// use plansza_circuits::{Budget, LoadOptions, load};
///
/// let adder = load("adder", &LoadOptions::default())?.content.into_circuit(&Budget::default())?;
/// assert!(adder.test()?.iter().all(|test| test.passed()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the name means nothing, or as for [`read`].
pub fn load(name: impl AsRef<Path>, options: &LoadOptions) -> Result<Opened, LoadError> {
    load_dyn(name.as_ref(), options)
}

/// Not generic, so that it is compiled once, and here.
fn load_dyn(path: &Path, options: &LoadOptions) -> Result<Opened, LoadError> {
    match open(path) {
        Ok(mut input) => {
            let mut options = options.clone();
            options.rule_folders = options.rule_folders.and_usual().and_beside(path);
            options.circuit.includes.file = file_at(path);
            read_dyn(&mut input.reader, &input.name, &options)
        }
        Err(missing @ OpenError::Missing { .. }) if options.assumed_rule.is_some() => {
            let name = path.display().to_string();
            let mut patterns = options.for_patterns();
            patterns.default_rule = Rule::life();
            match plansza_automata::load(path, &patterns) {
                Ok(loaded) => of_pattern(loaded, &name, options),
                Err(plansza_automata::LoadError::Open(
                    near @ OpenError::Missing { nearest: Some(_), .. },
                )) => Err(near.into()),
                Err(plansza_automata::LoadError::Read { cause, .. }) => {
                    Err(LoadError::unread(&name, cause))
                }
                Err(plansza_automata::LoadError::Fit(cause)) => Err(cause.into()),
                Err(_) => Err(missing.into()),
            }
        }
        Err(error) => match typed_input(&path.to_string_lossy()) {
            Some(input) if matches!(error, OpenError::Missing { .. }) => {
                read(input.reader, &input.name, options)
            }
            _ => Err(error.into()),
        },
    }
}

/// `path`, if it names a file in a folder, and no stream or example.
pub(crate) fn file_at(path: &Path) -> Option<PathBuf> {
    let is_file = path != "-" && files::info(path).is_some() && !files::is_stream(path);
    is_file.then(|| path.to_owned())
}

/// Opens a file, standard input or an example.
pub(crate) fn open(path: &Path) -> Result<Input, OpenError> {
    let example = || {
        let example = Example::named(&path.to_string_lossy())?;
        Some(Input::of_text(example.name, example.text))
    };
    let names = EXAMPLES.iter().map(|example| example.name);
    Input::open(path)?.or_else(example).ok_or_else(|| OpenError::missing(path, names))
}

/// Reads a circuit or a pattern, telling which from the content. Messages call it `name`.
///
/// # Errors
/// If it cannot be read, has a fault, passes a limit, or is of a rule that the options refuse.
pub fn read(mut input: impl Read, name: &str, options: &LoadOptions) -> Result<Opened, LoadError> {
    read_dyn(&mut input, name, options)
}

/// Not generic, so that it is compiled once, and here.
fn read_dyn(input: &mut dyn Read, name: &str, options: &LoadOptions) -> Result<Opened, LoadError> {
    let patterns = options.for_patterns();
    let read_pattern = |input: &mut dyn Read| {
        let loaded = plansza_automata::read(input, &patterns);
        of_pattern(loaded.map_err(|cause| LoadError::unread(name, cause))?, name, options)
    };

    // A pattern is recognised by its start, and can then be of any length.
    let mut start = Vec::new();
    let preview = (&mut *input).take(PREVIEW_BYTES).read_to_end(&mut start);
    preview.map_err(|cause| LoadError::unread(name, cause))?;
    if Format::is_binary(&start) || is_pattern(&decode(start.clone()), options) {
        return read_pattern(&mut start.chain(input));
    }

    // What is no circuit either gets the complaint that suits it, or what the user expected.
    let draws_a_circuit = || above_first_drawing(&decode(start.clone())).is_some();
    let bytes = circuit_bytes(start.chain(input), name, &patterns.budget)?;
    match Circuit::read(bytes, &options.circuit) {
        Ok(circuit) => {
            let content = Content::Circuit(Box::new(circuit));
            Ok(Opened {
                name: name.to_owned(),
                content,
                format: None,
                entry: None,
                warnings: Vec::new(),
            })
        }
        Err(cause) if is_circuit_rule(&patterns.default_rule) || draws_a_circuit() => {
            Err(LoadError::in_file(name, cause))
        }
        Err(_) => read_pattern(&mut start.as_slice()),
    }
}

/// Whether the start of a text is that of a pattern, and not of a circuit file.
fn is_pattern(text: &str, options: &LoadOptions) -> bool {
    // What looks like rows above a statement is a size, or a comment.
    if let Some(above) = above_first_drawing(text) {
        let has_code = above.lines().any(|line| !code(line).trim().is_empty());
        let is_of_rows = |format| matches!(format, Format::Picture | Format::Coordinates);
        return has_code && Format::of_text(above).is_some_and(|format| !is_of_rows(format));
    }
    match Format::of_text(text) {
        // A size alone is an empty circuit, and not a list of one cell.
        Some(Format::Coordinates) => Circuit::read(text.into(), &options.circuit).is_err(),
        Some(_) => true,
        None => options.symbols.is_some(),
    }
}

fn of_pattern(
    loaded: plansza_automata::Loaded,
    name: &str,
    options: &LoadOptions,
) -> Result<Opened, LoadError> {
    let name = name.to_owned();
    let mut pattern = loaded.pattern;
    let rule = *pattern.rule();
    if !is_circuit_rule(&rule) && options.assumed_rule.is_none() {
        return Err(LoadError::NotWireworld { name, rule: rule.to_string() });
    }
    if let Some(neighbourhood) = options.circuit.neighbourhood.filter(|_| is_circuit_rule(&rule)) {
        pattern.set_rule(Rule::wireworld(neighbourhood).on(rule.topology()))?;
    }
    Ok(Opened {
        name,
        content: Content::Pattern(Box::new(pattern)),
        format: Some(loaded.format),
        entry: loaded.entry,
        warnings: loaded.warnings,
    })
}

/// The bytes of a circuit file, unless they are too many for the memory.
pub(crate) fn circuit_bytes(
    input: impl Read,
    name: &str,
    budget: &Budget,
) -> Result<Vec<u8>, LoadError> {
    let largest = LARGEST_FILE.min(budget.memory() / MEMORY_FOR_A_BYTE);
    let mut bytes = Vec::new();
    input
        .take(largest + 1)
        .read_to_end(&mut bytes)
        .map_err(|cause| LoadError::unread(name, cause))?;
    if bytes.len() as u64 > largest {
        let message = format!(
            "it is over {}, the limit for a circuit file when {} of memory may be used",
            format_size(largest),
            format_size(budget.memory())
        );
        return Err(LoadError::unread(name, io::Error::new(io::ErrorKind::FileTooLarge, message)));
    }
    Ok(bytes)
}
