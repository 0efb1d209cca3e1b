//! Noticing that everything on a torus or a tube has come back, moved.
//!
//! A glider may need 10^12 generations to come round to the same place, and on a tube it never
//! does. But joined edges look the same from everywhere, so cells that have once come back moved by
//! some step will go on doing so.

use hashbrown::HashSet;
use num_bigint::{BigInt, BigUint};

use super::Engine;
use crate::cells::Counted;
use crate::{Cell, Cells, Edges, Point, Rule, Topology};

/// More cells than this are not compared.
const MOST_CELLS: usize = 1 << 16;

/// The cells of one generation, in a list.
struct Listing {
    generation: BigUint,
    /// What has been taken from their places, along an axis without edges.
    offset: Point<BigInt>,
    cells: Vec<Cell>,
}

impl Listing {
    fn of(cells: Cells, generation: &BigUint, board: Topology) -> Option<Self> {
        let corner = cells.bounds()?.corner();
        let sides = Point::new(board.width(), board.height());
        let offset =
            Point::from_fn(|axis| sides[axis].map_or(corner[axis].clone(), |_| BigInt::ZERO));
        let cells = cells.translated(-&offset.x, -&offset.y).list(MOST_CELLS)?;
        Some(Self { generation: generation.clone(), offset, cells })
    }

    /// The step that takes these cells onto `later` ones, if there is one.
    fn step_to(&self, later: &Self, board: Topology) -> Option<Point<BigInt>> {
        let targets: HashSet<Cell> = later.cells.iter().copied().collect();
        let lands = |cell: &Cell, step: Point| {
            board
                .locate(cell.place() + step)
                .is_some_and(|to| targets.contains(&Cell::at(to, cell.state)))
        };

        // The first cell has to land on one of them. Most steps fail at once, but a pattern that
        // nearly repeats in space could make each take long.
        let mut patience = 8 * self.cells.len();
        for target in later.cells.iter().filter(|_| later.cells.len() == self.cells.len()) {
            let step = target.place() - self.cells[0].place();
            match self.cells.iter().position(|cell| !lands(cell, step)) {
                Some(landed) => patience = patience.checked_sub(landed)?,
                None => return Some(later.offset.plus(step.x, step.y) - self.offset.clone()),
            }
        }
        None
    }
}

/// After each `period` the cells are the same, moved by `step`.
pub(crate) struct Drift {
    pub period: BigUint,
    step: Point<BigInt>,
    board: Topology,
}

impl Drift {
    /// What becomes of `cells` in so many `periods`, unless they are too many to move.
    pub fn after(&self, cells: Cells, periods: &BigUint) -> Option<Cells> {
        let listing = Listing::of(cells, &BigUint::ZERO, self.board)?;
        let way = self.step.clone().map(|step| step * BigInt::from(periods.clone()));
        let (round_the_board, along_it) = self.board.split_step(way);
        let moved = |cell: &Cell| {
            Some(Cell::at(self.board.locate(cell.place() + round_the_board)?, cell.state))
        };
        let cells: Cells = listing.cells.iter().filter_map(moved).collect();
        let offset = listing.offset + along_it;
        Some(cells.translated(offset.x, offset.y))
    }
}

/// It compares a landmark with the generations soon after it, and takes a new one at doubling
/// intervals. So it costs ever less as a run goes on.
#[derive(Default)]
pub(crate) struct DriftFinder {
    steps: u64,
    landmark: Option<Listing>,
    drift: Option<Drift>,
}

impl DriftFinder {
    /// The step after which the first landmark is taken.
    const FIRST: u64 = 16;
    /// So many steps after a landmark are compared with it, or a share of the run if that is more.
    const LOOKS: u64 = 64;
    const SHARE: u64 = 256;

    pub fn drift(&self) -> Option<&Drift> {
        self.drift.as_ref()
    }

    /// To be called after each step.
    pub fn observe(&mut self, engine: &mut dyn Engine, rule: &Rule, generation: &BigUint) {
        // Triangles do not look the same from everywhere.
        let board = rule.topology();
        let is_even = board.edges() == Edges::Joined && rule.is_alike_after(0, Point::new(1, 0));
        self.steps += 1;
        if !is_even || self.drift.is_some() || self.steps < Self::FIRST {
            return;
        }
        let since_landmark = self.steps - (1 << self.steps.ilog2());
        let is_in_reach = since_landmark <= Self::LOOKS.max(self.steps / Self::SHARE);
        if since_landmark > 0 && !(is_in_reach && self.landmark.is_some()) {
            return;
        }

        // The number of cells rules out most generations, and may need no copy.
        let count = engine.count(Counted::Occupied).map(BigUint::from);
        let count = count.unwrap_or_else(|| engine.cells().population());
        if since_landmark == 0 {
            let is_few = count <= MOST_CELLS.into();
            self.landmark =
                is_few.then(|| Listing::of(engine.cells(), generation, board)).flatten();
        } else if let Some(landmark) = &self.landmark
            && count == landmark.cells.len().into()
            && *generation > landmark.generation
            && rule.is_alike_after(
                (generation.bit(0) != landmark.generation.bit(0)).into(),
                Point::default(),
            )
            && let Some(now) = Listing::of(engine.cells(), generation, board)
            && let Some(step) = landmark.step_to(&now, board)
        {
            self.drift = Some(Drift { period: generation - &landmark.generation, step, board });
        }
    }
}
