//! Following what other programs do to a document's file.
//!
//! The system says that the file may have changed. After a short wait a job looks at it, and reads
//! it if its bytes are new. A document without edits is then replaced; one with edits is asked about.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use eframe::egui::Context;
use plansza_host::Budget;
use plansza_host::files::{FileWatch, Fingerprint};
use plansza_live::Failure;

use super::App;
use super::document::OpenedDocument;
use super::operation::FilePurpose;
use super::origin::Origin;
use super::tab_id::TabId;
use crate::job::{self, Job};
use crate::notice::Notice;
use crate::question::{Answer, ask};

/// The seconds that another program gets to finish its writing.
const SETTLING_TIME: f64 = 0.25;

/// A document's file, and what has been seen of it since.
pub struct WatchedFile {
    pub origin: Origin,
    /// The file when it was last looked at. `None` if it was gone.
    seen: Option<Fingerprint>,
    /// Without one, a change is noticed only on saving.
    _watch: Option<FileWatch>,
    /// Whether the system has spoken since the last look began.
    is_stirred: Arc<AtomicBool>,
    /// When to look, on the window's clock.
    due: Option<f64>,
    looking: Option<Job<Option<Change>>>,
    /// What the file holds now, while the user is asked about it.
    conflict: Option<OpenedDocument>,
}

/// How a file differs from the last look at it.
enum Change {
    Gone,
    /// It is as the document knows it once more.
    Undone,
    Rewritten(Fingerprint, Result<OpenedDocument, Failure>),
}

#[derive(Clone, Copy)]
enum ConflictChoice {
    SaveAs,
    Reload,
    KeepMine,
}

impl WatchedFile {
    pub fn new(context: &Context, origin: Origin) -> Self {
        // The file may have changed before the watch began.
        let is_stirred = Arc::new(AtomicBool::new(true));
        let flag = Arc::clone(&is_stirred);
        let window = context.clone();
        let on_change = move || {
            flag.store(true, Ordering::SeqCst);
            window.request_repaint();
        };
        Self {
            _watch: FileWatch::new(&origin.path, Box::new(on_change)).ok(),
            seen: Some(origin.version),
            origin,
            is_stirred,
            due: None,
            looking: None,
            conflict: None,
        }
    }

    /// Whether the file is known not to hold what the document came from any more.
    pub fn has_diverged(&self) -> bool {
        self.seen != Some(self.origin.version)
    }

    /// Looks at the file when that is due, and gives any change once the look has found it.
    fn poll(&mut self, context: &Context) -> Option<Change> {
        if self.looking.is_some() {
            let change = job::finish(&mut self.looking).flatten();
            if self.looking.is_none() {
                context.request_repaint();
            }
            return change;
        }
        if !self.is_stirred.load(Ordering::SeqCst) {
            return None;
        }
        let now = context.input(|input| input.time);
        let wait = *self.due.get_or_insert(now + SETTLING_TIME) - now;
        if wait > 0.0 {
            context.request_repaint_after_secs(wait as f32);
            return None;
        }
        self.due = None;
        self.is_stirred.store(false, Ordering::SeqCst);
        let origin = self.origin.clone();
        let seen = self.seen;
        let look = move |budget: &Budget| {
            let present = Fingerprint::of(&origin.path, budget).ok()?;
            (present != seen).then(|| match present {
                None => Change::Gone,
                Some(version) if version == origin.version => Change::Undone,
                Some(version) => Change::Rewritten(version, origin.reopen(budget)),
            })
        };
        self.looking = Some(Job::start(context, "Reloading", Budget::default(), look));
        None
    }
}

impl App {
    /// Keeps a tab's document in step with its file. It is called every frame.
    pub(super) fn follow_file(&mut self, context: &Context, tab: TabId) {
        // Our own saving changes the file too, and only one question is asked at a time.
        if self.operation.is_some() || self.intent.is_some() {
            return;
        }
        let Some(file) = &mut self.tabs[tab].file else { return };
        if let Some(change) = file.poll(context) {
            self.note_change(tab, change);
        }

        let is_edited = self.tabs[tab].is_edited();
        let Some(file) = &mut self.tabs[tab].file else { return };
        if let Some(opened) = file.conflict.take_if(|_| !is_edited) {
            self.reload(context, tab, opened);
        } else if file.conflict.is_some() && self.shown() == tab {
            self.ask_about_conflict(context, tab);
        }
    }

    fn note_change(&mut self, tab: TabId, change: Change) {
        let name = self.tabs[tab].name();
        let game = self.tabs[tab].game;
        let Some(file) = &mut self.tabs[tab].file else { return };
        file.conflict = None;
        file.seen = match change {
            Change::Gone => None,
            Change::Undone => Some(file.origin.version),
            Change::Rewritten(version, _) => Some(version),
        };
        let topic = file.origin.path.clone();
        self.notices.withdraw(&topic);
        let notice = match change {
            Change::Undone => return,
            Change::Rewritten(_, Ok(opened)) if opened.document.game() == game => {
                return file.conflict = Some(opened);
            }
            Change::Rewritten(_, Ok(opened)) => Notice::warning(format!(
                "{name} has changed, and is now a file of {}. What it held is still here, unsaved.",
                opened.document.game().name()
            )),
            Change::Rewritten(_, Err(failure)) => {
                Notice::failure(&format!("{name} has changed, but cannot be reloaded"), failure)
            }
            Change::Gone => Notice::warning(format!(
                "{name} has been deleted or moved. What it held is still here, unsaved."
            )),
        };
        self.notices.add(notice.about(topic));
    }

    fn ask_about_conflict(&mut self, context: &Context, tab: TabId) {
        let name = self.tabs[tab].name();
        let text =
            format!("Another program has changed “{name}”, which has unsaved changes here too.");
        let choices = [
            (ConflictChoice::SaveAs, "Save mine as…"),
            (ConflictChoice::KeepMine, "Keep mine"),
            (ConflictChoice::Reload, "Discard mine"),
        ];
        let choice = match ask(context, "The file has changed", &[text], &choices) {
            Answer::Waiting => return,
            Answer::Cancelled => ConflictChoice::KeepMine,
            Answer::Chosen(choice) => choice,
        };
        let opened = self.tabs[tab].file.as_mut().and_then(|file| file.conflict.take());
        match (choice, opened) {
            (ConflictChoice::SaveAs, _) => self.choose_file(context, FilePurpose::Save(tab)),
            (ConflictChoice::Reload, Some(opened)) => self.reload(context, tab, opened),
            _ => {}
        }
    }

    /// Puts the file's new content in the document's place. Its view stays.
    fn reload(&mut self, context: &Context, tab: TabId, opened: OpenedDocument) {
        let name = self.tabs[tab].name();
        let Some(mut file) = self.tabs[tab].file.take() else { return };
        file.origin.version = file.seen.unwrap_or(file.origin.version);
        self.notices.warn_of(&file.origin.path, &opened.warnings);
        self.notices.add(Notice::news(format!("Reloaded {name}")));
        self.load(context, opened.document.in_same_view(), Some(tab), Some(file));
        context.request_repaint();
    }
}
