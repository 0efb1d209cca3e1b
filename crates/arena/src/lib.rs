//! Kalah between programs: a referee, clients for two protocols, tournaments and ratings.
//!
//! - [`Server`] referees clients of the Kalah Game Protocol (KGP), and [`join`] is such a client.
//!   A [`Scoresheet`] keeps its record.
//! - [`run_agent`] plays for a referee of the Manchester protocol.
//! - [`Tournament`] plays built-in levels and commands of either protocol against each other;
//!   [`Pairs`] and [`Sprt`] rate them. An [`OpenTournament`] hands its games to other machines.
//! - [`check()`] tells what a client gets wrong, and [`Marks`] does so for a class's
//!   [`submissions()`].
//! - An [`Opponent`] is a command that plays one seat of a local game.
//!
//! Each of these blocks until it is done, and reports through a callback on the calling thread. It
//! obeys the [`Budget`] in its options, or the one given to [`Tournament::run_within`]. Where a
//! call also takes a stop flag, either stops it; [`Budget::stop_flag`] will do for both.
//!
//! The `tls` feature, which is on by default, lets a client join `wss://` addresses. In a
//! browser there is only [`join`], over WebSocket.
//!
//! ```
//! use std::sync::atomic::AtomicBool;
//!
//! use plansza_arena::{Address, JoinOptions, Server, ServerEvent, ServerOptions, join};
//! use plansza_kalah::{Ending, Level};
//!
//! let mut options = ServerOptions::default();
//! options.listen.set_port(0);
//! options.games = Some(1);
//! let server = Server::bind(options)?;
//! let address: Address = server.address().to_string().parse()?;
//!
//! let mut client = JoinOptions::default();
//! client.level = Some(Level::Random);
//! let stop = AtomicBool::new(false);
//! let mut endings = Vec::new();
//! std::thread::scope(|threads| {
//!     for _ in 0..2 {
//!         threads.spawn(|| join(&address, &client, &stop, |_| {}));
//!     }
//!     server.run(&stop, |event| {
//!         if let ServerEvent::Ended { record, .. } = event {
//!             endings.push(record.ending());
//!         }
//!     });
//! });
//! assert_eq!(endings, [Ending::Finished]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![warn(missing_debug_implementations)]
#![cfg_attr(target_arch = "wasm32", allow(dead_code, reason = "a browser has no referee"))]

#[cfg(not(target_arch = "wasm32"))]
mod check;
mod clock;
mod computer;
#[cfg(not(target_arch = "wasm32"))]
mod engine;
#[cfg(not(target_arch = "wasm32"))]
mod function;
mod kgp;
#[cfg(not(target_arch = "wasm32"))]
mod manchester;
mod net;
#[cfg(not(target_arch = "wasm32"))]
mod opponent;
#[cfg(not(target_arch = "wasm32"))]
mod participant;
#[cfg(not(target_arch = "wasm32"))]
mod process;
#[cfg(not(target_arch = "wasm32"))]
mod protocol;
mod quote;
#[cfg(not(target_arch = "wasm32"))]
mod rating;
#[cfg(not(target_arch = "wasm32"))]
mod referee;
#[cfg(not(target_arch = "wasm32"))]
mod request;
#[cfg_attr(target_arch = "wasm32", path = "browser/runtime.rs")]
mod runtime;
#[cfg(not(target_arch = "wasm32"))]
mod server;
mod stop;
#[cfg(not(target_arch = "wasm32"))]
mod submissions;
mod summary;
#[cfg(not(target_arch = "wasm32"))]
mod table;
#[cfg(not(target_arch = "wasm32"))]
mod tournament;
#[cfg(not(target_arch = "wasm32"))]
mod transcript;

pub use clock::{OnTimeout, TimeControl, UnknownOnTimeout};
pub use kgp::{ClientEvent, JoinError, JoinOptions, Reply, Scoresheet, join};
pub use net::{Address, AddressError};
pub use plansza_host::Budget;
pub use summary::{JoinedGame, RefereedGame, ServerAddresses};
#[cfg(not(target_arch = "wasm32"))]
pub use {
    check::{CheckOptions, Finding, Mark, Marks, Verdict, check},
    engine::{CommandError, EngineCommand},
    function::PlayerFunction,
    manchester::{AgentError, AgentOptions, manchester_game, run_agent},
    opponent::{Opponent, OpponentError, OpponentOptions},
    protocol::{Protocol, UnknownProtocol},
    rating::{Elo, EloScale, Hypothesis, Pairs, Sprt, SprtError},
    server::{ListenError, Server, ServerError, ServerEvent, ServerOptions, listen_address},
    submissions::{Submission, SubmissionOptions, submissions},
    tournament::{
        Engine, Entrant, FileError, Format, GameReport, GameResult, OpenTournament, Opening,
        Openings, Results, ScheduledGame, Score, Tournament, TournamentError, TournamentEvent,
        TournamentLoadError,
    },
};

/// The TCP port of the Kalah Game Protocol.
pub const DEFAULT_PORT: u16 = 2671;
