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
        let next = move |hole: &Self| {
            Some(match *hole {
                Self::Own(pit) if pit.number() < pits => Self::Own(Pit::at(pit.number())),
                Self::Own(_) => Self::Store,
                Self::Store => Self::Other(Pit::at(0)),
                Self::Other(pit) if pit.number() < pits => Self::Other(Pit::at(pit.number())),
                Self::Other(_) => Self::Own(Pit::at(0)),
            })
        };
        std::iter::successors(next(&Self::Own(pit)), next)
    }
}
