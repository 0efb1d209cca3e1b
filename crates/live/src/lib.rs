//! A Life pattern or a Wireworld circuit to watch and to edit, apart from how it is shown.
//!
//! A [`Session`] is plain state: a [`Drawing`], its run, its selection and what can be undone. A
//! [`Runner`] keeps one on a thread of its own, takes [`Command`]s, and publishes [`Frame`]s, which
//! never change and so can be drawn at leisure through a [`Camera`].
//!
//! This crate serves the window and the terminal of plansza. Its interface may change in any
//! release.
//!
//! ```
//! use plansza_automata::{Pattern, RunOptions};
//! use plansza_live::{Drawing, Edit, Session};
//!
//! let glider = Drawing::from(Pattern::classic("glider").unwrap());
//! let mut session = Session::new(glider, RunOptions::default());
//! session.select_all()?;
//! session.edit(Edit::Delete)?;
//! assert!(session.frame().pattern().cells().is_empty());
//! session.undo();
//! assert_eq!(session.frame().population, 5u32.into());
//! # Ok::<(), plansza_live::Failure>(())
//! ```
#![expect(missing_docs, clippy::missing_errors_doc, reason = "no interface is promised")]

mod animation;
mod camera;
mod drawing;
mod failure;
mod file;
mod frame;
mod frame_maker;
mod geometry;
mod loss;
mod marks;
mod paste;
mod paste_mode;
mod phasing;
mod piece;
mod reading;
mod runner;
mod schematic;
mod selection;
mod session;
mod signals;
mod speed;
mod stroke;
mod undo;

pub use animation::AnimationPlan;
pub use camera::{Camera, Projection};
pub use drawing::Drawing;
pub use failure::Failure;
pub use file::{OpenedDrawing, pattern_bytes};
pub use frame::Frame;
pub use geometry::BigPoint;
pub use marks::other_of_history;
pub use paste::Mismatch;
pub use paste_mode::PasteMode;
pub use phasing::Phasing;
pub use piece::Piece;
pub use plansza_host::{grouped, short};
pub use reading::{Ambiguity, Legend, LegendKey, Reading};
pub use runner::{Command, Motion, Runner, Status};
pub use schematic::{Schematic, area_of};
pub use selection::{Pick, Selection};
pub use session::{Edit, Redesign, Session};
pub use signals::{BusValue, InputBits, Signal, Signals};
pub use speed::Speed;
pub use stroke::Stroke;
