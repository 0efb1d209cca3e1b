//! The runs that tell whether a pattern repeats or settles.

use hashbrown::HashMap;
use num_bigint::BigUint;
use plansza_host::{Budget, grouped};

use super::census::{Ash, bytes_to_take_apart};
use super::{IdentifyOptions, Identity, Object, SHORT_PERIODS};
use crate::{Cells, EngineKind, Pattern, Point, RunError, RunOptions, Topology, Universe};

/// The most cells that are listed one by one for a census.
const MOST_CELLS: usize = 200_000;
/// The [`effort_of`] all the generations looked at for a short period: some seconds' worth.
const SHORT_PERIOD_EFFORT: u64 = 120_000_000;
/// The same for a period past `LONG_PERIOD`, and for a cycle on a board.
const LONG_PERIOD_EFFORT: u64 = 7_500_000;
const LONG_PERIOD: u64 = 4 * SHORT_PERIODS;
/// The longest period of the population that is taken as a sign of ash.
const LONGEST_ASH_PERIOD: usize = 120;
/// The fewest generations between two tries at a census.
const LEAST_STRIDE: u64 = 64;
/// The memory cap is so many times what the checkpoints may take.
const CAP_TO_CHECKPOINTS: u64 = 16;
/// With more leaves than this, even single steps are left to hashing.
const MOST_TILED_LEAVES: u64 = 1 << 20;

/// What it costs to copy a generation out and look at it.
fn effort_of(cells: &Cells) -> u64 {
    const A_LEAF: usize = 4;
    const OVERHEAD: usize = 100;
    (cells.nodes.leaf_count() * A_LEAF + OVERHEAD) as u64
}

/// A generation to go back to.
#[derive(Clone)]
struct Checkpoint {
    /// Counted from the start of the trial.
    generation: u64,
    pattern: Pattern,
}

/// One pattern under examination.
pub struct Trial {
    /// The pattern's cells and rule, at generation 0, or at 1 if its own is odd.
    start: Pattern,
    /// The generation that the pattern itself is at.
    first_generation: BigUint,
    most_generations: u64,
    /// For the many short runs, none of which reports on itself.
    run: RunOptions,
    budget: Budget,
}

impl Trial {
    /// It fails if the pattern cannot be run at all.
    pub fn new(pattern: &Pattern, options: &IdentifyOptions) -> Result<Self, RunError> {
        let start = Pattern::new(*pattern.rule(), pattern.cells().clone());
        let mut start = start.expect("a pattern's cells suit its rule");
        start.generation = &pattern.generation % 2u32;
        let budget = options.run.effective_budget();
        let trial = Self {
            start,
            first_generation: pattern.generation.clone(),
            most_generations: options.generations,
            run: RunOptions { budget: budget.clone().without_progress(), ..options.run.clone() },
            budget,
        };
        trial.universe(&trial.start)?;
        Ok(trial)
    }

    fn universe(&self, pattern: &Pattern) -> Result<Universe, RunError> {
        // The engine gets what is left by the start, the pattern that it loads, and its result,
        // but at least a quarter. Whole mebibytes read best in errors.
        let mut options = self.run.clone();
        let held = self.start.memory() + 2 * pattern.memory();
        let cap = self.budget.memory();
        options.memory = Some(cap.saturating_sub(held >> 20 << 20).max(cap / 4));

        // Single steps of a small pattern are quickest without hashing.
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

    fn later(&self, from: &Checkpoint, generations: u64) -> Result<Checkpoint, RunError> {
        let mut universe = self.universe(&from.pattern)?;
        universe.advance(generations)?;
        Ok(Checkpoint {
            generation: from.generation + generations,
            pattern: universe.into_pattern(),
        })
    }

    fn first_checkpoint(&self) -> Checkpoint {
        Checkpoint { generation: 0, pattern: self.start.clone() }
    }

    fn as_object(&self, period: u64, shift: Point) -> Result<Object, RunError> {
        Object::of_pattern(&self.start, period, shift, self.budget.memory())
    }

    fn report(&self, looking_for: &str, generation: u64) {
        let share = generation as f64 / self.most_generations.max(1) as f64;
        let generation = std::fmt::from_fn(|f| f.write_str(&grouped(generation)));
        self.budget.report(
            Some(share),
            format_args!("looking for {looking_for}: generation {generation}"),
        );
    }

    /// The pattern as an object, if it comes back, perhaps moved, within `most` generations.
    pub fn period(&self, most: u64) -> Result<Option<Object>, RunError> {
        let first = self.start.cells();
        let population = first.population();
        let Some(home) = first.bounds() else { return Ok(None) };
        let mut universe = self.universe(&self.start)?;
        let mut effort = 0;
        for period in 1..=most.min(self.most_generations) {
            self.report("a period", period);
            universe.advance(1u32)?;
            let cells = universe.cells();
            effort += effort_of(cells);
            if effort > if period > LONG_PERIOD { LONG_PERIOD_EFFORT } else { SHORT_PERIOD_EFFORT }
            {
                break;
            }

            // The population rules out most generations. The bounds give the only possible shift.
            if cells.population() == population
                && let Some(now) = cells.bounds()
                && let Some(shift) = now.corner().small_step_from(&home.corner())
                && self.start.rule().is_alike_after(period, shift)
                && *first == cells.clone().translated(-shift.x, -shift.y)
            {
                drop(universe);
                return self.as_object(period, shift).map(Some);
            }
        }
        Ok(None)
    }

    /// Looks for the first generation that is the same as an earlier one.
    pub fn cycle(&self) -> Result<Identity, RunError> {
        let mut universe = self.universe(&self.start)?;
        let mut generation_by_fingerprint = HashMap::new();
        let mut effort = 0;
        let area = self.start.extent();
        for generation in 0..=self.most_generations {
            self.report("a cycle", generation);
            let cells = universe.cells();

            // Equal cells have equal fingerprints only if their trees lie the same way.
            let frame = cells.bounds().map_or(area.clone(), |bounds| bounds.union(&area));
            let fingerprint = cells.aligned_with(&frame).fingerprint();
            let phase = self.start.rule().is_alike_after(generation, Point::default());
            if let Some(after) = generation_by_fingerprint.insert((fingerprint, phase), generation)
                && self.later(&self.first_checkpoint(), after)?.pattern.cells() == cells
            {
                let period = generation - after;
                return Ok(match after {
                    0 => Identity::Periodic(self.as_object(period, Point::default())?),
                    _ => Identity::Settles {
                        after,
                        generation: &self.first_generation + after,
                        population: universe.population(),
                        period,
                        census: Vec::new(),
                    },
                });
            }
            effort += effort_of(cells);
            if effort > LONG_PERIOD_EFFORT {
                break;
            }
            universe.advance(1u32)?;
        }
        Ok(Identity::Unknown)
    }

    /// Tries a census at ever later generations, then goes back for the first at which it holds.
    pub fn settling(&self) -> Result<Identity, RunError> {
        let mut latest = self.first_checkpoint();
        let mut earlier = Vec::new();
        loop {
            self.report("ash", latest.generation);
            if latest.pattern.cells().population() > MOST_CELLS.into() {
                return Ok(Identity::Unknown);
            }
            if let Some(ash) = self.ash_in(&latest.pattern)? {
                let first = self.first_settled(&ash, latest, earlier)?;
                return Ok(Identity::Settles {
                    after: first.generation,
                    generation: &self.first_generation + first.generation,
                    population: first.pattern.population(),
                    period: ash.period(),
                    census: ash.census(),
                });
            }
            let remaining = self.most_generations - latest.generation;
            if remaining == 0 {
                return Ok(Identity::Unknown);
            }
            let stride = (latest.generation / 2).max(LEAST_STRIDE).min(remaining);
            let next = self.later(&latest, stride)?;
            earlier.push(std::mem::replace(&mut latest, next));

            // Any checkpoint but the first only saves time.
            let bytes = |checkpoints: &[Checkpoint]| -> u64 {
                checkpoints.iter().map(|checkpoint| checkpoint.pattern.memory()).sum()
            };
            while bytes(&earlier[1..]) > self.budget.memory() / CAP_TO_CHECKPOINTS {
                earlier.remove(1);
            }
        }
    }

    fn ash_in(&self, pattern: &Pattern) -> Result<Option<Ash>, RunError> {
        let Some(period) = self.population_period(pattern)? else { return Ok(None) };
        let population = usize::try_from(pattern.cells().population()).unwrap_or(MOST_CELLS);
        let cap = self.budget.memory();
        if bytes_to_take_apart(population, period) > cap {
            return Err(RunError::CensusTooLarge { cap });
        }
        let Some(cells) = pattern.cells().list(MOST_CELLS) else { return Ok(None) };
        Ok(Ash::of(pattern.rule(), &cells, period, &self.budget)?)
    }

    /// A cheap sign of ash: the period with which the population repeats.
    fn population_period(&self, pattern: &Pattern) -> Result<Option<usize>, RunError> {
        let mut universe = self.universe(pattern)?;
        let mut populations = Vec::new();
        for _ in 0..2 * LONGEST_ASH_PERIOD {
            populations.push(universe.population());
            universe.advance(1u32)?;
        }
        let repeats =
            |&period: &usize| populations[period..] == populations[..populations.len() - period];
        Ok((1..=LONGEST_ASH_PERIOD).find(repeats))
    }

    /// The first generation that is just the `ash` which was `found`, run backward.
    fn first_settled(
        &self,
        ash: &Ash,
        found: Checkpoint,
        mut earlier: Vec<Checkpoint>,
    ) -> Result<Checkpoint, RunError> {
        let found_at = found.generation as i64;
        let is_settled = |checkpoint: &Checkpoint| {
            let expected = ash.cells_at(checkpoint.generation as i64 - found_at);
            checkpoint.pattern.cells().list(expected.len()) == Some(expected)
        };

        // Go back to the last checkpoint that had not settled.
        let mut settled = found;
        while let Some(checkpoint) = earlier.pop_if(|checkpoint| is_settled(checkpoint)) {
            settled = checkpoint;
        }
        let Some(mut unsettled) = earlier.pop() else { return Ok(settled) };

        // Halve the gap between the two.
        while settled.generation - unsettled.generation > 1 {
            let middle = self.later(&unsettled, (settled.generation - unsettled.generation) / 2)?;
            if is_settled(&middle) {
                settled = middle;
            } else {
                unsettled = middle;
            }
        }
        Ok(settled)
    }
}
