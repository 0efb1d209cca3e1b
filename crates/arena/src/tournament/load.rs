//! A tournament from its file on disk.

use std::io::{self, Read};
use std::path::Path;

use plansza_host::{NotText, decode, files};

use super::{FileError, Tournament};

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

impl Tournament {
    /// Reads a tournament file, in whatever encoding it was saved. Its entrants' folders start from
    /// the folder that it lies in.
    ///
    /// # Errors
    /// If the file cannot be read, is over 1 MiB, or is refused by [`Self::from_toml`].
    pub fn load(path: &Path) -> Result<Self, TournamentLoadError> {
        let mut bytes = Vec::new();
        if files::open(path)?.take(LARGEST_FILE + 1).read_to_end(&mut bytes)? as u64 > LARGEST_FILE
        {
            return Err(TournamentLoadError::TooLarge);
        }
        let text = decode(bytes);
        NotText::check(&text)?;
        Ok(Self::from_toml(&text, path.parent().unwrap_or(Path::new("")))?)
    }
}
