//! The cells of one generation, whatever engine or file they come from.
//!
//! They lie in a quadtree whose equal branches may be shared, so a dense soup costs a bit a cell
//! and a macrocell file stays as small as it came. A node of level `n` is a square of 2^n cells;
//! node 0 is empty space at every level.
//!
//! ```text
//!   branch: [nw, ne, sw, se]      leaf (level 5): plane 0: 32 rows of 32 bits, bit 0 leftmost
//!                                                 plane 1: ...
//! ```
//!
//! Plane `p` holds bit `p` of each cell's state.

mod canvas;
mod edit;
mod forest;
mod measure;
mod walk;

use std::fmt;

use num_bigint::{BigInt, BigUint};
use plansza_host::give_way_at;

pub(crate) use canvas::Canvas;
pub(crate) use forest::Forest;
pub(crate) use measure::Counted;
pub use walk::CellIter;

use crate::geometry::{Axis, Bounds, Point};

/// The level of a leaf.
pub(crate) const LEAF_LEVEL: u32 = 5;
/// The side of a leaf.
pub(crate) const LEAF: usize = 1 << LEAF_LEVEL;
/// Eight planes hold 256 states; the engines may add one that marks the inside of a board.
pub(crate) const MOST_PLANES: usize = 9;

/// One plane of a leaf.
pub(crate) type Rows = [u32; LEAF];
/// A leaf or a branch; which, the level tells.
pub(crate) type NodeId = u32;
/// Empty space.
pub(crate) const EMPTY: NodeId = 0;

/// One cell that is not empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Cell {
    /// The row, growing downward. It comes first so that cells sort in reading order.
    pub y: i64,
    /// The column.
    pub x: i64,
    /// 1 is alive; see [`Rule::states`](crate::Rule::states).
    pub state: u8,
}

impl Cell {
    /// The cell at `place`, in `state`.
    pub fn at(place: Point, state: u8) -> Self {
        Self { x: place.x, y: place.y, state }
    }

    /// Where it lies.
    pub fn place(self) -> Point {
        Point::new(self.x, self.y)
    }
}

/// The nodes of any number of quadtrees.
#[derive(Clone)]
pub(crate) struct Nodes {
    pub planes: usize,
    leaves: Vec<Rows>,
    branches: Vec<[NodeId; 4]>,
}

impl Nodes {
    pub fn new(planes: usize) -> Self {
        Self { planes, leaves: vec![[0; LEAF]; planes], branches: vec![[EMPTY; 4]] }
    }

    pub fn leaf(&self, id: NodeId) -> &[Rows] {
        &self.leaves[id as usize * self.planes..][..self.planes]
    }

    fn leaf_mut(&mut self, id: NodeId) -> &mut [Rows] {
        &mut self.leaves[id as usize * self.planes..][..self.planes]
    }

    pub fn children(&self, id: NodeId) -> [NodeId; 4] {
        self.branches[id as usize]
    }

    /// How many leaves there are, the empty one included.
    pub fn leaf_count(&self) -> usize {
        self.leaves.len() / self.planes
    }

    /// How many branches there are, the empty one included.
    pub fn branch_count(&self) -> usize {
        self.branches.len()
    }

    pub fn bytes(&self) -> u64 {
        (size_of_val(&*self.leaves) + size_of_val(&*self.branches)) as u64
    }

    pub fn push_leaf(&mut self, leaf: &[Rows]) -> NodeId {
        give_way_at(self.leaf_count());
        if leaf.iter().all(|rows| *rows == [0; LEAF]) {
            return EMPTY;
        }
        self.leaves.extend_from_slice(leaf);
        (self.leaf_count() - 1) as NodeId
    }

    pub fn push_branch(&mut self, children: [NodeId; 4]) -> NodeId {
        give_way_at(self.branch_count());
        if children == [EMPTY; 4] {
            return EMPTY;
        }
        self.branches.push(children);
        (self.branches.len() - 1) as NodeId
    }
}

/// In which half of its parent along `axis` a child lies: 0 is the west or the north.
pub(crate) fn half_of(quadrant: usize, axis: Axis) -> usize {
    match axis {
        Axis::X => quadrant % 2,
        Axis::Y => quadrant / 2,
    }
}

/// The cells of a leaf that are not empty, in row `y`.
pub(crate) fn occupied(leaf: &[Rows], y: usize) -> u32 {
    leaf.iter().fold(0, |any, rows| any | rows[y])
}

/// The cells of a leaf that are in `state`, in row `y`.
pub(crate) fn in_state(leaf: &[Rows], y: usize, state: u8) -> u32 {
    let possible = if usize::from(state) >> leaf.len() == 0 { u32::MAX } else { 0 };
    leaf.iter().enumerate().fold(possible, |same, (plane, rows)| {
        same & if u32::from(state) >> plane & 1 == 1 { rows[y] } else { !rows[y] }
    })
}

pub(crate) fn state_in(leaf: &[Rows], x: usize, y: usize) -> u8 {
    leaf.iter().rfold(0, |state, rows| state << 1 | (rows[y] >> x & 1) as u8)
}

/// A leaf, and where its top left cell lies.
#[derive(Clone, Copy)]
pub(crate) struct PlacedLeaf {
    pub corner: Point,
    pub id: NodeId,
}

/// Where a cell lies in a tree. Its bits, from the highest, are the way down from the root.
pub(crate) struct Offset {
    from_corner: Point<BigUint>,
    level: u32,
}

impl Offset {
    /// That of `place` in a tree of `level` whose top left cell is `origin`, unless it is outside.
    pub fn within(level: u32, origin: &Point<BigInt>, place: &Point<BigInt>) -> Option<Self> {
        let along = |axis: Axis| {
            let offset = BigUint::try_from(&place[axis] - &origin[axis]).ok()?;
            (offset.bits() <= level.into()).then_some(offset)
        };
        Some(Self { from_corner: Point::new(along(Axis::X)?, along(Axis::Y)?), level })
    }

    /// The leaf that holds the cell.
    pub fn leaf_under(&self, root: NodeId, children: impl Fn(NodeId) -> [NodeId; 4]) -> NodeId {
        (LEAF_LEVEL..self.level).rfold(root, |node, bit| {
            let half = |axis: Axis| usize::from(self.from_corner[axis].bit(bit.into()));
            children(node)[half(Axis::X) + 2 * half(Axis::Y)]
        })
    }

    /// The cell's state, given its leaf.
    pub fn state_in(&self, leaf: &[Rows]) -> u8 {
        let low_bits = |axis: Axis| self.from_corner[axis].iter_u32_digits().next().unwrap_or(0);
        state_in(leaf, low_bits(Axis::X) as usize % LEAF, low_bits(Axis::Y) as usize % LEAF)
    }
}

/// Any finite set of cells on the plane.
///
/// ```
/// use plansza_automata::{Cell, Cells};
///
/// let far = 1 << 50;
/// let cells: Cells = [0, far].into_iter().map(|x| Cell { x, y: 7, state: 1 }).collect();
/// assert_eq!(cells.population(), 2u32.into());
/// assert_eq!(cells.state(far, 7), 1);
/// ```
#[derive(Clone)]
pub struct Cells {
    pub(crate) nodes: Nodes,
    pub(crate) root: NodeId,
    pub(crate) level: u32,
    /// The root's top left cell.
    pub(crate) origin: Point<BigInt>,
}

impl Cells {
    /// The state of the cell at (`x`, `y`).
    pub fn state(&self, x: impl Into<BigInt>, y: impl Into<BigInt>) -> u8 {
        let Some(offset) = Offset::within(self.level, &self.origin, &Point::big(x, y)) else {
            return 0;
        };
        let leaf = offset.leaf_under(self.root, |node| self.nodes.children(node));
        offset.state_in(self.nodes.leaf(leaf))
    }

    /// Whether there is no cell at all.
    pub fn is_empty(&self) -> bool {
        self.root == EMPTY
    }

    /// The same cells, moved.
    #[must_use]
    pub fn translated(mut self, dx: impl Into<BigInt>, dy: impl Into<BigInt>) -> Self {
        self.origin = self.origin.plus(dx, dy);
        self
    }

    /// At least the cells in `area`, in a tree that starts at its corner.
    pub(crate) fn aligned_with(&self, area: &Bounds) -> Self {
        let mut forest = Forest::covering(area, self.nodes.planes);
        let root = forest.plant(self, 0, 0);
        forest.into_cells(root)
    }

    /// The same cells in `planes` planes, of which any that are dropped must be empty.
    pub(crate) fn with_planes(mut self, planes: usize) -> Self {
        if planes != self.nodes.planes {
            let padded = |leaf: &'_ [Rows]| {
                let mut rows = leaf.to_vec();
                rows.resize(planes, [0; LEAF]);
                rows
            };
            self.nodes.leaves =
                self.nodes.leaves.chunks(self.nodes.planes).flat_map(padded).collect();
            self.nodes.planes = planes;
        }
        self
    }
}

impl Default for Cells {
    fn default() -> Self {
        Canvas::new(1).finish(&Point::default())
    }
}

/// Of two cells in one place, the later counts; state 0 erases.
impl FromIterator<Cell> for Cells {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let cells: Vec<Cell> = cells.into_iter().collect();
        let highest = cells.iter().fold(1, |highest, cell| highest | cell.state);
        let mut canvas = Canvas::new(highest.ilog2() as usize + 1);
        cells.into_iter().for_each(|cell| canvas.set(cell));
        canvas.finish(&Point::default())
    }
}

impl PartialEq for Cells {
    fn eq(&self, other: &Self) -> bool {
        let bounds = self.bounds();
        if bounds != other.bounds() {
            return false;
        }
        let Some(bounds) = bounds else { return true };
        let mut forest = Forest::covering(&bounds, self.nodes.planes.max(other.nodes.planes));
        forest.plant(self, 0, 0) == forest.plant(other, 0, 0)
    }
}

impl Eq for Cells {}

/// Draws small sets as text, so that a failed test can be read.
impl fmt::Debug for Cells {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(bounds) = self.bounds() else { return write!(f, "no cells") };
        write!(f, "{} cells in {bounds:?}", self.population())?;
        if let Some(Point { x: width @ ..=100, y: height @ ..=100 }) = bounds.small_size() {
            for y in 0..height {
                let states = (0..width).map(|x| self.state(&bounds.x + x, &bounds.y + y));
                let digit = |state: u8| char::from_digit(state.into(), 36).unwrap_or('+');
                write!(f, "\n{}", states.map(digit).collect::<String>().replace('0', "."))?;
            }
        }
        Ok(())
    }
}
