//! Noticing that a board has come back to an earlier state.

use num_bigint::BigUint;

use super::Engine;
use crate::Cells;

/// Brent's method on fingerprints, which needs no memory. A match is only a suspicion: it counts
/// once the cells themselves have gone round once more.
#[derive(Default)]
pub(crate) struct CycleFinder {
    steps: u64,
    /// A fingerprint, and the generation it was taken at.
    landmark: Option<(u64, BigUint)>,
    suspect: Option<(Cells, BigUint)>,
    period: Option<BigUint>,
}

impl CycleFinder {
    /// Steps between looks, which keeps fingerprints to about 1% of a run.
    const INTERVAL: u64 = 8;

    /// A number of generations after which the cells are proven to repeat.
    pub fn period(&self) -> Option<&BigUint> {
        self.period.as_ref()
    }

    /// To be called after each step.
    pub fn observe(&mut self, engine: &mut dyn Engine, generation: &BigUint) {
        self.steps += 1;
        if self.period.is_some() || !self.steps.is_multiple_of(Self::INTERVAL) {
            return;
        }
        let Some(fingerprint) = engine.fingerprint() else { return };
        if self
            .landmark
            .as_ref()
            .is_some_and(|(seen, then)| *seen == fingerprint && then != generation)
        {
            let cells = engine.cells(None);
            match self.suspect.take() {
                Some((earlier, then)) if then != *generation && earlier == cells => {
                    self.period = Some(generation - then)
                }
                _ => self.suspect = Some((cells, generation.clone())),
            }
        } else if self.steps.is_power_of_two() && self.suspect.take().is_none() {
            self.landmark = Some((fingerprint, generation.clone()));
        }
    }
}
