//! Our own file chooser, for where the desktop has none.

use std::path::{Path, PathBuf};

use eframe::egui::{
    Align, Button, ComboBox, Context, Frame, Label, Layout, RichText, ScrollArea, Ui,
};
use lucide_icons::Icon;
use plansza_host::files::{self, FileInfo};
use plansza_host::{format_size, printable};

use super::request::{FileChoice, FileRequest, has_kind};
use crate::action::Action;
use crate::theme::{CONTROL, Colours};
use crate::widgets::{dialog, dialog_buttons, entered, field, icon, select_all};

const UP: Action = Action::new(Icon::ArrowUp, "Parent folder");
const HOME: Action = Action::new(Icon::House, "Home folder");
const OPEN: Action = Action::new(Icon::FolderOpen, "Open");
const SAVE: Action = Action::new(Icon::Save, "Save");
const USE_FOLDER: Action = Action::new(Icon::FolderPlus, "Use this folder");
const REPLACE: Action = Action::new(Icon::Save, "Replace");

/// A file or a folder in the list.
#[derive(Clone)]
struct ListedFile {
    /// Safe to show.
    name: String,
    info: FileInfo,
}

pub struct Browser {
    /// Its folder is the one on show.
    request: FileRequest,
    /// The folders first.
    listed: Vec<ListedFile>,
    /// What has been typed.
    name: String,
    kind_index: usize,
    problem: Option<String>,
    /// A file that the user has been told exists.
    replacing: Option<PathBuf>,
    wants_focus: bool,
}

fn is_folder(path: &Path) -> bool {
    files::info(path).is_some_and(|found| found.is_folder)
}

impl Browser {
    pub fn new(request: FileRequest) -> Self {
        let mut browser = Self {
            name: request.saving.as_ref().map(|saving| saving.name.clone()).unwrap_or_default(),
            request,
            listed: Vec::new(),
            kind_index: 0,
            problem: None,
            replacing: None,
            wants_focus: true,
        };
        browser.enter(&browser.request.folder.clone());
        browser
    }

    /// A browser that starts by asking whether to replace `path`.
    pub fn confirming(request: FileRequest, path: PathBuf) -> Self {
        Self { name: path.display().to_string(), replacing: Some(path), ..Self::new(request) }
    }

    fn clear_messages(&mut self) {
        self.problem = None;
        self.replacing = None;
    }

    fn enter(&mut self, folder: &Path) {
        let found = match files::list(folder) {
            Ok(found) => found,
            Err(error) => return self.problem = Some(format!("{}: {error}", folder.display())),
        };
        let listed = |info: FileInfo| {
            let name = printable(&info.path.file_name()?.to_string_lossy());
            (!files::is_hidden(&info.path)).then_some(ListedFile { name, info })
        };
        self.listed = found.into_iter().filter_map(listed).collect();
        self.listed.sort_by_cached_key(|file| (!file.info.is_folder, file.name.to_lowercase()));
        self.request.folder = files::real_path(folder).unwrap_or_else(|| folder.to_owned());
        self.clear_messages();
    }

    /// Acts on the typed name, which may be a whole path.
    fn submit(&mut self) -> FileChoice {
        let name = self.name.trim();
        let typed = match name.strip_prefix("~/").zip(std::env::home_dir()) {
            Some((rest, home)) => home.join(rest),
            None => self.request.folder.join(name),
        };
        let path = self.request.complete(&typed, self.kind_index);
        let is_saving = self.request.saving.is_some();
        let exists = files::info(&path).is_some();
        self.wants_focus = true;
        if self.request.wants_folder && is_folder(&typed) {
            return FileChoice::Chosen(typed);
        } else if self.request.wants_folder {
            self.problem = Some(format!("There is no folder {}.", typed.display()));
        } else if is_folder(&typed) {
            self.name.clear();
            self.enter(&typed);
        } else if !is_saving && !exists {
            self.problem = Some(format!("There is no file {}.", path.display()));
        } else if is_saving && !path.parent().is_some_and(is_folder) {
            self.problem = Some(format!("There is no folder for {}.", path.display()));
        } else if is_saving && exists && self.replacing.as_ref() != Some(&path) {
            self.problem = None;
            self.replacing = Some(path);
        } else {
            return FileChoice::Chosen(path);
        }
        FileChoice::Waiting
    }

    pub fn show(&mut self, context: &Context) -> FileChoice {
        let mut submitted = false;
        let mut cancelled = false;
        let open = dialog(context, self.request.title, 600.0, |ui| {
            ui.horizontal(|ui| self.show_place(ui));
            submitted = self.show_list(ui);
            submitted |= ui.horizontal(|ui| self.show_name(ui)).inner;
            if let Some(problem) = &self.problem {
                ui.colored_label(Colours::of(ui).error, printable(problem));
            } else if let Some(name) = self.replacing.as_ref().and_then(|path| path.file_name()) {
                let question = format!("{} exists. Replace it?", name.display());
                ui.colored_label(Colours::of(ui).warning, printable(&question));
            }
            dialog_buttons(ui, |ui| {
                let action = match (&self.replacing, &self.request.saving) {
                    (Some(_), _) => REPLACE,
                    (None, Some(_)) => SAVE,
                    (None, None) if self.request.wants_folder => USE_FOLDER,
                    (None, None) => OPEN,
                };
                submitted |=
                    action.primary(ui, self.request.wants_folder || !self.name.trim().is_empty());
                cancelled = ui.button("Cancel").clicked();
            });
        });
        if cancelled || !open {
            FileChoice::Cancelled
        } else if submitted {
            self.submit()
        } else {
            FileChoice::Waiting
        }
    }

    fn show_place(&mut self, ui: &mut Ui) {
        let parent = self.request.folder.parent().map(Path::to_owned);
        for (action, folder) in [(UP, parent), (HOME, std::env::home_dir())] {
            if action.icon_button(ui, folder.is_some()) {
                folder.inspect(|folder| self.enter(folder));
            }
        }
        ui.add(Label::new(printable(&self.request.folder.to_string_lossy())).truncate());
    }

    /// True on a double click on a file.
    fn show_list(&mut self, ui: &mut Ui) -> bool {
        let height = (ui.ctx().content_rect().height() - 340.0).clamp(120.0, 360.0);
        let kinds = self.request.kinds();
        let mut clicked = None;
        let mut is_double_click = false;
        let rows = |ui: &mut Ui, rows: std::ops::Range<usize>| {
            ui.with_layout(Layout::top_down_justified(Align::Min), |ui| {
                if self.listed.is_empty() {
                    ui.add_sized(
                        [ui.available_width(), height - 8.0],
                        Label::new(RichText::new("This folder is empty").weak()),
                    );
                }
                for file in &self.listed[rows] {
                    let ListedFile { name, info } = file;
                    let sign = icon(if info.is_folder { Icon::Folder } else { Icon::File });
                    let size = (!info.is_folder).then(|| format_size(info.bytes));
                    let button = Button::selectable(*name == self.name, (sign, name))
                        .shortcut_text(size.unwrap_or_default());
                    let fits = info.is_folder
                        || (!self.request.wants_folder
                            && kinds.is_none_or(|kinds| has_kind(&info.path, kinds)));
                    let row = ui.add_enabled(fits, button.truncate()).accessible_name(name);
                    if row.clicked() {
                        clicked = Some(file.clone());
                        is_double_click = row.double_clicked();
                    }
                }
            });
        };
        let frame = Frame::new().fill(Colours::of(ui).backdrop).corner_radius(8).inner_margin(4);
        frame.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let area = ScrollArea::vertical().id_salt(&self.request.folder).auto_shrink(false);
            let area = area.max_height(height).min_scrolled_height(height);
            area.show_rows(ui, CONTROL, self.listed.len(), rows);
        });
        let Some(file) = clicked else { return false };
        if file.info.is_folder {
            self.enter(&file.info.path);
            return false;
        }
        self.name = file.name;
        self.replacing = None;
        is_double_click
    }

    /// True when Enter is pressed.
    fn show_name(&mut self, ui: &mut Ui) -> bool {
        const KIND_WIDTH: f32 = 190.0;
        ui.label("Name");
        let kinds = self.request.kinds();
        let width = ui.available_width() - kinds.map_or(0.0, |_| KIND_WIDTH + 8.0);
        let name = field(ui, "File name", &mut self.name, width);
        if std::mem::take(&mut self.wants_focus) {
            select_all(&name, &self.name);
        }
        if name.changed() {
            self.clear_messages();
        }
        if let Some(kinds) = kinds {
            let label =
                |index: usize| format!("{} (.{})", kinds[index].name, kinds[index].extension);
            let menu = ComboBox::from_id_salt("kind").width(KIND_WIDTH);
            menu.show_index(ui, &mut self.kind_index, kinds.len(), label)
                .accessible_name("Kind of file");
        }
        entered(&name)
    }
}
