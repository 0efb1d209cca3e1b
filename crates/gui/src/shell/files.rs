//! Opening and saving, one file at a time.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::{Context, Event};
use plansza_host::Budget;
use plansza_host::files::{self, Fingerprint, SharedFile};
use plansza_live::{Ambiguity, Drawing, Failure, Reading};

use super::App;
use super::chooser::Chooser;
use super::document::{GameDocument, OpenedDocument, usual_reading};
use super::operation::{FileOperation, FilePurpose, Intent, ReadFile};
use super::origin::Origin;
use super::request::{FileChoice, FileRequest, SaveRequest};
use super::tab_id::TabId;
use crate::job::Job;
use crate::job::JobStatus;
use crate::notice::{Notice, file_name};
use crate::question::Answer;
use crate::workbench::ReadingDialog;

impl App {
    pub(super) fn choose_file(&mut self, context: &Context, purpose: FilePurpose) {
        let saving = |kinds, tab| Some(SaveRequest { name: self.usual_name(tab), kinds });
        let (title, saving) = match purpose {
            FilePurpose::Open | FilePurpose::Preview => ("Open", None),
            FilePurpose::Library => ("Add a folder to the library", None),
            FilePurpose::Save(tab) => {
                ("Save as", saving(self.tabs[tab].document().file_kinds(), tab))
            }
            FilePurpose::Export(tab, kind) => ("Export", saving(std::slice::from_ref(kind), tab)),
        };
        let wants_folder = matches!(purpose, FilePurpose::Library);
        let request =
            FileRequest { title, folder: self.usual_folder(self.shown()), saving, wants_folder };
        let chooser = Box::new(Chooser::new(context, request, self.settings.own_chooser));
        self.operation = Some(FileOperation::Choosing { purpose, chooser });
    }

    /// The folder of a tab's document, or else of a recent file, or else the current one.
    fn usual_folder(&self, tab: TabId) -> PathBuf {
        let recent_files = self.settings.recent.iter().map(PathBuf::as_path);
        let known_files = self.tabs[tab].path().into_iter().chain(recent_files);
        let mut folders = known_files.filter_map(|path| files::info(path.parent()?));
        let folder = folders.find(|found| found.is_folder).map(|found| found.path);
        folder.or_else(|| std::env::current_dir().ok()).unwrap_or_default()
    }

    /// A name for a file of a tab's document, without an extension.
    pub(super) fn usual_name(&self, tab: TabId) -> String {
        let stem = self.tabs[tab].path().and_then(Path::file_stem);
        let stem = stem.map(|stem| stem.to_string_lossy().into_owned());
        stem.unwrap_or_else(|| self.tabs[tab].document().name()).replace(['/', '\\', ':'], "-")
    }

    /// Takes a dropped file, and a pasted link before any screen can take it for cells.
    pub(super) fn take_arrivals(&mut self, context: &Context) {
        let dropped = context.input(|input| input.raw.dropped_files.last().cloned());
        self.arrivals.extend(dropped.map(|file| file.path().to_owned()));
        if !context.text_edit_focused() {
            let is_a_link = |event: &mut Event| matches!(event, Event::Paste(text) if SharedFile::is_link(text));
            let pasted = context.input_mut(|input| input.events.extract_if(.., is_a_link).last());
            if let Some(Event::Paste(link)) = pasted {
                self.arrivals.push_back(link.into());
            }
        }
    }

    /// Starts reading or writing `path`.
    pub(super) fn use_file(&mut self, context: &Context, purpose: FilePurpose, path: PathBuf) {
        match purpose {
            FilePurpose::Open | FilePurpose::Preview => {
                let reading = usual_reading(&path, self.game);
                self.start_reading(context, path, reading, matches!(purpose, FilePurpose::Preview));
            }
            FilePurpose::Library => self.settings.boards.add_library_folder(&path),
            FilePurpose::Save(tab) => self.start_saving(context, tab, path, None),
            FilePurpose::Export(tab, _) => self.start_exporting(context, tab, path),
        }
    }

    fn start_reading(
        &mut self,
        context: &Context,
        path: PathBuf,
        reading: Reading,
        is_preview: bool,
    ) {
        let open = {
            let path = path.clone();
            let reading = reading.clone();
            move |budget: &Budget| {
                // The version is taken first, so that a change during the reading is seen as one.
                let version = Fingerprint::of(&path, budget)?;
                let opened = GameDocument::open(&path, &reading, budget)?;
                Ok(ReadFile {
                    opened,
                    origin: version.map(|version| Origin { path, version, reading }),
                })
            }
        };
        let job = Job::start(context, "Opening", Budget::default(), open);
        self.operation = Some(FileOperation::Reading { path, reading, is_preview, job });
    }

    fn start_interpreting(
        &mut self,
        context: &Context,
        path: PathBuf,
        reading: Reading,
        ambiguity: Ambiguity,
    ) {
        let file = path.clone();
        let input = Arc::new(move |reading: &Reading, budget: &Budget| {
            Drawing::read(files::open(&file)?, &reading.of_file(&file), budget)
        });
        let name = format!("“{}”", file_name(&path));
        let dialog = Box::new(ReadingDialog::new(context, name, input, reading, ambiguity));
        self.operation = Some(FileOperation::Interpreting { path, dialog });
        context.request_repaint();
    }

    /// Moves the present operation on by a frame. With none, the next arrival is opened.
    pub(super) fn continue_operation(&mut self, context: &Context) {
        let Some(mut operation) = self.operation.take() else {
            if let Some(path) = self.arrivals.pop_front_if(|_| self.intent.is_none()) {
                self.use_file(context, FilePurpose::Open, path);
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
            FileOperation::Reading { path, reading, is_preview, job } => match job.poll() {
                JobStatus::Running => self.operation = Some(operation),
                // A pipe cannot be read again, so there is no use in asking about one.
                JobStatus::Ready(Err(Failure { ambiguity: Some(ambiguity), .. }))
                    if files::info(path).is_some_and(|found| found.is_file) =>
                {
                    self.start_interpreting(context, path.clone(), reading.clone(), *ambiguity);
                }
                JobStatus::Ready(outcome) => self.finish_reading(path, outcome, *is_preview),
                JobStatus::Ended => context.request_repaint(),
            },
            FileOperation::Interpreting { path, dialog } => match dialog.show(context) {
                Answer::Waiting => self.operation = Some(operation),
                Answer::Cancelled => {}
                Answer::Chosen(reading) => {
                    self.start_reading(context, path.clone(), reading, false)
                }
            },
            FileOperation::Writing { path, saves, job } => {
                match job.poll() {
                    JobStatus::Running => return self.operation = Some(operation),
                    JobStatus::Ready(Err(_)) if job.is_cancelled() => {
                        self.notices
                            .add(Notice::news(format!("{} was not saved", file_name(path))));
                        self.intent = None;
                    }
                    JobStatus::Ready(outcome) => {
                        self.finish_writing(context, path, *saves, outcome)
                    }
                    JobStatus::Ended => self.intent = None,
                }
                context.request_repaint();
            }
            FileOperation::Confirming { tab, path, objections } => {
                if !self.ask_about_loss(context, *tab, path, objections) {
                    self.operation = Some(operation);
                }
            }
        }
    }

    fn finish_reading(
        &mut self,
        path: &Path,
        outcome: Result<ReadFile, Failure>,
        is_preview: bool,
    ) {
        match outcome {
            Ok(ReadFile { opened: OpenedDocument { document, warnings, .. }, origin }) => {
                self.notices.warn_of(path, &warnings);
                if origin.is_some() && !is_preview {
                    self.settings.remember(path);
                }
                let origin = origin.map(Box::new);
                self.intent = Some(Intent::Load { document, origin, is_preview });
            }
            Err(failure) => {
                let notice = Notice::failure(&format!("Cannot open {}", file_name(path)), failure);
                self.notices.add(notice.about(path.to_owned()));
            }
        }
    }
}
