//! Every distinct node once, within a memory cap.

use std::io;

use bytemuck::{Pod, Zeroable};
use plansza_host::{Slab, prefetch};

use super::abandoned::Abandoned;
use super::index::{Index, Marks, POLL};
use crate::cells::{EMPTY, NodeId, Rows};
use crate::engine::Halt;
use crate::engine::work::{SWEPT_NODE, WorkMeter};

/// Set in the id of a leaf. So four children always tell their parent's level.
const LEAF_BIT: NodeId = 1 << 31;
/// How many nodes, and how many leaves, may be added after [`Store::has_room`] says yes.
const HEADROOM: usize = 16;
const FIRST_LIMIT: usize = 1 << 10;
/// A full table triples, which saves rebuilding its index so often; but from this size on, where
/// spare index slots are real memory, it grows by half.
const LARGE: usize = 1 << 22;
/// Growing by a smaller factor is not worth rebuilding the indexes.
const LEAST_GROWTH: f64 = 1.1;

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

/// One value for the nodes, and one for the leaves.
#[derive(Clone, Copy)]
struct ByKind<T> {
    nodes: T,
    leaves: T,
}

impl<T> ByKind<T> {
    fn map<U>(self, change: impl Fn(T) -> U) -> ByKind<U> {
        ByKind { nodes: change(self.nodes), leaves: change(self.leaves) }
    }

    /// The value for the kind that `id` is of.
    fn of(&mut self, id: NodeId) -> &mut T {
        if is_leaf(id) { &mut self.leaves } else { &mut self.nodes }
    }
}

fn is_leaf(id: NodeId) -> bool {
    id & LEAF_BIT != 0
}

pub struct Store {
    planes: usize,
    /// Both are reserved at their largest, and cost memory only as far as they are used.
    nodes: Slab<Node>,
    leaves: Slab<Rows>,
    node_index: Index,
    leaf_index: Index,
    /// The bytes that the tables and their indexes may take.
    cap: usize,
    /// Halting loses the marks. It is allowed once a collection, so that every run gets on.
    marking_was_halted: bool,
    /// Collections so far. Each one may give old ids to new nodes.
    pub collections: u64,
}

impl Store {
    pub fn new(planes: usize, memory: u64) -> io::Result<Self> {
        let mut cap = usize::try_from(memory).unwrap_or(usize::MAX);
        loop {
            match Self::with_cap(planes, cap) {
                // The system allows less address space than the cap.
                Err(_) if cap > 1 << 20 => cap /= 4,
                outcome => return outcome,
            }
        }
    }

    fn with_cap(planes: usize, cap: usize) -> io::Result<Self> {
        let bytes = Self::bytes_each(planes);
        let most = bytes.map(|bytes| (cap / bytes).clamp(FIRST_LIMIT, LEAF_BIT as usize / 2));
        let first_limit = (cap / (bytes.nodes + bytes.leaves)).clamp(4 * HEADROOM, FIRST_LIMIT);
        Ok(Self {
            planes,
            nodes: Slab::zeroed(most.nodes)?,
            leaves: Slab::zeroed(most.leaves * planes)?,
            node_index: Index::new(first_limit)?,
            leaf_index: Index::new(first_limit)?,
            cap,
            marking_was_halted: false,
            collections: 0,
        })
    }

    /// What a node and a leaf cost.
    fn bytes_each(planes: usize) -> ByKind<usize> {
        let own = ByKind { nodes: size_of::<Node>(), leaves: planes * size_of::<Rows>() };
        own.map(|bytes| bytes + Index::BYTES_PER_ID)
    }

    fn indexes(&self) -> ByKind<&Index> {
        ByKind { nodes: &self.node_index, leaves: &self.leaf_index }
    }

    /// The most nodes that there have been at once.
    pub fn extent(&self) -> usize {
        self.node_index.extent()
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
        node.result = result;
        node.stride = stride;
    }

    /// The number of a leaf or a node among its own kind.
    fn number(id: NodeId) -> usize {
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
        let mut keys = [Key::default(); N];
        let mut ids = [EMPTY; N];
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
    pub fn make_room(
        &mut self,
        roots: &[&[NodeId]],
        meter: &WorkMeter,
        halt: Halt<'_>,
    ) -> Result<(), Abandoned> {
        // A refill that was halted may be all that is missing.
        self.refill(meter, halt)?;
        if !self.has_room() {
            // If the system refuses the memory, collecting may still help.
            let _ = self.grow();
            self.refill(meter, halt)?;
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
            meter.add((marks.nodes.len() + marks.leaves.len()) as f64 * SWEPT_NODE);
            let is_roomy = |index: &Index, marks: &Marks| {
                index.limit() - marks.len() > HEADROOM.max(index.limit() / share)
            };
            if is_roomy(&self.node_index, &marks.nodes) && is_roomy(&self.leaf_index, &marks.leaves)
            {
                self.sweep(marks);
                return self.refill(meter, halt);
            }
        }
        Err(Abandoned::OutOfMemory)
    }

    fn refill(&mut self, meter: &WorkMeter, halt: Halt<'_>) -> Result<(), Abandoned> {
        let unlisted = self.indexes().map(Index::unlisted);
        self.node_index.refill(|id| hash_children(self.nodes[id].children), halt)?;
        self.leaf_index
            .refill(|id| hash_leaf(&self.leaves[id * self.planes..][..self.planes]), halt)?;
        meter.add((unlisted.nodes + unlisted.leaves) as f64 * SWEPT_NODE);
        Ok(())
    }

    /// Raises the limit of whichever index is full, as far as the cap allows.
    fn grow(&mut self) -> io::Result<()> {
        let each = Self::bytes_each(self.planes);
        let bytes_for = |count: ByKind<usize>| {
            let nodes = count.nodes.saturating_mul(each.nodes);
            nodes.saturating_add(count.leaves.saturating_mul(each.leaves))
        };
        let mut limits = self.indexes().map(|index| match index.limit() {
            limit if index.room() >= HEADROOM => limit,
            limit @ LARGE.. => limit + limit / 2,
            limit => limit * 3,
        });
        if bytes_for(limits) > self.cap {
            // Share out the whole cap, in the proportions seen so far.
            let extents = self.indexes().map(|index| index.extent() + 2 * HEADROOM);
            let scale = self.cap as f64 / bytes_for(extents) as f64;
            if scale < LEAST_GROWTH {
                return Ok(());
            }
            limits = extents.map(|extent| (extent as f64 * scale) as usize);
        }
        let nodes = limits.nodes.min(self.nodes.len());
        if nodes != self.node_index.limit() {
            self.node_index.resize(nodes)?;
        }
        let leaves = limits.leaves.min(self.leaves.len() / self.planes);
        if leaves != self.leaf_index.limit() {
            self.leaf_index.resize(leaves)?;
        }
        Ok(())
    }

    /// The nodes and the leaves that can be reached.
    fn mark(
        &self,
        roots: &[&[NodeId]],
        with_results: bool,
        halt: Halt<'_>,
    ) -> Result<ByKind<Marks>, Abandoned> {
        let mut marks = self.indexes().map(|index| Marks::new(index.extent()));
        let mut pending = roots.concat();
        let mut visits = 0usize;
        while let Some(id) = pending.pop() {
            visits += 1;
            if visits.is_multiple_of(POLL) && halt() {
                return Err(Abandoned::Halted);
            }
            let is_new = id != EMPTY && marks.of(id).insert(Self::number(id));
            if is_new && !is_leaf(id) {
                let node = self.node(id);
                pending.extend(node.children);
                pending.extend(with_results.then_some(node.result));
            }
        }
        Ok(marks)
    }

    /// Frees whatever has no mark. A node that stays forgets a result that goes.
    fn sweep(&mut self, mut marks: ByKind<Marks>) {
        for id in 1..self.node_index.extent() {
            if marks.nodes.contains(id) {
                let result = self.nodes[id].result;
                if result != EMPTY && !marks.of(result).contains(Self::number(result)) {
                    self.set_result(id as NodeId, 0, EMPTY);
                }
            }
        }
        self.node_index.retain(marks.nodes);
        self.leaf_index.retain(marks.leaves);
        self.collections += 1;
        self.marking_was_halted = false;
    }
}
