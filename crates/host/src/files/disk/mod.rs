//! The machine's own file system.

mod attributes;
mod draft;
mod folder;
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
pub use self::folder::{cache_folder, create_folder, entries, info, list, rule_folders};
pub use self::locked::LockedFile;
pub use self::replace::{check_writable, replace_file};
pub use self::state::{FolderLock, state_folder};
pub use self::target::{is_standard_output, is_stream};
pub use self::tree::{list_all_below, real_path};
#[cfg(feature = "watch")]
pub use self::watch::FileWatch;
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
