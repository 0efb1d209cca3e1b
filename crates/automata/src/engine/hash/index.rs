//! Finding a node by its content, and handing out ids.
//!
//! The nodes lie elsewhere, in the order they were made, which keeps relatives close in memory.
//! The index is an open-addressed table of 32-bit slots, at most half full:
//!
//! ```text
//!     | as many bits of the hash as are left | id |        0 is a free slot
//! ```
//!
//! The hash bits reject nearly every wrong candidate without a look at the node.
//!
//! Refilling a large index takes seconds, so it can be halted and taken up again. Until it is done
//! the index has no room, and so nobody uses it.

use std::hint::select_unpredictable;
use std::io;
use std::ops::Range;

use plansza_host::{Slab, prefetch};

use super::abandoned::Abandoned;
use crate::engine::Halt;

/// Ids refilled or marked between two calls of the halt function: about a millisecond.
pub const POLL: usize = 1 << 16;

/// A set of ids.
#[derive(Default)]
pub struct Marks(Vec<u64>);

impl Marks {
    pub fn new(end: usize) -> Self {
        Self(vec![0; end.div_ceil(64)])
    }

    #[inline]
    pub fn contains(&self, id: usize) -> bool {
        self.0.get(id / 64).is_some_and(|word| word >> (id % 64) & 1 == 1)
    }

    /// Returns whether it was new.
    pub fn insert(&mut self, id: usize) -> bool {
        let new = !self.contains(id);
        self.0[id / 64] |= 1 << (id % 64);
        new
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }
}

pub struct Index {
    slots: Slab<u32>,
    id_mask: u32,
    /// Every id is below this.
    limit: usize,
    /// The ids in use are those that survived the last collection, and all below `cursor`.
    survivors: Marks,
    cursor: usize,
    count: usize,
    /// One past the highest id there has been, and so the memory that has been touched.
    extent: usize,
    /// The ids that have yet to be put back in the slots.
    unlisted: Range<usize>,
}

impl Index {
    /// The index's own memory for each id: two slots, and the marks of a collection.
    pub const BYTES_PER_ID: usize = 9;

    pub fn new(limit: usize) -> io::Result<Self> {
        let mut index = Self {
            slots: Slab::zeroed(0)?,
            id_mask: 0,
            limit,
            survivors: Marks::default(),
            cursor: 1,
            count: 1,
            extent: 1,
            unlisted: 0..0,
        };
        index.resize(limit)?;
        Ok(index)
    }

    pub fn limit(&self) -> usize {
        self.limit
    }

    pub fn extent(&self) -> usize {
        self.extent
    }

    #[inline]
    pub fn room(&self) -> usize {
        if self.unlisted.is_empty() { self.limit - self.count } else { 0 }
    }

    #[inline]
    fn home(&self, hash: u64) -> usize {
        (((hash >> 32) * self.limit as u64) >> 31) as usize
    }

    #[inline]
    pub fn prefetch(&self, hash: u64) {
        prefetch(&self.slots[self.home(hash)]);
    }

    /// The id in the hash's own slot or the next if the hash bits agree, else 0. It takes no branch.
    #[inline(always)]
    pub fn guess(&self, hash: u64) -> usize {
        let home = self.home(hash);
        let tag = hash as u32 & !self.id_mask;
        // A slot with the same tag is left with only its id.
        let pair = &self.slots[home..home + 2];
        let first = pair[0] ^ tag;
        let second = pair[1] ^ tag;
        let id = select_unpredictable(first <= self.id_mask, first, second);
        select_unpredictable(id <= self.id_mask, id, 0) as usize
    }

    /// The id whose node `matches`, or as the error a new id, whose node the caller must write.
    #[inline(always)]
    pub fn find_or_add(
        &mut self,
        hash: u64,
        matches: impl Fn(usize) -> bool,
    ) -> Result<usize, usize> {
        let tag = hash as u32 & !self.id_mask;
        let mut at = self.home(hash);
        while self.slots[at] != 0 {
            let id = self.slots[at] ^ tag;
            if id <= self.id_mask && matches(id as usize) {
                return Ok(id as usize);
            }
            at = if at + 1 == self.slots.len() { 0 } else { at + 1 };
        }

        // It is new, and takes the lowest free id and the free slot where the search ended.
        while self.survivors.contains(self.cursor) {
            self.cursor += 1;
        }
        let id = self.cursor;
        debug_assert!(id < self.limit, "callers make room first");
        self.slots[at] = tag | id as u32;
        self.cursor += 1;
        self.count += 1;
        self.extent = self.extent.max(self.cursor);
        Err(id)
    }

    /// Changes the limit, which must not fall below the extent. A refill must follow.
    pub fn resize(&mut self, limit: usize) -> io::Result<()> {
        // The new table is untouched until the old one has gone, so the two never add up.
        self.slots = Slab::zeroed(2 * limit + 1)?;
        self.limit = limit;
        self.id_mask = (limit.next_power_of_two() - 1) as u32;
        self.unlisted = 1..self.extent;
        Ok(())
    }

    /// Frees every id but the `survivors`. A refill must follow.
    pub fn retain(&mut self, survivors: Marks) {
        self.count = survivors.len() + 1;
        self.survivors = survivors;
        self.cursor = 1;
        self.slots.fill(0);
        self.unlisted = 1..self.extent;
    }

    /// How many ids a refill has yet to look at.
    pub fn unlisted(&self) -> usize {
        self.unlisted.len()
    }

    /// Puts the ids in use back in the slots, in batches so that their cache misses overlap.
    pub fn refill(&mut self, hash: impl Fn(usize) -> u64, halt: Halt<'_>) -> Result<(), Abandoned> {
        const BATCH: usize = 32;
        let mut batch = Vec::with_capacity(BATCH);
        for (number, first) in (1..).zip(self.unlisted.clone().step_by(BATCH)) {
            if number % (POLL / BATCH) == 0 && halt() {
                return Err(Abandoned::Halted);
            }
            let ids = first..self.extent.min(first + BATCH);
            self.unlisted.start = ids.end;
            let used = ids.filter(|&id| id < self.cursor || self.survivors.contains(id));
            batch.extend(used.map(|id| (id, hash(id))).inspect(|&(_, hash)| self.prefetch(hash)));
            for (id, hash) in batch.drain(..) {
                let mut at = self.home(hash);
                while self.slots[at] != 0 {
                    at = if at + 1 == self.slots.len() { 0 } else { at + 1 };
                }
                self.slots[at] = (hash as u32 & !self.id_mask) | id as u32;
            }
        }
        Ok(())
    }
}
