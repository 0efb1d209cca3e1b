//! `plansza kalah solve`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::ensure;
use plansza_host::parse_duration;
use plansza_kalah::{Engine, Game, Limits, Scope};

use super::analysis::print_analysis;
use super::flags::{SearchFlags, StudyFlags};
use super::stream::{self, StreamFlags, StreamQuery};
use crate::terminal::{grouped, say, supervise, warn};

/// Prove the exact value of a game, with a best move and a line of perfect play
///
/// The value is the final store difference for the player to move. If the search ends early, it
/// prints the bounds proven so far and exits with status 1 after --time, or 130 after Ctrl-C.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  plansza kalah solve --pits 6 --seeds 4
  plansza kalah solve --seeds 3 --capture empty --moves 4 --all
  plansza kalah solve --seeds 5 --checkpoint six-five
  plansza kalah solve --positions endgames.txt")]
pub struct Solve {
    /// Prove the value of every move
    #[arg(long)]
    all: bool,
    /// Give up after this long, such as 30s or 5min
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    time: Option<Duration>,
    /// Keep the proof in this folder as it grows, and go on from what is there
    #[arg(long, value_name = "FOLDER", conflicts_with = "positions")]
    checkpoint: Option<PathBuf>,
    /// Use what earlier runs have proven and left in the cache
    #[arg(long)]
    recall: bool,
    /// Search without endgame tables
    #[arg(long)]
    no_tables: bool,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    stream: StreamFlags,
    #[command(flatten)]
    study: StudyFlags,
    #[command(flatten)]
    engine: SearchFlags,
}

impl Solve {
    pub fn run(self) -> anyhow::Result<()> {
        let scope = if self.all { Scope::EveryMove } else { Scope::BestMove };
        let mut limits = Limits::default();
        limits.time = self.time;
        let mut options = self.engine.options();
        options.tables = !self.no_tables;
        options.recall = self.recall;
        if let Some(path) = &self.stream.positions {
            let query = StreamQuery { game: &self.study.game, scope, limits, needs_proof: true };
            return stream::answer_all(path, query, options);
        }

        // The engine outlives the printing, so that the answer does not wait for the cache.
        let game = self.study.game()?;
        let mut engine = Engine::new(options);
        if let Some(folder) = &self.checkpoint {
            return self.prove_in(folder, &mut engine, &game, scope, limits);
        }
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

    fn prove_in(
        &self,
        folder: &Path,
        engine: &mut Engine,
        game: &Game,
        scope: Scope,
        limits: Limits,
    ) -> anyhow::Result<()> {
        let mut checkpoint = engine.checkpoint(folder, game, scope)?;
        if let damaged @ 1.. = checkpoint.damaged_lines() {
            warn(format!(
                "damaged answers in {}, which are asked again: {damaged}",
                folder.display()
            ));
        }
        let progress = supervise(&self.engine.budget(), |budget| {
            engine.prove(&mut checkpoint, &limits.with_budget(budget))
        })?;
        let is_proven = progress.analysis.is_proven();
        if self.json {
            say!("{}", serde_json::to_string(&progress)?)?;
        } else {
            print_analysis(game, &progress.analysis)?;
            let outlook =
                progress.outlook().filter(|_| !is_proven).map(|words| format!("; {words}"));
            let answers = grouped(progress.answers);
            say!("{answers} answers in {}{}", folder.display(), outlook.unwrap_or_default())?;
        }
        ensure!(is_proven, "the proof is not complete; the same command goes on with it");
        Ok(())
    }
}
