//! Going through the leaves of a tree, and through its cells one by one.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::{Cell, Cells, EMPTY, LEAF, LEAF_LEVEL, Nodes, PlacedLeaf, half_of, occupied, state_in};
use crate::geometry::{Bounds, Point};

/// The leaves that are not empty, in Z order.
#[derive(Clone)]
struct Leaves<'a> {
    nodes: &'a Nodes,
    /// The nodes that have yet to be entered, the next one last.
    pending: Vec<Pending>,
}

#[derive(Clone, Copy)]
struct Pending {
    node: PlacedLeaf,
    level: u32,
}

impl Iterator for Leaves<'_> {
    type Item = PlacedLeaf;

    fn next(&mut self) -> Option<PlacedLeaf> {
        loop {
            let Pending { node, level } = self.pending.pop()?;
            if level == LEAF_LEVEL {
                return Some(node);
            }
            // The root may be far larger than what it holds. Every sum that matters ends up in
            // range, so arithmetic modulo 2^64 finds it.
            let half = 1i64.unbounded_shl(level - 1);
            let children = self.nodes.children(node.id).into_iter().enumerate();
            for (quadrant, id) in children.rev().filter(|&(_, id)| id != EMPTY) {
                let corner = Point::from_fn(|axis| {
                    node.corner[axis].wrapping_add(half * half_of(quadrant, axis) as i64)
                });
                self.pending.push(Pending { node: PlacedLeaf { corner, id }, level: level - 1 });
            }
        }
    }
}

/// The cells of a [`Cells`] that are not empty, from [`Cells::iter`].
#[derive(Clone)]
pub struct CellIter<'a> {
    leaves: Leaves<'a>,
    /// The leaf in hand, its row in hand, and the cells of that row that have yet to be given.
    leaf: PlacedLeaf,
    y: usize,
    columns: u32,
}

impl Iterator for CellIter<'_> {
    type Item = Cell;

    fn next(&mut self) -> Option<Cell> {
        while self.columns == 0 {
            if self.y + 1 < LEAF {
                self.y += 1;
            } else {
                self.leaf = self.leaves.next()?;
                self.y = 0;
            }
            self.columns = occupied(self.leaves.nodes.leaf(self.leaf.id), self.y);
        }
        let x = self.columns.trailing_zeros() as usize;
        self.columns &= self.columns - 1;
        let state = state_in(self.leaves.nodes.leaf(self.leaf.id), x, self.y);
        Some(Cell::at(self.leaf.corner + Point::new(x as i64, self.y as i64), state))
    }
}

impl std::iter::FusedIterator for CellIter<'_> {}

impl std::fmt::Debug for CellIter<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("CellIter").finish_non_exhaustive()
    }
}

impl Cells {
    /// Every cell, square by square and not in reading order. It takes no memory for them, however
    /// many there are.
    ///
    /// It is `None` if some lie beyond ±2^60. Take those [`within`](Self::within) an area and have
    /// them [`translated`](Self::translated) first.
    ///
    /// ```
    /// let glider = plansza_automata::Pattern::classic("glider").unwrap();
    /// let bottom_row = glider.cells().iter().unwrap().filter(|cell| cell.y == 2);
    /// assert_eq!(bottom_row.count(), 3);
    /// ```
    pub fn iter(&self) -> Option<CellIter<'_>> {
        let leaves = self.leaves_from(&Point::default())?;
        let no_leaf = PlacedLeaf { corner: Point::default(), id: EMPTY };
        Some(CellIter { leaves, leaf: no_leaf, y: LEAF - 1, columns: 0 })
    }

    /// Every cell in reading order, or `None` if there are more than `most`, or some lie beyond
    /// ±2^60.
    pub fn list(&self, most: usize) -> Option<Vec<Cell>> {
        let count = self.population().to_usize().filter(|&count| count <= most)?;
        let mut cells = Vec::with_capacity(count);
        cells.extend(self.iter()?);
        cells.sort_unstable();
        Some(cells)
    }

    /// Each leaf that is not empty, placed relative to `from`; or `None` if there are more than
    /// `most`, or some lie too far from there for an `i64`.
    pub(crate) fn placed_leaves(&self, from: &Point<BigInt>, most: u64) -> Option<Vec<PlacedLeaf>> {
        let leaves = self.leaves_from(from)?;
        let count = self.occupied_leaves().to_u64().filter(|&count| count <= most)?;
        let mut placed = Vec::with_capacity(count as usize);
        placed.extend(leaves);
        Some(placed)
    }

    fn leaves_from(&self, from: &Point<BigInt>) -> Option<Leaves<'_>> {
        let mut leaves = Leaves { nodes: &self.nodes, pending: Vec::new() };
        if let Some(bounds) = self.bounds() {
            bounds.union(&Bounds::new(from.x.clone(), from.y.clone(), 1u32, 1u32)).small_size()?;
            let corner = Point::from_fn(|axis| {
                let low_bits = (&self.origin[axis] - &from[axis]) & BigInt::from(u64::MAX);
                low_bits.to_u64().unwrap_or(0) as i64
            });
            let root = PlacedLeaf { corner, id: self.root };
            leaves.pending.push(Pending { node: root, level: self.level });
        }
        Some(leaves)
    }
}
