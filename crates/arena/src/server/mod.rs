//! A server that pairs clients as they arrive and referees their games.
//!
//! ```text
//! listener ──▶ greeting ──▶ lobby ──▶ game ──▶ archive (a file for each game)
//!                             ▲         │
//!                             └─ ping ◀─┘
//! ```
//!
//! Each client is owned by one task at a time, and games share nothing. The disk and the caller's
//! callback work on other threads than the games, so neither can hold up a move.

mod address;
mod archive;
mod event;
mod listener;
mod pairing;
mod site;

use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use plansza_host::{Budget, files};
use plansza_kalah::Game;
use tokio::runtime::Runtime;
use tokio::sync::mpsc;

pub use address::{ListenError, listen_address};
use archive::Archive;
pub use event::ServerEvent;
use listener::ListeningSocket;
use site::Site;

use crate::{Address, DEFAULT_PORT, OnTimeout, ServerAddresses, TimeControl, runtime, stop};

/// How many events may wait for a slow callback.
const EVENT_BACKLOG: usize = 4096;
/// The threads that write records. More would only take the processor from the games.
const SAVING_THREADS: usize = 2;

/// About the most that one connection's buffers, queued lines and game take.
const BYTES_A_CONNECTION: u64 = 256 << 10;
/// A connection takes a socket, and its game some files while it is saved.
const HANDLES_A_CONNECTION: u64 = 4;

/// What a [`Server`] plays, and where.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ServerOptions {
    /// Where to listen for TCP; by default 127.0.0.1:2671. Port 0 takes any free port.
    pub listen: SocketAddr,
    /// Where to listen for WebSocket, if anywhere.
    pub websocket: Option<SocketAddr>,
    /// The sites whose pages may connect to that, such as `https://example.edu`, or `*` for all.
    /// Programs, and pages from this machine, always may.
    pub origins: Vec<String>,
    /// The folder of a site that `web/build` has made. It is served on the port for WebSocket, if
    /// there is one.
    pub site: Option<PathBuf>,
    /// The game from which every pairing starts.
    pub game: Game,
    /// Each player's time; by default 30 s a move.
    pub time: TimeControl,
    /// How long after that a first legal move still counts; by default not at all.
    pub margin: Duration,
    /// What happens when it runs out.
    pub on_timeout: OnTimeout,
    /// The seed of moves made at random.
    pub seed: u64,
    /// Stop after this many games.
    pub games: Option<u64>,
    /// The folder that gets each game's record, move by move.
    pub records: Option<PathBuf>,
    /// Whether each record there gets a transcript of the protocol beside it.
    pub transcripts: bool,
    /// The most clients at once; by default 1,024.
    pub connections: usize,
    /// How long a client may take to choose its mode or answer a ping; by default 20 s.
    pub patience: Duration,
    /// Stops the server, and hears of each game that ends. Its threads run the games, and its
    /// memory admits one connection for every 256 KiB, but two at least.
    pub budget: Budget,
}

impl Default for ServerOptions {
    fn default() -> Self {
        Self {
            listen: ([127, 0, 0, 1], DEFAULT_PORT).into(),
            websocket: None,
            origins: Vec::new(),
            site: None,
            margin: Duration::ZERO,
            transcripts: false,
            game: Game::default(),
            time: TimeControl::default(),
            on_timeout: OnTimeout::default(),
            seed: 0,
            games: None,
            records: None,
            connections: 1024,
            patience: Duration::from_secs(20),
            budget: Budget::default(),
        }
    }
}

impl From<Budget> for ServerOptions {
    fn from(budget: Budget) -> Self {
        Self { budget, ..Self::default() }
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
    /// A file of the site cannot be read.
    #[error("cannot serve the site, which `web/build` makes: {}", .0.display())]
    Site(PathBuf, #[source] io::Error),
}

/// A referee for clients of the Kalah Game Protocol. See the [crate's example](crate).
#[derive(Debug)]
pub struct Server {
    options: ServerOptions,
    listener: ListeningSocket,
    websocket_listener: Option<ListeningSocket>,
    archive: Option<Archive>,
    runtime: Runtime,
}

impl Server {
    /// Starts to listen, and raises the process's limit on open files to fit the connections.
    /// Clients that connect from now on are served once [`Self::run`] is called.
    ///
    /// # Errors
    /// If an address, the site or the folder for records cannot be used, or the game is already over.
    pub fn bind(mut options: ServerOptions) -> Result<Self, ServerError> {
        if options.game.is_over() {
            return Err(ServerError::GameOver);
        }
        let affordable = (options.budget.memory() / BYTES_A_CONNECTION).max(2);
        options.connections = options.connections.min(affordable.try_into().unwrap_or(usize::MAX));
        // If the system allows fewer, the clients beyond that wait to be accepted.
        files::raise_open_limit((options.connections as u64).saturating_mul(HANDLES_A_CONNECTION));
        let runtime = runtime::within(&options.budget)
            .max_blocking_threads(SAVING_THREADS)
            .build()
            .map_err(|cause| ServerError::Listen(options.listen, cause))?;
        let site = options.site.as_deref().map(Site::read).transpose()?;
        let context = runtime.enter();
        let listener = ListeningSocket::tcp(options.listen)?;
        let websocket_listener = options
            .websocket
            .map(|address| ListeningSocket::websocket(address, site))
            .transpose()?;
        drop(context);
        let archive = options.records.as_deref().map(Archive::open).transpose()?;
        Ok(Self { options, listener, websocket_listener, archive, runtime })
    }

    /// The address bound for TCP.
    pub fn address(&self) -> SocketAddr {
        self.listener.address
    }

    /// The address bound for WebSocket.
    pub fn websocket_address(&self) -> Option<SocketAddr> {
        self.websocket_listener.as_ref().map(|listener| listener.address)
    }

    /// The bound addresses, as they are announced.
    pub fn addresses(&self) -> ServerAddresses {
        let websocket = self.websocket_address().map(|address| format!("ws://{address}/socket"));
        let site = self.websocket_address().filter(|_| self.options.site.is_some());
        let site = site.map(|address| format!("http://{address}/?join"));
        ServerAddresses { listening: self.address(), websocket, site }
    }

    /// The address at which a client on this machine reaches the server. It is one of loopback if
    /// the server listens on every network.
    pub fn local_address(&self) -> Address {
        Address::of_own_server(self.address())
    }

    /// Referees until the games are played. Raising `stop`, or stopping the budget of the options,
    /// ends it sooner and leaves games unfinished.
    ///
    /// `on_event` runs on the calling thread. If it falls thousands of events behind it misses
    /// some, but never a [`ServerEvent::Ended`].
    pub fn run(self, stop: &AtomicBool, mut on_event: impl FnMut(ServerEvent)) {
        self.run_dyn(stop, &mut on_event)
    }

    /// Not generic, so that it is compiled once, and here.
    fn run_dyn(self, stop: &AtomicBool, on_event: &mut dyn FnMut(ServerEvent)) {
        let Self { options, listener, websocket_listener, archive, runtime } = self;
        let budget = options.budget.clone();
        let games = options.games;
        let (events, mut inbox) = mpsc::channel(EVENT_BACKLOG);
        runtime.block_on(async {
            let listeners = [listener].into_iter().chain(websocket_listener);
            let closing = pairing::start(options, listeners, archive, events);
            // The channel closes when the last task has finished.
            let relay = async {
                let mut ended = 0_u64;
                while let Some(event) = inbox.recv().await {
                    if matches!(event, ServerEvent::Ended { .. }) {
                        ended += 1;
                        let share = games.map(|all| ended as f64 / all as f64);
                        budget.report(share, format_args!("games played: {ended}"));
                    }
                    on_event(event);
                }
            };
            let watch = async {
                stop::requested(stop, &budget).await;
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
