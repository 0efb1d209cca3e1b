//! Whatever a user names as the input: a file, standard input, a link, or something built in.

use std::fmt;
use std::io::{self, Read};
use std::path::Path;

use super::disk::{info, open};
use super::shared::{LinkError, SharedFile};
use crate::text::suggest;

/// The most bytes in a pattern or a circuit.
pub const LARGEST_FILE: u64 = 1 << 30;

/// Why there is nothing to read under a name.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OpenError {
    /// It is no file, and nothing built in.
    #[error("there is no file `{name}`{}", match nearest {
        Some(nearest) => format!("; did you mean the built-in `{nearest}`?"),
        None => ", and nothing built in by that name".to_owned(),
    })]
    #[non_exhaustive]
    Missing {
        /// The name as it was given.
        name: String,
        /// The built-in name that may have been meant.
        nearest: Option<&'static str>,
    },
    /// It is a folder.
    #[error("{0} is a folder, not a file")]
    Folder(String),
    /// It is a file of more than 1 GiB.
    #[error("{0} is over the limit of 1 GiB")]
    TooLong(String),
    /// The system would not open it.
    #[error("cannot open {name}: {cause}")]
    #[non_exhaustive]
    Refused {
        /// The name as it was given.
        name: String,
        /// What the system said.
        cause: io::Error,
    },
    /// It is a shared link that cannot be read.
    #[error(transparent)]
    Link(#[from] LinkError),
}

impl OpenError {
    /// The error for a `path` that is no file and none of the `built_in` names.
    pub fn missing(path: &Path, built_in: impl IntoIterator<Item = &'static str>) -> Self {
        let name = path.display().to_string();
        if info(path).is_some_and(|found| found.is_folder) {
            return Self::Folder(name);
        }
        Self::Missing { nearest: suggest(&name, built_in), name }
    }
}

/// Something that is open for reading, and what to call it in messages.
pub struct Input {
    /// A path as it was given, `standard input`, or the name of something built in.
    pub name: String,
    /// The bytes.
    pub reader: Box<dyn Read + Send>,
}

impl Input {
    /// Opens `path`, which may also be `-` for standard input, or a shared link. `None` means that
    /// there is no such file, so that the name may stand for something built in.
    ///
    /// # Errors
    /// If the file is there but cannot be opened, is over [`LARGEST_FILE`], or is a damaged link.
    pub fn open(path: &Path) -> Result<Option<Self>, OpenError> {
        let name = path.display().to_string();
        if name == "-" {
            return Ok(Some(Self { name: "standard input".into(), reader: Box::new(io::stdin()) }));
        }
        if let Some(SharedFile { name, bytes }) = SharedFile::named_by(path)? {
            return Ok(Some(Self { name, reader: Box::new(io::Cursor::new(bytes)) }));
        }
        let Some(found) = info(path).filter(|found| !found.is_folder) else { return Ok(None) };
        match open(path) {
            Err(cause) => Err(OpenError::Refused { name, cause }),
            Ok(_) if found.bytes > LARGEST_FILE => Err(OpenError::TooLong(name)),
            Ok(file) => Ok(Some(Self { name, reader: Box::new(file) })),
        }
    }

    /// A text that is at hand, under a `name`.
    pub fn of_text(name: &str, text: impl Into<String>) -> Self {
        Self { name: name.to_owned(), reader: Box::new(io::Cursor::new(text.into())) }
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input").field("name", &self.name).finish_non_exhaustive()
    }
}
