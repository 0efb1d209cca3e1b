//! Estimates the nodes of a proof by sampling, without making it.
//!
//! `estimate POSITION MEMORY NODES` builds the tables that a long proof would have within MEMORY,
//! and then spends about NODES on samples.

use std::error::Error;

use plansza_host::{Budget, parse_size};
use plansza_kalah::{Engine, EngineOptions, Game, Limits, Rules, Scope};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [position, memory, nodes] = &arguments[..] else {
        return Err("usage: estimate POSITION MEMORY NODES".into());
    };
    let game = Game::new(position.parse()?, Rules::default());
    let budget = Budget::default().with_memory(parse_size(memory)?);
    let mut engine = Engine::new(EngineOptions::from(&budget));
    let limits = Limits::default();

    let plan = engine.plan(&game, Scope::BestMove);
    engine.prepare(&game, 0, &limits);
    let estimate = engine.nodes_left(&plan, nodes.parse::<f64>()? as u64, &limits);
    let guess = plan.analysis().value.estimate;
    println!("about {:.2e} nodes, if the value is {guess:+}", estimate.ok_or("no sample")?);
    Ok(())
}
