//! Rules that no count describes: any function of nine cells, decided for a [`BATCH`] of rows at once.

use super::batch::{BATCH, CENTRE, EAST, OWN, WEST};
use super::diagram::Diagram;
use super::lookup::Lookup;
use super::{CacheLine, FiringRow, Kernel, Lanes, Simd};
use crate::Rule;

#[derive(Clone)]
pub enum Decider {
    Diagram(Diagram),
    Lookup(Lookup),
}

impl Decider {
    /// Whichever is the faster for this rule.
    pub fn new(rule: &Rule, simd: Simd) -> Self {
        let diagram = Diagram::new(rule);
        match Lookup::new(rule, simd) {
            Some(lookup) if lookup.effort() < diagram.effort() => Self::Lookup(lookup),
            _ => Self::Diagram(diagram),
        }
    }

    /// As for [`Stepper::effort`](super::Stepper::effort).
    pub fn effort(&self) -> f64 {
        match self {
            Self::Diagram(diagram) => diagram.effort(),
            Self::Lookup(lookup) => lookup.effort(),
        }
    }

    /// The working space for [`decide`](Self::decide).
    pub fn values(&self) -> Vec<CacheLine> {
        match self {
            Self::Diagram(diagram) => diagram.values(),
            Self::Lookup(_) => vec![CacheLine::default(); OWN + BATCH],
        }
    }

    /// Puts down a row of a batch. The one above it is number 0, and its own start at 1.
    #[inline(always)]
    pub fn put<V: Lanes>(values: &mut [CacheLine], number: usize, row: FiringRow<V>) {
        values[WEST + number] = row.west.line();
        values[CENTRE + number] = row.centre.line();
        values[EAST + number] = row.east.line();
    }

    /// Which cells fire in each row of the batch that has been put down.
    #[inline(always)]
    pub fn decide<'a, V: Lanes>(&self, values: &'a mut [CacheLine]) -> &'a [CacheLine] {
        match self {
            Self::Diagram(diagram) => diagram.decide::<V>(values),
            Self::Lookup(lookup) => lookup.decide(values),
        }
    }
}

/// Any rule of two states.
impl Kernel<1> for Decider {
    #[inline(always)]
    fn decider(&self) -> Option<&Decider> {
        Some(self)
    }

    #[inline(always)]
    fn as_lookup(&self) -> Option<&Lookup> {
        match self {
            Self::Diagram(_) => None,
            Self::Lookup(lookup) => Some(lookup),
        }
    }

    #[inline(always)]
    fn firing<V: Lanes>(&self, cells: &[V; 1]) -> V {
        cells[0]
    }

    #[inline(always)]
    fn advance<V: Lanes>(&self, _: [FiringRow<V>; 3], decided: V, cells: &mut [V; 1]) {
        cells[0] = decided;
    }
}
