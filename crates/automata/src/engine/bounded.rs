//! A board with edges, on an engine that knows only the plane.
//!
//! Nothing travels faster than a cell a generation. So to run a torus for `n` generations, lay
//! copies of it `n` cells deep round the original, run the plane, and cut the original out again.
//! A dead border needs no copies, but a fence: an extra plane that marks where cells may live. The
//! fence also keeps a B0 rule from filling the plane.

use num_bigint::{BigInt, BigUint};

use super::{Engine, EngineKind, Halt, RunError, Setup};
use crate::cells::{EMPTY, Forest};
use crate::geometry::Point;
use crate::kernel::Stepper;
use crate::{Bounds, Cells, Edges, Rule};

/// The longest stride for an engine that pays for each cell of the margin.
const DIRECT_STRIDE: u32 = 256;

pub struct Bounded {
    rule: Rule,
    plane: Box<dyn Engine>,
    fenced: bool,
    cells: Cells,
    stride: BigUint,
    longest_stride: Option<u32>,
}

impl Bounded {
    pub fn new(setup: &Setup, kind: EngineKind) -> Result<Self, RunError> {
        let (rule, topology) = (setup.rule, setup.rule.topology());
        let joined = topology.edges() == Edges::Joined;
        let fenced = !joined || rule.fills_the_void();
        let stepper = if fenced { Stepper::fenced } else { Stepper::new }(&rule, setup.simd);
        let sides = [topology.width(), topology.height()].map(|side| side.filter(|_| joined));
        let longest =
            sides.into_iter().chain([(kind != EngineKind::Hash).then_some(DIRECT_STRIDE)]);
        Ok(Self {
            rule,
            plane: setup.on_the_plane(kind, stepper)?,
            fenced,
            cells: Cells::default(),
            stride: 16u32.into(),
            longest_stride: longest.flatten().min().map(|side| 1 << side.ilog2()),
        })
    }

    /// A forest round (0, 0), so that the same cells make the same nodes from step to step.
    fn forest(area: &Bounds, planes: usize) -> Forest {
        let level = area.union(&Bounds::new(-32, -32, 64u32, 64u32)).level();
        let corner = -(BigInt::from(1) << level);
        Forest::new(Point::new(corner.clone(), corner), level + 1, planes)
    }

    /// The board as the plane has to see it for `margin` generations.
    fn unrolled(&self, board: &Bounds, margin: &BigUint) -> Cells {
        let topology = self.rule.topology();
        let joined = topology.edges() == Edges::Joined;
        let outer = if joined { board.grown(margin) } else { board.clone() };
        let mut forest = Self::forest(&outer, self.rule.planes() + usize::from(self.fenced));
        let [width, height] =
            [topology.width(), topology.height()].map(|side| i64::from(side.unwrap_or(0)));
        let [across, down] = topology.shift();
        let (across, down) = (across % width.max(1), down % height.max(1));
        // A shift can bring the next copy but one within reach.
        let copies = |side: i64, shift: i64| {
            let reach = i64::from(joined && side > 0) + i64::from(shift != 0);
            -reach..=reach
        };
        let mut tree = EMPTY;
        for row in copies(height, down) {
            for column in copies(width, across) {
                let copy = forest.plant(
                    &self.cells,
                    column * width - row * across,
                    row * height - column * down,
                );
                tree = forest.union(tree, copy);
            }
        }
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
        self.plane.load(&self.unrolled(&board, &stride))?;
        let mut done = BigUint::ZERO;
        while done < stride && !halt() {
            done += self.plane.step(&(&stride - &done), halt)?;
        }
        let cells = self.plane.cells(None);
        self.keep(&cells, &board);
        if done == self.stride {
            self.stride <<= 1;
        }
        Ok(done)
    }

    fn cells(&mut self, _: Option<&Bounds>) -> Cells {
        self.cells.clone()
    }

    fn fingerprint(&self) -> Option<u64> {
        Some(self.cells.fingerprint())
    }
}
