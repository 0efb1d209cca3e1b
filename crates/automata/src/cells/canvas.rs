//! Painting cells in any order.

use hashbrown::HashMap;

use super::{Cell, Cells, EMPTY, LEAF, LEAF_LEVEL, NodeId, Nodes, Rows};
use crate::geometry::Point;

/// Leaves that come into being where something is painted.
pub(crate) struct Canvas {
    nodes: Nodes,
    /// By column and row, counted in leaves.
    places: HashMap<(i64, i64), NodeId>,
    /// Leaves met lately, by column: files are painted row by row, 32 rows to a leaf.
    recent: Vec<((i64, i64), NodeId)>,
}

impl Canvas {
    const RECENT: usize = 1024;

    pub fn new(planes: usize) -> Self {
        Self { nodes: Nodes::new(planes), places: HashMap::new(), recent: Vec::new() }
    }

    pub fn planes(&self) -> usize {
        self.nodes.planes
    }

    /// The memory that `more` further leaves would bring the canvas to.
    pub fn bytes_with(&self, more: u64) -> u64 {
        const BOOKKEEPING: usize = 64;
        let each = (self.nodes.planes * size_of::<Rows>() + BOOKKEEPING) as u64;
        (self.places.len() as u64).saturating_add(more).saturating_mul(each)
    }

    /// The leaf in a column and row of leaves.
    #[inline]
    pub fn leaf(&mut self, column: i64, row: i64) -> &mut [Rows] {
        let slot = column as usize % Self::RECENT;
        let id = match self.recent.get(slot) {
            Some(&(place, id)) if place == (column, row) && id != EMPTY => id,
            _ => self.find(column, row, slot),
        };
        self.nodes.leaf_mut(id)
    }

    fn find(&mut self, column: i64, row: i64, slot: usize) -> NodeId {
        let nodes = &mut self.nodes;
        let id = *self.places.entry((column, row)).or_insert_with(|| {
            nodes.leaves.resize(nodes.leaves.len() + nodes.planes, [0; LEAF]);
            (nodes.counts().0 - 1) as NodeId
        });
        if self.places.len() > 16 {
            self.recent.resize(Self::RECENT, ((0, 0), EMPTY));
            self.recent[slot] = ((column, row), id);
        }
        id
    }

    pub fn set(&mut self, Cell { x, y, state }: Cell) {
        let bit = 1 << (x as usize % LEAF);
        for (plane, rows) in self.leaf(x >> LEAF_LEVEL, y >> LEAF_LEVEL).iter_mut().enumerate() {
            let row = &mut rows[y as usize % LEAF];
            *row = if state >> plane & 1 == 1 { *row | bit } else { *row & !bit };
        }
    }

    /// Adds rows of up to 64 cells to one plane, the first cell at (`x`, `y`).
    pub fn paste(&mut self, x: i64, y: i64, plane: usize, rows: &[u64]) {
        let (mut y, mut rows) = (y, rows);
        while !rows.is_empty() {
            let first = y as usize % LEAF;
            let (band, rest) = rows.split_at(rows.len().min(LEAF - first));
            let any = band.iter().fold(0, |any, row| any | row);
            for column in 0..3 {
                let piece =
                    |row: u64| (u128::from(row) << (x as usize % LEAF) >> (LEAF * column)) as u32;
                if piece(any) != 0 {
                    let leaf = self.leaf((x >> LEAF_LEVEL) + column as i64, y >> LEAF_LEVEL);
                    leaf[plane][first..]
                        .iter_mut()
                        .zip(band)
                        .for_each(|(to, &row)| *to |= piece(row));
                }
            }
            (y, rows) = (y + band.len() as i64, rest);
        }
    }

    /// The cells, with the canvas's (0, 0) at `origin`.
    pub fn finish(self, origin: &Point) -> Cells {
        let Self { mut nodes, places, .. } = self;
        let painted = |&(_, id): &(_, NodeId)| nodes.leaf(id).iter().any(|rows| *rows != [0; LEAF]);
        let placed: Vec<_> = places.into_iter().filter(painted).collect();
        let left = placed.iter().map(|((column, _), _)| *column).min().unwrap_or(0);
        let top = placed.iter().map(|((_, row), _)| *row).min().unwrap_or(0);
        let ordered =
            |((column, row), id): ((i64, i64), _)| (z_order(column - left, row - top), id);
        let mut layer: Vec<(u128, NodeId)> = placed.into_iter().map(ordered).collect();
        layer.sort_unstable();
        let mut level = LEAF_LEVEL;
        while layer.last().is_some_and(|&(place, _)| place > 0) {
            let join = |siblings: &[(u128, NodeId)]| {
                let mut children = [EMPTY; 4];
                siblings.iter().for_each(|&(place, id)| children[place as usize % 4] = id);
                (siblings[0].0 / 4, nodes.push_branch(children))
            };
            layer = layer.chunk_by(|a, b| a.0 / 4 == b.0 / 4).map(join).collect();
            level += 1;
        }
        let root = layer.first().map_or(EMPTY, |&(_, id)| id);
        Cells { nodes, root, level, origin: origin.plus(left << LEAF_LEVEL, top << LEAF_LEVEL) }
    }
}

/// Interleaves the bits of a column and a row, so that siblings sort side by side.
fn z_order(column: i64, row: i64) -> u128 {
    let spread = |value: i64| {
        [32, 16, 8, 4, 2, 1].into_iter().fold(value as u128, |bits, shift| {
            (bits | bits << shift) & (u128::MAX / ((1 << shift) + 1))
        })
    };
    spread(column) | spread(row) << 1
}
