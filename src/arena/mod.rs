//! The `plansza kalah` commands that involve other programs.

use std::process::ExitCode;

/// The referee, its clients, and tournaments.
#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {}
    }
}
