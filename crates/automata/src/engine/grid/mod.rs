//! A finite board as plain rows of bits, in two buffers that take turns.

mod pass;

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use plansza_host::{Pool, Slab};

use self::pass::{Band, HALO, RowLayout, copy_bits};
use super::work::{GRID_GENERATION, STEP, WorkMeter};
use super::{Engine, EngineKind, Halt, RunError, Setup, at_most};
use crate::cells::{Canvas, Counted, LEAF, Rows};
use crate::kernel::Stepper;
use crate::{Bounds, Cell, Cells, Point, Topology};

/// The core rows of a one-plane patch. With its halo it takes 24 KiB.
const CORE_ROWS: usize = 320;
/// Below this many cell updates, about 50 µs, waking other threads costs more than it saves.
const WORTH_SHARING: u64 = 1 << 23;

pub struct Grid {
    stepper: Stepper,
    pool: Arc<Pool>,
    meter: WorkMeter,
    layout: RowLayout,
    corner: Point<BigInt>,
    skip_empty: bool,
    longest_stride: u32,
    board: Slab<u64>,
    spare: Slab<u64>,
}

impl Grid {
    /// The memory that a board of this size takes.
    pub fn bytes(area: &Bounds, planes: usize) -> u64 {
        ((&area.width + 63u32) / 64u32 * &area.height * (planes * 16)).to_u64().unwrap_or(u64::MAX)
    }

    /// The work for one generation of one cell of a large board.
    pub fn work_for_a_cell(stepper: &Stepper) -> f64 {
        /// Of a block's 64 x 64 cells, an eighth is halo.
        const CELLS_A_BLOCK: f64 = 64.0 * 56.0;
        GRID_GENERATION * stepper.effort() / CELLS_A_BLOCK
    }

    /// An empty board over `area`, which has the size and the edges of `topology`.
    pub fn new(
        setup: &Setup,
        stepper: Stepper,
        area: &Bounds,
        topology: Topology,
    ) -> Result<Self, RunError> {
        let out_of_memory = || setup.out_of_memory(EngineKind::Grid);
        let planes = stepper.planes();
        let fits = Self::bytes(area, planes) <= setup.memory;
        let Point { x: width, y: height } =
            area.small_size().filter(|_| fits).ok_or_else(out_of_memory)?;
        let layout =
            RowLayout { width, height, words: (width as usize).div_ceil(64), planes, topology };
        let buffer = || Slab::zeroed(layout.row(height, 0).start).map_err(|_| out_of_memory());
        Ok(Self {
            stepper,
            pool: Arc::clone(&setup.pool),
            meter: setup.meter.clone(),
            layout,
            corner: area.corner(),
            skip_empty: !setup.rule.fills_the_void(),
            longest_stride: setup.longest_stride((width * height) as u64 * planes as u64),
            board: buffer()?,
            spare: buffer()?,
        })
    }

    /// Adds a leaf at a place from the corner. What overhangs the board must be empty.
    pub fn add_leaf(&mut self, Point { x, y }: Point, leaf: &[Rows]) {
        let start = x.max(0);
        let end = (x + LEAF as i64).min(self.layout.width);
        for (plane, rows) in leaf.iter().enumerate() {
            for (y, &row) in (y..).zip(rows).filter(|&(_, &row)| row != 0) {
                let to = &mut self.board[self.layout.row(y, plane)];
                copy_bits(&[row.into()], start - x, to, start, end - start);
            }
        }
    }

    /// Paints the cells, with the board's corner at `corner`.
    pub fn paint(&self, canvas: &mut Canvas, corner: Point) {
        let RowLayout { height, words, planes, .. } = self.layout;
        for top in (0..height).step_by(LEAF) {
            let count = LEAF.min((height - top) as usize);
            for word in 0..words {
                for plane in 0..planes {
                    let mut rows = [0; LEAF];
                    for (row, y) in rows[..count].iter_mut().zip(top..) {
                        *row = self.board[self.layout.row(y, plane).start + word];
                    }
                    canvas.paste(
                        corner.x + word as i64 * 64,
                        corner.y + top,
                        plane,
                        &rows[..count],
                    );
                }
            }
        }
    }

    /// How far from the corner `place` is, if it is on the board.
    fn offset_of(&self, place: &Point<BigInt>) -> Option<Point> {
        let RowLayout { width, height, .. } = self.layout;
        let is_on_board = |at: &Point| (0..width).contains(&at.x) && (0..height).contains(&at.y);
        place.small_step_from(&self.corner).filter(is_on_board)
    }

    /// The word that holds one plane of the cell at `offset`.
    fn word_of(&self, offset: Point, plane: usize) -> usize {
        self.layout.row(offset.y, plane).start + offset.x as usize / 64
    }

    /// One pass, of at most 32 generations.
    pub fn advance(&mut self, generations: u32) {
        let Self { stepper, pool, meter, layout, skip_empty, board, spare, .. } = self;
        let updates = (layout.width * layout.height) as u64 * u64::from(generations);
        pool.run(updates >= WORTH_SHARING, |sharing| {
            // Cut the board into bands that fit the cache, and as many for each thread.
            let height = layout.height as usize;
            let tallest = (CORE_ROWS / layout.planes).max(2 * HALO as usize);
            let bands = height.div_ceil(tallest).next_multiple_of(sharing.threads());
            let rows = height.div_ceil(bands);
            sharing.for_each_chunk(spare, rows * layout.planes * layout.words, |band, target| {
                stepper.run(Band {
                    layout,
                    source: board,
                    target,
                    top: (band * rows) as i64,
                    generations: generations as usize,
                    skip_empty: *skip_empty,
                });
            });
            let blocks = layout.blocks() * f64::from(generations);
            meter
                .add(STEP + blocks * GRID_GENERATION * stepper.effort() / sharing.threads() as f64);
        });
        std::mem::swap(board, spare);
    }

    /// The stride for a run of `most` generations.
    pub fn stride(most: &BigUint) -> u32 {
        at_most(most, HALO as u32)
    }
}

impl Engine for Grid {
    fn kind(&self) -> EngineKind {
        EngineKind::Grid
    }

    fn load(&mut self, cells: &Cells) -> Result<(), RunError> {
        self.board.fill(0);
        let leaves = cells.placed_leaves(&self.corner, u64::MAX);
        for placed in leaves.ok_or(RunError::TooLarge(EngineKind::Grid))? {
            self.add_leaf(placed.corner, cells.nodes.leaf(placed.id));
        }
        Ok(())
    }

    fn step(&mut self, most: &BigUint, _: Halt<'_>) -> Result<BigUint, RunError> {
        let generations = Self::stride(most).min(self.longest_stride);
        self.advance(generations);
        Ok(generations.into())
    }

    fn cells(&mut self) -> Cells {
        // A copy of a large board takes the room of the spare buffer, whose pages go back.
        const LARGE: usize = 1 << 20;
        if self.spare.len() >= LARGE
            && let Ok(untouched) = Slab::zeroed(self.spare.len())
        {
            self.spare = untouched;
        }
        let mut canvas = Canvas::new(self.layout.planes);
        self.paint(&mut canvas, Point::default());
        canvas.finish(&self.corner)
    }

    fn count(&self, counted: Counted) -> Option<u64> {
        let in_row =
            |y| counted.among(self.layout.planes, |plane| &self.board[self.layout.row(y, plane)]);
        Some((0..self.layout.height).map(in_row).sum())
    }

    fn state(&self, place: &Point<BigInt>) -> Option<u8> {
        let Some(offset) = self.offset_of(place) else { return Some(0) };
        let bit = |plane| (self.board[self.word_of(offset, plane)] >> (offset.x % 64) & 1) as u8;
        Some((0..self.layout.planes).rfold(0, |state, plane| state << 1 | bit(plane)))
    }

    fn set(&mut self, cells: &[Cell]) -> bool {
        for cell in cells {
            let Some(offset) = self.offset_of(&Point::big(cell.x, cell.y)) else { continue };
            for plane in 0..self.layout.planes {
                let word = self.word_of(offset, plane);
                self.board[word] &= !(1 << (offset.x % 64));
                self.board[word] |= u64::from(cell.state >> plane & 1) << (offset.x % 64);
            }
        }
        true
    }

    fn fingerprint(&self) -> Option<u64> {
        let mix = |hash: u64, word: u64| {
            (hash.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        // Four chains, so that the multiplications overlap.
        let (quads, rest) = self.board.as_chunks::<4>();
        let chains = quads
            .iter()
            .fold([0; 4], |chains, quad| std::array::from_fn(|i| mix(chains[i], quad[i])));
        Some(chains.iter().chain(rest).copied().fold(0, mix))
    }
}
