//! A leaf as pixels of 1 x 1 to 16 x 16 cells.
//!
//! A row of bits is spread into a byte for each cell. The rows under a row of pixels are added
//! up in that form, eight cells to a word, and then neighbouring bytes are.

use std::ops::Range;

use super::Pixel;
use crate::cells::{LEAF, Rows, occupied};

/// A byte for each cell of a row.
type Bytes = [u8; LEAF];

/// Byte `i` of entry `n` is bit `i` of `n`.
static SPREAD: [[u8; 8]; 256] = {
    let (mut table, mut at) = ([[0; 8]; 256], 0);
    while at < 256 * 8 {
        table[at / 8][at % 8] = ((at / 8) >> (at % 8) & 1) as u8;
        at += 1;
    }
    table
};

/// For each cell, the sum of its bit in each row times the row's weight. None may pass 255.
#[inline(always)]
fn weighted_sum(rows: impl Iterator<Item = (u32, u64)>) -> Bytes {
    let sums = rows.fold([0u64; 4], |sums, (row, weight)| {
        let spread = row.to_le_bytes().map(|byte| u64::from_ne_bytes(SPREAD[usize::from(byte)]));
        std::array::from_fn(|word| sums[word] + spread[word] * weight)
    });
    bytemuck::cast(sums)
}

/// Where the visible pixels of a leaf go.
pub struct Target<'a> {
    /// From the first of them, in rows of `width`.
    pub pixels: &'a mut [Pixel],
    pub width: usize,
    /// Which of the leaf's pixels they are.
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

impl Target<'_> {
    pub fn paint(self, leaf: &[Rows], zoom: u32) {
        match zoom {
            0 => self.paint_in::<1, 32>(leaf),
            1 => self.paint_in::<2, 16>(leaf),
            2 => self.paint_in::<4, 8>(leaf),
            3 => self.paint_in::<8, 4>(leaf),
            _ => self.paint_in::<16, 2>(leaf),
        }
    }

    /// Paints `N` x `N` pixels of `SIDE` x `SIDE` cells.
    fn paint_in<const SIDE: usize, const N: usize>(self, leaf: &[Rows]) {
        let merged: Rows;
        let any = if let [only] = leaf {
            only
        } else {
            merged = std::array::from_fn(|y| occupied(leaf, y));
            &merged
        };
        for (index, row) in self.rows.enumerate() {
            let rows = &any.as_chunks::<SIDE>().0[row];
            if *rows == [0; SIDE] {
                continue;
            }
            let mut line = shaded::<SIDE, N>(rows);
            if leaf.len() > 1 {
                let states = lowest_states(leaf, row * SIDE..(row + 1) * SIDE);
                for (pixel, states) in line.iter_mut().zip(states.as_chunks::<SIDE>().0) {
                    pixel.state = states.iter().copied().fold(u8::MAX, u8::min).wrapping_add(1);
                }
            }
            let target = &mut self.pixels[index * self.width..][..self.columns.len()];
            match <&mut [Pixel; N]>::try_from(&mut *target) {
                Ok(whole) => *whole = line,
                Err(_) => target.copy_from_slice(&line[self.columns.clone()]),
            }
        }
    }
}

/// The pixels over `rows`, as if every cell were in state 1.
#[inline(always)]
fn shaded<const SIDE: usize, const N: usize>(rows: &[u32; SIDE]) -> [Pixel; N] {
    let columns = weighted_sum(rows.iter().map(|&row| (row, 1)));
    let area = (SIDE * SIDE) as u16;
    let mut line = [Pixel::default(); N];
    for (pixel, columns) in line.iter_mut().zip(columns.as_chunks::<SIDE>().0) {
        let count: u16 = columns.iter().copied().map(u16::from).sum();
        *pixel =
            Pixel { state: u8::from(count > 0), cover: ((count * 255 + area / 2) / area) as u8 };
    }
    line
}

/// For each column, one less than its lowest state. An empty one wraps round to be the highest.
#[inline(always)]
fn lowest_states(leaf: &[Rows], rows: Range<usize>) -> Bytes {
    rows.fold([u8::MAX; LEAF], |lowest, y| {
        let states = weighted_sum((0..).zip(leaf).map(|(plane, rows)| (rows[y], 1 << plane)));
        std::array::from_fn(|x| lowest[x].min(states[x].wrapping_sub(1)))
    })
}
