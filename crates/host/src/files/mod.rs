//! Files and folders.
//!
//! The other libraries reach the file system only through here, so this is the one module to
//! replace where there is none.

mod attributes;
mod draft;
mod folder;
mod input;
mod locked;
mod replace;
mod state;
mod target;
mod tree;
#[cfg(feature = "watch")]
mod watch;
mod writing;

use std::fs;
use std::io::{self, Read, Seek};
use std::path::Path;

pub use self::draft::{UNFINISHED, remove_unfinished};
pub use self::folder::{FileInfo, cache_folder, create_folder, entries, info, list, rule_folders};
pub use self::input::{Input, LARGEST_FILE, OpenError};
pub use self::locked::LockedFile;
pub use self::replace::{check_writable, replace_file};
pub use self::state::{FolderLock, state_folder};
pub use self::target::{is_standard_output, is_stream};
pub use self::tree::{is_hidden, list_all_below, real_path};
#[cfg(feature = "watch")]
pub use self::watch::{FileWatch, Fingerprint};
pub use self::writing::{check_folder, create, raise_open_limit, replace_unsynced, write_new};

/// Opens a file for reading.
///
/// # Errors
/// Whatever the file system reports.
pub fn open(path: &Path) -> io::Result<impl Read + Seek + Send + use<>> {
    fs::File::open(path)
}

/// All the bytes of a file.
///
/// # Errors
/// Whatever the file system reports.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    fs::read(path)
}

/// Deletes a file.
///
/// # Errors
/// Whatever the file system reports.
pub fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path)
}

/// Gives a file another name, in place of any file that has it.
///
/// # Errors
/// Whatever the file system reports.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)
}

/// The end of a file's name after its last dot, in lower case; or nothing.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
