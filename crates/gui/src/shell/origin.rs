//! The file that a document came from, or was saved to.

use std::path::PathBuf;

use plansza_host::Budget;
use plansza_host::files::Fingerprint;
use plansza_live::{Failure, Reading};

use super::document::{GameDocument, OpenedDocument};

#[derive(Clone)]
pub struct Origin {
    pub path: PathBuf,
    /// The file as it was when this window last read or wrote it.
    pub version: Fingerprint,
    /// How it is read, with any choices that the user has made.
    pub reading: Reading,
}

impl Origin {
    /// Reads what the file holds now.
    pub fn reopen(&self, budget: &Budget) -> Result<OpenedDocument, Failure> {
        GameDocument::open(&self.path, &self.reading, budget)
    }
}
