//! How many cells there are, and how far they reach.

use std::hash::{DefaultHasher, Hash, Hasher};

use num_bigint::{BigInt, BigUint};

use super::{Cells, EMPTY, LEAF, LEAF_LEVEL, NodeId, Rows, in_state, occupied};
use crate::geometry::Bounds;

impl Cells {
    /// The number of cells that are not empty.
    pub fn population(&self) -> BigUint {
        self.sum(|leaf| {
            let any = leaf
                .iter()
                .fold([0; LEAF], |any: Rows, rows| std::array::from_fn(|y| any[y] | rows[y]));
            any.iter().map(|row| row.count_ones()).sum()
        })
    }

    /// The number of cells in `state`. Empty cells are not counted.
    pub fn count(&self, state: u8) -> BigUint {
        self.sum(|leaf| {
            (0..LEAF).map(|y| (in_state(leaf, y, state) & occupied(leaf, y)).count_ones()).sum()
        })
    }

    /// The number of leaves that the tree would have if it shared none.
    pub(crate) fn occupied_leaves(&self) -> BigUint {
        self.sum(|_| 1)
    }

    /// A hash of the cells and of how the tree lies over them.
    pub(crate) fn fingerprint(&self) -> u64 {
        fn hash(value: impl Hash) -> u64 {
            let mut hasher = DefaultHasher::new();
            value.hash(&mut hasher);
            hasher.finish()
        }
        hash((self.fold(|leaf| hash(leaf), hash), &self.origin.x, &self.origin.y))
    }

    fn sum(&self, of_leaf: impl Fn(&[Rows]) -> u32) -> BigUint {
        let quick = self.fold(
            |leaf| u64::from(of_leaf(leaf)),
            |parts| parts.into_iter().fold(0, u64::saturating_add),
        );
        match quick {
            u64::MAX => {
                self.fold(|leaf| BigUint::from(of_leaf(leaf)), |parts| parts.into_iter().sum())
            }
            total => total.into(),
        }
    }

    /// Works a value out from the leaves up, once for each distinct node. Empty space has the
    /// default value.
    pub(crate) fn fold<T: Clone + Default>(
        &self,
        mut of_leaf: impl FnMut(&[Rows]) -> T,
        mut of_branch: impl FnMut([T; 4]) -> T,
    ) -> T {
        let (leaves, branches) = self.nodes.counts();
        let mut known = [vec![None; leaves], vec![None; branches]];
        self.fold_node(self.root, self.level, &mut known, &mut of_leaf, &mut of_branch)
    }

    fn fold_node<T: Clone + Default>(
        &self,
        node: NodeId,
        level: u32,
        known: &mut [Vec<Option<T>>; 2],
        of_leaf: &mut impl FnMut(&[Rows]) -> T,
        of_branch: &mut impl FnMut([T; 4]) -> T,
    ) -> T {
        if node == EMPTY {
            return T::default();
        }
        let kind = usize::from(level > LEAF_LEVEL);
        if let Some(value) = &known[kind][node as usize] {
            return value.clone();
        }
        let value = if level == LEAF_LEVEL {
            of_leaf(self.nodes.leaf(node))
        } else {
            let parts = self
                .nodes
                .children(node)
                .map(|child| self.fold_node(child, level - 1, known, of_leaf, of_branch));
            of_branch(parts)
        };
        known[kind][node as usize] = Some(value.clone());
        value
    }

    /// The smallest rectangle that holds every cell, unless there is none.
    pub fn bounds(&self) -> Option<Bounds> {
        if self.is_empty() {
            return None;
        }
        let [left, right, top, bottom] =
            [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(axis, side)| self.extreme(axis, side));
        let (width, height) = (right - &left + 1u32, bottom - &top + 1u32);
        Some(Bounds::new(
            &self.origin.x + BigInt::from(left),
            &self.origin.y + BigInt::from(top),
            width,
            height,
        ))
    }

    /// The offset of the first (side 0) or last (side 1) occupied column (axis 0) or row (axis 1).
    fn extreme(&self, axis: usize, side: usize) -> BigUint {
        let mut offset = BigUint::ZERO;
        let mut frontier = vec![self.root];
        for bit in (LEAF_LEVEL..self.level).rev() {
            let in_half = |half: usize| -> Vec<NodeId> {
                let children = frontier
                    .iter()
                    .flat_map(|&node| self.nodes.children(node).into_iter().enumerate());
                children
                    .filter(|&(quadrant, id)| quadrant >> axis & 1 == half && id != EMPTY)
                    .map(|child| child.1)
                    .collect()
            };
            let near = in_half(side);
            offset.set_bit(bit.into(), (side == 1) != near.is_empty());
            frontier = if near.is_empty() { in_half(1 - side) } else { near };
            frontier.sort_unstable();
            frontier.dedup();
        }
        let mut lines = 0;
        for (leaf, y) in
            frontier.iter().flat_map(|&id| (0..LEAF).map(move |y| (self.nodes.leaf(id), y)))
        {
            let row = occupied(leaf, y);
            lines |= if axis == 0 { row } else { u32::from(row != 0) << y };
        }
        offset + if side == 0 { lines.trailing_zeros() } else { lines.ilog2() }
    }
}
