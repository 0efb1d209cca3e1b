//! The `plansza kalah` commands that involve other programs.

mod agent;
mod audience;
mod check;
mod join;
mod prompt;
mod serve;
mod tournament;
mod typed_game;

use std::process::ExitCode;

/// The referee, its clients, and tournaments.
#[derive(clap::Subcommand)]
pub enum Command {
    Serve(serve::Serve),
    Join(join::Join),
    Agent(agent::Agent),
    Tournament(tournament::Flags),
    Check(check::Check),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Serve(serve) => serve.run(),
            Self::Join(join) => join.run(),
            Self::Agent(agent) => agent.run(),
            Self::Tournament(tournament) => return tournament.run(),
            Self::Check(check) => return check.run(),
        }
        .map(|()| ExitCode::SUCCESS)
    }
}

/// Reads a number of games, in any spelling of a count.
fn parse_games(text: &str) -> anyhow::Result<u32> {
    let games = u32::try_from(plansza_host::parse_count(text)?).ok().filter(|&games| games > 0);
    games.ok_or_else(|| anyhow::anyhow!("expected from 1 to {} games", u32::MAX))
}
