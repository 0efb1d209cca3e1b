//! Telling whether a file still holds what it did.

use std::hash::{DefaultHasher, Hasher};
use std::io::{self, Read};
use std::path::Path;

use super::disk::{info, open};
use crate::Budget;

/// A digest of a file's bytes. Times would not do, since they miss two writes in one tick of the
/// clock, and change when the bytes do not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint(u64);

impl Fingerprint {
    /// That of the ordinary file at `path`, or `None` if there is none.
    ///
    /// # Errors
    /// If the file cannot be read, or the budget is stopped.
    pub fn of(path: &Path, budget: &Budget) -> io::Result<Option<Self>> {
        const CHUNK_BYTES: u64 = 1 << 20;
        if !info(path).is_some_and(|found| found.is_file) {
            return Ok(None);
        }
        let mut file = open(path)?;
        let mut hasher = DefaultHasher::new();
        let mut chunk = Vec::new();
        while file.by_ref().take(CHUNK_BYTES).read_to_end(&mut chunk)? > 0 {
            budget.check().map_err(io::Error::other)?;
            hasher.write(&chunk);
            chunk.clear();
        }
        Ok(Some(Self(hasher.finish())))
    }
}
