//! The flags that several Kalah commands share.

use std::fmt;
use std::str::FromStr;

use clap::value_parser;
use plansza_kalah::{Capture, Game, Level, Position, Rules};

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

/// Who makes one side's moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Player {
    Human,
    Computer(Level),
}

impl FromStr for Player {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.eq_ignore_ascii_case("human") {
            return Ok(Self::Human);
        }
        text.parse().map(Self::Computer).map_err(|unknown| format!("{unknown}, or human"))
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Human => f.pad("human"),
            Self::Computer(level) => level.fmt(f),
        }
    }
}
