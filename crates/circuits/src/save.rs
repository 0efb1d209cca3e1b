//! Saving a circuit, a pattern or a picture, as a file's extension asks.

use std::io;
use std::path::{Path, PathBuf};

use plansza_automata::{Losses, Output, Pattern, Rule, SaveOptions, WriteError};
use plansza_host::{files, replace_file};

use crate::include::folder_of;
use crate::{BenchError, Circuit, is_circuit_rule};

/// What a file's name asks to have written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileType {
    /// A circuit file.
    Circuit,
    /// Something that is made of the cells alone.
    Cells(Output),
}

impl FileType {
    /// The type for a pattern under `rule`. For a circuit, `.txt` is a circuit file too.
    pub fn of_path(path: &Path, rule: &Rule) -> Option<Self> {
        if is_circuit_rule(rule) {
            Self::for_circuit(path)
        } else {
            Output::of_path(path).map(Self::Cells)
        }
    }

    /// The type for a circuit.
    pub fn for_circuit(path: &Path) -> Option<Self> {
        if has_circuit_extension(path) {
            Some(Self::Circuit)
        } else {
            Output::of_path(path).map(Self::Cells)
        }
    }

    /// Says before a run whether [`save`] could write what becomes of `pattern` as this type.
    ///
    /// # Errors
    /// If it cannot hold that rule or circuit, or the budget is too small.
    pub fn check(
        self,
        pattern: &Pattern,
        circuit: Option<&Circuit>,
        options: &SaveOptions<'_>,
    ) -> Result<(), SaveError> {
        match self {
            // Wires never move, so a later generation fits if this one does.
            Self::Circuit => circuit_text(pattern, circuit, None, options).map(drop),
            Self::Cells(output) => Ok(output.check(pattern, options)?),
        }
    }
}

pub(crate) fn has_circuit_extension(path: &Path) -> bool {
    matches!(files::extension(path).as_str(), "wire" | "txt")
}

/// Why nothing was saved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// The name of a circuit's file does not say what to write.
    #[error("end the name in .wire, .rle, .mc, .png, .gif, .csv or .svg")]
    UnknownExtension,
    /// A circuit file cannot hold the pattern.
    #[error(transparent)]
    Circuit(#[from] BenchError),
    /// Any other cause.
    #[error(transparent)]
    Write(#[from] WriteError),
}

impl From<io::Error> for SaveError {
    fn from(error: io::Error) -> Self {
        Self::Write(error.into())
    }
}

/// Writes the [`FileType`] that `path` ends in, and says what that could not keep of the pattern.
/// An earlier file is replaced whole or not at all.
///
/// If `pattern` is a generation of a `circuit`, a circuit file keeps that circuit's parts, names
/// and comments, and has the parts that it includes written out if it goes to another folder. Without
/// one it has single cells.
///
/// # Errors
/// If the extension is none of ours, that type cannot hold the pattern, the budget
/// runs out or is stopped, or the writing fails.
pub fn save(
    pattern: &Pattern,
    circuit: Option<&Circuit>,
    path: impl AsRef<Path>,
    options: &SaveOptions<'_>,
) -> Result<Option<Losses>, SaveError> {
    save_dyn(pattern, circuit, path.as_ref(), options)
}

/// Not generic, so that it is compiled once, and here.
fn save_dyn(
    pattern: &Pattern,
    circuit: Option<&Circuit>,
    path: &Path,
    options: &SaveOptions<'_>,
) -> Result<Option<Losses>, SaveError> {
    match FileType::of_path(path, pattern.rule()) {
        Some(FileType::Circuit) => {
            let text = circuit_text(pattern, circuit, folder_of(path), options)?;
            replace_file(path, |file| file.write_all(text.as_bytes()))?;
            Ok(None)
        }
        None if is_circuit_rule(pattern.rule()) => Err(SaveError::UnknownExtension),
        _ => Ok(plansza_automata::save(pattern, path, options)?),
    }
}

fn circuit_text(
    pattern: &Pattern,
    circuit: Option<&Circuit>,
    folder: Option<PathBuf>,
    options: &SaveOptions<'_>,
) -> Result<String, SaveError> {
    Ok(match circuit {
        Some(circuit) => circuit.save_in(folder, pattern)?,
        None => Circuit::from_pattern_within(pattern, &options.budget)?.text().to_owned(),
    })
}
