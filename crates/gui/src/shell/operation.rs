//! What the shell is in the middle of: work on a file, and a request that waits for it.

use std::path::PathBuf;

use plansza_host::files::Fingerprint;
use plansza_live::{Failure, Reading};

use super::chooser::Chooser;
use super::document::{GameDocument, OpenedDocument};
use super::origin::Origin;
use super::overwrite::Objections;
use super::tab_id::TabId;
use crate::job::Job;
use crate::screen::FileKind;
use crate::workbench::ReadingDialog;

/// What a file is wanted for.
#[derive(Clone, Copy)]
pub enum FilePurpose {
    Open,
    /// To look at, in a tab that the next may take.
    Preview,
    /// A folder for the library of patterns.
    Library,
    Save(TabId),
    Export(TabId, &'static FileKind),
}

/// The state of a document that a file is to hold.
#[derive(Clone, Copy)]
pub struct SavedRevision {
    pub tab: TabId,
    pub revision: u64,
}

/// A file that has been read.
pub struct ReadFile {
    pub opened: OpenedDocument,
    /// `None` for something built in, or a pipe, which is no place to save to.
    pub origin: Option<Origin>,
}

/// How a writing ended, unless it failed.
pub enum WriteResult {
    Written {
        /// What the file could not keep.
        loss: Option<String>,
        /// `None` if it is no ordinary file, or was not meant to be a document's.
        version: Option<Fingerprint>,
    },
    /// Nothing was written, since the user has to be asked first.
    Withheld(Objections),
}

/// A file that is being chosen, read or written.
pub enum FileOperation {
    Choosing {
        purpose: FilePurpose,
        chooser: Box<Chooser>,
    },
    Reading {
        path: PathBuf,
        reading: Reading,
        is_preview: bool,
        job: Job<Result<ReadFile, Failure>>,
    },
    /// A reading that waits for the user's choices.
    Interpreting {
        path: PathBuf,
        dialog: Box<ReadingDialog>,
    },
    Writing {
        path: PathBuf,
        /// `None` for an export.
        saves: Option<SavedRevision>,
        job: Job<Result<WriteResult, String>>,
    },
    /// A save that waits for the user's word.
    Confirming {
        tab: TabId,
        path: PathBuf,
        objections: Objections,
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
        origin: Option<Box<Origin>>,
        is_preview: bool,
    },
    CloseTab(TabId),
    Close {
        /// The tabs whose work the user has given up.
        discarded: Vec<TabId>,
    },
}
