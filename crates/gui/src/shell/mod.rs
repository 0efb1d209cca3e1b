//! The frame round the games.

mod browser;
mod chooser;
mod files;
mod help;
mod logo;
mod recovery;
mod settings;
mod top_bar;
mod typeahead;
mod unsaved;

use std::path::PathBuf;

use eframe::egui::{Context, RawInput, Ui, ViewportCommand};
use plansza_host::printable;
use plansza_live::Camera;

use self::files::{Errand, Purpose};
pub use self::logo::icon;
use self::recovery::Recovery;
use self::settings::Settings;
pub use self::settings::state_folder;
use self::typeahead::Typeahead;
use self::unsaved::{Backup, Intent};
use crate::document::{Document, Game};
use crate::kalah::KalahScreen;
use crate::notice::Notice;
use crate::screen::{Desk, Screen};
use crate::workbench::Workbench;

/// How to start the window.
#[derive(Default)]
pub struct Options {
    /// A file to open, or the name of a built-in pattern or circuit.
    pub file: Option<PathBuf>,
    /// The folder for settings and unsaved work. Without one, nothing is remembered.
    pub state: Option<PathBuf>,
}

/// What the shell knows of a screen's document.
#[derive(Default)]
struct Tab {
    path: Option<PathBuf>,
    /// The revision that needs no saving. Recovered work has none.
    saved: Option<u64>,
    backup: Backup,
}

/// All that is in the window.
pub struct App {
    game: Game,
    life: Workbench,
    wireworld: Workbench,
    kalah: KalahScreen,
    tabs: [Tab; 3],
    desk: Desk,
    settings: Settings,
    /// Where the settings go, and what is there.
    stored: Option<(PathBuf, Settings)>,
    recovery: Option<Recovery>,
    /// The file being chosen, read or written.
    errand: Option<Errand>,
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
        let mut desk = Desk::default();
        // Settings that cannot be read are not written over.
        let stored = state.clone().and_then(|folder| {
            let read = Settings::read(&folder).map_err(|cause| desk.tell(Notice::warning(cause)));
            Some((folder, read.ok()?))
        });
        let mut app = Self {
            game: Game::Life,
            life: Workbench::life(context),
            wireworld: Workbench::wireworld(context),
            kalah: KalahScreen::new(context),
            tabs: Default::default(),
            desk,
            settings: stored.as_ref().map(|stored| stored.1.clone()).unwrap_or_default(),
            stored,
            recovery: state.as_deref().and_then(Recovery::claim),
            errand: None,
            intent: None,
            closing: false,
            helping: false,
            title: String::new(),
            typeahead: Typeahead::default(),
        };
        for game in Game::ALL {
            app.tabs[game as usize].saved = Some(app.screen(game).revision());
        }
        context.set_theme(app.settings.theme);
        app.recover();
        if let Some(path) = file {
            app.pursue(context, Purpose::Open, path);
        }
        app
    }

    fn screen(&mut self, game: Game) -> &mut dyn Screen {
        self.screen_and_desk(game).0
    }

    fn screen_and_desk(&mut self, game: Game) -> (&mut dyn Screen, &mut Desk) {
        let screens: [&mut dyn Screen; 3] = [&mut self.life, &mut self.wireworld, &mut self.kalah];
        (screens.into_iter().nth(game as usize).expect("each game has a screen"), &mut self.desk)
    }

    fn is_unsaved(&mut self, game: Game) -> bool {
        Some(self.screen(game).revision()) != self.tabs[game as usize].saved
    }

    fn document_name(&mut self, game: Game) -> String {
        let file = self.tabs[game as usize].path.as_ref().and_then(|path| path.file_name());
        let file = file.map(|name| name.to_string_lossy().into_owned());
        printable(&file.unwrap_or_else(|| self.screen(game).name()))
    }

    fn load(&mut self, document: Document, path: Option<PathBuf>) {
        self.game = document.game();
        match document {
            Document::Cells(opening) if self.game == Game::Life => self.life.load(*opening),
            Document::Cells(opening) => self.wireworld.load(*opening),
            Document::Kalah(opening) => self.kalah.load(*opening),
        }
        let saved = Some(self.screen(self.game).revision());
        let tab = &mut self.tabs[self.game as usize];
        (tab.path, tab.saved) = (path, saved);
        tab.backup.outdate();
    }

    /// Draws one frame, and acts on what the user did.
    pub fn show(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        for game in Game::ALL {
            let (screen, desk) = self.screen_and_desk(game);
            screen.update(&context, desk);
        }
        self.show_top_bar(ui);
        let game = self.game;
        let (screen, desk) = self.screen_and_desk(game);
        ui.push_id(game.name(), |ui| screen.show(ui, desk));
        if self.helping {
            self.helping = help::show(&context, self.screen(game));
        }
        self.run_errand(&context);
        self.settle_unsaved_work(&context);
        for failure in crate::job::take_failures(&context) {
            self.desk.tell(failure);
        }
        self.desk.notices.show(ui);
        self.store_settings();
        self.entitle(&context);
    }

    /// Puts the camera of both boards in a given place, for the benchmark.
    pub fn look_through(&mut self, camera: Camera) {
        self.life.canvas.look_through(camera.clone());
        self.wireworld.canvas.look_through(camera);
    }

    fn store_settings(&mut self) {
        if let Some((folder, stored)) =
            self.stored.as_mut().filter(|stored| stored.1 != self.settings)
        {
            stored.clone_from(&self.settings);
            if let Err(error) = self.settings.write(folder) {
                let place = folder.display();
                self.desk
                    .tell(Notice::warning(format!("Settings cannot be kept in {place}: {error}")));
                self.stored = None;
            }
        }
    }

    fn entitle(&mut self, context: &Context) {
        let mark = if self.is_unsaved(self.game) { "*" } else { "" };
        let title = format!("{}{mark} - plansza", self.document_name(self.game));
        if title != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }

    fn raw_input_hook(&mut self, context: &Context, input: &mut RawInput) {
        if self.typeahead.ration(&mut input.events) {
            context.request_repaint();
        }
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        self.drop_backups();
    }
}
