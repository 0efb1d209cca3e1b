//! Any function of nine cells, as a table that lies in vector registers.
//!
//! The 512 outcomes of a rule are 64 bytes, which byte shuffles can index for a whole row at once.
//! Each cell of a row first becomes a byte, its *window*: the cell to the west in bit 0, itself, and
//! the cell to the east. The windows above and here choose a byte of the table, and the window below
//! a bit of that.
//!
//! It costs the same for every rule, where a [diagram](super::diagram) costs by its size.
#![cfg_attr(not(target_arch = "x86_64"), allow(dead_code, unused_variables))]

#[cfg(target_arch = "x86_64")]
mod x86;

use super::batch::{BATCH, EAST, OWN, WEST};
use super::{CacheLine, Simd};
use crate::rule::NEIGHBOURS;
use crate::{Point, Rule};

#[cfg(target_arch = "x86_64")]
use self::x86::Shuffles;

/// No other processor has shuffles here.
#[cfg(not(target_arch = "x86_64"))]
#[derive(Clone, Copy)]
enum Shuffles {}

#[cfg(not(target_arch = "x86_64"))]
impl Shuffles {
    fn of(_: Simd) -> Option<Self> {
        None
    }

    fn effort(self) -> f64 {
        match self {}
    }

    fn run(self, _: &Outcomes, _: Task<'_>) {
        match self {}
    }
}

type Outcomes = [u8; 64];

#[derive(Clone)]
pub struct Lookup {
    outcomes: Outcomes,
    shuffles: Shuffles,
}

impl Lookup {
    /// `None` if the instruction set has no shuffles for it.
    pub fn new(rule: &Rule, simd: Simd) -> Option<Self> {
        let shuffles = Shuffles::of(simd)?;
        let fires = |windows: [usize; 3]| {
            let cell = |Point { x, y }: Point| (windows[(y + 1) as usize] >> (x + 1) & 1) as u8;
            let neighbours = NEIGHBOURS.iter().rfold(0, |bits, &step| bits << 1 | cell(step));
            rule.fires(cell(Point::default()) == 1, neighbours)
        };
        let byte = |index: usize| {
            (0..8).map(|below| u8::from(fires([index % 8, index / 8, below])) << below).sum()
        };
        Some(Self { outcomes: std::array::from_fn(byte), shuffles })
    }

    /// As for [`Stepper::effort`](super::Stepper::effort).
    pub fn effort(&self) -> f64 {
        self.shuffles.effort()
    }

    /// As [`Decider::decide`](super::Decider::decide).
    pub fn decide<'a>(&self, values: &'a mut [CacheLine]) -> &'a [CacheLine] {
        self.shuffles.run(&self.outcomes, Task::Batch(values));
        &values[OWN..][..BATCH]
    }

    /// As [`advance_block`](super::advance_block), for a rule of two states.
    pub fn advance_block(&self, block: &mut [CacheLine], generations: u32) {
        let mut rows: [u64; 64] = std::array::from_fn(|y| block[y % 8].0[y / 8]);
        self.shuffles.run(&self.outcomes, Task::Block { rows: &mut rows, generations });
        for (index, line) in block[..8].iter_mut().enumerate() {
            *line = CacheLine(std::array::from_fn(|lane| rows[lane * 8 + index]));
        }
    }
}

enum Task<'a> {
    Batch(&'a mut [CacheLine]),
    Block { rows: &'a mut [u64; 64], generations: u32 },
}

/// What an instruction set does for a row of 64 cells, whose windows are a `W`.
struct RowSteps<Between, Alone, Decide> {
    /// The windows, from the cells to the west of each and those to the east.
    windows_between: Between,
    /// The same from the cells themselves. The first and the last may be wrong.
    windows_of: Alone,
    /// The cells that fire, from the windows above, here and below.
    decide: Decide,
}

impl Task<'_> {
    #[inline(always)]
    fn run<W: Copy>(
        self,
        outcomes: &Outcomes,
        steps: RowSteps<impl Fn(&u64, &u64) -> W, impl Fn(&u64) -> W, impl Fn([W; 3]) -> u64>,
    ) {
        let RowSteps { windows_between, windows_of, decide } = steps;
        match self {
            Self::Batch(values) => {
                let (put_down, decided) = values[..OWN + BATCH].split_at_mut(OWN);
                for lane in 0..8 {
                    let west = |row: usize| &put_down[WEST + row].0[lane];
                    let east = |row: usize| &put_down[EAST + row].0[lane];
                    let mut above = windows_between(west(0), east(0));
                    let mut here = windows_between(west(1), east(1));
                    for (row, line) in decided.iter_mut().enumerate() {
                        let below = windows_between(west(row + 2), east(row + 2));
                        line.0[lane] = decide([above, here, below]);
                        above = here;
                        here = below;
                    }
                }
            }
            Self::Block { rows, generations } => {
                let fills_the_void = outcomes[0] & 1 == 1;
                let each_row = rows.iter().enumerate();
                let occupied = each_row.fold(0, |bits, (y, &row)| bits | u64::from(row != 0) << y);
                let occupied = if fills_the_void { u64::MAX } else { occupied };
                for generation in 1..=generations {
                    // Leave out the rows at each end that nothing can have reached, or that are spoilt.
                    let margin = |empty: u32| empty.saturating_sub(generation).max(generation);
                    let top = margin(occupied.trailing_zeros()) as usize;
                    let end = 64usize.saturating_sub(margin(occupied.leading_zeros()) as usize);
                    if top >= end {
                        break;
                    }
                    let mut above = windows_of(&rows[top - 1]);
                    let mut here = windows_of(&rows[top]);
                    for y in top..end.min(63) {
                        let below = windows_of(&rows[y + 1]);
                        rows[y] = decide([above, here, below]);
                        above = here;
                        here = below;
                    }
                }
            }
        }
    }
}
