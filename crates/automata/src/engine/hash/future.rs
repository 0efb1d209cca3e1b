//! The recursion of HashLife: the future of the middle of a node.
//!
//! A node's sixteen grandchildren hold nine overlapping squares of half its size. Their results
//! tile four squares, and the results of those tile the node's own:
//!
//! ```text
//!     a b c d
//!     e f g h     nine results      r r r     four results     s s
//!     i j k l     ------------>     r r r     ------------>    s s
//!     m n o p                       r r r
//! ```
//!
//! At full stride each arrow is half the time. For a shorter stride the first takes none.

use super::abandoned::Abandoned;
use super::leaves::Middle;
use super::store::{Node, Store};
use crate::cells::{EMPTY, LEAF, LEAF_LEVEL, NodeId, Rows};
use crate::engine::Halt;
use crate::engine::work::{
    BLOCK_GENERATION, CACHED_NODE, NODES_IN_CACHE, UNCACHED_NODE, WorkMeter,
};
use crate::kernel::Stepper;

/// The level of four leaves.
const BLOCK_LEVEL: u32 = LEAF_LEVEL + 1;
/// Nodes worked out between two calls of the halt function: about a millisecond.
const POLL: u64 = 4096;

/// A number of generations: any up to 16, or else a power of two. Ordered by length.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stride(u32);

impl Stride {
    pub const SHORT: u32 = 16;

    pub fn short(generations: u32) -> Self {
        debug_assert!((1..=Self::SHORT).contains(&generations));
        Self(generations)
    }

    /// 2^`exponent` generations, from 16 up.
    pub const fn power(exponent: u32) -> Self {
        Self(Self::SHORT + exponent - Self::SHORT.ilog2())
    }

    /// Whether `node` holds its result for this stride.
    #[inline(always)]
    pub fn is_known_in(self, node: &Node) -> bool {
        node.stride == self.0
    }

    /// The furthest that a node can see.
    fn full(level: u32) -> Self {
        Self::power(level - 2)
    }
}

/// What one level of the recursion has in hand: nine squares, their results, four squares, theirs.
type InHand = [NodeId; 26];
/// Where in that the nine squares start, and the four.
const NINE: usize = 0;
const FOUR: usize = 18;

/// The store, and what a collection in mid-step has to keep.
pub struct Future {
    pub store: Store,
    stepper: Stepper,
    /// Nodes that the caller holds.
    pub pinned: Vec<NodeId>,
    /// By level, since each level has one call under way at most.
    frames: Vec<InHand>,
    /// Working space.
    leaf: Vec<Rows>,
    /// That of the step under way.
    stride: Stride,
    /// Nodes worked out so far.
    pub work: u64,
    pub meter: WorkMeter,
    /// How much of `work` is on the meter, and the generations of blocks that are not.
    metered_work: u64,
    unmetered_blocks: u64,
}

impl Future {
    pub fn new(store: Store, stepper: Stepper, meter: WorkMeter) -> Self {
        let leaf = vec![[0; LEAF]; stepper.planes()];
        Self {
            store,
            stepper,
            pinned: Vec::new(),
            frames: Vec::new(),
            leaf,
            stride: Stride(1),
            work: 0,
            meter,
            metered_work: 0,
            unmetered_blocks: 0,
        }
    }

    /// Brings the meter up to date, which the recursion does only now and then.
    #[cold]
    pub fn update_meter(&mut self) {
        let nodes = (self.work - self.metered_work) as f64;
        let blocks = std::mem::take(&mut self.unmetered_blocks) as f64;
        let a_node = if self.store.extent() < NODES_IN_CACHE { CACHED_NODE } else { UNCACHED_NODE };
        self.meter.add(nodes * a_node + blocks * BLOCK_GENERATION * self.stepper.effort());
        self.metered_work = self.work;
    }

    /// Makes sure that a few nodes can be added, keeping the pinned ones and those in frames.
    #[inline(always)]
    pub fn reserve(&mut self, halt: Halt<'_>) -> Result<(), Abandoned> {
        if self.store.has_room() {
            return Ok(());
        }
        self.store.make_room(&[&self.pinned, self.frames.as_flattened()], &self.meter, halt)
    }

    /// The middle of a pinned node, `stride` on.
    pub fn of(
        &mut self,
        node: NodeId,
        level: u32,
        stride: Stride,
        halt: Halt<'_>,
    ) -> Result<NodeId, Abandoned> {
        self.stride = stride;
        self.frames.resize((level - BLOCK_LEVEL) as usize + 1, [EMPTY; 26]);
        let result = self.known(node, level).map_or_else(|| self.work_out(node, level, halt), Ok);
        self.frames.clear();
        result
    }

    #[inline(always)]
    fn stride_at(&self, level: u32) -> Stride {
        self.stride.min(Stride::full(level))
    }

    #[inline(always)]
    fn known(&self, id: NodeId, level: u32) -> Option<NodeId> {
        let node = self.store.node(id);
        (self.stride_at(level).is_known_in(node) || id == EMPTY).then_some(node.result)
    }

    /// The results of `squares`, all kept in the frame of `level` from slot `first`.
    #[inline(always)]
    fn results<const N: usize>(
        &mut self,
        squares: [NodeId; N],
        level: u32,
        first: usize,
        halt: Halt<'_>,
    ) -> Result<[NodeId; N], Abandoned> {
        // Take the results that are known, and set a bit for each that is not. There is no branch.
        let mut results = [EMPTY; N];
        let mut missing = 0u32;
        let stride = self.stride_at(level - 1).0;
        for (i, &square) in squares.iter().enumerate() {
            let node = self.store.node(square);
            results[i] = node.result;
            missing |= u32::from((node.stride != stride) & (square != EMPTY)) << i;
        }
        if missing == 0 {
            return Ok(results);
        }

        // A collection may come while the rest are worked out, and must keep what is in hand.
        self.frames[(level - BLOCK_LEVEL) as usize][first..first + N].copy_from_slice(&squares);
        self.frames[(level - BLOCK_LEVEL) as usize][first + N..first + 2 * N]
            .copy_from_slice(&results);
        for i in set_bits(missing) {
            self.store.prefetch_children(squares[i], level - 1 == BLOCK_LEVEL);
        }
        for i in set_bits(missing) {
            // An earlier square may have been the same node.
            results[i] = match self.known(squares[i], level - 1) {
                Some(result) => result,
                None => self.work_out(squares[i], level - 1, halt)?,
            };
            self.frames[(level - BLOCK_LEVEL) as usize][first + N + i] = results[i];
        }
        Ok(results)
    }

    /// Finds room before and after, so that its caller can add a few nodes too.
    fn work_out(&mut self, id: NodeId, level: u32, halt: Halt<'_>) -> Result<NodeId, Abandoned> {
        self.work += 1;
        if self.work.is_multiple_of(POLL) {
            self.update_meter();
            if halt() {
                return Err(Abandoned::Halted);
            }
        }
        self.reserve(halt)?;
        let stride = self.stride_at(level);
        let children = self.store.node(id).children;
        let result = if level == BLOCK_LEVEL {
            self.middle_of_leaves(children, stride.0)
        } else {
            // The letters are those of the picture above.
            let [nw, ne, sw, se] = children;
            let [a, b, e, f] = self.store.node(nw).children;
            let [c, d, g, h] = self.store.node(ne).children;
            let [i, j, m, n] = self.store.node(sw).children;
            let [k, l, o, p] = self.store.node(se).children;

            // The first half of the time, or none of it: nine results.
            let between = [[b, c, f, g], [e, f, i, j], [f, g, j, k], [g, h, k, l], [j, k, n, o]];
            let nine = if stride == Stride::full(level) {
                let [north, west, middle, east, south] = self.store.join_all(between);
                self.results([nw, north, ne, west, middle, east, sw, south, se], level, NINE, halt)?
            } else {
                let [north, west, middle, east, south] = between;
                let squares = [
                    [a, b, e, f],
                    north,
                    [c, d, g, h],
                    west,
                    middle,
                    east,
                    [i, j, m, n],
                    south,
                    [k, l, o, p],
                ];
                self.middles(squares, level - 1)
            };

            // The rest of the time: four results, which are the children of the answer.
            let square = |nw: usize| [nine[nw], nine[nw + 1], nine[nw + 3], nine[nw + 4]];
            let four = self.store.join_all([square(0), square(1), square(3), square(4)]);
            let results = self.results(four, level, FOUR, halt)?;
            self.store.join(results)
        };
        self.store.set_result(id, stride.0, result);
        if !self.store.has_room() {
            self.frames[(level - BLOCK_LEVEL) as usize][0] = result;
            self.reserve(halt)?;
        }
        Ok(result)
    }

    /// The middles, as they are now, of squares at `level` that are given by their children.
    #[inline(never)]
    pub fn middles<const N: usize>(
        &mut self,
        mut squares: [[NodeId; 4]; N],
        level: u32,
    ) -> [NodeId; N] {
        if level == BLOCK_LEVEL {
            return squares.map(|leaves| self.middle_of_leaves(leaves, 0));
        }
        for square in &mut squares {
            for (quadrant, child) in square.iter_mut().enumerate() {
                *child = self.store.node(*child).children[3 - quadrant];
            }
        }
        self.store.join_all(squares)
    }

    #[inline(never)]
    fn middle_of_leaves(&mut self, leaves: [NodeId; 4], generations: u32) -> NodeId {
        if leaves == [EMPTY; 4] {
            return EMPTY;
        }
        let leaf = |quadrant: usize| self.store.leaf(leaves[quadrant]);
        let leaves = [leaf(0), leaf(1), leaf(2), leaf(3)];
        self.stepper.run(Middle { leaves, generations, result: &mut self.leaf });
        self.unmetered_blocks += u64::from(generations);
        self.store.add_leaf(&self.leaf)
    }
}

#[inline(always)]
fn set_bits(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        bit
    })
}
