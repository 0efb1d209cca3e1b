//! The proofs that were dear to make, which the cache keeps for the next run.
//!
//! A book is one file for a width and a capture rule: a line of text with its version and the
//! CRC-32 of the rest, and then twelve bytes for each board. A file that is not exactly that is
//! passed over, and written anew.
//!
//! ```text
//! | scrambled key 8 | lower 1 | upper 1 | pit 1 | logarithm of the nodes 1 |
//! ```

use std::cmp::Reverse;
use std::path::PathBuf;
use std::sync::Mutex;

use plansza_host::files;

use super::proofs::{Proof, ProofKey};

/// To be raised whenever the entries or the keys change.
const VERSION: u32 = 1;
const ENTRY_BYTES: usize = 12;
/// A book of this many reads in about a millisecond. Solving Kalah(6,5) fills a quarter of it.
const MOST_ENTRIES: usize = 1 << 16;

/// A proof of fewer nodes takes a few milliseconds, and is as well made again.
pub const COSTLY: u64 = 8192;

#[derive(Clone, Copy)]
pub struct BookEntry {
    pub key: ProofKey,
    pub proof: Proof,
    pub nodes: u64,
}

impl BookEntry {
    fn to_bytes(self) -> [u8; ENTRY_BYTES] {
        let Proof { lower, upper, pit } = self.proof;
        let mut bytes = [0; ENTRY_BYTES];
        bytes[..8].copy_from_slice(&self.key.bits().to_le_bytes());
        bytes[8..]
            .copy_from_slice(&[lower, upper, pit as u32, self.nodes.ilog2()].map(|n| n as u8));
        bytes
    }

    fn from_bytes(&[key @ .., lower, upper, pit, work]: &[u8; ENTRY_BYTES]) -> Option<Self> {
        Some(Self {
            key: ProofKey::from_bits(u64::from_le_bytes(key)),
            proof: Proof::checked(lower.into(), upper.into(), pit.into())?,
            nodes: 1_u64.checked_shl(work.into())?,
        })
    }
}

/// The costly proofs of one engine. Dropping it adds them to its file.
pub struct Book {
    file: PathBuf,
    unsaved: Mutex<Vec<BookEntry>>,
}

impl Book {
    pub fn new(file: PathBuf) -> Self {
        Self { file, unsaved: Mutex::default() }
    }

    /// What the file holds.
    pub fn saved(&self) -> Vec<BookEntry> {
        let largest = (2 * MOST_ENTRIES * ENTRY_BYTES) as u64;
        let is_plausible = files::info(&self.file).is_some_and(|file| file.bytes <= largest);
        let bytes =
            is_plausible.then(|| files::read(&self.file).ok()).flatten().unwrap_or_default();
        match bytes.split_at_checked(header(&[]).len()) {
            Some((start, entries)) if start == header(entries).as_bytes() => {
                entries.as_chunks().0.iter().filter_map(BookEntry::from_bytes).collect()
            }
            _ => Vec::new(),
        }
    }

    #[cold]
    pub fn note(&self, entry: BookEntry) {
        let mut unsaved = self.unsaved.lock().expect("no search panics");
        unsaved.push(entry);
        if unsaved.len() >= 2 * MOST_ENTRIES {
            keep_dearest(&mut unsaved);
        }
    }
}

impl Drop for Book {
    /// A failure only costs time later, and so does another process that saves at the same moment.
    fn drop(&mut self) {
        let mut entries = self.unsaved.get_mut().map(std::mem::take).unwrap_or_default();
        if entries.is_empty() {
            return;
        }
        entries.extend(self.saved());
        keep_dearest(&mut entries);
        let bytes: Vec<u8> = entries.into_iter().flat_map(BookEntry::to_bytes).collect();
        let _ = self.file.parent().map(files::create_folder);
        let _ = files::replace_unsynced(&self.file, &[header(&bytes).as_bytes(), &bytes]);
    }
}

fn header(entries: &[u8]) -> String {
    format!("kalah-book {VERSION} crc32 {:08x}\n", crc32fast::hash(entries))
}

/// Joins the entries of each board, and leaves no more than a book holds.
fn keep_dearest(entries: &mut Vec<BookEntry>) {
    entries.sort_unstable_by_key(|entry| entry.key.bits());
    entries.dedup_by(|later, kept| {
        let is_same = later.key == kept.key;
        if is_same {
            kept.proof = kept.proof.with(later.proof);
            kept.nodes = kept.nodes.max(later.nodes);
        }
        is_same
    });
    entries.sort_unstable_by_key(|entry| Reverse(entry.nodes));
    entries.truncate(MOST_ENTRIES);
}
