//! The ways of running a rule, behind one interface.
//!
//! [`tiles`], [`hash`] and [`islands`] run the plane, and [`bounded`] fits any of them to a board
//! with edges. [`grid`] runs a finite board directly. [`auto`] moves a pattern between them.
//! Rules from files and twisted boards have a `grid`, and leaves for `hash`, in [`bytes`], and
//! Larger than Life has its own `tiles`, in [`larger`]. [`flashing`] fits the others to B0 rules.

mod auto;
mod bounded;
mod bytes;
mod cycle;
mod drift;
mod flashing;
mod grid;
mod hash;
mod islands;
mod larger;
mod tiles;
mod work;

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use plansza_host::{Budget, Pool, Stopped, format_size};

use self::bytes::{ByteGrid, ByteLeaves};
pub(crate) use self::cycle::CycleFinder;
pub(crate) use self::drift::DriftFinder;
use self::hash::{BitLeaves, HashLife};
use self::work::{BYTE_GRID_CELL, WorkMeter};
use crate::cells::Counted;
use crate::kernel::{Simd, Stepper};
use crate::rule::Background;
use crate::{Bounds, Cell, Cells, Point, Rule, Topology};

/// A way of running a rule. Every one gives the same cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum EngineKind {
    /// Whichever of the others is fastest at the time.
    #[default]
    Auto,
    /// Every cell of a board, every generation. For dense boards.
    Grid,
    /// Small tiles that sleep once they have settled. For chaos on the plane.
    Tiles,
    /// HashLife. For regular patterns and machines, over any span.
    Hash,
}

impl EngineKind {
    /// Every engine.
    pub const ALL: &[Self] = &[Self::Auto, Self::Grid, Self::Tiles, Self::Hash];
}

impl fmt::Display for EngineKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// A name that is no engine's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected auto, grid, tiles or hash")]
#[non_exhaustive]
pub struct UnknownEngine;

impl FromStr for EngineKind {
    type Err = UnknownEngine;

    fn from_str(name: &str) -> Result<Self, UnknownEngine> {
        let named = |kind: &&Self| kind.to_string().eq_ignore_ascii_case(name);
        Self::ALL.iter().find(named).copied().ok_or(UnknownEngine)
    }
}

/// Why a run could not start or go on. The last generation reached stays whole.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// The memory cap is too low.
    #[error("the {engine} engine needs more than the {} of memory that it may use", format_size(*cap))]
    OutOfMemory {
        /// The engine that ran out.
        engine: EngineKind,
        /// Its cap in bytes.
        cap: u64,
    },
    /// Only `hash` has coordinates of any size.
    #[error("the pattern is too large for the {0} engine; the hash engine can run it")]
    TooLarge(EngineKind),
    /// The engine that was asked for cannot run this rule on this board.
    #[error("the {engine} engine cannot run this rule on this board; the {suited} engine can")]
    #[non_exhaustive]
    Unsuited {
        /// That engine.
        engine: EngineKind,
        /// One that can.
        suited: EngineKind,
    },
    /// Empty space comes alive under this rule, in a way that inverting the cells cannot make up for.
    #[error("B0 rules such as {0} are not supported on an unbounded board; give it a size")]
    UnboundedB0(String),
    /// A twisted board says only what lies one cell beyond its edges, and the rule looks further.
    #[error("Larger than Life is not supported on a Klein bottle, a cross-surface or a sphere")]
    TwistedBoard,
    /// The run would pass generation 2^1024.
    #[error("the last possible generation is 2^1024")]
    TooManyGenerations,
    /// The samples of a history would not fit the memory.
    #[error("so many samples need more than the {} of memory that may be used", format_size(*cap))]
    #[non_exhaustive]
    TooManySamples {
        /// The cap in bytes.
        cap: u64,
    },
    /// The cells of a census would not fit the memory.
    #[error("taking it apart needs more than the {} of memory that may be used", format_size(*cap))]
    #[non_exhaustive]
    CensusTooLarge {
        /// The cap in bytes.
        cap: u64,
    },
    /// The budget was stopped.
    #[error("stopped before the end")]
    Stopped,
    /// The cells would have to be listed, and lie too far apart for that.
    #[error("its cells lie over 2^40 apart, which is the limit for taking a pattern apart")]
    TooFarApart,
}

impl From<Stopped> for RunError {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

/// Asked now and then during a long step; true abandons the step.
pub(crate) type Halt<'a> = &'a mut dyn FnMut() -> bool;

pub(crate) trait Engine: Send {
    fn kind(&self) -> EngineKind;

    /// Replaces the cells. After a failure the engine holds nothing of use.
    fn load(&mut self, cells: &Cells) -> Result<(), RunError>;

    /// Advances by a stride that suits the engine, of 1 to `most` generations, and returns it.
    /// Zero means that nothing has changed yet: the step was halted, or only prepared.
    fn step(&mut self, most: &BigUint, halt: Halt<'_>) -> Result<BigUint, RunError>;

    /// The generations of the next step, from an engine whose steps can be long.
    fn stride(&self, _most: &BigUint) -> BigUint {
        BigUint::ZERO
    }

    /// A copy of the cells.
    fn cells(&mut self) -> Cells;

    /// A number of cells, from an engine that can tell it sooner than it could copy them.
    fn count(&self, _counted: Counted) -> Option<u64> {
        None
    }

    /// The state of one cell, from an engine that can look it up.
    fn state(&self, _place: &Point<BigInt>) -> Option<u8> {
        None
    }

    /// Changes cells of the board where they lie, and says whether it could. If not, nothing has
    /// changed.
    fn set(&mut self, _cells: &[Cell]) -> bool {
        false
    }

    /// A hash of the cells, from an engine that would not notice a cycle by itself.
    fn fingerprint(&self) -> Option<u64> {
        None
    }
}

/// `most`, but no more than `limit`.
fn at_most(most: &BigUint, limit: u32) -> u32 {
    most.to_u32().map_or(limit, |most| most.min(limit))
}

/// Everything that building an engine takes.
#[derive(Clone)]
pub(crate) struct Setup {
    rule: Rule,
    simd: Simd,
    live: bool,
    pool: Arc<Pool>,
    memory: u64,
    meter: WorkMeter,
}

impl Setup {
    pub fn new(rule: Rule, simd: Simd, live: bool, budget: &Budget) -> Self {
        let pool = Arc::new(Pool::new(budget.threads()));
        Self { rule, simd, live, pool, memory: budget.memory(), meter: WorkMeter::default() }
    }

    /// An engine for cells as they are stored at an odd generation, or at an even one. That
    /// matters under a flashing background.
    pub fn start_at(
        &self,
        kind: EngineKind,
        cells: &Cells,
        is_odd: bool,
    ) -> Result<Box<dyn Engine>, RunError> {
        let rule = self.rule;
        let background =
            rule.background().ok_or_else(|| RunError::UnboundedB0(rule.to_string()))?;
        if let Some(larger) = rule.larger() {
            if rule.topology().is_twisted() {
                return Err(RunError::TwistedBoard);
            } else if matches!(kind, EngineKind::Grid | EngineKind::Hash) {
                return Err(RunError::Unsuited { engine: kind, suited: EngineKind::Tiles });
            }
            let mut engine = larger::LargerTiles::new(self, larger, background, is_odd);
            engine.load(cells)?;
            return Ok(Box::new(engine));
        }
        match background {
            Background::Empty => self.start(kind, cells),
            Background::Full => {
                let rule = rule.inverted(background.inversion(is_odd));
                Self { rule, ..self.clone() }.start(kind, cells)
            }
            Background::Flashing => {
                Ok(Box::new(flashing::Flashing::start(self, kind, cells, is_odd)?))
            }
        }
    }

    fn start(&self, kind: EngineKind, cells: &Cells) -> Result<Box<dyn Engine>, RunError> {
        let mut engine = self.build(kind)?;
        engine.load(cells)?;
        Ok(engine)
    }

    fn build(&self, kind: EngineKind) -> Result<Box<dyn Engine>, RunError> {
        if self.rule.needs_bytes() || self.rule.topology().is_twisted() {
            return self.build_on_bytes(kind);
        }
        let topology = self.rule.topology();
        let stepper = Stepper::new(&self.rule, self.simd);
        Ok(match (kind, topology.bounds()) {
            (EngineKind::Auto, _) => {
                Box::new(auto::Auto::new(self.clone(), auto::Prices::of(&stepper)))
            }
            (EngineKind::Grid, Some(board)) => {
                Box::new(grid::Grid::new(self, stepper, &board, topology)?)
            }
            _ if topology == Topology::PLANE => self.on_the_plane(kind, stepper)?,
            _ => Box::new(bounded::Bounded::new(self, kind)?),
        })
    }

    fn build_on_bytes(&self, kind: EngineKind) -> Result<Box<dyn Engine>, RunError> {
        let topology = self.rule.topology();
        let needs_grid = topology.is_twisted() || self.rule.fills_the_void();
        let fits_a_grid = |board: Bounds| ByteGrid::bytes(&board) <= self.memory;
        let is_for_grid = kind == EngineKind::Grid || kind == EngineKind::Auto && needs_grid;
        if let Some(board) = topology.bounds().filter(|_| is_for_grid) {
            return Ok(Box::new(ByteGrid::new(self, &board)?));
        } else if kind == EngineKind::Auto && topology.bounds().is_some_and(fits_a_grid) {
            let prices = auto::Prices { grid: BYTE_GRID_CELL, tiles: BYTE_GRID_CELL };
            return Ok(Box::new(auto::Auto::new(self.clone(), prices)));
        } else if needs_grid {
            return Err(RunError::Unsuited { engine: kind, suited: EngineKind::Grid });
        } else if matches!(kind, EngineKind::Grid | EngineKind::Tiles) {
            return Err(RunError::Unsuited { engine: kind, suited: EngineKind::Hash });
        }
        let plane = Box::new(HashLife::new(self, ByteLeaves(self.rule))?);
        Ok(if topology == Topology::PLANE {
            plane
        } else {
            Box::new(bounded::Bounded::unfenced(self, plane))
        })
    }

    fn on_the_plane(
        &self,
        kind: EngineKind,
        stepper: Stepper,
    ) -> Result<Box<dyn Engine>, RunError> {
        Ok(match kind {
            EngineKind::Grid => Box::new(islands::Islands::new(self, stepper)),
            EngineKind::Tiles => Box::new(tiles::Tiles::new(self, stepper)),
            EngineKind::Hash | EngineKind::Auto => {
                Box::new(HashLife::new(self, BitLeaves(stepper))?)
            }
        })
    }

    /// The most generations for one step over `cells` cells, from an engine that cannot be halted
    /// within a step.
    fn longest_stride(&self, cells: u64) -> u32 {
        /// Some ten milliseconds' worth.
        const LIVE_UPDATES: u64 = 1 << 28;
        if self.live { (LIVE_UPDATES / cells.max(1)).max(1) as u32 } else { u32::MAX }
    }

    fn out_of_memory(&self, engine: EngineKind) -> RunError {
        RunError::OutOfMemory { engine, cap: self.memory }
    }
}
