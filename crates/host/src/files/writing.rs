//! Writing that needs less than [`replace_file`](super::replace_file) gives: logs, new files and
//! files of a cache.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

/// Opens a file for writing as it goes, such as a log, in place of any that has its name.
///
/// # Errors
/// Whatever the file system reports.
pub fn create(path: &Path) -> io::Result<impl Write + Send + use<>> {
    File::create(path)
}

/// Writes a file that must not exist yet, so that two processes never take the same name.
///
/// # Errors
/// [`io::ErrorKind::AlreadyExists`] if the name is taken, or whatever the file system reports.
pub fn write_new(path: &Path, content: &[u8]) -> io::Result<()> {
    File::create_new(path)?.write_all(content)
}

/// Gives the file at `path` the `parts` as its content, without waiting for the disk.
///
/// Other processes see the old file or the whole new one, but a power cut may damage it, so it
/// should carry a checksum. A kill may leave a file beside it whose name starts with `unfinished`.
///
/// # Errors
/// Whatever the file system reports.
pub fn replace_unsynced(path: &Path, unfinished: &str, parts: &[&[u8]]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new(""));
    let mut file = tempfile::Builder::new().prefix(unfinished).tempfile_in(folder)?;
    for part in parts {
        file.write_all(part)?;
    }
    file.persist(path)?;
    Ok(())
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

        replace_unsynced(&path, ".part-", &[b"thi", b"rd"]).unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"third");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
