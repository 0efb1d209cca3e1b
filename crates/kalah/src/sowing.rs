//! What one move did, and the way that its seeds went.

use crate::{Pit, Position};

/// A place in which a seed can fall, as the player who sows sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hole {
    /// A pit of the mover's row.
    Own(Pit),
    /// The mover's store.
    Store,
    /// A pit of the other row.
    Other(Pit),
}

impl Hole {
    /// The way round from a pit, without end: the mover's row, the mover's store, the other row.
    pub(crate) fn after(pit: Pit, pits: usize) -> impl Iterator<Item = Self> {
        let row = (0..pits).map(Pit::at);
        let round = row.clone().map(Self::Own).chain([Self::Store]).chain(row.map(Self::Other));
        round.cycle().skip(pit.number())
    }
}

/// What follows a sowing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// The last seed fell in the mover's store.
    Again,
    /// The opponent moves.
    Passes,
    /// A row is empty, and the game is over.
    Over,
}

/// What one move did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sowing {
    /// The pit that was emptied.
    pub pit: Pit,
    /// How many seeds it held.
    pub seeds: u16,
    /// How many of them were sown into the mover's store.
    pub stored: u16,
    /// The capture that the last seed made.
    pub captured: Option<Captured>,
    /// The seeds that the end of the game swept into the mover's store and into the other.
    pub swept: [u16; 2],
    /// Who moves next.
    pub turn: Turn,
    /// The board afterwards, still as the player who sowed sees it.
    pub after: Position,
}

/// A capture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Captured {
    /// The mover's pit in which the last seed fell.
    pub pit: Pit,
    /// The opponent's pit that faces it.
    pub facing: Pit,
    /// The seeds taken, the last seed included.
    pub seeds: u16,
}

impl Sowing {
    /// Where each seed fell, in order.
    pub fn holes(&self) -> impl Iterator<Item = Hole> + use<> {
        Hole::after(self.pit, self.after.pits()).take(self.seeds.into())
    }

    /// The board as whoever moves next sees it. After the last move that is [`Self::after`].
    pub fn next(&self) -> Position {
        if self.turn == Turn::Passes { self.after.flipped() } else { self.after }
    }
}
