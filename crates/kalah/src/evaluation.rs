//! Guessing how the seeds in play will be shared, with a small network for each width.
//!
//! Each pit adds one vector of [`UNITS`] numbers, chosen by its seeds. The negative sums are cut
//! to zero; the first half of the rest counts for the mover and the second half against.
//!
//! A pit's vector is learned in two parts: one for the hole in which its last seed would fall,
//! and one that is added for each seed. A weights file holds them as signed bytes:
//!
//! ```text
//! for the mover's pits, then the opponent's:  [landing 0] [landing 1] ... [each seed]
//! then:                                       [standard captures] [empty captures]
//! ```

use fearless_simd::dispatch;

use crate::board::{Row, SearchBoard};
use crate::{Capture, Position};

/// The search counts in sixteenths of a seed.
pub const SEED: i32 = 16;

/// The hidden units. Thirty-two of them are one cache line for each pit.
pub const UNITS: usize = 32;
/// A stored weight is a number of thirty-seconds.
pub const WEIGHT_ONE: i32 = 32;
/// The vector for each seed is stored for this many seeds.
pub const SEED_GROUP: i32 = 8;
/// Two hidden units of 1 are worth one seed.
pub const UNITS_A_SEED: i32 = 2;
/// A fuller pit is taken to hold one seed less than this.
pub const FULLEST: usize = 128;

macro_rules! weights {
    ($($pits:literal)*) => { [$(include_bytes!(concat!("../weights/", $pits, ".bin"))),*] };
}
pub static WEIGHTS: [&[u8]; Position::MAX_PITS] = weights!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16);

/// How a search judges a position that it does not play out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Evaluation {
    /// By the stores, and a network that has learned what the seeds in play are worth.
    #[default]
    Learned,
    /// By the stores alone.
    StoreDifference,
}

/// Which vector of a weights file is which.
#[derive(Clone, Copy)]
pub struct WeightLayout {
    pub pits: usize,
}

impl WeightLayout {
    /// The seeds that go once round the board.
    fn lap(self) -> usize {
        2 * self.pits + 1
    }

    /// `pit` counts on through the opponent's row. A first lap is told from all later ones.
    pub fn landing(self, pit: usize, seeds: usize) -> usize {
        let landing = if seeds < self.lap() { seeds } else { self.lap() + seeds % self.lap() };
        pit * (2 * self.lap() + 1) + landing
    }

    /// The vector that is added for each seed in `pit`.
    pub fn each_seed(self, pit: usize) -> usize {
        self.landing(pit + 1, 0) - 1
    }

    /// The vector that is always added under one capture rule.
    pub fn rule(self, capture: Capture) -> usize {
        self.landing(2 * self.pits, 0) + capture as usize
    }

    /// How many vectors there are.
    pub fn vectors(self) -> usize {
        self.landing(2 * self.pits, 0) + Capture::ALL.len()
    }
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct UnitVector([i16; UNITS]);

/// The network for one width and capture rule, with both parts of each vector added up.
pub struct Network {
    rule: UnitVector,
    /// For each pit, the vectors of the mover's and of the opponent's, by their seeds.
    pits: Vec<[[UnitVector; FULLEST]; 2]>,
    simd: fearless_simd::Level,
}

impl Network {
    /// The network whose weights are built into this crate.
    pub fn shipped(pits: usize, capture: Capture) -> Self {
        Self::new(pits, capture, WEIGHTS[pits - 1])
    }

    /// The network of a weights file.
    pub fn new(pits: usize, capture: Capture, weights: &[u8]) -> Self {
        let layout = WeightLayout { pits };
        let weights: &[[i8; UNITS]] = bytemuck::cast_slice(weights);
        let sum = |whole: usize, each_seed: usize, seeds: usize| {
            let whole = &weights[whole];
            let each_seed = &weights[each_seed];
            UnitVector(std::array::from_fn(|unit| {
                SEED_GROUP as i16 * i16::from(whole[unit])
                    + seeds as i16 * i16::from(each_seed[unit])
            }))
        };
        let by_seeds = |pit| {
            std::array::from_fn(|seeds| {
                sum(layout.landing(pit, seeds), layout.each_seed(pit), seeds)
            })
        };
        Self {
            rule: sum(layout.rule(capture), 0, 0),
            pits: (0..pits).map(|pit| [by_seeds(pit), by_seeds(pits + pit)]).collect(),
            simd: fearless_simd::Level::new(),
        }
    }

    /// How many more of the seeds in play the mover can expect than the opponent, in [`SEED`]s.
    #[inline]
    pub fn margin<R: Row>(&self, board: &SearchBoard<R>) -> i32 {
        let most = board.seeds as i32 * SEED;
        dispatch!(self.simd, _ => self.output(board)).clamp(-most, most)
    }

    #[inline(always)]
    pub fn output<R: Row>(&self, board: &SearchBoard<R>) -> i32 {
        // The hidden layer is the sum of one vector for each pit.
        let mut sums = self.rule.0;
        for (pit, [own, other]) in self.pits.iter().take(R::PITS).enumerate() {
            let own = &own[(board.own.seeds(pit) as usize).min(FULLEST - 1)].0;
            let other = &other[(board.other.seeds(pit) as usize).min(FULLEST - 1)].0;
            for unit in 0..UNITS {
                sums[unit] = sums[unit].wrapping_add(own[unit]).wrapping_add(other[unit]);
            }
        }
        // Half of its units count for the mover, and half against.
        let mut output = 0;
        for unit in 0..UNITS / 2 {
            output += i32::from(sums[unit].max(0) - sums[unit + UNITS / 2].max(0));
        }
        output / (WEIGHT_ONE * SEED_GROUP * UNITS_A_SEED / SEED)
    }
}
