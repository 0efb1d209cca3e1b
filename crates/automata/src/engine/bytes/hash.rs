//! HashLife for a table.
//!
//! The future of a node is its middle, half as wide, after a quarter as many generations as it is
//! wide, or after a step if that is shorter. It is put together from the futures of nine nodes one
//! level down that overlap, and then of four more.
//!
//! Machines and loops repeat in small pieces at any offset, which is why the leaves are so much
//! smaller than those of the engine for Life.

use hashbrown::HashMap;
use num_bigint::{BigInt, BigUint};

use super::squares::Squares;
use super::store::{Full, Parts, SQUARE_LEVEL, Store};
use crate::cells::{EMPTY, LEAF, LEAF_LEVEL, MOST_PLANES, NodeId, Nodes, Rows, state_in};
use crate::engine::{Engine, EngineKind, Halt, RunError, Setup};
use crate::{Cells, Point};

/// The futures that are worked out between two calls of `halt`: about a millisecond's worth.
const FUTURES_BETWEEN_HALTS: u32 = 1 << 12;

enum Abandoned {
    Full,
    Halted,
}

impl From<Full> for Abandoned {
    fn from(_: Full) -> Self {
        Self::Full
    }
}

pub struct ByteHash {
    store: Store,
    squares: Squares,
    planes: usize,
    root: NodeId,
    level: u16,
    /// The root's top left cell.
    origin: Point<BigInt>,
    /// The next step is of at most 2^`longest` generations. It grows as steps succeed.
    longest: u16,
    /// Whether the store holds nothing that the last full one held besides the root.
    is_fresh: bool,
    out_of_memory: RunError,
}

/// One step in progress.
struct Step<'a> {
    store: &'a mut Store,
    squares: &'a mut Squares,
    exponent: u16,
    halt: Halt<'a>,
    until_halt: u32,
}

/// The four parts that start at a column and a row of 4 x 4 or 3 x 3 of them.
#[inline(always)]
fn quarters<const N: usize>(parts: &[[NodeId; N]; N], x: usize, y: usize) -> Parts {
    [parts[y][x], parts[y][x + 1], parts[y + 1][x], parts[y + 1][x + 1]]
}

/// The cells of four leaves, as eight rows of eight.
#[inline(always)]
fn rows_of(store: &Store, leaves: Parts) -> [u64; 8] {
    let [nw, ne, sw, se] = leaves.map(|leaf| store.parts(leaf));
    let row = |west: u32, east: u32| u64::from(west) | u64::from(east) << 32;
    std::array::from_fn(|y| if y < 4 { row(nw[y], ne[y]) } else { row(sw[y - 4], se[y - 4]) })
}

/// The middle of a node of `level` with these parts, as it is.
fn middle(store: &mut Store, parts: Parts, level: u16) -> Result<NodeId, Full> {
    let middle = if level == SQUARE_LEVEL + 1 {
        let rows = rows_of(store, parts);
        [2, 3, 4, 5].map(|y| (rows[y] >> 16) as u32)
    } else {
        [0, 1, 2, 3].map(|quarter| store.parts(parts[quarter])[3 - quarter])
    };
    store.find(middle, level - 1)
}

impl Step<'_> {
    /// A generation of the first `2 * PAIRS + 2` rows and columns. Their inside comes out, from the
    /// first row and column on.
    #[inline(always)]
    fn generation<const PAIRS: usize>(&mut self, rows: &[u64]) -> [u64; 6] {
        let mut next = [0; 6];
        for y in (0..PAIRS).map(|pair| 2 * pair) {
            for shift in (0..PAIRS).map(|pair| 16 * pair) {
                let [upper, lower] =
                    self.squares.middle([0, 1, 2, 3].map(|row| (rows[y + row] >> shift) as u32));
                next[y] |= u64::from(upper) << shift;
                next[y + 1] |= u64::from(lower) << shift;
            }
        }
        next
    }

    /// The future of 8 x 8 cells, after one generation or two.
    fn future_of_leaves(&mut self, leaves: Parts) -> Result<NodeId, Full> {
        let rows = rows_of(self.store, leaves);
        let inner = match self.exponent {
            0 => std::array::from_fn(|y| rows[y + 1] >> 8),
            _ => self.generation::<3>(&rows),
        };
        let future = self.generation::<2>(&inner);
        self.store.find([0, 1, 2, 3].map(|y| future[y] as u32), SQUARE_LEVEL)
    }

    /// The futures of the nodes of `level` that have these parts.
    #[inline(always)]
    fn futures<const N: usize>(
        &mut self,
        nodes: [Parts; N],
        level: u16,
    ) -> Result<[NodeId; N], Abandoned> {
        // All are looked up before any is worked on, so that the misses of the cache overlap.
        nodes.iter().for_each(|&parts| self.store.expect(parts, level));
        nodes.iter().for_each(|&parts| self.store.expect_node(parts, level));
        let mut ids = [EMPTY; N];
        for (id, parts) in ids.iter_mut().zip(nodes) {
            *id = self.store.find(parts, level)?;
        }
        for id in &mut ids {
            *id = self.future(*id, level)?;
        }
        Ok(ids)
    }

    #[inline(always)]
    fn future(&mut self, id: NodeId, level: u16) -> Result<NodeId, Abandoned> {
        let exponent = self.exponent.min(level - 2);
        let node = self.store.node(id);
        if id == EMPTY || node.exponent == exponent {
            return Ok(node.future);
        }
        let parts = node.parts;
        let future = match level == SQUARE_LEVEL + 1 {
            true => self.future_of_leaves(parts)?,
            false => self.future_of_branches(parts, level)?,
        };
        self.store.remember(id, exponent, future);
        Ok(future)
    }

    fn future_of_branches(&mut self, parts: Parts, level: u16) -> Result<NodeId, Abandoned> {
        self.until_halt -= 1;
        if self.until_halt == 0 {
            self.until_halt = FUTURES_BETWEEN_HALTS;
            if (self.halt)() {
                return Err(Abandoned::Halted);
            }
        }

        // Of the nine nodes that overlap, the four in the corners are the node's own parts.
        let [nw, ne, sw, se] = parts.map(|part| self.store.parts(part));
        let row = |west: Parts, east: Parts, first: usize| {
            [west[first], west[first + 1], east[first], east[first + 1]]
        };
        let sixteenths = [row(nw, ne, 0), row(nw, ne, 2), row(sw, se, 0), row(sw, se, 2)];
        let between =
            [(1, 0), (0, 1), (1, 1), (2, 1), (1, 2)].map(|(x, y)| quarters(&sixteenths, x, y));
        let [north, west, centre, east, south] = self.futures(between, level - 1)?;
        let mut corners = parts;
        for corner in &mut corners {
            *corner = self.future(*corner, level - 1)?;
        }
        let ninths = [
            [corners[0], north, corners[1]],
            [west, centre, east],
            [corners[2], south, corners[3]],
        ];

        // They make four more, which are run as far again unless the step is over.
        let fourths = [0, 1, 2, 3].map(|quarter| quarters(&ninths, quarter % 2, quarter / 2));
        let mut future = [EMPTY; 4];
        if self.exponent >= level - 2 {
            future = self.futures(fourths, level - 1)?;
        } else {
            for (part, fourth) in future.iter_mut().zip(fourths) {
                *part = middle(self.store, fourth, level - 1)?;
            }
        }
        Ok(self.store.find(future, level - 1)?)
    }
}

impl ByteHash {
    pub fn new(setup: &Setup) -> Result<Self, RunError> {
        let out_of_memory = setup.out_of_memory(EngineKind::Hash);
        let memory = setup.memory.checked_sub(Squares::BYTES).ok_or(out_of_memory.clone())?;
        Ok(Self {
            store: Store::new(memory).or(Err(out_of_memory.clone()))?,
            squares: Squares::new(setup.rule),
            planes: setup.rule.planes(),
            root: EMPTY,
            level: LEAF_LEVEL as u16,
            origin: Point::default(),
            longest: 0,
            is_fresh: true,
            out_of_memory,
        })
    }

    /// Puts the root in the middle of one twice as wide.
    fn widen(&mut self) -> Result<(), Full> {
        let parts = self.store.parts(self.root);
        let mut wider = [EMPTY; 4];
        for quarter in 0..4 {
            let mut padded = [EMPTY; 4];
            padded[3 - quarter] = parts[quarter];
            wider[quarter] = self.store.find(padded, self.level)?;
        }
        self.root = self.store.find(wider, self.level + 1)?;
        self.move_origin(-1, self.level - 1);
        self.level += 1;
        Ok(())
    }

    /// Moves it down and to the right by `sign` times 2^`exponent` cells.
    fn move_origin(&mut self, sign: i32, exponent: u16) {
        let distance = BigInt::from(sign) << exponent;
        self.origin = self.origin.plus(distance.clone(), distance);
    }

    /// Whether all the cells lie in the root's middle.
    fn is_padded(&self) -> bool {
        let is_empty_but_for = |(quarter, part): (usize, NodeId)| {
            let parts = self.store.parts(part);
            (0..4).all(|index| index == 3 - quarter || parts[index] == EMPTY)
        };
        self.store.parts(self.root).into_iter().enumerate().all(is_empty_but_for)
    }

    fn advance(&mut self, exponent: u16, halt: Halt<'_>) -> Result<(), Abandoned> {
        // The cells must lie in the middle of the middle, with room there for the whole step.
        while !self.is_padded() || self.level < exponent + 2 {
            self.widen()?;
        }
        self.widen()?;
        let Self { store, squares, .. } = self;
        let mut step = Step { store, squares, exponent, halt, until_halt: FUTURES_BETWEEN_HALTS };
        self.root = step.future(self.root, self.level)?;
        self.move_origin(1, self.level - 2);
        self.level -= 1;
        Ok(())
    }

    /// Takes away the empty rings that steps have left round the cells.
    fn narrow(&mut self) -> Result<(), Full> {
        while u32::from(self.level) > LEAF_LEVEL && self.is_padded() {
            let parts = self.store.parts(self.root);
            self.root = middle(&mut self.store, parts, self.level)?;
            self.move_origin(1, self.level - 2);
            self.level -= 1;
        }
        Ok(())
    }

    /// The node for the part of a leaf of bit planes that is of `level`, and starts at (`x`, `y`).
    fn import_leaf(
        &mut self,
        leaf: &[Rows],
        level: u16,
        x: usize,
        y: usize,
    ) -> Result<NodeId, Full> {
        let mut parts = [EMPTY; 4];
        for (index, part) in parts.iter_mut().enumerate() {
            *part = if level == SQUARE_LEVEL {
                u32::from_le_bytes([0, 1, 2, 3].map(|column| state_in(leaf, x + column, y + index)))
            } else {
                let half = 1 << (level - 1);
                self.import_leaf(leaf, level - 1, x + index % 2 * half, y + index / 2 * half)?
            };
        }
        self.store.find(parts, level)
    }

    fn import(
        &mut self,
        nodes: &Nodes,
        id: NodeId,
        level: u16,
        done: &mut HashMap<(NodeId, u16), NodeId>,
    ) -> Result<NodeId, Full> {
        if let Some(&node) = done.get(&(id, level)).or((id == EMPTY).then_some(&EMPTY)) {
            return Ok(node);
        }
        let node = if u32::from(level) == LEAF_LEVEL {
            self.import_leaf(nodes.leaf(id), level, 0, 0)?
        } else {
            let mut parts = nodes.children(id);
            for part in &mut parts {
                *part = self.import(nodes, *part, level - 1, done)?;
            }
            self.store.find(parts, level)?
        };
        done.insert((id, level), node);
        Ok(node)
    }

    /// Paints a node into a leaf of bit planes, from (`x`, `y`) on.
    fn paint(&self, id: NodeId, x: usize, y: usize, leaf: &mut [Rows]) {
        let node = self.store.node(id);
        for (index, part) in node.parts.into_iter().enumerate().filter(|&(_, part)| part != 0) {
            if node.level > SQUARE_LEVEL {
                let half = 1 << (node.level - 1);
                self.paint(part, x + index % 2 * half, y + index / 2 * half, leaf);
                continue;
            }
            for (plane, rows) in leaf.iter_mut().enumerate() {
                for (column, state) in part.to_le_bytes().into_iter().enumerate() {
                    rows[y + index] |= u32::from(state >> plane & 1) << (x + column);
                }
            }
        }
    }

    fn export(&self, id: NodeId, nodes: &mut Nodes, done: &mut HashMap<NodeId, NodeId>) -> NodeId {
        if let Some(&node) = done.get(&id).or((id == EMPTY).then_some(&EMPTY)) {
            return node;
        }
        let node = if u32::from(self.store.node(id).level) == LEAF_LEVEL {
            let leaf = &mut [[0; LEAF]; MOST_PLANES][..self.planes];
            self.paint(id, 0, 0, leaf);
            nodes.push_leaf(leaf)
        } else {
            let children = self.store.parts(id).map(|part| self.export(part, nodes, done));
            nodes.push_branch(children)
        };
        done.insert(id, node);
        node
    }
}

impl Engine for ByteHash {
    fn kind(&self) -> EngineKind {
        EngineKind::Hash
    }

    fn load(&mut self, cells: &Cells) -> Result<(), RunError> {
        // What has been worked out stays, unless it is in the way.
        self.level = cells.level as u16;
        self.origin = cells.origin.clone();
        for _ in 0..2 {
            if let Ok(root) = self.import(&cells.nodes, cells.root, self.level, &mut HashMap::new())
            {
                self.root = root;
                return Ok(());
            }
            self.root = self.store.keep_only(EMPTY);
        }
        Err(self.out_of_memory.clone())
    }

    fn step(&mut self, most: &BigUint, halt: Halt<'_>) -> Result<BigUint, RunError> {
        if self.root == EMPTY {
            return Ok(most.clone());
        }
        let exponent = self.longest.min((most.bits() - 1) as u16);
        let outcome =
            self.narrow().map_err(Abandoned::from).and_then(|()| self.advance(exponent, halt));
        match outcome {
            Ok(()) => {
                self.longest = self.longest.max(exponent + 1);
                self.is_fresh = false;
                return Ok(BigUint::from(1u32) << exponent);
            }
            Err(Abandoned::Halted) => {}
            // A step that fills even a fresh store is too long.
            Err(Abandoned::Full) if self.is_fresh && exponent == 0 => {
                return Err(self.out_of_memory.clone());
            }
            Err(Abandoned::Full) => {
                self.longest = exponent.saturating_sub(1 + u16::from(self.is_fresh));
                self.root = self.store.keep_only(self.root);
                self.is_fresh = true;
            }
        }
        Ok(BigUint::ZERO)
    }

    fn stride(&self, most: &BigUint) -> BigUint {
        most.clone().min(BigUint::from(1u32) << self.longest)
    }

    fn cells(&mut self) -> Cells {
        let mut nodes = Nodes::new(self.planes);
        let root = self.export(self.root, &mut nodes, &mut HashMap::new());
        Cells { nodes, root, level: self.level.into(), origin: self.origin.clone() }
    }
}
