//! Kalah between programs: a referee, clients for two protocols, tournaments and ratings.
//!
//! - [`Server`] referees clients of the Kalah Game Protocol (KGP), and [`join`] is such a client.
//! - [`run_agent`] plays for a referee of the Manchester protocol.
//! - [`Tournament`] plays built-in levels and commands of either protocol against each other;
//!   [`Pairs`] and [`Sprt`] rate them.
//! - [`check`] tells what a client gets wrong.
//!
//! Each of these blocks until it is done. Those that run long take a stop flag, and report through
//! a callback on the calling thread.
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
//! let (stop, mut endings) = (AtomicBool::new(false), Vec::new());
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

mod check;
mod clock;
mod engine;
mod kgp;
mod manchester;
mod net;
mod process;
mod protocol;
mod quote;
mod rating;
mod referee;
mod server;
mod stop;
mod thinker;
mod tournament;

pub use check::{CheckOptions, Finding, Verdict, check};
pub use clock::{OnTimeout, TimeControl, UnknownOnTimeout};
pub use engine::{CommandError, EngineCommand};
pub use kgp::{ClientEvent, JoinError, JoinOptions, Reply, join};
pub use manchester::{AgentError, AgentOptions, manchester_game, run_agent};
pub use net::{Address, AddressError};
pub use protocol::{Protocol, UnknownProtocol};
pub use rating::{Elo, Hypothesis, Pairs, Sprt, SprtError};
pub use server::{ListenError, Server, ServerError, ServerEvent, ServerOptions, listen_address};
pub use tournament::{
    Engine, Entrant, FileError, Format, GameResult, Results, Score, Tournament, TournamentError,
    TournamentEvent,
};

/// The TCP port of the Kalah Game Protocol.
pub const DEFAULT_PORT: u16 = 2671;
