//! The `grid` engine on the plane: one board for each group of cells that lie near each other.

use hashbrown::HashMap;
use num_bigint::{BigInt, BigUint};

use super::grid::Grid;
use super::{Engine, EngineKind, Halt, RunError, Setup};
use crate::cells::{Canvas, Counted, LEAF, PlacedLeaf};
use crate::kernel::Stepper;
use crate::rule::NEIGHBOURS;
use crate::{Axis, Bounds, Cell, Cells, Edges, Point, Topology};

/// The room left round each island, and so the generations until they are drawn up again.
const MARGIN: u32 = 96;
/// Leaves that start in districts that do not touch are over two margins apart.
const DISTRICT: i64 = 256;
/// The least memory that an island takes: a page for each of its buffers.
const LEAST_BYTES: u64 = 8192;

struct Island {
    /// From the origin of them all.
    corner: Point,
    grid: Grid,
}

pub struct Islands {
    setup: Setup,
    stepper: Stepper,
    origin: Point<BigInt>,
    islands: Vec<Island>,
    /// The generations for which the margins will last. Wires never grow, and have no margins.
    margin_left: Option<u32>,
}

impl Islands {
    pub fn new(setup: &Setup, stepper: Stepper) -> Self {
        Self {
            setup: setup.clone(),
            stepper,
            origin: Point::default(),
            islands: Vec::new(),
            margin_left: None,
        }
    }
}

/// Sorts leaves into groups, such that those in districts that touch are in the same group.
fn groups(leaves: &[PlacedLeaf]) -> Vec<Vec<PlacedLeaf>> {
    let district = |leaf: &PlacedLeaf| leaf.corner.map(|at| at.div_euclid(DISTRICT));
    let mut districts: HashMap<Point, Vec<PlacedLeaf>> = HashMap::new();
    for leaf in leaves {
        districts.entry(district(leaf)).or_default().push(*leaf);
    }
    let flood = |start: &PlacedLeaf| {
        let mut group = Vec::new();
        let mut pending = vec![district(start)];
        while let Some(place) = pending.pop() {
            if let Some(leaves) = districts.remove(&place) {
                group.extend(leaves);
                pending.extend(NEIGHBOURS.map(|step| place + step));
            }
        }
        group
    };
    leaves.iter().map(flood).filter(|group| !group.is_empty()).collect()
}

impl Engine for Islands {
    fn kind(&self) -> EngineKind {
        EngineKind::Grid
    }

    fn load(&mut self, cells: &Cells) -> Result<(), RunError> {
        const TOO_LARGE: RunError = RunError::TooLarge(EngineKind::Grid);
        /// A leaf lies in two buffers, at a bit a cell.
        const BYTES_A_LEAF: u64 = (2 * LEAF * LEAF / 8) as u64;
        let origin = cells.bounds().map_or_else(Point::default, |bounds| bounds.corner());
        let leaves = cells.placed_leaves(&origin, self.setup.memory / BYTES_A_LEAF);
        let margin_left = (!self.setup.rule.has_fixed_support()).then_some(MARGIN);
        let margin = i64::from(margin_left.unwrap_or(0));

        let mut islands = Vec::new();
        let mut bytes = 0u64;
        for group in groups(&leaves.ok_or(TOO_LARGE)?) {
            // The island is the group's rectangle with a margin all round.
            let starts = |axis: Axis| group.iter().map(move |leaf| leaf.corner[axis]);
            let corner = Point::from_fn(|axis| starts(axis).min().unwrap_or(0) - margin);
            let end = Point::from_fn(|axis| starts(axis).max().unwrap_or(0) + LEAF as i64 + margin);
            let size = (end - corner).map(i64::unsigned_abs);
            let area = Bounds::new(&origin.x + corner.x, &origin.y + corner.y, size.x, size.y);

            let its_bytes = Grid::bytes(&area, self.stepper.planes()).max(LEAST_BYTES);
            bytes = bytes.saturating_add(its_bytes);
            if bytes > self.setup.memory {
                return Err(self.setup.out_of_memory(EngineKind::Grid));
            }
            let side = |axis| u32::try_from(size[axis]).or(Err(TOO_LARGE));
            let border = Topology::new(side(Axis::X)?, side(Axis::Y)?, Edges::Dead);
            let mut grid = Grid::new(&self.setup, self.stepper.clone(), &area, border)?;
            for leaf in &group {
                grid.add_leaf(leaf.corner - corner, cells.nodes.leaf(leaf.id));
            }
            islands.push(Island { corner, grid });
        }
        self.origin = origin;
        self.islands = islands;
        self.margin_left = margin_left;
        Ok(())
    }

    fn step(&mut self, most: &BigUint, _: Halt<'_>) -> Result<BigUint, RunError> {
        let generations = Grid::stride(most);
        if self.margin_left.is_some_and(|margin| margin < generations) {
            // A failed load changes nothing here, so the generation reached is kept.
            let cells = self.cells();
            self.load(&cells)?;
        }
        if self.islands.is_empty() {
            return Ok(most.clone());
        }
        for island in &mut self.islands {
            island.grid.advance(generations);
        }
        self.margin_left = self.margin_left.map(|margin| margin - generations);
        Ok(generations.into())
    }

    fn cells(&mut self) -> Cells {
        let mut canvas = Canvas::new(self.stepper.planes());
        for island in &self.islands {
            island.grid.paint(&mut canvas, island.corner);
        }
        canvas.finish(&self.origin)
    }

    fn count(&self, counted: Counted) -> Option<u64> {
        self.islands.iter().map(|island| island.grid.count(counted)).sum()
    }

    fn state(&self, place: &Point<BigInt>) -> Option<u8> {
        // The rectangles of two islands may overlap, where at least one of them is empty.
        let states = self.islands.iter().filter_map(|island| island.grid.state(place));
        Some(states.max().unwrap_or(0))
    }

    fn set(&mut self, cells: &[Cell]) -> bool {
        // A new cell could join two islands, so only cells that are there are changed in place.
        let owner = |cell: &Cell| {
            let place = Point::big(cell.x, cell.y);
            self.islands.iter().position(|island| island.grid.state(&place) > Some(0))
        };
        let Some(owners) = cells.iter().map(owner).collect::<Option<Vec<_>>>() else {
            return false;
        };
        cells.iter().zip(owners).all(|(&cell, owner)| self.islands[owner].grid.set(&[cell]))
    }

    fn fingerprint(&self) -> Option<u64> {
        let prints = self.islands.iter().filter_map(|island| island.grid.fingerprint());
        self.margin_left.is_none().then(|| prints.fold(0, u64::wrapping_add))
    }
}
