//! The orders in which people and programs list the holes of a board.

use std::fmt;
use std::str::FromStr;

use crate::{Position, PositionError};

/// How a list of numbers lies on the board. Unless it says otherwise, a row runs toward its store.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum HoleOrder {
    /// South's pits and store, then North's pits and store.
    #[default]
    Sowing,
    /// North's store, South's pits and store, then North's pits, as in OpenSpiel.
    StoreFirst,
    /// South's pits, North's pits, then South's store and North's.
    StoresLast,
    /// North's pits and store, then South's, as in the Manchester protocol.
    NorthFirst,
    /// As South sees it, from left to right: North's store and pits, then South's pits and store.
    Reading,
}

impl HoleOrder {
    /// Every order.
    pub const ALL: &[Self] =
        &[Self::Sowing, Self::StoreFirst, Self::StoresLast, Self::NorthFirst, Self::Reading];

    /// The order in words.
    pub fn description(self) -> &'static str {
        match self {
            Self::Sowing => "South's pits and store, then North's",
            Self::StoreFirst => "North's store, South's pits and store, then North's pits",
            Self::StoresLast => "South's pits, North's pits, then the stores",
            Self::NorthFirst => "North's pits and store, then South's",
            Self::Reading => "the far row and then the near one, from left to right",
        }
    }

    /// The board that an even number of at least four holes make, as South sees it.
    pub(super) fn position(self, holes: &[u16]) -> Result<Position, PositionError> {
        let pits = holes.len() / 2 - 1;

        // Bring the holes into the order of sowing.
        let mut holes = holes.to_vec();
        match self {
            Self::Sowing => {}
            Self::StoreFirst => holes.rotate_left(1),
            Self::StoresLast => holes[pits..=2 * pits].rotate_right(1),
            Self::NorthFirst => holes.rotate_left(pits + 1),
            Self::Reading => {
                holes[..=pits].reverse();
                holes.rotate_left(pits + 1);
            }
        }
        let (south, north) = holes.split_at(pits + 1);
        Position::new([south[pits], north[pits]], [&south[..pits], &north[..pits]])
    }
}

/// The text does not name a [`HoleOrder`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected sowing, store-first, stores-last, north-first or reading")]
#[non_exhaustive]
pub struct UnknownOrder;

impl FromStr for HoleOrder {
    type Err = UnknownOrder;

    fn from_str(text: &str) -> Result<Self, UnknownOrder> {
        let named = |order: &&Self| order.to_string().eq_ignore_ascii_case(text);
        Self::ALL.iter().find(named).copied().ok_or(UnknownOrder)
    }
}

impl fmt::Display for HoleOrder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Sowing => "sowing",
            Self::StoreFirst => "store-first",
            Self::StoresLast => "stores-last",
            Self::NorthFirst => "north-first",
            Self::Reading => "reading",
        })
    }
}
