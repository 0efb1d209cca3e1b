//! A game over the network, hosted here or joined elsewhere.
//!
//! ```text
//! host:  the server's job ──▶ the game and its clocks ──▶ NetworkGame
//!          ▲                                               │ ▲
//!          └── our own client's job ◀── a move ────────────┘ └── our seat and our turns
//! join:  the client's job tells all of it, from its scoresheet
//! ```
//!
//! Without the `network` feature, `absent.rs` takes the place of this module.
#![cfg_attr(target_arch = "wasm32", allow(dead_code, reason = "a page hosts no games"))]

mod form;
mod jobs;
#[cfg_attr(target_arch = "wasm32", path = "no_program.rs")]
mod program;

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use eframe::egui::Context;
use plansza_arena::JoinOptions;
use plansza_host::Instant;
use plansza_kalah::{Game, Move, Seat};

pub use form::{NetworkForm, NetworkPlan, NetworkRole};
use jobs::{AskedMove, NetworkEvent, SeatClocks, ServerOwner, start_client, start_server};
pub use program::Program;

use super::view::MatchView;
use crate::job::{Job, JobStatus};
use crate::notice::{Notice, Notices};

pub struct NetworkGame {
    context: Context,
    /// The server's job if we host, and else the client's. The connection lasts as long as this.
    main_job: Job<NetworkEvent>,
    /// A host's own player, until the server listens, and then that player's job.
    own_player: Option<JoinOptions>,
    own_client: Option<Job<NetworkEvent>>,
    /// What we are waiting for, until a game begins.
    waiting: Option<String>,
    /// Where we listen, if we host.
    bound: Option<SocketAddr>,
    /// The same, once others may be told.
    address: Option<SocketAddr>,
    seat: Option<Seat>,
    has_human: bool,
    /// Our player's flag for resigning as it leaves, if we have a player.
    resigns: Option<Arc<AtomicBool>>,
    asked: Option<AskedMove>,
    clocks: SeatClocks,
    /// When the running clock was last read.
    since: Instant,
}

impl NetworkGame {
    pub fn open(context: &Context, plan: NetworkPlan) -> Self {
        let is_human = |player: &JoinOptions| player.level.is_none();
        match plan {
            NetworkPlan::Host { server, player } => {
                let job = start_server(context, server, player.is_none());
                Self {
                    has_human: player.as_ref().is_some_and(is_human),
                    resigns: player.as_ref().map(|player| Arc::clone(&player.resigns)),
                    own_player: player,
                    ..Self::new(context, job, "Starting the server".to_owned())
                }
            }
            NetworkPlan::Join { address, player } => {
                let waiting = format!("Connecting to {address}");
                let has_human = is_human(&player);
                let resigns = Some(Arc::clone(&player.resigns));
                let job = start_client(context, address, player, ServerOwner::Somebody);
                Self { has_human, resigns, ..Self::new(context, job, waiting) }
            }
        }
    }

    fn new(context: &Context, main_job: Job<NetworkEvent>, waiting: String) -> Self {
        Self {
            context: context.clone(),
            main_job,
            own_player: None,
            own_client: None,
            waiting: Some(waiting),
            bound: None,
            address: None,
            seat: None,
            has_human: false,
            resigns: None,
            asked: None,
            clocks: [None; 2],
            since: Instant::now(),
        }
    }

    /// Brings the match up to date. False once the connection has closed.
    pub fn update(&mut self, view: &mut MatchView, notices: &mut Notices) -> bool {
        while let Some(event) = self.own_client.as_ref().and_then(Job::next_result) {
            self.handle(event, view, notices);
        }
        loop {
            match self.main_job.poll() {
                JobStatus::Ready(event) => self.handle(event, view, notices),
                JobStatus::Running => return true,
                JobStatus::Ended => return false,
            }
        }
    }

    fn handle(&mut self, event: NetworkEvent, view: &mut MatchView, notices: &mut Notices) {
        match event {
            NetworkEvent::Listening { bound, local } => {
                self.bound = Some(bound);
                // Our own player joins before the address is shown, so as to be the first there.
                match self.own_player.take() {
                    Some(player) => {
                        let job =
                            start_client(&self.context, local, player, ServerOwner::ThisWindow);
                        self.own_client = Some(job);
                    }
                    None => self.wait_for_players(),
                }
            }
            NetworkEvent::Connected => self.wait_for_players(),
            NetworkEvent::Seated(seat) => self.seat = Some(seat),
            NetworkEvent::Game { record, clocks } => {
                view.follow(*record);
                self.waiting = None;
                self.clocks = clocks;
                self.since = Instant::now();
            }
            NetworkEvent::Asked(asked) => self.asked = Some(asked),
            NetworkEvent::Missed => {
                self.asked = None;
                notices.add(Notice::news("Your time for that move is up."));
            }
            NetworkEvent::Notice(notice) => notices.add(notice),
            NetworkEvent::Failed(notice) => {
                notices.add(notice);
                // A server is of no use without the player that it was started for.
                self.main_job.cancel();
            }
        }
    }

    fn wait_for_players(&mut self) {
        self.address = self.bound;
        // The server's job may already have told of the game's start.
        if let Some(waiting) = &mut self.waiting {
            *waiting = match self.address {
                Some(address) => format!("Waiting for players on {address}"),
                None => "Connected; waiting for a game".to_owned(),
            };
        }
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
        let is_asked = self.asked.as_ref().is_some_and(|asked| asked.position == game.position());
        is_asked && self.waiting.is_none() && self.seat == Some(game.seat_to_move())
    }

    /// Whether our human has too little time left to watch the opponent's seeds fall.
    pub fn is_urgent(&self, game: &Game) -> bool {
        const SPARE_TIME: Duration = Duration::from_secs(15);
        let left = self.time_left(game.seat_to_move(), game);
        self.is_our_turn(game) && left.is_some_and(|left| left < SPARE_TIME)
    }

    /// Sends our move. It reaches the match when the referee has accepted it.
    pub fn play(&mut self, choice: Move) {
        if let Some(asked) = self.asked.take() {
            asked.reply.play(choice);
        }
    }

    pub fn can_resign(&self) -> bool {
        self.resigns.is_some() && self.waiting.is_none()
    }

    /// Our client gives up, and leaves. The end of the game then comes as any other does.
    pub fn resign(&mut self) {
        self.resigns.take().inspect(|flag| flag.store(true, Ordering::SeqCst));
        self.own_client.as_ref().unwrap_or(&self.main_job).cancel();
    }

    /// What a seat has left on the referee's clock, if that is known.
    pub fn time_left(&self, seat: Seat, game: &Game) -> Option<Duration> {
        let spent = if seat == game.seat_to_move() { self.since.elapsed() } else { Duration::ZERO };
        Some(self.clocks[seat as usize]?.time().saturating_sub(spent))
    }
}
