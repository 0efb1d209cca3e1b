//! The window, driven through its widgets, with no display.

mod driver;
mod kalah;
mod life;
mod losses;
mod reading;
mod shell;
mod wireworld;
