//! What comes of one game of a tournament.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::num::NonZeroU64;

use plansza_kalah::{Ending, Record, Seat};

/// One finished game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GameResult {
    /// Its place in the tournament, from 1. Games 1 and 2 are a pair, and so on.
    pub number: usize,
    /// The first player and the second, as indices into
    /// [`Tournament::entrants`](super::Tournament::entrants).
    pub entrants: [usize; 2],
    /// The game.
    pub record: Record,
    /// What the loser of a forfeit did.
    pub detail: Option<String>,
    /// Whether neither player came to the board, so that neither gets a point. The record then
    /// names the first as the loser.
    pub both_lost: bool,
}

/// Who got the point of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PointsShared {
    WonBy(Seat),
    Drawn,
    BothLost,
}

impl PointsShared {
    /// Two for a win, and one for a draw.
    pub fn half_points(self, seat: Seat) -> usize {
        match self {
            Self::WonBy(winner) if winner == seat => 2,
            Self::Drawn => 1,
            _ => 0,
        }
    }

    /// The same, where a game that both lost says as little of who is stronger as a draw does.
    pub fn compared(self, seat: Seat) -> usize {
        if self == Self::BothLost { 1 } else { self.half_points(seat) }
    }
}

impl GameResult {
    /// The player who won; none in a draw, or if both lost.
    pub fn winner(&self) -> Option<Seat> {
        let side = self.record.winner().filter(|_| !self.both_lost);
        side.map(|side| self.record.game().seat_of(side))
    }

    pub(super) fn points_shared(&self) -> PointsShared {
        match self.winner() {
            Some(winner) => PointsShared::WonBy(winner),
            None if self.both_lost => PointsShared::BothLost,
            None => PointsShared::Drawn,
        }
    }

    /// Equal for games of the same players with the same moves. A forfeit has none.
    pub(super) fn fingerprint(&self) -> Option<NonZeroU64> {
        if self.record.ending() != Ending::Finished {
            return None;
        }
        let mut hasher = DefaultHasher::new();
        self.entrants.hash(&mut hasher);
        self.record.game().history().iter().for_each(|played| played.choice.hash(&mut hasher));
        NonZeroU64::new(hasher.finish())
    }
}
