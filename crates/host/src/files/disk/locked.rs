//! A file that one process at a time appends to, such as a journal.

use std::fs::{File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use super::folder::{folder_of, sync_folder};

/// A file that nobody else can lock until this is dropped. Anyone may still read it.
#[derive(Debug)]
pub struct LockedFile(File);

impl LockedFile {
    /// Opens a file, or makes an empty one. `None` means that somebody else has locked it.
    ///
    /// # Errors
    /// Whatever the file system reports.
    pub fn open(path: &Path) -> io::Result<Option<Self>> {
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(false);
        let file = open_alone(options, path)?;
        sync_folder(folder_of(path))?;
        Ok(file.map(Self))
    }

    /// Reads from the byte at `offset` on.
    ///
    /// # Errors
    /// Whatever the file system reports.
    pub fn read_from(&self, offset: u64) -> io::Result<impl Read + use<'_>> {
        let mut file = &self.0;
        file.seek(SeekFrom::Start(offset))?;
        Ok(file)
    }

    /// Keeps only the first `length` bytes.
    ///
    /// # Errors
    /// Whatever the file system reports.
    pub fn truncate(&mut self, length: u64) -> io::Result<()> {
        self.0.set_len(length)
    }

    /// Adds bytes at the end, and says where they start once they are on the disk.
    ///
    /// # Errors
    /// Whatever the file system reports.
    pub fn append(&mut self, bytes: &[u8]) -> io::Result<u64> {
        let start = self.0.seek(SeekFrom::End(0))?;
        if let Err(error) = self.0.write_all(bytes) {
            // A full disk may have taken a part of them.
            let _ = self.0.set_len(start);
            return Err(error);
        }
        self.0.sync_data()?;
        Ok(start)
    }
}

#[cfg(not(windows))]
fn open_alone(options: OpenOptions, path: &Path) -> io::Result<Option<File>> {
    let file = options.open(path)?;
    // A file system without locks is still better used than refused.
    let is_taken = matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock));
    Ok((!is_taken).then_some(file))
}

/// On Windows a lock would keep readers out too.
#[cfg(windows)]
fn open_alone(mut options: OpenOptions, path: &Path) -> io::Result<Option<File>> {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_SHARE_READ: u32 = 1;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    match options.share_mode(FILE_SHARE_READ).open(path) {
        Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => Ok(None),
        outcome => outcome.map(Some),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_locked_file_has_one_owner_and_grows_at_its_end() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("journal");
        let mut file = LockedFile::open(&path).unwrap().unwrap();
        assert!(LockedFile::open(&path).unwrap().is_none());
        file.append(b"one, tw").unwrap();
        file.truncate(5).unwrap();
        assert_eq!(file.append(b"three").unwrap(), 5);
        assert_eq!(io::read_to_string(file.read_from(1).unwrap()).unwrap(), "ne, three");
        drop(file);
        assert!(LockedFile::open(&path).unwrap().is_some());
    }
}
