//! One generation of a rectangle of cells.
//!
//! The rectangle and its margin lie row after row in one array, which is then treated as a single
//! line: a step in any direction is a fixed distance along it. What that makes of the margins is
//! thrown away. Sums wrap round and start from anything, since only their differences are used.
//! So every loop here is long and plain, and the compiler gives it to the vector unit.

use bytemuck::Pod;
use num_traits::{WrappingAdd, WrappingMul, WrappingSub};

use super::stencil::{EAST, Stencil};
use crate::Point;
use crate::kernel::{Lanes, Routine};
use crate::rule::{Inversion, LargerThanLife};

/// The cells that are counted and decided at a time, which keeps them in the first-level cache.
const STRETCH: usize = 2048;
/// The lookups that one pass over a stretch adds up.
const TAPS_A_PASS: usize = 4;

/// So many weights, of which none is over 15, can be added up in a byte.
const WINDOW: usize = 16;

/// A count, or a running sum.
trait Sum: Pod + Ord + From<u8> + WrappingAdd + WrappingSub + WrappingMul {
    fn wrapped(number: i64) -> Self;
}

impl Sum for u16 {
    #[inline(always)]
    fn wrapped(number: i64) -> Self {
        number as Self
    }
}

impl Sum for u32 {
    #[inline(always)]
    fn wrapped(number: i64) -> Self {
        number as Self
    }
}

/// The counts from `least` to `least + span`.
#[derive(Clone, Copy)]
struct Run {
    least: i64,
    span: i64,
}

/// What becomes of a cell, by its count among the stored cells.
pub struct Outcomes {
    /// Each has a run of counts for a stored state 0, and one for state 1.
    passes: Vec<[Run; 2]>,
    /// Whether those are the counts at which the cell is stored as dead.
    is_inverted: bool,
    last_state: u8,
    /// Whether 16 bits tell all possible counts apart.
    fits_16_bits: bool,
}

impl Outcomes {
    pub fn new(rule: &LargerThanLife, inversion: Inversion) -> Self {
        // Where the stored cells are the dead ones, they count what the live ones leave over.
        let total = rule.total_weight();
        let runs = [false, true].map(|is_stored| {
            let counts = rule.counts_to_live(is_stored != inversion.before).iter();
            let run = |counts: &std::ops::RangeInclusive<i64>| Run {
                least: if inversion.before { total - counts.end() } else { *counts.start() },
                span: counts.end() - counts.start(),
            };
            counts.map(run).collect::<Vec<_>>()
        });
        let possible = rule.possible_counts();
        let never = Run { least: possible.end() + 1, span: 0 };
        let pass = |index: usize| runs.each_ref().map(|runs| *runs.get(index).unwrap_or(&never));
        Self {
            passes: (0..runs[0].len().max(runs[1].len())).map(pass).collect(),
            is_inverted: inversion.after,
            last_state: (rule.states() - 1) as u8,
            fits_16_bits: possible.end() - possible.start() < u16::MAX.into(),
        }
    }

    /// Fills `next` for cells in `states` that have these `counts`.
    #[inline(always)]
    fn decide<S: Sum>(&self, states: &[u8], counts: &[S], next: &mut [u8]) {
        next.fill(self.is_inverted.into());
        for runs in &self.passes {
            let [least_born, least_surviving] = runs.map(|run| S::wrapped(run.least));
            let [span_born, span_surviving] = runs.map(|run| S::wrapped(run.span));
            for ((lives, &state), count) in next.iter_mut().zip(states).zip(counts) {
                let is_born = (state == 0) & (count.wrapping_sub(&least_born) <= span_born);
                let survives =
                    (state == 1) & (count.wrapping_sub(&least_surviving) <= span_surviving);
                *lives ^= u8::from(is_born | survives);
            }
        }
        let last_state = self.last_state;
        if last_state > 1 {
            for (lives, &state) in next.iter_mut().zip(states) {
                let ages = (*lives == 0) & (state != 0) & (state != last_state);
                *lives = if ages { state.wrapping_add(1) } else { *lives };
            }
        }
    }
}

/// Working space, which grows to the largest patch that it has served.
#[derive(Default)]
pub struct Patch {
    /// The cells from one row to the next.
    pitch: usize,
    /// The cells with their margin, and the same a generation later.
    pub states: Vec<u8>,
    pub next: Vec<u8>,
    /// What each cell counts for, after a [`WINDOW`] of zeros.
    weights: Vec<u8>,
    /// Of 16 bits or of 32.
    sums: Vec<u32>,
}

impl Patch {
    /// The memory for each cell of a patch or of its margin.
    pub const BYTES_A_CELL: u64 = 7;

    /// Makes room for so many cells. The caller then fills in their states.
    pub fn resize(&mut self, size: Point<usize>) {
        let cells = size.x * size.y;
        self.pitch = size.x;
        self.states.resize(cells, 0);
        self.next.resize(cells, 0);
        self.weights.resize(WINDOW + cells.next_multiple_of(WINDOW), 0);
        self.sums.resize(cells.next_multiple_of(WINDOW), 0);
    }

    /// Turns it upside down.
    pub fn flip(&mut self) {
        for cells in [&mut self.states, &mut self.next] {
            cells.reverse();
            cells.chunks_mut(self.pitch).for_each(<[u8]>::reverse);
        }
    }
}

/// Fills in the next states of a patch, but for its margin.
pub struct Advance<'a> {
    pub patch: &'a mut Patch,
    pub stencil: &'a Stencil,
    pub outcomes: &'a Outcomes,
    pub state_weights: Option<&'a [u8]>,
}

impl Routine for Advance<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        if self.outcomes.fits_16_bits { self.with_sums::<u16>() } else { self.with_sums::<u32>() }
    }
}

impl Advance<'_> {
    #[inline(always)]
    fn with_sums<S: Sum>(self) {
        let Self { patch, stencil, outcomes, state_weights } = self;
        let Patch { pitch, states, next, weights, sums } = patch;
        let sums = &mut bytemuck::cast_slice_mut::<u32, S>(sums)[..weights.len() - WINDOW];
        let distance = |step: Point| step.y as isize * *pitch as isize + step.x as isize;

        // Weigh the cells.
        let pairs = weights[WINDOW..].iter_mut().zip(&*states);
        match state_weights {
            Some(table) => pairs.for_each(|(weight, &state)| *weight = table[usize::from(state)]),
            None => pairs.for_each(|(weight, &state)| *weight = u8::from(state == 1)),
        }

        // Sum them along each direction.
        if stencil.directions.contains(&EAST) {
            sum_eastward(weights, sums);
        } else {
            sums.iter_mut().zip(&weights[WINDOW..]).for_each(|(sum, &weight)| *sum = weight.into());
        }
        for &direction in stencil.directions.iter().filter(|&&direction| direction != EAST) {
            sum_at_distance(sums, distance(direction) as usize);
        }

        // Count and decide, from the first cell inside the margin to the last.
        let first = distance(Point::new(stencil.margin, stencil.margin)) as usize;
        let end = states.len() - first;
        let mut counts = [S::zeroed(); STRETCH];
        for start in (first..end).step_by(STRETCH) {
            let stretch = start..end.min(start + STRETCH);
            let counts = &mut counts[..stretch.len()];
            counts.fill(S::zeroed());
            for taps in stencil.taps.chunks(TAPS_A_PASS) {
                let mut lookups = [(&sums[start..], S::zeroed()); TAPS_A_PASS];
                for (lookup, tap) in lookups.iter_mut().zip(taps) {
                    let from = start.wrapping_add_signed(distance(tap.step));
                    *lookup = (&sums[from..], S::wrapped(tap.weight));
                }
                add_up(lookups, counts);
            }
            outcomes.decide(&states[stretch.clone()], counts, &mut next[stretch]);
        }
    }
}

/// Makes each sum that of all the weights up to its own, which is that of the [`WINDOW`] that ends
/// with its own, and the sum before that window.
#[inline(always)]
fn sum_eastward<S: Sum>(weights: &[u8], sums: &mut [S]) {
    let mut running = [S::zeroed(); WINDOW];
    let mut fours = [0; STRETCH + WINDOW];
    let mut sixteens = [0; STRETCH];
    for (start, sums) in (0..).step_by(STRETCH).zip(sums.chunks_mut(STRETCH)) {
        add_four(&weights[start + 1..], 1, &mut fours[..sums.len() + WINDOW - 4]);
        add_four(&fours, 4, &mut sixteens[..sums.len()]);
        for (sums, windows) in
            sums.as_chunks_mut().0.iter_mut().zip(sixteens.as_chunks::<WINDOW>().0)
        {
            for (sum, &window) in running.iter_mut().zip(windows) {
                *sum = sum.wrapping_add(&window.into());
            }
            *sums = running;
        }
    }
}

/// Makes each total that of four `parts`, from its own place on and so far `apart`.
#[inline(always)]
fn add_four(parts: &[u8], apart: usize, totals: &mut [u8]) {
    let [a, b, c, d] = [0, 1, 2, 3].map(|part| &parts[part * apart..][..totals.len()]);
    for (index, total) in totals.iter_mut().enumerate() {
        *total = a[index].wrapping_add(b[index]).wrapping_add(c[index]).wrapping_add(d[index]);
    }
}

/// Adds to each sum the finished one that lies `distance` before it.
#[inline(always)]
fn sum_at_distance<S: Sum>(sums: &mut [S], distance: usize) {
    let mut rows = sums.chunks_mut(distance);
    let Some(mut above) = rows.next() else { return };
    for row in rows {
        row.iter_mut().zip(&*above).for_each(|(sum, before)| *sum = sum.wrapping_add(before));
        above = row;
    }
}

/// Adds to each count its own element of each slice, times the slice's weight.
#[inline(always)]
fn add_up<S: Sum>(lookups: [(&[S], S); TAPS_A_PASS], counts: &mut [S]) {
    let lookups = lookups.map(|(sums, weight)| (&sums[..counts.len()], weight));
    for (index, count) in counts.iter_mut().enumerate() {
        for (sums, weight) in &lookups {
            *count = count.wrapping_add(&sums[index].wrapping_mul(weight));
        }
    }
}
