//! Moving, cutting and joining quadtrees without unfolding them.
//!
//! Each operation visits a distinct node, or a distinct group of four, once. Its cost therefore
//! follows the size of the tree and not the number of cells.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashMap, HashTable};
use num_bigint::{BigInt, BigUint, Sign};

use super::{Cells, EMPTY, LEAF, LEAF_LEVEL, MOST_PLANES, NodeId, Nodes, Rows, half_of, occupied};
use crate::geometry::{Axis, Bounds, Point};

/// Trees over one square of the plane, in which equal nodes have equal ids.
pub(crate) struct Forest {
    pub nodes: Nodes,
    origin: Point<BigInt>,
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
    /// It leaves a cell, in some state, wherever the two differ.
    Differ,
}

/// A straight cut, and the side of it that stays.
struct Cut {
    /// The axis along which `offset` is measured, from the forest's corner.
    axis: Axis,
    offset: BigUint,
    keep_before: bool,
}

/// The offset of a window into the squares of a source tree, the same at every level.
struct Shift<'a> {
    source: &'a Nodes,
    offset: Point<BigInt>,
}

impl Shift<'_> {
    /// One bit of the offset, along each axis.
    fn bit(&self, bit: u32) -> Point<usize> {
        Point::from_fn(|axis| self.offset[axis].bit(bit.into()).into())
    }

    /// The four children, of the sixteen below `four`, that start at a column and row.
    fn below(&self, four: [NodeId; 4], start: Point<usize>) -> [NodeId; 4] {
        [0, 1, 2, 3].map(|quadrant| {
            let Point { x, y } = start + place_of(quadrant);
            self.source.children(four[x / 2 + y / 2 * 2])[x % 2 + y % 2 * 2]
        })
    }
}

/// The column and row of a child in its parent.
fn place_of(quadrant: usize) -> Point<usize> {
    Point::from_fn(|axis| half_of(quadrant, axis))
}

impl Forest {
    pub fn new(origin: Point<BigInt>, level: u32, planes: usize) -> Self {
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
        let offset = Point::from_fn(|axis| &self.origin[axis] - &corner[axis]);
        let square = Point::from_fn(|axis| &offset[axis] >> self.level);
        self.around(&Shift { source: &cells.nodes, offset }, cells, self.level, &square)
    }

    /// The window at `level` whose top left cell lies in the given square of that level, counted
    /// from the source's root. Above the root's level, the root is the corner of a larger node.
    fn around(
        &mut self,
        shift: &Shift<'_>,
        cells: &Cells,
        level: u32,
        square: &Point<BigInt>,
    ) -> NodeId {
        // Only a window that starts in the root, or in a square just before it, can see any of it.
        let above = level.max(cells.level);
        let top = |axis: Axis| i8::try_from(&square[axis] >> (above - level));
        let [Ok(column @ (-1 | 0)), Ok(row @ (-1 | 0))] = Axis::BOTH.map(top) else { return EMPTY };

        // A window that is larger than the root is put together from its quarters.
        if level > cells.level {
            let children = [0, 1, 2, 3].map(|quadrant| {
                let step = shift.bit(level - 1) + place_of(quadrant);
                let smaller = Point::from_fn(|axis| &square[axis] * 2 + step[axis]);
                self.around(shift, cells, level - 1, &smaller)
            });
            return self.branch(children, level);
        }

        // Any other lies across four nodes of its own size, found by going down from the root.
        let mut four = [EMPTY; 4];
        four[(-column - 2 * row) as usize] = cells.root;
        for bit in (level..above).rev() {
            four = shift.below(four, shift.bit(bit));
        }
        self.window(shift, four, level, &mut Memo::new())
    }

    /// The node that lies across `four` of its size, at the shift's offset into the first.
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
            let low_bits =
                |axis: Axis| (0..LEAF_LEVEL).map(|bit| shift.bit(bit)[axis] << bit).sum();
            let Point::<usize> { x: dx, y: dy } = Point::from_fn(low_bits);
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
            let start = shift.bit(level - 1);
            let children = [0, 1, 2, 3].map(|quadrant| {
                let four = shift.below(four, start + place_of(quadrant));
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
            for axis in Axis::BOTH {
                let (sign, offset) = (&edge[axis] - &self.origin[axis]).into_parts();
                let is_past_the_corner = sign == Sign::Plus;
                if is_past_the_corner && offset.bits() <= self.level.into() {
                    let cut = Cut { axis, offset, keep_before };
                    tree = self.cut(tree, self.level, &cut, &mut Memo::new());
                } else if is_past_the_corner != keep_before {
                    // The edge misses the forest, which lies wholly on the side that goes.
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
                    Axis::X => (1 << at) - 1,
                    Axis::Y if y < at => u32::MAX,
                    Axis::Y => 0,
                };
                nodes.leaf(node)[plane][y] & if cut.keep_before { before } else { !before }
            })
        } else {
            let crossed = usize::from(cut.offset.bit((level - 1).into()));
            let mut children = self.nodes.children(node);
            for (quadrant, child) in children.iter_mut().enumerate() {
                let half = half_of(quadrant, cut.axis);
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
            [first, second] if first == second && blend == Blend::Differ => return EMPTY,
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
                    Blend::Differ => first[plane][y] ^ second[plane][y],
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
