//! Opening and saving, one file at a time.

use std::path::{Path, PathBuf};

use eframe::egui::Context;
use plansza_live::Failure;

use super::App;
use super::chooser::{Answer, Chooser, Request, has_kind};
use super::unsaved::Intent;
use crate::document::{Document, Game};
use crate::notice::Notice;
use crate::screen::FileKind;
use crate::task::Task;

#[derive(Clone, Copy)]
pub enum Purpose {
    Open,
    Save(Game),
    Export(Game, &'static FileKind),
}

type Reading = Task<Result<(Document, Vec<String>), Failure>>;
type Writing = Task<Result<Option<String>, String>>;

pub enum Errand {
    Choosing(Purpose, Box<Chooser>),
    Reading(PathBuf, Option<Reading>),
    /// With the game and the revision that it saves, unless it is an export.
    Writing(PathBuf, Option<(Game, u64)>, Option<Writing>),
}

fn file_name(path: &Path) -> std::path::Display<'_> {
    path.file_name().map_or(path, Path::new).display()
}

impl App {
    /// Saves to the document's file, or asks for one if it has none that we can write.
    pub(super) fn save(&mut self, context: &Context, game: Game) {
        let kinds = self.screen(game).file_kinds();
        match self.tabs[game as usize].path.clone().filter(|path| has_kind(path, kinds)) {
            Some(path) => self.pursue(context, Purpose::Save(game), path),
            None => self.choose(context, Purpose::Save(game)),
        }
    }

    pub(super) fn choose(&mut self, context: &Context, purpose: Purpose) {
        let (title, game, kinds) = match purpose {
            Purpose::Open => ("Open", self.game, None),
            Purpose::Save(game) => ("Save as", game, Some(self.screen(game).file_kinds())),
            Purpose::Export(game, kind) => ("Export", game, Some(std::slice::from_ref(kind))),
        };
        let path = self.tabs[game as usize].path.clone();
        let stem = path.as_deref().and_then(Path::file_stem).map(|stem| stem.to_string_lossy());
        let name = stem.map_or_else(|| self.screen(game).name(), Into::into);
        let near = path.iter().chain(&self.settings.recent).filter_map(|path| path.parent());
        let folder = near.map(Path::to_owned).find(|folder| folder.is_dir());
        let request = Request {
            title,
            folder: folder.or_else(|| std::env::current_dir().ok()).unwrap_or_default(),
            saving: kinds.map(|kinds| (name.replace(['/', '\\', ':'], "-"), kinds)),
        };
        let chooser = Chooser::new(context, request, self.settings.own_chooser);
        self.errand = Some(Errand::Choosing(purpose, Box::new(chooser)));
    }

    pub(super) fn pursue(&mut self, context: &Context, purpose: Purpose, path: PathBuf) {
        let (Purpose::Save(game) | Purpose::Export(game, _)) = purpose else {
            let (file, showing) = (path.clone(), self.game);
            let task = Task::spawn(context, move || Document::open(&file, showing));
            return self.errand = Some(Errand::Reading(path, Some(task)));
        };
        let screen = self.screen(game);
        let saves = matches!(purpose, Purpose::Save(_)).then(|| (game, screen.revision()));
        let task = Task::spawn(context, screen.writer(path.clone()));
        self.errand = Some(Errand::Writing(path, saves, Some(task)));
    }

    pub(super) fn run_errand(&mut self, context: &Context) {
        match self.errand.take() {
            None => {
                let dropped = context.input(|input| input.raw.dropped_files.last().cloned());
                dropped.inspect(|file| self.pursue(context, Purpose::Open, file.path().to_owned()));
            }
            Some(Errand::Choosing(purpose, mut chooser)) => match chooser.show(context) {
                Answer::Waiting => self.errand = Some(Errand::Choosing(purpose, chooser)),
                Answer::Cancelled => self.intent = None,
                Answer::Chosen(path) => self.pursue(context, purpose, path),
            },
            Some(Errand::Reading(path, mut task)) => match Task::finish(&mut task) {
                None => self.errand = Some(Errand::Reading(path, task)),
                Some(outcome) => self.take_read(path, outcome),
            },
            Some(Errand::Writing(path, saves, mut task)) => match Task::finish(&mut task) {
                None => self.errand = Some(Errand::Writing(path, saves, task)),
                Some(outcome) => {
                    self.take_written(path, saves, outcome);
                    context.request_repaint();
                }
            },
        }
    }

    fn take_read(&mut self, path: PathBuf, outcome: Result<(Document, Vec<String>), Failure>) {
        match outcome {
            Ok((document, warnings)) => {
                for warning in warnings {
                    self.desk.tell(Notice::warning(format!("{}: {warning}", file_name(&path))));
                }
                let file = Some(path).filter(|path| path.is_file());
                file.iter().for_each(|path| self.settings.remember(path));
                self.intent = Some(Intent::Load(document, file));
            }
            Err(failure) => {
                let text = format!("Cannot open {}: {failure}", file_name(&path));
                self.desk.tell(Notice::error(text).at(failure.place));
            }
        }
    }

    /// A file that lost something does not count as the saved document.
    fn take_written(
        &mut self,
        path: PathBuf,
        saves: Option<(Game, u64)>,
        outcome: Result<Option<String>, String>,
    ) {
        let name = file_name(&path);
        self.desk.tell(match &outcome {
            Ok(None) => Notice::news(format!("Saved {name}")),
            Ok(Some(loss)) => Notice::warning(format!("Saved {name}, but {loss}")),
            Err(cause) => Notice::error(format!("Cannot save {name}: {cause}")),
        });
        match saves {
            Some((game, revision)) if outcome == Ok(None) => {
                self.settings.remember(&path);
                let tab = &mut self.tabs[game as usize];
                (tab.path, tab.saved) = (Some(path), Some(revision));
            }
            _ => self.intent = None,
        }
    }
}
