//! The cells of a file while they are being read, kept within the memory cap.

use num_bigint::BigInt;

use super::ReadError;
use crate::cells::{Canvas, LEAF, LEAF_LEVEL};
use crate::geometry::Point;
use crate::{Cell, Cells, Pattern};

/// What a branch costs: itself, room for its array to grow, and its place in a count of the cells.
const BYTES_A_BRANCH: u64 = 48;

/// Refuses cells that take over half of `memory`: whatever is done with them needs a second copy.
pub fn check_memory(bytes: u64, memory: u64) -> Result<(), ReadError> {
    if bytes > memory / 2 { Err(ReadError::OutOfMemory(memory)) } else { Ok(()) }
}

impl Pattern {
    /// The bytes that its cells take while they are read, or copied into or out of an engine.
    pub fn memory(&self) -> u64 {
        self.cells.nodes.bytes() * 3 / 2
    }
}

pub struct Sheet {
    canvas: Canvas,
    memory: u64,
    /// The least and the greatest column and row of the leaves that have been painted.
    least: Point,
    greatest: Point,
}

impl Sheet {
    pub fn new(planes: usize, memory: u64) -> Self {
        Self {
            canvas: Canvas::new(planes),
            memory,
            least: Point::new(i64::MAX, i64::MAX),
            greatest: Point::new(i64::MIN, i64::MIN),
        }
    }

    /// Fails if what has been painted is too much.
    pub fn check(&self) -> Result<(), ReadError> {
        check_memory(self.canvas.bytes_with(0), self.memory)
    }

    /// Fails if that many leaves would be too much.
    pub fn check_at_least(&self, leaves: u64) -> Result<(), ReadError> {
        check_memory(Canvas::new(self.canvas.planes()).bytes_with(leaves), self.memory)
    }

    fn include(&mut self, place: Point) {
        self.least = Point::from_fn(|axis| self.least[axis].min(place[axis]));
        self.greatest = Point::from_fn(|axis| self.greatest[axis].max(place[axis]));
    }

    /// Paints one row of a leaf, from `start` on. A [`check`](Self::check) must follow soon.
    #[inline]
    pub fn paint_piece(&mut self, start: Point, states: &[u8; LEAF]) {
        if *states == [0; LEAF] {
            return;
        }
        self.include(start.map(|at| at >> LEAF_LEVEL));
        self.canvas.paint_piece(start, states);
    }

    /// Paints a row from its first column on, with the state that `state_of` gives for each byte.
    #[inline]
    pub fn paint_row(
        &mut self,
        y: i64,
        row: &[u8],
        state_of: impl Fn(u8) -> u8,
    ) -> Result<(), ReadError> {
        for (left, bytes) in (0..).step_by(LEAF).zip(row.chunks(LEAF)) {
            let mut piece = [0; LEAF];
            piece.iter_mut().zip(bytes).for_each(|(state, &byte)| *state = state_of(byte));
            self.paint_piece(Point::new(left, y), &piece);
            self.check()?;
        }
        Ok(())
    }

    pub fn paint(&mut self, cell: Cell) -> Result<(), ReadError> {
        if cell.state == 0 {
            return Ok(());
        }
        self.include(cell.place().map(|at| at >> LEAF_LEVEL));
        self.canvas.set(cell);
        self.check()
    }

    /// The cells, with the sheet's (0, 0) at `origin`.
    pub fn finish(self, origin: &Point<BigInt>) -> Result<Cells, ReadError> {
        let bytes = self.canvas.bytes_with(0);
        let leaves = bytes / (self.canvas.bytes_with(1) - bytes);
        // Leaves that lie far apart each need a branch of their own at most levels.
        let Point { x: columns, y: rows } =
            Point::from_fn(|axis| self.greatest[axis].abs_diff(self.least[axis]));
        let at_level = |up: u32| ((columns >> up) + 1).saturating_mul((rows >> up) + 1).min(leaves);
        let branches: u64 = (1..u64::BITS).map(at_level).sum();
        check_memory(bytes + branches * BYTES_A_BRANCH, self.memory)?;
        Ok(self.canvas.finish(origin))
    }
}
