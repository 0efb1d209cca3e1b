//! All that a screen shows of one generation.

use std::sync::Arc;

use plansza_automata::{BigUint, Bounds, Pattern, Snapshot};

use crate::{Drawing, Schematic, Signals};

#[derive(Clone, Debug)]
pub struct Frame {
    pub snapshot: Snapshot,
    /// A long exposure of a fast circuit: wherever an electron has lately been there is a tail.
    pub exposure: Option<Snapshot>,
    pub schematic: Option<Arc<Schematic>>,
    pub signals: Signals,
    /// The cells; or in a circuit, whose cells never change in number, the electrons.
    pub population: BigUint,
    /// The board if it is finite, or else the cells.
    pub extent: Option<Bounds>,
    /// Which edit it comes from; 0 is none.
    pub revision: u64,
}

impl Frame {
    pub(crate) fn new(
        Drawing { pattern, schematic }: Drawing,
        signals: Signals,
        revision: u64,
    ) -> Self {
        Self {
            population: pattern.tally(),
            extent: pattern.rule().topology().bounds().or_else(|| pattern.cells().bounds()),
            snapshot: Snapshot::new(pattern),
            exposure: None,
            schematic,
            signals,
            revision,
        }
    }

    pub fn pattern(&self) -> &Pattern {
        self.snapshot.pattern()
    }

    pub fn generation(&self) -> &BigUint {
        &self.pattern().generation
    }

    pub fn drawing(&self) -> Drawing {
        Drawing { pattern: self.pattern().clone(), schematic: self.schematic.clone() }
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.snapshot.bytes() + self.exposure.as_ref().map_or(0, Snapshot::bytes)
    }
}
