//! What the user names or types: how to read it, why it cannot be read, and the sizes in flags.

use std::fmt::Display;
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, ensure};
use plansza_automata::{
    BigInt, Bounds, FitError, OpenError, Place, Point, Problem, ReadError, ReadWarning, RuleError,
    Symbols, Topology,
};
use plansza_circuits::is_statement;

use crate::terminal::{Located, warn};

/// The error for a name that opens nothing. `lister` is the command that lists what is built in.
pub fn unopened(error: OpenError, lister: &str) -> anyhow::Error {
    match error {
        OpenError::Missing { nearest: None, .. } => anyhow!("{error} (see `plansza {lister}`)"),
        _ => error.into(),
    }
}

/// The flags that say how to read what a file leaves open.
#[derive(clap::Args)]
pub struct ReadingFlags {
    /// The symbols of a picture or a grid, in the order of the states: `.O` for dead and alive, or
    /// `0231` for empty, head, tail and conductor. For an image, its colours, such as `wk`
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true)]
    pub symbols: Option<Symbols>,
    /// The file to open in a zip archive
    #[arg(long, value_name = "NAME")]
    pub entry: Option<String>,
    /// The pixels along the side of a cell in an image [default: what the image suggests]
    #[arg(long, value_name = "N")]
    pub cell_pixels: Option<NonZeroU32>,
    /// A folder in which to look for .rule files; may be repeated
    #[arg(long, value_name = "FOLDER")]
    pub rules: Vec<PathBuf>,
    /// Put a pattern on the unbounded plane, whatever board its file gives
    #[arg(long)]
    pub plane: bool,
}

impl ReadingFlags {
    /// The board that these flags and `--torus` ask for, if any.
    pub fn board(&self, torus: Option<Size>) -> Result<Option<Topology>> {
        ensure!(!self.plane || torus.is_none(), "`--plane` and `--torus` ask for different boards");
        Ok(torus.map(Size::torus).or(self.plane.then_some(Topology::PLANE)))
    }
}

/// `text` as one word of a shell's command line.
fn quoted(text: impl Display) -> String {
    format!("'{}'", text.to_string().replace('\'', r"'\''"))
}

/// The error for a pattern that could not be read: with its line if one is at fault, and with the
/// flag or the command that would help.
pub fn unreadable(name: &str, error: ReadError) -> anyhow::Error {
    let located = |file: String, place: Place, problem: Problem| {
        let advice = match problem {
            Problem::NotAPattern if is_statement(&place.excerpt) => {
                ". It is a circuit, for `plansza wire run`"
            }
            Problem::Rule(RuleError::Missing { .. }) => "; `--rules` adds a folder",
            Problem::GridOrList => ", as in `--symbols 01`",
            Problem::DyingCell | Problem::Layers => "; name it with `--rule`",
            _ => "",
        };
        Located { file, place, message: format!("{problem}{advice}") }.into()
    };
    let advice = match error {
        ReadError::At { place, problem } => return located(name.to_owned(), place, problem),
        ReadError::InArchive { entry, place, problem, .. } => {
            if problem == Problem::NotAPattern && is_statement(&place.excerpt) {
                return anyhow!(
                    "{entry} in {name} is a circuit file; unpack it for `plansza wire`"
                );
            }
            return located(format!("{name}/{entry}"), *place, problem);
        }
        ReadError::Symbols(ref unsettled) => {
            format!(
                "\nList them with `--symbols`, perhaps as `--symbols {}`",
                quoted(&unsettled.guess)
            )
        }
        ReadError::SeveralPatterns(ref names) => {
            format!("\nChoose with `--entry`, as in `--entry {}`", quoted(&names[0]))
        }
        ReadError::Fit(FitError::State { .. }) => "; `--rule` names another".to_owned(),
        _ => String::new(),
    };
    anyhow!("cannot read {name}: {error}{advice}")
}

pub fn warn_of_oddities(name: &str, oddities: &[ReadWarning]) {
    for oddity in oddities {
        let advice = match oddity {
            ReadWarning::Torus { .. } => "; `--plane` reads them so",
            ReadWarning::Scale { .. } | ReadWarning::Enlarged => {
                "; `--cell-pixels` gives another size"
            }
            ReadWarning::RuleInComment(_) => "; `--rule` sets it",
            ReadWarning::LightOnDark => "; `--symbols wk` has the dark ones alive",
            ReadWarning::SpacedOut => "; with `--symbols`, each column is a cell",
            _ => "",
        };
        warn(format_args!("{name}: {oddity}{advice}"));
    }
}

/// A count that fits 64 bits.
pub fn parse_small_count(text: &str) -> Result<u64> {
    u64::try_from(plansza_host::parse_count(text)?).ok().context("expected a count below 2^64")
}

/// `N` or `WxH`.
#[derive(Clone, Copy)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

impl Size {
    pub fn torus(self) -> Topology {
        Topology::torus(self.width, self.height)
    }
}

impl FromStr for Size {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let side = |text| {
            let count =
                plansza_host::parse_count(text).ok().and_then(|count| u32::try_from(count).ok());
            count
                .filter(|&side| side > 0)
                .ok_or("expected N or WxH, such as 256 or 640x480, with sides from 1 to 2^32 - 1")
        };
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        Ok(Self { width: side(width)?, height: side(height)? })
    }
}

/// So many whole numbers of either sign, with commas between them.
fn parse_numbers<const N: usize>(text: &str) -> Option<[BigInt; N]> {
    let number = |word: &str| {
        let size =
            BigInt::from(plansza_host::parse_count(word.trim_start_matches(['-', '+'])).ok()?);
        Some(if word.starts_with('-') { -size } else { size })
    };
    let numbers: Option<Vec<BigInt>> = text.split(',').map(|word| number(word.trim())).collect();
    numbers?.try_into().ok()
}

/// `X,Y`.
pub fn parse_place(text: &str) -> Result<Point<BigInt>> {
    let [x, y] = parse_numbers(text).context("expected X,Y, such as 10,-4")?;
    Ok(Point::new(x, y))
}

/// `X,Y,W,H`.
pub fn parse_area(text: &str) -> Result<Bounds> {
    let area = || {
        let [x, y, width, height] = parse_numbers(text)?;
        let side = |length: BigInt| length.to_biguint().filter(|length| length.bits() > 0);
        Some(Bounds::new(x, y, side(width)?, side(height)?))
    };
    area().context(
        "expected the left, the top, and a width and a height from 1 up, such as -8,-8,40,30",
    )
}
