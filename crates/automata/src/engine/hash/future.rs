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
//!
//! Several threads share a step by all running this recursion from the root. Each claims a square
//! before it works on it, and passes over those that are claimed. When only those are left it goes
//! into one, where it finds smaller squares to claim. So work is shared as coarsely as it can be,
//! with no queue and no lock, and no thread waits long for another.

use super::abandoned::Interrupted;
use super::base::Base;
use super::node::{Memo, Stride};
use super::store::Writer;
use crate::cells::{EMPTY, NodeId};

/// How often a thread looks for the result of one of the smallest claimed squares before it works
/// that out too: for some tens of microseconds.
const PATIENCE: u32 = 1000;
/// The nodes that a thread enters between two calls of its `poll`: a fraction of a millisecond.
pub const POLL: u64 = 1024;

/// What has been worked out. Whatever two threads have both done counts once.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub nodes: u64,
    /// The generations of the base case.
    pub blocks: u64,
}

/// The nine squares of a node and the four, as far as they have been made.
type Squares = [NodeId; 13];

/// One thread at work.
pub struct Worker<'a, B: Base> {
    pub writer: Writer<'a>,
    pub base: &'a B,
    /// Those with odd numbers take squares from the last, and so meet the others late.
    number: usize,
    /// It takes the tally, and says whether to leave off.
    poll: &'a mut dyn FnMut(Tally) -> bool,
    /// Since the last poll.
    pub tally: Tally,
    until_poll: u64,
    /// The squares and results that the recursion had in hand when it was interrupted. If they
    /// are kept, it comes straight back to where it was.
    pub in_hand: Vec<NodeId>,
    /// That of the step under way.
    stride: Stride,
    space: &'a mut B::Space,
}

impl<'a, B: Base> Worker<'a, B> {
    /// The level of four leaves.
    const BLOCK_LEVEL: u32 = B::LEAF_LEVEL + 1;

    pub fn new(
        writer: Writer<'a>,
        base: &'a B,
        number: usize,
        space: &'a mut B::Space,
        poll: &'a mut dyn FnMut(Tally) -> bool,
    ) -> Self {
        Self {
            writer,
            base,
            number,
            poll,
            tally: Tally::default(),
            until_poll: POLL,
            in_hand: Vec::new(),
            stride: Stride::short(1),
            space,
        }
    }

    /// The middle of a node, `stride` on.
    pub fn future(
        &mut self,
        id: NodeId,
        level: u32,
        stride: Stride,
    ) -> Result<NodeId, Interrupted> {
        self.stride = stride;
        self.result(id, level)
    }

    #[inline(always)]
    fn stride_at(&self, level: u32) -> Stride {
        self.stride.min(Stride::full(level))
    }

    #[inline(always)]
    fn known(&self, id: NodeId, level: u32) -> Option<NodeId> {
        let memo = self.writer.store.node(id).memo();
        (memo.stride == self.stride_at(level) || id == EMPTY).then_some(memo.result)
    }

    #[inline(always)]
    fn result(&mut self, id: NodeId, level: u32) -> Result<NodeId, Interrupted> {
        match self.known(id, level) {
            Some(result) => Ok(result),
            None => self.work_out(id, level),
        }
    }

    /// The results of `squares` at `level`.
    #[inline(always)]
    fn results<const N: usize>(
        &mut self,
        squares: [NodeId; N],
        level: u32,
    ) -> Result<[NodeId; N], Interrupted> {
        // Take the results that are known, and set a bit for each that is not. There is no branch.
        let store = self.writer.store;
        let mut results = [EMPTY; N];
        let mut missing = 0u32;
        let stride = self.stride_at(level);
        for (i, &square) in squares.iter().enumerate() {
            let memo = store.node(square).memo();
            results[i] = memo.result;
            missing |= u32::from((memo.stride != stride) & (square != EMPTY)) << i;
        }
        for i in set_bits(missing) {
            store.prefetch_children(squares[i], level == Self::BLOCK_LEVEL);
        }
        if self.writer.is_shared && level >= B::SHARED_LEVEL && missing != 0 {
            self.work_out_unclaimed(&squares, missing, level)?;
        }
        for i in set_bits(missing) {
            // An earlier square may have been the same node.
            results[i] = self.result(squares[i], level)?;
        }
        Ok(results)
    }

    /// Works out those of the `missing` squares that no other thread has taken on.
    #[inline(never)]
    fn work_out_unclaimed(
        &mut self,
        squares: &[NodeId],
        missing: u32,
        level: u32,
    ) -> Result<(), Interrupted> {
        for turn in 0..squares.len() {
            let i = if self.number % 2 == 1 { squares.len() - 1 - turn } else { turn };
            let node = self.writer.store.node(squares[i]);
            if missing >> i & 1 == 1 && node.claim(self.stride_at(level)) {
                self.work_out(squares[i], level).inspect_err(|_| node.unclaim())?;
            }
        }

        // There is nothing to share inside the smallest squares, and they are soon done.
        if level == B::SHARED_LEVEL {
            let is_missing = |i: usize| self.known(squares[i], level).is_none();
            (0..PATIENCE)
                .take_while(|_| set_bits(missing).any(is_missing))
                .for_each(|_| std::hint::spin_loop());
        }
        Ok(())
    }

    fn work_out(&mut self, id: NodeId, level: u32) -> Result<NodeId, Interrupted> {
        self.until_poll -= 1;
        if self.until_poll == 0 {
            self.until_poll = POLL;
            if (self.poll)(std::mem::take(&mut self.tally)) {
                return Err(Interrupted);
            }
        }
        let node = self.writer.store.node(id);
        let stride = self.stride_at(level);
        let mut generations = 0;
        let result = if level == Self::BLOCK_LEVEL {
            generations = stride.generations();
            self.middle_of_leaves(node.children(), generations)?
        } else {
            let mut squares = [EMPTY; 13];
            let outcome = self.middle_of_branches(node.children(), level, &mut squares);
            outcome.inspect_err(|_| self.keep_in_hand(&squares))?
        };

        let memo = Memo { result, stride };
        if !self.writer.is_shared {
            node.remember(memo);
        } else if !node.remember_first(memo) {
            return Ok(result);
        }
        self.tally.nodes += 1;
        self.tally.blocks += u64::from(generations);
        Ok(result)
    }

    #[inline(always)]
    fn middle_of_branches(
        &mut self,
        [nw, ne, sw, se]: [NodeId; 4],
        level: u32,
        squares: &mut Squares,
    ) -> Result<NodeId, Interrupted> {
        // The letters are those of the picture above.
        let store = self.writer.store;
        let [a, b, e, f] = store.node(nw).children();
        let [c, d, g, h] = store.node(ne).children();
        let [i, j, m, n] = store.node(sw).children();
        let [k, l, o, p] = store.node(se).children();

        // The first half of the time, or none of it: nine results.
        let between = [[b, c, f, g], [e, f, i, j], [f, g, j, k], [g, h, k, l], [j, k, n, o]];
        let nine = if self.stride_at(level) == Stride::full(level) {
            let [north, west, middle, east, south] = self.writer.join_all(between)?;
            let nine = [nw, north, ne, west, middle, east, sw, south, se];
            squares[..9].copy_from_slice(&nine);
            self.results(nine, level - 1)?
        } else {
            let [north, west, middle, east, south] = between;
            let [nw, ne, sw, se] = [[a, b, e, f], [c, d, g, h], [i, j, m, n], [k, l, o, p]];
            self.middles([nw, north, ne, west, middle, east, sw, south, se], level - 1)?
        };

        // The rest of the time: four results, which are the children of the answer.
        let square = |nw: usize| [nine[nw], nine[nw + 1], nine[nw + 3], nine[nw + 4]];
        let four = self.writer.join_all([square(0), square(1), square(3), square(4)])?;
        squares[9..].copy_from_slice(&four);
        let results = self.results(four, level - 1)?;
        self.writer.join(results)
    }

    #[cold]
    fn keep_in_hand(&mut self, squares: &Squares) {
        let with_result = |&square: &NodeId| [square, self.writer.store.node(square).memo().result];
        self.in_hand.extend(squares.iter().flat_map(with_result));
    }

    /// The middles, as they are now, of squares at `level` that are given by their children.
    #[inline(never)]
    pub fn middles<const N: usize>(
        &mut self,
        mut squares: [[NodeId; 4]; N],
        level: u32,
    ) -> Result<[NodeId; N], Interrupted> {
        if level == Self::BLOCK_LEVEL {
            let mut middles = [EMPTY; N];
            for (middle, leaves) in middles.iter_mut().zip(squares) {
                *middle = self.middle_of_leaves(leaves, 0)?;
            }
            return Ok(middles);
        }
        for square in &mut squares {
            for (quadrant, child) in square.iter_mut().enumerate() {
                *child = self.writer.store.node(*child).children()[3 - quadrant];
            }
        }
        self.writer.join_all(squares)
    }

    #[inline(always)]
    fn middle_of_leaves(
        &mut self,
        ids: [NodeId; 4],
        generations: u32,
    ) -> Result<NodeId, Interrupted> {
        if ids == [EMPTY; 4] {
            return Ok(EMPTY);
        }
        self.base.middle(self.space, &mut self.writer, ids, generations)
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
