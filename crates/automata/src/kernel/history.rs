//! The kernel of LifeHistory, and of History on any other base.
//!
//! ```text
//!     state     0      1      2      3       4       5      6
//!              dead  alive  trail  marked  marked  start   wall
//!     low       .      1      .      1       .       1      .
//!     middle    .      .      1      1       .       .      1
//!     high      .      .      .      .       1       1      1
//! ```

use super::decider::Decider;
use super::logic::Trigger;
use super::{FiringRow, Kernel, Lanes, Simd};
use crate::{Neighbourhood, Rule};

/// The three digits of a state, and the fence.
const PLANES: usize = 4;

#[derive(Clone)]
pub struct History {
    trigger: Trigger,
    neighbourhood: Neighbourhood,
    fenced: bool,
}

impl History {
    pub fn new(rule: &Rule, simd: Simd, fenced: bool) -> Self {
        Self { trigger: Trigger::new(rule, simd), neighbourhood: rule.neighbourhood(), fenced }
    }

    pub fn effort(&self) -> f64 {
        self.trigger.effort(self.planes())
    }

    #[inline(always)]
    fn beside_a_wall<V: Lanes>(&self, [above, here, below]: [FiringRow<V>; 3]) -> V {
        let [north_west, north, north_east] = above.walls;
        let [west, _, east] = here.walls;
        let [south_west, south, south_east] = below.walls;
        let edges = north | west | east | south;
        match self.neighbourhood {
            Neighbourhood::VonNeumann => edges,
            Neighbourhood::Hexagonal => edges | north_west | south_east,
            Neighbourhood::Moore => edges | north_west | south_east | north_east | south_west,
        }
    }
}

impl Kernel<PLANES> for History {
    #[inline(always)]
    fn decider(&self) -> Option<&Decider> {
        self.trigger.decider()
    }

    #[inline(always)]
    fn planes(&self) -> usize {
        PLANES - usize::from(!self.fenced)
    }

    #[inline(always)]
    fn firing<V: Lanes>(&self, cells: &[V; PLANES]) -> V {
        cells[0]
    }

    #[inline(always)]
    fn walls<V: Lanes>(&self, cells: &[V; PLANES]) -> V {
        cells[1] & cells[2]
    }

    #[inline(always)]
    fn advance<V: Lanes>(&self, rows: [FiringRow<V>; 3], decided: V, cells: &mut [V; PLANES]) {
        let [alive, middle, high, fence] = *cells;
        let barred = self.walls(cells) | (alive & self.beside_a_wall(rows));
        let mut lives = self.trigger.fires(rows, decided).without(barred);
        if self.fenced {
            lives = lives & fence;
        }

        // A cell that is born becomes 3 if it is marked, or else 1. One that dies becomes 4 or 2.
        let changes = alive ^ lives;
        let is_marked = high | (alive & middle);
        cells[0] = lives;
        cells[1] = changes.select(is_marked ^ alive, middle);
        cells[2] = changes.select(is_marked & alive, high);
    }
}
