//! The [`Slots`] for one kind of node, as they are enlarged and emptied while no thread uses them.
//!
//! Refilling a large index takes seconds, so it can be halted and taken up again. Until it is done
//! the index is not ready, and nobody may use it.

use std::io;
use std::ops::{Deref, Range};

use plansza_host::{Slab, give_way, in_parallel, prefetch};

use super::abandoned::Abandoned;
use super::atomic::{AtomicU32, AtomicU64, AtomicUsize, Ordering};
use super::slots::{BLOCK, Slots};
use crate::engine::Halt;

/// Ids refilled or marked between two calls of the halt function: about a millisecond.
pub const POLL: usize = 1 << 16;

/// A set of ids.
pub struct Marks(Vec<u64>);

impl Marks {
    pub fn new(end: usize) -> Self {
        Self(vec![0; end.div_ceil(BLOCK)])
    }

    #[inline]
    pub fn contains(&self, id: usize) -> bool {
        self.0.get(id / BLOCK).is_some_and(|word| word >> (id % BLOCK) & 1 == 1)
    }

    /// Returns whether it was new.
    pub fn insert(&mut self, id: usize) -> bool {
        let new = !self.contains(id);
        self.0[id / BLOCK] |= 1 << (id % BLOCK);
        new
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }
}

pub struct Index {
    slots: Slots<Slab<AtomicU32>>,
    /// The most ids that there had been when the cursor last went back.
    earlier_extent: usize,
    /// The blocks of ids that have yet to be put back in the slots.
    unlisted: Range<usize>,
}

impl Deref for Index {
    type Target = Slots<Slab<AtomicU32>>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.slots
    }
}

impl Index {
    /// The index's own memory for each id: two slots, and a bit in each of two sets.
    pub const BYTES_PER_ID: usize = 9;

    /// For ids below `limit`, which is a whole number of blocks.
    pub fn new(limit: usize) -> io::Result<Self> {
        let taken = vec![AtomicU64::new(1)];
        let slots = Slots { slots: Slab::zeroed(0)?, id_mask: 0, taken, cursor: 0.into() };
        let mut index = Self { slots, earlier_extent: 1, unlisted: 0..0 };
        index.resize(limit)?;
        index.unlisted = 0..0;
        Ok(index)
    }

    /// Every id is below this.
    pub fn limit(&self) -> usize {
        self.taken.len() * BLOCK
    }

    /// One past the highest id that there may have been, and so the memory that has been touched.
    pub fn extent(&self) -> usize {
        (self.cursor.load(Ordering::Relaxed) * BLOCK).min(self.limit()).max(self.earlier_extent)
    }

    /// Whether it can be added to.
    #[inline]
    pub fn is_ready(&self) -> bool {
        self.unlisted.is_empty() && !self.is_exhausted()
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        prefetch(&self.slots.slots[self.home(hash)]);
    }

    /// Changes the limit, which must not fall below the extent. A refill must follow.
    pub fn resize(&mut self, limit: usize) -> io::Result<()> {
        // The new table is untouched until the old one has gone, so the two never add up.
        self.slots.slots = Slab::zeroed(2 * limit + 1)?;
        self.slots.id_mask = (limit.next_power_of_two() - 1) as u32;
        self.start_over();
        self.slots.taken.resize_with(limit / BLOCK, AtomicU64::default);
        Ok(())
    }

    /// Frees every id but the `survivors`. A refill must follow.
    pub fn retain(&mut self, mut survivors: Marks) {
        survivors.insert(0);
        survivors.0.resize(self.taken.len(), 0);
        self.slots.taken = survivors.0.into_iter().map(AtomicU64::new).collect();
        self.slots.slots.fill_with(AtomicU32::default);
        self.start_over();
    }

    fn start_over(&mut self) {
        self.earlier_extent = self.extent();
        self.unlisted = 0..self.earlier_extent.div_ceil(BLOCK);
        self.slots.cursor = 0.into();
    }

    /// How many ids a refill has yet to look at.
    pub fn unlisted(&self) -> usize {
        self.unlisted.len() * BLOCK
    }

    /// Puts the ids in use back in the slots, on up to so many `threads`.
    pub fn refill(
        &mut self,
        hash: impl Fn(u32) -> u64 + Sync,
        threads: usize,
        halt: Halt<'_>,
    ) -> Result<(), Abandoned> {
        /// The blocks that a thread takes at a time, and those that it lists between two halts.
        const SHARE: usize = 64;
        const SPELL: usize = 8 * POLL / BLOCK;
        while !self.unlisted.is_empty() {
            let end = self.unlisted.end.min(self.unlisted.start + threads * SPELL);
            let threads = threads.min((end - self.unlisted.start) * BLOCK / POLL + 1);
            let next = AtomicUsize::new(self.unlisted.start);
            in_parallel(threads, || {
                let starts = std::iter::repeat_with(|| next.fetch_add(SHARE, Ordering::Relaxed));
                for start in starts.take_while(|&start| start < end) {
                    give_way();
                    (start..end.min(start + SHARE))
                        .for_each(|block| self.list_block(block, &hash, threads > 1));
                }
            });
            self.unlisted.start = end;
            if !self.unlisted.is_empty() && halt() {
                return Err(Abandoned::Halted);
            }
        }
        Ok(())
    }

    /// All the slots are asked for before any is filled, so that their cache misses overlap.
    fn list_block(&self, block: usize, hash: impl Fn(u32) -> u64, shared: bool) {
        let taken = self.taken[block].load(Ordering::Relaxed) & !u64::from(block == 0);
        let bits = || (0..BLOCK).filter(|bit| taken >> bit & 1 == 1);
        let id = |bit: usize| (block * BLOCK + bit) as u32;
        let mut hashes = [0; BLOCK];
        for bit in bits() {
            hashes[bit] = hash(id(bit));
            self.prefetch(hashes[bit]);
        }
        bits().for_each(|bit| self.list(hashes[bit], id(bit), shared));
    }
}
