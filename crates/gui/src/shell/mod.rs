//! The frame round the games.

mod backup;
#[cfg(not(target_arch = "wasm32"))]
mod browser;
#[cfg_attr(target_arch = "wasm32", path = "../web/chooser.rs")]
mod chooser;
mod commands;
mod document;
mod embedded;
mod files;
mod help;
mod logo;
mod operation;
mod origin;
mod overwrite;
mod recovery;
mod request;
mod saving;
mod screens;
mod settings;
mod sharing;
mod tab_id;
mod tab_strip;
mod tabs;
mod top_bar;
mod typeahead;
mod unsaved;
mod watch;

use std::collections::VecDeque;
use std::path::PathBuf;

use eframe::egui::{Context, RawInput, Ui, ViewportCommand};
use plansza_live::Camera;

use self::commands::CommandList;
pub use self::embedded::EmbeddedApp;
#[cfg(not(target_arch = "wasm32"))]
pub use self::logo::icon;
use self::operation::{FileOperation, FilePurpose, Intent};
use self::recovery::Recovery;
use self::settings::{Settings, SettingsFile};
use self::sharing::ShareDialog;
use self::tabs::{TabContent, Tabs};
use self::typeahead::Typeahead;
use crate::game::GameKind;
use crate::kalah::KalahScreen;
use crate::notice::{Notice, Notices};
use crate::workbench::{CellDocument, Opening, Workbench};
use crate::{action, job, layout};

/// How to start the window.
#[derive(Debug, Default)]
pub struct Options {
    /// A file or a shared link to open, or the name of a built-in pattern or circuit.
    pub file: Option<PathBuf>,
    /// The folder for settings, stamps and unsaved work. Without one, nothing is remembered.
    pub state: Option<PathBuf>,
    /// The folder for Kalah's endgame tables and proofs.
    pub cache: Option<PathBuf>,
    /// Whether it is worked with fingers, and so needs large controls whatever its size.
    pub is_touched: bool,
    /// The address of the page that it is on, if any. The links that it shares lead there.
    pub site: Option<String>,
}

/// All that is in the window.
pub struct App {
    /// The game in sight.
    game: GameKind,
    tabs: Tabs,
    life: Workbench,
    wireworld: Workbench,
    notices: Notices,
    settings: Settings,
    settings_file: Option<SettingsFile>,
    recovery: Option<Recovery>,
    operation: Option<FileOperation>,
    /// What is waiting for unsaved work to be settled.
    intent: Option<Intent>,
    /// Files and links that wait to be opened.
    arrivals: VecDeque<PathBuf>,
    sharing: Option<ShareDialog>,
    is_touched: bool,
    closing: bool,
    helping: bool,
    commands: Option<CommandList>,
    title: String,
    typeahead: Typeahead,
}

impl App {
    /// Sets up the theme, and starts on any file and any work that a crash has left.
    pub fn new(context: &Context, options: Options) -> Self {
        let Options { file, state, cache, is_touched, site } = options;
        crate::theme::install(context);
        let mut notices = Notices::default();
        // Settings that cannot be read are not written over.
        let settings_file = state.as_deref().and_then(|folder| {
            SettingsFile::read(folder).map_err(|cause| notices.add(Notice::warning(cause))).ok()
        });
        let mut settings =
            settings_file.as_ref().map(|file| file.stored().clone()).unwrap_or_default();
        settings.site = site.unwrap_or(settings.site);
        let first_of =
            |game| TabContent::Cells(CellDocument::new(context, Opening::first(game)).into());
        let kalah = KalahScreen::new(context, settings.kalah.clone(), cache);
        let mut app = Self {
            game: settings.game,
            tabs: Tabs::new([
                first_of(GameKind::Life),
                first_of(GameKind::Wireworld),
                TabContent::Kalah(kalah.into()),
            ]),
            life: Workbench::life(state.as_ref().map(|state| state.join("stamps"))),
            wireworld: Workbench::wireworld(),
            notices,
            settings,
            settings_file,
            recovery: state.as_deref().and_then(Recovery::claim),
            operation: None,
            intent: None,
            arrivals: VecDeque::new(),
            sharing: None,
            is_touched,
            closing: false,
            helping: false,
            commands: None,
            title: String::new(),
            typeahead: Typeahead::default(),
        };
        context.set_theme(app.settings.theme);
        app.recover(context);
        if let Some(path) = file {
            app.use_file(context, FilePurpose::Open, path);
        }
        app
    }

    /// Draws one frame, and acts on what the user did.
    pub fn show(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        layout::adapt(ui, self.is_touched);
        self.take_arrivals(&context);

        // Every document takes in what other threads have done, but only one is drawn.
        for tab in self.tabs.ids() {
            self.tabs[tab].document_mut().update(&mut self.notices);
        }
        self.show_top_bar(ui);
        self.show_tabs(ui);
        self.show_screen(ui);

        // Dialogs and notices lie over it.
        self.show_lists_of_actions(&context);
        self.sharing
            .take_if(|dialog| !dialog.show(&context, &mut self.settings.site, &mut self.notices));
        self.continue_operation(&context);
        self.settle_unsaved_work(&context);
        for tab in self.tabs.ids() {
            self.follow_file(&context, tab);
            self.back_up(&context, tab);
        }
        for failure in job::take_failures(&context) {
            self.notices.add(failure);
        }
        self.notices.show(ui, if self.has_tab_strip() { tab_strip::height(ui) } else { 0.0 });

        // A slider that is being dragged is stored when it is let go.
        if !context.input(|input| input.pointer.any_down()) {
            self.store_settings();
        }
        self.update_title(&context);
    }

    fn show_lists_of_actions(&mut self, context: &Context) {
        let offered = action::take_offers(context);
        let all = self.actions();
        for action in offered.iter().filter(|action| action.keys.is_some()) {
            let is_listed =
                all.iter().any(|one| (one.name, one.keys) == (action.name, action.keys));
            debug_assert!(is_listed, "the help lacks the keys of {}", action.name);
        }
        self.commands.take_if(|commands| !commands.show(context, &all, &offered));
        if self.helping {
            self.helping = help::show(context, all, &self.gestures());
        }
    }

    /// Opens a file or a link, once those before it have been.
    pub fn open(&mut self, path: PathBuf) {
        self.arrivals.push_back(path);
    }

    /// Shows a warning until it is dismissed.
    pub fn warn(&mut self, text: &str) {
        self.notices.add(Notice::warning(text));
    }

    /// Shows good news for a moment.
    pub fn tell(&mut self, text: &str) {
        self.notices.add(Notice::news(text));
    }

    /// Goes to Kalah, with the dialog that joins a server.
    pub fn offer_to_join(&mut self) {
        self.game = GameKind::Kalah;
        let shown = self.shown();
        if let TabContent::Kalah(screen) = &mut self.tabs[shown].content {
            screen.offer_to_join();
        }
    }

    /// Whether the document in sight has been changed, and nothing is about to take its place.
    pub fn shows_own_work(&self) -> bool {
        let is_idle = self.operation.is_none() && self.intent.is_none() && self.arrivals.is_empty();
        is_idle && self.tabs[self.shown()].is_edited()
    }

    /// Puts the camera of the board in sight in a given place, for the benchmark.
    pub fn look_through(&mut self, camera: Camera) {
        let shown = self.shown();
        if let TabContent::Cells(document) = &mut self.tabs[shown].content {
            document.look_through(camera);
        }
    }

    /// Writes the settings if they have changed. After one failure it stops trying.
    fn store_settings(&mut self) {
        self.settings.game = self.game;
        if let Some(file) = &mut self.settings_file
            && let Err(cause) = file.store(&self.settings)
        {
            self.notices.add(Notice::warning(cause));
            self.settings_file = None;
        }
    }

    fn update_title(&mut self, context: &Context) {
        let tab = &self.tabs[self.shown()];
        let mark = if tab.is_unsaved() { "*" } else { "" };
        let title = format!("{}{mark} - plansza", tab.name());
        if title != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

impl std::fmt::Debug for App {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("App").field("game", &self.game).finish_non_exhaustive()
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }

    fn raw_input_hook(&mut self, context: &Context, input: &mut RawInput) {
        if self.typeahead.release_one_stroke(&mut input.events) {
            context.request_repaint();
        }
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        self.drop_backups();
    }
}
