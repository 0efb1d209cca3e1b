//! Writing a document or a picture of it, and asking first if that would lose something.

use std::path::{Path, PathBuf};

use eframe::egui::Context;
use plansza_host::Budget;
use plansza_host::files::{self, Fingerprint};

use super::App;
use super::document::usual_reading;
use super::operation::{FileOperation, FilePurpose, SavedRevision, WriteResult};
use super::origin::Origin;
use super::overwrite::{Objections, SaveCheck};
use super::request::has_kind;
use super::tab_id::TabId;
use super::watch::WatchedFile;
use crate::IS_IN_A_BROWSER;
use crate::job::Job;
use crate::notice::{Notice, file_name};
use crate::question::{Answer, ask};

#[derive(Clone, Copy)]
enum LossChoice {
    SaveAs,
    SaveAnyway,
}

impl App {
    /// Saves to the document's file, or asks for one if it has none that we can write. In a browser
    /// it never has: each save is a new download.
    pub(super) fn save(&mut self, context: &Context, tab: TabId) {
        let kinds = self.tabs[tab].document_mut().file_kinds();
        match self.tabs[tab].path().filter(|path| has_kind(path, kinds) && !IS_IN_A_BROWSER) {
            Some(path) => self.use_file(context, FilePurpose::Save(tab), path.to_owned()),
            None => self.choose_file(context, FilePurpose::Save(tab)),
        }
    }

    /// Writes a document, unless that would lose something which the user has not `accepted`.
    pub(super) fn start_saving(
        &mut self,
        context: &Context,
        tab: TabId,
        path: PathBuf,
        accepted: Option<Objections>,
    ) {
        let replaced = self.tabs[tab].file.as_ref().filter(|_| !IS_IN_A_BROWSER);
        let origin = replaced.map(|file| file.origin.clone());
        let document = self.tabs[tab].document_mut();
        let saves = Some(SavedRevision { tab, revision: document.revision() });
        let write = document.writer(path.clone());
        let check =
            SaveCheck { path: path.clone(), contents: document.contents(), origin, accepted };
        let save = move |budget: &Budget| {
            let path = check.path.clone();
            if let Some(objections) = check.objections(budget).map_err(|cause| cause.to_string())? {
                return Ok(WriteResult::Withheld(objections));
            }
            let loss = write(budget)?;
            // The file is there now, so it is too late to stop.
            let version = Fingerprint::of(&path, &Budget::default()).ok().flatten();
            Ok(WriteResult::Written { loss, version })
        };
        let job = Job::start(context, "Saving", Budget::default(), save);
        self.operation = Some(FileOperation::Writing { path, saves, job });
    }

    pub(super) fn start_exporting(&mut self, context: &Context, tab: TabId, path: PathBuf) {
        let write = self.tabs[tab].document_mut().writer(path.clone());
        let export =
            |budget: &Budget| Ok(WriteResult::Written { loss: write(budget)?, version: None });
        let job = Job::start(context, "Saving", Budget::default(), export);
        self.operation = Some(FileOperation::Writing { path, saves: None, job });
    }

    /// Shows the question for one frame. True once it has been answered.
    pub(super) fn ask_about_loss(
        &mut self,
        context: &Context,
        tab: TabId,
        path: &Path,
        objections: &Objections,
    ) -> bool {
        let lead = format!("Saving “{}” would lose something.", file_name(path));
        let paragraphs = [&[lead], &objections.reasons[..]].concat();
        let choices = [(LossChoice::SaveAs, "Save as…"), (LossChoice::SaveAnyway, "Save anyway")];
        match ask(context, "Save with a loss?", &paragraphs, &choices) {
            Answer::Waiting => return false,
            Answer::Cancelled => self.intent = None,
            Answer::Chosen(LossChoice::SaveAs) => self.choose_file(context, FilePurpose::Save(tab)),
            Answer::Chosen(LossChoice::SaveAnyway) => {
                self.start_saving(context, tab, path.to_owned(), Some(objections.clone()));
            }
        }
        true
    }

    pub(super) fn finish_writing(
        &mut self,
        context: &Context,
        path: &Path,
        saves: Option<SavedRevision>,
        outcome: Result<WriteResult, String>,
    ) {
        let name = file_name(path);
        match outcome {
            Ok(WriteResult::Withheld(objections)) => {
                let path = path.to_owned();
                self.operation = saves.map(|saves| FileOperation::Confirming {
                    tab: saves.tab,
                    path,
                    objections,
                });
            }
            Ok(WriteResult::Written { loss, version }) => {
                self.notices.withdraw(path);
                self.notices.add(match &loss {
                    None => Notice::news(format!("Saved {name}")),
                    Some(loss) => Notice::warning(format!("Saved {name}, but {loss}")),
                });
                let origin = saves.zip(version).map(|(saves, version)| Origin {
                    path: path.to_owned(),
                    version,
                    reading: usual_reading(path, self.tabs[saves.tab].game),
                });
                match saves {
                    Some(saves) if loss.is_none() => self.note_saved(context, saves, origin),
                    Some(saves) => self.note_saved_in_part(context, saves.tab, origin),
                    None => self.intent = None,
                }
            }
            Err(cause) => {
                self.notices.add(Notice::error(format!("Cannot save {name}: {cause}")));
                self.intent = None;
            }
        }
    }

    fn note_saved(&mut self, context: &Context, saves: SavedRevision, origin: Option<Origin>) {
        let tab = &mut self.tabs[saves.tab];
        tab.saved = Some(saves.revision);
        tab.is_preview = false;
        if let Some(origin) = origin {
            self.settings.remember(&origin.path);
            tab.file = Some(WatchedFile::new(context, origin));
        }
    }

    /// A file that lost something does not count as the saved document. If it is the document's
    /// own, though, it has not been changed by another program.
    fn note_saved_in_part(&mut self, context: &Context, tab: TabId, origin: Option<Origin>) {
        self.intent = None;
        let tab = &mut self.tabs[tab];
        let own = tab.path().and_then(files::real_path);
        if let Some(origin) = origin.filter(|origin| files::real_path(&origin.path) == own) {
            tab.file = Some(WatchedFile::new(context, origin));
            tab.saved = None;
        }
    }
}
