//! Finding that a whole pattern comes back to an earlier generation, in the same place.

use super::trial::Trial;
use crate::{Cell, Cells, Identity, Pattern, Point, RunError, Universe, Unresolved};

/// The generations that are compared with the first landmark.
const FIRST_WINDOW: u64 = 64;
/// So many cells are remembered that have told a generation from the landmark.
const WITNESSES: usize = 8;

/// Takes a landmark at doubling generations, and compares those after it with it.
pub fn search(trial: &Trial) -> Result<Result<Identity, Unresolved>, RunError> {
    let most = trial.options.generations;
    let mut landmark = trial.start.clone();
    let mut generation = 0;
    loop {
        // Long strides are several times as fast as single steps, so most of the way is leapt.
        let window =
            if generation == most { most } else { most.min(FIRST_WINDOW + generation / 4) };
        if let Some(period) = period_from(trial, &landmark, generation, window)? {
            return settling(trial, generation, period);
        } else if generation == most {
            return Ok(Err(Unresolved::Generations(most)));
        }
        let stride = generation.max(FIRST_WINDOW).min(most - generation);
        landmark = trial.later(&landmark, stride)?;
        generation += stride;
    }
}

/// The period of `landmark`, the pattern at some `generation`, if it has one of at most `window`.
pub fn period_from(
    trial: &Trial,
    landmark: &Pattern,
    generation: u64,
    window: u64,
) -> Result<Option<u64>, RunError> {
    let mut universe = trial.universe(landmark)?;
    let mut comparison = Comparison { landmark: landmark.cells(), witnesses: Vec::new() };
    for period in 1..=window {
        trial.report("a cycle", generation + period)?;
        universe.advance(1u32)?;
        if landmark.rule().is_alike_after(period, Point::default())
            && comparison.is_met_by(&mut universe)
        {
            return Ok(Some(period));
        }
    }
    Ok(None)
}

/// The answer for a pattern that has `period` by the generation `settled_by`.
pub fn settling(
    trial: &Trial,
    settled_by: u64,
    period: u64,
) -> Result<Result<Identity, Unresolved>, RunError> {
    let a_period_apart = [trial.start.clone(), trial.later(&trial.start, period)?];
    let after = trial.first_settled(a_period_apart, settled_by, |_, [now, later]| {
        now.cells() == later.cells()
    })?;
    if after == 0 {
        return trial.periodic(period, Point::default()).map(Ok);
    }
    let population = trial.later(&trial.start, after)?.population();
    Ok(trial.settles(after, population, period, Vec::new()))
}

/// To copy a generation out of its engine takes far longer than a step. But a place at which one
/// generation differs from the landmark usually tells the next ones from it too.
struct Comparison<'a> {
    landmark: &'a Cells,
    /// Such places, each in the landmark's state, with the latest first.
    witnesses: Vec<Cell>,
}

impl Comparison<'_> {
    fn is_met_by(&mut self, universe: &mut Universe) -> bool {
        if self.witnesses.iter().any(|cell| universe.state(cell.x, cell.y) != cell.state) {
            return false;
        }
        let changes = self.landmark.changes_to(universe.cells());

        // A cell that has gone may stay away, where one that has come soon moves on.
        let gone = changes.without(&changes.without(self.landmark));
        let first_of = |cells: &Cells| cells.iter()?.next();
        if let Some(Cell { x, y, .. }) = first_of(&gone).or_else(|| first_of(&changes)) {
            self.witnesses.insert(0, Cell { x, y, state: self.landmark.state(x, y) });
            self.witnesses.truncate(WITNESSES);
        }
        changes.is_empty()
    }
}
