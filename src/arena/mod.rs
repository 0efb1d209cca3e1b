//! The `plansza kalah` commands that involve other programs.

mod agent;
mod check;
mod class;
mod join;
mod output;
mod prompt;
mod serve;
mod tournament;
mod typed_game;

use std::process::ExitCode;

use plansza_host::Budget;

use crate::terminal::interrupt_flag;

// The referee, its clients, and tournaments. A doc comment would replace the description of `kalah`.
#[derive(clap::Subcommand)]
pub enum ArenaCommand {
    Serve(serve::Serve),
    Join(join::Join),
    Agent(agent::Agent),
    Tournament(tournament::TournamentFlags),
    Check(check::Check),
}

impl ArenaCommand {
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

/// A budget that Ctrl-C stops. It shows no bar, which would break up the events that are printed.
fn interruptible(limits: Budget) -> Budget {
    limits.with_stop_flag(interrupt_flag())
}

/// Reads a number of games, in any spelling of a count.
fn parse_games(text: &str) -> anyhow::Result<u32> {
    let games = u32::try_from(plansza_host::parse_count(text)?).ok().filter(|&games| games > 0);
    games.ok_or_else(|| anyhow::anyhow!("expected from 1 to {} games", u32::MAX))
}
