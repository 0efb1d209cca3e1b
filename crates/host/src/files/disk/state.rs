//! Where a program keeps what it remembers, and how one process keeps others out of it.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

/// The folder for settings and unsaved work: `PLANSZA_STATE`, or ours in the system's.
pub fn state_folder() -> Option<PathBuf> {
    let chosen = std::env::var_os("PLANSZA_STATE").filter(|folder| !folder.is_empty());
    chosen.map(PathBuf::from).or_else(|| {
        let system = etcetera::choose_base_strategy().ok()?;
        Some(system.state_dir().unwrap_or_else(|| system.data_dir()).join("plansza"))
    })
}

/// A folder that nobody else can lock until this is dropped, or its process ends.
#[derive(Debug)]
pub struct FolderLock {
    _file: File,
}

impl FolderLock {
    /// Makes `folder` if it is missing, and locks it through a hidden file there.
    ///
    /// # Errors
    /// If it is locked already, or whatever the file system reports.
    pub fn take(folder: &Path) -> io::Result<Self> {
        std::fs::create_dir_all(folder)?;
        let file = File::create(folder.join(".lock"))?;
        file.try_lock()?;
        Ok(Self { _file: file })
    }
}
