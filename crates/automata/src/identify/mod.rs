//! Finding out what a pattern is.

mod census;
mod object;

use hashbrown::HashMap;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use self::census::Ash;
pub use self::object::Object;
use crate::{Cells, EngineKind, Pattern, RunError, RunOptions, Topology, Universe};

/// The most cells that are listed one by one, for a census or an apgcode.
const MOST_CELLS: usize = 200_000;
/// The leaves that may be looked at while going one generation at a time: some seconds' worth.
const PATIENCE: u64 = 30_000_000;
/// Periods up to this are tried before anything else.
const SHORT_PERIODS: u64 = 256;

/// What a pattern is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Identity {
    /// It has no cells.
    Empty,
    /// It comes back as it was: a still life, an oscillator or a spaceship.
    Periodic(Object),
    /// It turns into things that repeat and never meet again.
    #[non_exhaustive]
    Settles {
        /// The generations that this takes.
        after: u64,
        /// The population then.
        population: BigUint,
        /// The least common multiple of the periods of what is left.
        period: u64,
        /// What is left and how many of each, commonest first. On a bounded board it is not taken.
        census: Vec<(Object, usize)>,
    },
    /// Neither of these happened within the generations that were looked at.
    Unknown,
}

/// How hard to look.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct IdentifyOptions {
    /// The most generations to run; 100,000 by default.
    pub generations: u64,
    /// How to run them.
    pub run: RunOptions,
}

impl Default for IdentifyOptions {
    fn default() -> Self {
        Self { generations: 100_000, run: RunOptions::default() }
    }
}

/// Runs a pattern until it is clear what it is.
///
/// ```
/// use plansza_automata::{IdentifyOptions, Identity, Pattern, identify};
///
/// let glider = Pattern::classic("glider").unwrap();
/// let Identity::Periodic(object) = identify(&glider, &IdentifyOptions::default())? else { panic!() };
/// assert_eq!((object.period, object.dx, object.dy), (4, 1, 1));
/// assert_eq!(object.apgcode.as_deref(), Some("xq4_153"));
/// # Ok::<(), plansza_automata::RunError>(())
/// ```
///
/// # Errors
/// If the pattern cannot be run.
pub fn identify(pattern: &Pattern, options: &IdentifyOptions) -> Result<Identity, RunError> {
    let mut start = Pattern::default();
    start.cells = pattern.cells().clone();
    start.set_rule(*pattern.rule()).expect("a pattern's cells suit its rule");
    let search = Search { start, options };
    search.universe(&search.start)?;
    if pattern.cells().is_empty() && !pattern.rule().fills_the_void() {
        return Ok(Identity::Empty);
    } else if pattern.rule().topology() != Topology::PLANE || pattern.rule().is_wireworld() {
        return search.cycle();
    }
    let found = match search.period(SHORT_PERIODS)? {
        Some(object) => Some(Identity::Periodic(object)),
        None => search.settling()?,
    };
    match found {
        // Parts that stand apart may still come back as a whole, after a long period.
        Some(Identity::Settles { after: 0, .. }) | None => Ok(search
            .period(u64::MAX)?
            .map(Identity::Periodic)
            .or(found)
            .unwrap_or(Identity::Unknown)),
        Some(identity) => Ok(identity),
    }
}

struct Search<'a> {
    /// At generation 0.
    start: Pattern,
    options: &'a IdentifyOptions,
}

fn size(cells: &Cells) -> u64 {
    const OVERHEAD: usize = 100;
    (cells.nodes.counts().0 * 4 + OVERHEAD) as u64
}

impl Search<'_> {
    fn universe(&self, pattern: &Pattern) -> Result<Universe, RunError> {
        let mut options = self.options.run.clone();
        // Single steps of a small pattern are quickest without hashing.
        if options.engine == EngineKind::Auto && pattern.rule().topology() == Topology::PLANE {
            let small =
                pattern.cells().placed_leaves(&pattern.extent().corner(), 1 << 20).is_some();
            options.engine = if small { EngineKind::Tiles } else { EngineKind::Hash };
        }
        Universe::new(pattern.clone(), &options)
    }

    fn later(&self, pattern: &Pattern, generations: u64) -> Result<Pattern, RunError> {
        let mut universe = self.universe(pattern)?;
        universe.advance(generations)?;
        Ok(universe.into_pattern())
    }

    /// Whether the pattern comes back, perhaps moved, within `most` generations.
    fn period(&self, most: u64) -> Result<Option<Object>, RunError> {
        let (first, mut universe) = (self.start.cells(), self.universe(&self.start)?);
        let (population, home) = (first.population(), self.start.cells().bounds());
        let mut effort = 0;
        for period in 1..=most.min(self.options.generations) {
            universe.advance(1u32)?;
            let cells = universe.cells();
            effort += size(cells);
            if effort > PATIENCE * 4 || period > SHORT_PERIODS * 4 && effort > PATIENCE / 4 {
                break;
            } else if cells.population() == population
                && let Some((home, now)) = home.as_ref().zip(cells.bounds())
            {
                let (dx, dy): (BigInt, BigInt) = (now.x - &home.x, now.y - &home.y);
                if *first == cells.clone().translated(-&dx, -&dy) {
                    let [dx, dy] =
                        [dx, dy].map(|distance| distance.to_i64().expect("nothing outruns light"));
                    return Ok(Some(Object::of_pattern(&self.start, period, dx, dy)));
                }
            }
        }
        Ok(None)
    }

    /// Where nothing can escape, the whole board has to come back to some earlier state.
    fn cycle(&self) -> Result<Identity, RunError> {
        let mut universe = self.universe(&self.start)?;
        let (mut seen, mut effort) = (HashMap::new(), 0);
        let area = self.start.extent();
        for generation in 0..=self.options.generations {
            let cells = universe.cells();
            effort += 4 * size(cells);
            let framed = cells
                .aligned_with(&cells.bounds().map_or(area.clone(), |bounds| bounds.union(&area)));
            if let Some(after) = seen.insert(framed.fingerprint(), generation)
                && self.later(&self.start, after)?.cells() == cells
            {
                let period = generation - after;
                return Ok(match after {
                    0 => Identity::Periodic(Object::of_pattern(&self.start, period, 0, 0)),
                    _ => Identity::Settles {
                        after,
                        population: cells.population(),
                        period,
                        census: Vec::new(),
                    },
                });
            } else if effort > PATIENCE {
                break;
            }
            universe.advance(1u32)?;
        }
        Ok(Identity::Unknown)
    }

    /// Tries a census at ever later generations, then goes back for the first at which it holds.
    fn settling(&self) -> Result<Option<Identity>, RunError> {
        let (mut pattern, mut generation) = (self.start.clone(), 0);
        let mut checkpoints = Vec::new();
        let ash = loop {
            let Some(cells) = pattern.cells().list(MOST_CELLS) else { return Ok(None) };
            checkpoints.push((generation, pattern.clone()));
            if let Some(period) = self.population_period(&pattern)?
                && let Some(ash) = Ash::of(pattern.rule(), cells, period)
            {
                break ash;
            } else if generation >= self.options.generations {
                return Ok(None);
            }
            let stride = (generation / 2).max(64).min(self.options.generations - generation);
            (pattern, generation) = (self.later(&pattern, stride)?, generation + stride);
        };
        let settled = |pattern: &Pattern, at: u64| {
            pattern.cells().list(MOST_CELLS) == Some(ash.cells_at(at as i64 - generation as i64))
        };
        let mut high = (generation, pattern);
        while let Some(mut low) = checkpoints.pop() {
            if settled(&low.1, low.0) {
                high = low;
                continue;
            }
            while high.0 - low.0 > 1 {
                let half = (high.0 - low.0) / 2;
                let middle = (low.0 + half, self.later(&low.1, half)?);
                if settled(&middle.1, middle.0) { high = middle } else { low = middle }
            }
            break;
        }
        let population = high.1.cells().population();
        Ok(Some(Identity::Settles {
            after: high.0,
            population,
            period: ash.period(),
            census: ash.census(),
        }))
    }

    /// A cheap sign of ash: the period with which the population repeats.
    fn population_period(&self, pattern: &Pattern) -> Result<Option<usize>, RunError> {
        const LONGEST: usize = 120;
        let mut universe = self.universe(pattern)?;
        let mut populations = Vec::new();
        for _ in 0..2 * LONGEST {
            populations.push(universe.cells().population());
            universe.advance(1u32)?;
        }
        Ok((1..=LONGEST)
            .find(|&period| populations[period..] == populations[..populations.len() - period]))
    }
}
