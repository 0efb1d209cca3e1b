//! The way that seeds go round the board.

use crate::Pit;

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
