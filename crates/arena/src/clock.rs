//! How much time a player has, and what happens when it runs out.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

/// The time that a player is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TimeControl {
    /// This much for each move; an extra turn is a new move.
    PerMove(Duration),
    /// This much for all of a player's moves together.
    PerGame(Duration),
}

impl Default for TimeControl {
    /// Thirty seconds a move.
    fn default() -> Self {
        Self::PerMove(Duration::from_secs(30))
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::PerMove(time) => write!(f, "{time:?} a move"),
            Self::PerGame(time) => write!(f, "{time:?} a game"),
        }
    }
}

impl TimeControl {
    /// The most that the next move may take.
    pub fn time(self) -> Duration {
        let (Self::PerMove(time) | Self::PerGame(time)) = self;
        time
    }

    /// What remains after a move that took `spent`.
    #[must_use]
    pub fn after(self, spent: Duration) -> Self {
        match self {
            Self::PerMove(_) => self,
            Self::PerGame(left) => Self::PerGame(left.saturating_sub(spent)),
        }
    }

    /// How long our own player thinks, leaving time for its move to travel.
    pub(crate) fn thinking_time(self) -> Duration {
        /// Early moves matter most, and late ones are solved at once, so spend a fixed share.
        const SHARE_OF_GAME: u32 = 16;
        /// One part in so many of a move's time is left for the network, up to the longest delay.
        const DELAY_PARTS: u32 = 10;
        const LONGEST_DELAY: Duration = Duration::from_millis(500);
        match self {
            Self::PerMove(time) => time - (time / DELAY_PARTS).min(LONGEST_DELAY),
            Self::PerGame(left) => left / SHARE_OF_GAME,
        }
    }
}

/// What a referee does when a player's time ends with no legal move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum OnTimeout {
    /// The player loses on time.
    #[default]
    Lose,
    /// A random move is made for the player, and recorded as such.
    Random,
}

/// A text that is not an [`OnTimeout`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected `lose` or `random`")]
#[non_exhaustive]
pub struct UnknownOnTimeout;

impl FromStr for OnTimeout {
    type Err = UnknownOnTimeout;

    fn from_str(text: &str) -> Result<Self, UnknownOnTimeout> {
        let named = |choice: &Self| choice.to_string().eq_ignore_ascii_case(text);
        [Self::Lose, Self::Random].into_iter().find(named).ok_or(UnknownOnTimeout)
    }
}

impl fmt::Display for OnTimeout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Lose => "lose",
            Self::Random => "random",
        })
    }
}
