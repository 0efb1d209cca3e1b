//! A node of the tree, which any thread may read, and any may give its result.
//!
//! Its children are written before its id is published, and never change. Its result is the same
//! whoever works it out, so it does not matter which of two threads stores it last.

use plansza_host::prefetch;

use super::atomic::{AtomicU64, Ordering};
use crate::cells::{EMPTY, NodeId};

/// A number of generations: any up to 16, or else a power of two. Ordered by length.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stride(u32);

impl Stride {
    pub const SHORT: u32 = 16;
    /// In place of a stride, for a node that has no result, and one whose result is being worked out.
    const NONE: Self = Self(0);
    const CLAIMED: Self = Self(u32::MAX);

    pub fn short(generations: u32) -> Self {
        debug_assert!((1..=Self::SHORT).contains(&generations));
        Self(generations)
    }

    /// 2^`exponent` generations, from 16 up.
    pub const fn power(exponent: u32) -> Self {
        Self(Self::SHORT + exponent - Self::SHORT.ilog2())
    }

    /// The furthest that a node can see.
    pub fn full(level: u32) -> Self {
        match level - 2 {
            exponent if exponent < Self::SHORT.ilog2() => Self(1 << exponent),
            exponent => Self::power(exponent),
        }
    }

    /// Its generations, if it is short.
    pub fn generations(self) -> u32 {
        self.0
    }
}

/// The middle of a node, some generations on.
#[derive(Clone, Copy)]
pub struct Memo {
    pub result: NodeId,
    pub stride: Stride,
}

impl Memo {
    pub const NONE: Self = Self { result: EMPTY, stride: Stride::NONE };
    const CLAIMED: Self = Self { result: EMPTY, stride: Stride::CLAIMED };

    #[inline(always)]
    fn word(self) -> u64 {
        u64::from(self.stride.0) << 32 | u64::from(self.result)
    }

    #[inline(always)]
    fn of(word: u64) -> Self {
        Self { result: word as NodeId, stride: Stride((word >> 32) as u32) }
    }
}

#[cfg_attr(not(loom), derive(bytemuck::Zeroable))]
#[cfg_attr(loom, derive(Default))]
#[repr(C)]
pub struct Node {
    /// The northern two, and the southern two.
    children: [AtomicU64; 2],
    memo: AtomicU64,
}

#[cfg(not(loom))]
const _: () = assert!(size_of::<Node>() == 24);

impl Node {
    /// Both ends, because one node in four lies across two cache lines.
    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch(&self.children);
        prefetch(&self.memo);
    }

    #[inline(always)]
    fn halves(&self) -> [u64; 2] {
        [self.children[0].load(Ordering::Relaxed), self.children[1].load(Ordering::Relaxed)]
    }

    #[inline(always)]
    pub fn children(&self) -> [NodeId; 4] {
        bytemuck::cast(self.halves())
    }

    #[inline(always)]
    pub fn has_children(&self, children: [NodeId; 4]) -> bool {
        let [north, south] = self.halves();
        let wanted: [u64; 2] = bytemuck::cast(children);
        (north ^ wanted[0]) | (south ^ wanted[1]) == 0
    }

    /// For a node that has not been published.
    #[inline(always)]
    pub fn write(&self, children: [NodeId; 4]) {
        let [north, south]: [u64; 2] = bytemuck::cast(children);
        self.children[0].store(north, Ordering::Relaxed);
        self.children[1].store(south, Ordering::Relaxed);
        self.memo.store(Memo::NONE.word(), Ordering::Relaxed);
    }

    #[inline(always)]
    pub fn memo(&self) -> Memo {
        Memo::of(self.memo.load(Ordering::Acquire))
    }

    #[inline(always)]
    pub fn remember(&self, memo: Memo) {
        self.memo.store(memo.word(), Ordering::Release);
    }

    /// Like [`remember`](Self::remember), and says whether no other thread had done so.
    #[inline(always)]
    pub fn remember_first(&self, memo: Memo) -> bool {
        self.memo.swap(memo.word(), Ordering::Release) != memo.word()
    }

    /// Tells other threads that this one will work out the result for `stride`. It fails if the
    /// result is there, or another has claimed it. A claim is only advice, and binds nobody.
    pub fn claim(&self, stride: Stride) -> bool {
        let memo = self.memo();
        ![stride, Stride::CLAIMED].contains(&memo.stride) && self.replace(memo, Memo::CLAIMED)
    }

    /// Withdraws a claim, if there is one.
    pub fn unclaim(&self) {
        self.replace(Memo::CLAIMED, Memo::NONE);
    }

    fn replace(&self, old: Memo, new: Memo) -> bool {
        let relaxed = Ordering::Relaxed;
        self.memo.compare_exchange(old.word(), new.word(), relaxed, relaxed).is_ok()
    }
}
