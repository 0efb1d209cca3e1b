//! Rules as bitwise logic, for 512 cells at once.
//!
//! A [`Kernel`] turns the planes of some cells, and the three [`FiringRow`]s of firing cells around
//! them, into their next planes. An engine writes its inner loop once as a [`Sweep`]; a
//! [`Stepper`] compiles that for each kernel and instruction set, and picks one at run time.

mod batch;
mod column;
mod decider;
mod diagram;
mod history;
mod lanes;
mod logic;
mod lookup;

pub(crate) use batch::BATCH;
pub(crate) use column::{MARGIN, SPARE_LINES, advance_column};
pub(crate) use decider::Decider;
use history::History;
pub use lanes::Simd;
pub(crate) use lanes::{CacheLine, Lanes, Routine};
use logic::{Conway, Counting, General, Wire};
use lookup::Lookup;

use crate::{Neighbourhood, Rule, Topology};

/// Firing cells, each with its neighbours to the west and east, and the sum of the three.
///
/// A sum serves the rows above and below, so it is worked out once and carried along.
#[derive(Clone, Copy)]
pub struct FiringRow<V> {
    west: V,
    centre: V,
    east: V,
    ones: V,
    twos: V,
    /// The walls to the west, here and to the east. A kernel without any never works them out.
    walls: [V; 3],
}

impl<V: Lanes> FiringRow<V> {
    #[inline(always)]
    fn new([west, centre, east]: [V; 3], walls: [V; 3]) -> Self {
        let (ones, twos) = V::add(west, east, centre);
        Self { west, centre, east, ones, twos, walls }
    }

    /// Eight separate rows of 64 cells.
    #[inline(always)]
    fn of_words<K: Kernel<P>, const P: usize>(kernel: &K, cells: &[V; P]) -> Self {
        #[inline(always)]
        fn with_sides<V: Lanes>(bits: V) -> [V; 3] {
            [bits.shift_up(1), bits, bits.shift_down(1)]
        }
        Self::new(with_sides(kernel.firing(cells)), with_sides(kernel.walls(cells)))
    }

    /// One row of 512 cells.
    #[inline(always)]
    pub fn of_line<K: Kernel<P>, const P: usize>(kernel: &K, cells: &[V; P]) -> Self {
        #[inline(always)]
        fn with_sides<V: Lanes>(bits: V) -> [V; 3] {
            let west = bits.shift_up(1) | bits.window(bits, 7).shift_down(63);
            let east = bits.shift_down(1) | bits.window(bits, 1).shift_up(63);
            [west, bits, east]
        }
        Self::new(with_sides(kernel.firing(cells)), with_sides(kernel.walls(cells)))
    }

    #[inline(always)]
    fn rotated(self, first: usize) -> Self {
        Self {
            west: self.west.window(self.west, first),
            centre: self.centre.window(self.centre, first),
            east: self.east.window(self.east, first),
            ones: self.ones.window(self.ones, first),
            twos: self.twos.window(self.twos, first),
            walls: [
                self.walls[0].window(self.walls[0], first),
                self.walls[1].window(self.walls[1], first),
                self.walls[2].window(self.walls[2], first),
            ],
        }
    }
}

/// A rule over at most `P` planes.
pub trait Kernel<const P: usize> {
    /// What decides which cells fire, if that is not left to [`advance`](Self::advance).
    #[inline(always)]
    fn decider(&self) -> Option<&Decider> {
        None
    }

    /// The lookup that is the whole of this kernel, and can advance a block by itself.
    #[inline(always)]
    fn as_lookup(&self) -> Option<&Lookup> {
        None
    }

    /// The decider's working space, which is made once for a whole sweep.
    #[inline(always)]
    fn values(&self) -> Vec<CacheLine> {
        self.decider().map_or_else(Vec::new, Decider::values)
    }

    #[inline(always)]
    fn planes(&self) -> usize {
        P
    }

    /// The cells that their neighbours count.
    fn firing<V: Lanes>(&self, cells: &[V; P]) -> V;

    /// The cells that kill their neighbours.
    #[inline(always)]
    fn walls<V: Lanes>(&self, _cells: &[V; P]) -> V {
        V::splat(0)
    }

    /// Advances `cells`, which lie in the middle of `rows`. `decided` is what the decider says of them.
    fn advance<V: Lanes>(&self, rows: [FiringRow<V>; 3], decided: V, cells: &mut [V; P]);
}

/// 64 x 64 cells. Row `y` is lane `y / 8` of vector `y % 8`, so that the rows above and below are
/// simply the neighbouring vectors, and only the first and last need their lanes moved.
pub type Block<V, const P: usize> = [[V; P]; 8];

/// Advances a block. Each generation spoils one more cell all round its edge.
#[inline(always)]
#[allow(unused_assignments, reason = "the last row hands nothing on")]
pub fn advance_block<V: Lanes, K: Kernel<P>, const P: usize>(
    kernel: &K,
    block: &mut Block<V, P>,
    generations: u32,
    values: &mut [CacheLine],
) {
    if let Some(lookup) = kernel.as_lookup() {
        let mut lines = [CacheLine::default(); 8];
        for (line, row) in lines.iter_mut().zip(&*block) {
            *line = row[0].line();
        }
        lookup.advance_block(&mut lines, generations);
        for (line, row) in lines.iter().zip(block) {
            row[0] = V::load(line);
        }
        return;
    }
    for _ in 0..generations {
        let first = FiringRow::of_words(kernel, &block[0]);
        let last = FiringRow::of_words(kernel, &block[7]);
        let mut above = last.rotated(7);
        let mut here = first;
        let mut decided: &[CacheLine] = &[CacheLine([0; 8]); BATCH];
        if let Some(decider) = kernel.decider() {
            Decider::put(values, 0, above);
            for (index, cells) in block.iter().enumerate() {
                Decider::put(values, 1 + index, FiringRow::of_words(kernel, cells));
            }
            Decider::put(values, 1 + BATCH, first.rotated(1));
            decided = decider.decide::<V>(values);
        }
        macro_rules! advance {
            ($($index:expr),*) => {$(
                let below = match $index {
                    6 => last,
                    7 => first.rotated(1),
                    _ => FiringRow::of_words(kernel, &block[($index + 1) % 8]),
                };
                kernel.advance([above, here, below], V::load(&decided[$index]), &mut block[$index]);
                above = here;
                here = below;
            )*};
        }
        // Unrolled, the rows need not be moved from register to register, which AVX2 feels. The
        // general kernel is too large for that, and without vectors the rows fit no registers.
        if const { P <= 2 && V::REGISTERS <= 4 } {
            advance!(0, 1, 2, 3, 4, 5, 6, 7);
        } else {
            for index in 0..8 {
                advance!(index);
            }
        }
    }
}

/// An engine's inner loop. What [`Routine`] asks of `run` holds here too.
pub trait Sweep {
    type Output;

    fn run<V: Lanes, K: Kernel<P>, const P: usize>(self, kernel: &K) -> Self::Output;
}

#[derive(Clone)]
enum Logic {
    Conway,
    Counting(Counting),
    Decider(Decider),
    Wire,
    History(History),
    General(General),
}

/// The fastest kernel for a rule, on one instruction set.
#[derive(Clone)]
pub struct Stepper {
    logic: Logic,
    simd: Simd,
    planes: usize,
}

impl Stepper {
    pub fn new(rule: &Rule, simd: Simd) -> Self {
        let rule = rule.on(Topology::PLANE);
        let logic = if rule == Rule::life() {
            Logic::Conway
        } else if rule == Rule::wireworld(Neighbourhood::Moore) {
            Logic::Wire
        } else if rule.is_history() {
            Logic::History(History::new(&rule, simd, false))
        } else if rule.states() == 2 {
            let decided = || Logic::Decider(Decider::new(&rule, simd));
            Counting::new(&rule).map_or_else(decided, Logic::Counting)
        } else {
            Logic::General(General::new(&rule, simd))
        };
        Self { logic, simd, planes: rule.planes() }
    }

    /// With one more plane that marks the board; cells outside it stay empty.
    pub fn fenced(rule: &Rule, simd: Simd) -> Self {
        let logic = match rule.is_history() {
            true => Logic::History(History::new(rule, simd, true)),
            false => Logic::General(General::new(rule, simd).fenced()),
        };
        Self { logic, simd, planes: rule.planes() + 1 }
    }

    pub fn planes(&self) -> usize {
        self.planes
    }

    pub fn simd(&self) -> Simd {
        self.simd
    }

    /// The working space that a sweep needs.
    pub fn values(&self) -> Vec<CacheLine> {
        match &self.logic {
            Logic::Conway | Logic::Counting(_) | Logic::Wire => Vec::new(),
            Logic::Decider(kernel) => Kernel::values(kernel),
            Logic::History(kernel) => kernel.values(),
            Logic::General(kernel) => kernel.values(),
        }
    }

    /// About how many times as long as Conway's Life a generation takes, as measured on soups.
    pub fn effort(&self) -> f64 {
        match &self.logic {
            Logic::Conway | Logic::Wire => 1.0,
            Logic::Counting(_) => 3.5,
            Logic::Decider(decider) => decider.effort(),
            Logic::History(kernel) => kernel.effort(),
            Logic::General(kernel) => kernel.effort(),
        }
    }

    #[inline]
    pub fn run<S: Sweep>(&self, sweep: S) -> S::Output {
        match &self.logic {
            Logic::Conway => self.simd.run(Bound(sweep, &Conway)),
            Logic::Counting(kernel) => self.simd.run(Bound(sweep, kernel)),
            Logic::Decider(kernel) => self.simd.run(Bound(sweep, kernel)),
            Logic::Wire => self.simd.run(Bound(sweep, &Wire)),
            Logic::History(kernel) => self.simd.run(Bound(sweep, kernel)),
            Logic::General(kernel) => self.simd.run(Bound(sweep, kernel)),
        }
    }
}

struct Bound<'a, S, K, const P: usize>(S, &'a K);

impl<S: Sweep, K: Kernel<P>, const P: usize> Routine for Bound<'_, S, K, P> {
    type Output = S::Output;

    #[inline(always)]
    fn run<V: Lanes>(self) -> S::Output {
        self.0.run::<V, K, P>(self.1)
    }
}
