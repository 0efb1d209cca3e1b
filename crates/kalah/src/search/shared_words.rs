//! A slab seen as atomic words, which safe Rust cannot give.

#![allow(unsafe_code)]

use std::io;
use std::sync::atomic::AtomicU64;

use plansza_host::Slab;

/// Zeroed words that threads share, on huge pages.
pub struct SharedWords {
    /// Owns the memory, and is never read.
    _slab: Slab<u64>,
    start: *const AtomicU64,
    len: usize,
}

// SAFETY: the pointer stands for a slice of atomics that this value owns.
unsafe impl Send for SharedWords {}
// SAFETY: as for `Send`.
unsafe impl Sync for SharedWords {}

impl SharedWords {
    pub fn zeroed(len: usize) -> io::Result<Self> {
        let mut slab = Slab::<u64>::zeroed(len)?;
        Ok(Self { start: slab.as_mut_ptr().cast(), len, _slab: slab })
    }

    #[inline(always)]
    pub fn words(&self) -> &[AtomicU64] {
        // SAFETY: `AtomicU64` has the size and valid values of `u64`, and a slab is page-aligned.
        // The pointer came from a unique borrow of a mapping that does not move, lives as long
        // as `self`, and is reached in no other way.
        unsafe { std::slice::from_raw_parts(self.start, self.len) }
    }
}
