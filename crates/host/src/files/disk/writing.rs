//! Writing that needs less than [`replace_file`](super::replace_file) gives: logs, new files and
//! files of a cache.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use super::draft::Draft;
use super::folder::{folder_of, sync_folder};

/// Opens a file for writing as it goes, such as a log, in place of any that has its name.
///
/// # Errors
/// Whatever the file system reports.
pub fn create(path: &Path) -> io::Result<impl Write + Send + use<>> {
    File::create(path)
}

/// Writes a file that must not exist yet, so that two processes never take the same name. It
/// appears whole or not at all, and is then on the disk.
///
/// # Errors
/// [`io::ErrorKind::AlreadyExists`] if the name is taken, or whatever the file system reports.
pub fn write_new(path: &Path, content: &[u8]) -> io::Result<()> {
    let draft = Draft::beside(path)?;
    draft.file().write_all(content)?;
    draft.file().sync_all()?;
    draft.name_new(path)?;
    sync_folder(folder_of(path))
}

/// Says beforehand whether new files can be made in `folder`, and changes nothing.
///
/// # Errors
/// If it is missing or not writable.
pub fn check_folder(folder: &Path) -> io::Result<()> {
    Draft::beside(&folder.join("new")).map(drop)
}

/// Gives the file at `path` the `parts` as its content, without waiting for the disk.
///
/// Other processes see the old file or the whole new one, but a power cut may damage it. So it is
/// for a file that is checked before use, and can be made again.
///
/// # Errors
/// Whatever the file system reports.
pub fn replace_unsynced(path: &Path, parts: &[&[u8]]) -> io::Result<()> {
    let mut draft = Draft::beside(path)?;
    for part in parts {
        draft.file().write_all(part)?;
    }
    draft.name(path)
}

/// Lets this process have so many files and sockets open at once, as far as the system allows.
pub fn raise_open_limit(wanted: u64) {
    #[cfg(unix)]
    let _ = rlimit::increase_nofile_limit(wanted);
    let _ = wanted;
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_new_file_never_takes_the_place_of_another_but_a_replacement_does() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        write_new(&path, b"first").unwrap();
        assert_eq!(write_new(&path, b"second").unwrap_err().kind(), io::ErrorKind::AlreadyExists);
        assert_eq!(fs::read(&path).unwrap(), b"first");

        replace_unsynced(&path, &[b"thi", b"rd"]).unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"third");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
