//! Our own file chooser.

use std::fs;
use std::path::{Path, PathBuf};

use eframe::egui::{
    Align, Button, ComboBox, Context, Frame, Label, Layout, RichText, ScrollArea, Ui,
};
use lucide_icons::Icon;
use plansza_host::{format_size, printable};

use super::chooser::{Answer, Request, has_kind};
use crate::action::Action;
use crate::theme::{CONTROL, Colours};
use crate::widgets::{dialog, dialog_buttons, entered, field, icon, select_all};

const UP: Action = Action::new(Icon::ArrowUp, "Parent folder");
const HOME: Action = Action::new(Icon::House, "Home folder");
const OPEN: Action = Action::new(Icon::FolderOpen, "Open");
const SAVE: Action = Action::new(Icon::Save, "Save");
const REPLACE: Action = Action::new(Icon::Save, "Replace");

struct Entry {
    path: PathBuf,
    name: String,
    /// A folder has none.
    size: Option<u64>,
}

pub struct Browser {
    request: Request,
    entries: Vec<Entry>,
    name: String,
    kind: usize,
    problem: Option<String>,
    /// A file that the user has been told exists.
    replacing: Option<PathBuf>,
    wants_focus: bool,
}

impl Browser {
    pub fn new(request: Request) -> Self {
        let mut browser = Self {
            name: request.saving.as_ref().map(|saving| saving.0.clone()).unwrap_or_default(),
            request,
            entries: Vec::new(),
            kind: 0,
            problem: None,
            replacing: None,
            wants_focus: true,
        };
        browser.enter(&browser.request.folder.clone());
        browser
    }

    /// A browser that starts by asking whether to replace `path`.
    pub fn confirming(request: Request, path: PathBuf) -> Self {
        Self { name: path.display().to_string(), replacing: Some(path), ..Self::new(request) }
    }

    fn enter(&mut self, folder: &Path) {
        let listing = match fs::read_dir(folder) {
            Ok(listing) => listing,
            Err(error) => return self.problem = Some(format!("{}: {error}", folder.display())),
        };
        let entry = |entry: fs::DirEntry| {
            let (path, name) = (entry.path(), printable(&entry.file_name().to_string_lossy()));
            let facts = fs::metadata(&path).ok().filter(|_| !name.starts_with('.'))?;
            Some(Entry { path, name, size: (!facts.is_dir()).then_some(facts.len()) })
        };
        self.entries = listing.flatten().filter_map(entry).collect();
        self.entries.sort_by_cached_key(|entry| (entry.size.is_some(), entry.name.to_lowercase()));
        self.request.folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        (self.problem, self.replacing) = (None, None);
    }

    /// Acts on the typed name, which may be a whole path.
    fn submit(&mut self) -> Answer {
        let name = self.name.trim();
        let typed = match name.strip_prefix("~/").zip(std::env::home_dir()) {
            Some((rest, home)) => home.join(rest),
            None => self.request.folder.join(name),
        };
        let (path, saving) =
            (self.request.complete(&typed, self.kind), self.request.saving.is_some());
        self.wants_focus = true;
        if typed.is_dir() {
            self.name.clear();
            self.enter(&typed);
        } else if !saving && !path.exists() {
            self.problem = Some(format!("There is no file {}.", path.display()));
        } else if saving && !path.parent().is_some_and(Path::is_dir) {
            self.problem = Some(format!("There is no folder for {}.", path.display()));
        } else if saving && path.exists() && self.replacing.as_ref() != Some(&path) {
            (self.problem, self.replacing) = (None, Some(path));
        } else {
            return Answer::Chosen(path);
        }
        Answer::Waiting
    }

    pub fn show(&mut self, context: &Context) -> Answer {
        let (mut submitted, mut cancelled) = (false, false);
        let open = dialog(context, self.request.title, 600.0, |ui| {
            ui.horizontal(|ui| self.show_place(ui));
            submitted = self.show_entries(ui);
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
                    (None, None) => OPEN,
                };
                submitted |= action.primary(ui, !self.name.trim().is_empty());
                cancelled = ui.button("Cancel").clicked();
            });
        });
        if cancelled || !open {
            Answer::Cancelled
        } else if submitted {
            self.submit()
        } else {
            Answer::Waiting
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
    fn show_entries(&mut self, ui: &mut Ui) -> bool {
        let height = (ui.ctx().content_rect().height() - 340.0).clamp(120.0, 360.0);
        let kinds = self.request.saving.as_ref().map(|saving| saving.1);
        let mut picked = None;
        let rows = |ui: &mut Ui, rows: std::ops::Range<usize>| {
            ui.with_layout(Layout::top_down_justified(Align::Min), |ui| {
                if self.entries.is_empty() {
                    ui.add_sized(
                        [ui.available_width(), height - 8.0],
                        Label::new(RichText::new("This folder is empty").weak()),
                    );
                }
                for Entry { path, name, size } in &self.entries[rows] {
                    let sign = icon(if size.is_some() { Icon::File } else { Icon::Folder });
                    let button = Button::selectable(*name == self.name, (sign, name));
                    let button = button.shortcut_text(size.map(format_size).unwrap_or_default());
                    let fits = size.is_none() || kinds.is_none_or(|kinds| has_kind(path, kinds));
                    let row = ui.add_enabled(fits, button.truncate()).accessible_name(name);
                    if row.clicked() {
                        picked = Some((path.clone(), name.clone(), row.double_clicked()));
                    }
                }
            });
        };
        let frame = Frame::new().fill(Colours::of(ui).backdrop).corner_radius(8).inner_margin(4);
        frame.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let area = ScrollArea::vertical().id_salt(&self.request.folder).auto_shrink(false);
            let area = area.max_height(height).min_scrolled_height(height);
            area.show_rows(ui, CONTROL, self.entries.len(), rows);
        });
        match picked {
            Some((path, ..)) if path.is_dir() => self.enter(&path),
            Some((_, name, twice)) => {
                (self.name, self.replacing) = (name, None);
                return twice;
            }
            None => {}
        }
        false
    }

    /// True when Enter is pressed.
    fn show_name(&mut self, ui: &mut Ui) -> bool {
        const KIND_WIDTH: f32 = 190.0;
        ui.label("Name");
        let kinds = self.request.saving.as_ref().map(|saving| saving.1);
        let width = ui.available_width() - kinds.map_or(0.0, |_| KIND_WIDTH + 8.0);
        let name = field(ui, "File name", &mut self.name, width);
        if std::mem::take(&mut self.wants_focus) {
            select_all(&name, &self.name);
        }
        if name.changed() {
            (self.problem, self.replacing) = (None, None);
        }
        if let Some(kinds) = kinds {
            let label =
                |index: usize| format!("{} (.{})", kinds[index].name, kinds[index].extension);
            let menu = ComboBox::from_id_salt("kind").width(KIND_WIDTH);
            menu.show_index(ui, &mut self.kind, kinds.len(), label).accessible_name("Kind of file");
        }
        entered(&name)
    }
}
