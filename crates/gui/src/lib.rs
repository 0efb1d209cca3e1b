//! The window of plansza: Life, Wireworld and Kalah behind one top bar.
//!
//! `shell` is the frame round the games: files, undo, unsaved work and help. Each game is a
//! `Screen`: `workbench` serves Life and Wireworld, and `kalah` the third. They are built from
//! `theme`, `action` and `widgets`, and leave all slow work to a `job` or to a simulation's own
//! thread. A screen knows nothing of the shell or of the other screens. `desktop` puts all of it in a
//! window, and `web` in a page.
//!
//! This crate serves the `plansza` program alone. Its interface may change in any release.

mod action;
mod derived;
#[cfg(not(target_arch = "wasm32"))]
mod desktop;
mod game;
mod job;
mod kalah;
mod layout;
mod notice;
#[cfg(target_arch = "wasm32")]
mod page;
mod progress;
mod question;
mod screen;
mod shell;
mod theme;
#[cfg(target_arch = "wasm32")]
mod web;
mod widgets;
mod workbench;

#[cfg(not(target_arch = "wasm32"))]
pub use desktop::{WindowError, run};
pub use shell::{App, EmbeddedApp, Options};

/// Whether the window is a page, which has neither files of its own nor other programs.
const IS_IN_A_BROWSER: bool = cfg!(target_arch = "wasm32");
