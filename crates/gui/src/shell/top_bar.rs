//! The bar that is the same for every game.

use eframe::egui::style::StyleModifier;
use eframe::egui::{Button, Key, Label, Modifiers, Panel, Popup, RichText, Ui, vec2};
use lucide_icons::Icon;
use plansza_host::printable;

use super::commands::CommandList;
use super::operation::{FileOperation, FilePurpose};
use super::settings::Theme;
use super::{App, logo};
use crate::action::Action;
use crate::game::GameKind;
use crate::progress::show_progress;
use crate::theme::{CONTROL, GAP, strong};
use crate::widgets::{bar, choice, from_the_right, heading, icon};

const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = CTRL.plus(Modifiers::SHIFT);

const GAMES: [Action; 3] = [
    Action::new(Icon::Grid3x3, "Life").keys(CTRL, Key::Num1),
    Action::new(Icon::CircuitBoard, "Wireworld").keys(CTRL, Key::Num2),
    Action::new(Icon::Bean, "Kalah").keys(CTRL, Key::Num3),
];
const NEW: Action = Action::new(Icon::FilePlus, "New").keys(CTRL, Key::N);
const OPEN: Action = Action::new(Icon::FolderOpen, "Open").keys(CTRL, Key::O);
const RECENT: Action = Action::new(Icon::History, "Recent files");
const SAVE: Action = Action::new(Icon::Save, "Save").keys(CTRL, Key::S);
const SAVE_AS: Action = Action::new(Icon::SaveAll, "Save as").keys(CTRL_SHIFT, Key::S);
const EXPORT: Action = Action::new(Icon::ImageDown, "Export a picture");
const UNDO: Action = Action::new(Icon::Undo2, "Undo").keys(CTRL, Key::Z);
const REDO: Action = Action::new(Icon::Redo2, "Redo").keys(CTRL_SHIFT, Key::Z);
const REDO_TOO: Action = REDO.keys(CTRL, Key::Y);
const SETTINGS: Action = Action::new(Icon::SunMoon, "Appearance");
const HELP: Action = Action::new(Icon::Keyboard, "Keys and gestures").key(Key::F1);

const COMMANDS: Action = Action::new(Icon::Search, "Find a command").keys(CTRL, Key::K);

pub const ACTIONS: [Action; 14] = [
    GAMES[0], GAMES[1], GAMES[2], NEW, OPEN, RECENT, SAVE, SAVE_AS, UNDO, REDO, REDO_TOO, SETTINGS,
    COMMANDS, HELP,
];

impl App {
    pub(super) fn show_top_bar(&mut self, ui: &mut Ui) {
        bar(ui, Panel::top("top bar"), |ui| {
            ui.spacing_mut().item_spacing.x = GAP / 4.0;
            logo::show(ui);
            ui.add_space(GAP);
            ui.label(RichText::new("plansza").font(strong(16.0)));
            ui.add_space(2.0 * GAP);
            for (game, action) in GameKind::ALL.into_iter().zip(GAMES) {
                if action.tab(ui, self.game == game) {
                    self.game = game;
                }
            }
            ui.add_space(GAP);
            ui.separator();
            self.show_file_buttons(ui);
            ui.separator();
            let shown = self.shown();
            let document = self.tabs[shown].document_mut();
            if UNDO.icon_button(ui, document.can_undo()) {
                document.undo();
            }
            if REDO.icon_button(ui, document.can_redo())
                || (document.can_redo() && REDO_TOO.pressed(ui))
            {
                document.redo();
            }
            from_the_right(ui, |ui| {
                self.helping |= HELP.icon_button(ui, true);
                if COMMANDS.icon_button(ui, true) {
                    self.commands = Some(CommandList::default());
                }
                self.show_settings(ui);
                ui.add_space(GAP);
                self.show_document_name(ui);
            });
        });
    }

    fn show_file_buttons(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        let tab = self.shown();
        let is_idle = self.operation.is_none();
        if NEW.icon_button(ui, true) {
            self.with_screen(|screen| screen.start_new());
        }
        if OPEN.icon_button(ui, is_idle) {
            self.choose_file(&context, FilePurpose::Open);
        }
        Popup::menu(&RECENT.opener(ui)).show(|ui| {
            if self.settings.recent.is_empty() {
                ui.weak("Files that you open or save will be listed here.");
            }
            for path in self.settings.recent.clone() {
                let name = printable(&path.file_name().unwrap_or_default().to_string_lossy());
                let entry = ui.add_enabled(is_idle, Button::new((icon(Icon::File), &name)));
                let entry = entry.accessible_name(format!("Open {name}"));
                if entry.on_hover_text(printable(&path.to_string_lossy())).clicked() {
                    self.use_file(&context, FilePurpose::Open, path);
                }
            }
        });
        if SAVE.icon_button(ui, is_idle) {
            self.save(&context, tab);
        }
        if SAVE_AS.icon_button(ui, is_idle) {
            self.choose_file(&context, FilePurpose::Save(tab));
        }
        let pictures = self.tabs[tab].document().export_kinds().iter();
        let pictures: Vec<_> = pictures.map(|kind| (kind.export_action(), kind)).collect();
        if !pictures.is_empty()
            && let Some(kind) = EXPORT.menu(ui, &pictures).filter(|_| is_idle)
        {
            self.with_screen(|screen| screen.start_export(kind));
        }
    }

    fn show_settings(&mut self, ui: &mut Ui) {
        let themes = [(Theme::System, "System"), (Theme::Light, "Light"), (Theme::Dark, "Dark")];
        Popup::menu(&SETTINGS.opener(ui)).style(StyleModifier::default()).show(|ui| {
            ui.set_width(250.0);
            heading(ui, "Theme");
            if choice(ui, &mut self.settings.theme, &themes) {
                ui.ctx().set_theme(self.settings.theme);
            }
            ui.checkbox(&mut self.settings.own_chooser, "Use the built-in file chooser");
        });
    }

    fn show_document_name(&mut self, ui: &mut Ui) {
        let name = self.tabs[self.shown()].name();
        let is_unsaved = self.tabs[self.shown()].is_unsaved();
        match &self.operation {
            Some(FileOperation::Reading { job, .. }) => show_progress(ui, "Opening…", job),
            Some(FileOperation::Writing { job, .. }) => show_progress(ui, "Saving…", job),
            _ if is_unsaved => {
                ui.weak("Unsaved");
            }
            _ => {}
        }
        ui.allocate_space(vec2(GAP, CONTROL));
        ui.add(Label::new(name).truncate());
    }
}
