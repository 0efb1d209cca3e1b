//! Moving, cutting and joining quadtrees without unfolding them.
//!
//! Each operation visits a distinct node, or a distinct group of four, once. Its cost therefore
//! follows the size of the tree and not the number of cells.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashMap, HashTable};
use num_bigint::{BigInt, BigUint, Sign};

use super::{Cells, EMPTY, LEAF, LEAF_LEVEL, MOST_PLANES, NodeId, Nodes, Rows, occupied};
use crate::geometry::{Bounds, Point};

/// Trees over one square of the plane, in which equal nodes have equal ids.
pub(crate) struct Forest {
    pub nodes: Nodes,
    origin: Point,
    level: u32,
    hasher: DefaultHashBuilder,
    leaves: HashTable<NodeId>,
    branches: Memo<[NodeId; 4]>,
}

/// What has been worked out for a key at a level.
type Memo<K> = HashMap<(K, u32), NodeId>;

/// What the second of two trees does to the first.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Blend {
    /// It adds its bits.
    Either,
    /// Its cells take the place of those beneath.
    Cover,
    /// Its cells remove those beneath.
    Erase,
}

/// A straight cut, and the side of it that stays.
struct Cut {
    /// 0 for a cut at some x, 1 for one at some y.
    axis: usize,
    offset: BigUint,
    keep_before: bool,
}

/// The offset of a window into the squares of a source tree, the same at every level.
struct Shift<'a> {
    source: &'a Nodes,
    offset: [BigInt; 2],
}

impl Shift<'_> {
    fn bit(&self, axis: usize, bit: u32) -> usize {
        self.offset[axis].bit(bit.into()).into()
    }

    /// The four children, of the sixteen below `four`, that start at a column and row.
    fn below(&self, four: [NodeId; 4], column: usize, row: usize) -> [NodeId; 4] {
        [0, 1, 2, 3].map(|quadrant| {
            let (x, y) = (column + quadrant % 2, row + quadrant / 2);
            self.source.children(four[x / 2 + y / 2 * 2])[x % 2 + y % 2 * 2]
        })
    }
}

impl Forest {
    pub fn new(origin: Point, level: u32, planes: usize) -> Self {
        Self {
            nodes: Nodes::new(planes),
            origin,
            level: level.max(LEAF_LEVEL),
            hasher: DefaultHashBuilder::default(),
            leaves: HashTable::new(),
            branches: HashMap::new(),
        }
    }

    pub fn covering(area: &Bounds, planes: usize) -> Self {
        Self::new(area.corner(), area.level(), planes)
    }

    pub fn into_cells(self, root: NodeId) -> Cells {
        Cells { nodes: self.nodes, root, level: self.level, origin: self.origin }
    }

    /// Not inlined, to keep its buffer out of the frames of a recursion a thousand levels deep.
    #[inline(never)]
    fn leaf(&mut self, row: impl Fn(&Nodes, usize, usize) -> u32) -> NodeId {
        let mut leaf = [[0; LEAF]; MOST_PLANES];
        let leaf: &mut [Rows] = &mut leaf[..self.nodes.planes];
        for (plane, rows) in leaf.iter_mut().enumerate() {
            *rows = std::array::from_fn(|y| row(&self.nodes, plane, y));
        }
        let Self { nodes, hasher, leaves, .. } = self;
        let hash = hasher.hash_one(&*leaf);
        if let Some(&id) = leaves.find(hash, |&id| nodes.leaf(id) == leaf) {
            return id;
        }
        let id = nodes.push_leaf(leaf);
        leaves.insert_unique(hash, id, |&id| hasher.hash_one(nodes.leaf(id)));
        id
    }

    fn branch(&mut self, children: [NodeId; 4], level: u32) -> NodeId {
        *self.branches.entry((children, level)).or_insert_with(|| self.nodes.push_branch(children))
    }

    /// The part of `cells`, moved by (`dx`, `dy`), that falls in the forest's square.
    pub fn plant(&mut self, cells: &Cells, dx: impl Into<BigInt>, dy: impl Into<BigInt>) -> NodeId {
        let corner = cells.origin.plus(dx, dy);
        let offset = [&self.origin.x - corner.x, &self.origin.y - corner.y];
        let shift = Shift { source: &cells.nodes, offset };
        self.around(&shift, cells, self.level, [0, 1].map(|axis| &shift.offset[axis] >> self.level))
    }

    /// The window at `level` whose top left cell lies in the given square of that level, counted
    /// from the source's root. Above the root's level, the root is the corner of a larger node.
    fn around(
        &mut self,
        shift: &Shift<'_>,
        cells: &Cells,
        level: u32,
        square: [BigInt; 2],
    ) -> NodeId {
        let above = level.max(cells.level);
        let top = square.each_ref().map(|index| i8::try_from(index >> (above - level)));
        let [Ok(column @ (-1 | 0)), Ok(row @ (-1 | 0))] = top else { return EMPTY };
        if level > cells.level {
            let children = [0, 1, 2, 3].map(|quadrant| {
                let half = |axis: usize| {
                    &square[axis] * 2 + shift.bit(axis, level - 1) + (quadrant >> axis & 1)
                };
                self.around(shift, cells, level - 1, [half(0), half(1)])
            });
            return self.branch(children, level);
        }
        let mut four = [EMPTY; 4];
        four[(-column - 2 * row) as usize] = cells.root;
        for bit in (level..above).rev() {
            four = shift.below(four, shift.bit(0, bit), shift.bit(1, bit));
        }
        self.window(shift, four, level, &mut Memo::new())
    }

    fn window(
        &mut self,
        shift: &Shift<'_>,
        four: [NodeId; 4],
        level: u32,
        memo: &mut Memo<[NodeId; 4]>,
    ) -> NodeId {
        if four == [EMPTY; 4] {
            return EMPTY;
        } else if let Some(&id) = memo.get(&(four, level)) {
            return id;
        }
        let id = if level == LEAF_LEVEL {
            let [dx, dy] = [0, 1]
                .map(|axis| (0..LEAF_LEVEL).map(|bit| shift.bit(axis, bit) << bit).sum::<usize>());
            let leaves = four.map(|id| shift.source.leaf(id));
            self.leaf(|_, plane, y| {
                let row = |side: usize| {
                    leaves[(y + dy) / LEAF * 2 + side]
                        .get(plane)
                        .map_or(0, |rows| u64::from(rows[(y + dy) % LEAF]))
                };
                ((row(0) | row(1) << LEAF) >> dx) as u32
            })
        } else {
            let (column, row) = (shift.bit(0, level - 1), shift.bit(1, level - 1));
            let children = [0, 1, 2, 3].map(|quadrant| {
                let four = shift.below(four, column + quadrant % 2, row + quadrant / 2);
                self.window(shift, four, level - 1, memo)
            });
            self.branch(children, level)
        };
        memo.insert((four, level), id);
        id
    }

    /// The whole square, set in one plane.
    pub fn solid(&mut self, plane: usize) -> NodeId {
        let leaf = self.leaf(|_, other, _| if other == plane { u32::MAX } else { 0 });
        (LEAF_LEVEL..self.level).fold(leaf, |node, below| self.branch([node; 4], below + 1))
    }

    /// The part of `tree` that lies in `area`.
    pub fn crop(&mut self, mut tree: NodeId, area: &Bounds) -> NodeId {
        for (edge, keep_before) in [(area.corner(), false), (area.end(), true)] {
            for (axis, offset) in
                [edge.x - &self.origin.x, edge.y - &self.origin.y].into_iter().enumerate()
            {
                let (sign, offset) = offset.into_parts();
                if sign == Sign::Plus && offset.bits() <= self.level.into() {
                    tree = self.cut(
                        tree,
                        self.level,
                        &Cut { axis, offset, keep_before },
                        &mut Memo::new(),
                    );
                } else if (sign == Sign::Plus) != keep_before {
                    return EMPTY;
                }
            }
        }
        tree
    }

    fn cut(&mut self, node: NodeId, level: u32, cut: &Cut, memo: &mut Memo<NodeId>) -> NodeId {
        if node == EMPTY {
            return EMPTY;
        } else if let Some(&id) = memo.get(&(node, level)) {
            return id;
        }
        let id = if level == LEAF_LEVEL {
            let at = cut.offset.iter_u32_digits().next().unwrap_or(0) as usize % LEAF;
            self.leaf(|nodes, plane, y| {
                let before = match cut.axis {
                    0 => (1 << at) - 1,
                    _ if y < at => u32::MAX,
                    _ => 0,
                };
                nodes.leaf(node)[plane][y] & if cut.keep_before { before } else { !before }
            })
        } else {
            let crossed = usize::from(cut.offset.bit((level - 1).into()));
            let mut children = self.nodes.children(node);
            for (quadrant, child) in children.iter_mut().enumerate() {
                let half = quadrant >> cut.axis & 1;
                if half == crossed {
                    *child = self.cut(*child, level - 1, cut, memo);
                } else if (half < crossed) != cut.keep_before {
                    *child = EMPTY;
                }
            }
            self.branch(children, level)
        };
        memo.insert((node, level), id);
        id
    }

    /// The bits that are set in either tree.
    pub fn union(&mut self, first: NodeId, second: NodeId) -> NodeId {
        self.blend([first, second], Blend::Either)
    }

    pub fn blend(&mut self, pair: [NodeId; 2], blend: Blend) -> NodeId {
        self.merge(pair, blend, self.level, &mut Memo::new())
    }

    fn merge(
        &mut self,
        pair: [NodeId; 2],
        blend: Blend,
        level: u32,
        memo: &mut Memo<[NodeId; 2]>,
    ) -> NodeId {
        match pair {
            [EMPTY, _] if blend == Blend::Erase => return EMPTY,
            [EMPTY, other] | [other, EMPTY] => return other,
            _ => {}
        }
        if let Some(&id) = memo.get(&(pair, level)) {
            return id;
        }
        let id = if level == LEAF_LEVEL {
            self.leaf(|nodes, plane, y| {
                let [first, second] = pair.map(|id| nodes.leaf(id));
                match blend {
                    Blend::Either => first[plane][y] | second[plane][y],
                    Blend::Cover => first[plane][y] & !occupied(second, y) | second[plane][y],
                    Blend::Erase => first[plane][y] & !occupied(second, y),
                }
            })
        } else {
            let [first, second] = pair.map(|node| self.nodes.children(node));
            let children = [0, 1, 2, 3].map(|quadrant| {
                self.merge([first[quadrant], second[quadrant]], blend, level - 1, memo)
            });
            self.branch(children, level)
        };
        memo.insert((pair, level), id);
        id
    }
}
