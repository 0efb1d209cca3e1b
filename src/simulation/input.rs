//! Finding and reading what the user named.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, ensure};
use plansza_automata::{Loaded, Pattern, ReadOptions, Topology};
use plansza_live::{Failure, LARGEST_FILE};

use crate::terminal::{Located, warn};

/// A file or standard input, open for reading.
pub struct Input {
    pub name: String,
    pub reader: Box<dyn Read>,
}

impl Input {
    /// Opens `path`, where `-` is standard input. `None` means that there is no such file.
    pub fn open(path: &Path) -> Result<Option<Self>> {
        let name = path.display().to_string();
        if name == "-" {
            return Ok(Some(Self { name: "standard input".into(), reader: Box::new(io::stdin()) }));
        } else if !path.exists() || path.is_dir() {
            return Ok(None);
        }
        let file = File::open(path).with_context(|| format!("cannot open {name}"))?;
        let length = file.metadata().map_or(0, |metadata| metadata.len());
        ensure!(length <= LARGEST_FILE, "{name} is over the limit of 1 GiB");
        Ok(Some(Self { name, reader: Box::new(file) }))
    }

    /// The error for a `path` that is no file and none of the `built_in` names.
    pub fn missing<'a>(
        path: &Path,
        built_in: impl Iterator<Item = &'a str>,
        lister: &str,
    ) -> anyhow::Error {
        let name = path.display().to_string();
        if path.is_dir() {
            return anyhow!("{name} is a folder, not a file");
        }
        match plansza_host::suggest(&name, built_in) {
            Some(near) => anyhow!("there is no file `{name}`; did you mean the built-in `{near}`?"),
            None => anyhow!(
                "there is no file `{name}`, and nothing built in by that name (see `plansza {lister}`)"
            ),
        }
    }
}

/// Reads a pattern, and shows its warnings.
pub fn read_pattern(name: &str, reader: impl Read, options: &ReadOptions) -> Result<Pattern> {
    let loaded =
        plansza_automata::read(reader, options).map_err(|error| unreadable(name, error.into()))?;
    warn_of_oddities(name, &loaded);
    Ok(loaded.pattern)
}

pub fn warn_of_oddities(name: &str, loaded: &Loaded) {
    loaded.warnings.iter().for_each(|warning| warn(format_args!("{name}: {warning}")));
}

/// The error for a file that could not be read, with its line if one is at fault.
pub fn unreadable(name: &str, Failure { message, place }: Failure) -> anyhow::Error {
    match place {
        Some(place) => Located { file: name.to_owned(), place, message }.into(),
        None => anyhow!("cannot read {name}: {message}"),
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
