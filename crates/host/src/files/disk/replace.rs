//! Saving that never leaves half a file, and respects what is there.
//!
//! The content is first written whole, to a draft. The draft then takes the old file's place, if it
//! can be made its equal in all but content. If not, it is copied into the old file.

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;

use super::attributes;
use super::draft::Draft;
use super::folder::{folder_of, sync_folder};
use super::target::Target;

/// Gives the file at `path` the content that `write` produces, whole or not at all, and returns
/// once that is on the disk.
///
/// An existing file must be writable. It keeps its owner, group, permissions and links, but not a
/// setuid or setgid bit. A device, a pipe or a descriptor such as `/dev/stdout` is written to as
/// it is.
///
/// A file with hard links, another user's, or one in a folder that is closed to us cannot be
/// exchanged in one step. It is overwritten once the content is complete and has room, so only a
/// kill or a power cut during that copy can damage it.
///
/// # Errors
/// Whatever `write` or the file system reports. The old file is then untouched.
pub fn replace_file<T, E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<T, E>,
) -> Result<T, E> {
    let path = match Target::of(path)? {
        Target::Stream(stream) => return fill(&stream.open()?, write),
        Target::File(path) => path,
    };
    let replacement = Replacement::prepare(&path)?;
    let value = fill(replacement.content(), write)?;
    replacement.complete(&path)?;
    Ok(value)
}

/// Says beforehand whether [`replace_file`] could write `path`, and changes nothing.
///
/// # Errors
/// If the folder is missing, it or the file is not writable, or the disk is full.
pub fn check_writable(path: &Path) -> io::Result<()> {
    match Target::of(path)? {
        Target::Stream(stream) => stream.check(),
        Target::File(path) => Replacement::prepare(&path)?.content().write_all(b"\n"),
    }
}

/// A way for new content to reach an ordinary file.
enum Replacement {
    /// The draft gets the file's name.
    Rename { draft: Draft, old: Option<File> },
    /// The draft is copied into the file.
    Overwrite { draft: File, old: File },
}

impl Replacement {
    fn prepare(path: &Path) -> io::Result<Self> {
        // Renaming asks nothing of the old file, so this is what asks whether we may change it.
        let old = match File::options().write(true).open(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                return Ok(Self::Rename { draft: Draft::beside(path)?, old: None });
            }
            opened => opened?,
        };
        let metadata = old.metadata()?;
        // The system would let root pass.
        if metadata.permissions().readonly() {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
        }
        match Draft::beside(path) {
            Ok(draft)
                if !attributes::has_other_names(&metadata)
                    && attributes::copy(&old, draft.file()).is_ok() =>
            {
                Ok(Self::Rename { draft, old: Some(old) })
            }
            Err(error) if error.kind() == ErrorKind::StorageFull => Err(error),
            _ => {
                let draft =
                    tempfile::tempfile_in(folder_of(path)).or_else(|_| tempfile::tempfile())?;
                Ok(Self::Overwrite { draft, old })
            }
        }
    }

    fn content(&self) -> &File {
        match self {
            Self::Rename { draft, .. } => draft.file(),
            Self::Overwrite { draft, .. } => draft,
        }
    }

    fn complete(self, path: &Path) -> io::Result<()> {
        let (mut draft, old) = match self {
            Self::Overwrite { draft, old } => return overwrite(&old, &draft),
            Self::Rename { draft, old } => (draft, old),
        };
        draft.file().sync_all()?;
        match (draft.name(path), old) {
            (Ok(()), _) => sync_folder(folder_of(path)),
            // A file that is mounted by itself, as into a container, cannot lose its name.
            (Err(error), Some(old)) if error.kind() == ErrorKind::ResourceBusy => {
                overwrite(&old, draft.file())
            }
            (Err(error), _) => Err(error),
        }
    }
}

/// Copies `content` into `old`, which stays as it is if there is no room.
fn overwrite(mut old: &File, mut content: &File) -> io::Result<()> {
    let metadata = old.metadata()?;
    let new_length = content.metadata()?.len();

    // What lies past the old end goes first: only that needs more room, and it can be taken back.
    content.seek(SeekFrom::Start(metadata.len()))?;
    old.seek(SeekFrom::End(0))?;
    if let Err(error) = io::copy(&mut content, &mut old).and_then(|_| old.sync_data()) {
        old.set_len(metadata.len())?;
        return Err(error);
    }

    // This is refused for another user's file, from which the writing itself takes those bits.
    let _ = old.set_permissions(attributes::unprivileged(&metadata));
    content.rewind()?;
    old.rewind()?;
    io::copy(&mut content.take(metadata.len()), &mut old)?;
    old.set_len(new_length)?;
    old.sync_all()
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
    use std::fs;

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

    #[cfg(unix)]
    #[test]
    fn hard_links_stay_one_file_whether_it_grows_shrinks_or_fails() {
        let folder = tempfile::tempdir().unwrap();
        let [file, link] = ["file", "link"].map(|name| folder.path().join(name));
        fs::write(&file, "old").unwrap();
        fs::hard_link(&file, &link).unwrap();
        for content in ["a longer text", "short", "equal"] {
            replace_file(&link, |out| out.write_all(content.as_bytes())).unwrap();
            assert_eq!(fs::read_to_string(&file).unwrap(), content);
        }
        let failed: io::Result<()> = replace_file(&link, |out| {
            out.write_all(&[0; 1 << 17])?;
            Err(io::Error::other("disk full"))
        });
        assert!(failed.is_err());
        assert_eq!(fs::read_to_string(&file).unwrap(), "equal");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn extended_attributes_are_kept() {
        use rustix::fs::{XattrFlags, getxattr, setxattr};

        let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        let is_supported = setxattr(&*file, "user.mark", b"5", XattrFlags::empty()).is_ok();
        replace_file(&file, |out| out.write_all(b"new")).unwrap();
        let mut value = [0_u8];
        let is_kept = getxattr(&*file, "user.mark", &mut value).is_ok() && value == *b"5";
        assert_eq!(is_kept, is_supported);
    }
}
