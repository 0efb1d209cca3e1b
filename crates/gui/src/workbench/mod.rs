//! The screen that Life and Wireworld share.
//!
//! A [`Workbench`] is the tools and the panels of one game, and shows any of its [`CellDocument`]s.
//! The drawing lives on the simulation's thread. Everything here shows its latest status and
//! sends it commands, through a [`Link`].

mod animation;
mod canvas;
mod card;
mod clipboard;
mod document;
mod hand;
mod life;
mod link;
mod new_board;
mod opening;
mod paste;
mod picker;
mod piece_bar;
mod reading;
mod tools;
mod transport;
mod wireworld;

use std::path::{Path, PathBuf};

use eframe::egui::Ui;
use serde::{Deserialize, Serialize};

use self::animation::AnimationDialog;
use self::canvas::BoardView;
use self::clipboard::Clipboard;
pub use self::document::CellDocument;
use self::document::{GIF, PICTURES};
use self::hand::Hand;
use self::life::LifePanel;
use self::link::Link;
use self::new_board::NewBoard;
pub use self::opening::Opening;
pub use self::reading::ReadingDialog;
use self::transport::Transport;
use self::wireworld::CircuitPanel;
use crate::action::Action;
use crate::notice::Notices;
use crate::screen::{FileKind, Gesture, Screen};

/// What the window remembers about Life and Wireworld.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct BoardPreferences {
    /// Whether a circuit is white, red, yellow and black, whatever the theme.
    classic_colours: bool,
    library_folders: Vec<PathBuf>,
}

impl Default for BoardPreferences {
    fn default() -> Self {
        Self { classic_colours: true, library_folders: Vec::new() }
    }
}

impl BoardPreferences {
    pub fn add_library_folder(&mut self, folder: &Path) {
        // JSON cannot hold a name that is not Unicode.
        let folder = plansza_host::files::real_path(folder).filter(|path| path.to_str().is_some());
        let folder = folder.filter(|folder| !self.library_folders.contains(folder));
        self.library_folders.extend(folder);
    }
}

/// Work with a file that the user has asked for, and that is the shell's to do.
pub enum FileTask {
    Preview(PathBuf),
    AddFolder,
    Export(&'static FileKind),
}

/// What waits for the shell.
#[derive(Default)]
struct Requests {
    opening: Option<Opening>,
    file_task: Option<FileTask>,
}

/// What the panels round a board work with in one frame.
struct PanelContext<'a> {
    link: &'a Link,
    canvas: &'a mut BoardView,
    hand: &'a mut Hand,
    requests: &'a mut Requests,
    preferences: &'a mut BoardPreferences,
    notices: &'a mut Notices,
}

enum Sidebar {
    Life(Box<LifePanel>),
    Wireworld(Box<CircuitPanel>),
}

pub struct Workbench {
    hand: Hand,
    clipboard: Clipboard,
    transport: Transport,
    sidebar: Sidebar,
    new_board: NewBoard,
    animation: Option<AnimationDialog>,
    requests: Requests,
}

impl Workbench {
    /// The user's stamps are kept in a folder, if there is one.
    pub fn life(stamps: Option<PathBuf>) -> Self {
        Self::new(Sidebar::Life(Box::new(LifePanel::new(stamps))))
    }

    pub fn wireworld() -> Self {
        Self::new(Sidebar::Wireworld(Box::default()))
    }

    fn new(sidebar: Sidebar) -> Self {
        Self {
            hand: Hand::default(),
            clipboard: Clipboard::default(),
            transport: Transport::default(),
            sidebar,
            new_board: NewBoard::default(),
            animation: None,
            requests: Requests::default(),
        }
    }

    /// A document that the user has asked for, if any.
    pub fn take_opening(&mut self) -> Option<Opening> {
        self.requests.opening.take()
    }

    pub fn take_file_task(&mut self) -> Option<FileTask> {
        self.requests.file_task.take()
    }
}

/// A workbench with the document in sight.
pub struct WorkbenchScreen<'a> {
    pub workbench: &'a mut Workbench,
    pub document: &'a mut CellDocument,
    pub preferences: &'a mut BoardPreferences,
}

impl Screen for WorkbenchScreen<'_> {
    fn show(&mut self, ui: &mut Ui, notices: &mut Notices) {
        let Workbench { hand, clipboard, transport, sidebar, new_board, animation, requests } =
            self.workbench;
        let CellDocument { link, canvas, drafts, is_fresh, animation: plan, .. } = self.document;
        if std::mem::take(is_fresh) {
            hand.empty();
        }
        link.watch();
        clipboard.update(ui.ctx(), &mut requests.opening, notices);
        canvas.is_classic = self.preferences.classic_colours;

        // The panels take their room from the edges, and the board gets what is left.
        transport.show(ui, link, notices);
        let preferences = &mut *self.preferences;
        let context = &mut PanelContext { link, canvas, hand, requests, preferences, notices };
        let task = tools::show_rail(ui, context, clipboard);
        match sidebar {
            Sidebar::Life(panel) => panel.show(ui, context),
            Sidebar::Wireworld(panel) => panel.show(ui, context, drafts),
        }
        let board = context.canvas.show(ui, context.link, context.hand, context.notices);

        // Over the board.
        picker::show(
            ui,
            board,
            context.link.rule(),
            context.canvas.scheme(ui, link.rule()),
            context.hand,
        );
        let task = piece_bar::show(ui, board, context, clipboard).or(task);
        match sidebar {
            Sidebar::Life(panel) => panel.show_dialogs(ui.ctx(), task, context),
            Sidebar::Wireworld(panel) => panel.show_dialogs(ui, board, task, context),
        }
        hand.update(ui.ctx(), notices);
        clipboard.deliver(ui.ctx(), link, hand, &mut requests.opening);
        hand.ask_about_overhang(ui.ctx(), link);
        new_board.show(ui.ctx(), link.rule(), &mut requests.opening, notices);
        if let Some(chosen) = AnimationDialog::ask(animation, ui.ctx()) {
            *plan = Some(chosen);
            requests.file_task = Some(FileTask::Export(GIF));
        }
        self.preferences.classic_colours = canvas.is_classic;
    }

    fn start_new(&mut self) {
        self.workbench.new_board.open();
    }

    fn start_export(&mut self, kind: &'static FileKind) {
        if kind == GIF {
            self.workbench.animation = Some(AnimationDialog::new(&self.document.link));
        } else {
            self.workbench.requests.file_task = Some(FileTask::Export(kind));
        }
    }

    fn actions(&self) -> Vec<Action> {
        let link = &self.document.link;
        let of_panel = if link.is_circuit() { &wireworld::ACTIONS[..] } else { &life::ACTIONS };
        let exports: Vec<Action> = PICTURES.iter().map(FileKind::export_action).collect();
        [
            &transport::ACTIONS[..],
            &canvas::actions(link),
            &tools::actions(link),
            &piece_bar::actions(link),
            &picker::actions(link.rule()),
            of_panel,
            &exports,
        ]
        .concat()
    }

    fn gestures(&self) -> Vec<Gesture> {
        let of_game = match self.document.link.is_circuit() {
            true => ("Draw from port to port", "Join them with a routed wire"),
            false => ("Shift+click in the library", "Take the pattern as a stamp"),
        };
        vec![
            ("Wheel or pinch", "Zoom at the pointer"),
            ("Right or middle drag", "Pan with any tool"),
            ("Arrow keys", "Pan, or move the selection or the key cursor"),
            ("Shift+arrow keys", "The same, eight times as far"),
            ("Drag the selection", "Move it"),
            ("Right click", "Put away what is in hand"),
            ("Enter", "Click at the key cursor, or end its drag"),
            ("Shift+Enter", "Start a drag at the key cursor"),
            ("Tab, Shift+Tab", "Go from control to control; Esc leaves them"),
            ("Drop a file", "Open it"),
            of_game,
        ]
    }
}
