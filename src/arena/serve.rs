//! `plansza kalah serve`.

use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::ensure;
use plansza_arena::{
    OnTimeout, RefereedGame, Server, ServerEvent, ServerOptions, TimeControl, listen_address,
};
use plansza_host::{parse_duration, printable};
use plansza_kalah::{Record, Seat, Side};

use super::output::EventOutput;
use super::{interruptible, parse_games};
use crate::kalah::drawing::draw_board;
use crate::kalah::flags::GameFlags;

use crate::terminal::{BudgetFlags, say, warn};

const SITE_ADDRESS: ([u8; 4], u16) = ([127, 0, 0, 1], 8080);

/// Referee games between clients of the Kalah Game Protocol
///
/// Clients are paired as they arrive, the first as South, and stay for further games. An illegal
/// move is ignored while the clock runs on. A client that runs out of time or disconnects loses.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("pages").multiple(true))]
#[command(after_help = "\
Examples:
  plansza kalah serve --games 1
  plansza kalah serve --pits 8 --seeds 8 --time 5s --listen 0.0.0.0:2671 --websocket 0.0.0.0:8080
  plansza kalah serve --site target/web")]
pub struct Serve {
    /// Where to listen for TCP; port 0 takes any free port
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:2671")]
    #[arg(value_parser = listen_address)]
    listen: SocketAddr,
    /// Also listen for WebSocket, such as on 127.0.0.1:8080
    #[arg(long, value_name = "ADDRESS", value_parser = listen_address, group = "pages")]
    websocket: Option<SocketAddr>,
    /// Serve the web site in this folder there too; the address is then 127.0.0.1:8080 by default
    #[arg(long, value_name = "FOLDER", group = "pages")]
    site: Option<PathBuf>,
    /// Let the pages of this site connect to it, such as https://example.edu, or * for any
    #[arg(long, value_name = "ORIGIN", requires = "pages")]
    allow_origin: Vec<String>,
    /// The time for each move
    #[arg(long, value_name = "T", default_value = "30s", value_parser = parse_duration)]
    time: Duration,
    /// The time for all of a player's moves together, instead; 5s+0.1s adds to it after each
    #[arg(long, value_name = "T", value_parser = TimeControl::of_game, conflicts_with = "time")]
    game_time: Option<TimeControl>,
    /// How long after its time a player's first legal move still counts
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    margin: Option<Duration>,
    /// With no legal move in time, the player loses (lose) or gets a random move (random)
    #[arg(long, value_name = "WHAT", default_value_t)]
    on_timeout: OnTimeout,
    /// The seed of those random moves
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Exit after this many games
    #[arg(long, value_name = "N", value_parser = parse_games)]
    games: Option<u32>,
    /// The folder in which each game is recorded as it is played
    #[arg(long, value_name = "FOLDER", default_value = "kalah-games")]
    records: PathBuf,
    /// Keep no records
    #[arg(long, conflicts_with_all = ["records", "transcripts"])]
    no_records: bool,
    /// Keep every line of each game's protocol too, with its time, beside the record
    #[arg(long)]
    transcripts: bool,
    /// Show only the results
    #[arg(short, long)]
    quiet: bool,
    /// Print the address, and then each result, as a line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: BudgetFlags,
    #[command(flatten)]
    game: GameFlags,
}

impl Serve {
    pub fn run(self) -> anyhow::Result<()> {
        let budget = interruptible(self.limits.budget());
        let mut options = ServerOptions::from(budget.clone());
        options.listen = self.listen;
        options.websocket = self.websocket.or(self.site.as_ref().map(|_| SITE_ADDRESS.into()));
        options.site.clone_from(&self.site);
        options.game = self.game.game();
        options.time = self.game_time.unwrap_or(TimeControl::PerMove(self.time));
        options.margin = self.margin.unwrap_or_default();
        options.origins.clone_from(&self.allow_origin);
        options.transcripts = self.transcripts;
        options.on_timeout = self.on_timeout;
        options.seed = self.seed;
        options.games = self.games.map(u64::from);
        options.records = (!self.no_records).then(|| self.records.clone());
        let time = options.time;
        let server = Server::bind(options)?;

        let addresses = server.addresses();
        if self.json {
            say!("{}", serde_json::to_string(&addresses)?)?;
        } else {
            let also = addresses.websocket.map(|url| format!(" and {url}")).unwrap_or_default();
            say!("Listening on {}{also}, with {time}.", server.address())?;
            say!("To play: plansza kalah join {} --player human", server.address())?;
            if let Some(page) = addresses.site {
                say!("Or in a browser: {}", page.replace("0.0.0.0", "THIS-MACHINE"))?;
            }
        }

        let mut console = ServerConsole { flags: &self, running: 0, unsaved: 0 };
        let mut output = EventOutput::new(&budget);
        server.run(budget.stop_flag(), |event| output.note(console.show(event)));
        output.outcome()?;
        ensure!(console.unsaved == 0, "the records of {} games were not saved", console.unsaved);
        Ok(())
    }
}

struct ServerConsole<'a> {
    flags: &'a Serve,
    running: usize,
    unsaved: u64,
}

impl ServerConsole<'_> {
    fn show(&mut self, event: ServerEvent) -> io::Result<()> {
        match event {
            ServerEvent::Ended { game, record, detail, file, .. } => {
                self.running = self.running.saturating_sub(1);
                let file = file.transpose().unwrap_or_else(|cause| {
                    self.unsaved += 1;
                    warn(format!("cannot save the record of game {game}: {cause}"));
                    None
                });
                self.show_result(&record, RefereedGame::new(game, &record, detail, file.as_deref()))
            }
            _ if self.flags.json || self.flags.quiet => Ok(()),
            ServerEvent::Joined { name, peer, .. } => say!("{name} joins from {peer}."),
            ServerEvent::Left { name, why, .. } => say!("{name} {why}."),
            ServerEvent::Started { game, record, .. } => {
                self.running += 1;
                let [south, north] = Seat::BOTH.map(|seat| record.name(seat));
                say!("Game {game}: {south} is South and {north} is North.")?;
                self.show_board(&record)
            }
            ServerEvent::Moved { game, record, clocks, .. } => {
                let mut moves = record.game().history().iter().zip(record.notes());
                let Some((played, note)) = moves.next_back() else { return Ok(()) };
                let spent = note.time.unwrap_or_default().as_secs_f64();
                let clock = match clocks[played.seat as usize] {
                    TimeControl::PerMove(time) => format!("{spent:.2}s of {time:?}"),
                    clock => format!("{spent:.2}s, {:.1}s left", clock.time().as_secs_f64()),
                };
                let random = if note.random { ", so at random" } else { "" };
                let comment = note.comment.as_ref().map(|comment| format!(" \"{comment}\""));
                let comment = comment.unwrap_or_default();
                say!("Game {game} [{clock}{random}] {played}{comment}")?;
                self.show_board(&record)
            }
            ServerEvent::Ignored { game, side, why, .. } => {
                say!("Game {game}: a move by {side} is ignored: {why}.")
            }
            _ => Ok(()),
        }
    }

    /// The boards of many games at once could not be told apart.
    fn show_board(&self, record: &Record) -> io::Result<()> {
        const MOST_BOARDS: usize = 2;
        if self.running > MOST_BOARDS {
            return Ok(());
        }
        say!("{}\n", draw_board(record.game(), Side::South))
    }

    fn show_result(&self, record: &Record, result: RefereedGame) -> io::Result<()> {
        if self.flags.json {
            return say!("{}", serde_json::to_string(&result)?);
        }
        let RefereedGame { game, detail, record: file, .. } = result;
        let detail = detail.map(|detail| format!(" ({detail}.)")).unwrap_or_default();
        let file = file.map(|file| format!(" Saved as {}", printable(&file))).unwrap_or_default();
        say!("Game {game}: {}{detail}{file}", record.summary())
    }
}
