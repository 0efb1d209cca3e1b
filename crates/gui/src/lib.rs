//! The window of plansza: Life, Wireworld and Kalah behind one top bar.
//!
//! `shell` is the frame round the games: files, undo, unsaved work and help. Each game is a
//! `Screen`: `workbench` serves Life and Wireworld, and `kalah` the third. They are built from
//! `theme`, `action` and `widgets`, and leave all slow work to a `job` or to a simulation's own
//! thread. A screen knows nothing of the shell or of the other screens.
//!
//! This crate serves the `plansza` program alone. Its interface may change in any release.

mod action;
mod derived;
mod game;
mod job;
mod kalah;
mod notice;
mod progress;
mod question;
mod screen;
mod shell;
mod theme;
mod widgets;
mod workbench;

use std::path::PathBuf;

use eframe::egui::ViewportBuilder;
use plansza_host::files;

pub use shell::{App, Options};

/// Why there is no window.
#[derive(Debug, thiserror::Error)]
pub enum WindowError {
    /// There is no screen to show it on.
    #[error("there is no display to open a window on")]
    NoDisplay,
    /// There is one, but the window could not be made.
    #[error("the window could not be opened: {0}")]
    Failed(String),
}

/// Shows the window, with `file` open in it, until it is closed.
///
/// # Errors
/// If there is no display, or it offers no OpenGL.
pub fn run(file: Option<PathBuf>) -> Result<(), WindowError> {
    let viewport = ViewportBuilder::default()
        .with_app_id("plansza")
        .with_icon(shell::icon())
        .with_inner_size([1280.0, 720.0])
        .with_min_inner_size([960.0, 560.0]);
    let native = eframe::NativeOptions { viewport, ..eframe::NativeOptions::default() };
    let options = Options { file, state: files::state_folder(), cache: files::cache_folder() };
    let app: eframe::AppCreator<'_> =
        Box::new(|creation| Ok(Box::new(App::new(&creation.egui_ctx, options))));
    eframe::run_native("plansza", native, app).map_err(|error| match error {
        eframe::Error::WinitEventLoop(_) => WindowError::NoDisplay,
        other => WindowError::Failed(other.to_string()),
    })
}
