//! Saving that never leaves half a file.
//!
//! We promise that on Linux a kill leaves no temporary file behind. The atomic-write-file crate can
//! keep that promise only by failing every save in a sandbox that cannot name a nameless file, so
//! that part is ours, and tempfile does the rest.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

/// Gives the file at `path` the content that `write` produces, whole or not at all.
///
/// The content goes to a temporary file beside it, which is synced and then renamed. An existing
/// file keeps its permissions, and a symbolic link keeps pointing at it. A device or a pipe cannot
/// be replaced, and is written directly.
///
/// # Errors
/// Whatever `write` or the file system reports. The old file is then untouched.
pub fn replace_file<T, E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<T, E>,
) -> Result<T, E> {
    let existing = fs::metadata(path).ok();
    match &existing {
        Some(metadata) if !metadata.is_file() => return fill(&File::create(path)?, write),
        Some(metadata) if metadata.permissions().readonly() => {
            let cause = io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only");
            return Err(cause.into());
        }
        _ => {}
    }
    let target = behind_links(path)?;
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    let complete = |file: &File| {
        if let Some(metadata) = existing {
            file.set_permissions(metadata.permissions())?;
        }
        let value = fill(file, write)?;
        file.sync_all()?;
        Ok::<T, E>(value)
    };
    let mut names = tempfile::Builder::new();
    names.prefix(".plansza-");
    let (value, temporary) = if let Some(file) = nameless::create(folder) {
        let value = complete(&file)?;
        (value, names.make_in(folder, |name| nameless::link(&file, name))?.into_temp_path())
    } else {
        // Made by `File::create_new`, so that it gets the usual permissions and not private ones.
        let temporary = names.make_in(folder, |name| File::create_new(name))?;
        let value = complete(temporary.as_file())?;
        (value, temporary.into_temp_path())
    };
    temporary.persist(&target).map_err(|failure| failure.error)?;
    Ok(value)
}

/// Where a chain of symbolic links ends, whether or not a file is there yet.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    /// As many as Linux follows.
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(next) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(next);
    }
    Err(io::Error::other("its symbolic links go round in a circle"))
}

/// A file that gets its name only when it is whole leaves nothing behind if we are killed.
#[cfg(target_os = "linux")]
mod nameless {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    use super::{File, Path, io};

    pub fn create(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let open = || rustix::fs::open(folder, flags, Mode::from(0o666)).ok().map(File::from);
        // Some sandboxes make such a file and then cannot name it, which must be known beforehand.
        let trial = open()?;
        tempfile::Builder::new().make_in(folder, |name| link(&trial, name)).ok()?;
        open()
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        let handle = format!("/proc/self/fd/{}", file.as_raw_fd());
        Ok(rustix::fs::linkat(CWD, &handle, CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }
}

#[cfg(not(target_os = "linux"))]
mod nameless {
    use super::{File, Path, io};

    pub fn create(_: &Path) -> Option<File> {
        None
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

fn fill<T, E: From<io::Error>>(
    file: &File,
    write: impl FnOnce(&mut dyn Write) -> Result<T, E>,
) -> Result<T, E> {
    let mut writer = BufWriter::with_capacity(1 << 16, file);
    let value = write(&mut writer)?;
    writer.flush()?;
    Ok(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("kept.txt");
        replace_file(&path, |out| out.write_all(b"old")).unwrap();
        let failed: io::Result<()> = replace_file(&path, |out| {
            out.write_all(b"new")?;
            Err(io::Error::other("disk full"))
        });
        assert!(failed.is_err());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn the_old_content_stays_until_the_new_is_whole() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("zażółć gęślą.txt");
        fs::write(&path, "old").unwrap();
        let halfway = replace_file(&path, |out| {
            out.write_all(b"new")?;
            out.flush()?;
            fs::read(&path)
        });
        assert_eq!((halfway.unwrap(), fs::read(&path).unwrap()), ("old".into(), "new".into()));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn a_link_stays_a_link() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("file");
        let link = folder.path().join("link");
        std::os::unix::fs::symlink("file", &link).unwrap();
        for content in [b"one", b"two"] {
            replace_file(&link, |out| out.write_all(content)).unwrap();
            assert!(link.is_symlink());
            assert_eq!(fs::read(&file).unwrap(), content);
        }
    }
}
