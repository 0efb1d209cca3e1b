//! The shared table of estimates. Its keys are hashes, so no proof ever reads a value from it.
//!
//! ```text
//! | hash 32 | margin 16 | depth 7 | bound 2 | pit 4 | age 3 |
//! ```

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use plansza_host::{Slab, give_way_at};

/// One entry for the deepest search, and one for the latest.
const BUCKET: usize = 2;
const AGES: u64 = 8;
/// The lowest bit of each field of an entry.
const HASH_SHIFT: u32 = 32;
const MARGIN_SHIFT: u32 = 16;
const DEPTH_SHIFT: u32 = 9;
const AT_LEAST_SHIFT: u32 = 8;
const AT_MOST_SHIFT: u32 = 7;
const PIT_SHIFT: u32 = 3;
const PIT_MASK: u64 = 15;

/// The result of a search to a limited depth.
#[derive(Clone, Copy)]
pub struct Estimate {
    pub margin: i32,
    pub depth: i32,
    /// Whether the true result of that search is at least `margin`.
    pub at_least: bool,
    /// Whether it is at most `margin`.
    pub at_most: bool,
    pub pit: usize,
}

impl Estimate {
    pub const DEEPEST: i32 = 127;

    #[inline(always)]
    fn unpack(word: u64) -> Self {
        Self {
            margin: ((word >> MARGIN_SHIFT) as i16).into(),
            depth: (word >> DEPTH_SHIFT) as i32 & Self::DEEPEST,
            at_least: word >> AT_LEAST_SHIFT & 1 == 1,
            at_most: word >> AT_MOST_SHIFT & 1 == 1,
            pit: (word >> PIT_SHIFT & PIT_MASK) as usize,
        }
    }

    #[inline(always)]
    fn pack(self) -> u64 {
        u64::from(self.margin as u16) << MARGIN_SHIFT
            | (self.depth as u64) << DEPTH_SHIFT
            | u64::from(self.at_least) << AT_LEAST_SHIFT
            | u64::from(self.at_most) << AT_MOST_SHIFT
            | (self.pit as u64) << PIT_SHIFT
    }
}

pub struct EstimateTable {
    entries: Slab<AtomicU64>,
    age: u64,
}

impl EstimateTable {
    pub fn new() -> Self {
        const SMALLEST: usize = 1 << 13;
        let entries = Slab::zeroed(SMALLEST).expect("there is memory for the smallest table");
        Self { entries, age: 0 }
    }

    pub fn capacity(&self) -> u64 {
        self.entries.len() as u64
    }

    /// Lets the entries of earlier searches be replaced first.
    pub fn age(&mut self) {
        self.age = (self.age + 1) % AGES;
    }

    /// Doubles the table, if the system has the memory. Each entry goes to both its possible
    /// places.
    pub fn double(&mut self) -> Option<()> {
        let larger = Slab::<AtomicU64>::zeroed(2 * self.entries.len()).ok()?;
        for (index, (new, old)) in larger.iter().zip(self.entries.iter().cycle()).enumerate() {
            give_way_at(index);
            new.store(old.load(Relaxed), Relaxed);
        }
        self.entries = larger;
        Some(())
    }

    #[inline(always)]
    pub fn bucket(&self, digest: u64) -> &[AtomicU64; BUCKET] {
        let buckets = self.entries.as_chunks().0;
        &buckets[digest as usize & (buckets.len() - 1)]
    }

    #[inline(always)]
    pub fn find(&self, digest: u64) -> Option<Estimate> {
        let mut words = self.bucket(digest).iter().map(|entry| entry.load(Relaxed));
        words.find(|word| word >> HASH_SHIFT == digest >> HASH_SHIFT).map(Estimate::unpack)
    }

    #[inline(always)]
    pub fn add(&self, digest: u64, estimate: Estimate) {
        let [deepest, latest] = self.bucket(digest);
        let kept = deepest.load(Relaxed);
        // A deeper result of this same search keeps its place.
        let stays = kept % AGES == self.age && Estimate::unpack(kept).depth > estimate.depth;
        let entry = if stays { latest } else { deepest };
        entry.store(digest >> HASH_SHIFT << HASH_SHIFT | estimate.pack() | self.age, Relaxed);
    }
}
