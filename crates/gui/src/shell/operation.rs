//! What the shell is in the middle of: work on a file, and a request that waits for it.

use std::path::PathBuf;

use plansza_live::Failure;

use super::chooser::Chooser;
use super::document::{GameDocument, OpenedDocument};
use crate::game::GameKind;
use crate::job::Job;
use crate::screen::{FileKind, WriteOutcome};

/// What a file is wanted for.
#[derive(Clone, Copy)]
pub enum FilePurpose {
    Open,
    Save(GameKind),
    Export(GameKind, &'static FileKind),
}

/// The state of a document that a file is to hold.
#[derive(Clone, Copy)]
pub struct SavedRevision {
    pub game: GameKind,
    pub revision: u64,
}

/// A file that is being chosen, read or written.
pub enum FileOperation {
    Choosing {
        purpose: FilePurpose,
        chooser: Box<Chooser>,
    },
    Reading {
        path: PathBuf,
        job: Job<Result<OpenedDocument, Failure>>,
    },
    Writing {
        path: PathBuf,
        /// `None` for an export.
        saves: Option<SavedRevision>,
        job: Job<WriteOutcome>,
    },
}

impl FileOperation {
    /// Whether it writes a document, which closing the window has to wait for.
    pub fn is_saving(&self) -> bool {
        matches!(self, Self::Writing { saves: Some(_), .. })
    }
}

/// Something that would lose unsaved work.
pub enum Intent {
    Load {
        document: GameDocument,
        /// The file that it came from, if any.
        path: Option<PathBuf>,
    },
    Close {
        /// The games whose work the user has given up.
        discarded: Vec<GameKind>,
    },
}
