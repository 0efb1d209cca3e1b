//! The inner loop of the grid.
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

use crate::kernel::{BATCH, CacheLine, Decider, FiringRow, Kernel, Lanes, Sweep};
use crate::{Point, Topology};

/// The columns on either side of a patch's core, and so the most generations of a pass.
pub const HALO: i64 = 32;
/// The words across a patch's core.
const CORE_WORDS: usize = 7;

/// Where each cell lies in a buffer: row by row, and in a row plane by plane.
#[derive(Clone, Copy)]
pub struct RowLayout {
    pub width: i64,
    pub height: i64,
    /// In one plane of one row.
    pub words: usize,
    pub planes: usize,
    pub topology: Topology,
}

impl RowLayout {
    /// The words of one plane of a row.
    #[inline]
    pub fn row(&self, y: i64, plane: usize) -> Range<usize> {
        let start = (y as usize * self.planes + plane) * self.words;
        start..start + self.words
    }

    /// The work of one generation, in blocks of 64 x 64 cells. A patch's row is an eighth of one.
    pub fn blocks(&self) -> f64 {
        (self.words.div_ceil(CORE_WORDS) as i64 * (self.height + HALO)) as f64 / 8.0
    }

    /// The cells from (`x`, `y`) rightward, as far as a patch that starts there has use for.
    #[inline(always)]
    fn gather(&self, board: &[u64], x: i64, y: i64, plane: usize) -> CacheLine {
        if x >= 0 && x + 512 <= self.width && (0..self.height).contains(&y) {
            let words = &board[self.row(y, plane)][x as usize / 64..][..9];
            return CacheLine(std::array::from_fn(|lane| {
                words[lane] >> HALO | words[lane + 1] << HALO
            }));
        }
        self.gather_at_edge(board, x, y, plane)
    }

    fn gather_at_edge(&self, board: &[u64], x: i64, y: i64, plane: usize) -> CacheLine {
        let mut line = CacheLine::default();
        let wanted = (self.width + HALO - x).min(512);
        let mut done = 0;
        while done < wanted {
            match self.topology.locate_from_corner(Point::new(x + done, y)) {
                // Copy from there to the right edge.
                Some(from) => {
                    let count = (wanted - done).min(self.width - from.x);
                    copy_bits(&board[self.row(from.y, plane)], from.x, &mut line.0, done, count);
                    done += count;
                }
                // Left of a dead border the board may yet begin; anywhere else it has ended.
                None if x + done < 0 => done = -x,
                None => break,
            }
        }
        line
    }
}

/// Sets the bits of `to` from `at` that are set among the `count` bits of `from` at `start`.
#[inline]
pub fn copy_bits(from: &[u64], start: i64, to: &mut [u64], at: i64, count: i64) {
    let end = (at + count) as usize;
    let mut start = start as usize;
    let mut at = at as usize;
    while at < end {
        // Fill the rest of one word of `to`, from the two words of `from` that it lies across.
        let taken = (64 - at % 64).min(end - at);
        let next = from.get(start / 64 + 1).copied().unwrap_or(0);
        let bits = ((u128::from(next) << 64 | u128::from(from[start / 64])) >> (start % 64)) as u64;
        to[at / 64] |= (bits & u64::MAX >> (64 - taken)) << (at % 64);
        start += taken;
        at += taken;
    }
}

/// One pass over some whole rows of the board.
pub struct Band<'a> {
    pub layout: &'a RowLayout,
    /// The whole board.
    pub source: &'a [u64],
    /// The band's own rows of the other buffer.
    pub target: &'a mut [u64],
    /// The first of those rows.
    pub top: i64,
    pub generations: usize,
    /// Whether empty space stays empty.
    pub skip_empty: bool,
}

impl Sweep for Band<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes, K: Kernel<P>, const P: usize>(self, kernel: &K) {
        let Self { layout, source, target, top, generations, skip_empty } = self;
        let planes = kernel.planes();
        let rows = target.len() / (planes * layout.words) + 2 * generations;
        let first_y = top - generations as i64;
        let dead = layout.topology.has_border();
        let living = if dead { -first_y..layout.height - first_y } else { 0..rows as i64 };
        let mut patch = vec![CacheLine::default(); rows * planes];
        let mut values = kernel.values();
        for word in (0..layout.words).step_by(CORE_WORDS) {
            // Copy the patch out, with its halo.
            let x = word as i64 * 64 - HALO;
            let mut any = V::splat(0);
            for (index, line) in patch.iter_mut().enumerate() {
                *line = layout.gather(source, x, first_y + (index / planes) as i64, index % planes);
                any = any | V::load(line);
            }

            // Advance it. Only what lies inside a dead border may live, and the rows that have
            // spoilt are left alone.
            let mut inside = CacheLine::default();
            let columns = if dead { (-x).max(0)..(layout.width - x).min(512) } else { 0..512 };
            copy_bits(&[u64::MAX; 8], 0, &mut inside.0, columns.start, columns.end - columns.start);
            if !skip_empty || any.line() != CacheLine::default() {
                for spoilt in 1..=generations {
                    let first = living.start.max(spoilt as i64) as usize;
                    let end = living.end.min((rows - spoilt) as i64) as usize;
                    let lines = &mut patch[(first - 1) * planes..(end + 1) * planes];
                    advance_rows(kernel, lines, V::load(&inside), &mut values);
                }
            }

            // Copy the core back. The board's last word keeps no bits beyond its edge.
            let last_word = u64::MAX >> (layout.words as i64 * 64 - layout.width);
            for (row, CacheLine(line)) in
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

#[inline(always)]
fn load<V: Lanes, const P: usize>(lines: &[CacheLine]) -> [V; P] {
    let mut cells = [V::splat(0); P];
    for (plane, line) in cells.iter_mut().zip(lines) {
        *plane = V::load(line);
    }
    cells
}

/// Advances all the rows of `lines` but the first and the last, in place.
#[inline(always)]
fn advance_rows<V: Lanes, K: Kernel<P>, const P: usize>(
    kernel: &K,
    lines: &mut [CacheLine],
    inside: V,
    values: &mut [CacheLine],
) {
    let planes = kernel.planes();
    let (first, mut rest) = lines.split_at_mut(planes);
    let mut above = FiringRow::of_line(kernel, &load(first));
    while rest.len() > planes {
        // A decider decides a batch of rows before any of them changes. Without one all are a batch.
        let mut decided: &[CacheLine] = &[CacheLine([0; 8]); BATCH];
        let mut end = rest.len();
        if let Some(decider) = kernel.decider() {
            end = end.min((BATCH + 1) * planes);
            Decider::put(values, 0, above);
            for (index, row) in rest[..end].chunks_exact(planes).enumerate() {
                Decider::put(values, 1 + index, FiringRow::<V>::of_line(kernel, &load(row)));
            }
            decided = decider.decide::<V>(values);
        }

        let (mut current, later) = rest[..end].split_at_mut(planes);
        let mut here = FiringRow::of_line(kernel, &load(current));
        for (index, next) in later.chunks_exact_mut(planes).enumerate() {
            let below = FiringRow::of_line(kernel, &load(next));
            let mut cells = load(current);
            kernel.advance([above, here, below], V::load(&decided[index % BATCH]), &mut cells);
            for (line, &plane) in current.iter_mut().zip(&cells) {
                *line = (plane & inside).line();
            }
            above = here;
            here = below;
            current = next;
        }
        rest = &mut rest[end - planes..];
    }
}
