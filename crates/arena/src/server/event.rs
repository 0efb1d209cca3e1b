//! What a server tells its caller.

use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;

use plansza_kalah::{Record, Side};

use crate::TimeControl;

/// Something that happened on a [`Server`](crate::Server). Games are numbered from 1, and every
/// text is one printable line.
#[derive(Debug)]
#[non_exhaustive]
pub enum ServerEvent {
    /// A client is ready to play.
    #[non_exhaustive]
    Joined {
        /// What it calls itself.
        name: String,
        /// Where it connects from.
        peer: SocketAddr,
    },
    /// A client has gone, or was sent away, outside a game.
    #[non_exhaustive]
    Left {
        /// What it called itself.
        name: String,
        /// What it did, to follow its name: "closed the connection".
        why: String,
    },
    /// Two clients have been paired.
    #[non_exhaustive]
    Started {
        /// The game's number.
        game: u64,
        /// Its players and its start.
        record: Record,
    },
    /// A move has been made.
    #[non_exhaustive]
    Moved {
        /// The game's number.
        game: u64,
        /// The game, with that move last.
        record: Record,
        /// What the first player and the second have for their next move.
        clocks: [TimeControl; 2],
    },
    /// A move had no effect.
    #[non_exhaustive]
    Ignored {
        /// The game's number.
        game: u64,
        /// The side from which its sender started.
        side: Side,
        /// What was wrong with it.
        why: String,
    },
    /// A game is over, or was cut short by the stop flag.
    #[non_exhaustive]
    Ended {
        /// The game's number.
        game: u64,
        /// The whole game.
        record: Record,
        /// What the loser of a forfeit did.
        detail: Option<String>,
        /// Where the record was saved, or why it was not; none if no records are kept.
        file: Option<io::Result<PathBuf>>,
    },
    /// The record of a game, as far as it has gone, is on the disk.
    #[non_exhaustive]
    Saved {
        /// The game's number.
        game: u64,
        /// The record's file.
        file: PathBuf,
        /// How many moves it holds.
        moves: usize,
    },
}
