//! The window, driven through its widgets, with no display.

mod driver;
mod life;
mod shell;
mod wireworld;
