//! Who makes one side's moves.

use std::fmt;
use std::str::FromStr;

use crate::{Level, UnknownLevel};

/// A person, or the computer at some level. Its text form is `human` or the level's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Player {
    /// A person.
    Human,
    /// A [`Computer`](crate::Computer).
    Computer(Level),
}

impl Player {
    /// The player that a name in a [`Record`](crate::Record) stands for: a level, or else a person.
    pub fn named(name: &str) -> Self {
        name.parse().map_or(Self::Human, Self::Computer)
    }

    /// The computer's level; none for a person.
    pub fn level(self) -> Option<Level> {
        match self {
            Self::Human => None,
            Self::Computer(level) => Some(level),
        }
    }
}

/// The text does not name a player.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{UnknownLevel}, or human")]
#[non_exhaustive]
pub struct UnknownPlayer;

impl FromStr for Player {
    type Err = UnknownPlayer;

    fn from_str(text: &str) -> Result<Self, UnknownPlayer> {
        if text.eq_ignore_ascii_case("human") {
            return Ok(Self::Human);
        }
        text.parse().map(Self::Computer).or(Err(UnknownPlayer))
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Human => f.pad("human"),
            Self::Computer(level) => level.fmt(f),
        }
    }
}
