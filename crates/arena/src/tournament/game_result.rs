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
}

impl GameResult {
    /// The player who won; none in a draw.
    pub fn winner(&self) -> Option<Seat> {
        self.record.winner().map(|side| self.record.game().seat_of(side))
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
