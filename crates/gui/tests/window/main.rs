//! The window, driven through its widgets, with no display.

mod access;
mod construction;
mod design;
mod driver;
mod kalah;
mod library;
mod life;
mod long_text;
mod losses;
mod phone;
mod reading;
mod sharing;
mod shell;
mod study;
mod tabs;
mod wireworld;
