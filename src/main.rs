//! The `plansza` command: it reads flags, calls a library and prints.

mod arena;
mod kalah;
mod life;
mod simulation;
mod terminal;
mod wire;

use std::process::ExitCode;

use clap::Parser;

/// A workbench for Conway's Life, Wireworld and Kalah
#[derive(Parser)]
#[command(version, max_term_width = 100)]
enum Game {
    /// Run, convert and identify patterns of Life and its relatives
    #[command(subcommand)]
    Life(Box<life::Command>),
    /// Run, probe and test Wireworld circuits
    #[command(subcommand)]
    Wire(Box<wire::Command>),
    /// Play, solve and study Kalah
    #[command(subcommand)]
    Kalah(Box<Kalah>),
}

#[derive(clap::Subcommand)]
enum Kalah {
    #[command(flatten)]
    Alone(kalah::Command),
    #[command(flatten)]
    Arena(arena::Command),
}

fn main() -> ExitCode {
    let outcome = match Game::parse() {
        Game::Life(command) => command.run(),
        Game::Wire(command) => command.run(),
        Game::Kalah(command) => match *command {
            Kalah::Alone(command) => command.run(),
            Kalah::Arena(command) => command.run(),
        },
    };
    outcome.unwrap_or_else(|error| terminal::report(&error))
}
