//! Asking for a file: through the desktop's dialog, or through our own where there is none.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use eframe::egui::Context;

use super::browser::Browser;
use crate::screen::FileKind;
use crate::task::Task;

/// A desktop without a dialog answers as if the user had cancelled, but sooner than anyone could.
const TOO_QUICK: Duration = Duration::from_millis(400);

#[derive(Clone)]
pub struct Request {
    pub title: &'static str,
    pub folder: PathBuf,
    /// The name to suggest and the kinds to offer, if the file is to be written.
    pub saving: Option<(String, &'static [FileKind])>,
}

impl Request {
    /// `path`, with the extension of `kind` unless it has one of those on offer.
    pub fn complete(&self, path: &Path, kind: usize) -> PathBuf {
        match self.saving {
            Some((_, kinds)) if !has_kind(path, kinds) => {
                path.with_added_extension(kinds[kind].extension)
            }
            _ => path.to_owned(),
        }
    }
}

/// Whether `path` ends in one of `kinds`, perhaps compressed.
pub fn has_kind(path: &Path, kinds: &[FileKind]) -> bool {
    let name = path.to_string_lossy().to_lowercase();
    let compressed = plansza_automata::Format::of_path(path).is_some_and(|(_, gzip)| gzip);
    let name = name.strip_suffix(".gz").filter(|_| compressed).unwrap_or(&name);
    name.rsplit_once('.').is_some_and(|(_, end)| kinds.iter().any(|kind| kind.extension == end))
}

pub enum Answer {
    Waiting,
    Cancelled,
    Chosen(PathBuf),
}

pub enum Chooser {
    Desktop { request: Request, asked: Instant, task: Option<Task<Option<PathBuf>>> },
    Own(Browser),
}

impl Chooser {
    pub fn new(context: &Context, request: Request, own: bool) -> Self {
        if own {
            return Self::Own(Browser::new(request));
        }
        let dialog =
            rfd::AsyncFileDialog::new().set_title(request.title).set_directory(&request.folder);
        let task = match &request.saving {
            None => wait_for(context, dialog.pick_file()),
            Some((name, kinds)) => {
                let dialog = dialog.set_file_name(format!("{name}.{}", kinds[0].extension));
                let offer = |dialog: rfd::AsyncFileDialog, kind: &FileKind| {
                    dialog.add_filter(kind.name, &[kind.extension])
                };
                wait_for(context, kinds.iter().fold(dialog, offer).save_file())
            }
        };
        Self::Desktop { request, asked: Instant::now(), task: Some(task) }
    }

    pub fn show(&mut self, context: &Context) -> Answer {
        match self {
            Self::Own(browser) => return browser.show(context),
            Self::Desktop { request, asked, task } => match Task::finish(task) {
                None => {}
                Some(None) if asked.elapsed() > TOO_QUICK => return Answer::Cancelled,
                Some(None) => *self = Self::Own(Browser::new(request.clone())),
                Some(Some(typed)) => match request.complete(&typed, 0) {
                    // The desktop asked before replacing the name as typed, but not this one.
                    path if path != typed && path.exists() => {
                        *self = Self::Own(Browser::confirming(request.clone(), path));
                    }
                    path => return Answer::Chosen(path),
                },
            },
        }
        if let Self::Own(_) = self {
            context.request_repaint();
        }
        Answer::Waiting
    }
}

fn wait_for(
    context: &Context,
    dialog: impl Future<Output = Option<rfd::FileHandle>> + Send + 'static,
) -> Task<Option<PathBuf>> {
    Task::spawn(context, || pollster::block_on(dialog).map(PathBuf::from))
}
