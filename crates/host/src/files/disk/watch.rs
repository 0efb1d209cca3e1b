//! Noticing that another program has changed a file.

use std::hash::{DefaultHasher, Hasher};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use super::{info, open, real_path};
use crate::Budget;

/// A digest of a file's bytes. Times would not do, since they miss two writes in one tick of the
/// clock, and change when the bytes do not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint(u64);

impl Fingerprint {
    /// That of the ordinary file at `path`, or `None` if there is none.
    ///
    /// # Errors
    /// If the file cannot be read, or the budget is stopped.
    pub fn of(path: &Path, budget: &Budget) -> io::Result<Option<Self>> {
        const CHUNK_BYTES: u64 = 1 << 20;
        if !info(path).is_some_and(|found| found.is_file) {
            return Ok(None);
        }
        let mut file = open(path)?;
        let mut hasher = DefaultHasher::new();
        let mut chunk = Vec::new();
        while file.by_ref().take(CHUNK_BYTES).read_to_end(&mut chunk)? > 0 {
            budget.check().map_err(io::Error::other)?;
            hasher.write(&chunk);
            chunk.clear();
        }
        Ok(Some(Self(hasher.finish())))
    }
}

/// Watches a file until it is dropped.
#[derive(Debug)]
pub struct FileWatch {
    _watcher: RecommendedWatcher,
}

impl FileWatch {
    /// Calls `on_change`, on another thread, whenever `path` may have been written, replaced or
    /// removed.
    ///
    /// # Errors
    /// If the system cannot watch the file's folder.
    pub fn new(path: &Path, on_change: Box<dyn Fn() + Send>) -> io::Result<Self> {
        // Editors save by renaming, so it is the folder that is watched: a link's and its target's.
        let path = std::path::absolute(path)?;
        let paths: Vec<PathBuf> = real_path(&path).into_iter().chain([path]).collect();
        let names: Vec<_> =
            paths.iter().filter_map(|path| Some(path.file_name()?.to_owned())).collect();
        let is_ours = move |path: &PathBuf| names.iter().any(|name| path.ends_with(name));
        let handle = move |event: notify::Result<Event>| {
            let is_change = |event: Event| {
                event.need_rescan() || (!event.kind.is_access() && event.paths.iter().any(&is_ours))
            };
            if event.is_ok_and(is_change) {
                on_change();
            }
        };
        let mut watcher = notify::recommended_watcher(handle).map_err(io::Error::other)?;
        for folder in paths.iter().filter_map(|path| path.parent()) {
            watcher.watch(folder, RecursiveMode::NonRecursive).map_err(io::Error::other)?;
        }
        Ok(Self { _watcher: watcher })
    }
}
