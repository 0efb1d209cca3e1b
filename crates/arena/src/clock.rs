//! How much time a player has, and what happens when it runs out.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use plansza_host::{QuantityError, parse_duration};

/// The time that a player is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TimeControl {
    /// This much for each move; an extra turn is a new move.
    PerMove(Duration),
    /// This much for all of a player's moves together.
    PerGame(Duration),
    /// The first for all of a player's moves together, and the second more after each.
    Increment(Duration, Duration),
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
            Self::Increment(time, more) => write!(f, "{time:?} a game and {more:?} a move"),
        }
    }
}

impl TimeControl {
    /// Reads the time for a game, which may have an increment: `60s`, `5s+0.1s`.
    ///
    /// # Errors
    /// If a part is not a time.
    pub fn of_game(text: &str) -> Result<Self, QuantityError> {
        let Some((time, increment)) = text.split_once('+') else {
            return parse_duration(text).map(Self::PerGame);
        };
        let time = parse_duration(time.trim())?;
        if increment.trim().trim_end_matches(['m', 's']).parse() == Ok(0.0) {
            return Ok(Self::PerGame(time));
        }
        Ok(Self::Increment(time, parse_duration(increment.trim())?))
    }

    /// The most that the next move may take.
    pub fn time(self) -> Duration {
        let (Self::PerMove(time) | Self::PerGame(time) | Self::Increment(time, _)) = self;
        time
    }

    /// What remains after a move that took `spent`.
    #[must_use]
    pub fn after(self, spent: Duration) -> Self {
        match self {
            Self::PerMove(_) => self,
            Self::PerGame(left) => Self::PerGame(left.saturating_sub(spent)),
            Self::Increment(left, more) => {
                Self::Increment(left.saturating_sub(spent).saturating_add(more), more)
            }
        }
    }

    /// What is added after each move.
    pub(crate) fn increment(self) -> Option<Duration> {
        if let Self::Increment(_, more) = self { Some(more) } else { None }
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
            Self::Increment(left, more) => {
                (left / SHARE_OF_GAME + more - more / DELAY_PARTS).min(left / 2)
            }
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
