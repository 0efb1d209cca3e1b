//! The `grid` engine on the plane: one board for each group of cells that lie near each other.

use hashbrown::HashMap;
use num_bigint::BigUint;

use super::grid::Grid;
use super::{Engine, EngineKind, Halt, RunError, Setup};
use crate::cells::{Canvas, LEAF, PlacedLeaf};
use crate::geometry::Point;
use crate::kernel::Stepper;
use crate::{Bounds, Cells, Topology};

/// The room left round each island, and so the generations until they are drawn up again.
const MARGIN: u32 = 96;
/// Leaves that start in districts that do not touch are over two margins apart.
const DISTRICT: i64 = 256;

pub struct Islands {
    setup: Setup,
    stepper: Stepper,
    origin: Point,
    /// Each with its corner, from `origin`.
    islands: Vec<(i64, i64, Grid)>,
    /// Generations for which the margins will last. Wireworld never grows, and needs none.
    lease: Option<u32>,
}

impl Islands {
    pub fn new(setup: &Setup, stepper: Stepper) -> Self {
        Self {
            setup: setup.clone(),
            stepper,
            origin: Point::default(),
            islands: Vec::new(),
            lease: None,
        }
    }
}

fn groups(leaves: Vec<PlacedLeaf>) -> Vec<Vec<PlacedLeaf>> {
    let district = |leaf: &PlacedLeaf| (leaf.x.div_euclid(DISTRICT), leaf.y.div_euclid(DISTRICT));
    let mut districts: HashMap<_, Vec<_>> = HashMap::new();
    leaves.iter().for_each(|leaf| districts.entry(district(leaf)).or_default().push(*leaf));
    let flood = |start: &PlacedLeaf| {
        let (mut group, mut pending) = (Vec::new(), vec![district(start)]);
        while let Some((x, y)) = pending.pop() {
            if let Some(leaves) = districts.remove(&(x, y)) {
                group.extend(leaves);
                pending.extend(crate::rule::NEIGHBOURS.map(|(dx, dy)| (x + dx, y + dy)));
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
        let origin = cells.bounds().map_or_else(Point::default, |bounds| bounds.corner());
        let leaves = cells.placed_leaves(&origin, self.setup.memory / (LEAF * LEAF / 4) as u64);
        let lease = (!self.setup.rule.is_wireworld()).then_some(MARGIN);
        let margin = i64::from(lease.unwrap_or(0));
        let (mut islands, mut bytes) = (Vec::new(), 0u64);
        for group in groups(leaves.ok_or(RunError::TooLarge(EngineKind::Grid))?) {
            let span = |place: fn(&PlacedLeaf) -> i64| {
                let (low, high) = group
                    .iter()
                    .map(place)
                    .fold((i64::MAX, i64::MIN), |(low, high), at| (low.min(at), high.max(at)));
                (low - margin, (high - low + 2 * margin) as u64 + LEAF as u64)
            };
            let ((x, width), (y, height)) = (span(|leaf| leaf.x), span(|leaf| leaf.y));
            let area = Bounds::new(&origin.x + x, &origin.y + y, width, height);
            const TWO_PAGES: u64 = 8192;
            bytes = bytes.saturating_add(Grid::bytes(&area, self.stepper.planes()).max(TWO_PAGES));
            if bytes > self.setup.memory {
                return Err(self.setup.out_of_memory(EngineKind::Grid));
            }
            let mut grid = Grid::new(&self.setup, self.stepper.clone(), &area, Topology::PLANE)?;
            group
                .iter()
                .for_each(|leaf| grid.add_leaf(leaf.x - x, leaf.y - y, cells.nodes.leaf(leaf.id)));
            islands.push((x, y, grid));
        }
        (self.origin, self.islands, self.lease) = (origin, islands, lease);
        Ok(())
    }

    fn step(&mut self, most: &BigUint, _: Halt<'_>) -> Result<BigUint, RunError> {
        let generations = Grid::stride(most);
        if self.lease.is_some_and(|lease| lease < generations) {
            // A failed load changes nothing here, so the generation reached is kept.
            let cells = self.cells(None);
            self.load(&cells)?;
        }
        if self.islands.is_empty() {
            return Ok(most.clone());
        }
        self.islands.iter_mut().for_each(|(.., grid)| grid.advance(generations));
        self.lease = self.lease.map(|lease| lease - generations);
        Ok(generations.into())
    }

    fn cells(&mut self, area: Option<&Bounds>) -> Cells {
        let mut canvas = Canvas::new(self.stepper.planes());
        self.islands.iter().for_each(|(x, y, grid)| grid.paint(&mut canvas, *x, *y, area));
        canvas.finish(&self.origin)
    }

    fn fingerprint(&self) -> Option<u64> {
        let prints = self.islands.iter().filter_map(|(.., grid)| grid.fingerprint());
        self.lease.is_none().then(|| prints.fold(0, u64::wrapping_add))
    }
}
