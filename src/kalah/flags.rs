//! The flags that several Kalah commands share.

use std::path::PathBuf;

use anyhow::Context;
use clap::value_parser;
use plansza_host::{Budget, parse_size};
use plansza_kalah::{Cache, Capture, EngineOptions, Game, Move, Position, Rules};

use super::record_file;

/// Which game to play.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Game")]
pub struct GameFlags {
    /// Pits a side, 1 to 16
    #[arg(long, value_name = "N", default_value_t = 6)]
    #[arg(value_parser = value_parser!(u16).range(1..=Position::MAX_PITS as i64))]
    pub pits: u16,
    /// Seeds a pit at the start, 1 to 32
    #[arg(long, value_name = "N", default_value_t = 4)]
    #[arg(value_parser = value_parser!(u16).range(1..=i64::from(Position::MAX_SEEDS)))]
    pub seeds: u16,
    /// Start from '<pits,South's store,North's store,South's row,North's row>', South to move
    #[arg(long, conflicts_with_all = ["pits", "seeds"])]
    pub position: Option<Position>,
    /// Whether a last seed captures only facing seeds (standard) or also facing none (empty)
    #[arg(long, value_name = "RULE", default_value_t)]
    pub capture: Capture,
    /// Let the second player answer the first turn by swapping sides
    #[arg(long)]
    pub pie: bool,
}

impl GameFlags {
    /// The game before its first move.
    pub fn game(&self) -> Game {
        let start = self.position.unwrap_or_else(|| {
            Position::start(self.pits.into(), self.seeds).expect("the flags keep to the limits")
        });
        Game::new(start, Rules::default().with_capture(self.capture).with_pie(self.pie))
    }
}

/// Which position to study: a game, and the moves already played in it.
#[derive(clap::Args)]
pub struct StudyFlags {
    #[command(flatten)]
    game: GameFlags,
    /// Take the game, as far as it went, from a record
    #[arg(long, value_name = "RECORD", conflicts_with = "GameFlags")]
    from: Option<PathBuf>,
    /// Play these moves first, such as 3,6,swap
    #[arg(long, value_name = "MOVES", value_delimiter = ',')]
    moves: Vec<Move>,
}

impl StudyFlags {
    /// The game at that position.
    pub fn game(&self) -> anyhow::Result<Game> {
        let mut game = match &self.from {
            Some(path) => record_file::read(path)?.game().clone(),
            None => self.game.game(),
        };
        for (number, &choice) in (1..).zip(&self.moves) {
            game.play(choice).with_context(|| format!("cannot play move {number} of --moves"))?;
        }
        Ok(game)
    }
}

/// What the engine may use.
#[derive(clap::Args)]
#[command(next_help_heading = "Engine")]
pub struct SearchFlags {
    /// Threads that search [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// The most memory to take, such as 512M or 4GiB [default: half the machine's]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory)]
    memory: Option<u64>,
}

impl SearchFlags {
    /// The limits alone, to which `supervise` adds Ctrl-C and the progress bar.
    pub fn budget(&self) -> Budget {
        Budget::default().with_threads(self.threads.map(usize::from)).with_memory(self.memory)
    }

    /// An engine's options with all of that budget, and the usual cache.
    pub fn options(&self) -> EngineOptions {
        let mut options = EngineOptions::from(&self.budget());
        options.cache = Cache::default_folder();
        options
    }
}

fn parse_memory(text: &str) -> Result<u64, String> {
    const SMALLEST: u64 = 1 << 20;
    match parse_size(text).map_err(|error| error.to_string())? {
        ..SMALLEST => Err("the engine needs at least 1M".to_owned()),
        bytes => Ok(bytes),
    }
}
