//! The points on which Kalah players differ.

use std::fmt;
use std::str::FromStr;

/// When a last seed that falls in an empty pit of the mover's own row captures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Capture {
    /// Only if the facing pit holds seeds.
    #[default]
    Standard,
    /// Always: facing an empty pit, the last seed goes to the store alone.
    Empty,
}

impl Capture {
    /// Every capture rule.
    pub const ALL: &[Self] = &[Self::Standard, Self::Empty];

    /// Whether a lone last seed captures when it faces this many.
    #[inline(always)]
    pub(crate) fn takes(self, facing: u32) -> bool {
        facing > 0 || self == Self::Empty
    }
}

/// The text does not name a capture rule.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected the capture rule `standard` or `empty`")]
#[non_exhaustive]
pub struct UnknownCapture;

impl FromStr for Capture {
    type Err = UnknownCapture;

    fn from_str(text: &str) -> Result<Self, UnknownCapture> {
        let named = |rule: &&Self| rule.to_string().eq_ignore_ascii_case(text);
        Self::ALL.iter().find(named).copied().ok_or(UnknownCapture)
    }
}

impl fmt::Display for Capture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Standard => "standard",
            Self::Empty => "empty",
        })
    }
}

/// The rules of one game. The default is standard captures and no pie rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Rules {
    /// When a last seed captures.
    pub capture: Capture,
    /// Whether the second player may answer the first whole turn by exchanging sides.
    pub pie: bool,
    /// Whether the first move of the game can earn an extra turn, as every other move can.
    pub first_move_repeats: bool,
}

impl Rules {
    /// The rules of the Manchester course: the pie rule, and no extra turn for the first move.
    pub const MANCHESTER: Self =
        Self { capture: Capture::Standard, pie: true, first_move_repeats: false };

    /// These rules with another capture rule.
    #[must_use]
    pub fn with_capture(self, capture: Capture) -> Self {
        Self { capture, ..self }
    }

    /// These rules with or without the pie rule.
    #[must_use]
    pub fn with_pie(self, pie: bool) -> Self {
        Self { pie, ..self }
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self { capture: Capture::Standard, pie: false, first_move_repeats: true }
    }
}
