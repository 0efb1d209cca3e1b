//! `plansza life`.

mod identify;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::error::ErrorKind;
use plansza_automata::{
    Budget, CLASSICS, Classic, LoadError, Pattern, ReadOptions, Rule, RuleError, RuleFolders, Soup,
};
use plansza_host::printable;

use crate::simulation::{
    EngineFlags, Outputs, PictureFlags, ReadingFlags, RunFlags, Size, check_input_is_kept,
    unopened, unreadable, warn_of_oddities,
};
use crate::terminal::say;
use crate::watch;

#[derive(clap::Subcommand)]
pub enum LifeCommand {
    /// Run a pattern to any generation
    #[command(after_help = "Examples:
  plansza life run gosper-glider-gun -g 2^40
  plansza life run glider --torus 8 -g 4 --print
  plansza life run r-pentomino -g 1103 -o end.rle -o run.gif --plot")]
    Run {
        #[command(flatten)]
        source: PatternSource,
        #[command(flatten)]
        flags: RunFlags,
    },
    /// Watch a pattern run in the terminal
    #[command(after_help = "Example:\n  plansza life watch gosper-glider-gun")]
    Watch {
        #[command(flatten)]
        source: PatternSource,
        #[command(flatten)]
        flags: watch::WatchFlags,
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
        source: PatternSource,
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
        source: PatternSource,
        #[command(flatten)]
        flags: identify::IdentifyFlags,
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

/// A rule is refused with the other flags, unless it may be the name of a file.
fn parse_rule(text: &str) -> Result<String> {
    match text.parse::<Rule>() {
        Ok(_) | Err(RuleError::Unknown(_)) => Ok(text.to_owned()),
        Err(error) => Err(error.into()),
    }
}

#[derive(clap::Args)]
pub struct PatternSource {
    /// A pattern file, `-` for standard input, a built-in pattern's name, an apgcode, or the
    /// text of a pattern
    input: PathBuf,
    /// Use this rule instead of the pattern's: B36/S23, HighLife, B2-a/S12, 345/2/4, B3/S23:T64,
    /// or the name of a .rule file
    #[arg(long, value_parser = parse_rule)]
    rule: Option<String>,
    #[command(flatten)]
    reading: ReadingFlags,
}

impl PatternSource {
    fn load(&self, torus: Option<Size>, limits: Budget) -> Result<Pattern> {
        let mut options = ReadOptions::default();
        options.rule_folders = RuleFolders::new(&self.reading.rules);
        let folders = options.rule_folders.clone().and_usual().and_beside(&self.input);
        let rule = self.rule.as_deref().map(|text| folders.rule(text)).transpose();
        options.rule = rule.unwrap_or_else(|error| {
            clap::Error::raw(
                ErrorKind::ValueValidation,
                format!("invalid value for '--rule': {}\n", printable(&error.to_string())),
            )
            .exit()
        });

        // A rule gives the board if it spells one out. That may be the plane, as in `Life:P0`.
        let has_board = self.rule.as_ref().is_some_and(|text| text.contains(':'));
        let board = options.rule.filter(|_| has_board).map(|rule| rule.topology());
        options.topology = self.reading.board(torus)?.or(board);
        options.symbols = self.reading.symbols.clone();
        options.entry = self.reading.entry.clone();
        options.cell_pixels = self.reading.cell_pixels;
        options.budget = limits;
        let loaded =
            plansza_automata::load(&self.input, &options).map_err(|error| match error {
                LoadError::Open(error) => unopened(error, "life patterns"),
                LoadError::Read { name, cause, .. } => unreadable(&name, cause),
                _ => error.into(),
            })?;
        warn_of_oddities(loaded.source.as_deref().unwrap_or_default(), &loaded.warnings);
        Ok(loaded.pattern)
    }
}

impl LifeCommand {
    pub fn run(self) -> Result<ExitCode> {
        match self {
            Self::Run { source, flags } => {
                check_input_is_kept(&source.input, &flags.output)?;
                return flags.run(source.load(flags.torus, flags.engine.limits())?, None);
            }
            Self::Watch { source, flags } => {
                let pattern = source.load(flags.torus, flags.engine.limits())?;
                return flags.run(pattern.into());
            }
            Self::Soup { size, seed, density, output, picture } => {
                let mut soup = Soup::new(size.width, size.height);
                soup.seed = seed;
                soup.density = density;
                Outputs::new(&output, &picture, None)?.save_alone(&soup.pattern()?)?;
            }
            Self::Convert { source, output, picture } => {
                let output = [output];
                check_input_is_kept(&source.input, &output)?;
                Outputs::new(&output, &picture, None)?
                    .save_alone(&source.load(None, Budget::default())?)?;
            }
            Self::Identify { source, flags, engine } => {
                flags.run(&source.load(None, engine.limits())?, &engine)?
            }
            Self::Patterns => {
                for Classic { name, summary, discoverer, year, .. } in CLASSICS {
                    say!("{name:<19}{summary:<38}{discoverer}, {year}")?;
                }
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}
