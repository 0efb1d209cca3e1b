//! The files below a folder, and where a path really leads.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::files::is_hidden;

/// The absolute path with every symbolic link followed, if something is there.
pub fn real_path(path: &Path) -> Option<PathBuf> {
    fs::canonicalize(path).ok()
}

/// The files in `folder` and in the folders below it, in order, without the hidden ones. A symbolic
/// link counts as a file, so that a circle of them does no harm.
///
/// # Errors
/// If any of the folders cannot be read.
pub fn list_all_below(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let mut unread = vec![folder.to_owned()];
    while let Some(folder) = unread.pop() {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let list = if entry.file_type()?.is_dir() { &mut unread } else { &mut files };
            list.extend(Some(entry.path()).filter(|path| !is_hidden(path)));
        }
    }
    files.sort();
    Ok(files)
}
