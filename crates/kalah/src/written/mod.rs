//! Boards and lines of play as people write them, which is more ways than we print them.

mod board;
mod line;
mod order;

pub use board::{BoardError, WrittenBoard};
pub use line::{LineError, WrittenLine};
pub use order::{HoleOrder, UnknownOrder};
