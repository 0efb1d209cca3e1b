//! A pattern in motion.

use std::ops::ControlFlow;
use std::sync::Arc;

use num_bigint::BigUint;

use crate::engine::{CycleFinder, Engine, EngineKind, RunError, Setup, Workers};
use crate::kernel::Simd;
use crate::view::{Raster, Shades, Viewport};
use crate::{Cells, Edges, Pattern, Rule, Topology};

/// How to run a pattern. None of it changes the cells that come out.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RunOptions {
    /// The engine.
    pub engine: EngineKind,
    /// The most threads to use; by default, one for each core.
    pub threads: Option<usize>,
    /// The engine's memory cap in bytes; by default, half of the machine's.
    pub memory: Option<u64>,
    /// The instruction set.
    pub simd: Simd,
    /// Whether the run goes on in many short advances, each of which is shown. The engine is then
    /// chosen for a long run, and keeps its steps short enough to be stopped between frames.
    pub live: bool,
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

/// A pattern loaded into an engine.
///
/// ```
/// use plansza_automata::{Pattern, RunOptions, Universe};
///
/// let gun = Pattern::classic("gosper-glider-gun").unwrap();
/// let mut universe = Universe::new(gun, &RunOptions::default())?;
/// universe.advance(30_000_000_000u64)?;
/// assert_eq!(universe.cells().population(), 5_000_000_036u64.into());
/// # Ok::<(), plansza_automata::RunError>(())
/// ```
pub struct Universe {
    /// Its cells are a copy of the engine's, and are there only while `copied`.
    pattern: Pattern,
    copied: bool,
    shades: Shades,
    engine: Box<dyn Engine>,
    cycles: CycleFinder,
}

impl Universe {
    /// Loads a pattern.
    ///
    /// # Errors
    /// If the pattern does not fit the engine or its memory, or its rule needs a bounded board.
    pub fn new(mut pattern: Pattern, options: &RunOptions) -> Result<Self, RunError> {
        let rule = *pattern.rule();
        if rule.fills_the_void() && rule.topology().bounds().is_none() {
            return Err(RunError::UnboundedB0(rule.to_string()));
        }
        // Wires never grow, so a dead border changes nothing for them.
        let unfenced = rule.is_wireworld() && rule.topology().edges() == Edges::Dead;
        let setup = Setup {
            rule: if unfenced { rule.on(Topology::PLANE) } else { rule },
            simd: options.simd,
            live: options.live,
            workers: Arc::new(Workers::new(options.threads.unwrap_or_else(plansza_host::cores))),
            memory: options.memory.unwrap_or_else(plansza_host::default_memory),
        };
        let engine = setup.start(options.engine, &std::mem::take(&mut pattern.cells))?;
        Ok(Self {
            pattern,
            copied: false,
            shades: Shades::default(),
            engine,
            cycles: CycleFinder::default(),
        })
    }

    /// The rule and the board.
    pub fn rule(&self) -> &Rule {
        self.pattern.rule()
    }

    /// The generation reached.
    pub fn generation(&self) -> &BigUint {
        &self.pattern.generation
    }

    /// The engine at work; [`EngineKind::Auto`] only until it has had to choose.
    pub fn engine(&self) -> EngineKind {
        self.engine.kind()
    }

    /// Advances by `generations`.
    ///
    /// # Errors
    /// If memory runs out, or the run would pass generation 2^1024. The universe then holds the
    /// last generation that it reached.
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
        mut watch: impl FnMut(&Progress<'_>) -> ControlFlow<()>,
    ) -> Result<(), RunError> {
        let target = self.generation() + generations.into();
        if target > Pattern::last_generation() {
            return Err(RunError::TooManyGenerations);
        }
        let mut halted = false;
        while *self.generation() < target && !halted {
            if std::mem::take(&mut self.copied) {
                (self.pattern.cells, self.shades) = Default::default();
            }
            self.pattern.frame = None;
            let generation = &mut self.pattern.generation;
            let mut remaining = &target - &*generation;
            if let Some(period) = self.cycles.period() {
                remaining %= period;
                *generation = &target - &remaining;
            }
            let progress = Progress { generation, engine: self.engine.kind() };
            let mut halt = || {
                halted = halted || watch(&progress).is_break();
                halted
            };
            if remaining != BigUint::ZERO && !halt() {
                let done = self.engine.step(&remaining, &mut halt)?;
                *generation += done;
                self.cycles.observe(&mut *self.engine, generation);
            }
        }
        Ok(())
    }

    /// The generation reached, with the name and comments that the pattern came with.
    pub fn pattern(&mut self) -> &Pattern {
        if !std::mem::replace(&mut self.copied, true) {
            self.pattern.cells = self.engine.cells(None).with_planes(self.rule().planes());
        }
        &self.pattern
    }

    /// Like [`pattern`](Self::pattern), freeing the engine.
    pub fn into_pattern(mut self) -> Pattern {
        self.pattern();
        self.pattern
    }

    /// The cells of the generation reached.
    pub fn cells(&mut self) -> &Cells {
        self.pattern().cells()
    }

    /// Draws a viewport, in time that follows its pixels and not the pattern.
    ///
    /// From far out, shades come from a summary that is brought up to date once for each
    /// generation drawn. Cells may then show one pixel up or left of where [`Cells::draw`] puts
    /// them.
    pub fn draw(&mut self, viewport: &Viewport) -> Raster {
        /// Up to 8 x 8 cells a pixel, copying out the visible cells is a few words a pixel.
        const NEAR: u32 = 3;
        if let Some(raster) = self.engine.draw(viewport) {
            return raster;
        } else if viewport.zoom <= NEAR && !self.copied {
            let visible = self.engine.cells(Some(&viewport.area()));
            return Shades::default().draw_cells(&visible, viewport);
        }
        self.pattern();
        self.shades.draw_cells(self.pattern.cells(), viewport)
    }
}
