//! Asking for a file: through the desktop's dialog, or through our own where there is none.
//!
//! We promise a way to choose a file on every desktop. rfd cannot keep that promise alone, because
//! with no portal it answers just as if the user had cancelled. No crate that draws a dialog in
//! egui supports our version of it (egui-file-dialog needs 0.36, and egui_file 0.37). So we look
//! for a portal before we ask, and keep a small [`Browser`] for where there is none.

use std::path::PathBuf;

use eframe::egui::Context;
use plansza_host::{Budget, files};
use rfd::AsyncFileDialog;

use super::browser::Browser;
use super::request::{FileChoice, FileRequest, SaveRequest};
use crate::job::{Job, JobStatus};
use crate::notice::{Notice, Notices};

/// On the other systems the dialog is part of the system itself.
const NEEDS_PORTAL: bool = cfg!(not(any(windows, target_os = "macos")));

pub enum Chooser {
    Desktop { request: FileRequest, dialog: Job<Option<PathBuf>> },
    Own(Browser),
}

impl Chooser {
    pub fn new(context: &Context, request: FileRequest, prefers_own: bool) -> Self {
        if prefers_own || (NEEDS_PORTAL && !has_portal()) {
            return Self::Own(Browser::new(request));
        }
        let mut dialog =
            AsyncFileDialog::new().set_title(request.title).set_directory(&request.folder);
        let dialog = match &request.saving {
            None if request.wants_folder => wait_for(context, dialog.pick_folder()),
            None => wait_for(context, dialog.pick_file()),
            Some(SaveRequest { name, kinds }) => {
                dialog = dialog.set_file_name(format!("{name}.{}", kinds[0].extension));
                for kind in *kinds {
                    dialog = dialog.add_filter(kind.name, &[kind.extension]);
                }
                wait_for(context, dialog.save_file())
            }
        };
        Self::Desktop { request, dialog }
    }

    pub fn show(&mut self, context: &Context, notices: &mut Notices) -> FileChoice {
        let (request, dialog) = match self {
            Self::Own(browser) => return browser.show(context),
            Self::Desktop { request, dialog } => (request, dialog),
        };
        let browser = match dialog.poll() {
            JobStatus::Running => return FileChoice::Waiting,
            JobStatus::Ended => Browser::new(request.clone()),
            JobStatus::Ready(None) => {
                // A portal that is installed but broken also ends here.
                if NEEDS_PORTAL {
                    let text = "No file was chosen. Appearance has a built-in file chooser.";
                    notices.add(Notice::news(text));
                }
                return FileChoice::Cancelled;
            }
            JobStatus::Ready(Some(typed)) => {
                let path = request.complete(&typed, 0);
                if path == typed || files::info(&path).is_none() {
                    return FileChoice::Chosen(path);
                }
                // The desktop asked before replacing the name as typed, but not this one.
                Browser::confirming(request.clone(), path)
            }
        };
        *self = Self::Own(browser);
        context.request_repaint();
        FileChoice::Waiting
    }
}

/// Whether this is a desktop session in which D-Bus can start the portal.
fn has_portal() -> bool {
    const SERVICE: &str = "dbus-1/services/org.freedesktop.portal.Desktop.service";
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
    let folders = variable("XDG_DATA_DIRS").unwrap_or("/usr/local/share:/usr/share".into());
    let has_service = |folder: PathBuf| files::info(&folder.join(SERVICE)).is_some();
    variable("XDG_CURRENT_DESKTOP").is_some() && std::env::split_paths(&folders).any(has_service)
}

fn wait_for(
    context: &Context,
    dialog: impl Future<Output = Option<rfd::FileHandle>> + Send + 'static,
) -> Job<Option<PathBuf>> {
    let wait = |_: &Budget| pollster::block_on(dialog).map(PathBuf::from);
    Job::start(context, "The file dialog", Budget::default(), wait)
}
