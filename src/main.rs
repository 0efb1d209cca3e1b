//! The `plansza` command: it reads flags, calls a library and prints.

mod arena;
mod kalah;
mod life;
mod manual;
mod simulation;
mod terminal;
mod watch;
mod window;
mod wire;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};

/// A workbench for Conway's Life, Wireworld and Kalah. Alone or with a file, it opens the window.
#[derive(Parser)]
#[command(
    version,
    bin_name = "plansza",
    max_term_width = 100,
    after_help = "Examples:
  plansza life watch gosper-glider-gun
  plansza life run gosper-glider-gun -g 2^40
  plansza wire trace xor --drive a=0011 --drive b=0101
  plansza kalah play"
)]
struct Plansza {
    #[command(subcommand)]
    command: Option<Subcommand>,
}

// Deferred, so that only the game that is asked for has its commands and flags set up.
#[derive(clap::Subcommand)]
#[command(defer = true)]
enum Subcommand {
    /// Open the window
    #[command(after_help = "Examples:\n  plansza gui\n  plansza gui acorn")]
    Gui {
        /// A pattern, a circuit or a game record; or a built-in pattern's or circuit's name
        file: Option<PathBuf>,
    },
    /// Run, convert and identify patterns of Life and its relatives
    #[command(after_help = "Examples:
  plansza life patterns
  plansza life run acorn -g 5206 -o acorn.png
  plansza life identify r-pentomino")]
    Life(Box<GameCommands<life::LifeCommand>>),
    /// Run, probe and test Wireworld circuits
    #[command(after_help = "Examples:
  plansza wire examples
  plansza wire trace adder --drive a=3,9 --drive b=4,15
  plansza wire test counter")]
    Wire(Box<GameCommands<wire::WireCommand>>),
    /// Play, solve and study Kalah
    #[command(after_help = "Examples:
  plansza kalah play
  plansza kalah solve --pits 4 --seeds 3
  plansza kalah tournament easy random")]
    Kalah(Box<GameCommands<Kalah>>),
    /// Print the script that lets a shell complete these commands
    #[command(after_help = "Examples:
  plansza completions bash > ~/.local/share/bash-completion/completions/plansza
  plansza completions fish > ~/.config/fish/completions/plansza.fish
  plansza completions powershell | Out-String | Invoke-Expression")]
    Completions {
        /// The shell
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
    /// Print the man page, or write one for each command
    #[command(
        after_help = "Examples:\n  plansza man > plansza.1\n  plansza man ~/.local/share/man/man1"
    )]
    Man {
        /// The folder for the pages; it is made if need be
        folder: Option<PathBuf>,
    },
}

/// The command that was typed. A file alone stands for `gui FILE`, and any other unknown word gets
/// clap's suggestion of a command.
fn parse_command() -> Option<Subcommand> {
    let error = match Plansza::try_parse() {
        Ok(plansza) => return plansza.command,
        Err(error) => error,
    };
    match window::lone_file() {
        Some(file) if error.kind() == ErrorKind::InvalidSubcommand => {
            Some(Subcommand::Gui { file: Some(file) })
        }
        _ => error.exit(),
    }
}

// The commands of one game, as arguments, because only arguments can be deferred. A doc comment
// here would replace the game's description.
#[derive(clap::Args)]
struct GameCommands<C: clap::Subcommand> {
    #[command(subcommand)]
    command: C,
}

#[derive(clap::Subcommand)]
enum Kalah {
    #[command(flatten)]
    Alone(kalah::KalahCommand),
    #[command(flatten)]
    Arena(arena::ArenaCommand),
}

fn main() -> ExitCode {
    let command = parse_command();
    terminal::with_signals(|| run(command).unwrap_or_else(|error| terminal::report(&error)))
}

fn run(command: Option<Subcommand>) -> anyhow::Result<ExitCode> {
    match command {
        None => window::open_or_help(Plansza::command()),
        Some(Subcommand::Gui { file }) => window::open(file),
        Some(Subcommand::Life(life)) => life.command.run(),
        Some(Subcommand::Wire(wire)) => wire.command.run(),
        Some(Subcommand::Kalah(kalah)) => match kalah.command {
            Kalah::Alone(command) => command.run(),
            Kalah::Arena(command) => command.run(),
        },
        Some(Subcommand::Completions { shell }) => {
            manual::completions(Plansza::command(), shell).map(|()| ExitCode::SUCCESS)
        }
        Some(Subcommand::Man { folder }) => {
            manual::man(Plansza::command(), folder.as_deref()).map(|()| ExitCode::SUCCESS)
        }
    }
}
