//! A file that gets its name only when it is whole.
//!
//! On Linux it has no name at all until then, so a kill leaves nothing behind. The
//! atomic-write-file crate does the same only by failing every save in a sandbox that cannot name a
//! nameless file, so that part is ours, and tempfile does the rest.

use std::fs::File;
use std::io::{self, Seek};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use super::attributes;
use super::folder::{entries, folder_of};

/// How the name of a file starts while it waits to take another's place.
pub const UNFINISHED: &str = ".plansza-";

/// A file that is being written, and is deleted if it is dropped.
pub(super) struct Draft {
    file: File,
    folder: PathBuf,
    /// `None` while it is nameless.
    temporary: Option<TempPath>,
}

impl Draft {
    /// An empty file in the folder of `path`, with the permissions that new files get there.
    pub fn beside(path: &Path) -> io::Result<Self> {
        let folder = folder_of(path).to_owned();
        if let Some(file) = nameless::create(&folder) {
            return Ok(Self { file, folder, temporary: None });
        }
        let (file, temporary) = create_named(&folder)?.into_parts();
        Ok(Self { file, folder, temporary: Some(temporary) })
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    /// Gives it a name that nothing has yet.
    pub fn name_new(mut self, path: &Path) -> io::Result<()> {
        if self.temporary.is_none() && nameless::link(&self.file, path).is_ok() {
            return Ok(());
        }
        self.temporary_name()?.persist_noclobber(path).map_err(|failure| failure.error)
    }

    /// Gives it a name, in place of any file that has it. After a failure it can still be read.
    pub fn name(&mut self, path: &Path) -> io::Result<()> {
        if self.temporary.is_none() && nameless::link(&self.file, path).is_ok() {
            return Ok(());
        }
        self.temporary_name()?.persist(path).map_err(|failure| failure.error)
    }

    /// Only a file that has a name can take the place of another.
    fn temporary_name(&mut self) -> io::Result<TempPath> {
        if let Some(temporary) = self.temporary.take() {
            return Ok(temporary);
        }
        if let Ok(linked) = names().make_in(&self.folder, |name| nameless::link(&self.file, name)) {
            return Ok(linked.into_temp_path());
        }

        // Some sandboxes make a nameless file and then cannot name it.
        let (mut copy, temporary) = create_named(&self.folder)?.into_parts();
        attributes::copy(&self.file, &copy)?;
        self.file.rewind()?;
        io::copy(&mut self.file, &mut copy)?;
        copy.sync_all()?;
        Ok(temporary)
    }
}

/// Deletes what saves that were killed have left in a folder in which nobody is saving.
pub fn remove_unfinished(folder: &Path) {
    let is_unfinished = |path: &PathBuf| {
        path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(UNFINISHED))
    };
    for path in entries(folder).into_iter().flatten().filter(is_unfinished) {
        // One that stays does no harm.
        let _ = std::fs::remove_file(path);
    }
}

fn names() -> tempfile::Builder<'static, 'static> {
    let mut names = tempfile::Builder::new();
    names.prefix(UNFINISHED);
    names
}

/// Made by `File::create_new`, so that it gets the usual permissions and not private ones.
fn create_named(folder: &Path) -> io::Result<NamedTempFile> {
    names().make_in(folder, |name| File::create_new(name))
}

#[cfg(target_os = "linux")]
mod nameless {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    use super::{File, Path, io};

    pub fn create(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
        rustix::fs::open(folder, flags, Mode::from(0o666)).ok().map(File::from)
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
