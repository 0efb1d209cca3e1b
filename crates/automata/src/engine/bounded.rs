//! A board with edges, on an engine that knows only the plane.
//!
//! Nothing travels faster than a cell a generation. So to run a torus for `n` generations, lay
//! copies of it `n` cells deep round the original, run the plane, and cut the original out again.
//! A dead border needs no copies, but a fence: an extra plane that marks where cells may live. The
//! fence also keeps a B0 rule from filling the plane.

use num_bigint::{BigInt, BigUint};

use super::work::{MOVED_LEAF, WorkMeter};
use super::{Engine, EngineKind, Halt, RunError, Setup};
use crate::cells::{EMPTY, Forest};
use crate::geometry::Point;
use crate::kernel::Stepper;
use crate::{Bounds, Cells, Rule};

/// The longest stride for an engine that pays for each cell of the margin.
const DIRECT_STRIDE: u32 = 256;
/// Strides start with the shortest that hashing takes, and double.
const FIRST_STRIDE: u32 = 16;

pub struct Bounded {
    rule: Rule,
    plane: Box<dyn Engine>,
    fenced: bool,
    cells: Cells,
    stride: BigUint,
    longest_stride: Option<u32>,
    meter: WorkMeter,
}

impl Bounded {
    pub fn new(setup: &Setup, kind: EngineKind) -> Result<Self, RunError> {
        let rule = setup.rule;
        let fenced = rule.topology().has_border() || rule.fills_the_void();
        let stepper = if fenced { Stepper::fenced } else { Stepper::new }(&rule, setup.simd);
        // One ring of copies lasts for as many generations as the board is wide.
        let ring = rule.topology().shortest_repeat();
        let margin = (kind != EngineKind::Hash).then_some(DIRECT_STRIDE);
        let longest = ring.into_iter().chain(margin).min();
        Ok(Self {
            rule,
            plane: setup.on_the_plane(kind, stepper)?,
            fenced,
            cells: Cells::default(),
            stride: FIRST_STRIDE.into(),
            longest_stride: longest.map(|longest| 1 << longest.ilog2()),
            meter: setup.meter.clone(),
        })
    }

    /// For an engine that takes no fence. Within a dead border it goes a generation at a time.
    pub fn unfenced(setup: &Setup, plane: Box<dyn Engine>) -> Self {
        let ring = setup.rule.topology().shortest_repeat().unwrap_or(1);
        Self {
            rule: setup.rule,
            plane,
            fenced: false,
            cells: Cells::default(),
            stride: FIRST_STRIDE.into(),
            longest_stride: Some(1 << ring.ilog2()),
            meter: setup.meter.clone(),
        }
    }

    /// A forest round (0, 0), so that the same cells make the same nodes from step to step.
    fn forest(area: &Bounds, planes: usize) -> Forest {
        let level = area.union(&Bounds::new(-32, -32, 64u32, 64u32)).level();
        let corner = -(BigInt::from(1) << level);
        Forest::new(Point::big(corner.clone(), corner), level + 1, planes)
    }

    /// The board as the plane has to see it for `margin` generations.
    fn unrolled(&self, board: &Bounds, margin: &BigUint) -> Cells {
        let topology = self.rule.topology();
        let outer = if topology.has_border() { board.clone() } else { board.grown(margin) };
        let mut forest = Self::forest(&outer, self.rule.planes() + usize::from(self.fenced));
        let mut tree = EMPTY;
        for offset in topology.copies() {
            let copy = forest.plant(&self.cells, offset.x, offset.y);
            tree = forest.union(tree, copy);
        }
        // The fence need only reach as far as the cells can.
        if self.fenced {
            let mut fence = forest.solid(self.rule.planes());
            if let Some(bounds) = self.cells.bounds().filter(|_| !self.rule.fills_the_void()) {
                fence = forest.crop(fence, &bounds.grown(margin));
            }
            tree = forest.union(tree, fence);
        }
        let tree = forest.crop(tree, &outer);
        forest.into_cells(tree)
    }

    fn keep(&mut self, cells: &Cells, board: &Bounds) {
        let mut forest = Self::forest(board, self.rule.planes());
        let tree = forest.plant(cells, 0, 0);
        let tree = forest.crop(tree, board);
        self.cells = forest.into_cells(tree);
    }
}

impl Engine for Bounded {
    fn kind(&self) -> EngineKind {
        self.plane.kind()
    }

    fn load(&mut self, cells: &Cells) -> Result<(), RunError> {
        self.cells = cells.clone();
        Ok(())
    }

    fn step(&mut self, most: &BigUint, halt: Halt<'_>) -> Result<BigUint, RunError> {
        let topology = self.rule.topology();
        if let Some(longest) = self.longest_stride {
            self.stride = self.stride.clone().min(longest.into());
        }
        let stride = most.min(&self.stride).clone();
        let reach = match self.cells.bounds() {
            Some(bounds) => Some(bounds.grown(&stride)),
            None => topology.bounds().filter(|_| self.rule.fills_the_void()),
        };
        let Some(board) = reach.map(|reach| topology.spanning(reach)) else {
            return Ok(most.clone());
        };
        let unrolled = self.unrolled(&board, &stride);
        // Each leaf is laid out, loaded, copied out and cut out again.
        self.meter.add(4.0 * MOVED_LEAF * unrolled.nodes.leaf_count() as f64);
        self.plane.load(&unrolled)?;
        drop(unrolled);
        let mut done = BigUint::ZERO;
        while done < stride && !halt() {
            done += self.plane.step(&(&stride - &done), halt)?;
        }
        let cells = self.plane.cells();
        self.keep(&cells, &board);
        if done == self.stride {
            self.stride <<= 1;
        }
        Ok(done)
    }

    fn cells(&mut self) -> Cells {
        self.cells.clone()
    }

    fn state(&self, place: &Point<BigInt>) -> Option<u8> {
        Some(self.cells.state(place.x.clone(), place.y.clone()))
    }

    fn fingerprint(&self) -> Option<u64> {
        Some(self.cells.fingerprint())
    }
}
