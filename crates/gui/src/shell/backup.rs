//! Keeping a copy of unsaved work in case of a crash, and loading the copies that one has left.

use std::path::PathBuf;

use eframe::egui::Context;
use plansza_host::Budget;

use super::App;
use super::document::{GameDocument, usual_reading};
use crate::game::GameKind;
use crate::job::{self, Job};
use crate::notice::Notice;

/// The seconds from a change to its copy.
const BACKUP_DELAY: f64 = 1.5;

/// The state of a document's copy.
#[derive(Default)]
pub struct Backup {
    exists: bool,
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
    pub(super) fn recover(&mut self) {
        let Some(recovery) = self.recovery.take() else { return };
        for copy in recovery.copies() {
            let reading = usual_reading(&copy, GameKind::Life);
            let text = match GameDocument::open(&copy, &reading, &Budget::default()) {
                Ok(opened) => {
                    self.load(opened.document, None);
                    let tab = &mut self.tabs[self.game as usize];
                    tab.saved = None;
                    tab.backup.exists = true;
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

    /// Keeps a game's copy in step with its document. It is called every frame.
    pub(super) fn back_up(&mut self, context: &Context, game: GameKind) {
        let is_unsaved = self.is_unsaved(game);
        let revision = self.screen(game).revision();
        let extension = self.screen(game).safest_kind().extension;
        let Some(recovery) = &self.recovery else { return };
        let backup = &mut self.tabs[game as usize].backup;

        // A copy that has been written takes the place of any in another format.
        match job::finish(&mut backup.writing) {
            Some(Ok(path)) => recovery.discard(game, Some(&path)),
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
            if std::mem::take(backup).exists {
                recovery.discard(game, None);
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
        let path = recovery.path(game, extension);
        let write = self.screen(game).writer(path.clone());
        let write = |budget: &Budget| write(budget).map(|_| path);
        let writing = Some(Job::start(context, "Copying unsaved work", Budget::default(), write));
        self.tabs[game as usize].backup =
            Backup { exists: true, revision: Some(revision), due: None, writing };
    }

    /// Removes the copies of work that has been saved or given up.
    pub(super) fn drop_backups(&mut self) {
        for game in GameKind::ALL {
            if let Some(writing) = self.tabs[game as usize].backup.writing.take() {
                writing.wait();
            }
            let is_wanted = !self.closing && self.is_unsaved(game);
            if let Some(recovery) = self.recovery.as_ref().filter(|_| !is_wanted) {
                recovery.discard(game, None);
            }
        }
    }
}
