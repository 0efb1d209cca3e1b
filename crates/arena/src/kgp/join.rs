//! Playing on a server: what to ask for, and what is heard.

use std::io;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use plansza_kalah::{ComputerOptions, Game, Level, Move, PositionError, Record, Seat};
use tokio::sync::mpsc;
use tokio::time::timeout;

use super::client::{Client, PATIENCE};
use crate::{Address, TimeControl, stop};

/// How to play on a server.
#[derive(Clone)]
#[non_exhaustive]
pub struct JoinOptions {
    /// The name to give the server.
    pub name: String,
    /// The secret by which some servers know a client again.
    pub token: Option<String>,
    /// The level of the computer player. With none, the caller answers each [`ClientEvent::Turn`].
    pub level: Option<Level>,
    /// What the computer player may use.
    pub computer: ComputerOptions,
    /// The most that the computer thinks about a move; less if the server's clock is shorter.
    pub time: Duration,
    /// Leave after this many games. Only our own server tells when one ends.
    pub games: Option<u64>,
}

impl Default for JoinOptions {
    /// The full engine, at one second a move, until the server says goodbye.
    fn default() -> Self {
        Self {
            name: "plansza".to_owned(),
            token: None,
            level: Some(Level::default()),
            computer: ComputerOptions::default(),
            time: Duration::from_secs(1),
            games: None,
        }
    }
}

/// What happens to a client. Only our own server tells of starts, moves and ends.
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
        deadline: Option<std::time::Instant>,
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

/// Plays on the server at `address` until it says goodbye, the games are played or `stop` is raised.
///
/// # Errors
/// If the server cannot be reached, breaks the protocol, turns us away or vanishes during a game.
pub fn join(
    address: &Address,
    options: &JoinOptions,
    stop: &AtomicBool,
    mut on_event: impl FnMut(ClientEvent<'_>),
) -> Result<(), JoinError> {
    let unreachable = |cause| JoinError::Connect(address.clone(), cause);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    runtime.map_err(unreachable)?.block_on(async {
        let link = tokio::select! {
            link = timeout(PATIENCE, address.connect()) => link.map_err(io::Error::from).flatten(),
            () = stop::raised(stop) => return Ok(()),
        };
        let mut client = Client::new(link.map_err(unreachable)?, options, &mut on_event);
        let outcome = tokio::select! {
            outcome = client.run(address) => outcome,
            () = stop::raised(stop) => Ok(()),
        };
        client.leave().await;
        outcome
    })
}
