//! `plansza kalah`.

pub mod drawing;
pub mod entry;
pub mod flags;
pub mod narration;

use std::process::ExitCode;

/// The commands that need no network.
#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {}
    }
}
