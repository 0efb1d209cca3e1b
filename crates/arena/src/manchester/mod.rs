//! The protocol of the Manchester course, on standard input and output: [`ManchesterSession`] is a
//! referee's side, and [`run_agent`] an agent's.

mod agent;
mod message;
mod session;

use plansza_kalah::{Game, Position, Rules};

pub use agent::{AgentError, AgentOptions, run_agent};
pub(crate) use message::{Message, read_reply};
pub(crate) use session::ManchesterSession;

/// The one game that Manchester agents play: seven pits of seven seeds, with the pie rule and no
/// extra turn for the first move.
pub fn manchester_game() -> Game {
    Game::new(Position::start(7, 7).expect("the size is within the limits"), Rules::MANCHESTER)
}
