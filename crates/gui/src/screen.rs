//! What the window asks of a game's screen, and of its documents.

use std::path::PathBuf;

use eframe::egui::Ui;
use lucide_icons::Icon;
use plansza_host::Budget;
use plansza_kalah::Record;
use plansza_live::Drawing;

use crate::action::Action;
use crate::notice::Notices;

/// A kind of file to save as.
#[derive(Clone, Copy, PartialEq)]
pub struct FileKind {
    pub name: &'static str,
    pub extension: &'static str,
}

impl FileKind {
    pub fn export_action(&self) -> Action {
        Action::new(Icon::ImageDown, self.name)
    }
}

/// A warning if the file could not keep everything, or else why there is no file.
pub type WriteOutcome = Result<Option<String>, String>;

/// Writes a file, as a background job.
pub type Writer = Box<dyn FnOnce(&Budget) -> WriteOutcome + Send>;

/// What a document's file would hold.
pub enum Contents {
    Cells(Box<Drawing>),
    Kalah(Box<Record>),
}

/// Waits for a document's contents, in a background job.
pub type PromisedContents = Box<dyn FnOnce() -> Contents + Send>;

/// What the pointer does, or a key that has no action; and its effect.
pub type Gesture = (&'static str, &'static str);

/// One game with a document, filling the window below the top bar.
///
/// A screen never replaces its document by itself, because the shell has to see to unsaved work.
pub trait Screen {
    fn show(&mut self, ui: &mut Ui, notices: &mut Notices);

    /// Asks what a new document should be like.
    fn start_new(&mut self);

    /// Asks how a picture of one of the document's [kinds](Document::export_kinds) should look, and
    /// then for its file.
    fn start_export(&mut self, _kind: &'static FileKind) {}

    /// All its actions, for the help and the list of commands.
    fn actions(&self) -> Vec<Action>;

    fn gestures(&self) -> Vec<Gesture>;
}

/// What a tab holds.
pub trait Document {
    /// Takes in what other threads have done. It is called every frame, in sight or not.
    fn update(&mut self, notices: &mut Notices);

    /// What to call the document until it has a file.
    fn name(&self) -> String;

    /// Whether something has been typed that is not in the document yet.
    fn has_draft(&self) -> bool {
        false
    }

    /// A number that changes with every change that is worth saving.
    fn revision(&self) -> u64;

    fn can_undo(&self) -> bool;
    fn can_redo(&self) -> bool;
    fn undo(&mut self);
    fn redo(&mut self);

    /// What the document can be saved as, the usual kind first.
    fn file_kinds(&self) -> &'static [FileKind];

    /// The kind that keeps all of any document, for the copy that outlives a crash.
    fn safest_kind(&self) -> FileKind {
        self.file_kinds()[0]
    }

    /// The pictures that can be made of it.
    fn export_kinds(&self) -> &'static [FileKind] {
        &[]
    }

    /// The document as it is now.
    fn contents(&mut self) -> PromisedContents;

    /// How to write the document as it is now, in the kind that `path` ends in.
    fn writer(&mut self, path: PathBuf) -> Writer;
}
