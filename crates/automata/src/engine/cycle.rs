//! Noticing that a board has come back to an earlier state.

use num_bigint::BigUint;

use super::Engine;
use crate::Cells;

/// Something that was seen at a generation.
struct Sighting<T> {
    seen: T,
    generation: BigUint,
}

impl<T: PartialEq> Sighting<T> {
    fn is_repeated_by(&self, seen: &T, generation: &BigUint) -> bool {
        self.generation != *generation && self.seen == *seen
    }
}

/// Brent's method on fingerprints, which needs no memory. A match is only a suspicion: it counts
/// once the cells themselves have gone round once more.
#[derive(Default)]
pub(crate) struct CycleFinder {
    steps: u64,
    /// The fingerprint that later ones are compared with.
    landmark: Option<Sighting<u64>>,
    /// The cells when the landmark was last met.
    suspect: Option<Sighting<Cells>>,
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
        let is_met = |landmark: &Sighting<u64>| landmark.is_repeated_by(&fingerprint, generation);
        if self.landmark.as_ref().is_some_and(is_met) {
            let cells = engine.cells();
            match self.suspect.take() {
                Some(suspect) if suspect.is_repeated_by(&cells, generation) => {
                    self.period = Some(generation - suspect.generation);
                }
                _ => self.suspect = Some(Sighting { seen: cells, generation: generation.clone() }),
            }
        } else if self.steps.is_power_of_two() && self.suspect.take().is_none() {
            // The landmark moves on at doubling intervals, but stays once more for a suspect.
            self.landmark = Some(Sighting { seen: fingerprint, generation: generation.clone() });
        }
    }
}
