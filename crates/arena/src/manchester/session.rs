//! A referee's side of one game with an agent.

use std::time::Duration;

use plansza_kalah::{Fault, Game, Move, Seat, Side};
use tokio::time::timeout_at;

use super::{Message, read_reply};
use crate::net::{Hangup, PeerLink};
use crate::quote::quoted;
use crate::request::{Forfeit, IgnoredListener, MoveRequest};

/// How many lines an agent may send out of turn in one game.
const STRAY_LINES: u32 = 10_000;

pub(crate) struct ManchesterSession {
    link: PeerLink,
    /// Added to the time for the first move, since an agent never says that it is ready.
    startup: Duration,
    stray_lines: u32,
}

impl ManchesterSession {
    pub fn new(link: PeerLink, startup: Duration) -> Self {
        Self { link, startup, stray_lines: 0 }
    }

    pub fn begin(&mut self, seat: Seat) {
        self.send(Message::Start(Side::BOTH[seat as usize]));
    }

    /// Reads the reply to the message that gave the agent its turn. An agent cannot be stopped, or
    /// told of a move made for it, so one that is late always loses.
    pub async fn choose(&mut self, request: &MoveRequest<'_>) -> Result<Move, Forfeit> {
        let time = request.clock.time() + request.margin + std::mem::take(&mut self.startup);
        let Ok(line) = timeout_at(request.asked + time, self.link.receive()).await else {
            return Err(Forfeit::out_of_time(request, self.link.unended_line()));
        };
        read_reply(&line.map_err(gone)?, request.game)
    }

    /// Discards lines sent out of turn, until the agent drops out. Safe to cancel.
    pub async fn wait(&mut self, on_ignored: IgnoredListener<'_>) -> Forfeit {
        while self.stray_lines <= STRAY_LINES {
            match self.link.receive().await {
                Ok(line) => on_ignored(&format!("{} came out of turn", quoted(&line))),
                Err(hangup) => return gone(hangup),
            }
            self.stray_lines += 1;
        }
        Forfeit::new(Fault::Protocol, "sent more than 10,000 lines out of turn")
    }

    pub fn observe(&mut self, game: &Game, choice: Move, seat: Seat) {
        if let Some(message) = Message::after(game, choice, seat) {
            self.send(message);
        }
    }

    pub fn end(&mut self) {
        self.send(Message::End);
    }

    pub async fn close(&mut self) {
        self.link.close().await;
    }

    fn send(&mut self, message: Message) {
        self.link.send(format!("{message}\n"));
    }
}

/// An agent has no connection to close, so its end is told in other words.
fn gone(hangup: Hangup) -> Forfeit {
    match hangup {
        Hangup::Closed => Forfeit::new(Fault::Disconnect, "closed its output"),
        _ => hangup.into(),
    }
}
