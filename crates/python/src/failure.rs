//! The libraries' errors, as the exceptions of `plansza.errors`.

use std::error::Error;
use std::io;
use std::path::Path;
use std::str::FromStr;

use plansza_arena::{TournamentError, TournamentLoadError};
use plansza_automata::{CensusError, OpenError, ReadError, RunError, SoupError, WriteError};
use plansza_circuits::{BenchError, ParseError, Problem, SaveError};
use plansza_host::{Panic, Place};
use plansza_kalah::{CheckpointError, IllegalMove};
use pyo3::prelude::*;

pub type Outcome<T> = Result<T, Failure>;

/// Each is the name of an exception, less `Error`.
#[derive(Clone, Copy, Debug)]
enum Kind {
    Input,
    IllegalMove,
    Storage,
    Limit,
    Internal,
}

#[derive(Debug)]
pub struct Failure {
    kind: Kind,
    message: String,
    file: Option<String>,
    line: Option<usize>,
    column: Option<usize>,
}

impl Failure {
    pub fn input(message: impl ToString) -> Self {
        Self {
            kind: Kind::Input,
            message: message.to_string(),
            file: None,
            line: None,
            column: None,
        }
    }

    pub fn limit(message: impl ToString) -> Self {
        Self { kind: Kind::Limit, ..Self::input(message) }
    }

    pub fn illegal_move(message: impl ToString) -> Self {
        Self { kind: Kind::IllegalMove, ..Self::input(message) }
    }

    fn at(place: &Place, message: impl ToString) -> Self {
        Self { line: Some(place.line), column: Some(place.column), ..Self::input(message) }
    }

    /// About a file, unless it names one already.
    pub fn in_file(self, file: impl AsRef<Path>) -> Self {
        Self { file: self.file.or_else(|| Some(file.as_ref().display().to_string())), ..self }
    }

    /// For the errors that have a place, or wrap one that may have.
    fn located(error: &(dyn Error + 'static)) -> Option<Self> {
        use plansza_automata::LoadError as OfPattern;
        use plansza_circuits::LoadError as OfCircuit;

        if let Some(OfPattern::Read { name, cause, .. }) = error.downcast_ref() {
            Some(Self::of(cause).in_file(name))
        } else if let Some(OfCircuit::Read { name, cause, .. }) = error.downcast_ref() {
            Some(Self::of(cause).in_file(name))
        } else if let Some(OfCircuit::Parse { name, cause, .. }) = error.downcast_ref() {
            Some(Self::of(cause).in_file(name))
        } else if let Some(OfPattern::Open(cause)) = error.downcast_ref() {
            Some(Self::of(cause))
        } else if let Some(OfCircuit::Open(cause)) = error.downcast_ref() {
            Some(Self::of(cause))
        } else if let Some(ReadError::At { place, problem }) = error.downcast_ref() {
            Some(Self::at(place, problem))
        } else if let Some(cause) = error.downcast_ref::<ParseError>() {
            Some(Self::at(&cause.place, cause.message()))
        } else if let Some(plansza_kalah::LoadError::Text(cause)) = error.downcast_ref() {
            Some(Self::of(cause))
        } else if let Some(cause) = error.downcast_ref::<plansza_kalah::RecordError>() {
            Some(Self::at(&cause.place, &cause.message))
        } else if let Some(TournamentLoadError::Text(cause)) = error.downcast_ref() {
            Some(Self::at(&cause.place, &cause.message))
        } else if let Some(TournamentError::Journal { path, line, message, .. }) =
            error.downcast_ref()
        {
            Some(Self { line: Some(*line), ..Self::input(message) }.in_file(path))
        } else if let Some(CheckpointError::Journal { path, line, message, .. }) =
            error.downcast_ref()
        {
            Some(Self { line: Some(*line), ..Self::input(message) }.in_file(path))
        } else {
            None
        }
    }

    fn of(error: &(dyn Error + 'static)) -> Self {
        let causes = || std::iter::successors(Some(error), |&error| error.source());
        let plain =
            || Self::input(causes().map(ToString::to_string).collect::<Vec<_>>().join(": "));
        let failure = Self::located(error).unwrap_or_else(plain);
        Self { kind: causes().find_map(kind_of).unwrap_or(failure.kind), ..failure }
    }
}

/// `None` leaves it to the error's cause, or else to the input.
fn kind_of(error: &(dyn Error + 'static)) -> Option<Kind> {
    if let Some(CensusError::Run(cause)) = error.downcast_ref() {
        return kind_of(cause);
    } else if let Some(WriteError::Run(cause)) = error.downcast_ref() {
        return kind_of(cause);
    } else if let Some(SaveError::Write(cause)) = error.downcast_ref() {
        return kind_of(cause);
    }
    let is_of_storage = error.is::<io::Error>()
        || error.is::<OpenError>()
        || matches!(error.downcast_ref(), Some(ReadError::Io(_)))
        || matches!(error.downcast_ref(), Some(WriteError::Io(_)))
        || matches!(error.downcast_ref(), Some(CensusError::Io(_) | CensusError::InUse))
        || matches!(error.downcast_ref(), Some(plansza_kalah::LoadError::Io(_)))
        || matches!(error.downcast_ref(), Some(TournamentLoadError::Io(_)))
        || matches!(error.downcast_ref(), Some(TournamentError::Busy(_)))
        || matches!(error.downcast_ref(), Some(CheckpointError::Busy(_)));
    let is_of_a_limit = matches!(error.downcast_ref(), Some(ReadError::OutOfMemory(_)))
        || matches!(error.downcast_ref(), Some(WriteError::OutOfMemory(..)))
        || matches!(error.downcast_ref(), Some(SoupError::TooLarge(_)))
        || matches!(
            error.downcast_ref(),
            Some(BenchError::OutOfMemory(_) | BenchError::TooManyPulses(_))
        )
        || matches!(
            error.downcast_ref(),
            Some(ParseError { problem: Problem::OutOfMemory(_), .. })
        )
        || matches!(
            error.downcast_ref(),
            Some(
                RunError::OutOfMemory { .. }
                    | RunError::TooManySamples { .. }
                    | RunError::CensusTooLarge { .. }
            )
        );
    let kinds = [
        (is_of_storage, Kind::Storage),
        (is_of_a_limit, Kind::Limit),
        (error.is::<IllegalMove>(), Kind::IllegalMove),
        (error.is::<Panic>(), Kind::Internal),
    ];
    kinds.into_iter().find_map(|(applies, kind)| applies.then_some(kind))
}

impl<E: Error + 'static> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::of(&error)
    }
}

impl From<Failure> for PyErr {
    fn from(Failure { kind, message, file, line, column }: Failure) -> Self {
        Python::attach(|py| {
            let class = py.import("plansza.errors")?.getattr(format!("{kind:?}Error"))?;
            Ok(Self::from_value(class.call1((message, file, line, column))?))
        })
        .unwrap_or_else(|error: Self| error)
    }
}

/// Reads a rule, a level or anything else that has a text form.
pub fn parsed<T: FromStr<Err: Error + 'static>>(text: &str) -> Outcome<T> {
    Ok(text.parse()?)
}

pub fn json(result: &impl serde::Serialize) -> Outcome<String> {
    Ok(serde_json::to_string(result)?)
}
