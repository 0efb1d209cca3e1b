//! What the window asks of a game's screen.

use std::path::PathBuf;

use eframe::egui::{Context, Ui};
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

/// One game, filling the window below the top bar.
///
/// Each screen also has a `load` and a `take_replacement` for its own type of document. A screen
/// never replaces its document by itself, because the shell has to ask about unsaved work first.
pub trait Screen {
    /// Takes in what other threads have done. It is called every frame, in sight or not.
    fn update(&mut self, context: &Context, notices: &mut Notices);

    fn show(&mut self, ui: &mut Ui, notices: &mut Notices);

    /// What to call the document until it has a file.
    fn name(&self) -> String;

    /// Asks what a new document should be like.
    fn start_new(&mut self);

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

    /// The actions to list in the help.
    fn actions(&self) -> Vec<Action>;

    /// What the pointer does, and the keys that have no action, each with its effect.
    fn gestures(&self) -> &'static [(&'static str, &'static str)];
}
