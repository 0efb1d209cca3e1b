//! How well the computer plays.

use std::fmt;
use std::str::FromStr;

use crate::Evaluation;

/// A strength of play. Each level beats the one before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Level {
    /// Any legal move.
    Random,
    /// Likes a move that fills its store, and never thinks of the reply.
    Beginner,
    /// Sees the reply, and often misjudges it.
    Easy,
    /// Counts seeds a few moves ahead.
    Medium,
    /// Judges positions as the engine does, a few moves ahead.
    Hard,
    /// The engine with a short look ahead.
    Expert,
    /// The full engine: perfect wherever its time is enough for a proof. Also named `engine`.
    #[default]
    Perfect,
}

/// How a level falls short of the engine.
pub(crate) struct Handicap {
    /// The moves that it looks ahead.
    pub depth: u32,
    pub evaluation: Evaluation,
    /// It misjudges each move by the sum of two random amounts of up to this many seeds.
    pub noise: f32,
}

impl Level {
    /// The `ladder` match of the `matches` example measures the steps between these.
    pub(crate) fn handicap(self) -> Option<Handicap> {
        use Evaluation::{Learned, StoreDifference};
        Some(match self {
            Self::Random | Self::Perfect => return None,
            Self::Beginner => Handicap { depth: 1, evaluation: StoreDifference, noise: 2.0 },
            Self::Easy => Handicap { depth: 2, evaluation: StoreDifference, noise: 1.0 },
            Self::Medium => Handicap { depth: 4, evaluation: StoreDifference, noise: 0.5 },
            Self::Hard => Handicap { depth: 3, evaluation: Learned, noise: 0.75 },
            Self::Expert => Handicap { depth: 7, evaluation: Learned, noise: 0.25 },
        })
    }

    /// Every level, the weakest first.
    pub const ALL: &[Self] = &[
        Self::Random,
        Self::Beginner,
        Self::Easy,
        Self::Medium,
        Self::Hard,
        Self::Expert,
        Self::Perfect,
    ];

    /// The name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Beginner => "beginner",
            Self::Easy => "easy",
            Self::Medium => "medium",
            Self::Hard => "hard",
            Self::Expert => "expert",
            Self::Perfect => "engine",
        }
    }
}

/// The text does not name a level.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected engine, random, beginner, easy, medium, hard, expert or perfect")]
#[non_exhaustive]
pub struct UnknownLevel;

impl FromStr for Level {
    type Err = UnknownLevel;

    fn from_str(text: &str) -> Result<Self, UnknownLevel> {
        if text.eq_ignore_ascii_case("perfect") {
            return Ok(Self::Perfect);
        }
        let named = |level: &&Self| level.name().eq_ignore_ascii_case(text);
        Self::ALL.iter().find(named).copied().ok_or(UnknownLevel)
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
