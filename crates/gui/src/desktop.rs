//! The window on a desktop.

use std::path::PathBuf;

use eframe::egui::ViewportBuilder;
use plansza_host::files;

use crate::layout;
use crate::shell::{self, App, Options};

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
        .with_min_inner_size([layout::FULL_WIDTH, 560.0]);
    let native = eframe::NativeOptions { viewport, ..eframe::NativeOptions::default() };
    let options = Options {
        file,
        state: files::state_folder(),
        cache: files::cache_folder(),
        ..Options::default()
    };
    let app: eframe::AppCreator<'_> =
        Box::new(|creation| Ok(Box::new(App::new(&creation.egui_ctx, options))));
    eframe::run_native("plansza", native, app).map_err(|error| match error {
        eframe::Error::WinitEventLoop(_) => WindowError::NoDisplay,
        other => WindowError::Failed(other.to_string()),
    })
}
