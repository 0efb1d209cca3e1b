//! Numbering rows and boards without gaps or collisions.
//!
//! The running totals of a row never fall, so adding `i` to the `i`th makes them the members of
//! a set, and the combinatorial number system numbers sets: `rank = Σ C(total[i] + i, i + 1)`.
//! Without the last term, that numbers the rows with one total. Carried on through the second
//! row, it numbers whole boards.
//!
//! Moving seeds toward the store lowers running totals, and so lowers the rank.

use super::{Row, SearchBoard};
use crate::Position;

/// The most seeds in a ranked row or board. It is also a mask that spares bounds checks.
pub const MAX_RANKED: u32 = 127;
/// The size of a board's key.
pub const KEY_BITS: u32 = 54;

const TOTALS: usize = MAX_RANKED as usize + 1;
type Terms = [[u64; TOTALS]; Position::MAX_PITS];

/// The ways to put `seeds` into `pits` pits, or `u64::MAX` if there are more.
pub fn arrangements(seeds: u32, pits: usize) -> u64 {
    let grow = |ways: u64, pit: u128| {
        u64::try_from(u128::from(ways) * (u128::from(seeds) + pit) / pit).ok()
    };
    (1..pits as u128).try_fold(1, grow).unwrap_or(u64::MAX)
}

/// The terms of the ranks for one width, by pit and running total. Unused pits add nothing.
pub struct Ranking {
    in_row: Terms,
    own: Terms,
    other: Terms,
    /// The most seeds for which every board has a key.
    most_keyed: u32,
}

impl Ranking {
    pub fn new(pits: usize) -> Box<Self> {
        let zero = [[0; TOTALS]; Position::MAX_PITS];
        let fits = |&seeds: &u32| arrangements(seeds, 2 * pits + 1) <= 1 << KEY_BITS;
        let most_keyed = (0..=MAX_RANKED).take_while(fits).last().unwrap_or(0);
        let mut ranking = Box::new(Self { in_row: zero, own: zero, other: zero, most_keyed });
        // Pascal's triangle: each line of terms holds the running totals of the line before.
        let mut line: [u64; TOTALS] = std::array::from_fn(|total| total as u64);
        for terms in ranking.own[..pits].iter_mut().chain(&mut ranking.other[..pits]) {
            *terms = line;
            for total in 1..TOTALS {
                line[total] = line[total].saturating_add(line[total - 1]);
            }
        }
        ranking.in_row[..pits - 1].copy_from_slice(&ranking.own[..pits - 1]);
        ranking
    }

    /// The place of a row among those with as many seeds, which is at most [`MAX_RANKED`].
    #[inline(always)]
    pub fn rank<R: Row>(&self, row: R) -> usize {
        sum(&self.in_row[..R::PITS - 1], row.running_totals(), 0) as usize
    }

    /// A number that no other board has, unless there are too many seeds for [`KEY_BITS`].
    #[inline(always)]
    pub fn key<R: Row>(&self, board: &SearchBoard<R>) -> Option<u64> {
        if board.seeds > self.most_keyed {
            return None;
        }
        let own = board.own.running_totals();
        let other = board.other.running_totals();
        let own_seeds = own.seeds(R::PITS - 1);
        Some(sum(&self.own[..R::PITS], own, 0) + sum(&self.other[..R::PITS], other, own_seeds))
    }
}

/// Adds up the terms for the running `totals` of a row that has so many seeds `before` it.
#[inline(always)]
fn sum<R: Row>(terms: &[[u64; TOTALS]], totals: R, before: u32) -> u64 {
    let mut sum = 0;
    for (pit, terms) in terms.iter().enumerate() {
        sum += terms[((before + totals.seeds(pit)) & MAX_RANKED) as usize];
    }
    sum
}
