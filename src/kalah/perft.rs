//! `plansza kalah perft`.

use std::time::Instant;

use clap::value_parser;
use serde_json::json;

use super::flags::StudyFlags;
use crate::terminal::say;

/// Count the sequences of moves of one length, to compare rules with another program
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  plansza kalah perft --pits 6 --seeds 4 --depth 10")]
pub struct Perft {
    /// The number of moves, each sowing or swap being one
    #[arg(long, value_parser = value_parser!(u32).range(..=1000))]
    depth: u32,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    study: StudyFlags,
}

impl Perft {
    pub fn run(self) -> anyhow::Result<()> {
        let (game, started) = (self.study.game()?, Instant::now());
        let nodes = plansza_kalah::perft(&game, self.depth);
        if self.json {
            let seconds = started.elapsed().as_secs_f64();
            say!("{}", json!({ "nodes": nodes, "depth": self.depth, "seconds": seconds }))?;
        } else {
            say!("{nodes}")?;
        }
        Ok(())
    }
}
