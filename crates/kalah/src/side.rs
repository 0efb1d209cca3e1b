//! The two sides of the board, and the two people at it.

use std::fmt;
use std::ops::Not;
use std::str::FromStr;

/// A side of the board. `side as usize` is 0 or 1, and `!side` is the other one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// The side that moves first.
    South,
    /// The side that moves second.
    North,
}

impl Side {
    /// South, then North.
    pub const BOTH: [Self; 2] = [Self::South, Self::North];

    /// The name in lower case, as files and JSON spell it. `Display` gives it a capital.
    pub fn name(self) -> &'static str {
        match self {
            Self::South => "south",
            Self::North => "north",
        }
    }
}

impl Not for Side {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::South => Self::North,
            Self::North => Self::South,
        }
    }
}

/// The text does not name a side.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected `south` or `north`")]
#[non_exhaustive]
pub struct UnknownSide;

impl FromStr for Side {
    type Err = UnknownSide;

    fn from_str(text: &str) -> Result<Self, UnknownSide> {
        let named = |side: &Self| side.name().eq_ignore_ascii_case(text);
        Self::BOTH.into_iter().find(named).ok_or(UnknownSide)
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::South => "South",
            Self::North => "North",
        })
    }
}

/// One of the two players. A swap changes a player's [`Side`], but never their seat.
///
/// `seat as usize` is 0 or 1, and `!seat` is the opponent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Seat {
    /// The player who starts as South.
    First,
    /// The player who starts as North.
    Second,
}

impl Seat {
    /// The first player, then the second.
    pub const BOTH: [Self; 2] = [Self::First, Self::Second];

    /// The word for it in files and JSON: `first` or `second`.
    pub fn name(self) -> &'static str {
        match self {
            Self::First => "first",
            Self::Second => "second",
        }
    }
}

impl Not for Seat {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }
}
