//! `plansza wire`.

mod build;
mod check;
mod describe;
mod parts;
mod source;
mod test;
mod trace;
mod waveform;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use plansza_automata::Output;
use plansza_circuits::{Budget, EXAMPLES, Example, SOURCES};

use self::source::{BenchSource, CircuitSource, DriveFlags, Runnable};
use crate::simulation::{Outputs, PictureFlags, RunFlags, check_input_is_kept};
use crate::terminal::{BudgetFlags, say};
use crate::watch;

const BOTH_PICTURES: &[Output] = &[Output::Png, Output::Svg];

#[derive(clap::Subcommand)]
pub enum WireCommand {
    /// Make a circuit from equations, a table or BLIF
    #[command(after_help = "Example:\n  plansza wire build half-adder -o built.wire")]
    Build(build::BuildFlags),
    /// Run a circuit to any generation
    #[command(after_help = "Examples:
  plansza wire run two-diodes -g 12 --print
  plansza wire run xor --drive a=0011 --drive b=0101 -o xor.gif
  plansza wire run nand -g 1e12 -o later.wire -o later.png")]
    Run {
        #[command(flatten)]
        source: CircuitSource,
        #[command(flatten)]
        drive: DriveFlags,
        /// Draw the circuit with its parts and names in a .png, and in a .svg in place of the plot
        #[arg(long)]
        labels: bool,
        #[command(flatten)]
        flags: RunFlags,
    },
    /// Watch a circuit run in the terminal
    #[command(after_help = "Example:\n  plansza wire watch two-diodes --speed 4")]
    Watch {
        #[command(flatten)]
        source: CircuitSource,
        #[command(flatten)]
        drive: DriveFlags,
        #[command(flatten)]
        flags: watch::WatchFlags,
    },
    /// Write a circuit in another format, or as a picture
    #[command(after_help = "Example:\n  plansza wire convert adder adder.rle")]
    Convert {
        #[command(flatten)]
        source: CircuitSource,
        /// A .wire, .rle, .mc, .png, .svg or .gif file, or `-` for RLE
        output: PathBuf,
        /// Draw the parts' outlines and the signals' names in a .png too, as in a .svg
        #[arg(long)]
        labels: bool,
        #[command(flatten)]
        picture: PictureFlags,
    },
    /// List the parts, or those of a file, or draw one with its data sheet
    #[command(
        after_help = "Examples:\n  plansza wire parts xor\n  plansza wire parts counter --part swap"
    )]
    Parts(parts::PartsFlags),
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
    /// Look for late inputs, open ports, loose ends and accidental contacts, without running anything
    #[command(after_help = "Example:\n  plansza wire check adder")]
    Check(check::CheckFlags),
}

impl WireCommand {
    pub fn run(self) -> Result<ExitCode> {
        match self {
            Self::Build(flags) => flags.run()?,
            Self::Run { source, drive, labels, flags } => {
                check_input_is_kept(&source.input, &flags.output)?;
                let content = source.load(flags.torus, &flags.engine.limits())?;
                let flags = flags.with_feed(drive.feed(&content)?);
                let Runnable { pattern, output } =
                    Runnable::new(content, if labels { BOTH_PICTURES } else { &[] });
                return flags.run(pattern, Some(&output));
            }
            Self::Watch { source, drive, flags } => {
                let content = source.load(flags.torus, &flags.engine.limits())?;
                let feed = drive.feed(&content)?;
                return flags.run(content.into(), feed);
            }
            Self::Convert { source, output: path, labels, picture } => {
                let paths = [path];
                check_input_is_kept(&source.input, &paths)?;
                let diagrams = if labels { BOTH_PICTURES } else { &[Output::Svg] };
                let Runnable { pattern, output } =
                    Runnable::new(source.load(None, &Budget::default())?, diagrams);
                Outputs::new(&paths, &picture, Some(&output))?.save_alone(&pattern)?;
            }
            Self::Parts(flags) => flags.run()?,
            Self::Examples { name: None } => EXAMPLES
                .iter()
                .chain(SOURCES)
                .try_for_each(|example| say!("{:<15}{}", example.name, example.summary))?,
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
            Self::Check(flags) => return flags.run(),
        }
        Ok(ExitCode::SUCCESS)
    }
}
