//! Noticing that another program has changed a file.

use std::io;
use std::path::{Path, PathBuf};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use super::real_path;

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
