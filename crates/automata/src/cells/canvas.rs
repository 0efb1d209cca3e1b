//! Painting cells in any order.

use hashbrown::HashMap;
use num_bigint::BigInt;

use super::{Cell, Cells, EMPTY, LEAF, LEAF_LEVEL, NodeId, Nodes, Rows};
use crate::geometry::Point;

/// Leaves that come into being where something is painted.
pub(crate) struct Canvas {
    nodes: Nodes,
    /// By column and row, counted in leaves.
    places: HashMap<Point, NodeId>,
    /// Leaves met lately, by column: files are painted row by row, 32 rows to a leaf.
    recent: Vec<Placed<Point>>,
}

/// A node, and where it lies among those of its level.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Placed<P> {
    place: P,
    id: NodeId,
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
        let place = Point::new(column, row);
        let id = match self.recent.get(slot) {
            Some(recent) if recent.place == place && recent.id != EMPTY => recent.id,
            _ => self.find(place, slot),
        };
        self.nodes.leaf_mut(id)
    }

    fn find(&mut self, place: Point, slot: usize) -> NodeId {
        let nodes = &mut self.nodes;
        let id = *self.places.entry(place).or_insert_with(|| {
            nodes.leaves.resize(nodes.leaves.len() + nodes.planes, [0; LEAF]);
            (nodes.leaf_count() - 1) as NodeId
        });
        // A small canvas is quicker without the list.
        if self.places.len() > 16 {
            self.recent.resize(Self::RECENT, Placed::default());
            self.recent[slot] = Placed { place, id };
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

    /// Adds one row of a leaf, from `start` on.
    #[inline]
    pub fn paint_piece(&mut self, start: Point, states: &[u8; LEAF]) {
        let leaf = self.leaf(start.x >> LEAF_LEVEL, start.y >> LEAF_LEVEL);
        for (plane, rows) in leaf.iter_mut().enumerate() {
            rows[start.y as usize % LEAF] |= pack(states, plane);
        }
    }

    /// Adds a row of cells from `start` on, which is in the first column of a leaf.
    pub fn paint_row(&mut self, start: Point, states: &[u8]) {
        for (x, states) in (start.x..).step_by(LEAF).zip(states.chunks(LEAF)) {
            let mut piece = [0; LEAF];
            piece[..states.len()].copy_from_slice(states);
            if piece != [0; LEAF] {
                self.paint_piece(Point::new(x, start.y), &piece);
            }
        }
    }

    /// Adds rows of up to 64 cells to one plane, the first cell at (`x`, `y`).
    pub fn paste(&mut self, x: i64, mut y: i64, plane: usize, mut rows: &[u64]) {
        while !rows.is_empty() {
            // Take the rows that fall in one row of leaves. They reach into three leaves at most.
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
            y += band.len() as i64;
            rows = rest;
        }
    }

    /// The cells, with the canvas's (0, 0) at `origin`.
    pub fn finish(self, origin: &Point<BigInt>) -> Cells {
        let Self { mut nodes, places, .. } = self;
        let is_painted =
            |leaf: &Placed<Point>| nodes.leaf(leaf.id).iter().any(|rows| *rows != [0; LEAF]);
        let leaves = places.into_iter().map(|(place, id)| Placed { place, id });
        let leaves: Vec<_> = leaves.filter(is_painted).collect();
        let corner =
            Point::from_fn(|axis| leaves.iter().map(|leaf| leaf.place[axis]).min().unwrap_or(0));

        // In Z order the children of a node lie side by side, at four times its own number.
        let numbered =
            |leaf: Placed<Point>| Placed { place: z_order(leaf.place - corner), id: leaf.id };
        let mut layer: Vec<Placed<u128>> = leaves.into_iter().map(numbered).collect();
        layer.sort_unstable();

        // Join siblings, a level at a time, until only number 0 is left.
        let mut level = LEAF_LEVEL;
        while layer.last().is_some_and(|node| node.place > 0) {
            let join = |siblings: &[Placed<u128>]| {
                let mut children = [EMPTY; 4];
                for child in siblings {
                    children[child.place as usize % 4] = child.id;
                }
                Placed { place: siblings[0].place / 4, id: nodes.push_branch(children) }
            };
            layer = layer.chunk_by(|a, b| a.place / 4 == b.place / 4).map(join).collect();
            level += 1;
        }
        let root = layer.first().map_or(EMPTY, |root| root.id);
        let origin = origin.plus(corner.x << LEAF_LEVEL, corner.y << LEAF_LEVEL);
        Cells { nodes, root, level, origin }
    }
}

/// Interleaves the bits of a column and a row, so that siblings sort side by side.
fn z_order(place: Point) -> u128 {
    let spread = |value: i64| {
        [32, 16, 8, 4, 2, 1].into_iter().fold(value as u128, |bits, shift| {
            (bits | bits << shift) & (u128::MAX / ((1 << shift) + 1))
        })
    };
    spread(place.x) | spread(place.y) << 1
}

/// Bit `plane` of each state. The product gathers the low bits of eight bytes in its top byte.
fn pack(states: &[u8; LEAF], plane: usize) -> u32 {
    states.as_chunks::<8>().0.iter().rfold(0, |bits, eight| {
        let low_bits = u64::from_le_bytes(*eight) >> plane & 0x0101_0101_0101_0101;
        bits << 8 | (low_bits.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32
    })
}
