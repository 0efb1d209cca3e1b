//! `plansza kalah`.

use std::process::ExitCode;

/// The commands that need no network.
#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {}
    }
}
