//! The text of a tournament's files, and what is wrong with it.

use std::io::{self, Read};
use std::path::Path;

use plansza_host::{NotText, Place, decode, files};

/// Far more than the file of the largest class.
const LARGEST_FILE: u64 = 1 << 20;

/// Why a file gave no tournament.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TournamentLoadError {
    /// It cannot be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is too large to be a tournament file.
    #[error("it is over the 1 MiB of a tournament file")]
    TooLarge,
    /// It is not text at all.
    #[error(transparent)]
    NotText(#[from] NotText),
    /// Its text describes no tournament.
    #[error(transparent)]
    Text(#[from] FileError),
}

/// What is wrong with a tournament file, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {message}")]
#[non_exhaustive]
pub struct FileError {
    /// The words at fault.
    pub place: Place,
    /// What is wrong with them.
    pub message: String,
}

pub(super) fn read_text(path: &Path) -> Result<String, TournamentLoadError> {
    let mut bytes = Vec::new();
    if files::open(path)?.take(LARGEST_FILE + 1).read_to_end(&mut bytes)? as u64 > LARGEST_FILE {
        return Err(TournamentLoadError::TooLarge);
    }
    let text = decode(bytes);
    NotText::check(&text)?;
    Ok(text)
}
