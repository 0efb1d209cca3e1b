//! Copies of unsaved work, which outlive a crash.
//!
//! Each window locks a numbered folder, keeps its copies there, and empties it when it closes. So a
//! folder that has copies and no lock was left by a crash, and the next window takes it over.

use std::path::{Path, PathBuf};

use plansza_host::files::{self, FolderLock};

const MOST_WINDOWS: u32 = 16;

pub struct Recovery {
    folder: PathBuf,
    _lock: FolderLock,
}

impl Recovery {
    /// Takes a folder that a crash has left, or else a free one.
    pub fn claim(state: &Path) -> Option<Self> {
        let folders = || (1..=MOST_WINDOWS).map(|n| state.join("unsaved").join(n.to_string()));
        let left = folders().filter(|folder| !copies_in(folder).is_empty());
        left.chain(folders()).find_map(|folder| {
            let lock = FolderLock::take(&folder).ok()?;
            Some(Self { folder, _lock: lock })
        })
    }

    pub fn copies(&self) -> Vec<PathBuf> {
        copies_in(&self.folder)
    }

    pub fn path(&self, name: &str, extension: &str) -> PathBuf {
        self.folder.join(name).with_extension(extension)
    }

    /// Removes the copies of one name, except `kept`.
    pub fn discard(&self, name: &str, kept: Option<&Path>) {
        for copy in self.copies() {
            if copy.file_stem().is_some_and(|stem| stem == name) && Some(&*copy) != kept {
                // A copy that stays is offered once more, which loses nothing.
                let _ = files::remove(&copy);
            }
        }
    }

    /// Moves a copy that cannot be read out of the way of new ones, and says where it is now.
    pub fn set_aside(&self, copy: &Path) -> PathBuf {
        let name = copy.file_name().unwrap_or_default().to_string_lossy();
        let mut places = (1..).map(|n| self.folder.with_file_name(format!("unread-{n}-{name}")));
        let free = places.find(|place| files::info(place).is_none());
        free.filter(|place| files::rename(copy, place).is_ok()).unwrap_or_else(|| copy.to_owned())
    }
}

fn copies_in(folder: &Path) -> Vec<PathBuf> {
    let paths = files::list(folder).unwrap_or_default().into_iter().map(|found| found.path);
    paths.filter(|path| !files::is_hidden(path)).collect()
}
