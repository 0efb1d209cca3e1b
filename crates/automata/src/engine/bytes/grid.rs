//! A finite board as a byte for each cell.
//!
//! Round the board lies a ring of cells that is filled before each generation with what is beyond
//! the edges. One more row and column of padding let an odd board be run in 2 x 2 squares.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::squares::Squares;
use crate::cells::Canvas;
use crate::engine::work::{BYTE_GRID_CELL, WorkMeter};
use crate::engine::{Engine, EngineKind, Halt, RunError, Setup, at_most};
use crate::{Bounds, Cells, Point, Topology};

/// The cells that a step updates at most: a few milliseconds' worth.
const UPDATES_A_STEP: usize = 1 << 22;
/// The ring and the padding add so much to each side.
const MARGIN: u32 = 3;

pub struct ByteGrid {
    squares: Squares,
    topology: Topology,
    planes: usize,
    corner: Point,
    size: Point,
    /// The bytes from one row to the next.
    pitch: usize,
    board: Vec<u8>,
    spare: Vec<u8>,
    meter: WorkMeter,
}

impl ByteGrid {
    /// The memory that a board of this size takes.
    pub fn bytes(area: &Bounds) -> u64 {
        let cells = (&area.width + MARGIN) * (&area.height + MARGIN);
        (cells * 2u32 + Squares::BYTES).to_u64().unwrap_or(u64::MAX)
    }

    pub fn new(setup: &Setup, area: &Bounds) -> Result<Self, RunError> {
        let size = area.small_size().filter(|_| Self::bytes(area) <= setup.memory);
        let size = size.ok_or_else(|| setup.out_of_memory(EngineKind::Grid))?;
        let padded = size.map(|side| side as usize + MARGIN as usize);
        Ok(Self {
            squares: Squares::new(setup.rule),
            topology: setup.rule.topology(),
            planes: setup.rule.planes(),
            corner: size.map(|side| -(side / 2)),
            size,
            pitch: padded.x,
            board: vec![0; padded.x * padded.y],
            spare: vec![0; padded.x * padded.y],
            meter: setup.meter.clone(),
        })
    }

    /// Where the cell at `offset` from the board's corner is kept. It may be in the ring.
    fn index(&self, offset: Point) -> usize {
        (offset.y + 1) as usize * self.pitch + (offset.x + 1) as usize
    }

    fn fill_ring(&mut self) {
        let Point { x: width, y: height } = self.size;
        let rows = (-1..=width).flat_map(|x| [Point::new(x, -1), Point::new(x, height)]);
        let columns = (0..height).flat_map(|y| [Point::new(-1, y), Point::new(width, y)]);
        for offset in rows.chain(columns) {
            let beyond = self.topology.locate_from_corner(offset);
            let state = beyond.map_or(0, |cell| self.board[self.index(cell)]);
            let index = self.index(offset);
            self.board[index] = state;
        }
    }

    fn generation(&mut self) {
        self.fill_ring();
        let pitch = self.pitch;
        for y in (0..self.size.y as usize).step_by(2) {
            let rows = [0, 1, 2, 3].map(|row| &self.board[(y + row) * pitch..][..pitch]);
            let (upper, lower) = self.spare[(y + 1) * pitch..][..2 * pitch].split_at_mut(pitch);
            for x in (0..self.size.x as usize).step_by(2) {
                let four = |row: &[u8]| {
                    u32::from_le_bytes(*row[x..].first_chunk().expect("a row is padded"))
                };
                let middle = self.squares.middle(rows.map(four));
                upper[x + 1..x + 3].copy_from_slice(&middle[0].to_le_bytes());
                lower[x + 1..x + 3].copy_from_slice(&middle[1].to_le_bytes());
            }
        }
        std::mem::swap(&mut self.board, &mut self.spare);
    }

    fn rows(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.size.y)
            .map(|y| &self.board[self.index(Point::new(0, y))..][..self.size.x as usize])
    }
}

impl Engine for ByteGrid {
    fn kind(&self) -> EngineKind {
        EngineKind::Grid
    }

    fn load(&mut self, cells: &Cells) -> Result<(), RunError> {
        self.board.fill(0);
        for cell in cells.iter().ok_or(RunError::TooLarge(EngineKind::Grid))? {
            let index = self.index(cell.place() - self.corner);
            self.board[index] = cell.state;
        }
        Ok(())
    }

    fn step(&mut self, most: &BigUint, _: Halt<'_>) -> Result<BigUint, RunError> {
        let generations = at_most(most, (UPDATES_A_STEP / self.board.len()).max(1) as u32);
        (0..generations).for_each(|_| self.generation());
        self.meter.add(f64::from(generations) * self.board.len() as f64 * BYTE_GRID_CELL);
        Ok(generations.into())
    }

    fn cells(&mut self) -> Cells {
        let mut canvas = Canvas::new(self.planes);
        for (y, row) in (0..).zip(self.rows()) {
            canvas.paint_row(Point::new(0, y), row);
        }
        canvas.finish(&self.corner.map(BigInt::from))
    }

    fn fingerprint(&self) -> Option<u64> {
        Some(
            BuildHasherDefault::<DefaultHasher>::default()
                .hash_one(self.rows().collect::<Vec<_>>()),
        )
    }
}
