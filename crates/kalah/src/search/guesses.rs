//! The shared table of estimates. Its keys are hashes, so no proof ever reads a value from it.
//!
//! ```text
//! | hash 32 | margin 16 | depth 7 | bound 2 | pit 4 | age 3 |
//! ```

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::mapping::SharedWords;

/// One entry for the deepest search, and one for the latest.
const BUCKET: usize = 2;
const AGES: u64 = 8;

/// The result of a search to a limited depth.
#[derive(Clone, Copy)]
pub struct Guess {
    pub margin: i32,
    pub depth: i32,
    /// Whether the true result of that search is at least `margin`.
    pub at_least: bool,
    /// Whether it is at most `margin`.
    pub at_most: bool,
    pub pit: usize,
}

impl Guess {
    pub const DEEPEST: i32 = 127;

    #[inline(always)]
    fn unpack(word: u64) -> Self {
        Self {
            margin: ((word >> 16) as i16).into(),
            depth: (word >> 9) as i32 & Self::DEEPEST,
            at_least: word >> 8 & 1 == 1,
            at_most: word >> 7 & 1 == 1,
            pit: (word >> 3 & 15) as usize,
        }
    }

    #[inline(always)]
    fn pack(self) -> u64 {
        u64::from(self.margin as u16) << 16
            | (self.depth as u64) << 9
            | u64::from(self.at_least) << 8
            | u64::from(self.at_most) << 7
            | (self.pit as u64) << 3
    }
}

pub struct Guesses {
    entries: SharedWords,
    age: u64,
}

impl Guesses {
    pub fn new() -> Self {
        const SMALLEST: usize = 1 << 13;
        let entries =
            SharedWords::zeroed(SMALLEST).expect("there is memory for the smallest table");
        Self { entries, age: 0 }
    }

    pub fn capacity(&self) -> u64 {
        self.entries.words().len() as u64
    }

    /// Lets the entries of earlier searches be replaced first.
    pub fn age(&mut self) {
        self.age = (self.age + 1) % AGES;
    }

    /// Doubles the table, if the system has the memory. Each entry goes to both its possible places.
    pub fn double(&mut self) -> Option<()> {
        let larger = SharedWords::zeroed(2 * self.entries.words().len()).ok()?;
        for (new, old) in larger.words().iter().zip(self.entries.words().iter().cycle()) {
            new.store(old.load(Relaxed), Relaxed);
        }
        self.entries = larger;
        Some(())
    }

    #[inline(always)]
    pub fn bucket(&self, digest: u64) -> &[AtomicU64; BUCKET] {
        let buckets = self.entries.words().as_chunks().0;
        &buckets[digest as usize & (buckets.len() - 1)]
    }

    #[inline(always)]
    pub fn find(&self, digest: u64) -> Option<Guess> {
        let mut words = self.bucket(digest).iter().map(|entry| entry.load(Relaxed));
        words.find(|word| word >> 32 == digest >> 32).map(Guess::unpack)
    }

    #[inline(always)]
    pub fn add(&self, digest: u64, guess: Guess) {
        let [deepest, latest] = self.bucket(digest);
        let kept = deepest.load(Relaxed);
        let stays = kept % AGES == self.age && Guess::unpack(kept).depth > guess.depth;
        let entry = if stays { latest } else { deepest };
        entry.store(digest >> 32 << 32 | guess.pack() | self.age, Relaxed);
    }
}
