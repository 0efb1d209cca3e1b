//! Game records on disk.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, ensure};
use plansza_host::{decode, format_size};
use plansza_kalah::{Record, RecordError};

use crate::terminal::Located;

/// No game, however commented, comes near this many bytes.
const LARGEST: u64 = 64 << 20;

/// Reads a record from a file, or from standard input if the path is `-`.
pub fn read(path: &Path) -> anyhow::Result<Record> {
    let (file, mut bytes) = (path.display().to_string(), Vec::new());
    let mut slurp = |source: &mut dyn Read| source.take(LARGEST + 1).read_to_end(&mut bytes);
    let outcome = match file.as_str() {
        "-" => slurp(&mut io::stdin()),
        _ => File::open(path).and_then(|mut source| slurp(&mut source)),
    };
    let length = outcome.with_context(|| format!("cannot read {file}"))?;
    ensure!(
        length as u64 <= LARGEST,
        "{file} is over {}, the limit for a record",
        format_size(LARGEST)
    );
    let located = |RecordError { place, message, .. }| Located { file, place, message }.into();
    decode(bytes).parse().map_err(located)
}

pub fn write(record: &Record, path: &Path) -> anyhow::Result<()> {
    record.save(path).with_context(|| format!("cannot write the record {}", path.display()))
}
