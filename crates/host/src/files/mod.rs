//! Files and folders.
//!
//! The other libraries reach the file system only through here. In a browser, the files that the
//! page holds take the place of the disk.

#[cfg_attr(target_arch = "wasm32", path = "../browser/disk.rs")]
mod disk;
mod file_info;
mod fingerprint;
mod input;
mod shared;

use std::path::Path;

pub use self::disk::*;
pub use self::file_info::FileInfo;
pub use self::fingerprint::Fingerprint;
pub use self::input::{Input, LARGEST_FILE, OpenError};
pub use self::shared::{LinkError, SharedFile};

/// The end of a file's name after its last dot, in lower case; or nothing.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether the last part of `path` starts with a dot.
pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// What to call an input in a message. A link is too long to show.
pub fn shown_name(path: &Path) -> String {
    let name = path.display().to_string();
    if SharedFile::is_link(&name) { "the link".to_owned() } else { name }
}
