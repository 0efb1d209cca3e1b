//! Transposing bytes, sixteen by sixteen.

use fearless_simd::prelude::*;
use fearless_simd::u8x16;
use plansza_host::prefetch;

/// The side of a tile.
pub const TILE: usize = 16;

pub type TileRow = [u8; TILE];

/// The first line of a slice that is long enough.
#[inline(always)]
pub fn line(bytes: &[u8]) -> &TileRow {
    bytes.first_chunk().expect("blocks are padded")
}

/// The columns of the tile whose lines `line` gives.
#[inline(always)]
pub fn transposed<'a, S: Simd>(simd: S, line: impl Fn(usize) -> &'a TileRow) -> [u8x16<S>; TILE] {
    let mut tile = [u8x16::splat(simd, 0); TILE];
    for (index, vector) in tile.iter_mut().enumerate() {
        *vector = u8x16::load_array_ref(simd, line(index));
    }
    // A perfect shuffle rotates the eight bits of a byte's place by one; four swap the halves.
    shuffled(shuffled(shuffled(shuffled(tile))))
}

#[inline(always)]
fn shuffled<S: Simd>(tile: [u8x16<S>; TILE]) -> [u8x16<S>; TILE] {
    let mut next = tile;
    for index in 0..TILE / 2 {
        let upper = tile[index];
        let lower = tile[index + TILE / 2];
        next[2 * index] = upper.zip_low(lower);
        next[2 * index + 1] = upper.zip_high(lower);
    }
    next
}

/// The shape of a matrix that is to be transposed, and how it and its transpose are laid out.
pub struct Transposition {
    pub height: usize,
    pub width: usize,
    /// The distance between the starts of two rows, in the source and in the target.
    pub source_stride: usize,
    pub target_stride: usize,
}

/// Copies a matrix into its transpose. `source` has a line to spare at its end.
#[inline(always)]
pub fn transpose<S: Simd>(simd: S, shape: Transposition, source: &[u8], target: &mut [u8]) {
    let Transposition { height, width, source_stride, target_stride } = shape;
    // Squares this large use whole cache lines on both sides. The processor cannot follow so
    // many rows by itself, so each square asks for the lines of the next.
    const SQUARE: usize = 8 * TILE;
    for top in (0..height).step_by(SQUARE) {
        for left in (0..width).step_by(SQUARE) {
            let bottom = height.min(top + SQUARE);
            let right = width.min(left + SQUARE);
            for left in (left..right).step_by(TILE) {
                let part = top + left % SQUARE;
                for line in 0..TILE {
                    prefetch_run::<SQUARE>(source, (part + line) * source_stride + right);
                    prefetch_run::<SQUARE>(target, (left + 2 * TILE + line) * target_stride + top);
                }
                for top in (top..bottom).step_by(TILE) {
                    let start = |row: usize| (top + row).min(height - 1) * source_stride + left;
                    let columns = transposed(simd, |row| line(&source[start(row)..]));
                    for (column, values) in (left..width).zip(&columns) {
                        let target = &mut target[column * target_stride + top..];
                        copy_part(target, values.as_array(), height - top);
                    }
                }
            }
        }
    }
}

/// Asks for the cache lines of the `N` bytes from `start`, if there are so many.
#[inline(always)]
pub fn prefetch_run<const N: usize>(values: &[u8], start: usize) {
    const CACHE_LINE: usize = 64;
    if let Some(run) = values.get(start..start + N) {
        (0..N).step_by(CACHE_LINE).chain([N - 1]).for_each(|byte| prefetch(&run[byte]));
    }
}

/// Copies at most `wanted` bytes. Copying all of them, the usual case, takes no loop.
#[inline(always)]
pub fn copy_part<const N: usize>(target: &mut [u8], source: &[u8; N], wanted: usize) {
    if wanted >= N {
        target[..N].copy_from_slice(source);
    } else {
        target[..wanted].copy_from_slice(&source[..wanted]);
    }
}

/// Raises each of `best` to `ceiling - theirs`: the seeds that the opponent does not collect.
#[inline(always)]
pub fn raise(best: &mut [u8], ceiling: &[u8], theirs: &[u8]) {
    for ((best, ceiling), theirs) in best.iter_mut().zip(ceiling).zip(theirs) {
        *best = (*best).max(ceiling.saturating_sub(*theirs));
    }
}
