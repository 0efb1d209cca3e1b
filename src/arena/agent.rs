//! `plansza kalah agent`.

use std::io;
use std::time::Duration;

use plansza_arena::{AgentError, AgentOptions, run_agent};
use plansza_host::{Budget, parse_duration, parse_size};
use plansza_kalah::{Cache, ComputerOptions, Level};

/// Play one game for a referee of the Manchester protocol, on standard input and output
///
/// The game has seven pits of seven seeds, the pie rule, and no extra turn for the first move.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plansza kalah agent --player hard
  java -jar ManKalah.jar \"plansza kalah agent --time 2s\" \"java -jar MyAgent.jar\"")]
pub struct Agent {
    /// The most to think about a move
    #[arg(long, value_name = "T", default_value = "1s", value_parser = parse_duration)]
    time: Duration,
    /// How well to play: engine, random, or a level from beginner to expert
    #[arg(long, value_name = "LEVEL", default_value_t)]
    player: Level,
    #[command(flatten)]
    computer: ComputerFlags,
}

/// What a computer player may use.
#[derive(clap::Args)]
pub struct ComputerFlags {
    /// The seed of the computer's random choices
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// The threads that search
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: u16,
    /// The most memory for the search [default: 256M]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<u64>,
}

impl ComputerFlags {
    /// The limits alone. Many clients may share a machine, so each takes little by default.
    pub fn budget(&self) -> Budget {
        let memory = self.memory.unwrap_or(ComputerOptions::default().memory);
        Budget::default().with_threads(usize::from(self.threads)).with_memory(memory)
    }

    pub fn options(&self) -> ComputerOptions {
        let mut options = ComputerOptions::from(&self.budget()).with_seed(self.seed);
        options.cache = Cache::default_folder();
        options
    }
}

impl Agent {
    pub fn run(self) -> anyhow::Result<()> {
        let mut options = AgentOptions::from(self.computer.budget());
        options.level = self.player;
        options.time = self.time;
        options.computer = self.computer.options();
        run_agent(io::stdin().lock(), io::stdout().lock(), &options).map_err(|error| match error {
            AgentError::Io(cause) => cause.into(),
            error => error.into(),
        })
    }
}
