//! Pit numbers.

use std::fmt;
use std::str::FromStr;

/// The most pits in a row. Callers know it as [`Position::MAX_PITS`](crate::Position::MAX_PITS).
pub const MAX_PITS: usize = 16;

/// A pit of one row, numbered from 1 in its owner's sowing order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pit(u8);

impl Pit {
    /// The pit with this number, if the widest board has one.
    pub fn new(number: usize) -> Option<Self> {
        (1..=MAX_PITS).contains(&number).then(|| Self::at(number - 1))
    }

    pub(crate) fn at(index: usize) -> Self {
        debug_assert!(index < MAX_PITS);
        Self(index as u8)
    }

    /// The number that players see, from 1.
    pub fn number(self) -> usize {
        self.index() + 1
    }

    /// The place in a row, from 0.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// The text is not the number of a pit.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected a pit number from 1 to {MAX_PITS}")]
#[non_exhaustive]
pub struct PitError;

impl FromStr for Pit {
    type Err = PitError;

    fn from_str(text: &str) -> Result<Self, PitError> {
        text.parse().ok().and_then(Self::new).ok_or(PitError)
    }
}

impl fmt::Display for Pit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(f)
    }
}
