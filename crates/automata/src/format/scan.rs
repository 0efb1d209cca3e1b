//! Cells in reading order, for the formats that list them.

use std::io;

use super::{Format, LARGEST_FILE, WriteError};
use crate::cells::{LEAF, PlacedLeaf, in_state, occupied, state_in};
use crate::{Bounds, Budget, Cells};

/// Neighbouring cells of one row, in one state that is not 0.
#[derive(Clone, Copy)]
pub struct Run {
    pub x: u64,
    pub y: u64,
    pub length: u64,
    pub state: u8,
}

impl Run {
    fn is_continued_by(&self, next: &Self) -> bool {
        self.x + self.length == next.x && self.y == next.y && self.state == next.state
    }
}

/// Calls `visit` for each longest run, counting from the corner of `area`, which holds them all.
pub fn scan(
    cells: &Cells,
    area: &Bounds,
    format: Format,
    budget: &Budget,
    mut visit: impl FnMut(Run) -> io::Result<()>,
) -> Result<(), WriteError> {
    // With fewer bytes than this for each leaf, a file would still be too slow to be of use.
    const BYTES_A_LEAF: u64 = 32;
    let memory = budget.memory();
    let count = cells.occupied_leaves();
    if count > (LARGEST_FILE / BYTES_A_LEAF).into() {
        return Err(WriteError::TooLarge(format));
    } else if count * size_of::<PlacedLeaf>() > memory.into() {
        return Err(WriteError::OutOfMemory(format, memory));
    }
    let leaves = cells.placed_leaves(&area.corner(), u64::MAX);
    let mut leaves = leaves.ok_or(WriteError::TooLarge(format))?;
    leaves.sort_unstable_by_key(|leaf| leaf.corner);

    // The last run stays open, because it may go on in the next leaf.
    let mut open: Option<Run> = None;
    for band in leaves.chunk_by(|a, b| a.corner.y == b.corner.y) {
        for (row, placed) in (0..LEAF).flat_map(|row| band.iter().map(move |placed| (row, placed)))
        {
            let leaf = cells.nodes.leaf(placed.id);
            let mut unvisited = occupied(leaf, row);
            while unvisited != 0 {
                let column = unvisited.trailing_zeros();
                let state = state_in(leaf, column as usize, row);
                let length = (in_state(leaf, row, state) >> column).trailing_ones();
                unvisited &= u32::MAX.unbounded_shl(column + length);
                let next = Run {
                    x: (placed.corner.x + i64::from(column)) as u64,
                    y: (placed.corner.y + row as i64) as u64,
                    length: length.into(),
                    state,
                };
                match &mut open {
                    Some(run) if run.is_continued_by(&next) => run.length += next.length,
                    _ => open.replace(next).map_or(Ok(()), &mut visit)?,
                }
            }
        }
    }
    Ok(open.map_or(Ok(()), visit)?)
}
