//! The shared table of proven bounds.
//!
//! A board's exact key is scrambled one to one. The top bits choose a bucket and the entry keeps
//! the rest, so a match is certain. An entry is one atomic word, so threads need no lock: at
//! worst one overwrites what another proved.
//!
//! ```text
//! | rest of the key 42 | lower 7 | 127 - upper 7 | pit 4 | work 4 |
//! ```
//!
//! An unused word reads as the bounds 0 and 127, which are true of any board that has a key.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use plansza_host::{Slab, give_way_at};

use crate::board::{KEY_BITS, MAX_RANKED};

const BUCKET: usize = 4;
const CHECK_BITS: u32 = 42;
const DATA_BITS: u32 = 64 - CHECK_BITS;
/// The lowest bit of each field of an entry's data.
const LOWER_SHIFT: u32 = 15;
const UPPER_SHIFT: u32 = 8;
const PIT_SHIFT: u32 = 4;
const PIT_MASK: usize = 15;
/// The work is a logarithm of the nodes that a proof took. This is also its mask.
const MOST_WORK: u64 = 15;

/// A scrambled key.
#[derive(Clone, Copy, PartialEq)]
pub struct ProofKey(u64);

impl ProofKey {
    #[inline(always)]
    pub fn new(exact: u64) -> Self {
        // Multiplying by an odd number, here 2^54 over the golden ratio, loses nothing.
        Self(exact.wrapping_mul(0x27_8dde_6e5f_d29f) & ((1 << KEY_BITS) - 1))
    }

    pub fn bits(self) -> u64 {
        self.0
    }

    pub fn from_bits(bits: u64) -> Self {
        Self(bits & ((1 << KEY_BITS) - 1))
    }

    #[inline(always)]
    fn is_in(self, word: u64) -> bool {
        (word ^ (self.0 << DATA_BITS)) >> DATA_BITS == 0
    }
}

/// What is proven of the seeds that the mover collects.
#[derive(Clone, Copy)]
pub struct Proof {
    pub lower: u32,
    pub upper: u32,
    /// The move that collects `lower`, if that is above zero.
    pub pit: usize,
}

impl Proof {
    /// From numbers that come from a file.
    pub fn checked(lower: u32, upper: u32, pit: usize) -> Option<Self> {
        let fits = lower <= upper && upper <= MAX_RANKED && pit <= PIT_MASK;
        fits.then_some(Self { lower, upper, pit })
    }

    /// The tighter of each bound.
    #[inline(always)]
    pub fn with(self, other: Self) -> Self {
        let surer = if other.lower > self.lower { other } else { self };
        Self { upper: self.upper.min(other.upper), ..surer }
    }

    #[inline(always)]
    fn unpack(word: u64) -> Self {
        let word = word as u32;
        let lower = word >> LOWER_SHIFT & MAX_RANKED;
        let upper = !word >> UPPER_SHIFT & MAX_RANKED;
        Self { lower, upper, pit: word as usize >> PIT_SHIFT & PIT_MASK }
    }

    #[inline(always)]
    fn pack(self, key: ProofKey, work: u64) -> u64 {
        let data = self.lower << LOWER_SHIFT
            | (MAX_RANKED - self.upper) << UPPER_SHIFT
            | (self.pit as u32) << PIT_SHIFT;
        key.0 << DATA_BITS | u64::from(data) | work
    }

    /// The bound that settles whether the mover collects `need`, if one does.
    #[inline(always)]
    pub fn settles(self, need: u32) -> Option<u32> {
        if self.lower >= need {
            Some(self.lower)
        } else {
            (self.upper < need).then_some(self.upper)
        }
    }
}

pub struct ProofTable {
    entries: Slab<AtomicU64>,
    /// The bits of a key that do not choose its bucket; at most `CHECK_BITS`.
    shift: u32,
}

impl ProofTable {
    /// The smallest table whose keys are exact.
    pub fn new() -> Self {
        Self::with_shift(CHECK_BITS).expect("there is memory for the smallest table")
    }

    fn with_shift(shift: u32) -> Option<Self> {
        Some(Self { entries: Slab::zeroed(BUCKET << (KEY_BITS - shift)).ok()?, shift })
    }

    pub fn capacity(&self) -> u64 {
        self.entries.len() as u64
    }

    /// Doubles the table, keeping every entry, if the system has the memory.
    pub fn double(&mut self) -> Option<()> {
        let larger = Self::with_shift(self.shift - 1)?;
        for (bucket, entries) in (0..).zip(self.entries.chunks(BUCKET)) {
            give_way_at(bucket as usize);
            for (slot, entry) in entries.iter().enumerate() {
                let word = entry.load(Relaxed);
                let key = ProofKey(bucket << self.shift | word >> DATA_BITS);
                larger.bucket(key)[slot].store(word, Relaxed);
            }
        }
        *self = larger;
        Some(())
    }

    #[inline(always)]
    pub fn bucket(&self, key: ProofKey) -> &[AtomicU64; BUCKET] {
        &self.entries.as_chunks().0[(key.0 >> self.shift) as usize]
    }

    #[inline(always)]
    pub fn find(&self, key: ProofKey) -> Proof {
        let mut found = 0;
        for entry in self.bucket(key) {
            let word = entry.load(Relaxed);
            found = std::hint::select_unpredictable(key.is_in(word), word, found);
        }
        Proof::unpack(found)
    }

    /// At least how many nodes a board's proof took.
    pub fn nodes(&self, key: ProofKey) -> u64 {
        let mut words = self.bucket(key).iter().map(|entry| entry.load(Relaxed));
        let work = words.find(|&word| key.is_in(word)).map_or(0, |word| word & MOST_WORK);
        work.checked_sub(1).map_or(0, |work| 1 << (3 * work).div_ceil(2))
    }

    /// Adds a proof that took `nodes` nodes, in place of the cheapest one if the bucket is full.
    #[inline]
    pub fn add(&self, key: ProofKey, mut proof: Proof, nodes: u64) {
        let mut work = u64::from(nodes.max(1).ilog2() * 2 / 3 + 1).min(MOST_WORK);
        let bucket = self.bucket(key);
        let mut slot = 0;
        let mut least = u64::MAX;
        for (index, entry) in bucket.iter().enumerate() {
            let word = entry.load(Relaxed);
            if key.is_in(word) {
                proof = proof.with(Proof::unpack(word));
                slot = index;
                work = work.max(word & MOST_WORK);
                break;
            }
            if word & MOST_WORK < least {
                slot = index;
                least = word & MOST_WORK;
            }
        }
        bucket[slot].store(proof.pack(key, work), Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_that_differ_in_any_one_bit_are_never_confused() {
        let mut proofs = ProofTable::new();
        let key = ProofKey(0x2a_5555_1234_abcd);
        proofs.add(key, Proof { lower: 5, upper: 9, pit: 3 }, 1);
        proofs.add(key, Proof { lower: 0, upper: 7, pit: 0 }, 1);
        for _ in 0..3 {
            let found = proofs.find(key);
            assert_eq!((found.lower, found.upper, found.pit), (5, 7, 3));
            for other in (0..KEY_BITS).map(|bit| proofs.find(ProofKey(key.0 ^ 1 << bit))) {
                assert_eq!((other.lower, other.upper), (0, MAX_RANKED));
            }
            proofs.double().unwrap();
        }
    }
}
