//! HashLife's leaves for a table: 4 x 4 cells, a byte each.
//!
//! Machines and loops repeat in small pieces at any offset, which is why these are so much smaller
//! than the leaves for Life.

use super::squares::{Square, Squares};
use crate::Rule;
use crate::cells::{EMPTY, LEAF, LEAF_LEVEL, NodeId, Rows, state_in};
use crate::engine::hash::{Base, Interrupted, Store, Writer};
use crate::engine::work::BYTE_GENERATION;

pub struct ByteLeaves(pub Rule);

#[inline(always)]
fn read(store: &Store, id: NodeId) -> Square {
    let mut words = [[0; 2]];
    store.read_leaf(id, &mut words);
    bytemuck::cast(words)
}

#[inline(always)]
fn add(writer: &mut Writer<'_>, square: Square) -> Result<NodeId, Interrupted> {
    writer.add_leaf::<2>(&[bytemuck::cast(square)])
}

/// A generation of the first `2 * PAIRS + 2` rows and columns. Their inside comes out, from the
/// first row and column on.
#[inline(always)]
fn generation<const PAIRS: usize>(squares: &mut Squares, rows: &[u64]) -> [u64; 6] {
    let mut next = [0; 6];
    for y in (0..PAIRS).map(|pair| 2 * pair) {
        for shift in (0..PAIRS).map(|pair| 16 * pair) {
            let [upper, lower] =
                squares.middle([0, 1, 2, 3].map(|row| (rows[y + row] >> shift) as u32));
            next[y] |= u64::from(upper) << shift;
            next[y + 1] |= u64::from(lower) << shift;
        }
    }
    next
}

/// The node for the part of a leaf of bit planes that is of `level`, and starts at (`x`, `y`).
fn import(
    writer: &mut Writer<'_>,
    leaf: &[Rows],
    level: u32,
    x: usize,
    y: usize,
) -> Result<NodeId, Interrupted> {
    if level == ByteLeaves::LEAF_LEVEL {
        let row = |row| {
            u32::from_le_bytes([0, 1, 2, 3].map(|column| state_in(leaf, x + column, y + row)))
        };
        return add(writer, [0, 1, 2, 3].map(row));
    }
    let half = 1 << (level - 1);
    let mut children = [EMPTY; 4];
    for (quadrant, child) in children.iter_mut().enumerate() {
        *child = import(writer, leaf, level - 1, x + quadrant % 2 * half, y + quadrant / 2 * half)?;
    }
    writer.join(children)
}

/// Paints a node of `level` into a leaf of bit planes, from (`x`, `y`) on.
fn paint(store: &Store, id: NodeId, level: u32, x: usize, y: usize, leaf: &mut [Rows]) {
    if id == EMPTY {
        return;
    } else if level > ByteLeaves::LEAF_LEVEL {
        let half = 1 << (level - 1);
        for (quadrant, child) in store.node(id).children().into_iter().enumerate() {
            paint(store, child, level - 1, x + quadrant % 2 * half, y + quadrant / 2 * half, leaf);
        }
        return;
    }
    for (row, states) in read(store, id).into_iter().enumerate() {
        for (plane, rows) in leaf.iter_mut().enumerate() {
            for (column, state) in states.to_le_bytes().into_iter().enumerate() {
                rows[y + row] |= u32::from(state >> plane & 1) << (x + column);
            }
        }
    }
}

impl Base for ByteLeaves {
    const LEAF_LEVEL: u32 = 2;
    const SHARED_LEVEL: u32 = 6;
    const SPACE_BYTES: u64 = Squares::BYTES;

    type Space = Squares;

    fn space(&self) -> Squares {
        Squares::new(self.0)
    }

    fn planes(&self) -> usize {
        self.0.planes()
    }

    fn leaf_words(&self) -> usize {
        2
    }

    fn work_for_a_generation(&self) -> f64 {
        BYTE_GENERATION
    }

    #[inline(never)]
    fn middle(
        &self,
        squares: &mut Squares,
        writer: &mut Writer<'_>,
        leaves: [NodeId; 4],
        generations: u32,
    ) -> Result<NodeId, Interrupted> {
        let nw = read(writer.store, leaves[0]);
        let ne = read(writer.store, leaves[1]);
        let sw = read(writer.store, leaves[2]);
        let se = read(writer.store, leaves[3]);
        let row = |west: u32, east: u32| u64::from(west) | u64::from(east) << 32;
        let rows: [u64; 8] =
            std::array::from_fn(
                |y| if y < 4 { row(nw[y], ne[y]) } else { row(sw[y - 4], se[y - 4]) },
            );

        // Each of two rounds takes a cell off every side, with a generation or without.
        let inner = match generations {
            2 => generation::<3>(squares, &rows),
            _ => std::array::from_fn(|y| rows[y + 1] >> 8),
        };
        let middle = match generations {
            0 => std::array::from_fn(|y| inner[(y + 1) % 6] >> 8),
            _ => generation::<2>(squares, &inner),
        };
        add(writer, [0, 1, 2, 3].map(|y| middle[y] as u32))
    }

    fn import(&self, writer: &mut Writer<'_>, leaf: &[Rows]) -> Result<NodeId, Interrupted> {
        import(writer, leaf, LEAF_LEVEL, 0, 0)
    }

    fn export(&self, store: &Store, id: NodeId) -> Vec<Rows> {
        let mut leaf = vec![[0; LEAF]; self.planes()];
        paint(store, id, LEAF_LEVEL, 0, 0, &mut leaf);
        leaf
    }
}
