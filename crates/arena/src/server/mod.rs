//! A server that pairs clients as they arrive and referees their games.
//!
//! ```text
//! door ──▶ greeting ──▶ lobby ──▶ table ──▶ archive (a file for each game)
//!                         ▲         │
//!                         └─ ping ◀─┘
//! ```
//!
//! Each client is owned by one task at a time, and games share nothing. The disk and the caller's
//! callback work on other threads than the games, so neither can hold up a move.

mod archive;
mod door;
mod event;
mod hall;
mod listen;

use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use plansza_kalah::Game;
use tokio::runtime::Runtime;
use tokio::sync::mpsc;

use archive::Archive;
use door::Door;
pub use event::ServerEvent;
pub use listen::{ListenError, listen_address};

use crate::{DEFAULT_PORT, OnTimeout, TimeControl, stop};

/// How many events may wait for a slow callback.
const EVENT_BACKLOG: usize = 4096;
/// The threads that write records. More would only take the processor from the games.
const SCRIBES: usize = 2;

/// What a [`Server`] plays, and where.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ServerOptions {
    /// Where to listen for TCP; by default 127.0.0.1:2671. Port 0 takes any free port.
    pub listen: SocketAddr,
    /// Where to listen for WebSocket, if anywhere.
    pub websocket: Option<SocketAddr>,
    /// The game from which every pairing starts.
    pub game: Game,
    /// Each player's time; by default 30 s a move.
    pub time: TimeControl,
    /// What happens when it runs out.
    pub on_timeout: OnTimeout,
    /// The seed of moves made at random.
    pub seed: u64,
    /// Stop after this many games.
    pub games: Option<u64>,
    /// The folder that gets each game's record, move by move.
    pub records: Option<PathBuf>,
    /// The most clients at once; by default 1,024.
    pub connections: usize,
    /// How long a client may take to choose its mode or answer a ping; by default 20 s.
    pub patience: Duration,
}

impl Default for ServerOptions {
    fn default() -> Self {
        Self {
            listen: ([127, 0, 0, 1], DEFAULT_PORT).into(),
            websocket: None,
            game: Game::default(),
            time: TimeControl::default(),
            on_timeout: OnTimeout::default(),
            seed: 0,
            games: None,
            records: None,
            connections: 1024,
            patience: Duration::from_secs(20),
        }
    }
}

/// Why a server could not start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ServerError {
    /// The address is taken or not ours.
    #[error("cannot listen on {0}")]
    Listen(SocketAddr, #[source] io::Error),
    /// The folder for records cannot be made or read.
    #[error("cannot keep records in {}", .0.display())]
    Records(PathBuf, #[source] io::Error),
    /// There is nothing to play.
    #[error("the game is over before it starts; give each row a seed")]
    GameOver,
}

/// A referee for clients of the Kalah Game Protocol. See the [crate's example](crate).
pub struct Server {
    options: ServerOptions,
    door: Door,
    websocket_door: Option<Door>,
    archive: Option<Archive>,
    runtime: Runtime,
}

impl Server {
    /// Starts to listen, and raises the process's limit on open files to fit the connections.
    /// Clients that connect from now on are served once [`Self::run`] is called.
    ///
    /// # Errors
    /// If an address or the folder for records cannot be used, or the game is already over.
    pub fn bind(options: ServerOptions) -> Result<Self, ServerError> {
        if options.game.is_over() {
            return Err(ServerError::GameOver);
        }
        // With a lower limit, clients beyond it wait at the door.
        let _ = rlimit::increase_nofile_limit((options.connections as u64).saturating_mul(4));
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .max_blocking_threads(SCRIBES)
            .enable_all()
            .build()
            .map_err(|cause| ServerError::Listen(options.listen, cause))?;
        let context = runtime.enter();
        let door = Door::tcp(options.listen)?;
        let websocket_door = options.websocket.map(Door::websocket).transpose()?;
        drop(context);
        let archive = options.records.as_deref().map(Archive::open).transpose()?;
        Ok(Self { options, door, websocket_door, archive, runtime })
    }

    /// The address bound for TCP.
    pub fn address(&self) -> SocketAddr {
        self.door.address
    }

    /// The address bound for WebSocket.
    pub fn websocket_address(&self) -> Option<SocketAddr> {
        self.websocket_door.as_ref().map(|door| door.address)
    }

    /// Referees until the games are played or `stop` is raised, which leaves games unfinished.
    ///
    /// `on_event` runs on the calling thread. If it falls thousands of events behind it misses
    /// some, but never a [`ServerEvent::Ended`].
    pub fn run(self, stop: &AtomicBool, mut on_event: impl FnMut(ServerEvent)) {
        let Self { options, door, websocket_door, archive, runtime } = self;
        let (events, mut inbox) = mpsc::channel(EVENT_BACKLOG);
        runtime.block_on(async {
            let closing =
                hall::open(options, [door].into_iter().chain(websocket_door), archive, events);
            // The channel closes when the last task has finished.
            let relay = async {
                while let Some(event) = inbox.recv().await {
                    on_event(event);
                }
            };
            let watch = async {
                stop::raised(stop).await;
                closing.cancel();
                std::future::pending().await
            };
            tokio::select! {
                () = relay => {}
                () = watch => {}
            }
        });
    }
}
