//! Game records on disk.

use std::path::Path;

use anyhow::Context;
use plansza_kalah::{LoadError, Record, RecordError};

use crate::terminal::Located;

/// Reads a record from a file, or from standard input if the path is `-`.
pub fn read(path: &Path) -> anyhow::Result<Record> {
    let file = path.display().to_string();
    match Record::open(path) {
        Err(LoadError::Text(RecordError { place, message, .. })) => {
            Err(Located { file, place, message }.into())
        }
        loaded => loaded.with_context(|| format!("cannot read {file}")),
    }
}

pub fn write(record: &Record, path: &Path) -> anyhow::Result<()> {
    record.save(path).with_context(|| format!("cannot write the record {}", path.display()))
}
