//! Where the cells of an image lie.
//!
//! Cells are squares of one size, perhaps with lines between them. Colour can change only at the
//! side of a cell or of a line, so the places where it changes give the size away.
//!
//! ```text
//!   |####|    |####|      pitch 5, with lines 1 wide and one before the first cell
//!   0    5    10   15
//! ```

use num_integer::Integer;

use super::bitmap::Bitmap;
use crate::{Axis, Point};

const THICKEST_LINE: usize = 4;
/// A square of no more pixels a side than this, alone in its image, is taken as it is.
const SMALL_SQUARE: usize = 4;
/// Each lattice that suits the edges costs a pass over the image, so only so many are tried.
const MOST_TRIALS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lattice {
    /// The pixels from one cell to the next.
    pub pitch: usize,
    /// The width of the lines between cells.
    pub line: usize,
    /// The pixels before the first cell.
    margin: usize,
}

/// The columns that differ from the one before, and the rows that do.
fn edges(bitmap: &Bitmap) -> Point<Vec<usize>> {
    let mut differs = vec![false; bitmap.size.x - 1];
    for row in bitmap.rows() {
        for (differs, (pixel, next)) in differs.iter_mut().zip(row.iter().zip(&row[1..])) {
            *differs |= pixel != next;
        }
    }
    let columns = (1..).zip(differs).filter_map(|(x, differs)| differs.then_some(x));
    let pairs = bitmap.rows().zip(bitmap.rows().skip(1));
    let rows = (1..).zip(pairs).filter_map(|(y, (row, next))| (row != next).then_some(y));
    Point::new(columns.collect(), rows.collect())
}

/// Whether the colour that is drawn with comes in patches, as cells of one pixel never do.
pub fn looks_enlarged(bitmap: &Bitmap) -> bool {
    /// The mean length of a run, across and down. A soup's is 2, and a wire's is 1 one way.
    const PATCH: u64 = 4;
    let counts = bitmap.counts();
    let mut by_count: Vec<u8> = (0..=u8::MAX).collect();
    by_count.sort_by_key(|&index| std::cmp::Reverse(counts[usize::from(index)]));
    let ink = by_count[1];
    let pixels = counts[usize::from(ink)];
    let runs = |step: usize| {
        let pairs = bitmap.pixels.iter().zip(&bitmap.pixels[step..]);
        pairs.filter(|&(&before, &pixel)| before != ink && pixel == ink).count() as u64
    };
    pixels > SMALL_SQUARE.pow(2) as u64
        && [1, bitmap.size.x].into_iter().all(|step| pixels >= PATCH * runs(step))
}

impl Lattice {
    /// Cells of `pitch` pixels a side, from the corner on.
    pub fn plain(pitch: usize) -> Self {
        Self { pitch, line: 0, margin: 0 }
    }

    /// The coarsest lattice that explains every pixel.
    pub fn of(bitmap: &Bitmap) -> Self {
        let edges = edges(bitmap);
        let Point { x: width, y: height } = bitmap.size;

        let all_edges = edges.x.iter().chain(&edges.y);
        let plain = Self::plain(all_edges.fold(width.gcd(&height), |pitch, edge| pitch.gcd(edge)));

        // One small square, or nothing at all, says nothing about the size of a cell.
        let like_first = bitmap.pixels.iter().filter(|&&pixel| pixel == bitmap.pixels[0]).count();
        let shape = like_first.min(bitmap.pixels.len() - like_first);
        if shape <= plain.pitch.min(SMALL_SQUARE).pow(2) {
            return Self::plain(1);
        }

        // With lines, the cells may be larger than that. A line is at most a quarter of the pitch.
        let with_pitch = |pitch: usize| {
            let lines = 1..=THICKEST_LINE.min(pitch / 4);
            lines.flat_map(move |line| [0, line].map(|margin| Self { pitch, line, margin }))
        };
        let suits = |lattice: &Self| {
            Axis::BOTH.iter().all(|&axis| lattice.suits(&edges[axis], bitmap.size[axis]))
        };
        let mut lined = (plain.pitch + 1..=width.min(height))
            .rev()
            .flat_map(with_pitch)
            .filter(suits)
            .take(MOST_TRIALS);
        lined.find(|lattice| lattice.has_even_lines(bitmap)).unwrap_or(plain)
    }

    /// How far a pixel is from the start of its cell. From `pitch - line` on, it is in a line.
    fn phase(&self, pixel: usize) -> usize {
        (pixel + self.pitch - self.margin) % self.pitch
    }

    fn suits(&self, edges: &[usize], length: usize) -> bool {
        let is_side = |&pixel: &usize| [0, self.pitch - self.line].contains(&self.phase(pixel));
        is_side(&length) && edges.iter().all(is_side)
    }

    fn has_even_lines(&self, bitmap: &Bitmap) -> bool {
        let is_line = |pixel: usize| self.phase(pixel) >= self.pitch - self.line;
        let line_columns: Vec<usize> = (0..bitmap.size.x).filter(|&x| is_line(x)).collect();
        let Some(&first) = line_columns.first() else { return false };
        let colour = bitmap.pixels[first];
        bitmap.rows().enumerate().all(|(y, row)| match is_line(y) {
            true => row.iter().all(|&pixel| pixel == colour),
            false => line_columns.iter().all(|&x| row[x] == colour),
        })
    }

    /// The colour in the middle of each cell, as a bitmap with a pixel a cell.
    pub fn sample(&self, mut bitmap: Bitmap) -> Bitmap {
        let middle = self.margin + (self.pitch - self.line - 1) / 2;
        let middles = |length: usize| (middle.min(length - 1)..length).step_by(self.pitch);
        let size = bitmap.size.map(|length| middles(length).count());
        let mut kept = 0;
        for y in middles(bitmap.size.y) {
            for x in middles(bitmap.size.x) {
                bitmap.pixels[kept] = bitmap.pixels[y * bitmap.size.x + x];
                kept += 1;
            }
        }
        bitmap.pixels.truncate(kept);
        bitmap.pixels.shrink_to_fit();
        Bitmap { size, ..bitmap }
    }
}
