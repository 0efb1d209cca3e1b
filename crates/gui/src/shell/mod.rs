//! The frame round the games.

mod backup;
mod browser;
mod chooser;
mod document;
mod files;
mod help;
mod logo;
mod operation;
mod origin;
mod overwrite;
mod recovery;
mod request;
mod saving;
mod settings;
mod top_bar;
mod typeahead;
mod unsaved;
mod watch;

use std::path::{Path, PathBuf};

use eframe::egui::{Context, RawInput, Ui, ViewportCommand};
use plansza_host::printable;
use plansza_live::Camera;

use self::backup::Backup;
use self::document::GameDocument;
pub use self::logo::icon;
use self::operation::{FileOperation, FilePurpose, Intent};
use self::recovery::Recovery;
use self::settings::{Settings, SettingsFile};
use self::typeahead::Typeahead;
use self::watch::WatchedFile;
use crate::game::GameKind;
use crate::job;
use crate::kalah::KalahScreen;
use crate::notice::{Notice, Notices};
use crate::screen::Screen;
use crate::workbench::Workbench;

/// How to start the window.
#[derive(Debug, Default)]
pub struct Options {
    /// A file to open, or the name of a built-in pattern or circuit.
    pub file: Option<PathBuf>,
    /// The folder for settings and unsaved work. Without one, nothing is remembered.
    pub state: Option<PathBuf>,
}

/// What the shell knows of a screen's document.
#[derive(Default)]
struct Tab {
    file: Option<WatchedFile>,
    /// The revision that needs no saving. Recovered work has none.
    saved: Option<u64>,
    backup: Backup,
}

impl Tab {
    fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(|file| &*file.origin.path)
    }
}

struct Screens {
    life: Workbench,
    wireworld: Workbench,
    kalah: KalahScreen,
}

impl Screens {
    fn of(&mut self, game: GameKind) -> &mut dyn Screen {
        match game {
            GameKind::Life => &mut self.life,
            GameKind::Wireworld => &mut self.wireworld,
            GameKind::Kalah => &mut self.kalah,
        }
    }
}

/// All that is in the window.
pub struct App {
    /// The game in sight.
    game: GameKind,
    screens: Screens,
    tabs: [Tab; GameKind::ALL.len()],
    notices: Notices,
    settings: Settings,
    settings_file: Option<SettingsFile>,
    recovery: Option<Recovery>,
    operation: Option<FileOperation>,
    /// What is waiting for unsaved work to be settled.
    intent: Option<Intent>,
    closing: bool,
    helping: bool,
    title: String,
    typeahead: Typeahead,
}

impl App {
    /// Sets up the theme, and starts on any file and any work that a crash has left.
    pub fn new(context: &Context, Options { file, state }: Options) -> Self {
        crate::theme::install(context);
        let mut notices = Notices::default();
        // Settings that cannot be read are not written over.
        let settings_file = state.as_deref().and_then(|folder| {
            SettingsFile::read(folder).map_err(|cause| notices.add(Notice::warning(cause))).ok()
        });
        let mut app = Self {
            game: GameKind::Life,
            screens: Screens {
                life: Workbench::life(context),
                wireworld: Workbench::wireworld(context),
                kalah: KalahScreen::new(context),
            },
            tabs: Default::default(),
            notices,
            settings: settings_file.as_ref().map(|file| file.stored().clone()).unwrap_or_default(),
            settings_file,
            recovery: state.as_deref().and_then(Recovery::claim),
            operation: None,
            intent: None,
            closing: false,
            helping: false,
            title: String::new(),
            typeahead: Typeahead::default(),
        };
        for game in GameKind::ALL {
            app.tabs[game as usize].saved = Some(app.screen(game).revision());
        }
        context.set_theme(app.settings.theme);
        app.recover();
        if let Some(path) = file {
            app.use_file(context, FilePurpose::Open, path);
        }
        app
    }

    fn screen(&mut self, game: GameKind) -> &mut dyn Screen {
        self.screens.of(game)
    }

    fn is_edited(&mut self, game: GameKind) -> bool {
        Some(self.screen(game).revision()) != self.tabs[game as usize].saved
    }

    /// Whether no file holds the document: it has been edited, or its file has changed or gone.
    fn is_unsaved(&mut self, game: GameKind) -> bool {
        let file = &self.tabs[game as usize].file;
        file.as_ref().is_some_and(WatchedFile::has_diverged) || self.is_edited(game)
    }

    fn document_name(&mut self, game: GameKind) -> String {
        let file = self.tabs[game as usize].path().and_then(Path::file_name);
        let file = file.map(|name| name.to_string_lossy().into_owned());
        printable(&file.unwrap_or_else(|| self.screen(game).name()))
    }

    /// The document that any screen has been asked to show in place of its own.
    fn take_replacement(&mut self) -> Option<GameDocument> {
        let Screens { life, wireworld, kalah } = &mut self.screens;
        let cells = life.take_replacement().or_else(|| wireworld.take_replacement());
        cells.map(GameDocument::from).or_else(|| kalah.take_replacement().map(GameDocument::from))
    }

    /// Puts a document on its game's screen, and brings that into sight.
    fn load(&mut self, document: GameDocument, file: Option<WatchedFile>) {
        self.game = document.game();
        match document {
            GameDocument::Cells(opening) if self.game == GameKind::Life => {
                self.screens.life.load(*opening)
            }
            GameDocument::Cells(opening) => self.screens.wireworld.load(*opening),
            GameDocument::Kalah(opening) => self.screens.kalah.load(*opening),
        }
        let tab = &mut self.tabs[self.game as usize];
        tab.file = file;
        tab.saved = Some(self.screens.of(self.game).revision());
        tab.backup.outdate();
    }

    /// Draws one frame, and acts on what the user did.
    pub fn show(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();

        // Every screen takes in what other threads have done, but only one is drawn.
        for game in GameKind::ALL {
            self.screens.of(game).update(&context, &mut self.notices);
        }
        self.show_top_bar(ui);
        let screen = self.screens.of(self.game);
        ui.push_id(self.game.name(), |ui| screen.show(ui, &mut self.notices));

        // Dialogs and notices lie over it.
        if self.helping {
            self.helping = help::show(&context, screen);
        }
        self.continue_operation(&context);
        self.settle_unsaved_work(&context);
        for game in GameKind::ALL {
            self.follow_file(&context, game);
            self.back_up(&context, game);
        }
        for failure in job::take_failures(&context) {
            self.notices.add(failure);
        }
        self.notices.show(ui);

        self.store_settings();
        self.update_title(&context);
    }

    /// Puts the camera of both boards in a given place, for the benchmark.
    pub fn look_through(&mut self, camera: Camera) {
        self.screens.life.canvas.look_through(camera.clone());
        self.screens.wireworld.canvas.look_through(camera);
    }

    /// Writes the settings if they have changed. After one failure it stops trying.
    fn store_settings(&mut self) {
        if let Some(file) = &mut self.settings_file
            && let Err(cause) = file.store(&self.settings)
        {
            self.notices.add(Notice::warning(cause));
            self.settings_file = None;
        }
    }

    fn update_title(&mut self, context: &Context) {
        let mark = if self.is_unsaved(self.game) { "*" } else { "" };
        let title = format!("{}{mark} - plansza", self.document_name(self.game));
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
