//! A finite board as plain rows of bits.
//!
//! One pass advances the board by up to 32 generations, from one buffer into another. It works on
//! patches that fit the first-level cache: each is copied out with a halo, advanced in place while
//! the halo spoils from the outside in, and its core copied back.
//!
//! ```text
//!     |<- 32 ->|<------- 448 ------->|<- 32 ->|      one row of a patch is one vector
//!     +--------+---------------------+--------+
//!     |  halo: one row for each generation    |
//!     |        +---------------------+        |      only the copying knows of edges, so any
//!     |        |        core         |        |      size and any wrapping run at one speed
//! ```

use std::ops::Range;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use plansza_host::Slab;
use rayon::prelude::*;

use super::{Engine, EngineKind, Halt, RunError, Setup, Workers, at_most};
use crate::cells::{Canvas, LEAF, Rows};
use crate::geometry::Point;
use crate::kernel::{Kernel, Lanes, Line, Row, Stepper, Sweep};
use crate::{Bounds, Cells, Edges, Topology};

const HALO: i64 = 32;
const CORE_WORDS: usize = 7;
/// The core rows of a one-plane patch. With its halo it takes 24 KiB.
const CORE_ROWS: usize = 320;
/// Below this many cell updates, about 50 µs, waking other threads costs more than it saves.
const WORTH_SHARING: u64 = 1 << 23;

/// Where each cell lies in a buffer: row by row, and in a row plane by plane.
#[derive(Clone, Copy)]
struct Layout {
    width: i64,
    height: i64,
    /// In one plane of one row.
    words: usize,
    planes: usize,
    topology: Topology,
}

impl Layout {
    fn row(&self, y: i64, plane: usize) -> Range<usize> {
        let start = (y as usize * self.planes + plane) * self.words;
        start..start + self.words
    }

    /// The cell of a joined board that (`x`, `y`) is another name for.
    fn wrap(&self, mut x: i64, mut y: i64) -> (i64, i64) {
        let [across, down] = self.topology.shift();
        while !(0..self.width).contains(&x) || !(0..self.height).contains(&y) {
            (x, y) = (x + across * y.div_euclid(self.height), y.rem_euclid(self.height));
            (x, y) = (x.rem_euclid(self.width), y + down * x.div_euclid(self.width));
        }
        (x, y)
    }

    /// The cells from (`x`, `y`) rightward, as far as a patch that starts there has use for.
    #[inline(always)]
    fn gather(&self, board: &[u64], x: i64, y: i64, plane: usize) -> Line {
        if x >= 0 && x + 512 <= self.width && (0..self.height).contains(&y) {
            let words = &board[self.row(y, plane)][x as usize / 64..][..9];
            return Line(std::array::from_fn(|lane| words[lane] >> HALO | words[lane + 1] << HALO));
        }
        self.gather_at_edge(board, x, y, plane)
    }

    fn gather_at_edge(&self, board: &[u64], x: i64, y: i64, plane: usize) -> Line {
        let mut line = Line::default();
        let wanted = (self.width + HALO - x).min(512);
        if self.topology.edges() == Edges::Joined {
            let mut done = 0;
            while done < wanted {
                let (x, y) = self.wrap(x + done, y);
                let count = (wanted - done).min(self.width - x);
                copy_bits(&board[self.row(y, plane)], x, &mut line.0, done, count);
                done += count;
            }
        } else if (0..self.height).contains(&y) {
            let (start, end) = (x.max(0), (x + 512).min(self.width));
            copy_bits(&board[self.row(y, plane)], start, &mut line.0, start - x, end - start);
        }
        line
    }
}

/// Sets the bits of `to` from `at` that are set among the `count` bits of `from` at `start`.
#[inline]
fn copy_bits(from: &[u64], start: i64, to: &mut [u64], at: i64, count: i64) {
    let (mut start, mut at, end) = (start as usize, at as usize, (at + count) as usize);
    while at < end {
        let taken = (64 - at % 64).min(end - at);
        let next = from.get(start / 64 + 1).copied().unwrap_or(0);
        let bits = ((u128::from(next) << 64 | u128::from(from[start / 64])) >> (start % 64)) as u64;
        to[at / 64] |= (bits & u64::MAX >> (64 - taken)) << (at % 64);
        (start, at) = (start + taken, at + taken);
    }
}

/// One pass over some whole rows of the board.
struct Band<'a> {
    layout: &'a Layout,
    source: &'a [u64],
    target: &'a mut [u64],
    top: i64,
    generations: usize,
    skip_empty: bool,
}

impl Sweep for Band<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes, K: Kernel<P>, const P: usize>(self, kernel: &K) {
        let Self { layout, source, target, top, generations, skip_empty } = self;
        let planes = kernel.planes();
        let rows = target.len() / (planes * layout.words) + 2 * generations;
        let first_y = top - generations as i64;
        let dead = layout.topology.edges() == Edges::Dead;
        let living = if dead { -first_y..layout.height - first_y } else { 0..rows as i64 };
        let mut patch = vec![Line::default(); rows * planes];
        let mut scratch = bytemuck::Zeroable::zeroed();
        for word in (0..layout.words).step_by(CORE_WORDS) {
            let x = word as i64 * 64 - HALO;
            let mut any = V::splat(0);
            for (index, line) in patch.iter_mut().enumerate() {
                *line = layout.gather(source, x, first_y + (index / planes) as i64, index % planes);
                any = any | V::load(line);
            }
            let mut inside = Line::default();
            let columns = if dead { (-x).max(0)..(layout.width - x).min(512) } else { 0..512 };
            copy_bits(&[u64::MAX; 8], 0, &mut inside.0, columns.start, columns.end - columns.start);
            if !skip_empty || any.line() != Line::default() {
                for spoilt in 1..=generations {
                    let first = living.start.max(spoilt as i64) as usize;
                    let end = living.end.min((rows - spoilt) as i64) as usize;
                    let lines = &mut patch[(first - 1) * planes..(end + 1) * planes];
                    advance_rows(kernel, lines, V::load(&inside), &mut scratch);
                }
            }
            let last_word = u64::MAX >> (layout.words as i64 * 64 - layout.width);
            for (row, Line(line)) in
                target.chunks_exact_mut(layout.words).zip(&patch[generations * planes..])
            {
                let core: [u64; CORE_WORDS] =
                    std::array::from_fn(|lane| line[lane] >> HALO | line[lane + 1] << HALO);
                if word + CORE_WORDS < layout.words {
                    row[word..word + CORE_WORDS].copy_from_slice(&core);
                } else {
                    row[word..].copy_from_slice(&core[..layout.words - word]);
                    row[layout.words - 1] &= last_word;
                }
            }
        }
    }
}

/// Advances all the rows of `lines` but the first and the last, in place.
#[inline(always)]
fn advance_rows<V: Lanes, K: Kernel<P>, const P: usize>(
    kernel: &K,
    lines: &mut [Line],
    inside: V,
    scratch: &mut K::Scratch<V>,
) {
    #[inline(always)]
    fn load<V: Lanes, const P: usize>(lines: &[Line]) -> [V; P] {
        let mut cells = [V::splat(0); P];
        for (plane, line) in cells.iter_mut().zip(lines) {
            *plane = V::load(line);
        }
        cells
    }
    let mut rows = lines.chunks_exact_mut(kernel.planes());
    let (Some(first), Some(mut current)) = (rows.next(), rows.next()) else { return };
    let mut above = Row::of_line(kernel.firing(&load(first)));
    let mut here = Row::of_line(kernel.firing(&load(current)));
    for next in rows {
        let below = Row::of_line(kernel.firing(&load(next)));
        let mut cells = load(current);
        kernel.advance([above, here, below], &mut cells, scratch);
        for (line, &plane) in current.iter_mut().zip(&cells) {
            *line = (plane & inside).line();
        }
        (above, here, current) = (here, below, next);
    }
}

pub struct Grid {
    stepper: Stepper,
    workers: Arc<Workers>,
    layout: Layout,
    corner: Point,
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

    /// An empty board over `area`, with the edges of `topology`.
    pub fn new(
        setup: &Setup,
        stepper: Stepper,
        area: &Bounds,
        topology: Topology,
    ) -> Result<Self, RunError> {
        let out_of_memory = || setup.out_of_memory(EngineKind::Grid);
        let planes = stepper.planes();
        let fits = Self::bytes(area, planes) <= setup.memory;
        let (width, height) = area.small_size().filter(|_| fits).ok_or_else(out_of_memory)?;
        let layout =
            Layout { width, height, words: (width as usize).div_ceil(64), planes, topology };
        let buffer = || Slab::zeroed(layout.row(height, 0).start).map_err(|_| out_of_memory());
        Ok(Self {
            stepper,
            workers: Arc::clone(&setup.workers),
            layout,
            corner: area.corner(),
            skip_empty: !setup.rule.fills_the_void(),
            longest_stride: setup.longest_stride((width * height) as u64 * planes as u64),
            board: buffer()?,
            spare: buffer()?,
        })
    }

    /// Adds a leaf at (`x`, `y`) from the corner. What overhangs the board must be empty.
    pub fn add_leaf(&mut self, x: i64, y: i64, leaf: &[Rows]) {
        let (start, end) = (x.max(0), (x + LEAF as i64).min(self.layout.width));
        for (plane, rows) in leaf.iter().enumerate() {
            for (y, &row) in (y..).zip(rows).filter(|row| *row.1 != 0) {
                let to = &mut self.board[self.layout.row(y, plane)];
                copy_bits(&[row.into()], start - x, to, start, end - start);
            }
        }
    }

    /// Paints the cells, or at least those in `area`, with the corner at (`x`, `y`).
    pub fn paint(&self, canvas: &mut Canvas, x: i64, y: i64, area: Option<&Bounds>) {
        let Layout { width, height, planes, .. } = self.layout;
        let within = |place: &Point| {
            let clamp =
                |offset: BigInt, end: i64| offset.clamp(0.into(), end.into()).to_i64().unwrap_or(0);
            (clamp(&place.x - &self.corner.x, width), clamp(&place.y - &self.corner.y, height))
        };
        let ((left, top), (right, bottom)) = area.map_or(((0, 0), (width, height)), |area| {
            (within(&area.corner()), within(&area.end()))
        });
        for top in (top..bottom).step_by(LEAF) {
            let count = LEAF.min((height - top) as usize);
            for word in left as usize / 64..(right as usize).div_ceil(64) {
                for plane in 0..planes {
                    let mut rows = [0; LEAF];
                    for (row, y) in rows[..count].iter_mut().zip(top..) {
                        *row = self.board[self.layout.row(y, plane).start + word];
                    }
                    canvas.paste(x + word as i64 * 64, y + top, plane, &rows[..count]);
                }
            }
        }
    }

    /// One pass, of at most 32 generations.
    pub fn advance(&mut self, generations: u32) {
        let Self { stepper, workers, layout, skip_empty, board, spare, .. } = self;
        let updates = (layout.width * layout.height) as u64 * u64::from(generations);
        workers.run(updates >= WORTH_SHARING, |shared| {
            let height = layout.height as usize;
            let bands = height.div_ceil((CORE_ROWS / layout.planes).max(2 * HALO as usize));
            let rows =
                height.div_ceil(bands.next_multiple_of(if shared { workers.threads() } else { 1 }));
            let run = |(index, target): (usize, &mut [u64])| {
                let (top, generations) = ((index * rows) as i64, generations as usize);
                stepper.run(Band {
                    layout,
                    source: board,
                    target,
                    top,
                    generations,
                    skip_empty: *skip_empty,
                });
            };
            let words = rows * layout.planes * layout.words;
            if shared {
                spare.par_chunks_mut(words).with_max_len(1).enumerate().for_each(run);
            } else {
                spare.chunks_mut(words).enumerate().for_each(run);
            }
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
            self.add_leaf(placed.x, placed.y, cells.nodes.leaf(placed.id));
        }
        Ok(())
    }

    fn step(&mut self, most: &BigUint, _: Halt<'_>) -> Result<BigUint, RunError> {
        let generations = Self::stride(most).min(self.longest_stride);
        self.advance(generations);
        Ok(generations.into())
    }

    fn cells(&mut self, area: Option<&Bounds>) -> Cells {
        // A copy of a large board takes the room of the spare buffer, whose pages go back.
        const LARGE: usize = 1 << 20;
        if area.is_none()
            && self.spare.len() >= LARGE
            && let Ok(untouched) = Slab::zeroed(self.spare.len())
        {
            self.spare = untouched;
        }
        let mut canvas = Canvas::new(self.layout.planes);
        self.paint(&mut canvas, 0, 0, area);
        canvas.finish(&self.corner)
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
