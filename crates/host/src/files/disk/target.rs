//! What a path that is to be written leads to.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::folder::folder_of;

/// The end of a path's symbolic links.
pub(super) enum Target {
    /// An ordinary file, or a name that nothing has yet.
    File(PathBuf),
    Stream(Stream),
}

/// Something that can only be written to, and never replaced.
pub(super) enum Stream {
    /// A descriptor of this process, as `/dev/stdout` and `/dev/fd/3` name one.
    Descriptor(i32),
    /// A device, a named pipe, or another process's descriptor.
    Named(PathBuf),
}

impl Target {
    pub fn of(path: &Path) -> io::Result<Self> {
        /// As many as Linux follows.
        const MOST_LINKS: usize = 40;
        let mut path = path.to_owned();
        for _ in 0..MOST_LINKS {
            // A descriptor looks like a link to its file, which is not ours to replace.
            if let Some(stream) = Stream::descriptor_at(&path) {
                return Ok(Self::Stream(stream));
            }
            let Ok(next) = fs::read_link(&path) else { return Self::at(path) };
            path.pop();
            path.push(next);
        }
        Err(io::Error::other("its symbolic links go round in a circle"))
    }

    /// For a `path` that is no link.
    fn at(path: PathBuf) -> io::Result<Self> {
        let is_folder = || Err(io::Error::new(ErrorKind::IsADirectory, "it is a folder"));
        match fs::metadata(&path) {
            Ok(found) if found.is_dir() => is_folder(),
            Ok(found) if found.is_file() => Ok(Self::File(path)),
            Ok(_) => Ok(Self::Stream(Stream::Named(path))),
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
            Err(_) if names_a_folder(&path) || !folder_of(&path).is_dir() => {
                Err(io::Error::new(ErrorKind::NotFound, "there is no such folder"))
            }
            Err(_) => Ok(Self::File(path)),
        }
    }
}

fn names_a_folder(path: &Path) -> bool {
    path.file_name().is_none() || path.to_string_lossy().ends_with(std::path::is_separator)
}

impl Stream {
    fn descriptor_at(path: &Path) -> Option<Self> {
        let number = path.file_name()?.to_str()?.parse().ok().filter(|&number| number >= 0)?;
        let folder = fs::canonicalize(folder_of(path)).ok()?;
        let is_of_a_process = folder.starts_with("/proc") && folder.ends_with("fd");
        let is_ours = || fs::canonicalize("/proc/self").is_ok_and(|ours| folder.starts_with(ours));
        if folder == Path::new("/dev/fd") || (is_of_a_process && is_ours()) {
            Some(Self::Descriptor(number))
        } else {
            is_of_a_process.then(|| Self::Named(path.to_owned()))
        }
    }

    /// Opens it for writing after whatever it has been given so far.
    pub fn open(&self) -> io::Result<File> {
        match self {
            Self::Descriptor(number) => duplicate(*number),
            Self::Named(path) => {
                File::options().write(true).append(fs::metadata(path)?.is_file()).open(path)
            }
        }
    }

    /// Fails if it could not be opened. A named pipe is not tried, as its reader would take the
    /// closing for the end.
    pub fn check(&self) -> io::Result<()> {
        #[cfg(unix)]
        if let Self::Named(path) = self
            && std::os::unix::fs::FileTypeExt::is_fifo(&fs::metadata(path)?.file_type())
        {
            return Ok(rustix::fs::access(path, rustix::fs::Access::WRITE_OK)?);
        }
        self.open().map(drop)
    }
}

/// A copy shares the descriptor's position, which opening its path again would not. It also works
/// for a socket, and for a file that only our parent was allowed to open.
#[cfg(unix)]
#[allow(unsafe_code)]
fn duplicate(number: i32) -> io::Result<File> {
    use std::os::fd::BorrowedFd;

    use rustix::fs::{OFlags, fcntl_getfl};

    // SAFETY: the number is not negative, and is borrowed only for the one call that copies it. If
    // it is not open that call fails, and otherwise the descriptor itself stays as it is.
    let copy = unsafe { BorrowedFd::borrow_raw(number) }.try_clone_to_owned()?;
    if fcntl_getfl(&copy)? & OFlags::RWMODE == OFlags::RDONLY {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "it is open only for reading"));
    }
    Ok(copy.into())
}

#[cfg(not(unix))]
fn duplicate(_: i32) -> io::Result<File> {
    Err(ErrorKind::Unsupported.into())
}

/// Whether `path` leads to a device, a pipe or a descriptor, where each save adds to the last.
pub fn is_stream(path: &Path) -> bool {
    matches!(Target::of(path), Ok(Target::Stream(_)))
}

/// Whether `path` is a name of this process's standard output, such as `/dev/stdout`.
pub fn is_standard_output(path: &Path) -> bool {
    matches!(Target::of(path), Ok(Target::Stream(Stream::Descriptor(1))))
}
