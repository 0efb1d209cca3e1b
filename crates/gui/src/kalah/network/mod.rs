//! A game over the network, hosted here or joined elsewhere.
//!
//! ```text
//! host:  Server ──▶ the game and its clocks ──▶ Link
//!          ▲                                     │ ▲
//!          └── our own client ◀── a move ────────┘ └── our seat and our turns
//! join:  our client tells all of it, and a Scribe keeps the record
//! ```

mod scribe;
mod threads;

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use eframe::egui::Context;
use plansza_arena::{Address, JoinOptions, Reply, TimeControl};
use plansza_kalah::{Game, Move, Position, Record, Seat};

use super::job::Job;
use super::table::Table;
use crate::notice::{Notice, Notices};

/// What each seat has for its next move, as far as the referee has said.
type Clocks = [Option<TimeControl>; 2];

/// A network game to start.
pub enum Plan {
    /// Without a player of our own, we only referee.
    Host {
        listen: String,
        game: Game,
        time: TimeControl,
        player: Option<JoinOptions>,
    },
    Join {
        address: Address,
        player: JoinOptions,
    },
}

/// What the network's threads tell the window.
enum News {
    Listening(SocketAddr),
    Connected,
    Seated(Seat),
    Game(Box<Record>, Clocks),
    /// Our human is asked for a move in this position.
    Turn(Position, Reply),
    Missed,
    Notice(Notice),
    Closed,
}

pub struct Link {
    job: Job<News>,
    /// What we are waiting for, until a game begins.
    waiting: Option<String>,
    /// Where we listen, if we host.
    address: Option<SocketAddr>,
    seat: Option<Seat>,
    has_human: bool,
    turn: Option<(Position, Reply)>,
    clocks: Clocks,
    /// When the running clock was last read.
    since: Instant,
}

impl Link {
    pub fn open(context: &Context, plan: Plan) -> Self {
        let (waiting, player) = match &plan {
            Plan::Host { player, .. } => ("Starting the server".to_owned(), player.as_ref()),
            Plan::Join { address, player } => (format!("Connecting to {address}"), Some(player)),
        };
        Self {
            waiting: Some(waiting),
            address: None,
            seat: None,
            has_human: player.is_some_and(|player| player.level.is_none()),
            turn: None,
            clocks: [None; 2],
            since: Instant::now(),
            job: Job::spawn(context, |post| threads::run(plan, post)),
        }
    }

    /// Brings the table up to date. False once the connection has closed.
    pub fn update(&mut self, table: &mut Table, notices: &mut Notices) -> bool {
        while let Some(news) = self.job.news() {
            match news {
                News::Listening(address) => {
                    self.waiting = Some(format!("Waiting for players on {address}"));
                    self.address = Some(address);
                }
                News::Connected => self.waiting = Some("Connected; waiting for a game".to_owned()),
                News::Seated(seat) => self.seat = Some(seat),
                News::Game(record, clocks) => {
                    table.follow(*record);
                    (self.waiting, self.clocks, self.since) = (None, clocks, Instant::now());
                }
                News::Turn(position, reply) => self.turn = Some((position, reply)),
                News::Missed => {
                    self.turn = None;
                    notices.add(Notice::news("Your time for that move is up."));
                }
                News::Notice(notice) => notices.add(notice),
                News::Closed => return false,
            }
        }
        true
    }

    pub fn waiting(&self) -> Option<&str> {
        self.waiting.as_deref()
    }

    pub fn address(&self) -> Option<SocketAddr> {
        self.address
    }

    /// Where our own player sits.
    pub fn seat(&self) -> Option<Seat> {
        self.seat
    }

    pub fn has_human(&self) -> bool {
        self.has_human
    }

    /// Whether the referee awaits our human's move in `game`.
    pub fn is_our_turn(&self, game: &Game) -> bool {
        let is_asked = self.turn.as_ref().is_some_and(|turn| turn.0 == game.position());
        is_asked && self.waiting.is_none() && self.seat == Some(game.seat_to_move())
    }

    /// Whether our human has too little time left to watch the opponent's seeds fall.
    pub fn is_urgent(&self, game: &Game) -> bool {
        const SPARE_TIME: Duration = Duration::from_secs(15);
        let left = self.time_left(game.seat_to_move(), game);
        self.is_our_turn(game) && left.is_some_and(|left| left < SPARE_TIME)
    }

    /// Sends our move. It reaches the table when the referee has accepted it.
    pub fn play(&mut self, choice: Move) {
        if let Some((_, reply)) = self.turn.take() {
            reply.play(choice);
        }
    }

    /// What a seat has left on the referee's clock, if that is known.
    pub fn time_left(&self, seat: Seat, game: &Game) -> Option<Duration> {
        let spent = if seat == game.seat_to_move() { self.since.elapsed() } else { Duration::ZERO };
        Some(self.clocks[seat as usize]?.time().saturating_sub(spent))
    }
}
