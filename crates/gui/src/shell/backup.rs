//! Keeping a copy of unsaved work in case of a crash, and loading the copies that one has left.

use std::path::PathBuf;

use eframe::egui::Context;
use plansza_host::Budget;

use super::App;
use super::document::{GameDocument, usual_reading};
use super::tab_id::TabId;
use crate::game::GameKind;
use crate::job::{self, Job};
use crate::notice::Notice;

/// The seconds from a change to its copy. A page is reloaded more lightly than a window crashes.
const BACKUP_DELAY: f64 = if crate::IS_IN_A_BROWSER { 0.2 } else { 1.5 };

/// The state of a document's copy.
#[derive(Default)]
pub struct Backup {
    /// That of its file, without the extension, while there may be one.
    name: Option<String>,
    /// The revision in it, or on its way there.
    revision: Option<u64>,
    /// When to write the next one, on the window's clock.
    due: Option<f64>,
    writing: Option<Job<Result<PathBuf, String>>>,
}

impl Backup {
    pub fn outdate(&mut self) {
        self.revision = None;
    }
}

impl App {
    /// Loads the copies that a crash has left.
    pub(super) fn recover(&mut self, context: &Context) {
        let Some(recovery) = self.recovery.take() else { return };
        for copy in recovery.copies() {
            let reading = usual_reading(&copy, GameKind::Life);
            let text = match GameDocument::open(&copy, &reading, &Budget::default()) {
                Ok(opened) => {
                    let replaced = self.tabs.replaced_by(opened.document.game(), None);
                    let id = self.load(context, opened.document, replaced, None);
                    self.bring_into_sight(id);
                    let tab = &mut self.tabs[id];
                    tab.saved = None;
                    tab.backup.name = copy.file_stem().map(|stem| stem.to_string_lossy().into());
                    let game = self.game.name();
                    format!("Unsaved {game} work has been recovered. Save it to keep it.")
                }
                Err(failure) => {
                    let kept = recovery.set_aside(&copy);
                    format!("Unsaved work is in {}, but cannot be read: {failure}", kept.display())
                }
            };
            self.notices.add(Notice::warning(text));
        }
        self.recovery = Some(recovery);
    }

    /// Keeps a tab's copy in step with its document. It is called every frame.
    pub(super) fn back_up(&mut self, context: &Context, tab: TabId) {
        let is_unsaved = self.tabs[tab].is_unsaved();
        let revision = self.tabs[tab].document_mut().revision();
        let extension = self.tabs[tab].document_mut().safest_kind().extension;
        let name = self.backup_name(tab);
        let Some(recovery) = &self.recovery else { return };
        let backup = &mut self.tabs[tab].backup;

        // A copy that has been written takes the place of any in another format.
        match job::finish(&mut backup.writing) {
            Some(Ok(path)) => recovery.discard(&name, Some(&path)),
            Some(Err(cause)) => self.notices.add(Notice::warning(format!(
                "Unsaved work would not survive a crash, since no copy can be kept: {cause}"
            ))),
            None => {}
        }
        if backup.writing.is_some() {
            return;
        }

        // Work that has been saved needs no copy.
        if !is_unsaved {
            if std::mem::take(backup).name.is_some() {
                recovery.discard(&name, None);
            }
            return;
        }

        // A change is copied after a delay, so that a burst of changes makes one copy.
        if backup.revision == Some(revision) {
            return;
        }
        let now = context.input(|input| input.time);
        let wait = *backup.due.get_or_insert(now + BACKUP_DELAY) - now;
        if wait > 0.0 {
            return context.request_repaint_after_secs(wait as f32);
        }
        let path = recovery.path(&name, extension);
        let write = self.tabs[tab].document_mut().writer(path.clone());
        let write = |budget: &Budget| write(budget).map(|_| path);
        let writing = Some(Job::start(context, "Copying unsaved work", Budget::default(), write));
        self.tabs[tab].backup =
            Backup { name: Some(name), revision: Some(revision), due: None, writing };
    }

    /// Whether some work would be lost if everything ended now.
    pub fn has_uncopied_work(&self) -> bool {
        self.tabs.iter().any(|tab| {
            let Backup { revision, writing, .. } = &tab.backup;
            let is_copied = *revision == Some(tab.document().revision()) && writing.is_none();
            tab.document().has_draft() || (tab.is_unsaved() && !is_copied)
        })
    }

    /// The name that a tab's copy has, or else the first that no other's has: `life`, `life-2`.
    fn backup_name(&self, tab: TabId) -> String {
        self.tabs[tab].backup.name.clone().unwrap_or_else(|| {
            let game = self.tabs[tab].game.name().to_lowercase();
            let numbered = (2..).map(|number| format!("{game}-{number}"));
            let is_free =
                |name: &String| self.tabs.iter().all(|tab| tab.backup.name.as_ref() != Some(name));
            [game.clone()].into_iter().chain(numbered).find(is_free).expect("numbers never end")
        })
    }

    /// Removes the copy of work that has been saved or given up.
    pub(super) fn drop_backup(&mut self, tab: TabId) {
        let Backup { name, writing, .. } = std::mem::take(&mut self.tabs[tab].backup);
        writing.inspect(|writing| drop(writing.wait()));
        if let Some((recovery, name)) = self.recovery.as_ref().zip(name) {
            recovery.discard(&name, None);
        }
    }

    /// At the end, leaves only the copies of work that nobody has been asked about.
    pub(super) fn drop_backups(&mut self) {
        for tab in self.tabs.ids() {
            if self.closing || !self.tabs[tab].is_unsaved() {
                self.drop_backup(tab);
            } else if let Some(writing) = self.tabs[tab].backup.writing.take() {
                writing.wait();
            }
        }
    }
}
