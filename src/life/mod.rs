//! `plansza life`.

mod census;
mod convert;
mod identify;
mod soup;
mod source;

use std::process::ExitCode;

use anyhow::Result;
use plansza_automata::{CLASSICS, Classic};

use self::source::PatternSource;
use crate::simulation::{RunFlags, check_input_is_kept};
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
    #[command(after_help = "Examples:
  plansza life soup --size 640x480 --seed 7 -o soup.rle
  plansza life soup --seed k_abc --index 1234 --symmetry C4_1")]
    Soup(soup::SoupFlags),
    /// Write a pattern in another format or as a picture; turn, move, crop and combine it
    #[command(after_help = "Examples:
  plansza life convert pulsar pulsar.mc.gz
  plansza life convert glider crash.rle --rotate 90 --add block@-20,20
  plansza life convert copperhead copperhead.gif")]
    Convert(convert::ConvertFlags),
    /// Say what a pattern is, or what it turns into
    #[command(after_help = "Examples:
  plansza life identify r-pentomino
  plansza life identify xq4_6frc --json
  plansza life identify pulsar gosper-glider-gun puffer-train")]
    Identify(identify::IdentifyFlags),
    /// Run many random soups, and count the objects that they leave
    #[command(after_help = "Examples:
  plansza life census --seed k_abc --soups 1e4
  plansza life census --seed k_abc --soups 1e3 --symmetry D8_1 -o d8.json -o d8.html")]
    Census(census::CensusFlags),
    /// List the built-in patterns
    #[command(after_help = "Example:\n  plansza life patterns")]
    Patterns,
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
                return flags.run(pattern.into(), None);
            }
            Self::Soup(flags) => flags.run()?,
            Self::Convert(flags) => flags.run()?,
            Self::Identify(flags) => return flags.run(),
            Self::Census(flags) => return flags.run(),
            Self::Patterns => {
                for Classic { name, summary, discoverer, year, .. } in CLASSICS {
                    say!("{name:<19}{summary:<38}{discoverer}, {year}")?;
                }
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}
