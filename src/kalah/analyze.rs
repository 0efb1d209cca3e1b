//! `plansza kalah analyze`.

use std::time::Duration;

use clap::value_parser;
use plansza_host::parse_duration;
use plansza_kalah::{Engine, Limits, Scope};

use super::analysis::print_analysis;
use super::flags::{SearchFlags, StudyFlags};
use super::stream::{self, StreamFlags, StreamQuery};
use crate::terminal::{print_long, print_long_json, say, supervise};

/// Show what every move is worth, and the decision tree
///
/// A value is the final store difference for the player to move: exact where the time was enough
/// for a proof, and otherwise an estimate marked with ~.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  plansza kalah analyze --moves 3,6 --time 5s
  plansza kalah analyze --from game.kalah --at 12
  plansza kalah analyze --pits 3 --seeds 2 --tree 3
  plansza kalah analyze --tree 2 --dot | dot -Tsvg > tree.svg")]
pub struct Analyze {
    /// How long to think; a tree takes as long again
    #[arg(long, value_name = "T", default_value = "1s", value_parser = parse_duration)]
    time: Duration,
    /// Look this many moves ahead instead, however long that takes
    #[arg(long, value_name = "D", conflicts_with = "time", value_parser = value_parser!(u32).range(1..=60))]
    depth: Option<u32>,
    /// Also show the tree of the next DEPTH moves, with the stores at each node
    #[arg(long, value_name = "DEPTH", conflicts_with = "positions", value_parser = value_parser!(u32).range(1..=100))]
    tree: Option<u32>,
    /// Print only the tree, for Graphviz
    #[arg(long, visible_alias = "graphviz", requires = "tree", conflicts_with = "json")]
    dot: bool,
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

impl Analyze {
    pub fn run(self) -> anyhow::Result<()> {
        let limits = self.depth.map_or(Limits::time(self.time), Limits::depth);
        if let Some(path) = &self.stream.positions {
            let game = &self.study.game;
            let query = StreamQuery { game, scope: Scope::EveryMove, limits, needs_proof: false };
            return stream::answer_all(path, query, self.engine.options());
        }
        let game = self.study.game()?;
        let mut engine = Engine::new(self.engine.options());
        let Some(depth) = self.tree else {
            let analysis = supervise(&self.engine.budget(), |budget| {
                engine.analyze(&game, Scope::EveryMove, &limits.with_budget(budget))
            });
            if self.json {
                say!("{}", serde_json::to_string(&analysis)?)?;
            } else {
                print_analysis(&game, &analysis)?;
            }
            return Ok(());
        };

        let tree = supervise(&self.engine.budget(), |budget| {
            engine.decision_tree(&game, depth, &limits.with_budget(budget))
        })?;
        if self.dot {
            print_long(|out| writeln!(out, "{}", tree.display_graphviz()))?;
        } else if self.json {
            print_long_json(&tree)?;
        } else {
            print_analysis(&game, &tree.analysis)?;
            print_long(|out| writeln!(out, "\n{tree}"))?;
        }
        Ok(())
    }
}
