//! The library of patterns, to search, to look at or to stamp.

mod entries;
mod stamps;
mod thumbnails;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::{Button, Context, Popup, Rect, ScrollArea, TextEdit, Ui, UiBuilder, vec2};
use lucide_icons::Icon;
use plansza_automata::Rule;
use plansza_host::{Budget, files, grouped, printable};
use plansza_live::{Failure, Piece};

use self::entries::{Entry, Origin};
use self::thumbnails::Thumbnails;
use crate::action::Action;
use crate::job::{self, Job};
use crate::notice::{Notice, Notices};
use crate::widgets::{field_margin, icon, select_all, wrapped};
use crate::workbench::card::{COLUMNS, Card, grid};
use crate::workbench::{FileTask, Opening, PanelContext};

pub const ADD_FOLDER: Action = Action::new(Icon::FolderPlus, "Add a folder to the library");
const SHELVES: Action = Action::new(Icon::FolderTree, "Folders of the library");
const STAMP: Action = Action::new(Icon::Stamp, "Stamp it on this board");

const PICTURE_HEIGHT: f32 = 76.0;

/// Which entries are listed.
#[derive(Clone, Copy, PartialEq)]
enum Shelf {
    All,
    BuiltIn,
    /// By its place among the library's folders.
    Folder(usize),
}

/// The files of the folders, and a warning for each that could not be read.
struct Scan {
    entries: Vec<Entry>,
    warnings: Vec<String>,
}

/// A pattern that has been read to be stamped.
struct ReadStamp {
    name: String,
    piece: Piece,
}

pub struct Library {
    stamps: Option<PathBuf>,
    /// Those that `entries` are from: that of the stamps, and then the user's.
    folders: Vec<PathBuf>,
    entries: Vec<Entry>,
    /// The places of the entries that are on the `shelf` and match the `search`.
    listed: Vec<usize>,
    shelf: Shelf,
    search: String,
    pub wants_focus: bool,
    thumbnails: Thumbnails,
    scanning: Option<Job<Scan>>,
    reading_stamp: Option<Job<Result<ReadStamp, Failure>>>,
    saving_stamp: Option<Job<Result<String, Failure>>>,
}

impl Library {
    pub fn new(stamps: Option<PathBuf>) -> Self {
        let entries = Entry::built_in();
        Self {
            stamps,
            folders: Vec::new(),
            listed: (0..entries.len()).collect(),
            entries,
            shelf: Shelf::All,
            search: String::new(),
            wants_focus: false,
            thumbnails: Thumbnails::default(),
            scanning: None,
            reading_stamp: None,
            saving_stamp: None,
        }
    }

    /// Takes in what its jobs have done, and follows the list of folders.
    pub fn update(&mut self, ui: &Ui, context: &mut PanelContext<'_>) {
        if ADD_FOLDER.pressed(ui) {
            context.requests.file_task = Some(FileTask::AddFolder);
        }
        let folders = self.stamps.iter().chain(&context.preferences.library_folders);
        if !folders.clone().eq(&self.folders) {
            self.folders = folders.cloned().collect();
            self.shelf = Shelf::All;
            self.start_scanning(ui.ctx());
        }
        if let Some(Scan { entries, warnings }) = job::finish(&mut self.scanning) {
            self.entries.retain(|entry| entry.shelf.is_none());
            self.entries.extend(entries);
            self.thumbnails = Thumbnails::default();
            self.list();
            warnings.into_iter().for_each(|warning| context.notices.add(Notice::warning(warning)));
        }
        match job::finish(&mut self.reading_stamp) {
            Some(Ok(ReadStamp { name, piece })) => context.hand.take(piece, &name, true),
            Some(Err(failure)) => context.notices.add(Notice::failure("Cannot stamp it", failure)),
            None => {}
        }
        match job::finish(&mut self.saving_stamp) {
            Some(Ok(name)) => {
                context.notices.add(Notice::news(format!("Kept the stamp {name}")));
                self.start_scanning(ui.ctx());
            }
            Some(Err(failure)) => {
                context.notices.add(Notice::failure("Cannot keep the stamp", failure))
            }
            None => {}
        }
    }

    fn start_scanning(&mut self, context: &Context) {
        let folders = self.folders.clone();
        let stamps = self.stamps.clone();
        self.scanning =
            Some(Job::start(context, "Reading the library", Budget::default(), move |_| {
                let mut scan = Scan { entries: Vec::new(), warnings: Vec::new() };
                for (shelf, folder) in folders.iter().enumerate() {
                    match Entry::in_folder(folder, shelf) {
                        Ok(entries) => scan.entries.extend(entries),
                        Err(_)
                            if Some(folder) == stamps.as_ref() && files::info(folder).is_none() => {
                        }
                        Err(cause) => scan
                            .warnings
                            .push(format!("The library cannot read {}: {cause}", folder.display())),
                    }
                }
                scan
            }));
    }

    pub fn keep_stamp(
        &mut self,
        context: &Context,
        name: &str,
        piece: &Arc<Piece>,
        notices: &mut Notices,
    ) {
        let Some(folder) = self.stamps.clone() else {
            return notices
                .add(Notice::error("There is no folder for stamps; PLANSZA_STATE names one."));
        };
        let name = name.to_owned();
        let piece = Arc::clone(piece);
        let save = move |budget: &Budget| stamps::save(&folder, &name, &piece, budget);
        self.saving_stamp = Some(Job::start(context, "Keeping a stamp", Budget::default(), save));
    }

    fn list(&mut self) {
        let wanted = self.search.to_lowercase();
        let is_listed = |entry: &Entry| {
            let shelf = entry.shelf.map_or(Shelf::BuiltIn, Shelf::Folder);
            [Shelf::All, shelf].contains(&self.shelf) && entry.matches(&wanted)
        };
        self.listed =
            (0..self.entries.len()).filter(|&index| is_listed(&self.entries[index])).collect();

        // The shortest names that have the words are likeliest to be meant.
        if !wanted.trim().is_empty() {
            self.listed.sort_by_key(|&index| self.entries[index].name.len());
        }
    }

    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        ui.horizontal(|ui| {
            let hint = format!("Search {} patterns", grouped(self.listed.len()));
            let edit =
                TextEdit::singleline(&mut self.search).hint_text(hint).margin(field_margin(ui));
            let typed = ui.add(edit.desired_width(ui.available_width() - 50.0));
            let typed = typed.accessible_name("Search the library");
            if std::mem::take(&mut self.wants_focus) {
                select_all(&typed, &self.search);
            }
            if typed.changed() {
                self.list();
            }
            Popup::menu(&SHELVES.opener(ui)).show(|ui| self.show_shelves(ui, context));
        });
        if self.listed.is_empty() {
            ui.weak(if self.scanning.is_some() { "Looking…" } else { "No pattern is found." });
        }

        let mut in_sight = Vec::new();
        let list = ScrollArea::vertical().id_salt(&self.search).auto_shrink(false);
        let rows = self.listed.len().div_ceil(COLUMNS);
        list.show_rows(ui, Card::height(PICTURE_HEIGHT), rows, |ui, rows| {
            let end = self.listed.len().min(rows.end * COLUMNS);
            in_sight = self.listed[end.min(rows.start * COLUMNS)..end].to_vec();
            grid(ui, &in_sight, |ui, &index| self.show_entry(ui, index, context));
        });
        self.thumbnails.update(ui.ctx(), &self.entries, &in_sight);
    }

    fn show_shelves(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        ui.set_width(260.0);
        let before = self.shelf;
        ui.selectable_value(&mut self.shelf, Shelf::All, "Everything");
        ui.selectable_value(&mut self.shelf, Shelf::BuiltIn, "Built in");
        for (index, folder) in self.folders.iter().enumerate() {
            let is_stamps = Some(folder) == self.stamps.as_ref();
            let name = if is_stamps { "My stamps".to_owned() } else { folder_name(folder) };
            let entry =
                ui.add(Button::selectable(self.shelf == Shelf::Folder(index), name).truncate());
            if entry.on_hover_text(printable(&folder.to_string_lossy())).clicked() {
                self.shelf = Shelf::Folder(index);
            }
        }
        if self.shelf != before {
            self.list();
        }

        ui.separator();
        if !crate::IS_IN_A_BROWSER && ADD_FOLDER.button(ui, true) {
            context.requests.file_task = Some(FileTask::AddFolder);
        }
        if ui.add(Button::new((icon(Icon::RefreshCw), "Look for new files"))).clicked() {
            self.start_scanning(ui.ctx());
        }
        context.preferences.library_folders.retain(|folder| {
            let words = format!("Stop listing {}", folder_name(folder));
            let entry = ui.add(Button::new((icon(Icon::FolderMinus), &words)).truncate());
            !entry.accessible_name(words).clicked()
        });
    }

    fn show_entry(&mut self, ui: &mut Ui, index: usize, context: &mut PanelContext<'_>) {
        let entry = &self.entries[index];
        let thumbnail = self.thumbnails.of(index);
        let scheme = context.canvas.scheme(ui, &thumbnail.map_or(Rule::life(), |one| one.rule));
        let blank = Card::default();
        let card = thumbnail.map_or(&blank, |thumbnail| &thumbnail.card);
        let shown =
            card.show(ui, &entry.name, PICTURE_HEIGHT, scheme, context.hand.holds(&entry.name));
        let shown = shown.on_hover_ui(|ui| {
            ui.label(printable(&entry.name));
            for line in thumbnail.iter().flat_map(|thumbnail| &thumbnail.about) {
                wrapped(ui, line, ui.visuals().weak_text_color());
            }
            ui.weak("Click to look at it; right click to stamp it.");
        });

        let corner =
            Rect::from_min_size(shown.rect.right_top() + vec2(-38.0, 5.0), vec2(33.0, 28.0));
        let mut corner = ui.new_child(UiBuilder::new().id_salt(index).max_rect(corner));
        corner.spacing_mut().button_padding = vec2(6.0, 2.0);
        let is_shifted = shown.clicked() && ui.input(|input| input.modifiers.shift);
        if (shown.contains_pointer() && STAMP.icon_button(&mut corner, true))
            || shown.secondary_clicked()
            || is_shifted
        {
            let entry = entry.clone();
            let rule = *context.link.rule();
            let read = move |budget: &Budget| {
                let piece = Piece::of(&entry.read(budget)?, &rule);
                Ok(ReadStamp {
                    piece: piece.ok_or_else(|| Failure::new("it has no cells"))?,
                    name: entry.name,
                })
            };
            self.reading_stamp =
                Some(Job::start(ui.ctx(), "Reading a stamp", Budget::default(), read));
        } else if shown.clicked() {
            match &entry.origin {
                Origin::BuiltIn(classic) => {
                    let opening = Opening::new(classic.pattern().into(), classic.name);
                    context.requests.opening = Some(opening.playing());
                }
                Origin::File(path) => {
                    context.requests.file_task = Some(FileTask::Preview(path.clone()))
                }
            }
        }
    }
}

fn folder_name(folder: &Path) -> String {
    printable(&folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy())
}
