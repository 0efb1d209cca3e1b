//! What went wrong, in words for the user.

use plansza_automata::{FitError, ReadError, RunError, SoupError, WriteError};
use plansza_circuits::{BenchError, LoadError, ParseError, SaveError};
use plansza_host::Place;

use crate::reading::Ambiguity;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{message}", place.as_ref().map(|place| format!("{place}: ")).unwrap_or_default())]
pub struct Failure {
    pub message: String,
    /// The place in a file that is at fault.
    pub place: Option<Box<Place>>,
    /// The file's further errors.
    pub others: Vec<Self>,
    /// The choice that would let the input be read.
    pub ambiguity: Option<Box<Ambiguity>>,
}

impl Failure {
    pub fn new(message: impl ToString) -> Self {
        Self { message: message.to_string(), place: None, others: Vec::new(), ambiguity: None }
    }

    pub fn at(place: Place, message: impl ToString) -> Self {
        Self { place: Some(Box::new(place)), ..Self::new(message) }
    }

    /// For a failed edit, where the line at fault is one that the user has never seen.
    pub(crate) fn without_place(error: ParseError) -> Self {
        Self::new(error.problem)
    }
}

impl From<ReadError> for Failure {
    fn from(error: ReadError) -> Self {
        match error {
            ReadError::At { place, problem } => Self::at(place, problem),
            // The command line gives a list of entries a line for each.
            other => Self::new(other.to_string().replace(":\n  ", ": ").replace("\n  ", ", ")),
        }
    }
}

impl From<ParseError> for Failure {
    fn from(error: ParseError) -> Self {
        let single = |error: &ParseError| Self::at((*error.place).clone(), error.message());
        let mut others: Vec<Self> = error.all().skip(1).map(single).collect();
        others.extend(error.is_cut_short().then(|| Self::new("There are more errors than these.")));
        Self { others, ..single(&error) }
    }
}

/// Without the name of the input, which whoever shows the failure knows better.
impl From<LoadError> for Failure {
    fn from(error: LoadError) -> Self {
        match error {
            LoadError::Read { cause, .. } => cause.into(),
            LoadError::Parse { cause, .. } => cause.into(),
            other => Self::new(other),
        }
    }
}

/// For errors that have no place in a file.
macro_rules! from_message {
    ($($error:ty),*) => {$(
        impl From<$error> for Failure {
            fn from(error: $error) -> Self {
                Self::new(error)
            }
        }
    )*};
}
from_message!(BenchError, FitError, RunError, SaveError, SoupError, WriteError, std::io::Error);
