//! What the user names or types: why it cannot be read, and the sizes in flags.

use std::str::FromStr;

use anyhow::{Context, Result, anyhow};
use plansza_automata::{Loaded, OpenError, ReadError, Topology};

use crate::terminal::{Located, warn};

/// The error for a name that opens nothing. `lister` is the command that lists what is built in.
pub fn unopened(error: OpenError, lister: &str) -> anyhow::Error {
    match error {
        OpenError::Missing { nearest: None, .. } => anyhow!("{error} (see `plansza {lister}`)"),
        _ => error.into(),
    }
}

/// The error for a pattern that could not be read, with its line if one is at fault.
pub fn unreadable(name: &str, error: ReadError) -> anyhow::Error {
    match error {
        ReadError::At { place, problem } => {
            Located { file: name.to_owned(), place, message: problem.to_string() }.into()
        }
        _ => anyhow!("cannot read {name}: {error}"),
    }
}

pub fn warn_of_oddities(name: &str, loaded: &Loaded) {
    for warning in &loaded.warnings {
        warn(format_args!("{name}: {warning}"));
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
