//! Identifying a pattern on the plane.
//!
//! It is run one generation at a time, and its population is noted. If it comes back as it was, that
//! is the answer. Otherwise the [`Rhythm`] of the population says, at ever later generations, what
//! is worth a closer look: ash, or something that grows.

use num_bigint::BigUint;

use super::cycle;
use super::emitter::Emitter;
use super::rhythm::{Rhythm, growth_exponent};
use super::trial::Trial;
use crate::objects::{Ash, Catalogue, Listing, can_be_traced, count_objects};
use crate::{Bounds, Growth, GrowthRate, Identity, Pattern, Point, RunError, Universe, Unresolved};

/// The generations that a rhythm has to have foretold. Chaos does not come near it by chance.
const EVIDENCE: usize = 96;
/// The generation of the first look. Each next one comes a sixteenth later.
const FIRST_LOOK: u64 = 128;
/// What settles just at the limit needs so many more generations to show it.
const OVERTIME: u64 = 256;
/// Tracing a generation takes some tens of times as long as running it, so a look may trace only
/// one for so many that have been run, or at least so many.
const RUN_FOR_ONE_TRACED: u64 = 8;
const LEAST_TRACED: u64 = 64;
/// A rhythm of growth is tested for so many generations for each cell of the pattern's longer side:
/// time for things to cross it that close in at c/16.
const CROSSING: u32 = 16;
/// Growth without a rhythm is believed at the first of these populations if it is faster than linear,
/// and at the second once a limit is met. The longest-lived small patterns of Life stay below that.
const EXPLODED: i64 = 250_000;
const GROWN: i64 = 20_000;

type Outcome = Result<Identity, Unresolved>;

struct Search<'a> {
    trial: &'a Trial,
    universe: Universe,
    /// That of every generation so far, modulo 2^64.
    populations: Vec<i64>,
    catalogue: Catalogue,
    /// The generation before which no more ash is looked for, after a look that has failed.
    no_ash_before: u64,
    /// The first generation of the last rhythm of growth that did not last.
    refuted: Option<usize>,
    /// What has kept a closer look from being taken, and at which generation it first did.
    obstacle: Option<(RunError, u64)>,
}

pub fn search(trial: &Trial) -> Result<Outcome, RunError> {
    let mut search = Search {
        trial,
        universe: trial.universe(&trial.start)?,
        populations: vec![low_bits(&trial.start.population())],
        catalogue: Catalogue::new(trial.start.rule()),
        no_ash_before: 0,
        refuted: None,
        obstacle: None,
    };
    let outcome = search.run();

    // A search that has met a limit may still have seen the pattern grow.
    let has_met_limit = match &outcome {
        Err(RunError::TooFarApart) => return Ok(Err(Unresolved::Extent)),
        Err(RunError::Stopped) => !trial.options.run.budget.is_stopped(),
        Err(RunError::OutOfMemory { .. }) | Ok(Err(_)) => true,
        _ => false,
    };
    match has_met_limit.then(|| search.irregular_growth(GROWN)).flatten() {
        Some(growth) => Ok(Ok(Identity::Grows(growth))),
        None => outcome,
    }
}

fn low_bits(number: &BigUint) -> i64 {
    number.iter_u64_digits().next().unwrap_or(0) as i64
}

impl Search<'_> {
    fn generation(&self) -> u64 {
        self.populations.len() as u64 - 1
    }

    fn run(&mut self) -> Result<Outcome, RunError> {
        let trial = self.trial;
        let most = trial.options.generations;
        let last = most.saturating_add(OVERTIME);
        let home = trial.start.cells().bounds().expect("the pattern has cells");
        let mut next_look = FIRST_LOOK;
        for generation in 1..=last {
            trial.report("a period", generation)?;
            self.universe.advance(1u32)?;
            self.populations.push(low_bits(&self.universe.population()));
            if generation <= most
                && let Some(shift) = self.shift_from(&home)
            {
                return trial.periodic(generation, shift).map(Ok);
            }
            if generation == next_look || generation == last {
                next_look += next_look / 16;
                if let Some(outcome) = self.look(generation == last)? {
                    return Ok(outcome);
                }
            }
        }
        Ok(Err(Unresolved::Generations(most)))
    }

    /// How far the pattern has moved from `home`, if it is just as it started.
    fn shift_from(&mut self, home: &Bounds) -> Option<Point> {
        // The population rules out most generations. The bounds give the only possible shift.
        if self.populations.first() != self.populations.last() {
            return None;
        }
        let generation = self.generation();
        let cells = self.universe.cells();
        let shift = cells.bounds()?.corner().small_step_from(&home.corner())?;
        let start = &self.trial.start;
        let is_back = start.rule().is_alike_after(generation, shift)
            && *start.cells() == cells.clone().translated(-shift.x, -shift.y);
        is_back.then_some(shift)
    }

    fn look(&mut self, is_last: bool) -> Result<Option<Outcome>, RunError> {
        let generation = self.generation();
        let cap = self.trial.budget.memory();
        if 4 * size_of_val(&self.populations[..]) as u64 > cap {
            return Err(RunError::TooManySamples { cap });
        }
        let outcome = match Rhythm::of(&self.populations, EVIDENCE) {
            Some(rhythm) if rhythm.degree > 0 => self.look_at_growth(rhythm).map(|it| it.map(Ok)),
            Some(rhythm) => self.look_for_ash(rhythm.span as u64, is_last),
            // Oscillators of many periods have no rhythm in common for a very long time.
            None if self.stays_in_range() => self.look_for_ash(generation / 2, is_last),
            None => {
                let growth = self.irregular_growth(EXPLODED);
                let explosion = growth.filter(|growth| growth.rate != GrowthRate::Linear);
                Ok(explosion.map(|growth| Ok(Identity::Grows(growth))))
            }
        };

        // What is too large to take apart may still come back as a whole, a few periods on.
        match outcome {
            Err(error @ (RunError::CensusTooLarge { .. } | RunError::TooFarApart)) => {
                let (error, since) = self.obstacle.get_or_insert((error, generation));
                if is_last || generation > 4 * *since { Err(error.clone()) } else { Ok(None) }
            }
            outcome => outcome,
        }
    }

    /// Whether the population has kept to the same middle and spread in the last two quarters.
    fn stays_in_range(&self) -> bool {
        let quarter = self.populations.len() / 4;
        let mut quarters = self.populations.rchunks_exact(quarter.max(1)).map(|quarter| {
            let [least, most] = [quarter.iter().min(), quarter.iter().max()];
            [least, most].map(|population| population.map_or(0.0, |&it| it as f64))
        });
        let (Some([least, most]), Some([least_before, most_before])) =
            (quarters.next(), quarters.next())
        else {
            return false;
        };
        let drift = (least - least_before).abs() + (most - most_before).abs();
        quarter >= EVIDENCE && drift <= (most - least) / 4.0
    }

    /// The population has looked like that of ash for `span` generations.
    fn look_for_ash(&mut self, span: u64, is_last: bool) -> Result<Option<Outcome>, RunError> {
        let trial = self.trial;
        let generation = self.generation();
        if generation < self.no_ash_before && !is_last {
            return Ok(None);
        }
        self.no_ash_before = generation + span / 2;
        let pattern = self.universe.pattern();

        if !can_be_traced(pattern.rule()) {
            let Some(period) = cycle::period_from(trial, pattern, generation, span)? else {
                return Ok(None);
            };
            return cycle::settling(trial, generation, period).map(Some);
        }

        let most = LEAST_TRACED.max(if is_last { span } else { span / RUN_FOR_ONE_TRACED });
        let Some(Settled { ash, after, population }) =
            ash_in(trial, pattern, generation, most, &mut self.catalogue)?
        else {
            return Ok(None);
        };
        let period = ash.period();
        if let Some(shift) =
            ash.shift().filter(|_| after == 0 && period <= trial.options.generations)
        {
            return Ok(Some(Ok(trial.periodic(period, shift)?)));
        }
        Ok(Some(trial.settles(after, population.into(), period, count_objects(ash.objects()))))
    }

    fn look_at_growth(&mut self, rhythm: Rhythm) -> Result<Option<Identity>, RunError> {
        let since = self.populations.len() - rhythm.span;
        if self.refuted == Some(since) || since as u64 > self.trial.options.generations {
            return Ok(None);
        }
        let Some(seen_for) = self.lasts(rhythm)? else {
            self.refuted = Some(since);
            return Ok(None);
        };

        let generation = self.generation();
        let pattern = self.universe.pattern();
        if rhythm.degree == 1
            && can_be_traced(pattern.rule())
            && let Some(emitter) = Emitter::find(self.trial, pattern, generation, rhythm)?
        {
            return Ok(Some(Identity::Emits(emitter)));
        }
        let rate = if rhythm.degree == 1 { GrowthRate::Linear } else { GrowthRate::Quadratic };
        Ok(Some(Identity::Grows(Growth { rate, period: Some(rhythm.period as u64), seen_for })))
    }

    /// Leaps ahead until all that is under way has had time to arrive, and gives the generation
    /// reached if the population has kept to its `rhythm`.
    fn lasts(&mut self, rhythm: Rhythm) -> Result<Option<u64>, RunError> {
        let generation = self.generation();
        let pattern = self.universe.pattern();
        let Some(bounds) = pattern.cells().bounds() else { return Ok(None) };
        let enough = bounds.width.max(bounds.height) * CROSSING;
        let mut universe = self.trial.leaping_universe(pattern)?;
        let period = rhythm.period as u64;
        let mut leapt = 0;
        while enough > (leapt * period).into() && leapt * period < u64::MAX / 8 {
            self.trial.report("an end to the growth", generation)?;
            let more = leapt.max(1);
            universe.advance(more * period)?;
            leapt += more;
            let population = low_bits(&universe.population());
            if population != rhythm.foretell(&self.populations, leapt) {
                return Ok(None);
            }
        }
        let last = self.populations[generation as usize];
        let grows = low_bits(&universe.population()).wrapping_sub(last) > 0;
        Ok(grows.then_some(generation + leapt * period))
    }

    /// Growth without a rhythm, if the population has passed `least`, and has gained about as much
    /// as a linear one would in each of the last three doublings of the generation.
    fn irregular_growth(&self, least: i64) -> Option<Growth> {
        const LINEAR_FROM: f64 = 0.6;
        const SUPERLINEAR_FROM: f64 = 1.25;
        const QUADRATIC_FROM: f64 = 1.8;
        let count = self.populations.len();
        if self.generation() < FIRST_LOOK || self.populations[count - 1] < least {
            return None;
        }
        // A long rhythm that is not the answer is known to end.
        if Rhythm::of(&self.populations, EVIDENCE).is_some_and(|rhythm| rhythm.span > count / 2) {
            return None;
        }
        let exponents = [1, 2, 4].map(|part| growth_exponent(&self.populations[..count / part]));
        let rate = match exponents[0] {
            QUADRATIC_FROM.. => GrowthRate::Quadratic,
            SUPERLINEAR_FROM.. => GrowthRate::Superlinear,
            _ => GrowthRate::Linear,
        };
        let has_grown = exponents.iter().all(|&exponent| exponent >= LINEAR_FROM);
        has_grown.then_some(Growth { rate, period: None, seen_for: self.generation() })
    }
}

/// Ash, and the first generation at which the pattern was only that.
struct Settled {
    ash: Ash,
    after: u64,
    population: usize,
}

/// `pattern` is the trial's at `generation`, and is traced for up to `most` generations.
fn ash_in(
    trial: &Trial,
    pattern: &Pattern,
    generation: u64,
    most: u64,
    catalogue: &mut Catalogue,
) -> Result<Option<Settled>, RunError> {
    let listing = Listing::of(pattern, &trial.budget)?;
    let Some(ash) = Ash::of(&listing.cells, most, catalogue, &trial.budget)? else {
        return Ok(None);
    };

    // Go back to the first generation that is just the ash, run backward.
    let expected_at = |at: u64| ash.cells_at(at as i64 - generation as i64);
    let is_settled = |at: u64, [pattern]: &[Pattern; 1]| {
        let expected = expected_at(at);
        listing.cells_of(pattern, expected.len()) == Some(expected)
    };
    let after =
        trial.first_settled([trial.start.clone()], generation + ash.settled_by, is_settled)?;
    let counted = pattern.rule().population();
    let population = expected_at(after).iter().filter(|cell| counted.includes(cell.state)).count();
    Ok(Some(Settled { ash, after, population }))
}
