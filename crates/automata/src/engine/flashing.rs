//! A B0 rule whose background flashes, on engines that need empty space to stay empty.
//!
//! After any even number of generations the background is empty again, so `tiles` and `hash` can
//! run the real rule as long as every step is even. A single generation is run under a rule of its
//! own, which turns the stored cells of one parity into those of the other.

use num_bigint::{BigInt, BigUint};

use super::{Engine, EngineKind, Halt, RunError, Setup};
use crate::cells::Counted;
use crate::rule::Background;
use crate::{Cells, Point, Topology};

/// The steps that the engine in hand takes.
#[derive(Clone, Copy, PartialEq)]
enum Steps {
    Even,
    Single { from_odd: bool },
}

pub struct Flashing {
    setup: Setup,
    kind: EngineKind,
    is_odd: bool,
    steps: Steps,
    engine: Box<dyn Engine>,
}

impl Flashing {
    pub fn start(
        setup: &Setup,
        kind: EngineKind,
        cells: &Cells,
        is_odd: bool,
    ) -> Result<Self, RunError> {
        let steps = Steps::Single { from_odd: is_odd };
        let engine = Self::engine_for(steps, setup, kind, cells)?;
        Ok(Self { setup: setup.clone(), kind, is_odd, steps, engine })
    }

    fn engine_for(
        steps: Steps,
        setup: &Setup,
        kind: EngineKind,
        cells: &Cells,
    ) -> Result<Box<dyn Engine>, RunError> {
        let rule = match steps {
            Steps::Even => setup.rule,
            Steps::Single { from_odd } => {
                setup.rule.inverted(Background::Flashing.inversion(from_odd))
            }
        };
        Setup { rule, ..setup.clone() }.start(kind, cells)
    }
}

impl Engine for Flashing {
    fn kind(&self) -> EngineKind {
        self.engine.kind()
    }

    /// The cells must be of a generation with the same parity as those that they replace.
    fn load(&mut self, cells: &Cells) -> Result<(), RunError> {
        self.engine.load(cells)
    }

    fn step(&mut self, most: &BigUint, halt: Halt<'_>) -> Result<BigUint, RunError> {
        // The edges of a tube, or of one of `grid`'s islands, would not flash with the rest.
        let has_edges =
            self.setup.rule.topology() != Topology::PLANE || self.kind == EngineKind::Grid;
        let (steps, most) = match self.is_odd || has_edges || most.bits() == 1 {
            true => (Steps::Single { from_odd: self.is_odd }, BigUint::from(1u32)),
            false => (Steps::Even, most >> 1u32 << 1u32),
        };
        if steps != self.steps {
            self.engine = Self::engine_for(steps, &self.setup, self.kind, &self.engine.cells())?;
            self.steps = steps;
        }
        let done = self.engine.step(&most, halt)?;
        self.is_odd ^= done.bit(0);
        Ok(done)
    }

    fn cells(&mut self) -> Cells {
        self.engine.cells()
    }

    fn count(&self, counted: Counted) -> Option<u64> {
        self.engine.count(counted)
    }

    fn state(&self, place: &Point<BigInt>) -> Option<u8> {
        self.engine.state(place)
    }
}
