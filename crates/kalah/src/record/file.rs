//! Records in files.

use std::io::{self, Read};
use std::path::Path;

use plansza_host::files::{self, SharedFile};
use plansza_host::{NotText, decode, format_size, replace_file};

use super::{Record, RecordError};

/// No game, however commented, comes near this many bytes.
const LARGEST: u64 = 64 << 20;

/// Why a file gave no record.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// It cannot be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is too large to be a record.
    #[error("it is over {}, the limit for a record", format_size(LARGEST))]
    TooLarge,
    /// Its text is not a record.
    #[error(transparent)]
    Text(#[from] RecordError),
    /// It is not text at all.
    #[error(transparent)]
    NotText(#[from] NotText),
}

impl Record {
    /// Reads a record from a file or a stream, in whatever encoding it was saved.
    ///
    /// # Errors
    /// If reading fails, or the text is over 64 MiB or is not a legal game.
    pub fn load(mut source: impl Read) -> Result<Self, LoadError> {
        Self::load_dyn(&mut source)
    }

    /// Not generic, so that it is compiled once, and here.
    fn load_dyn(source: &mut dyn Read) -> Result<Self, LoadError> {
        let mut bytes = Vec::new();
        if source.take(LARGEST + 1).read_to_end(&mut bytes)? as u64 > LARGEST {
            return Err(LoadError::TooLarge);
        }
        let text = decode(bytes);
        NotText::check(&text)?;
        Ok(text.parse()?)
    }

    /// Reads the record in a file or a shared link, or on standard input if the path is `-`.
    ///
    /// # Errors
    /// As for [`Self::load`].
    pub fn open(path: &Path) -> Result<Self, LoadError> {
        if path.as_os_str() == "-" {
            Self::load(io::stdin())
        } else if let Some(shared) = SharedFile::named_by(path).map_err(io::Error::other)? {
            Self::load(&shared.bytes[..])
        } else {
            Self::load(files::open(path)?)
        }
    }

    /// Writes the record to a file, whole or not at all.
    ///
    /// # Errors
    /// Whatever the file system reports.
    pub fn save(&self, path: &Path) -> io::Result<()> {
        replace_file(path, |out| write!(out, "{self}"))
    }
}
