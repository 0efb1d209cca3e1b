//! `plansza wire`.

mod describe;
mod parts;
mod source;
mod test;
mod trace;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use plansza_circuits::{Budget, EXAMPLES, Example};

use self::source::{BenchSource, CircuitSource, Runnable};
use crate::simulation::{Outputs, PictureFlags, RunFlags, check_input_is_kept};
use crate::terminal::{BudgetFlags, say};
use crate::watch;

#[derive(clap::Subcommand)]
pub enum WireCommand {
    /// Run a circuit to any generation
    #[command(after_help = "Examples:
  plansza wire run two-diodes -g 12 --print
  plansza wire run nand -g 1e12 -o later.wire -o later.png")]
    Run {
        #[command(flatten)]
        source: CircuitSource,
        #[command(flatten)]
        flags: RunFlags,
    },
    /// Watch a circuit run in the terminal
    #[command(after_help = "Example:\n  plansza wire watch two-diodes --speed 4")]
    Watch {
        #[command(flatten)]
        source: CircuitSource,
        #[command(flatten)]
        flags: watch::WatchFlags,
    },
    /// Write a circuit in another format, or as a picture
    #[command(after_help = "Example:\n  plansza wire convert adder adder.rle")]
    Convert {
        #[command(flatten)]
        source: CircuitSource,
        /// A .wire, .rle, .mc, .png or .gif file, or `-` for RLE
        output: PathBuf,
        #[command(flatten)]
        picture: PictureFlags,
    },
    /// List the parts, or draw one with its data sheet
    #[command(after_help = "Example:\n  plansza wire parts xor")]
    Parts {
        /// A part's name
        name: Option<String>,
    },
    /// List the built-in circuits, or print one
    #[command(after_help = "Example:\n  plansza wire examples adder")]
    Examples {
        /// A circuit's name
        name: Option<String>,
    },
    /// Drive the inputs, and show the probes as a waveform
    #[command(after_help = "Examples:
  plansza wire trace xor --drive a=0011 --drive b=0101
  plansza wire trace adder --drive a=3,9 --drive b=4,15 --vcd adder.vcd")]
    Trace {
        #[command(flatten)]
        source: BenchSource,
        #[command(flatten)]
        flags: trace::TraceFlags,
        #[command(flatten)]
        limits: BudgetFlags,
    },
    /// Check the tables and sequences in circuit files
    #[command(
        after_help = "Examples:\n  plansza wire test adder counter\n  plansza wire test homework/ --spec answers.wire"
    )]
    Test(test::TestFlags),
    /// Find the truth table, delay, minimum period and backflow of a drawing
    #[command(after_help = "Example:\n  plansza wire describe full-adder")]
    Describe {
        #[command(flatten)]
        source: BenchSource,
        /// Print the result as one line of JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        limits: BudgetFlags,
    },
    /// Look for late inputs and accidental contacts, without running anything
    #[command(after_help = "Example:\n  plansza wire check adder")]
    Check {
        #[command(flatten)]
        source: BenchSource,
        #[command(flatten)]
        limits: BudgetFlags,
    },
}

impl WireCommand {
    pub fn run(self) -> Result<ExitCode> {
        match self {
            Self::Run { source, flags } => {
                check_input_is_kept(&source.input, &flags.output)?;
                let Runnable { pattern, output } =
                    Runnable::from(source.load(flags.torus, &flags.engine.limits())?);
                return flags.run(pattern, Some(&output));
            }
            Self::Watch { source, flags } => {
                let content = source.load(flags.torus, &flags.engine.limits())?;
                return flags.run(content.into());
            }
            Self::Convert { source, output: path, picture } => {
                let paths = [path];
                check_input_is_kept(&source.input, &paths)?;
                let Runnable { pattern, output } =
                    Runnable::from(source.load(None, &Budget::default())?);
                Outputs::new(&paths, &picture, Some(&output))?.save_alone(&pattern)?;
            }
            Self::Parts { name: None } => parts::list()?,
            Self::Parts { name: Some(name) } => parts::show(&name)?,
            Self::Examples { name: None } => EXAMPLES
                .iter()
                .try_for_each(|example| say!("{:<12}{}", example.name, example.summary))?,
            Self::Examples { name: Some(name) } => {
                let example = Example::named(&name).with_context(|| {
                    format!("there is no example `{name}`; see `plansza wire examples`")
                })?;
                say!("{}", example.text.trim_end())?;
            }
            Self::Trace { source, flags, limits } => {
                let limits = limits.budget();
                return flags.run(&source.load(&limits)?.circuit, &limits);
            }
            Self::Test(flags) => return flags.run(),
            Self::Describe { source, json, limits } => {
                let limits = limits.budget();
                describe::run(&source.load(&limits)?.circuit, json, &limits)?;
            }
            Self::Check { source, limits } => {
                if source.load(&limits.budget())?.has_warnings {
                    return Ok(ExitCode::FAILURE);
                }
                say!("no late inputs, accidental contacts or stray electrons")?;
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}
