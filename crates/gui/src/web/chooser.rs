//! Asking for a file in a page: the browser's picker to open one, and a name for a download.

use std::path::Path;

use eframe::egui::Context;
use lucide_icons::Icon;

use super::request::{FileChoice, FileRequest};
use crate::action::Action;
use crate::notice::Notices;
use crate::page;
use crate::widgets::{dialog, dialog_buttons, entered, field, select_all};

const DOWNLOAD: Action = Action::new(Icon::Download, "Download");
/// The page hands the user whatever is written here.
const DOWNLOADS: &str = "/downloads";

pub struct Chooser {
    request: FileRequest,
    name: String,
    /// Among the request's kinds.
    kind: usize,
    wants_focus: bool,
}

impl Chooser {
    pub fn new(context: &Context, request: FileRequest, _prefers_own: bool) -> Self {
        if request.saving.is_none() {
            page::pick_files();
        }
        let name = request.saving.as_ref().map(|saving| saving.name.clone()).unwrap_or_default();
        // On a phone, the keyboard would hide the button.
        Self { request, name, kind: 0, wants_focus: !crate::layout::is_compact(context) }
    }

    pub fn show(&mut self, context: &Context, _: &mut Notices) -> FileChoice {
        // What is picked arrives later, as if it had been dropped.
        let Some(kinds) = self.request.kinds() else { return FileChoice::Cancelled };
        let mut choice = FileChoice::Waiting;
        let is_open = dialog(context, self.request.title, 380.0, |ui| {
            let typed = field(ui, "File name", &mut self.name, ui.available_width());
            if std::mem::take(&mut self.wants_focus) {
                select_all(&typed, &self.name);
            }
            for (index, kind) in kinds.iter().enumerate() {
                ui.radio_value(
                    &mut self.kind,
                    index,
                    format!("{} (.{})", kind.name, kind.extension),
                );
            }
            let name = self.name.trim().trim_start_matches('.').replace(['/', '\\'], "-");
            dialog_buttons(ui, |ui| {
                if (DOWNLOAD.primary(ui, !name.is_empty()) || entered(&typed)) && !name.is_empty() {
                    let path = Path::new(DOWNLOADS).join(&name);
                    choice = FileChoice::Chosen(self.request.complete(&path, self.kind));
                }
                if ui.button("Cancel").clicked() {
                    choice = FileChoice::Cancelled;
                }
            });
        });
        if is_open { choice } else { FileChoice::Cancelled }
    }
}
