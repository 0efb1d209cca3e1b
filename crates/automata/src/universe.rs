//! A pattern in motion.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::{Bound, ControlFlow};

use num_bigint::{BigInt, BigUint};
use plansza_host::{Budget, share, short};

use crate::cells::Counted;
use crate::engine::{CycleFinder, DriftFinder, Engine, EngineKind, RunError, Setup};
use crate::kernel::Simd;
use crate::rule::Background;
use crate::view::{Raster, Snapshot, Viewport};
use crate::{Cell, Cells, Pattern, Point, Rule, Topology};

/// How to run a pattern. None of it changes the cells that come out.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RunOptions {
    /// The engine.
    pub engine: EngineKind,
    /// The most threads to use, in place of the budget's.
    pub threads: Option<usize>,
    /// The engine's memory cap in bytes, in place of the budget's.
    pub memory: Option<u64>,
    /// The instruction set.
    pub simd: Simd,
    /// Whether the run goes on in many short advances, each of which is shown. The engine is then
    /// chosen for a long run, and keeps its steps short enough to be stopped between frames.
    pub live: bool,
    /// Cells to [set](Universe::set) as the run reaches a generation, or starts at it, as when a
    /// circuit is fed.
    pub injections: BTreeMap<BigUint, Vec<Cell>>,
    /// What the run may use, what stops it, and who hears of its progress.
    pub budget: Budget,
}

impl RunOptions {
    /// The budget, with whatever these options set in its place.
    pub(crate) fn effective_budget(&self) -> Budget {
        self.budget.clone().with_memory(self.memory).with_threads(self.threads)
    }
}

impl From<Budget> for RunOptions {
    fn from(budget: Budget) -> Self {
        Self { budget, ..Self::default() }
    }
}

/// How far a run has come.
#[derive(Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// The last generation completed.
    pub generation: &'a BigUint,
    /// The engine at work.
    pub engine: EngineKind,
}

impl fmt::Display for Progress<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const DIGITS: usize = 10;
        write!(f, "generation {} ({})", short(self.generation, DIGITS), self.engine)
    }
}

/// A pattern loaded into an engine, where it can be run, counted and edited.
///
/// ```
/// use plansza_automata::{Pattern, RunOptions, Universe};
///
/// let gun = Pattern::classic("gosper-glider-gun").unwrap();
/// let mut universe = Universe::new(gun, &RunOptions::default())?;
/// universe.advance(30_000_000_000u64)?;
/// assert_eq!(universe.population(), 5_000_000_036u64.into());
/// # Ok::<(), plansza_automata::RunError>(())
/// ```
pub struct Universe {
    /// It always has the rule, the generation and the name. It has cells only while `copied`.
    snapshot: Snapshot,
    copied: bool,
    engine: Box<dyn Engine>,
    cycles: CycleFinder,
    drifts: DriftFinder,
    /// Their budget has the memory and the threads that really apply.
    options: RunOptions,
}

impl Universe {
    /// Loads a pattern.
    ///
    /// # Errors
    /// If the pattern does not fit the engine or its memory, or its rule needs a bounded board.
    pub fn new(mut pattern: Pattern, options: &RunOptions) -> Result<Self, RunError> {
        let options = RunOptions { budget: options.effective_budget(), ..options.clone() };
        let cells = std::mem::take(&mut pattern.cells);
        let mut universe = Self {
            engine: start_engine(&pattern, &cells, &options)?,
            snapshot: Snapshot::unshaded(pattern),
            copied: false,
            cycles: CycleFinder::default(),
            drifts: DriftFinder::default(),
            options,
        };
        universe.inject()?;
        Ok(universe)
    }

    /// Sets the cells that the options have for this generation.
    fn inject(&mut self) -> Result<(), RunError> {
        let due = self.options.injections.get(self.generation()).cloned();
        due.map_or(Ok(()), |cells| self.set(cells))
    }

    /// The rule and the board.
    pub fn rule(&self) -> &Rule {
        self.snapshot.pattern().rule()
    }

    /// The generation reached.
    pub fn generation(&self) -> &BigUint {
        &self.snapshot.pattern().generation
    }

    /// The engine at work; [`EngineKind::Auto`] only until it has had to choose.
    pub fn engine(&self) -> EngineKind {
        self.engine.kind()
    }

    pub(crate) fn options(&self) -> &RunOptions {
        &self.options
    }

    /// Advances by `generations`.
    ///
    /// # Errors
    /// If memory runs out, the budget is stopped, or the run would pass generation 2^1024. The
    /// universe then holds the last generation that it reached.
    pub fn advance(&mut self, generations: impl Into<BigUint>) -> Result<(), RunError> {
        self.advance_with(generations, |_| ControlFlow::Continue(()))
    }

    /// Advances by `generations`, or until `watch` says to break. It is called every few
    /// milliseconds, or more often.
    ///
    /// # Errors
    /// As for [`advance`](Self::advance).
    pub fn advance_with(
        &mut self,
        generations: impl Into<BigUint>,
        watch: impl FnMut(&Progress<'_>) -> ControlFlow<()>,
    ) -> Result<(), RunError> {
        let generations = generations.into();
        self.advance_part(&generations, |remaining| 1.0 - share(remaining, &generations), watch)
    }

    /// Advances by one part of a longer run. `share_done` says how much of that run is done while
    /// so many generations of this part remain.
    pub(crate) fn advance_part(
        &mut self,
        generations: &BigUint,
        share_done: impl Fn(&BigUint) -> f64,
        mut watch: impl FnMut(&Progress<'_>) -> ControlFlow<()>,
    ) -> Result<(), RunError> {
        let target = self.generation() + generations;
        if target > Pattern::last_generation() {
            return Err(RunError::TooManyGenerations);
        }
        let mut halted = false;
        while *self.generation() < target && !halted {
            self.options.budget.check()?;
            self.drop_copy();
            let later = (Bound::Excluded(self.generation()), Bound::Included(&target));
            let next_injection = self.options.injections.range::<BigUint, _>(later).next();
            let stop = next_injection.map(|(generation, _)| generation.clone());
            self.skip_repeats(stop.as_ref().unwrap_or(&target))?;
            let rule = *self.rule();
            let generation = &mut self.snapshot.pattern_mut().generation;
            let remaining = stop.as_ref().unwrap_or(&target) - &*generation;

            // The engine asks this now and then, and abandons its step if it is true.
            let budget = &self.options.budget;
            let share = if stop.is_none() {
                share_done(&remaining)
            } else {
                share_done(&(&target - &*generation))
            };
            let progress = Progress { generation, engine: self.engine.kind() };
            let mut halt = || {
                budget.report(Some(share), format_args!("{progress}"));
                halted = halted || watch(&progress).is_break();
                halted || budget.is_stopped()
            };
            if remaining != BigUint::ZERO && !halt() {
                let done = self.engine.step(&remaining, &mut halt)?;
                *generation += done;
                self.cycles.observe(&mut *self.engine, generation);
                self.drifts.observe(&mut *self.engine, &rule, generation);
            }
            if stop.as_ref() == Some(self.generation()) {
                self.inject()?;
            }
        }
        Ok(())
    }

    /// Goes as many whole periods toward `target` as there are, if the cells are known to repeat.
    fn skip_repeats(&mut self, target: &BigUint) -> Result<(), RunError> {
        let mut remaining = target - self.generation();
        if let Some(period) = self.cycles.period() {
            remaining %= period;
        } else if let Some(drift) = self.drifts.drift().filter(|drift| drift.period < remaining) {
            let before = self.engine.cells();
            let Some(moved) = drift.after(before.clone(), &(&remaining / &drift.period)) else {
                return Ok(());
            };
            if let Err(error) = self.engine.load(&moved.with_planes(self.rule().planes())) {
                self.engine = start_engine(self.snapshot.pattern(), &before, &self.options)?;
                return Err(error);
            }
            remaining %= &drift.period;
        }
        self.snapshot.pattern_mut().generation = target - remaining;
        Ok(())
    }

    fn forget_repeats(&mut self) {
        self.cycles = CycleFinder::default();
        self.drifts = DriftFinder::default();
    }

    /// Forgets the copy of the cells, which are about to change.
    fn drop_copy(&mut self) {
        let pattern = self.snapshot.pattern_mut();
        pattern.frame = None;
        if std::mem::take(&mut self.copied) {
            pattern.cells = Cells::default();
        }
    }

    /// The generation reached, with the name and comments that the pattern came with.
    pub fn pattern(&mut self) -> &Pattern {
        if !self.copied {
            let cells = self.engine.cells().with_planes(self.rule().planes());
            self.snapshot.pattern_mut().cells = cells;
            self.copied = true;
        }
        self.snapshot.pattern()
    }

    /// Like [`pattern`](Self::pattern), freeing the engine.
    pub fn into_pattern(mut self) -> Pattern {
        self.pattern();
        std::mem::take(self.snapshot.pattern_mut())
    }

    /// The cells of the generation reached.
    pub fn cells(&mut self) -> &Cells {
        self.pattern().cells()
    }

    /// The number of cells, as for [`Pattern::population`].
    pub fn population(&mut self) -> BigUint {
        self.number_of(self.rule().population())
    }

    /// The number of cells in `state`. Empty cells are not counted.
    pub fn count(&mut self, state: u8) -> BigUint {
        self.number_of(Counted::InState(state))
    }

    /// The number to plot, as for [`Pattern::tally`].
    pub fn tally(&mut self) -> BigUint {
        self.number_of(
            self.rule().counted_state().map_or(self.rule().population(), Counted::InState),
        )
    }

    fn number_of(&mut self, counted: Counted) -> BigUint {
        match self.engine.count(counted) {
            Some(count) => count.into(),
            None => self.cells().number_of(counted),
        }
    }

    /// The state of the cell at (`x`, `y`).
    pub fn state(&mut self, x: impl Into<BigInt>, y: impl Into<BigInt>) -> u8 {
        let place = Point::big(x, y);
        self.engine.state(&place).unwrap_or_else(|| self.cells().state(place.x, place.y))
    }

    /// Sets some cells, and goes on with the same engine. State 0 erases, and of two cells in one
    /// place the later counts. As in [`Pattern::with_cells`], a cell off the board is left out,
    /// and a state that the rule lacks erases.
    ///
    /// ```
    /// use plansza_automata::{Cell, Pattern, RunOptions, Universe};
    ///
    /// let mut universe = Universe::new(Pattern::default(), &RunOptions::default())?;
    /// universe.set((0..3).map(|x| Cell { x, y: 0, state: 1 }))?;
    /// universe.advance(1u32)?;
    /// assert_eq!(universe.state(1, -1), 1);
    /// # Ok::<(), plansza_automata::RunError>(())
    /// ```
    ///
    /// # Errors
    /// If the cells do not fit the engine or its memory. The universe is then as it was.
    pub fn set(&mut self, cells: impl IntoIterator<Item = Cell>) -> Result<(), RunError> {
        let rule = *self.rule();
        let on_board = |cell: &Cell| rule.topology().locate(cell.place()) == Some(cell.place());
        let in_rule = |cell: Cell| match u16::from(cell.state) < rule.states() {
            true => cell,
            false => Cell { state: 0, ..cell },
        };
        let changes: Vec<Cell> = cells.into_iter().filter(on_board).map(in_rule).collect();
        if changes.is_empty() {
            return Ok(());
        }
        if self.engine.set(&changes) {
            self.drop_copy();
            self.forget_repeats();
            return Ok(());
        }

        // The engine cannot make these changes where the cells lie, so it gets an edited copy.
        let places: Cells = changes.iter().map(|&cell| Cell { state: 1, ..cell }).collect();
        let edited = self.cells().without(&places).under(&changes.into_iter().collect());
        let pattern = self.pattern().with_cells(edited);
        self.replace(pattern)
    }

    /// Goes on from another pattern, such as an earlier generation. Under the same rule the engine
    /// stays, with all that it has worked out.
    ///
    /// # Errors
    /// As for [`new`](Self::new). The universe is then as it was.
    pub fn replace(&mut self, mut pattern: Pattern) -> Result<(), RunError> {
        let changes_background = pattern.generation.bit(0) != self.generation().bit(0)
            && self.rule().background() == Some(Background::Flashing);
        if pattern.rule() != self.rule() || changes_background {
            *self = Self::new(pattern, &self.options)?;
            return Ok(());
        }
        // A load that fails spoils the engine, so there has to be a copy to start again from.
        self.pattern();
        if let Err(error) = self.engine.load(&std::mem::take(&mut pattern.cells)) {
            let before = self.snapshot.pattern();
            self.engine = start_engine(before, before.cells(), &self.options)?;
            return Err(error);
        }
        self.snapshot = Snapshot::unshaded(pattern);
        self.copied = false;
        self.forget_repeats();
        Ok(())
    }

    /// Draws a viewport, as [`Snapshot::draw`] does. The first picture of a generation takes time
    /// that follows the pattern's tree, and each further one time that follows its pixels.
    pub fn draw(&mut self, viewport: &Viewport) -> Raster {
        self.pattern();
        self.snapshot.draw(viewport)
    }
}

/// An engine that runs `cells` under the rule of `pattern`, from its generation on.
fn start_engine(
    pattern: &Pattern,
    cells: &Cells,
    options: &RunOptions,
) -> Result<Box<dyn Engine>, RunError> {
    let rule = *pattern.rule();
    // Wires never grow, so a dead border changes nothing for them.
    let needs_no_border = rule.has_fixed_support() && rule.topology().has_border();
    let rule = if needs_no_border { rule.on(Topology::PLANE) } else { rule };
    let setup = Setup::new(rule, options.simd, options.live, &options.budget);
    setup.start_at(options.engine, cells, pattern.generation.bit(0))
}

impl fmt::Debug for Universe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Universe")
            .field("rule", self.rule())
            .field("generation", self.generation())
            .field("engine", &self.engine())
            .finish_non_exhaustive()
    }
}
