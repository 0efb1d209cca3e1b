//! The answers that a trial can end with.

use num_bigint::BigUint;

use super::trial::Trial;
use crate::{Identity, Object, Point, RunError, Unresolved};

impl Trial {
    /// Tells the end of the time from a stop that the caller has asked for.
    pub fn in_time<T>(
        &self,
        outcome: Result<T, RunError>,
    ) -> Result<Result<T, Unresolved>, RunError> {
        match (outcome, self.options.time) {
            (Err(RunError::Stopped), Some(limit)) if !self.options.run.budget.is_stopped() => {
                Ok(Err(Unresolved::Time { limit, reached: self.reached.get() }))
            }
            (outcome, _) => outcome.map(Ok),
        }
    }

    /// The answer for a pattern that comes back after `period` generations, moved by `shift`.
    pub fn periodic(&self, period: u64, shift: Point) -> Result<Identity, RunError> {
        Object::of_pattern(&self.start, period, shift, self.budget.memory()).map(Identity::Periodic)
    }

    /// The answer for a pattern that has so many cells `after` it has settled.
    pub fn settles(
        &self,
        after: u64,
        population: BigUint,
        period: u64,
        census: Vec<(Object, usize)>,
    ) -> Result<Identity, Unresolved> {
        if after > self.options.generations {
            return Err(Unresolved::Generations(self.options.generations));
        }
        let generation = &self.first_generation + after;
        Ok(Identity::Settles { after, generation, population, period, census })
    }
}
