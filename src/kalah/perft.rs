//! `plansza kalah perft`.

use clap::value_parser;
use plansza_kalah::perft_within;

use super::flags::StudyFlags;
use crate::terminal::{BudgetFlags, say, supervise};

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
    limits: BudgetFlags,
    #[command(flatten)]
    study: StudyFlags,
}

impl Perft {
    pub fn run(self) -> anyhow::Result<()> {
        let game = self.study.game()?;
        let count =
            supervise(&self.limits.budget(), |budget| perft_within(&game, self.depth, &budget))?;
        if self.json {
            say!("{}", serde_json::to_string(&count)?)?;
        } else {
            say!("{}", count.nodes)?;
        }
        Ok(())
    }
}
