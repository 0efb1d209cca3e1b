//! Work that has not been saved: asking about it, and keeping a copy in case of a crash.

use std::path::PathBuf;

use eframe::egui::{Context, ViewportCommand};
use lucide_icons::Icon;

use super::App;
use super::files::Errand;
use crate::action::Action;
use crate::document::{Document, Game};
use crate::notice::Notice;
use crate::task::Task;
use crate::widgets::{dialog, dialog_buttons};

const SAVE_FIRST: Action = Action::new(Icon::Save, "Save first");
/// The seconds from a change to its copy.
const BACKUP_DELAY: f64 = 1.5;

/// Something that would lose unsaved work.
pub enum Intent {
    Load(Document, Option<PathBuf>),
    /// With the games whose work the user has given up.
    Close(Vec<Game>),
}

/// The state of a document's copy.
#[derive(Default)]
pub struct Backup {
    exists: bool,
    /// The revision in it, or on its way there.
    revision: Option<u64>,
    due: Option<f64>,
    task: Option<Task<Result<PathBuf, String>>>,
}

impl Backup {
    pub fn outdate(&mut self) {
        self.revision = None;
    }
}

impl App {
    pub(super) fn settle_unsaved_work(&mut self, context: &Context) {
        if let Some(document) = self.desk.replacement.take() {
            self.intent = Some(Intent::Load(document, None));
        }
        if context.input(|input| input.viewport().close_requested()) && !self.closing {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.errand.take_if(|errand| !matches!(errand, Errand::Writing(_, Some(_), _)));
            self.intent = Some(Intent::Close(Vec::new()));
        }
        if let Some(intent) = self.intent.take_if(|_| self.errand.is_none()) {
            let at_stake: Vec<Game> = match &intent {
                Intent::Load(document, _) => vec![document.game()],
                Intent::Close(waived) => {
                    Game::ALL.into_iter().filter(|game| !waived.contains(game)).collect()
                }
            };
            match at_stake.into_iter().find(|&game| self.is_unsaved(game)) {
                Some(game) => self.ask(context, game, intent),
                None => self.carry_out(context, intent),
            }
        }
        Game::ALL.into_iter().for_each(|game| self.back_up(context, game));
    }

    fn carry_out(&mut self, context: &Context, intent: Intent) {
        match intent {
            Intent::Load(document, path) => self.load(document, path),
            Intent::Close(_) => {
                self.closing = true;
                context.send_viewport_cmd(ViewportCommand::Close);
            }
        }
        context.request_repaint();
    }

    fn ask(&mut self, context: &Context, game: Game, intent: Intent) {
        self.game = game;
        let name = self.document_name(game);
        let (mut save, mut discard, mut cancel) = (false, false, false);
        let open = dialog(context, "Unsaved work", 400.0, |ui| {
            ui.label(format!("“{name}” has changes that have not been saved."));
            dialog_buttons(ui, |ui| {
                save = SAVE_FIRST.primary(ui, true);
                discard = ui.button("Discard").clicked();
                cancel = ui.button("Cancel").clicked();
            });
        });
        match intent {
            Intent::Close(waived) if discard => {
                self.intent = Some(Intent::Close([waived, vec![game]].concat()));
            }
            _ if discard => self.carry_out(context, intent),
            _ if cancel || !open => {}
            _ => self.intent = Some(intent),
        }
        if save {
            self.save(context, game);
        }
    }

    /// Loads the copies that a crash has left.
    pub(super) fn recover(&mut self) {
        let Some(recovery) = self.recovery.take() else { return };
        for copy in recovery.copies() {
            let notice = match Document::open(&copy, Game::Life) {
                Ok((document, _)) => {
                    self.load(document, None);
                    let tab = &mut self.tabs[self.game as usize];
                    (tab.saved, tab.backup.exists) = (None, true);
                    let game = self.game.name();
                    format!("Unsaved {game} work has been recovered. Save it to keep it.")
                }
                Err(failure) => {
                    let kept = recovery.set_aside(&copy);
                    format!("Unsaved work is in {}, but cannot be read: {failure}", kept.display())
                }
            };
            self.desk.tell(Notice::warning(notice));
        }
        self.recovery = Some(recovery);
    }

    fn back_up(&mut self, context: &Context, game: Game) {
        let (unsaved, revision) = (self.is_unsaved(game), self.screen(game).revision());
        let (extension, name) = (self.screen(game).safest_kind().extension, stem(game));
        let Some(recovery) = &self.recovery else { return };
        let backup = &mut self.tabs[game as usize].backup;
        match Task::finish(&mut backup.task) {
            Some(Ok(path)) => recovery.discard(&name, Some(&path)),
            Some(Err(cause)) => self.desk.tell(Notice::warning(format!(
                "Unsaved work would not survive a crash, since no copy can be kept: {cause}"
            ))),
            None => {}
        }
        if backup.task.is_some() {
        } else if !unsaved {
            if std::mem::take(backup).exists {
                recovery.discard(&name, None);
            }
        } else if backup.revision != Some(revision) {
            let now = context.input(|input| input.time);
            let wait = *backup.due.get_or_insert(now + BACKUP_DELAY) - now;
            if wait > 0.0 {
                return context.request_repaint_after_secs(wait as f32);
            }
            let path = recovery.path(&name, extension);
            let write = self.screen(game).writer(path.clone());
            let task = Some(Task::spawn(context, || write().map(|_| path)));
            self.tabs[game as usize].backup =
                Backup { exists: true, revision: Some(revision), due: None, task };
        }
    }

    /// Removes the copies of work that has been saved or given up.
    pub(super) fn drop_backups(&mut self) {
        for game in Game::ALL {
            self.tabs[game as usize].backup.task.take().map(Task::wait);
            if self.closing || !self.is_unsaved(game) {
                self.recovery.as_ref().inspect(|recovery| recovery.discard(&stem(game), None));
            }
        }
    }
}

fn stem(game: Game) -> String {
    game.name().to_lowercase()
}
