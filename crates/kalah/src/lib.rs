//! The game of Kalah.

mod computer;
mod game;
mod level;
mod limits;
mod perft;
mod pit;
mod position;
mod record;
mod rules;
mod side;

pub use computer::{Computer, ComputerOptions};
pub use game::{Game, Move, Played};
pub use level::{Level, UnknownLevel};
pub use limits::Limits;
pub use perft::perft;
pub use pit::{Pit, PitError};
pub use position::{Captured, IllegalMove, Position, PositionError, Sowing, Turn};
pub use record::{Ending, Fault, Note, Record, RecordError};
pub use rules::{Capture, Rules, UnknownCapture};
pub use side::{Seat, Side};
