//! `automata`.

mod board;
mod census;
mod pattern;
mod pictures;

pub use board::Board;
pub use census::{Census, CensusFile};
pub use pattern::{Pattern, classics};
pub use pictures::animation;
