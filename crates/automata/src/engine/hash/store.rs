//! Every distinct node once, within a memory cap.

use std::io;

use bytemuck::{Pod, Zeroable};
use plansza_host::{Slab, prefetch};

use super::future::Stop;
use super::index::{Index, Marks, POLL};
use crate::cells::{EMPTY, NodeId, Rows};
use crate::engine::Halt;

/// Set in the id of a leaf. So four children always tell their parent's level.
const LEAF_BIT: NodeId = 1 << 31;
/// How many nodes, and how many leaves, may be added after [`Store::has_room`] says yes.
const HEADROOM: usize = 16;
const FIRST_LIMIT: usize = 1 << 10;
/// A full table triples, which saves rebuilding its index so often; but from this size on, where
/// spare index slots are real memory, it grows by half.
const LARGE: usize = 1 << 22;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Node {
    pub children: [NodeId; 4],
    /// The middle of the node, some generations on.
    pub result: NodeId,
    /// Which stride `result` is for; 0 if there is none.
    pub stride: u32,
}

const _: () = assert!(size_of::<Node>() == 24);

impl Node {
    /// Both ends, because one node in four lies across two cache lines.
    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch(&self.children);
        prefetch(&self.stride);
    }
}

#[inline(always)]
fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    (product >> 64) as u64 ^ product as u64
}

/// Fractional digits of the golden ratio and of the square root of two.
const SALT: [u64; 2] = [0x9e37_79b9_7f4a_7c15, 0x6a09_e667_f3bc_c909];

#[inline(always)]
fn hash_children(children: [NodeId; 4]) -> u64 {
    let [north, south]: [u64; 2] = bytemuck::cast(children);
    mix(north ^ SALT[0], south ^ SALT[1]).wrapping_mul(SALT[0])
}

#[inline(always)]
fn hash_leaf(leaf: &[Rows]) -> u64 {
    let plane = |hash: u64, rows: &Rows| {
        let pairs: [[u64; 2]; 8] = bytemuck::cast(*rows);
        let salted = (1..)
            .zip(pairs)
            .map(|(n, [a, b])| mix(a ^ SALT[0].wrapping_mul(n), b ^ SALT[1].wrapping_mul(n)));
        mix(salted.fold(hash, u64::wrapping_add), SALT[0])
    };
    leaf.iter().fold(0, plane)
}

/// Four children, and their hash.
#[derive(Clone, Copy, Default)]
pub struct Key {
    pub children: [NodeId; 4],
    hash: u64,
}

impl Key {
    #[inline(always)]
    pub fn of(children: [NodeId; 4]) -> Self {
        Self { children, hash: hash_children(children) }
    }
}

pub struct Store {
    planes: usize,
    /// Both are reserved at their largest, and cost memory only as far as they are used.
    nodes: Slab<Node>,
    leaves: Slab<Rows>,
    node_index: Index,
    leaf_index: Index,
    budget: usize,
    /// Halting loses the marks. It is allowed once a collection, so that every run gets on.
    marking_was_halted: bool,
    /// Collections so far. Each one may give old ids to new nodes.
    pub collections: u64,
}

impl Store {
    pub fn new(planes: usize, memory: u64) -> io::Result<Self> {
        let mut budget = usize::try_from(memory).unwrap_or(usize::MAX);
        loop {
            let reserve = |bytes: usize| (budget / bytes).clamp(FIRST_LIMIT, LEAF_BIT as usize / 2);
            let [nodes, leaves] = Self::bytes_each(planes).map(reserve);
            match Slab::zeroed(nodes).and_then(|nodes| Ok((nodes, Slab::zeroed(leaves * planes)?)))
            {
                Ok((nodes, leaves)) => {
                    let first = (budget / Self::bytes_each(planes).iter().sum::<usize>())
                        .clamp(4 * HEADROOM, FIRST_LIMIT);
                    let (node_index, leaf_index) = (Index::new(first)?, Index::new(first)?);
                    return Ok(Self {
                        planes,
                        nodes,
                        leaves,
                        node_index,
                        leaf_index,
                        budget,
                        marking_was_halted: false,
                        collections: 0,
                    });
                }
                // The system allows less address space than the cap.
                Err(_) if budget > 1 << 20 => budget /= 4,
                Err(error) => return Err(error),
            }
        }
    }

    /// What a node and a leaf cost.
    fn bytes_each(planes: usize) -> [usize; 2] {
        [size_of::<Node>(), planes * size_of::<Rows>()].map(|bytes| bytes + Index::BYTES_PER_ID)
    }

    pub fn planes(&self) -> usize {
        self.planes
    }

    #[inline(always)]
    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }

    #[inline(always)]
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    #[inline(always)]
    pub fn set_result(&mut self, id: NodeId, stride: u32, result: NodeId) {
        let node = &mut self.nodes[id as usize];
        (node.result, node.stride) = (result, stride);
    }

    /// The number of a leaf or a node among its own kind.
    pub fn number(id: NodeId) -> usize {
        (id & !LEAF_BIT) as usize
    }

    #[inline(always)]
    pub fn leaf(&self, id: NodeId) -> &[Rows] {
        &self.leaves[Self::number(id) * self.planes..][..self.planes]
    }

    /// Starts loading the children of a node that is about to be worked out.
    #[inline(always)]
    pub fn prefetch_children(&self, id: NodeId, are_leaves: bool) {
        for child in self.node(id).children {
            if are_leaves {
                self.leaf(child)
                    .iter()
                    .for_each(|rows| [0, 16].into_iter().for_each(|row| prefetch(&rows[row])));
            } else {
                self.node(child).prefetch();
            }
        }
    }

    /// The first of three stages of a lookup, between which others can wait for memory too.
    #[inline(always)]
    pub fn announce(&self, key: &Key) {
        self.node_index.prefetch(key.hash);
    }

    /// Starts loading the node that the key most likely has, and returns it, or else `EMPTY`.
    #[inline(always)]
    pub fn guess(&self, key: &Key) -> NodeId {
        let id = self.node_index.guess(key.hash);
        self.nodes[id].prefetch();
        id as NodeId
    }

    #[inline(always)]
    pub fn find_or_add(&mut self, &Key { children, hash }: &Key) -> NodeId {
        if children == [EMPTY; 4] {
            return EMPTY;
        }
        let found = self.node_index.find_or_add(hash, |id| self.nodes[id].children == children);
        found.unwrap_or_else(|id| {
            self.nodes[id] = Node { children, result: EMPTY, stride: 0 };
            id
        }) as NodeId
    }

    /// The node with these children.
    #[inline]
    pub fn join(&mut self, children: [NodeId; 4]) -> NodeId {
        self.find_or_add(&Key::of(children))
    }

    /// Several nodes at once, so that their cache misses overlap.
    #[inline(always)]
    pub fn join_all<const N: usize>(&mut self, squares: [[NodeId; 4]; N]) -> [NodeId; N] {
        let (mut keys, mut ids) = ([Key::default(); N], [EMPTY; N]);
        for (key, &children) in keys.iter_mut().zip(&squares) {
            *key = Key::of(children);
            self.announce(key);
        }
        for (id, key) in ids.iter_mut().zip(&keys) {
            *id = self.guess(key);
        }
        for (id, key) in ids.iter_mut().zip(&keys) {
            if self.node(*id).children != key.children {
                *id = self.find_or_add(key);
            }
        }
        ids
    }

    /// The leaf with these cells.
    #[inline]
    pub fn add_leaf(&mut self, leaf: &[Rows]) -> NodeId {
        if leaf.as_flattened().iter().fold(0, |any, row| any | row) == 0 {
            return EMPTY;
        }
        let place = |id: usize| id * leaf.len()..(id + 1) * leaf.len();
        let found =
            self.leaf_index.find_or_add(hash_leaf(leaf), |id| self.leaves[place(id)] == *leaf);
        let id = found.unwrap_or_else(|id| {
            self.leaves[place(id)].copy_from_slice(leaf);
            id
        });
        id as NodeId | LEAF_BIT
    }

    #[inline(always)]
    pub fn has_room(&self) -> bool {
        self.node_index.room() >= HEADROOM && self.leaf_index.room() >= HEADROOM
    }

    /// Grows the tables, or else frees what `roots` do not reach.
    #[cold]
    pub fn make_room(&mut self, roots: &[&[NodeId]], halt: Halt<'_>) -> Result<(), Stop> {
        self.refill(halt)?;
        if !self.has_room() {
            // If the system refuses the memory, collecting may still help.
            let _ = self.grow();
            self.refill(halt)?;
        }
        if self.has_room() {
            return Ok(());
        }
        // Results are kept if they leave a quarter of the room free. Without them an eighth has
        // to do; any less, and the run would do nothing but collect.
        for (with_results, share) in [(true, 4), (false, 8)] {
            let may_halt = !self.marking_was_halted;
            let marks = self.mark(roots, with_results, &mut || may_halt && halt());
            self.marking_was_halted |= marks.is_err();
            let marks = marks?;
            let roomy = |index: &Index, marks: &Marks| {
                index.limit() - marks.len() > HEADROOM.max(index.limit() / share)
            };
            if roomy(&self.node_index, &marks[0]) && roomy(&self.leaf_index, &marks[1]) {
                self.sweep(marks);
                return self.refill(halt);
            }
        }
        Err(Stop::OutOfMemory)
    }

    fn refill(&mut self, halt: Halt<'_>) -> Result<(), Stop> {
        self.node_index.refill(|id| hash_children(self.nodes[id].children), halt)?;
        self.leaf_index
            .refill(|id| hash_leaf(&self.leaves[id * self.planes..][..self.planes]), halt)
    }

    fn grow(&mut self) -> io::Result<()> {
        let [node_bytes, leaf_bytes] = Self::bytes_each(self.planes);
        let cost = |[nodes, leaves]: [usize; 2]| {
            nodes.saturating_mul(node_bytes).saturating_add(leaves.saturating_mul(leaf_bytes))
        };
        let indexes = [&self.node_index, &self.leaf_index];
        let mut limits = indexes.map(|index| match index.limit() {
            limit if index.room() >= HEADROOM => limit,
            limit @ LARGE.. => limit + limit / 2,
            limit => limit * 3,
        });
        if cost(limits) > self.budget {
            // Share out the whole budget, in the proportions seen so far.
            let extents = indexes.map(|index| index.extent() + 2 * HEADROOM);
            let scale = self.budget as f64 / cost(extents) as f64;
            if scale < 1.1 {
                return Ok(());
            }
            limits = extents.map(|extent| (extent as f64 * scale) as usize);
        }
        let (nodes, leaves) =
            (limits[0].min(self.nodes.len()), limits[1].min(self.leaves.len() / self.planes));
        if nodes != self.node_index.limit() {
            self.node_index.resize(nodes)?;
        }
        if leaves != self.leaf_index.limit() {
            self.leaf_index.resize(leaves)?;
        }
        Ok(())
    }

    /// The nodes, and the leaves, that can be reached.
    fn mark(
        &self,
        roots: &[&[NodeId]],
        with_results: bool,
        halt: Halt<'_>,
    ) -> Result<[Marks; 2], Stop> {
        let mut marks =
            [&self.node_index, &self.leaf_index].map(|index| Marks::new(index.extent()));
        let (mut pending, mut visits) = (roots.concat(), 0usize);
        while let Some(id) = pending.pop() {
            visits += 1;
            if visits.is_multiple_of(POLL) && halt() {
                return Err(Stop::Halted);
            }
            let is_leaf = id & LEAF_BIT != 0;
            if id != EMPTY && marks[usize::from(is_leaf)].insert(Self::number(id)) && !is_leaf {
                let node = self.node(id);
                pending.extend(node.children);
                pending.extend(with_results.then_some(node.result));
            }
        }
        Ok(marks)
    }

    fn sweep(&mut self, marks: [Marks; 2]) {
        for id in (1..self.node_index.extent()).filter(|&id| marks[0].contains(id)) {
            let result = self.nodes[id].result;
            if result != EMPTY
                && !marks[usize::from(result & LEAF_BIT != 0)].contains(Self::number(result))
            {
                self.set_result(id as NodeId, 0, EMPTY);
            }
        }
        let [nodes, leaves] = marks;
        self.node_index.retain(nodes);
        self.leaf_index.retain(leaves);
        self.collections += 1;
        self.marking_was_halted = false;
    }
}
