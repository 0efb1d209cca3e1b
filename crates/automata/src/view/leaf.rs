//! A leaf as pixels of 1 x 1 to 16 x 16 cells.
//!
//! Cells are counted a row at a time, in one field of a word for each pixel. For their states, a
//! row of bits is spread into a byte for each cell.

use std::ops::Range;

use super::Pixel;
use crate::cells::{LEAF, Rows, occupied};

/// A byte for each cell of a row.
type Bytes = [u8; LEAF];

/// Byte `i` of entry `n` is bit `i` of `n`.
static SPREAD: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut at = 0;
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
pub struct LeafPixels<'a> {
    /// From the first of them, in rows of `width`.
    pub pixels: &'a mut [Pixel],
    pub width: usize,
    /// Which of the leaf's pixels they are.
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

impl LeafPixels<'_> {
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

/// The pixel over `count` of `area` cells, as if they were in state 1.
const fn pixel(count: u32, area: u32) -> Pixel {
    Pixel { state: (count > 0) as u8, cover: ((count * 255 + area / 2) / area) as u8 }
}

/// Each field of `SIDE` bits becomes the number of bits that were set in it.
#[inline(always)]
fn field_counts<const SIDE: usize>(row: u32) -> u32 {
    (0..SIDE.ilog2()).fold(row, |sums, step| {
        let width = 1 << step;
        (sums & even_fields(width)) + (sums >> width & even_fields(width))
    })
}

const fn even_fields(width: usize) -> u32 {
    u32::MAX / ((1 << width) + 1)
}

/// The pixels over `rows`, as if every cell were in state 1.
#[inline(always)]
fn shaded<const SIDE: usize, const N: usize>(rows: &[u32; SIDE]) -> [Pixel; N] {
    let mut line = [Pixel::default(); N];
    if SIDE == 1 {
        for (pixel, bit) in line.iter_mut().zip(weighted_sum([(rows[0], 1)].into_iter())) {
            *pixel = Pixel { state: bit, cover: bit.wrapping_neg() };
        }
        return line;
    }
    // Even and odd fields are summed apart, which leaves each the room of two.
    let [even, odd] = rows.iter().fold([0; 2], |[even, odd], &row| {
        let counts = field_counts::<SIDE>(row);
        [even + (counts & even_fields(SIDE)), odd + (counts >> SIDE & even_fields(SIDE))]
    });
    let shades = &const {
        let mut shades = [pixel(0, 1); 257];
        let mut count = 0;
        while count <= SIDE * SIDE {
            shades[count] = pixel(count as u32, (SIDE * SIDE) as u32);
            count += 1;
        }
        shades
    };
    for (index, pair) in line.as_chunks_mut::<2>().0.iter_mut().enumerate() {
        let shade =
            |sums: u32| shades[(sums >> (2 * SIDE * index) & u32::MAX >> (32 - 2 * SIDE)) as usize];
        *pair = [shade(even), shade(odd)];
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
