//! The bar that is the same for every game.

use eframe::egui::style::StyleModifier;
use eframe::egui::{
    Align, Button, Context, Key, Label, Layout, Modifiers, Panel, Popup, RichText, Ui, vec2,
};
use lucide_icons::Icon;
use plansza_host::printable;

use super::commands::CommandList;
use super::operation::{FileOperation, FilePurpose};
use super::settings::Theme;
use super::sharing::ShareDialog;
use super::{App, logo};
use crate::action::Action;
use crate::game::GameKind;
use crate::layout::{self, control_size};
use crate::progress::show_progress;
use crate::screen::FileKind;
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
const SHARE: Action = Action::new(Icon::Share2, "Share");
const FILES: Action = Action::new(Icon::Folder, "Files");
const PANEL: Action = Action::new(Icon::PanelRight, "Show or fold the panel");
const EXPORT: Action = Action::new(Icon::ImageDown, "Export a picture");
const UNDO: Action = Action::new(Icon::Undo2, "Undo").keys(CTRL, Key::Z);
const REDO: Action = Action::new(Icon::Redo2, "Redo").keys(CTRL_SHIFT, Key::Z);
const REDO_TOO: Action = REDO.keys(CTRL, Key::Y);
const SETTINGS: Action = Action::new(Icon::SunMoon, "Appearance");
const HELP: Action = Action::new(Icon::Keyboard, "Keys and gestures").key(Key::F1);

const COMMANDS: Action = Action::new(Icon::Search, "Find a command").keys(CTRL, Key::K);

pub const ACTIONS: [Action; 15] = [
    GAMES[0], GAMES[1], GAMES[2], NEW, OPEN, RECENT, SAVE, SAVE_AS, SHARE, UNDO, REDO, REDO_TOO,
    SETTINGS, COMMANDS, HELP,
];

/// What can be done with the document as a whole.
#[derive(Clone, Copy)]
enum FileCommand {
    New,
    Open,
    Save,
    SaveAs,
    Share,
    Export(&'static FileKind),
}

impl App {
    pub(super) fn show_top_bar(&mut self, ui: &mut Ui) {
        bar(ui, Panel::top("top bar"), |ui| {
            ui.spacing_mut().item_spacing.x = GAP / 4.0;
            if layout::is_compact(ui.ctx()) {
                self.show_compact_bar(ui);
            } else {
                self.show_full_bar(ui);
            }
        });
    }

    fn show_full_bar(&mut self, ui: &mut Ui) {
        logo::show(ui);
        ui.add_space(GAP);
        ui.label(RichText::new("plansza").font(strong(16.0)));
        ui.add_space(2.0 * GAP);
        self.show_games(ui);
        ui.add_space(GAP);
        ui.separator();
        self.show_file_buttons(ui);
        ui.separator();
        self.show_undo(ui);
        from_the_right(ui, |ui| {
            self.helping |= HELP.icon_button(ui, true);
            self.show_commands(ui);
            self.show_settings(ui);
            ui.add_space(GAP);
            self.show_document_name(ui);
        });
    }

    /// The files are in a menu, and the side panel has a switch.
    fn show_compact_bar(&mut self, ui: &mut Ui) {
        self.show_games(ui);
        self.helping |= HELP.pressed(ui);
        from_the_right(ui, |ui| {
            let is_unfolded = layout::shows_side_panel(ui.ctx());
            if PANEL.toggle(ui, is_unfolded) {
                layout::show_side_panel(ui.ctx(), !is_unfolded);
            }
            self.show_commands(ui);
            let mut entries = vec![
                (NEW, FileCommand::New),
                (OPEN, FileCommand::Open),
                (SAVE, FileCommand::Save),
                (SAVE_AS, FileCommand::SaveAs),
                (SHARE, FileCommand::Share),
            ];
            entries.extend(self.exports());
            let command = FILES.menu(ui, &entries).filter(|_| self.operation.is_none());
            command.into_iter().for_each(|command| self.obey(ui.ctx(), command));
            ui.allocate_ui_with_layout(
                vec2(2.0 * control_size(ui) + GAP / 4.0, control_size(ui)),
                Layout::left_to_right(Align::Center),
                |ui| self.show_undo(ui),
            );
            if layout::is_narrow(ui.ctx()) {
                self.show_file_progress(ui, "", "");
            } else {
                self.show_settings(ui);
                self.show_document_name(ui);
            }
        });
    }

    fn show_games(&mut self, ui: &mut Ui) {
        for (game, action) in GameKind::ALL.into_iter().zip(GAMES) {
            let show = if layout::is_narrow(ui.ctx()) { Action::toggle } else { Action::tab };
            if show(&action, ui, self.game == game) {
                self.game = game;
            }
        }
    }

    fn show_undo(&mut self, ui: &mut Ui) {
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
    }

    fn show_commands(&mut self, ui: &mut Ui) {
        if COMMANDS.icon_button(ui, true) {
            self.commands = Some(CommandList::default());
        }
    }

    fn show_file_buttons(&mut self, ui: &mut Ui) {
        let is_idle = self.operation.is_none();
        let mut commands = vec![
            NEW.icon_button(ui, true).then_some(FileCommand::New),
            OPEN.icon_button(ui, is_idle).then_some(FileCommand::Open),
        ];
        // A page cannot open a file again by itself.
        if !crate::IS_IN_A_BROWSER {
            self.show_recent_files(ui);
        }
        commands.extend([
            SAVE.icon_button(ui, is_idle).then_some(FileCommand::Save),
            SAVE_AS.icon_button(ui, is_idle).then_some(FileCommand::SaveAs),
            SHARE.icon_button(ui, true).then_some(FileCommand::Share),
        ]);
        let exports = self.exports();
        if !exports.is_empty() {
            commands.push(EXPORT.menu(ui, &exports).filter(|_| is_idle));
        }
        commands.into_iter().flatten().for_each(|command| self.obey(ui.ctx(), command));
    }

    fn show_recent_files(&mut self, ui: &mut Ui) {
        let is_idle = self.operation.is_none();
        Popup::menu(&RECENT.opener(ui)).show(|ui| {
            if self.settings.recent.is_empty() {
                ui.weak("Files that you open or save will be listed here.");
            }
            for path in self.settings.recent.clone() {
                let name = printable(&path.file_name().unwrap_or_default().to_string_lossy());
                let entry = ui.add_enabled(is_idle, Button::new((icon(Icon::File), &name)));
                let entry = entry.accessible_name(format!("Open {name}"));
                if entry.on_hover_text(printable(&path.to_string_lossy())).clicked() {
                    self.use_file(ui.ctx(), FilePurpose::Open, path);
                }
            }
        });
    }

    fn exports(&self) -> Vec<(Action, FileCommand)> {
        let kinds = self.tabs[self.shown()].document().export_kinds().iter();
        kinds.map(|kind| (kind.export_action(), FileCommand::Export(kind))).collect()
    }

    fn obey(&mut self, context: &Context, command: FileCommand) {
        let tab = self.shown();
        match command {
            FileCommand::New => self.with_screen(|screen| screen.start_new()),
            FileCommand::Open => self.choose_file(context, FilePurpose::Open),
            FileCommand::Save => self.save(context, tab),
            FileCommand::SaveAs => self.choose_file(context, FilePurpose::Save(tab)),
            FileCommand::Share => {
                let contents = self.tabs[tab].document_mut().contents();
                self.sharing = Some(ShareDialog::new(context, self.usual_name(tab), contents));
            }
            FileCommand::Export(kind) => self.with_screen(|screen| screen.start_export(kind)),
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
            if !crate::IS_IN_A_BROWSER {
                ui.checkbox(&mut self.settings.own_chooser, "Use the built-in file chooser");
            }
        });
    }

    /// Shows how far a file has been read or written, after these words. False if neither is going on.
    fn show_file_progress(&self, ui: &mut Ui, opening: &str, saving: &str) -> bool {
        match &self.operation {
            Some(FileOperation::Reading { job, .. }) => show_progress(ui, opening, job),
            Some(FileOperation::Writing { job, .. }) => show_progress(ui, saving, job),
            _ => return false,
        }
        true
    }

    fn show_document_name(&mut self, ui: &mut Ui) {
        let name = self.tabs[self.shown()].name();
        let is_unsaved = self.tabs[self.shown()].is_unsaved();
        if !self.show_file_progress(ui, "Opening…", "Saving…") && is_unsaved {
            ui.weak("Unsaved");
        }
        ui.allocate_space(vec2(GAP, CONTROL));
        ui.add(Label::new(name).truncate());
    }
}
