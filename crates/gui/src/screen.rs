//! What the window asks of a game's screen, and what a screen can ask back.

use std::path::PathBuf;

use eframe::egui::{Context, Ui};

use crate::action::Action;
use crate::document::Document;
use crate::notice::{Notice, Notices};

/// A kind of file to save as.
#[derive(Clone, Copy, PartialEq)]
pub struct FileKind {
    pub name: &'static str,
    pub extension: &'static str,
}

/// Writes a file on another thread. What it returns on success is a warning, if there is one.
pub type Writer = Box<dyn FnOnce() -> Result<Option<String>, String> + Send>;

/// A screen's line to the window.
#[derive(Default)]
pub struct Desk {
    pub(crate) notices: Notices,
    pub(crate) replacement: Option<Document>,
}

impl Desk {
    pub fn tell(&mut self, notice: Notice) {
        self.notices.add(notice);
    }

    /// Has `document` loaded in place of the screen's, once any unsaved work has been asked about.
    pub fn replace(&mut self, document: Document) {
        self.replacement = Some(document);
    }
}

/// One game, filling the window below the top bar.
pub trait Screen {
    /// Takes in what other threads have done. It is called every frame, in sight or not.
    fn update(&mut self, context: &Context, desk: &mut Desk);

    fn show(&mut self, ui: &mut Ui, desk: &mut Desk);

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

    /// How to write the document as it is now, in the kind that `path` ends in.
    fn writer(&mut self, path: PathBuf) -> Writer;

    /// The actions to list in the help.
    fn actions(&self) -> Vec<Action>;

    /// What the pointer does, and keys that have no action: a gesture and its effect each.
    fn gestures(&self) -> &'static [(&'static str, &'static str)];
}
