//! One pattern under examination: how it is run, within which limits, and who hears of it.

use std::cell::Cell as Counter;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use num_bigint::BigUint;
use plansza_host::{Budget, Instant, grouped};

use crate::{EngineKind, IdentifyOptions, Pattern, RunError, RunOptions, Topology, Universe};

/// With more leaves than this, even single steps are left to hashing.
const MOST_TILED_LEAVES: u64 = 1 << 20;

pub struct Trial {
    /// The pattern's cells and rule, at generation 0, or at 1 if its own is odd.
    pub start: Pattern,
    /// The generation that the pattern itself is at.
    pub first_generation: BigUint,
    /// The caller's, whose budget hears of the progress.
    pub options: IdentifyOptions,
    /// For the runs within the search. It stops with the caller's budget, and when the time is up.
    pub budget: Budget,
    /// The furthest generation that has been reported.
    pub reached: Counter<u64>,
}

impl Trial {
    /// It fails if the pattern cannot be run at all.
    pub fn new(pattern: &Pattern, options: &IdentifyOptions) -> Result<Self, RunError> {
        let start = Pattern::new(*pattern.rule(), pattern.cells().clone());
        let mut start = start.expect("a pattern's cells suit its rule");
        start.generation = &pattern.generation % 2u32;
        let mut options = options.clone();
        options.run.budget = options.run.effective_budget();
        let trial = Self {
            start,
            first_generation: pattern.generation.clone(),
            budget: with_deadline(&options),
            options,
            reached: Counter::new(0),
        };
        trial.universe(&trial.start)?;
        Ok(trial)
    }

    pub fn report(&self, looking_for: &str, generation: u64) -> Result<(), RunError> {
        self.reached.set(self.reached.get().max(generation));
        let share = generation as f64 / self.options.generations.max(1) as f64;
        let generation = std::fmt::from_fn(|f| f.write_str(&grouped(generation)));
        let callers = &self.options.run.budget;
        callers.report(
            Some(share),
            format_args!("looking for {looking_for}: generation {generation}"),
        );
        Ok(callers.check()?)
    }

    fn run_options(&self, pattern: &Pattern) -> RunOptions {
        // The engine gets what is left by the start, the pattern that it loads, and its result,
        // but at least a quarter. Whole mebibytes read best in errors.
        let held = self.start.memory() + 2 * pattern.memory();
        let cap = self.budget.memory();
        let memory = Some(cap.saturating_sub(held >> 20 << 20).max(cap / 4));
        RunOptions { memory, budget: self.budget.clone(), ..self.options.run.clone() }
    }

    /// For a run in long strides.
    pub fn leaping_universe(&self, pattern: &Pattern) -> Result<Universe, RunError> {
        // The run in single steps is still there, and so are the objects that have been found.
        let mut options = self.run_options(pattern);
        options.memory = options.memory.map(|bytes| bytes / 2);
        Universe::new(pattern.clone(), &options)
    }

    /// For a run in single steps.
    pub fn universe(&self, pattern: &Pattern) -> Result<Universe, RunError> {
        // Those of a small pattern are quickest without hashing.
        let mut options = self.run_options(pattern);
        if options.engine == EngineKind::Auto && pattern.rule().topology() == Topology::PLANE {
            if pattern.cells().occupied_leaves() <= MOST_TILED_LEAVES.into() {
                options.engine = EngineKind::Tiles;
                match Universe::new(pattern.clone(), &options) {
                    Err(RunError::TooLarge(_) | RunError::Unsuited { .. }) => {}
                    outcome => return outcome,
                }
            }
            if pattern.rule().larger().is_none() {
                options.engine = EngineKind::Hash;
            }
        }
        Universe::new(pattern.clone(), &options)
    }

    pub fn later(&self, pattern: &Pattern, generations: u64) -> Result<Pattern, RunError> {
        let mut universe = self.leaping_universe(pattern)?;
        universe.advance(generations)?;
        Ok(universe.into_pattern())
    }

    /// The first generation that `is_settled`, by halving the way to `settled_by`.
    ///
    /// Each of the `runs` goes on from its own start, and the test sees them side by side.
    pub fn first_settled<const N: usize>(
        &self,
        runs: [Pattern; N],
        mut settled_by: u64,
        is_settled: impl Fn(u64, &[Pattern; N]) -> bool,
    ) -> Result<u64, RunError> {
        if is_settled(0, &runs) {
            return Ok(0);
        }
        let mut unsettled = runs;
        let mut unsettled_at = 0;
        while settled_by - unsettled_at > 1 {
            let middle = unsettled_at.midpoint(settled_by);
            self.report("the first settled generation", middle)?;
            let mut runs = unsettled.clone();
            for run in &mut runs {
                *run = self.later(run, middle - unsettled_at)?;
            }
            if is_settled(middle, &runs) {
                settled_by = middle;
            } else {
                unsettled = runs;
                unsettled_at = middle;
            }
        }
        Ok(settled_by)
    }
}

/// Long work reports often, so each report is a chance to look at the clock and the caller's flag.
fn with_deadline(options: &IdentifyOptions) -> Budget {
    let callers = options.run.budget.clone();
    let deadline = options.time.and_then(|time| Instant::now().checked_add(time));
    let flag = Arc::new(AtomicBool::new(callers.is_stopped()));
    callers.clone().with_stop_flag(Arc::clone(&flag)).with_progress(move |_| {
        if callers.is_stopped() || deadline.is_some_and(|deadline| Instant::now() > deadline) {
            flag.store(true, Ordering::Relaxed);
        }
    })
}
