//! Game records on disk.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use plansza_host::files;
use plansza_kalah::{LoadError, Record, RecordError};

use crate::terminal::Located;

/// Reads a record from a file, or from standard input if the path is `-`.
pub fn read(path: &Path) -> anyhow::Result<Record> {
    let file = files::shown_name(path);
    match Record::open(path) {
        Err(LoadError::Text(RecordError { place, message, .. })) => {
            Err(Located { file, place, message }.into())
        }
        loaded => loaded.with_context(|| format!("cannot read {file}")),
    }
}

/// The files that `paths` stand for. A folder stands for its records, or for its tournament's.
pub fn listed(paths: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
    let is_folder = |path: &Path| files::info(path).is_some_and(|found| found.is_folder);
    let mut all = Vec::new();
    for path in paths {
        if !is_folder(path) {
            all.push(path.clone());
            continue;
        }
        let mut records = Vec::new();
        for folder in [path.clone(), path.join("games")].into_iter().filter(|one| is_folder(one)) {
            let entries = files::entries(&folder)
                .with_context(|| format!("cannot read {}", folder.display()))?;
            records.extend(
                entries.filter(|file| files::extension(file) == "kalah" && !files::is_hidden(file)),
            );
        }
        ensure!(!records.is_empty(), "there is no .kalah file in {}", path.display());
        records.sort();
        all.extend(records);
    }
    Ok(all)
}

/// Where the record of a game in play is kept.
pub struct RecordFile {
    path: PathBuf,
    /// A device, a pipe or a descriptor cannot be rewritten, so it gets only the last record.
    is_stream: bool,
}

impl RecordFile {
    /// It fails if the record could not be written.
    pub fn new(path: PathBuf) -> anyhow::Result<Self> {
        let file = Self { is_stream: files::is_stream(&path), path };
        files::check_writable(&file.path).with_context(|| file.failure())?;
        Ok(file)
    }

    /// To be called after each change.
    pub fn update(&self, record: &Record) -> anyhow::Result<()> {
        if self.is_stream { Ok(()) } else { self.write(record) }
    }

    /// To be called once, when play is over.
    pub fn finish(&self, record: &Record) -> anyhow::Result<()> {
        if self.is_stream { self.write(record) } else { Ok(()) }
    }

    /// Its path, if the record can be read from there.
    pub fn path_to_reopen(&self) -> Option<&Path> {
        (!self.is_stream).then_some(&self.path)
    }

    pub fn write(&self, record: &Record) -> anyhow::Result<()> {
        record.save(&self.path).with_context(|| self.failure())
    }

    fn failure(&self) -> String {
        format!("cannot write the record {}", self.path.display())
    }
}
