//! The `plansza` command: it reads flags, calls a library and prints.

mod arena;
mod kalah;
mod life;
mod simulation;
mod terminal;
mod watch;
mod window;
mod wire;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

/// A workbench for Conway's Life, Wireworld and Kalah. Alone, it opens the window.
#[derive(Parser)]
#[command(
    version,
    max_term_width = 100,
    after_help = "Examples:
  plansza life watch gosper-glider-gun
  plansza life run gosper-glider-gun -g 2^40
  plansza wire trace xor --drive a=0011 --drive b=0101
  plansza kalah play"
)]
struct Plansza {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Open the window
    #[command(after_help = "Examples:\n  plansza gui\n  plansza gui acorn")]
    Gui {
        /// A pattern, a circuit or a game record; or a built-in pattern's or circuit's name
        file: Option<PathBuf>,
    },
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
    let outcome = match Plansza::parse().command {
        None => window::open_or_help(Plansza::command()),
        Some(Command::Gui { file }) => window::open(file),
        Some(Command::Life(command)) => command.run(),
        Some(Command::Wire(command)) => command.run(),
        Some(Command::Kalah(command)) => match *command {
            Kalah::Alone(command) => command.run(),
            Kalah::Arena(command) => command.run(),
        },
    };
    outcome.unwrap_or_else(|error| terminal::report(&error))
}
