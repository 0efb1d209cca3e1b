//! The facts of a file.

use std::path::PathBuf;
use std::time::Duration;

/// What is known of a file or a folder without opening it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FileInfo {
    /// Where it is.
    pub path: PathBuf,
    /// Whether it is a folder.
    pub is_folder: bool,
    /// Whether it is an ordinary file: no folder, device or pipe.
    pub is_file: bool,
    /// Its length.
    pub bytes: u64,
    /// The time since it was last written, if the system says.
    pub age: Option<Duration>,
}
