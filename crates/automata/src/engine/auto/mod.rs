//! The engine that moves a pattern between the others, as its [`policy`] says.

mod policy;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use self::policy::{Method, Policy, Survey};
use super::grid::Grid;
use super::tiles::Tiles;
use super::{Engine, EngineKind, Halt, RunError, Setup};
use crate::cells::{Counted, LEAF};
use crate::kernel::Stepper;
use crate::{Bounds, Cell, Cells, Point};

/// The work for a generation of no cells at all.
const LEAST_PRICE: f64 = 20.0;
/// Each thread needs this many occupied cells to be of use.
const CELLS_A_THREAD: f64 = 4e6;
/// A board with a larger share of its leaves occupied starts in `grid`.
const DENSE: f64 = 0.25;
/// If it has more cells than this it stays there, since only a small one is likely to be regular.
const SMALL_BOARD: f64 = (1 << 18) as f64;

/// The work of each direct engine for one generation of one cell.
#[derive(Clone, Copy)]
pub struct Prices {
    pub grid: f64,
    pub tiles: f64,
}

impl Prices {
    pub fn of(stepper: &Stepper) -> Self {
        Self { grid: Grid::work_for_a_cell(stepper), tiles: Tiles::work_for_a_cell(stepper) }
    }
}

pub struct Auto {
    setup: Setup,
    prices: Prices,
    policy: Policy,
    holder: Holder,
    /// The engine that ran before the cells were last loaded.
    earlier: EngineKind,
}

/// Where the cells are.
enum Holder {
    /// In no engine yet, because only the first step shows how long the run is.
    Waiting(Cells),
    Running(Box<dyn Engine>),
}

/// A count as a float, small enough to be multiplied by any price.
fn real(number: &BigUint) -> f64 {
    number.to_f64().unwrap_or(f64::MAX).min(1e100)
}

fn area(board: &Bounds) -> f64 {
    real(&board.width) * real(&board.height)
}

fn cells_in(leaves: f64) -> f64 {
    leaves * (LEAF * LEAF) as f64
}

impl Auto {
    pub fn new(setup: Setup, prices: Prices) -> Self {
        let policy = Policy::new(setup.live, !setup.rule.has_fixed_support());
        let holder = Holder::Waiting(Cells::default());
        Self { setup, prices, policy, holder, earlier: EngineKind::Auto }
    }

    /// The whole board, if `grid` has the memory for it.
    fn board_for_grid(&self) -> Option<Bounds> {
        let fits =
            |board: &Bounds| Grid::bytes(board, self.setup.rule.planes()) <= self.setup.memory;
        self.setup.rule.topology().bounds().filter(fits)
    }

    fn engine_for(&self, method: Method) -> EngineKind {
        match method {
            Method::Hashing => EngineKind::Hash,
            Method::Direct if self.board_for_grid().is_some() => EngineKind::Grid,
            Method::Direct => EngineKind::Tiles,
        }
    }

    /// The engine to fall back on from one of `kind`.
    fn other_than(&self, kind: EngineKind) -> EngineKind {
        self.engine_for(if kind == EngineKind::Hash { Method::Direct } else { Method::Hashing })
    }

    fn survey(&self, cells: &Cells) -> Survey {
        let unfolded_leaves = real(&cells.occupied_leaves());
        // A lone glider keeps two tiles awake, which are about as large as a block.
        let occupied = cells_in(4.0 * cells.occupied_blocks().min(unfolded_leaves));
        // For `tiles` this supposes that nothing sleeps. The policy corrects it as the run goes on.
        let price = match self.board_for_grid() {
            Some(board) => area(&board) * self.prices.grid,
            None => occupied * self.prices.tiles,
        };
        let threads = (occupied / CELLS_A_THREAD).clamp(1.0, self.setup.pool.threads() as f64);
        Survey {
            stored_leaves: cells.nodes.leaf_count() as f64,
            unfolded_leaves,
            estimated_price: LEAST_PRICE + price / threads,
        }
    }

    /// Whether the board is so full that hashing has little chance. A full circuit may still repeat.
    fn is_dense(&self, cells: &Cells) -> bool {
        let occupied = cells_in(real(&cells.occupied_leaves()));
        !self.setup.rule.has_fixed_support()
            && self.board_for_grid().is_some_and(|board| occupied >= DENSE * area(&board))
    }

    fn is_for_grid_alone(&self, cells: &Cells) -> bool {
        self.board_for_grid().is_some_and(|board| {
            self.setup.rule.fills_the_void() || (area(&board) > SMALL_BOARD && self.is_dense(cells))
        })
    }

    /// Moves `cells` into an engine of `kind`, or failing that into the other, which then stays.
    fn switch(&mut self, cells: Cells, kind: EngineKind) -> Result<(), RunError> {
        // The old engine goes first, so that the two never share the memory.
        self.holder = Holder::Waiting(Cells::default());
        let started = self.setup.start(kind, &cells).or_else(|_| {
            self.policy.settle();
            self.setup.start(self.other_than(kind), &cells)
        });
        match started {
            Ok(engine) => {
                self.holder = Holder::Running(engine);
                Ok(())
            }
            Err(error) => {
                self.holder = Holder::Waiting(cells);
                Err(error)
            }
        }
    }

    /// Starts an engine or changes it, if the policy says so.
    fn choose(&mut self, remaining: f64) -> Result<(), RunError> {
        match &mut self.holder {
            Holder::Waiting(cells) => {
                let cells = std::mem::take(cells);
                let survey = self.survey(&cells);
                let method = match self.is_dense(&cells) {
                    true => self.policy.begin_directly(&survey),
                    false => self.policy.begin(&survey, remaining),
                };
                self.switch(cells, self.engine_for(method))
            }
            Holder::Running(engine) if self.policy.is_review_due(remaining) => {
                let cells = engine.cells();
                let method = self.policy.review(&self.survey(&cells), remaining);
                let kind = self.engine_for(method);
                if kind == self.kind() { Ok(()) } else { self.switch(cells, kind) }
            }
            Holder::Running(_) => Ok(()),
        }
    }

    fn engine(&self) -> Option<&dyn Engine> {
        match &self.holder {
            Holder::Waiting(_) => None,
            Holder::Running(engine) => Some(&**engine),
        }
    }
}

impl Engine for Auto {
    fn kind(&self) -> EngineKind {
        self.engine().map_or(self.earlier, Engine::kind)
    }

    fn load(&mut self, cells: &Cells) -> Result<(), RunError> {
        // Hashing keeps what it has learnt, which other cells of the same run are likely to need.
        if let Holder::Running(engine) = &mut self.holder
            && engine.kind() == EngineKind::Hash
            && engine.load(cells).is_ok()
        {
            return Ok(());
        }
        *self = Self { earlier: self.kind(), ..Self::new(self.setup.clone(), self.prices) };
        self.holder = if self.is_for_grid_alone(cells) {
            Holder::Running(self.setup.start(EngineKind::Grid, cells)?)
        } else {
            Holder::Waiting(cells.clone())
        };
        Ok(())
    }

    fn step(&mut self, most: &BigUint, halt: Halt<'_>) -> Result<BigUint, RunError> {
        let remaining = self.policy.remaining(real(most));
        self.choose(remaining)?;
        let Holder::Running(engine) = &mut self.holder else {
            unreachable!("a choice that succeeds leaves an engine");
        };

        // Take one step, and abandon it if it passes its allowance.
        let meter = &self.setup.meter;
        let work_before = meter.total();
        let limit = work_before + self.policy.allowance(real(&engine.stride(most)));
        let outcome = engine.step(most, &mut || halt() || meter.total() > limit);
        match outcome {
            Ok(generations) => {
                self.policy.account(meter.total() - work_before, real(&generations));
                Ok(generations)
            }
            Err(error) if self.policy.is_settled() => Err(error),
            // Whichever engine has run out of memory, the other may not.
            Err(_) => {
                let cells = engine.cells();
                self.policy.settle();
                self.switch(cells, self.other_than(self.kind()))?;
                Ok(BigUint::ZERO)
            }
        }
    }

    fn cells(&mut self) -> Cells {
        match &mut self.holder {
            Holder::Waiting(cells) => cells.clone(),
            Holder::Running(engine) => engine.cells(),
        }
    }

    fn count(&self, counted: Counted) -> Option<u64> {
        self.engine()?.count(counted)
    }

    fn state(&self, place: &Point<BigInt>) -> Option<u8> {
        match &self.holder {
            Holder::Waiting(cells) => Some(cells.state(place.x.clone(), place.y.clone())),
            Holder::Running(engine) => engine.state(place),
        }
    }

    fn set(&mut self, cells: &[Cell]) -> bool {
        match &mut self.holder {
            Holder::Waiting(_) => false,
            Holder::Running(engine) => engine.set(cells),
        }
    }

    fn fingerprint(&self) -> Option<u64> {
        self.engine()?.fingerprint()
    }
}
