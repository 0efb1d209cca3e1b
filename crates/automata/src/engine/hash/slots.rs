//! Finding a node by its content, and handing out ids, from many threads and without a lock.
//!
//! The nodes lie elsewhere, in the order they were made, which keeps relatives close in memory.
//! The slots are an open-addressed table, at most half full:
//!
//! ```text
//!     | as many bits of the hash as are left | id |        0 is a free slot
//! ```
//!
//! The hash bits reject nearly every wrong candidate without a look at the node.
//!
//! A thread writes a new node under an id that only it holds, and then publishes the id by filling
//! a free slot. A slot is filled once and never changes. So two threads that add the same node go
//! the same way through the slots, and the one that loses the free slot finds the other's node there.
//!
//! `models/` compiles this file with loom's atomics, and tries every order of its operations.

use std::hint::select_unpredictable;
use std::ops::Deref;

use super::atomic::{AtomicU32, AtomicU64, AtomicUsize, Ordering};

/// The ids in one word of [`Slots::taken`], which a thread takes together.
pub const BLOCK: usize = 64;

/// Ids that one thread may give to new nodes.
#[derive(Clone, Copy, Default)]
pub struct IdBlock {
    word: usize,
    free: u64,
}

pub struct Slots<S> {
    pub slots: S,
    /// The bits of a slot that are its id.
    pub id_mask: u32,
    /// A bit for each id that is in use, or in some thread's block. Id 0 always is.
    pub taken: Vec<AtomicU64>,
    /// The next word of `taken` in which to look for free ids.
    pub cursor: AtomicUsize,
}

impl<S: Deref<Target = [AtomicU32]>> Slots<S> {
    /// The slot in which a search starts. It is never the last.
    #[inline(always)]
    pub fn home(&self, hash: u64) -> usize {
        (((hash >> 32) * (self.slots.len() as u64 - 1)) >> 32) as usize
    }

    #[inline(always)]
    fn tag(&self, hash: u64) -> u32 {
        hash as u32 & !self.id_mask
    }

    /// The id in the hash's own slot or the next if the hash bits agree, else 0. It takes no branch.
    #[inline(always)]
    pub fn guess(&self, hash: u64) -> u32 {
        // A slot with the same tag is left with only its id.
        let pair = &self.slots[self.home(hash)..][..2];
        let first = pair[0].load(Ordering::Acquire) ^ self.tag(hash);
        let second = pair[1].load(Ordering::Acquire) ^ self.tag(hash);
        let id = select_unpredictable(first <= self.id_mask, first, second);
        select_unpredictable(id <= self.id_mask, id, 0)
    }

    /// The id whose node `matches`, or else a new one, whose node `write` has written. `None` if no
    /// id is left. Unless the slots are `shared`, no other thread may be adding to them.
    #[inline(always)]
    pub fn find_or_add(
        &self,
        hash: u64,
        block: &mut IdBlock,
        shared: bool,
        matches: impl Fn(u32) -> bool,
        write: impl Fn(u32),
    ) -> Option<u32> {
        let tag = self.tag(hash);
        let mut at = self.home(hash);
        loop {
            let mut slot = self.slots[at].load(Ordering::Acquire);
            if slot == 0 {
                if block.free == 0 {
                    *block = self.take_block()?;
                }
                let id = (block.word * BLOCK) as u32 + block.free.trailing_zeros();
                write(id);
                slot = self.fill(at, tag | id, shared);
                if slot == 0 {
                    block.free &= block.free - 1;
                    return Some(id);
                }
            }
            if slot ^ tag <= self.id_mask && matches(slot ^ tag) {
                return Some(slot ^ tag);
            }
            at = if at + 1 == self.slots.len() { 0 } else { at + 1 };
        }
    }

    /// Lists an id whose node is known to be in no slot yet.
    pub fn list(&self, hash: u64, id: u32, shared: bool) {
        let mut at = self.home(hash);
        while self.slots[at].load(Ordering::Relaxed) != 0
            || self.fill(at, self.tag(hash) | id, shared) != 0
        {
            at = if at + 1 == self.slots.len() { 0 } else { at + 1 };
        }
    }

    /// Fills a slot that was free, and gives 0; or what another thread has put there first.
    #[inline(always)]
    fn fill(&self, at: usize, value: u32, shared: bool) -> u32 {
        if !shared {
            self.slots[at].store(value, Ordering::Release);
            return 0;
        }
        let outcome =
            self.slots[at].compare_exchange(0, value, Ordering::Release, Ordering::Acquire);
        outcome.unwrap_or_else(|other| other)
    }

    #[cold]
    fn take_block(&self) -> Option<IdBlock> {
        loop {
            // The cursor gives each word to one thread only.
            let word = self.cursor.fetch_add(1, Ordering::Relaxed);
            let free = !self.taken.get(word)?.swap(u64::MAX, Ordering::Relaxed);
            if free != 0 {
                return Some(IdBlock { word, free });
            }
        }
    }

    /// Gives back the ids that are left in a block.
    pub fn release(&self, block: IdBlock) {
        self.taken[block.word].fetch_and(!block.free, Ordering::Relaxed);
    }

    /// Whether some thread has found no id left.
    pub fn is_exhausted(&self) -> bool {
        self.cursor.load(Ordering::Relaxed) > self.taken.len()
    }
}
