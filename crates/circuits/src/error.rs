//! What can be wrong, or suspect, in a circuit.

use std::fmt::Display;

use plansza_host::{NotText, Place, format_size};

/// The likely cause of trouble round a part, in a file that may be another program's.
pub(crate) const OTHER_SHAPES: &str = "parts have other shapes in other programs";

/// Why a circuit file cannot be used: its first error, which is what it prints as. Any others come
/// with it.
///
/// ```
/// let text = "Diod: 0, 3\nHaed: 1, 3";
/// let error = text.parse::<plansza_circuits::Circuit>().unwrap_err();
/// let lines: Vec<usize> = error.all().map(|error| error.place.line).collect();
/// assert_eq!(lines, [1, 2]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {}", self.message())]
#[non_exhaustive]
pub struct ParseError {
    /// Where.
    pub place: Box<Place>,
    /// What.
    pub problem: Problem,
    context: Box<Context>,
    pub(crate) others: Option<Box<OtherErrors>>,
}

/// What a message says besides the problem.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Context {
    advice: Option<String>,
    /// What to call the circuit, if it is another than that of the file which has the place.
    subject: Option<String>,
}

/// The errors of a file after its first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct OtherErrors {
    /// In the order of the file. They have no others of their own.
    pub errors: Vec<ParseError>,
    pub is_cut_short: bool,
}

impl ParseError {
    pub(crate) fn new(place: Place, problem: Problem) -> Self {
        let place = Box::new(place);
        Self { place, problem, context: Box::default(), others: None }
    }

    /// For the errors of a specification that come of testing the circuit of this `name`.
    pub(crate) fn about(mut self, name: &str) -> Self {
        for other in self.others.iter_mut().flat_map(|others| &mut others.errors) {
            other.context.subject = Some(name.to_owned());
        }
        self.context.subject = Some(name.to_owned());
        self
    }

    pub(crate) fn with_others(self, others: Option<Box<OtherErrors>>) -> Self {
        Self { others, ..self }
    }

    pub(crate) fn with_advice(mut self, advice: Option<String>) -> Self {
        self.context.advice = advice;
        self
    }

    pub(crate) fn advice(&self) -> Option<&str> {
        self.context.advice.as_deref()
    }

    /// The problem in words, with its likely cause if one is known.
    pub fn message(&self) -> String {
        let message = advised(&self.problem, self.advice());
        match (&self.context.subject, message.strip_prefix("the circuit")) {
            (Some(name), Some(rest)) => format!("{name}{rest}"),
            (Some(name), None) => format!("in testing {name}: {message}"),
            (None, _) => message,
        }
    }

    /// This error and the file's others, in the order of their lines: 20 at most.
    pub fn all(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(self.others.iter().flat_map(|others| &others.errors))
    }

    /// Whether the file has more errors than [`all`](Self::all) gives.
    pub fn is_cut_short(&self) -> bool {
        self.others.as_ref().is_some_and(|others| others.is_cut_short)
    }
}

fn advised(message: &dyn Display, advice: Option<&str>) -> String {
    match advice {
        Some(advice) => format!("{message}; {advice}"),
        None => message.to_string(),
    }
}

fn hint(suggestion: &Option<String>) -> String {
    suggestion.as_ref().map(|word| format!("; did you mean `{word}`?")).unwrap_or_default()
}

/// What is wrong at a place in a circuit file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// A line starts with a word that means nothing.
    #[error("`{word}` is not a cell, a part or a keyword{}", hint(suggestion))]
    UnknownWord {
        /// The word.
        word: String,
        /// A known word that is close.
        suggestion: Option<String>,
    },
    /// A line does not have the form that its first word asks for.
    #[error("expected {0}")]
    Expected(String),
    /// Something lies outside the declared board.
    #[error("({x}, {y}) is outside the declared board of {width} x {height}")]
    OffBoard {
        /// The cell's column.
        x: i64,
        /// The cell's row.
        y: i64,
        /// The board's width.
        width: u32,
        /// The board's height.
        height: u32,
    },
    /// A name is used for two things.
    #[error("the name `{0}` is already taken")]
    NameTaken(String),
    /// A part is made of itself.
    #[error("the part `{0}` is defined in terms of itself")]
    Recursive(String),
    /// A number or a depth is past a limit.
    #[error("this is past the limit of {0}")]
    Limit(&'static str),
    /// Laying the circuit out would pass the memory cap, which is given in bytes.
    #[error("laid out, this needs more than the {} of memory that may be used", format_size(*.0))]
    OutOfMemory(u64),
    /// The file is from a later release.
    #[error(
        "this is version {0} of the circuit format, but this plansza reads only up to version 2"
    )]
    Version(i64),
    /// A test or a bus names something that it cannot use.
    #[error(transparent)]
    Signal(#[from] BenchError),
    /// The bytes are no text at all.
    #[error(transparent)]
    NotText(NotText),
    /// The budget was stopped when the reading had come this far.
    #[error("stopped before the end")]
    Stopped,
    /// Another file cannot be included.
    #[error("cannot include {file}: {cause}")]
    #[non_exhaustive]
    Include {
        /// As the line names it.
        file: String,
        /// Why not.
        cause: String,
    },
    /// A wire names something that is not there.
    #[error("no input, probe or part is called `{name}`{}", match suggestion {
        Some(_) => hint(suggestion),
        None => format!("; a part gets that name by `as {name}`"),
    })]
    #[non_exhaustive]
    UnknownName {
        /// The name.
        name: String,
        /// One that is close.
        suggestion: Option<String>,
    },
    /// A part is asked for that the file does not define.
    #[error("the circuit defines no part called `{name}`{}", hint(suggestion))]
    #[non_exhaustive]
    UnknownPart {
        /// The name.
        name: String,
        /// One that is close.
        suggestion: Option<String>,
    },
    /// A wire between names is walled in.
    #[error(
        "there is no way for this wire that touches nothing else; move the parts apart, or add a \
         `Crossing` where it has to pass another"
    )]
    NoWay,
    /// A wire between names is early, and cannot be made long enough.
    #[error(
        "this wire has to take {} longer to arrive in step, and has no room for that; move its parts apart",
        self::ticks(ticks)
    )]
    #[non_exhaustive]
    NoRoom {
        /// How early it is.
        ticks: u64,
    },
    /// What is to be built makes no sense.
    #[error("{0}")]
    Design(String),
}

/// Why a circuit cannot be driven, probed or saved as asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BenchError {
    /// No input, probe or bus of the right kind has this name.
    #[error("the circuit has no {kind} called `{name}`{}", hint(suggestion))]
    UnknownSignal {
        /// `input` or `probe`.
        kind: &'static str,
        /// The name.
        name: String,
        /// A name that is close.
        suggestion: Option<String>,
    },
    /// A value is too large for its signal.
    #[error("{value} does not fit `{name}`, which has {bits} bit{}", if *bits == 1 { "" } else { "s" })]
    TooLarge {
        /// The signal.
        name: String,
        /// The value.
        value: u64,
        /// The signal's width.
        bits: usize,
    },
    /// There is nothing to look at.
    #[error("the circuit has no probe; add a line such as `Probe: 20, 3, out`")]
    NoProbes,
    /// A truth table would be too long.
    #[error("the circuit has {0} inputs, and a truth table is limited to 12")]
    TooManyInputs(usize),
    /// Electrons cannot follow each other that closely, or the period is absurdly long.
    #[error("a period is from 3 to 1,000,000, not {0}")]
    Period(u64),
    /// A trace keeps every pulse, so it cannot be endless.
    #[error(
        "a trace is limited to 100,000,000 generations; to go further, save a later generation and trace that"
    )]
    TooLong,
    /// The pattern is not one that a circuit file can hold.
    #[error("a circuit file cannot hold {0}")]
    Unrepresentable(&'static str),
    /// The circuit is too large to simulate under the memory cap, which is given in bytes.
    #[error("the circuit needs more than the {} of memory that may be used", format_size(*.0))]
    OutOfMemory(u64),
    /// What would be recorded passes the memory cap, which is given in bytes.
    #[error("so long a trace needs more than the {} of memory that may be used", format_size(*.0))]
    TooManyPulses(u64),
    /// A text does not say what to feed an input.
    #[error("expected bits, as in a=0110, or for a bus numbers, as in n=3,9")]
    MalformedDrive,
    /// The budget was stopped.
    #[error("stopped before the end")]
    Stopped,
}

/// Something that is probably a mistake.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {}", self.message())]
#[non_exhaustive]
pub struct Warning {
    /// Where.
    pub place: Place,
    /// What.
    pub concern: Concern,
    pub(crate) advice: Option<String>,
}

impl Warning {
    /// The concern in words, with its likely cause or its remedy.
    pub fn message(&self) -> String {
        advised(&self.concern, self.advice.clone().or_else(|| self.concern.remedy()).as_deref())
    }

    /// Whether it only says how the file was read, and finds no fault with it.
    pub fn is_note(&self) -> bool {
        matches!(self.concern, Concern::CountsFromOne | Concern::ForeignGate)
    }
}

/// A warning that has not been given its [`Place`] yet.
pub(crate) struct LineConcern {
    pub line: usize,
    pub concern: Concern,
    pub advice: Option<String>,
}

impl LineConcern {
    pub fn new(line: usize, concern: Concern) -> Self {
        Self { line, concern, advice: None }
    }
}

fn ticks(count: &u64) -> String {
    format!("{count} tick{}", if *count == 1 { "" } else { "s" })
}

/// What is suspect. Parts are named with their lines, as in `the AND on line 7`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Concern {
    /// Two things meet somewhere other than at a port.
    #[error("{later} {} {earlier} at ({x}, {y}), which is not a port", if *overlaps { "overlaps" } else { "touches" })]
    Contact {
        /// The one that comes first in the file.
        earlier: String,
        /// The other.
        later: String,
        /// Whether they share a cell.
        overlaps: bool,
        /// The column of the contact.
        x: i64,
        /// The row of the contact.
        y: i64,
    },
    /// An electron lies on nothing, in a circuit that has parts.
    #[error(
        "this electron at ({x}, {y}) lands on no conductor; gates have other shapes in other programs"
    )]
    StrayElectron {
        /// Its column.
        x: i64,
        /// Its row.
        y: i64,
    },
    /// An input of a part is fed later than another.
    #[error("input {port} of {part} arrives {} late", ticks(late))]
    Late {
        /// The part.
        part: String,
        /// The late input.
        port: &'static str,
        /// By how many generations.
        late: u64,
    },
    /// A part's input does not meet its clock.
    #[error(
        "the input of {part} arrives {} late for its clock; add {late} to its `phase`",
        ticks(late)
    )]
    OutOfPhase {
        /// The part.
        part: String,
        /// By how many generations.
        late: u64,
    },
    /// An electron touches nothing, in a circuit that has no parts.
    #[error("this electron at ({x}, {y}) lands on no conductor, and is beside none")]
    #[non_exhaustive]
    LoneElectron {
        /// Its column.
        x: i64,
        /// Its row.
        y: i64,
    },
    /// Single cells are drawn inside a part or against its side, as if it had another shape.
    #[error("{} {} {part}", match cells {
        1 => format!("the cell drawn at ({x}, {y}) lies"),
        _ => format!("{cells} drawn cells, the first at ({x}, {y}), lie"),
    }, if *overlaps { "inside" } else { "against" })]
    #[non_exhaustive]
    CellsInPart {
        /// The part.
        part: String,
        /// How many.
        cells: usize,
        /// Whether any is on a cell of the part.
        overlaps: bool,
        /// The column of the first.
        x: i64,
        /// Its row.
        y: i64,
    },
    /// A file that seems to be another program's has a gate.
    #[error("this file is spelled as other programs spell theirs, but its gates get our shapes")]
    ForeignGate,
    /// The board starts at (1, 1).
    #[error(
        "the cells fit this board only if they count from 1, as the program that writes this \
         header does, so they were read so"
    )]
    CountsFromOne,
    /// A comment may be a row of a picture.
    #[error(
        "this looks like a row of cells, but `#` starts a comment in a circuit file, so it was \
         skipped; a picture needs a file of its own"
    )]
    CommentLikeCells,
    /// The file has content, and gives no cell.
    #[error("the circuit is empty: no line of this file draws a cell")]
    NoCells,
    /// Nothing is joined to an input of a part, or to any of its outputs.
    #[error("{} {port} of {part}, at ({x}, {y}), is not connected", if *is_input { "input" } else { "output" })]
    #[non_exhaustive]
    OpenPort {
        /// The part.
        part: String,
        /// The port.
        port: String,
        /// Whether that is an input.
        is_input: bool,
        /// Its column.
        x: i64,
        /// Its row.
        y: i64,
    },
    /// A wire leads nowhere.
    #[error("this wire has a loose end at ({x}, {y})")]
    #[non_exhaustive]
    LooseEnd {
        /// The column of that end.
        x: i64,
        /// Its row.
        y: i64,
    },
    /// A test has failed on a file that has the electrons of a run.
    #[error(
        "this file was saved in mid-run, and fails both without the electrons of that run and with them"
    )]
    SavedInMidRun,
    /// A test of a specification has failed, which feeds its rows at another period than the circuit's.
    #[error("the specification feeds its rows at a period of {asked}")]
    #[non_exhaustive]
    AnotherPeriod {
        /// The specification's.
        asked: u32,
    },
    /// The file says what a circuit should do, and draws none.
    #[error("equations give no cells by themselves")]
    NotBuilt,
}

impl Concern {
    /// What to do about it, unless its message says so.
    fn remedy(&self) -> Option<String> {
        Some(match self {
            Self::Contact { .. } => "leave an empty cell between them".into(),
            Self::StrayElectron { .. } | Self::LoneElectron { .. } => {
                "move it onto a wire, or remove it".into()
            }
            Self::Late { late, .. } => format!(
                "shorten its wire by {late}, put a `Delay` of {late} before the other inputs, or join the ports by name"
            ),
            Self::OpenPort { is_input: true, .. } => "end a wire there".into(),
            Self::OpenPort { .. } => {
                "start a wire there, put a probe on it, or remove the part".into()
            }
            Self::SavedInMidRun => {
                "if it needs electrons that were drawn, test the file as it was at generation 0"
                    .into()
            }
            Self::AnotherPeriod { .. } => {
                "without its `Period` line, each circuit is tested at its own".into()
            }
            Self::NotBuilt => "`plansza wire build` makes a circuit of them".into(),
            Self::NoCells => "add a line such as `Wire: 0, 0, 9, 0`".into(),
            _ => return None,
        })
    }
}
