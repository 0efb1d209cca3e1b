//! Every distinct node once, within a memory cap.
//!
//! Any number of threads may add to it, each through a [`Writer`]. Room is made while none does.

use std::io;

use plansza_host::{Slab, give_way_at, prefetch};

use super::abandoned::{Abandoned, Interrupted};
use super::atomic::{AtomicU64, Ordering};
use super::index::{Index, Marks, POLL};
use super::node::{Memo, Node};
use super::slots::{BLOCK, IdBlock};
use crate::cells::{EMPTY, NodeId};
use crate::engine::Halt;
use crate::engine::work::{SWEPT_NODE, WorkMeter};

/// Set in the id of a leaf. So four children always tell their parent's level.
const LEAF_BIT: NodeId = 1 << 31;
const WORDS_A_LINE: usize = 8;
const FIRST_LIMIT: usize = 1 << 10;
/// A full table triples, which saves rebuilding its index so often; but from this size on, where
/// spare index slots are real memory, it grows by half.
const LARGE: usize = 1 << 22;
/// Growing by a smaller factor is not worth rebuilding the indexes.
const LEAST_GROWTH: f64 = 1.1;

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
fn hash_leaf(pairs: impl Iterator<Item = [u64; 2]>) -> u64 {
    let salted = (1..)
        .zip(pairs)
        .map(|(n, [a, b])| mix(a ^ SALT[0].wrapping_mul(n), b ^ SALT[1].wrapping_mul(n)));
    mix(salted.fold(0, u64::wrapping_add), SALT[0])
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
#[derive(Clone, Copy, Default)]
pub struct ByKind<T> {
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

/// The number of a leaf or a node among its own kind.
fn number(id: NodeId) -> usize {
    (id & !LEAF_BIT) as usize
}

fn in_whole_blocks(ids: usize) -> usize {
    ids / BLOCK * BLOCK
}

pub struct Store {
    leaf_words: usize,
    /// Both reach at least to the limits of their indexes, and cost memory only that far.
    nodes: Slab<Node>,
    leaves: Slab<AtomicU64>,
    /// The highest that those limits may become.
    most: ByKind<usize>,
    node_index: Index,
    leaf_index: Index,
    /// The bytes that the tables and their indexes may take.
    cap: usize,
    /// Halting loses the marks. It is allowed once a collection, so that every run gets on.
    marking_was_halted: bool,
    /// Collections so far. Each one may give old ids to new nodes.
    pub collections: u64,
}

/// One thread's way of adding to a store.
pub struct Writer<'a> {
    pub store: &'a Store,
    /// The ids that it may give out. They have to be [released](Store::release) before room is made.
    pub ids: ByKind<IdBlock>,
    /// Whether other threads are adding too.
    pub is_shared: bool,
}

impl Writer<'_> {
    #[inline(always)]
    pub fn find_or_add(&mut self, &Key { children, hash }: &Key) -> Result<NodeId, Interrupted> {
        if children == [EMPTY; 4] {
            return Ok(EMPTY);
        }
        let store = self.store;
        let matches = |id| store.node(id).has_children(children);
        let write = |id| store.node(id).write(children);
        let ids = &mut self.ids.nodes;
        store.node_index.find_or_add(hash, ids, self.is_shared, matches, write).ok_or(Interrupted)
    }

    /// The node with these children.
    #[inline]
    pub fn join(&mut self, children: [NodeId; 4]) -> Result<NodeId, Interrupted> {
        self.find_or_add(&Key::of(children))
    }

    /// Several nodes at once, so that their cache misses overlap.
    #[inline(always)]
    pub fn join_all<const N: usize>(
        &mut self,
        squares: [[NodeId; 4]; N],
    ) -> Result<[NodeId; N], Interrupted> {
        let mut keys = [Key::default(); N];
        let mut ids = [EMPTY; N];
        for (key, &children) in keys.iter_mut().zip(&squares) {
            *key = Key::of(children);
            self.store.announce(key);
        }
        for (id, key) in ids.iter_mut().zip(&keys) {
            *id = self.store.guess(key);
        }
        for (id, key) in ids.iter_mut().zip(&keys) {
            if !self.store.node(*id).has_children(key.children) {
                *id = self.find_or_add(key)?;
            }
        }
        Ok(ids)
    }

    /// The leaf with these words. They come in parts of a known size, so that the loops unroll.
    #[inline(always)]
    pub fn add_leaf<const N: usize>(&mut self, leaf: &[[u64; N]]) -> Result<NodeId, Interrupted> {
        if leaf.iter().all(|part| part.iter().fold(0, |any, word| any | word) == 0) {
            return Ok(EMPTY);
        }
        let store = self.store;
        let parts_of = |id: u32| store.leaf(id).as_chunks::<N>().0.iter().zip(leaf);
        let matches = |id| {
            parts_of(id).all(|(stored, part)| {
                (0..N).fold(0, |any, at| any | (stored[at].load(Ordering::Relaxed) ^ part[at])) == 0
            })
        };
        let write = |id| {
            for (stored, part) in parts_of(id) {
                (0..N).for_each(|at| stored[at].store(part[at], Ordering::Relaxed));
            }
        };
        let hash = hash_leaf(leaf.as_flattened().as_chunks().0.iter().copied());
        let id = store.leaf_index.find_or_add(
            hash,
            &mut self.ids.leaves,
            self.is_shared,
            matches,
            write,
        );
        Ok(id.ok_or(Interrupted)? | LEAF_BIT)
    }
}

impl Store {
    pub fn new(leaf_words: usize, memory: u64) -> io::Result<Self> {
        let mut cap = usize::try_from(memory).unwrap_or(usize::MAX);
        loop {
            match Self::with_cap(leaf_words, cap) {
                // The system allows less address space than the cap.
                Err(_) if cap > 1 << 20 => cap /= 4,
                outcome => return outcome,
            }
        }
    }

    fn with_cap(leaf_words: usize, cap: usize) -> io::Result<Self> {
        let bytes = Self::bytes_each(leaf_words);
        let most = bytes.map(|bytes| (cap / bytes).clamp(FIRST_LIMIT, LEAF_BIT as usize / 2));
        let first_limit = (cap / (bytes.nodes + bytes.leaves)).clamp(BLOCK, FIRST_LIMIT);
        let mut nodes = Slab::growing(most.nodes)?;
        let mut leaves = Slab::growing(most.leaves * leaf_words)?;
        nodes.extend_to(first_limit)?;
        leaves.extend_to(first_limit * leaf_words)?;
        Ok(Self {
            leaf_words,
            nodes,
            leaves,
            most,
            node_index: Index::new(in_whole_blocks(first_limit))?,
            leaf_index: Index::new(in_whole_blocks(first_limit))?,
            cap,
            marking_was_halted: false,
            collections: 0,
        })
    }

    /// What a node and a leaf cost.
    fn bytes_each(leaf_words: usize) -> ByKind<usize> {
        let own = ByKind { nodes: size_of::<Node>(), leaves: leaf_words * size_of::<u64>() };
        own.map(|bytes| bytes + Index::BYTES_PER_ID)
    }

    fn indexes(&self) -> ByKind<&Index> {
        ByKind { nodes: &self.node_index, leaves: &self.leaf_index }
    }

    /// The most nodes that there have been at once.
    pub fn extent(&self) -> usize {
        self.node_index.extent()
    }

    /// The most threads whose blocks of ids leave room for work.
    pub fn most_writers(&self) -> usize {
        (self.node_index.limit().min(self.leaf_index.limit()) / (16 * BLOCK)).max(1)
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
    fn leaf(&self, id: NodeId) -> &[AtomicU64] {
        &self.leaves[number(id) * self.leaf_words..][..self.leaf_words]
    }

    /// Copies a leaf out, in parts of a known size.
    #[inline(always)]
    pub fn read_leaf<const N: usize>(&self, id: NodeId, leaf: &mut [[u64; N]]) {
        for (part, stored) in leaf.iter_mut().zip(self.leaf(id).as_chunks::<N>().0) {
            (0..N).for_each(|at| part[at] = stored[at].load(Ordering::Relaxed));
        }
    }

    /// Starts loading the children of a node that is about to be worked out.
    #[inline(always)]
    pub fn prefetch_children(&self, id: NodeId, are_leaves: bool) {
        for child in self.node(id).children() {
            if are_leaves {
                self.leaf(child).chunks(WORDS_A_LINE).for_each(|line| prefetch(&line[0]));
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
        self.node(id).prefetch();
        id
    }

    /// Takes back the ids that a writer has not used.
    pub fn release(&self, ids: ByKind<IdBlock>) {
        self.node_index.release(ids.nodes);
        self.leaf_index.release(ids.leaves);
    }

    /// Whether it can be added to. If not, room has to be made.
    #[inline]
    pub fn is_ready(&self) -> bool {
        self.node_index.is_ready() && self.leaf_index.is_ready()
    }

    /// Grows the tables, or else frees what `roots` do not reach.
    #[cold]
    pub fn make_room(
        &mut self,
        roots: &[&[NodeId]],
        threads: usize,
        meter: &WorkMeter,
        halt: Halt<'_>,
    ) -> Result<(), Abandoned> {
        // A refill that was halted may be all that is missing.
        self.refill(threads, meter, halt)?;
        if !self.is_ready() {
            // If the system refuses the memory, collecting may still help.
            let _ = self.grow();
            self.refill(threads, meter, halt)?;
        }
        if self.is_ready() {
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
                index.limit() - marks.len() > (BLOCK / 2).max(index.limit() / share)
            };
            if is_roomy(&self.node_index, &marks.nodes) && is_roomy(&self.leaf_index, &marks.leaves)
            {
                self.sweep(marks);
                return self.refill(threads, meter, halt);
            }
        }
        Err(Abandoned::OutOfMemory)
    }

    fn refill(
        &mut self,
        threads: usize,
        meter: &WorkMeter,
        halt: Halt<'_>,
    ) -> Result<(), Abandoned> {
        let unlisted = self.indexes().map(Index::unlisted);
        let Self { nodes, leaves, leaf_words, node_index, leaf_index, .. } = self;
        node_index.refill(|id| hash_children(nodes[id as usize].children()), threads, halt)?;
        let read = |pair: &[AtomicU64; 2]| pair.each_ref().map(|word| word.load(Ordering::Relaxed));
        let leaf = |id: u32| {
            leaves[id as usize * *leaf_words..][..*leaf_words].as_chunks().0.iter().map(read)
        };
        leaf_index.refill(|id| hash_leaf(leaf(id)), threads, halt)?;
        meter.add((unlisted.nodes + unlisted.leaves) as f64 * SWEPT_NODE);
        Ok(())
    }

    /// Raises the limit of whichever index is full, as far as the cap allows.
    fn grow(&mut self) -> io::Result<()> {
        let each = Self::bytes_each(self.leaf_words);
        let bytes_for = |count: ByKind<usize>| {
            let nodes = count.nodes.saturating_mul(each.nodes);
            nodes.saturating_add(count.leaves.saturating_mul(each.leaves))
        };
        let mut limits = self.indexes().map(|index| match index.limit() {
            limit if !index.is_exhausted() => limit,
            limit @ LARGE.. => limit + limit / 2,
            limit => limit * 3,
        });
        if bytes_for(limits) > self.cap {
            // Share out the whole cap, in the proportions seen so far.
            let extents = self.indexes().map(|index| index.extent() + BLOCK);
            let scale = self.cap as f64 / bytes_for(extents) as f64;
            if scale < LEAST_GROWTH {
                return Ok(());
            }
            limits = extents.map(|extent| (extent as f64 * scale) as usize);
        }
        let nodes = in_whole_blocks(limits.nodes.min(self.most.nodes));
        if nodes != self.node_index.limit() {
            self.nodes.extend_to(nodes)?;
            self.node_index.resize(nodes)?;
        }
        let leaves = in_whole_blocks(limits.leaves.min(self.most.leaves));
        if leaves != self.leaf_index.limit() {
            self.leaves.extend_to(leaves * self.leaf_words)?;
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
            let is_new = id != EMPTY && marks.of(id).insert(number(id));
            if is_new && !is_leaf(id) {
                let node = self.node(id);
                pending.extend(node.children());
                pending.extend(with_results.then_some(node.memo().result));
            }
        }
        Ok(marks)
    }

    /// Frees whatever has no mark. A node that stays forgets a result that goes.
    fn sweep(&mut self, mut marks: ByKind<Marks>) {
        for id in 1..self.node_index.extent() {
            give_way_at(id);
            if marks.nodes.contains(id) {
                let result = self.nodes[id].memo().result;
                if result != EMPTY && !marks.of(result).contains(number(result)) {
                    self.nodes[id].remember(Memo::NONE);
                }
            }
        }
        self.node_index.retain(marks.nodes);
        self.leaf_index.retain(marks.leaves);
        self.collections += 1;
        self.marking_was_halted = false;
    }
}
