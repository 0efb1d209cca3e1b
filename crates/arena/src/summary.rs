//! What a server and a client have to say, in the forms that their commands print as JSON.

use std::net::SocketAddr;
use std::path::Path;

use plansza_kalah::{Outcome, Record, Seat, Side};
use serde::Serialize;

/// Where a [`Server`](crate::Server) listens: the first line of `plansza kalah serve --json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ServerAddresses {
    /// The address for TCP.
    pub listening: SocketAddr,
    /// The URL for WebSocket, if it listens for that.
    pub websocket: Option<String>,
    /// The page on which a browser joins, if it serves the site.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub site: Option<String>,
}

/// A game that a server has refereed: a later line of `plansza kalah serve --json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RefereedGame {
    /// How it ended.
    #[serde(flatten)]
    pub outcome: Outcome,
    /// Its number on the server.
    pub game: u64,
    /// The player who ended as South.
    pub south_name: String,
    /// The player who ended as North.
    pub north_name: String,
    /// What the loser of a forfeit did.
    pub detail: Option<String>,
    /// The file that holds its record, as it is shown to a person.
    pub record: Option<String>,
}

impl RefereedGame {
    /// Sums up what a [`ServerEvent::Ended`](crate::ServerEvent::Ended) tells.
    pub fn new(game: u64, record: &Record, detail: Option<String>, file: Option<&Path>) -> Self {
        let name = |side| record.name(record.game().seat_of(side)).to_owned();
        Self {
            outcome: record.outcome(),
            game,
            south_name: name(Side::South),
            north_name: name(Side::North),
            detail,
            record: file.map(|file| file.display().to_string()),
        }
    }
}

/// A game that a client has played: a line of `plansza kalah join --json`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct JoinedGame {
    /// How it ended.
    #[serde(flatten)]
    pub outcome: Outcome,
    /// The side that the client ended on.
    pub side: Side,
}

impl JoinedGame {
    /// Sums up what a [`ClientEvent::Ended`](crate::ClientEvent::Ended) tells.
    pub fn new(record: &Record, seat: Seat) -> Self {
        Self { outcome: record.outcome(), side: record.game().side_of(seat) }
    }
}
