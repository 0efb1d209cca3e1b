//! What a client tells its caller.

use std::io;

use plansza_host::Instant;
use plansza_kalah::{Game, Move, PositionError, Record, Seat};
use tokio::sync::mpsc;

use crate::{Address, TimeControl};

/// What happens to a client. Only our own server tells of starts, moves and ends; a
/// [`Scoresheet`](crate::Scoresheet) keeps the record of a game on any server.
#[derive(Debug)]
#[non_exhaustive]
pub enum ClientEvent<'a> {
    /// The server has greeted us, and we wait for a game.
    Connected,
    /// A game begins.
    #[non_exhaustive]
    Started {
        /// The game and its players.
        record: &'a Record,
        /// Which of them we are.
        seat: Seat,
    },
    /// Either player has moved.
    #[non_exhaustive]
    Moved {
        /// The game, with that move last.
        record: &'a Record,
    },
    /// The server asks for a move, and the work on it begins.
    #[non_exhaustive]
    Asked {
        /// The game, in which we are to move.
        game: &'a Game,
        /// Our time and the opponent's, as far as the server has said.
        clocks: [Option<TimeControl>; 2],
    },
    /// There is no computer player to make the move that was just [`Self::Asked`] for.
    #[non_exhaustive]
    Turn {
        /// The game, in which we are to move.
        game: &'a Game,
        /// When the time runs out, if the server has said.
        deadline: Option<Instant>,
        /// Takes the move.
        reply: Reply,
    },
    /// The server has closed the last [`Self::Turn`] before its reply came.
    Missed,
    /// We have sent our final move for a position.
    #[non_exhaustive]
    Chose {
        /// The game before the move.
        game: &'a Game,
        /// The move.
        choice: Move,
    },
    /// The server complains, in these printable words.
    Complaint(&'a str),
    /// A game is over.
    #[non_exhaustive]
    Ended {
        /// The game and its ending.
        record: &'a Record,
        /// Which player we were.
        seat: Seat,
    },
}

/// The way to answer one [`ClientEvent::Turn`], from any thread.
#[derive(Debug)]
pub struct Reply(pub(crate) mpsc::Sender<Move>);

impl Reply {
    /// Sends the move, unless its turn has closed. It is never kept for a later turn.
    pub fn play(self, choice: Move) {
        let _ = self.0.try_send(choice);
    }
}

/// Why a client could not play on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum JoinError {
    /// The server cannot be reached.
    #[error("cannot connect to {0}")]
    Connect(Address, #[source] io::Error),
    /// What answered is not a server of this protocol.
    #[error("{0} did not greet us with version 1 of the Kalah Game Protocol")]
    Greeting(Address),
    /// The server sent a board that we cannot play on.
    #[error("the server sent a position that cannot be played")]
    Position(#[source] PositionError),
    /// The server broke off; the text says how.
    #[error("the server {0}")]
    Lost(String),
}
