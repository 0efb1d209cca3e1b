//! The neighbourhoods of a table, and the ways in which one transition stands for several.

use super::place::{E, N, NE, NW, S, SE, SW, W};
use crate::Neighbourhood;

/// The neighbours of a table, in the order in which a transition lists them: round the cell.
pub struct Ring {
    pub name: &'static str,
    pub neighbourhood: Neighbourhood,
    pub places: &'static [usize],
    /// Besides `none` and `permute`.
    pub symmetries: &'static [(&'static str, TableSymmetry)],
}

#[derive(Clone, Copy)]
pub enum TableSymmetry {
    /// So many turns that divide the ring evenly, and perhaps the mirror image of each.
    Turns { count: usize, mirrored: bool },
    /// The neighbours in any order.
    Permute,
}

const fn turns(count: usize) -> TableSymmetry {
    TableSymmetry::Turns { count, mirrored: false }
}

const fn mirrored(count: usize) -> TableSymmetry {
    TableSymmetry::Turns { count, mirrored: true }
}

pub const RINGS: [Ring; 4] = [
    Ring {
        name: "vonNeumann",
        neighbourhood: Neighbourhood::VonNeumann,
        places: &[N, E, S, W],
        symmetries: &[
            ("rotate4", turns(4)),
            ("rotate4reflect", mirrored(4)),
            ("reflect_horizontal", mirrored(1)),
        ],
    },
    Ring {
        name: "Moore",
        neighbourhood: Neighbourhood::Moore,
        places: &[N, NE, E, SE, S, SW, W, NW],
        symmetries: &[
            ("rotate4", turns(4)),
            ("rotate8", turns(8)),
            ("rotate4reflect", mirrored(4)),
            ("rotate8reflect", mirrored(8)),
            ("reflect_horizontal", mirrored(1)),
        ],
    },
    Ring {
        name: "hexagonal",
        neighbourhood: Neighbourhood::Hexagonal,
        places: &[N, E, SE, S, W, NW],
        symmetries: &[
            ("rotate2", turns(2)),
            ("rotate3", turns(3)),
            ("rotate6", turns(6)),
            ("rotate6reflect", mirrored(6)),
        ],
    },
    // Exchanging two neighbours is half a turn of their ring.
    Ring {
        name: "oneDimensional",
        neighbourhood: Neighbourhood::VonNeumann,
        places: &[W, E],
        symmetries: &[("reflect", turns(2))],
    },
];

impl Ring {
    pub fn all_symmetries(&self) -> impl Iterator<Item = (&'static str, TableSymmetry)> {
        [("none", turns(1)), ("permute", TableSymmetry::Permute)]
            .into_iter()
            .chain(self.symmetries.iter().copied())
    }
}

impl TableSymmetry {
    /// Each different arrangement that `neighbours` stand for.
    pub fn arrangements<T: Copy + Ord>(self, neighbours: &[T]) -> Vec<Vec<T>> {
        let length = neighbours.len();
        let mut all = Vec::new();
        match self {
            Self::Turns { count, mirrored } => {
                for turn in (0..length).step_by(length / count) {
                    all.push(
                        (0..length).map(|index| neighbours[(turn + index) % length]).collect(),
                    );
                    if mirrored {
                        all.push(
                            (0..length)
                                .map(|index| neighbours[(turn + length - index) % length])
                                .collect(),
                        );
                    }
                }
                all.sort();
                all.dedup();
            }
            Self::Permute => {
                let mut first = neighbours.to_vec();
                first.sort();
                all.extend(std::iter::successors(Some(first), |order| next_permutation(order)));
            }
        }
        all
    }
}

/// The arrangement that follows `order` in a dictionary.
fn next_permutation<T: Copy + Ord>(order: &[T]) -> Option<Vec<T>> {
    // The last item that can grow takes the least larger one after it, and the rest start afresh.
    let pivot = order.windows(2).rposition(|pair| pair[0] < pair[1])?;
    let larger = order.iter().rposition(|&item| item > order[pivot])?;
    let mut next = order.to_vec();
    next.swap(pivot, larger);
    next[pivot + 1..].reverse();
    Some(next)
}
