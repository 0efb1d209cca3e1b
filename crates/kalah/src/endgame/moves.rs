//! The moves of every row with one number of seeds, sorted by what they do to the other row.
//!
//! Where seeds fall depends on the mover's row alone. So a move is worked out once here, and
//! then applied against every other row at once.

use std::collections::BTreeMap;

use crate::board::{Landing, Ranking, Row, Sower, Wide, arrangements};
use crate::{Capture, Position};

/// In place of a facing pit: the move is quiet whatever the other row holds.
pub const ALWAYS: usize = Position::MAX_PITS;

/// What a group of moves has in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct MoveEffect {
    /// The seeds that fall in the other row.
    pub given: Wide,
    /// The seeds that are sown into the store.
    pub stored: u8,
    /// The seeds left in the mover's row.
    pub kept: u32,
    pub again: bool,
    /// The pit of the other row that the last seed captures, if the capture rule allows.
    pub facing: Option<usize>,
}

/// A move, as the ranks of the mover's row before and after it.
#[derive(Clone, Copy)]
pub struct RankedMove {
    pub from: u32,
    pub to: u32,
}

/// A move that stores nothing, and so stays in its layer.
#[derive(Clone, Copy)]
pub struct QuietMove {
    pub edge: RankedMove,
    /// The pit of the other row that must be empty for it not to capture, or [`ALWAYS`].
    pub facing: u8,
}

/// A row, and how far its seeds are from the store in all. A quiet move always lowers that.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct RowDistance {
    pub distance: u32,
    pub rank: u32,
}

/// The moves of every row with one number of seeds.
pub struct RowMoves {
    /// Every row, by rank.
    pub rows: Vec<Wide>,
    /// The moves that store seeds, in rising order of `to`.
    pub scoring: BTreeMap<MoveEffect, Vec<RankedMove>>,
    /// The quiet moves, in rising order of `from`.
    pub quiet: Vec<QuietMove>,
    /// Every row, the nearest to the store first.
    pub by_distance: Vec<RowDistance>,
}

impl RowMoves {
    pub fn new(pits: usize, capture: Capture, seeds: u32, ranking: &Ranking) -> Self {
        let sower = Sower::<Wide>::new(pits, capture, seeds);
        let rows = rows(pits, seeds);
        let mut scoring = BTreeMap::<MoveEffect, Vec<RankedMove>>::new();
        let mut quiet = Vec::new();
        for (from, &row) in (0..).zip(&rows) {
            for pit in (0..pits).filter(|&pit| row.seeds(pit) > 0) {
                let spread = sower.spread(&row, pit);
                let after = row.emptied(pit).plus(&spread.own);
                let edge = |after| RankedMove { from, to: ranking.rank::<Wide>(after) as u32 };
                let lone = sower.lone_seed(&after, spread.last);
                // A lone last seed makes a move quiet against some rows, and a capture against the
                // rest.
                if spread.stored == 0 && (lone.is_none() || !capture.takes(0)) {
                    let facing = lone.map_or(ALWAYS, |lone| lone.facing) as u8;
                    quiet.push(QuietMove { edge: edge(after), facing });
                }
                if spread.stored > 0 || lone.is_some() {
                    let after = lone.map_or(after, |lone| after.emptied(lone.pit));
                    let effect = MoveEffect {
                        given: spread.other,
                        stored: spread.stored as u8,
                        kept: after.total(),
                        again: spread.last == Landing::Store,
                        facing: lone.map(|lone| lone.facing),
                    };
                    scoring.entry(effect).or_default().push(edge(after));
                }
            }
        }
        for edges in scoring.values_mut() {
            edges.sort_by_key(|edge| edge.to);
        }
        let distance = |row: &Wide| (0..pits).map(|pit| row.seeds(pit) * (pits - pit) as u32).sum();
        let mut by_distance: Vec<_> = (0..)
            .zip(&rows)
            .map(|(rank, row)| RowDistance { distance: distance(row), rank })
            .collect();
        by_distance.sort_unstable();
        Self { rows, scoring, quiet, by_distance }
    }

    /// The quiet moves of one row.
    pub fn quiet_from(&self, rank: u32) -> impl Iterator<Item = &QuietMove> {
        let first = self.quiet.partition_point(|quiet| quiet.edge.from < rank);
        self.quiet[first..].iter().take_while(move |quiet| quiet.edge.from == rank)
    }

    /// About how much memory the moves of these rows take.
    pub fn bytes(pits: usize, seeds: u32) -> u64 {
        let each = size_of::<Wide>()
            + size_of::<RowDistance>()
            + pits.min(seeds as usize) * size_of::<QuietMove>();
        arrangements(seeds, pits).saturating_mul(each as u64)
    }
}

/// Every row with so many seeds, by rank.
pub fn rows(pits: usize, seeds: u32) -> Vec<Wide> {
    fn fill(row: &mut [u16], pit: usize, seeds: u16, rows: &mut Vec<Wide>) {
        if pit == 0 {
            row[0] = seeds;
            return rows.push(Wide::from_seeds(row));
        }
        for before in 0..=seeds {
            row[pit] = seeds - before;
            fill(row, pit - 1, before, rows);
        }
    }
    let mut rows = Vec::with_capacity(arrangements(seeds, pits) as usize);
    fill(&mut vec![0; pits], pits - 1, seeds as u16, &mut rows);
    rows
}
