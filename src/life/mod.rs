//! `plansza life`.

mod identify;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use plansza_automata::{CLASSICS, Format, Pattern, ReadOptions, Rule, Soup, Topology};

use crate::simulation::{EngineFlags, Input, Outputs, PictureFlags, RunFlags, Size, read_pattern};
use crate::terminal::say;
use crate::watch;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Run a pattern to any generation
    #[command(after_help = "Examples:
  plansza life run gosper-glider-gun -g 2^40
  plansza life run glider --torus 8 -g 4 --print
  plansza life run r-pentomino -g 1103 -o end.rle -o run.gif --plot")]
    Run {
        #[command(flatten)]
        source: Source,
        #[command(flatten)]
        flags: RunFlags,
    },
    /// Watch a pattern run in the terminal
    #[command(after_help = "Example:\n  plansza life watch gosper-glider-gun")]
    Watch {
        #[command(flatten)]
        source: Source,
        #[command(flatten)]
        flags: watch::Flags,
    },
    /// Make a random pattern, the same on every system
    #[command(after_help = "Example:\n  plansza life soup --size 640x480 --seed 7 -o soup.rle")]
    Soup {
        /// Its width and height
        #[arg(long, value_name = "N|WxH")]
        size: Size,
        /// Where the random numbers start
        #[arg(long, default_value_t = 1)]
        seed: u64,
        /// The chance that a cell is alive
        #[arg(long, value_name = "P", default_value_t = 0.5, value_parser = parse_density)]
        density: f64,
        /// Where to save it; `-` prints RLE
        #[arg(short, long, value_name = "FILE", required = true)]
        output: Vec<PathBuf>,
        #[command(flatten)]
        picture: PictureFlags,
    },
    /// Write a pattern in another format, or as a picture
    #[command(after_help = "Example:\n  plansza life convert pulsar pulsar.mc.gz")]
    Convert {
        #[command(flatten)]
        source: Source,
        /// A .rle, .mc, .cells, .lif or .txt file, each perhaps with .gz; a .png; or `-` for RLE
        output: PathBuf,
        #[command(flatten)]
        picture: PictureFlags,
    },
    /// Say what a pattern is, or what it turns into
    #[command(
        after_help = "Examples:\n  plansza life identify r-pentomino\n  plansza life identify xq4_6frc --json"
    )]
    Identify {
        #[command(flatten)]
        source: Source,
        #[command(flatten)]
        flags: identify::Flags,
        #[command(flatten)]
        engine: EngineFlags,
    },
    /// List the built-in patterns
    #[command(after_help = "Example:\n  plansza life patterns")]
    Patterns,
}

fn parse_density(text: &str) -> Result<f64> {
    let number = text
        .strip_suffix('%')
        .map_or(text.parse(), |percent| percent.parse().map(|percent: f64| percent / 100.0));
    number
        .ok()
        .filter(|density| (0.0..=1.0).contains(density))
        .context("expected a number from 0 to 1, such as 0.35")
}

/// A rule from the command line, and its board if it spells one out.
#[derive(Clone)]
struct RuleFlag(Rule, Option<Topology>);

fn parse_rule(text: &str) -> Result<RuleFlag> {
    let rule: Rule = text.parse()?;
    Ok(RuleFlag(rule, text.contains(':').then(|| rule.topology())))
}

#[derive(clap::Args)]
pub struct Source {
    /// A pattern file, `-` for standard input, a built-in pattern's name, or an apgcode
    input: PathBuf,
    /// Use this rule instead of the pattern's: B36/S23, HighLife, B2-a/S12, 345/2/4, B3/S23:T64
    #[arg(long, value_parser = parse_rule)]
    rule: Option<RuleFlag>,
}

impl Source {
    fn load(&self, torus: Option<Size>, memory: Option<u64>) -> Result<Pattern> {
        let mut options = ReadOptions::default();
        options.rule = self.rule.as_ref().map(|flag| flag.0);
        options.topology = torus.map(Size::torus).or(self.rule.as_ref().and_then(|flag| flag.1));
        options.memory = memory;
        let name = self.input.to_string_lossy();
        if let Some(Input { name, reader }) = Input::open(&self.input)? {
            read_pattern(&name, reader, &options)
        } else if let Some(mut pattern) = Pattern::classic(&name) {
            pattern.set_rule(
                options.rule.unwrap_or_default().on(options.topology.unwrap_or(Topology::PLANE)),
            )?;
            Ok(pattern)
        } else if Format::of_text(&name) == Some(Format::Apgcode) && !name.contains('.') {
            read_pattern("apgcode", name.as_bytes(), &options)
        } else {
            Err(Input::missing(
                &self.input,
                CLASSICS.iter().map(|classic| classic.name),
                "life patterns",
            ))
        }
    }
}

impl Command {
    pub fn run(self) -> Result<ExitCode> {
        match self {
            Self::Run { source, flags } => {
                return flags.run(source.load(flags.torus, flags.engine.memory)?, None);
            }
            Self::Watch { source, flags } => {
                let pattern = source.load(flags.torus, flags.engine.memory)?;
                return flags.run(pattern.into());
            }
            Self::Soup { size, seed, density, output, picture } => {
                let mut soup = Soup::new(size.width, size.height);
                (soup.seed, soup.density) = (seed, density);
                Outputs::new(&output, &picture, None)?.save_alone(&soup.pattern()?)?;
            }
            Self::Convert { source, output, picture } => {
                Outputs::new(&[output], &picture, None)?.save_alone(&source.load(None, None)?)?;
            }
            Self::Identify { source, flags, engine } => {
                flags.run(&source.load(None, engine.memory)?, engine.options())?
            }
            Self::Patterns => {
                for classic in CLASSICS {
                    say!(
                        "{:<19}{:<38}{}, {}",
                        classic.name,
                        classic.summary,
                        classic.discoverer,
                        classic.year
                    )?;
                }
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}
