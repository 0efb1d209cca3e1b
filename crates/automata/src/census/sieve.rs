//! Parting ash of period 2 into clumps that cannot affect each other.
//!
//! The *envelope* is the cells that are alive in either phase. A clump is a part of it whose cells are
//! linked by steps of up to two in each direction. Most clumps are one common object, and nearly
//! all have been seen before, so the census looks them up by their shape.

use super::dish::{Dish, Moment};
use super::shape::{Area, Shape};
use crate::Point;

/// Empty cells round the ash, so that a word can be read from anywhere near it.
const MARGIN: Point = Point::new(64, 3);
/// Ash that spans more cells than this is left to tracing.
const LARGEST_AREA: i64 = 1 << 24;
/// A clump is followed in a window of 64 columns. Its first cell lies at least so many bytes into that.
const LEAD: usize = 3;
/// A clump in these columns of the window may go on beyond it.
const EDGES: u64 = 0b11 | 0b11 << 62;

/// Two bitmaps, row by row, with bit 0 of each byte leftmost.
#[derive(Default)]
pub struct Sieve {
    cells: Vec<u8>,
    envelope: Vec<u8>,
    /// The bytes in a row.
    stride: usize,
    /// The rows of the clump at hand.
    clump: Vec<u64>,
    shape: Shape,
}

fn word_at(bitmap: &[u8], at: usize) -> u64 {
    u64::from_le_bytes(bitmap[at..][..8].try_into().expect("these are eight bytes"))
}

fn change_word(bitmap: &mut [u8], at: usize, change: impl FnOnce(u64) -> u64) {
    let word = change(word_at(bitmap, at));
    bitmap[at..][..8].copy_from_slice(&word.to_le_bytes());
}

impl Sieve {
    /// Gives `take` the shape that each clump had before a last step of one generation. If
    /// some clump is too large, it says so by `false`, perhaps after giving others.
    pub fn sift(&mut self, dish: &Dish, mut take: impl FnMut(&Shape)) -> bool {
        if !self.load(dish) {
            return false;
        }
        for at in (0..self.envelope.len()).step_by(8) {
            while let word @ 1.. = word_at(&self.envelope, at) {
                let column = word.trailing_zeros() as usize;
                let window = at + column / 8 - LEAD;
                self.follow_clump(window, 1 << (8 * LEAD + column % 8));
                if self.clump.iter().any(|row| row & EDGES != 0) {
                    return false;
                }
                for (y, row) in self.clump.iter_mut().enumerate() {
                    let at = window + y * self.stride;
                    change_word(&mut self.envelope, at, |word| word & !*row);
                    *row &= word_at(&self.cells, at);
                }
                self.shape.set_trimmed(&self.clump);
                take(&self.shape);
            }
        }
        true
    }

    fn load(&mut self, dish: &Dish) -> bool {
        let reach = dish.panels.reach();
        if reach == Area::NOWHERE {
            self.envelope.clear();
            return true;
        }
        let start = (reach.start - MARGIN).map(|at| at & !7);
        let size = Area { start, end: reach.end + MARGIN }.size();
        if size.x * size.y > LARGEST_AREA {
            return false;
        }
        self.stride = (size.x as usize).div_ceil(64) * 8;
        for bitmap in [&mut self.cells, &mut self.envelope] {
            bitmap.clear();
            bitmap.resize(self.stride * size.y as usize, 0);
        }
        for (moment, bitmap) in
            [(Moment::LastStep, &mut self.cells), (Moment::Now, &mut self.envelope)]
        {
            dish.for_each_band(moment, |corner, rows| {
                let Point { x, y } = (corner - start).map(|at| at as usize);
                for (y, row) in (y..).zip(rows) {
                    change_word(bitmap, y * self.stride + x / 8, |word| word | row << (x % 8));
                }
            });
        }
        self.envelope.iter_mut().zip(&self.cells).for_each(|(either, first)| *either |= first);
        true
    }

    /// Grows a clump from its first cell, the `seed` in the top row of a `window`. No row above that
    /// has any cells left.
    fn follow_clump(&mut self, window: usize, seed: u64) {
        let spread = |cells: u64| {
            let beside = cells | cells << 1 | cells >> 1;
            beside | beside << 1 | beside >> 1
        };
        // Two empty rows are kept below it, into which it may grow.
        self.clump.clear();
        self.clump.extend([seed, 0, 0]);
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            let mut y = 0;
            while y < self.clump.len() {
                let near = &self.clump[y.saturating_sub(2)..self.clump.len().min(y + 3)];
                let reached = spread(near.iter().fold(0, |all, row| all | row));
                let row = reached & word_at(&self.envelope, window + y * self.stride);
                if row != self.clump[y] {
                    has_grown = true;
                    self.clump[y] = row;
                    self.clump.resize(self.clump.len().max(y + 3), 0);
                }
                y += 1;
            }
        }
    }
}
