//! Gathering all the errors of a file, so that they are reported together.

use crate::error::OtherErrors;
use crate::{ParseError, Problem};

/// More would scroll the first off the screen.
const MOST_ERRORS: usize = 20;

/// The errors that have been found so far.
#[derive(Default)]
pub struct Faults {
    /// At most one more than is reported, which shows that the list is cut short.
    errors: Vec<ParseError>,
    /// Whether a line was lost that may have drawn cells or named a signal. Nothing is then blamed
    /// for being missing.
    pub has_gaps: bool,
}

impl Faults {
    /// Runs `work`, which notes the errors that it can go on from and returns one that it cannot.
    /// If there is any, the result is the first in the file, with the others attached.
    pub fn gather<T>(
        work: impl FnOnce(&mut Self) -> Result<T, ParseError>,
    ) -> Result<T, ParseError> {
        let mut faults = Self::default();
        match work(&mut faults) {
            Ok(value) if faults.errors.is_empty() => return Ok(value),
            Ok(_) => {}
            // After these, the other errors may be none.
            Err(error) if matches!(error.problem, Problem::Stopped | Problem::Version(_)) => {
                return Err(error);
            }
            Err(error) => faults.add(error),
        }
        Err(faults.into_error())
    }

    /// Notes an error. Advice that has been given once is not repeated.
    pub fn add(&mut self, mut error: ParseError) {
        if self.is_full() {
            return;
        }
        if self.errors.iter().any(|earlier| earlier.advice() == error.advice()) {
            error = error.with_advice(None);
        }
        self.errors.push(error);
    }

    /// Notes an error about a whole statement, unless its line has one already.
    pub fn add_if_first_in_line(&mut self, error: ParseError) {
        if self.errors.iter().all(|earlier| earlier.place.line != error.place.line) {
            self.add(error);
        }
    }

    /// Whether there is no use in looking for more.
    pub fn is_full(&self) -> bool {
        self.errors.len() > MOST_ERRORS
    }

    fn into_error(mut self) -> ParseError {
        let is_cut_short = self.is_full();
        self.errors.sort_by_key(|error| (error.place.line, error.place.column));
        self.errors.truncate(MOST_ERRORS);
        let first = self.errors.remove(0);
        let others = OtherErrors { errors: self.errors, is_cut_short };
        let others = (!others.errors.is_empty()).then(|| Box::new(others));
        first.with_others(others)
    }
}
