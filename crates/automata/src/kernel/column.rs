//! A column of two-state cells, 64 wide and of any height.
//!
//! Each line of it is eight rows that lie one below the other. Unrelated pieces of a pattern can be
//! stacked in one column, because what one spoils of the next is only its margin.

use super::{CacheLine, FiringRow, Kernel, Lanes, advance_block};

/// The cells that are lost all round a column, and so the most generations that it can be advanced.
pub const MARGIN: u32 = 4;
/// The lines that have to follow a column, whatever they hold.
pub const SPARE_LINES: usize = 8;

/// Advances a column, and moves it up by the [`MARGIN`]. So each line but the last then holds the
/// middle rows of what it and the next one held.
#[inline(always)]
pub fn advance_column<V: Lanes, K: Kernel<P>, const P: usize>(
    kernel: &K,
    column: &mut [CacheLine],
    generations: u32,
    values: &mut [CacheLine],
) {
    if kernel.decider().is_some() {
        return advance_in_blocks::<V, K, P>(kernel, column, generations, values);
    }
    let zero = V::splat(0);
    let rows: &mut [u64] = bytemuck::cast_slice_mut(column);
    let length = rows.len() - 8 * SPARE_LINES;
    for _ in 0..generations {
        for first in (0..length).step_by(8) {
            // A rule that only counts cannot tell rows from columns. So each cell is added to those
            // above and below it first, and the sums beside it are only a shift away.
            let rows = &mut rows[first..first + 10];
            let stacked = [V::read(rows), V::read(&rows[1..]), V::read(&rows[2..])];
            let sums = FiringRow::new(stacked, [zero; 3]);
            let mut cells = [sums.centre; P];
            kernel.advance([sums.moved_right(), sums, sums.moved_left()], zero, &mut cells);
            rows[..8].copy_from_slice(&cells[0].line().0);
        }
    }

    // Each generation has moved it by one row.
    if generations < MARGIN {
        rows.copy_within((MARGIN - generations) as usize..length, 0);
    }
}

/// For a decider, which wants the rows of a block.
#[inline(always)]
fn advance_in_blocks<V: Lanes, K: Kernel<P>, const P: usize>(
    kernel: &K,
    column: &mut [CacheLine],
    generations: u32,
    values: &mut [CacheLine],
) {
    /// Of a block's eight lines, the margins take one.
    const KEPT: usize = 7;
    for first in (0..column.len() - SPARE_LINES - 1).step_by(KEPT) {
        let rows: &mut [u64] = bytemuck::cast_slice_mut(&mut column[first..][..8]);
        let mut lines = [CacheLine::default(); 8];
        for (y, &row) in rows.iter().enumerate() {
            lines[y % 8].0[y / 8] = row;
        }
        let mut block = [[V::splat(0); P]; 8];
        for (vector, line) in block.iter_mut().zip(&lines) {
            vector[0] = V::load(line);
        }
        advance_block(kernel, &mut block, generations, values);
        for (vector, line) in block.iter().zip(&mut lines) {
            *line = vector[0].line();
        }
        for (y, row) in (MARGIN as usize..).zip(&mut rows[..8 * KEPT]) {
            *row = lines[y % 8].0[y / 8];
        }
    }
}

impl<V: Lanes> FiringRow<V> {
    /// Only the sums are moved, which are all that a rule that counts asks of the rows beside a cell.
    #[inline(always)]
    fn moved_right(self) -> Self {
        Self { ones: self.ones.shift_up(1), twos: self.twos.shift_up(1), ..self }
    }

    #[inline(always)]
    fn moved_left(self) -> Self {
        Self { ones: self.ones.shift_down(1), twos: self.twos.shift_down(1), ..self }
    }
}
