//! `plansza kalah`: one module for each command, and the pieces that they share.

mod analysis;
mod analyze;
mod console;
pub mod drawing;
pub mod flags;
mod perft;
mod play;
mod record_file;
mod review;
mod seat;
mod solve;
mod stream;
mod tables;
mod train;
pub mod typed_line;

use std::process::ExitCode;

use crate::terminal::{INTERRUPTED, warn, was_interrupted};

// The commands that need no network. A doc comment would replace the description of `kalah`.
#[derive(clap::Subcommand)]
pub enum KalahCommand {
    Play(play::Play),
    Solve(solve::Solve),
    Analyze(analyze::Analyze),
    Review(review::ReviewFlags),
    Train(train::Train),
    Perft(perft::Perft),
    Tables(tables::Tables),
}

impl KalahCommand {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let outcome = match self {
            Self::Play(command) => command.run(),
            Self::Solve(command) => command.run(),
            Self::Analyze(command) => command.run(),
            Self::Review(command) => command.run(),
            Self::Train(command) => command.run(),
            Self::Perft(command) => command.run(),
            Self::Tables(command) => command.run(),
        };
        if !was_interrupted() {
            return outcome.map(|()| ExitCode::SUCCESS);
        }
        // What was reached has been printed, and the error only says how far that is.
        if let Err(shortfall) = outcome {
            warn(format!("{shortfall:#}"));
        }
        Ok(INTERRUPTED.into())
    }
}
