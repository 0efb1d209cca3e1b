//! The flags that several Kalah commands share.

use std::path::{Path, PathBuf};

use anyhow::{anyhow, ensure};
use clap::value_parser;
use plansza_host::{Budget, decode, files, parse_size};
use plansza_kalah::{
    Cache, Capture, EngineOptions, Game, HoleOrder, Position, Record, Rules, Side, WrittenBoard,
    WrittenLine,
};

use super::record_file;
use crate::terminal::{note, warn};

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
    /// Start from a board, or a file with one: '<pits,South's store,North's store,South's row,
    /// North's row>', our drawing, its rows of numbers, or a list of all its holes
    #[arg(long, value_name = "BOARD", conflicts_with_all = ["pits", "seeds"], value_parser = parse_board)]
    pub position: Option<WrittenBoard>,
    /// The order of such a list: sowing, store-first, stores-last, north-first or reading
    #[arg(long)]
    order: Option<HoleOrder>,
    /// The side that moves first [default: south]
    #[arg(long, value_name = "SIDE")]
    pub to_move: Option<Side>,
    /// Whether a last seed captures only facing seeds (standard) or also facing none (empty)
    #[arg(long, value_name = "RULE", default_value_t)]
    pub capture: Capture,
    /// Let the second player answer the first turn by swapping sides
    #[arg(long)]
    pub pie: bool,
}

impl GameFlags {
    /// The game before its first move. Anything doubtful in how its board was read is told.
    pub fn game(&self) -> Game {
        let Some(board) = &self.position else {
            let start = Position::start(self.pits.into(), self.seeds);
            return self.game_on(&start.expect("the flags keep to the limits").into());
        };
        let game = self.game_on(board);
        if let Some(usual) = board.usual_order().filter(|_| self.order.is_none()) {
            note(format!(
                "read as {}: {}; --order names another",
                usual.description(),
                game.start()
            ));
        }
        board.doubt().into_iter().for_each(warn);
        game
    }

    /// The game that starts from `board`, under these rules.
    pub fn game_on(&self, board: &WrittenBoard) -> Game {
        let rules = Rules::default().with_capture(self.capture).with_pie(self.pie);
        board.game(self.order, self.to_move.unwrap_or(Side::South), rules)
    }
}

fn parse_board(text: &str) -> anyhow::Result<WrittenBoard> {
    /// Larger than the limit of a board's text in any encoding.
    const LARGEST_FILE: u64 = 64 << 10;

    let error = match text.parse() {
        Ok(board) => return Ok(board),
        Err(error) => error,
    };
    let Some(file) = files::info(Path::new(text)) else { return Err(anyhow!(error)) };
    ensure!(file.is_file && file.bytes <= LARGEST_FILE, "this is not a small file of text");
    let text = decode(files::read(&file.path)?);
    plansza_host::NotText::check(&text)?;
    Ok(text.parse()?)
}

/// Where to go back to in a record.
#[derive(clap::Args)]
pub struct MoveNumberFlag {
    /// Go back in the record to just before this move, as `review` numbers them
    #[arg(long, value_name = "MOVE", requires = "recorded")]
    at: Option<usize>,
}

impl MoveNumberFlag {
    pub fn is_given(&self) -> bool {
        self.at.is_some()
    }

    /// Reads a record, and makes the moves from this one on a variation.
    pub fn read(&self, path: &Path) -> anyhow::Result<Record> {
        let mut record = record_file::read(path)?;
        if let Some(number) = self.at {
            let last = record.game().history().len() + 1;
            ensure!(
                (1..=last).contains(&number),
                "for {}, --at is from 1 to {last}",
                path.display()
            );
            record.branch(number - 1);
        }
        Ok(record)
    }
}

/// Which position to study: a game, and the moves already played in it.
#[derive(clap::Args)]
pub struct StudyFlags {
    #[command(flatten)]
    pub game: GameFlags,
    /// Take the game, as far as it went, from a record
    #[arg(long, value_name = "RECORD", conflicts_with = "GameFlags", group = "recorded")]
    from: Option<PathBuf>,
    #[command(flatten)]
    at: MoveNumberFlag,
    /// Play these moves first, such as 3,6,swap or '3-6 2'
    #[arg(long, value_name = "MOVES")]
    moves: Vec<WrittenLine>,
}

impl StudyFlags {
    /// The game at that position.
    pub fn game(&self) -> anyhow::Result<Game> {
        let start = match &self.from {
            Some(path) => self.at.read(path)?.game().clone(),
            None => self.game.game(),
        };
        let known = start.history().len();
        let mut game = start.clone();
        for line in &self.moves {
            let earlier = game.history().len() - known;
            game = line.played_from(&game).map_err(|error| {
                let number = earlier + error.number;
                anyhow!(error).context(format!("cannot play move {number} of --moves"))
            })?;
        }
        let pits = start.start().pits();
        if self.moves.iter().any(|line| line.counts_round(pits)) {
            let moves: Vec<_> =
                game.history()[known..].iter().map(|played| played.choice).collect();
            let ours = start.turns(&moves).join(" ");
            note(format!("with North's pits from {} on, those moves are our `{ours}`", pits + 2));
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
