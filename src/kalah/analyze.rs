//! `plansza kalah analyze`.

use std::time::Duration;

use clap::value_parser;
use plansza_host::parse_duration;
use plansza_kalah::{Engine, Limits, Scope};

use super::flags::{EngineFlags, StudyFlags};
use super::{findings, tree};
use crate::terminal::{interrupt_flag, say};

/// Show what every move is worth, and the decision tree
///
/// A value is the final store difference for the player to move: exact where the time was enough
/// for a proof, and otherwise an estimate marked with ~.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  plansza kalah analyze --moves 3,6 --time 5s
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
    #[arg(long, value_name = "DEPTH", value_parser = value_parser!(u32).range(1..=100))]
    tree: Option<u32>,
    /// Print only the tree, for Graphviz
    #[arg(long, visible_alias = "graphviz", requires = "tree", conflicts_with = "json")]
    dot: bool,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    study: StudyFlags,
    #[command(flatten)]
    engine: EngineFlags,
}

impl Analyze {
    pub fn run(self) -> anyhow::Result<()> {
        let (game, scope) = (self.study.game()?, Scope::EveryMove);
        let limits = self.depth.map_or(Limits::time(self.time), Limits::depth);
        let limits = limits.with_stop(interrupt_flag());
        let mut engine = Engine::new(self.engine.options());
        let (analysis, branches) = match self.tree {
            Some(depth) => engine.tree(&game, depth, &limits)?,
            None => (findings::search(&mut engine, &game, scope, &limits), Vec::new()),
        };
        if self.dot {
            say!("{}", tree::graphviz(&game, &branches))?;
        } else if self.json {
            let mut object = findings::analysis_json(&analysis, scope);
            if self.tree.is_some() {
                object["tree"] = tree::json(&game, &branches);
            }
            say!("{object}")?;
        } else {
            findings::print(&game, &analysis, scope)?;
            if self.tree.is_some() {
                say!("\n{}", tree::text(&game, &branches))?;
            }
        }
        Ok(())
    }
}
