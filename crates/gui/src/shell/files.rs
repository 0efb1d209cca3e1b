//! Opening and saving, one file at a time.

use std::path::{Path, PathBuf};

use eframe::egui::Context;
use plansza_host::{Budget, files};
use plansza_live::Failure;

use super::App;
use super::chooser::Chooser;
use super::document::{GameDocument, OpenedDocument};
use super::operation::{FileOperation, FilePurpose, Intent, SavedRevision};
use super::request::{FileChoice, FileRequest, SaveRequest, has_kind};
use crate::game::GameKind;
use crate::job::Job;
use crate::job::JobStatus;
use crate::notice::Notice;
use crate::screen::WriteOutcome;

fn file_name(path: &Path) -> std::path::Display<'_> {
    path.file_name().map_or(path, Path::new).display()
}

impl App {
    /// Saves to the document's file, or asks for one if it has none that we can write.
    pub(super) fn save(&mut self, context: &Context, game: GameKind) {
        let kinds = self.screen(game).file_kinds();
        match self.tabs[game as usize].path.clone().filter(|path| has_kind(path, kinds)) {
            Some(path) => self.use_file(context, FilePurpose::Save(game), path),
            None => self.choose_file(context, FilePurpose::Save(game)),
        }
    }

    pub(super) fn choose_file(&mut self, context: &Context, purpose: FilePurpose) {
        let request = match purpose {
            FilePurpose::Open => {
                FileRequest { title: "Open", folder: self.usual_folder(self.game), saving: None }
            }
            FilePurpose::Save(game) => {
                let kinds = self.screen(game).file_kinds();
                let saving = Some(SaveRequest { name: self.usual_name(game), kinds });
                FileRequest { title: "Save as", folder: self.usual_folder(game), saving }
            }
            FilePurpose::Export(game, kind) => {
                let kinds = std::slice::from_ref(kind);
                let saving = Some(SaveRequest { name: self.usual_name(game), kinds });
                FileRequest { title: "Export", folder: self.usual_folder(game), saving }
            }
        };
        let chooser = Box::new(Chooser::new(context, request, self.settings.own_chooser));
        self.operation = Some(FileOperation::Choosing { purpose, chooser });
    }

    /// The folder of the game's document, or else of a recent file, or else the current one.
    fn usual_folder(&self, game: GameKind) -> PathBuf {
        let known_files = self.tabs[game as usize].path.iter().chain(&self.settings.recent);
        let mut folders = known_files.filter_map(|path| files::info(path.parent()?));
        let folder = folders.find(|found| found.is_folder).map(|found| found.path);
        folder.or_else(|| std::env::current_dir().ok()).unwrap_or_default()
    }

    /// A name for a file of the game's document, without an extension.
    fn usual_name(&mut self, game: GameKind) -> String {
        let stem = self.tabs[game as usize].path.as_deref().and_then(Path::file_stem);
        let stem = stem.map(|stem| stem.to_string_lossy().into_owned());
        stem.unwrap_or_else(|| self.screen(game).name()).replace(['/', '\\', ':'], "-")
    }

    /// Starts reading or writing `path`.
    pub(super) fn use_file(&mut self, context: &Context, purpose: FilePurpose, path: PathBuf) {
        self.operation = Some(match purpose {
            FilePurpose::Open => {
                let file = path.clone();
                let showing = self.game;
                let open = move |budget: &Budget| GameDocument::open(&file, showing, budget);
                let job = Job::start(context, "Opening", Budget::default(), open);
                FileOperation::Reading { path, job }
            }
            FilePurpose::Save(game) | FilePurpose::Export(game, _) => {
                let screen = self.screen(game);
                let saves = matches!(purpose, FilePurpose::Save(_))
                    .then(|| SavedRevision { game, revision: screen.revision() });
                let write = screen.writer(path.clone());
                let job = Job::start(context, "Saving", Budget::default(), write);
                FileOperation::Writing { path, saves, job }
            }
        });
    }

    /// Moves the present operation on by a frame. With none, a dropped file is opened.
    pub(super) fn continue_operation(&mut self, context: &Context) {
        let Some(mut operation) = self.operation.take() else {
            if let Some(file) = context.input(|input| input.raw.dropped_files.last().cloned()) {
                self.use_file(context, FilePurpose::Open, file.path().to_owned());
            }
            return;
        };
        match &mut operation {
            FileOperation::Choosing { purpose, chooser } => {
                match chooser.show(context, &mut self.notices) {
                    FileChoice::Waiting => self.operation = Some(operation),
                    FileChoice::Cancelled => self.intent = None,
                    FileChoice::Chosen(path) => self.use_file(context, *purpose, path),
                }
            }
            // Reading changes nothing, so a cancelled one need not be waited for.
            FileOperation::Reading { job, .. } if job.is_cancelled() => context.request_repaint(),
            FileOperation::Reading { path, job } => match job.poll() {
                JobStatus::Running => self.operation = Some(operation),
                JobStatus::Ready(outcome) => self.finish_reading(path, outcome),
                JobStatus::Ended => context.request_repaint(),
            },
            FileOperation::Writing { path, saves, job } => {
                match job.poll() {
                    JobStatus::Running => return self.operation = Some(operation),
                    JobStatus::Ready(Err(_)) if job.is_cancelled() => {
                        self.notices
                            .add(Notice::news(format!("{} was not saved", file_name(path))));
                        self.intent = None;
                    }
                    JobStatus::Ready(outcome) => self.finish_writing(path, *saves, outcome),
                    JobStatus::Ended => self.intent = None,
                }
                context.request_repaint();
            }
        }
    }

    fn finish_reading(&mut self, path: &Path, outcome: Result<OpenedDocument, Failure>) {
        match outcome {
            Ok(OpenedDocument { document, warnings }) => {
                for warning in warnings {
                    self.notices.add(Notice::warning(format!("{}: {warning}", file_name(path))));
                }
                // Something built in, or a pipe, is no place to save to.
                let path = files::info(path).filter(|found| found.is_file).map(|found| found.path);
                if let Some(path) = &path {
                    self.settings.remember(path);
                }
                self.intent = Some(Intent::Load { document, path });
            }
            Err(failure) => {
                let text = format!("Cannot open {}: {failure}", file_name(path));
                self.notices.add(Notice::error(text).at(failure.place));
            }
        }
    }

    /// A file that lost something does not count as the saved document.
    fn finish_writing(&mut self, path: &Path, saves: Option<SavedRevision>, outcome: WriteOutcome) {
        let name = file_name(path);
        self.notices.add(match &outcome {
            Ok(None) => Notice::news(format!("Saved {name}")),
            Ok(Some(loss)) => Notice::warning(format!("Saved {name}, but {loss}")),
            Err(cause) => Notice::error(format!("Cannot save {name}: {cause}")),
        });
        match saves {
            Some(SavedRevision { game, revision }) if outcome == Ok(None) => {
                self.settings.remember(path);
                let tab = &mut self.tabs[game as usize];
                tab.path = Some(path.to_owned());
                tab.saved = Some(revision);
            }
            _ => self.intent = None,
        }
    }
}
