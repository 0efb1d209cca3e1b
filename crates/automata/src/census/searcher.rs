//! Running one soup after another until it is clear what each leaves.
//!
//! Nearly every soup falls asleep on the [`Dish`] with period 2, and its clumps are looked up. One that
//! stays awake has its population sampled. If that repeats, its cells are traced as `identify`
//! would. If it lasts for very long, it is examined for something that grows.
//!
//! What is found depends on the soup alone. The caches only save time.

use hashbrown::HashMap;
use plansza_host::Budget;

use super::course::{Course, LOOK_EVERY};
use super::dish::Dish;
use super::growth::{irregular_code, linear_code};
use super::ledger::{KindId, Ledger};
use super::panels::{Full, STEP};
use super::shape::Shape;
use super::sieve::Sieve;
use crate::identify::Rhythm;
use crate::kernel::Stepper;
use crate::objects::{Ash, Catalogue, Tracing, step};
use crate::{Cell, EngineKind, Rule, RunError, RunOptions, Soups};

/// The generations between two samples of the population: a multiple of the commonest periods.
const SAMPLE_EVERY: u64 = 240;
/// The samples that have to repeat before the cells are traced. Chaos does that in one of 10^4 tries.
const EVIDENCE: usize = 3;
/// A soup is examined for growth at this generation, and again whenever that has doubled. By then
/// nearly all chaos has ended that could destroy an engine.
const FIRST_EXAMINATION: u64 = 64 * SAMPLE_EVERY;
/// The generations for which an engine is traced, so that it takes in all that it needs.
const ENGINE_TRACING: u64 = 600;
/// With more busy groups than this, none is tried as an engine.
const MOST_ENGINES: usize = 32;

/// A soup is given up at any of these limits, which keep it to about a second. The longest-lived
/// soups that are known in Life stay under half of each.
const MOST_GENERATIONS: u64 = 512 * SAMPLE_EVERY;
const MOST_CELLS: u64 = 100_000;
const MOST_WORK: u64 = 32_000_000;
const MOST_PANELS: usize = 8192;

/// For a panel in both phases and in the column, with room for the buffers to grow.
const BYTES_A_PANEL: u64 = 12 << 10;
/// The caches are emptied when they hold so many shapes, or so many cells: some 20 MiB.
const MOST_CLUMPS: usize = 1 << 16;
const MOST_CATALOGUED: usize = 1 << 17;

/// How a soup has ended.
pub enum Fate {
    /// It is only ash, from this generation if that is notable.
    Settles { lifespan: Option<u64> },
    /// It leaves a gun or a puffer.
    Emits,
    /// It grows without a period, or goes on for too long.
    Unsettled,
}

/// Why a soup has not been run to its end.
enum Halt {
    Overgrown,
    Failed(RunError),
}

impl From<Full> for Halt {
    fn from(_: Full) -> Self {
        Self::Overgrown
    }
}

impl From<RunError> for Halt {
    fn from(error: RunError) -> Self {
        Self::Failed(error)
    }
}

pub struct Searcher<'a> {
    soups: &'a Soups,
    options: RunOptions,
    /// Whether the memory allows fewer panels than a soup may have.
    is_cramped: bool,
    course: Course,
    sieve: Sieve,
    catalogue: Catalogue,
    /// The objects in each clump that has been seen.
    clumps: HashMap<Shape, Box<[KindId]>>,
    pub ledger: Ledger,
    /// Of the soup at hand: its objects so far, and its population at each sample from generation 0.
    found: Vec<KindId>,
    populations: Vec<i64>,
}

impl<'a> Searcher<'a> {
    /// `rule` is the one that the soups really run under, and `options` are for this thread alone.
    pub fn new(soups: &'a Soups, rule: &Rule, options: &RunOptions) -> Self {
        let most_panels =
            (options.budget.memory() / 2 / BYTES_A_PANEL).min(MOST_PANELS as u64) as usize;
        Self {
            soups,
            options: RunOptions { engine: EngineKind::Tiles, ..options.clone() },
            is_cramped: most_panels < MOST_PANELS,
            course: Course::new(Dish::new(Stepper::new(rule, options.simd), most_panels)),
            sieve: Sieve::default(),
            catalogue: Catalogue::new(rule),
            clumps: HashMap::new(),
            ledger: Ledger::default(),
            found: Vec::new(),
            populations: Vec::new(),
        }
    }

    /// Empties the caches if they have grown large. The ledger has to have been handed in.
    pub fn limit_memory(&mut self) {
        /// As for tracing, which has to find room beside it.
        const BYTES_A_CELL: u64 = 1024;
        let most_cells = (self.budget().memory() / BYTES_A_CELL).min(MOST_CATALOGUED as u64);
        if self.clumps.len() > MOST_CLUMPS.min(most_cells as usize) {
            self.clumps.clear();
            self.ledger = Ledger::default();
        }
        if self.catalogue.size() as u64 > most_cells {
            self.catalogue = Catalogue::new(self.catalogue.rule());
        }
    }

    fn budget(&self) -> &Budget {
        &self.options.budget
    }

    /// Counts what a soup leaves in the ledger, or else nothing of it.
    ///
    /// A lifespan is worked out only if it may be as long as `notable`.
    pub fn count(&mut self, index: u64, notable: u64) -> Result<Fate, RunError> {
        self.found.clear();
        let fate = match self.run(&self.soups.shape(index), notable) {
            Ok(fate) => fate,
            Err(Halt::Failed(error)) => return Err(error),
            Err(Halt::Overgrown) if self.is_cramped && self.course.dish.panels.is_full() => {
                let cap = self.budget().memory();
                return Err(RunError::OutOfMemory { engine: EngineKind::Tiles, cap });
            }
            Err(Halt::Overgrown) => {
                self.found.clear();
                self.found.push(self.ledger.id_of_code(irregular_code(&self.populations)));
                Fate::Unsettled
            }
        };
        self.found.iter().for_each(|&id| self.ledger.add(id, index));
        Ok(fate)
    }

    fn run(&mut self, soup: &Shape, notable: u64) -> Result<Fate, Halt> {
        self.course.start(soup)?;
        self.populations.clear();
        self.populations.push(soup.population() as i64);
        let mut last_awake = 0;
        let mut next_tracing = 0;
        let mut next_examination = FIRST_EXAMINATION;
        loop {
            self.course.step(&mut self.catalogue)?;
            let generation = self.course.generation();
            let Course { dish, traffic } = &self.course;
            if !dish.panels.is_asleep() {
                last_awake = generation;
            } else if (generation - last_awake) % LOOK_EVERY == u64::from(STEP)
                && traffic.has_left(dish)
            {
                return self.count_sleeping_ash(soup, last_awake, notable);
            }
            if !generation.is_multiple_of(SAMPLE_EVERY) {
                continue;
            }

            self.take_sample()?;
            let rhythm = Rhythm::with(0, &self.populations, EVIDENCE);
            if let Some(rhythm) = rhythm.filter(|_| generation >= next_tracing) {
                // The longer it has repeated, the longer a period is worth looking for.
                let most = rhythm.span as u64 * SAMPLE_EVERY / 8;
                next_tracing = generation + 2 * most;
                if let Some(fate) = self.count_traced_ash(soup, most, notable)? {
                    return Ok(fate);
                }
            }
            if generation == next_examination {
                next_examination *= 2;
                if let Some(fate) = self.count_growth()? {
                    return Ok(fate);
                }
            }
        }
    }

    fn take_sample(&mut self) -> Result<(), Halt> {
        self.budget().check().map_err(RunError::from)?;
        let population = self.course.population();
        self.populations.push(population as i64);
        if population > MOST_CELLS || self.course.dish.work > MOST_WORK {
            return Err(Halt::Overgrown);
        }
        Ok(())
    }

    /// For a dish that has been asleep since `last_awake`, and whose ships have left.
    fn count_sleeping_ash(
        &mut self,
        soup: &Shape,
        last_awake: u64,
        notable: u64,
    ) -> Result<Fate, Halt> {
        /// Enough to trace anything whose period divides two steps.
        const TRACING: u64 = 1024;

        self.course.dish.step(1)?;
        if last_awake < notable && self.count_clumps()? {
            return Ok(Fate::Settles { lifespan: None });
        }
        self.count_traced_ash(soup, TRACING, notable)?.ok_or(Halt::Overgrown)
    }

    /// Says whether all the clumps have period 2, and so could be counted. If not, none is.
    fn count_clumps(&mut self) -> Result<bool, RunError> {
        let mut unseen = Vec::new();
        let is_sifted = self.sieve.sift(&self.course.dish, |shape| match self.clumps.get(shape) {
            Some(objects) => self.found.extend_from_slice(objects),
            None => unseen.push(shape.clone()),
        });
        if !is_sifted {
            self.found.clear();
            return Ok(false);
        }
        for shape in unseen {
            /// A clump of period 2 has been joined up in two generations, and is calm for two more.
            const TRACING: u64 = 64;
            let cells: Vec<Cell> = shape.cells(Default::default()).collect();
            let rule = self.catalogue.rule();
            let ash = match step(rule, &step(rule, &cells)) == cells {
                true => Ash::of(&cells, TRACING, &mut self.catalogue, &self.options.budget)?,
                false => None,
            };
            let Some(ash) = ash else {
                self.found.clear();
                return Ok(false);
            };
            let objects: Box<[KindId]> =
                ash.objects().map(|object| self.ledger.id_of(object)).collect();
            self.found.extend_from_slice(&objects);
            self.clumps.insert(shape, objects);
        }
        let ships = self.course.traffic.orbits().flat_map(|orbit| orbit.known.objects());
        self.found.extend(ships.map(|ship| self.ledger.id_of(ship)));
        Ok(true)
    }

    /// Counts the soup, if tracing it for up to `most` generations shows that it is ash.
    fn count_traced_ash(
        &mut self,
        soup: &Shape,
        most: u64,
        notable: u64,
    ) -> Result<Option<Fate>, Halt> {
        let cells = self.course.cells();
        let Some(ash) = Ash::of(&cells, most, &mut self.catalogue, &self.options.budget)? else {
            return Ok(None);
        };
        self.found.extend(ash.objects().map(|object| self.ledger.id_of(object)));
        let lifespan = self.course.lifespan(soup, &ash, notable, &mut self.catalogue)?;
        Ok(Some(Fate::Settles { lifespan }))
    }

    /// Counts the soup as it stands, if it is seen to grow or has reached the last generation.
    fn count_growth(&mut self) -> Result<Option<Fate>, Halt> {
        /// Chaos does not spread at c/16 for long, and hardly any engine is slower.
        const GENERATIONS_A_CELL: u64 = 16;
        /// Long enough to tell the common ships and oscillators from what is busy.
        const SHORT_TRACING: u64 = 64;
        let generation = self.course.dish.generation;
        let rule = *self.catalogue.rule();
        let cells = self.course.cells();
        let mut tracing = Tracing::new(&rule, &cells, &self.options.budget)?;
        let mut parts = tracing.parts_at(SHORT_TRACING, &mut self.catalogue)?;

        let distance = |cell: &Cell| cell.x.unsigned_abs().max(cell.y.unsigned_abs());
        let travels = parts
            .busy
            .iter()
            .flatten()
            .any(|cell| distance(cell) > generation / GENERATIONS_A_CELL);
        let gains =
            Rhythm::of(&self.populations, 4 * EVIDENCE).is_some_and(|rhythm| rhythm.degree > 0);
        if !travels && !gains && generation < MOST_GENERATIONS {
            return Ok(None);
        }

        // Each busy group that grows regularly by itself is a gun or a puffer.
        let mut codes = Vec::new();
        if parts.busy.len() <= MOST_ENGINES {
            parts = tracing.parts_at(ENGINE_TRACING, &mut self.catalogue)?;
            for engine in &parts.busy {
                codes.extend(linear_code(&rule, engine, &self.options)?);
            }
        }
        let fate = if codes.is_empty() { Fate::Unsettled } else { Fate::Emits };
        if codes.is_empty() {
            // What travels without gaining may be a ship whose period is yet to be seen.
            let code = irregular_code(&self.populations);
            if code == "PATHOLOGICAL" && generation < MOST_GENERATIONS {
                return Ok(None);
            }
            codes.push(code.to_owned());
        }
        self.found.extend(codes.iter().map(|code| self.ledger.id_of_code(code)));
        let free = parts.free.iter().flat_map(|free| free.orbit.known.objects());
        self.found.extend(free.map(|object| self.ledger.id_of(object)));
        Ok(Some(fate))
    }
}
