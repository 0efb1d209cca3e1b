//! How many cells there are, and how far they reach.

use std::hash::{DefaultHasher, Hash, Hasher};

use num_bigint::BigUint;

use super::{Cells, EMPTY, LEAF, LEAF_LEVEL, NodeId, Rows, half_of, in_state, occupied};
use crate::geometry::{Axis, Bounds, Point};

/// Which cells are being counted.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Counted {
    /// All that are not empty.
    Occupied,
    /// Those in one state. Empty cells are never counted.
    InState(u8),
    /// Those in odd states, which are the live ones among marks.
    Odd,
}

impl Counted {
    #[inline]
    pub fn includes(self, state: u8) -> bool {
        match self {
            Self::Occupied => state != 0,
            Self::InState(wanted) => state == wanted && state != 0,
            Self::Odd => state % 2 == 1,
        }
    }

    /// How many count among some cells whose states lie in `planes` planes. `words` gives the bits
    /// of one plane, and as many for each.
    #[inline]
    pub fn among<'a>(self, planes: usize, words: impl Fn(usize) -> &'a [u64]) -> u64 {
        let ones = |word: u64| u64::from(word.count_ones());
        let columns = 0..words(0).len();
        match self {
            Self::Odd => words(0).iter().copied().map(ones).sum(),
            Self::Occupied if planes == 1 => Self::Odd.among(planes, words),
            Self::Occupied => {
                let any = |column| (0..planes).fold(0, |any, plane| any | words(plane)[column]);
                columns.map(|column: usize| ones(any(column))).sum()
            }
            Self::InState(state) if state == 0 || usize::from(state) >> planes != 0 => 0,
            Self::InState(state) => {
                let agreeing = |plane: usize, column: usize| match state >> plane & 1 {
                    1 => words(plane)[column],
                    _ => !words(plane)[column],
                };
                let all =
                    |column| (0..planes).fold(u64::MAX, |all, plane| all & agreeing(plane, column));
                columns.map(|column| ones(all(column))).sum()
            }
        }
    }
}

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

    pub(crate) fn number_of(&self, counted: Counted) -> BigUint {
        match counted {
            Counted::Occupied => self.population(),
            Counted::InState(state) => self.count(state),
            Counted::Odd => self.sum(|leaf| leaf[0].iter().map(|row| row.count_ones()).sum()),
        }
    }

    /// The number of leaves that the tree would have if it shared none.
    pub(crate) fn occupied_leaves(&self) -> BigUint {
        self.sum(|_| 1)
    }

    /// The same for its blocks, which are its squares of four leaves.
    pub(crate) fn occupied_blocks(&self) -> f64 {
        #[derive(Clone, Default)]
        struct Part {
            is_leaf: bool,
            blocks: f64,
        }
        let of_branch = |parts: [Part; 4]| {
            let is_block = parts.iter().any(|part| part.is_leaf);
            let blocks = if is_block { 1.0 } else { parts.iter().map(|part| part.blocks).sum() };
            Part { is_leaf: false, blocks }
        };
        self.fold(|_| Part { is_leaf: true, blocks: 1.0 }, of_branch).blocks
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
        let mut known =
            [vec![None; self.nodes.leaf_count()], vec![None; self.nodes.branch_count()]];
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
        let first = Point::from_fn(|axis| self.extreme(axis, End::First));
        let last = Point::from_fn(|axis| self.extreme(axis, End::Last));
        let width = last.x - &first.x + 1u32;
        let height = last.y - &first.y + 1u32;
        let corner = self.origin.plus(first.x, first.y);
        Some(Bounds::new(corner.x, corner.y, width, height))
    }

    /// How far along `axis` from the root's corner the first or the last cell lies.
    fn extreme(&self, axis: Axis, end: End) -> BigUint {
        // Go down a level at a time, keeping the nodes of the outermost strip that has any cells.
        let outer_half = usize::from(end == End::Last);
        let mut offset = BigUint::ZERO;
        let mut strip = vec![self.root];
        for bit in (LEAF_LEVEL..self.level).rev() {
            let mut half = outer_half;
            let mut children = self.children_in_half(&strip, axis, half);
            if children.is_empty() {
                half = 1 - outer_half;
                children = self.children_in_half(&strip, axis, half);
            }
            offset.set_bit(bit.into(), half == 1);
            strip = children;
        }

        // Then find which columns or rows of those leaves are occupied: a bit for each.
        let mut overlaid: Rows = [0; LEAF];
        for rows in strip.into_iter().flat_map(|id| self.nodes.leaf(id)) {
            overlaid.iter_mut().zip(rows).for_each(|(any, row)| *any |= row);
        }
        let lines = match axis {
            Axis::X => overlaid.iter().fold(0, |columns, row| columns | row),
            Axis::Y => overlaid.iter().rfold(0, |rows, &row| rows << 1 | u32::from(row != 0)),
        };
        match end {
            End::First => offset + lines.trailing_zeros(),
            End::Last => offset + lines.ilog2(),
        }
    }

    /// The distinct children of `branches` in one half along `axis`, but for the empty one.
    fn children_in_half(&self, branches: &[NodeId], axis: Axis, half: usize) -> Vec<NodeId> {
        let children =
            branches.iter().flat_map(|&id| self.nodes.children(id).into_iter().enumerate());
        let mut kept: Vec<NodeId> = children
            .filter(|&(quadrant, id)| half_of(quadrant, axis) == half && id != EMPTY)
            .map(|(_, id)| id)
            .collect();
        kept.sort_unstable();
        kept.dedup();
        kept
    }
}

#[derive(Clone, Copy, PartialEq)]
enum End {
    First,
    Last,
}
