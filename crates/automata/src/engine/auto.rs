//! Choosing between hashing and working out every cell, again and again during a run.
//!
//! A direct engine's cost can be told from the pattern's area. Hashing's cannot: it starts slowly
//! and may end a million times ahead. So hashing runs on credit. It starts with a small share of
//! what the direct engine would need for the whole run, earns the direct engine's price for each
//! generation that it completes, and hands over when the credit is spent. It gets another try once
//! the direct engine has run long enough to make that loss small.

use std::time::{Duration, Instant};

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::grid::Grid;
use super::{Engine, EngineKind, Halt, RunError, Setup};
use crate::cells::LEAF;
use crate::view::{Raster, Viewport};
use crate::{Bounds, Cells};

/// Seconds for a cell and generation on one thread, in `grid` and in the occupied leaves of
/// `tiles`. From the soups of the benchmark; only the order of magnitude matters.
const GRID_PRICE: f64 = 2e-11;
const TILES_PRICE: f64 = 2e-11;
/// The share of the direct engine's remaining time that a try of hashing may lose.
const STAKE: f64 = 0.06;
/// The least and the most that the first try may lose, in seconds: a small pattern may grow,
/// unless it is a circuit.
/// Later tries may match the run so far.
const LEAST_STAKE: f64 = 0.01;
const FIRST_STAKE: f64 = 0.5;
/// With fewer occupied cells than this, more threads gain little.
const WORTH_THREADS: f64 = 4e6;
/// A board with a larger share of its leaves occupied is left to `grid` alone.
const DENSE: f64 = 0.25;

/// A live run is taken to go on for this many more advances, wherever it stands. They are as long
/// as the longest lately, which fades by this factor with each step.
const LIVE_ADVANCES: f64 = 1000.0;
const LIVE_MEMORY: f64 = 0.995;
/// A live run keeps hashing if that spares it this many leaves. Unfolding them would hold up a
/// pause, and copying them out would hold up every frame.
const LIVE_SHARED_LEAVES: f64 = 10_000.0;

enum Plan {
    /// Hashing, with this many seconds to lose.
    Hashing { credit: f64, stake: f64, spent: f64 },
    /// Direct since `spent` seconds and `done` generations, after a try that cost `loss` seconds.
    Direct { spent: f64, done: f64, loss: f64 },
    /// No more changes.
    Settled,
}

pub struct Auto {
    setup: Setup,
    /// The cells, until the first step shows how long the run is.
    waiting: Cells,
    engine: Option<Box<dyn Engine>>,
    plan: Plan,
    /// The direct engine's seconds a generation, as estimated and as corrected by measurement.
    price: f64,
    correction: f64,
    elapsed: f64,
    recent_advance: f64,
}

fn real(number: &BigUint) -> f64 {
    number.to_f64().unwrap_or(f64::MAX).min(1e100)
}

impl Auto {
    pub fn new(setup: Setup) -> Self {
        Self {
            setup,
            waiting: Cells::default(),
            engine: None,
            plan: Plan::Settled,
            price: 0.0,
            correction: 1.0,
            elapsed: 0.0,
            recent_advance: 0.0,
        }
    }

    /// The cheaper direct engine for `cells`, and its estimated seconds a generation.
    fn direct(&self, cells: &Cells) -> (EngineKind, f64) {
        let planes = self.setup.rule.planes();
        let occupied = real(&cells.occupied_leaves()) * (LEAF * LEAF) as f64;
        let tiles = (EngineKind::Tiles, occupied * TILES_PRICE);
        let (kind, price) = match self.setup.rule.topology().bounds() {
            Some(board) if Grid::bytes(&board, planes) <= self.setup.memory => {
                (EngineKind::Grid, real(&(board.width * board.height)) * GRID_PRICE)
            }
            _ => tiles,
        };
        const OVERHEAD: f64 = 2e-8;
        let threads = (occupied / WORTH_THREADS).clamp(1.0, self.setup.workers.threads() as f64);
        (kind, OVERHEAD + price * planes as f64 / threads)
    }

    fn is_dense_board(&self, cells: &Cells) -> bool {
        let rule = self.setup.rule;
        rule.topology().bounds().is_some_and(|board| {
            let occupied = real(&cells.occupied_leaves()) * (LEAF * LEAF) as f64;
            let dense = occupied >= DENSE * real(&(&board.width * &board.height));
            (dense && !rule.is_wireworld() || rule.fills_the_void())
                && self.direct(cells).0 == EngineKind::Grid
        })
    }

    /// Moves `cells` into an engine of `kind`, or failing that of `fallback`, which then stays.
    fn switch(
        &mut self,
        cells: Cells,
        kind: EngineKind,
        fallback: EngineKind,
        plan: Plan,
    ) -> Result<(), RunError> {
        // The old engine goes first, so that the two never share the memory.
        self.engine = None;
        self.waiting = cells;
        let started = self.setup.start(kind, &self.waiting).map(|engine| (engine, plan));
        let (engine, plan) =
            started.or_else(|_| Ok((self.setup.start(fallback, &self.waiting)?, Plan::Settled)))?;
        (self.engine, self.plan, self.waiting) = (Some(engine), plan, Cells::default());
        Ok(())
    }

    fn try_hashing(&mut self, cells: Cells, remaining: f64) -> Result<(), RunError> {
        let (direct, estimate) = self.direct(&cells);
        self.price = estimate * self.correction;
        let least = if self.setup.rule.is_wireworld() { 0.0 } else { LEAST_STAKE };
        let stake = (STAKE * self.price * remaining).clamp(least, FIRST_STAKE.max(self.elapsed));
        self.switch(
            cells,
            EngineKind::Hash,
            direct,
            Plan::Hashing { credit: stake, stake, spent: 0.0 },
        )
    }

    fn go_direct(&mut self, cells: Cells, loss: f64) -> Result<(), RunError> {
        let (direct, estimate) = self.direct(&cells);
        self.price = estimate;
        self.switch(cells, direct, EngineKind::Hash, Plan::Direct { spent: 0.0, done: 0.0, loss })
    }

    fn begin(&mut self, remaining: f64) -> Result<(), RunError> {
        let cells = std::mem::take(&mut self.waiting);
        // Loading a leaf into either engine costs about as much as this many direct generations.
        const LOADING: f64 = 16.0;
        let stored = cells.nodes.counts().0 as f64;
        let unfolded = real(&cells.occupied_leaves());
        if unfolded * (LOADING + remaining) * STAKE < stored * LOADING {
            self.go_direct(cells, 0.0)
        } else {
            self.try_hashing(cells, remaining)
        }
    }

    /// Changes engine if the plan has run out.
    fn review(&mut self, remaining: f64) -> Result<(), RunError> {
        match self.plan {
            Plan::Hashing { credit, stake, spent } if credit <= 0.0 => {
                let started = Instant::now();
                let cells = self.cells(None);
                // A pattern that has grown has raised the price to beat.
                let price = self.direct(&cells).1 * self.correction;
                let shared = real(&cells.occupied_leaves()) - cells.nodes.counts().0 as f64;
                if price > 1.5 * self.price || (self.setup.live && shared > LIVE_SHARED_LEAVES) {
                    let stake =
                        (STAKE * price * remaining).min(FIRST_STAKE).max(stake).max(spent / 2.0);
                    (self.price, self.plan) =
                        (price, Plan::Hashing { credit: stake, stake, spent });
                    return Ok(());
                }
                let outcome = self.go_direct(cells, stake);
                if let Plan::Direct { loss, .. } = &mut self.plan {
                    *loss += 2.0 * started.elapsed().as_secs_f64();
                }
                outcome
            }
            Plan::Direct { spent, done, loss } if done > 0.0 => {
                let to_come = spent / done * remaining;
                // When the end is out of sight, only hashing can reach it, and it gets more tries.
                let patience = if to_come > 500.0 * loss { 1.0 } else { 1.0 / STAKE };
                let nearly_over = to_come < 2.0 * spent && !self.setup.live;
                if spent < patience * loss.max(1e-3) || nearly_over {
                    return Ok(());
                }
                let cells = self.cells(None);
                let estimate = (self.price + self.direct(&cells).1) / 2.0;
                self.correction = spent / done / estimate;
                self.try_hashing(cells, remaining)
            }
            _ => Ok(()),
        }
    }
}

impl Engine for Auto {
    fn kind(&self) -> EngineKind {
        self.engine.as_ref().map_or(EngineKind::Auto, |engine| engine.kind())
    }

    fn load(&mut self, cells: &Cells) -> Result<(), RunError> {
        self.plan = Plan::Settled;
        self.engine = self
            .is_dense_board(cells)
            .then(|| self.setup.start(EngineKind::Grid, cells))
            .transpose()?;
        if self.engine.is_none() {
            self.waiting = cells.clone();
        }
        Ok(())
    }

    fn step(&mut self, most: &BigUint, halt: Halt<'_>) -> Result<BigUint, RunError> {
        self.recent_advance = real(most).max(self.recent_advance * LIVE_MEMORY);
        let remaining =
            if self.setup.live { self.recent_advance * LIVE_ADVANCES } else { real(most) };
        if self.engine.is_none() { self.begin(remaining) } else { self.review(remaining) }?;
        let engine = self.engine.as_mut().expect("a change of engine that succeeds leaves one");
        let started = Instant::now();

        // A step is worth finishing at the price of the generations that it will earn.
        let allowed = match self.plan {
            Plan::Hashing { credit, .. } => Duration::try_from_secs_f64(
                credit.max(0.0) + self.price * real(&engine.stride(most)),
            )
            .ok(),
            _ => None,
        };
        let outcome = engine.step(most, &mut || {
            halt() || allowed.is_some_and(|allowed| started.elapsed() > allowed)
        });
        let seconds = started.elapsed().as_secs_f64();
        self.elapsed += seconds;
        let generations = match outcome {
            Ok(generations) => generations,
            Err(error) if matches!(self.plan, Plan::Settled) => return Err(error),
            // Whichever ran out of memory, the other may not.
            Err(_) => {
                let (failed, cells) = (engine.kind(), engine.cells(None));
                let other = if failed == EngineKind::Hash {
                    self.direct(&cells).0
                } else {
                    EngineKind::Hash
                };
                self.switch(cells, other, failed, Plan::Settled)?;
                return Ok(BigUint::ZERO);
            }
        };
        match &mut self.plan {
            Plan::Hashing { credit, stake, spent } => {
                *spent += seconds;
                let earned = real(&generations) * self.price;
                // Past success buys only so much: a pattern can turn chaotic.
                *credit = (*credit - seconds + earned).min(*stake + *spent + 2.0 * earned);
            }
            Plan::Direct { spent, done, .. } => {
                (*spent, *done) = (*spent + seconds, *done + real(&generations))
            }
            Plan::Settled => {}
        }
        Ok(generations)
    }

    fn cells(&mut self, area: Option<&Bounds>) -> Cells {
        self.engine.as_mut().map_or_else(|| self.waiting.clone(), |engine| engine.cells(area))
    }

    fn draw(&mut self, viewport: &Viewport) -> Option<Raster> {
        self.engine.as_mut()?.draw(viewport)
    }

    fn fingerprint(&self) -> Option<u64> {
        self.engine.as_ref()?.fingerprint()
    }
}
