//! `plansza kalah solve`.

use std::time::Duration;

use anyhow::ensure;
use plansza_host::parse_duration;
use plansza_kalah::{Engine, Limits, Scope};

use super::analysis::print_analysis;
use super::flags::{SearchFlags, StudyFlags};
use crate::terminal::{say, supervise};

/// Prove the exact value of a game, with a best move and a line of perfect play
///
/// The value is the final store difference for the player to move. If the search ends early, it
/// prints the bounds proven so far and exits with status 1 after --time, or 130 after Ctrl-C.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  plansza kalah solve --pits 6 --seeds 4
  plansza kalah solve --seeds 3 --capture empty --moves 4 --all")]
pub struct Solve {
    /// Prove the value of every move
    #[arg(long)]
    all: bool,
    /// Give up after this long, such as 30s or 5min
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    time: Option<Duration>,
    /// Search without endgame tables
    #[arg(long)]
    no_tables: bool,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    study: StudyFlags,
    #[command(flatten)]
    engine: SearchFlags,
}

impl Solve {
    pub fn run(self) -> anyhow::Result<()> {
        let game = self.study.game()?;
        let scope = if self.all { Scope::EveryMove } else { Scope::BestMove };
        let mut limits = Limits::default();
        limits.time = self.time;
        let mut options = self.engine.options();
        options.tables = !self.no_tables;
        // The engine outlives the printing, so that the answer does not wait for the cache.
        let mut engine = Engine::new(options);
        let analysis = supervise(&self.engine.budget(), |budget| {
            engine.analyze(&game, scope, &limits.with_budget(budget))
        });
        if self.json {
            say!("{}", serde_json::to_string(&analysis)?)?;
        } else {
            print_analysis(&game, &analysis)?;
        }
        ensure!(
            analysis.is_proven(),
            "the search stopped before its proof was complete; the bounds given are proven"
        );
        Ok(())
    }
}
