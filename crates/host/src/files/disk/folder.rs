//! What a folder holds, and where ours are.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use crate::files::FileInfo;

/// Looks at `path`, following symbolic links. `None` means that nothing is to be seen there.
pub fn info(path: &Path) -> Option<FileInfo> {
    let metadata = fs::metadata(path).ok()?;
    Some(FileInfo {
        path: path.to_owned(),
        is_folder: metadata.is_dir(),
        is_file: metadata.is_file(),
        bytes: metadata.len(),
        age: metadata.modified().ok().and_then(|written| written.elapsed().ok()),
    })
}

/// Whatever can be seen in `folder`, in no order.
///
/// # Errors
/// If the folder is missing or cannot be read.
pub fn list(folder: &Path) -> io::Result<Vec<FileInfo>> {
    Ok(entries(folder)?.filter_map(|path| info(&path)).collect())
}

/// The paths in `folder` one by one, in no order. This suits a folder of a million files.
///
/// # Errors
/// If the folder is missing or cannot be read.
pub fn entries(folder: &Path) -> io::Result<impl Iterator<Item = PathBuf> + use<>> {
    Ok(fs::read_dir(folder)?.flatten().map(|entry| entry.path()))
}

/// The folder that holds `path`.
pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Returns once the names in `folder` are on the disk.
pub(super) fn sync_folder(folder: &Path) -> io::Result<()> {
    // Windows opens no folders, nor does Unix one that we may write but not list.
    let Ok(folder) = fs::File::open(folder) else { return Ok(()) };
    match folder.sync_all() {
        // Some network file systems cannot sync one.
        Err(error) if matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported) => {
            Ok(())
        }
        outcome => outcome,
    }
}

/// Makes a folder, and any above it that are missing, so that they survive a power cut. It may
/// exist already.
///
/// # Errors
/// Whatever the file system reports.
pub fn create_folder(folder: &Path) -> io::Result<()> {
    let is_missing = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.exists();
    let missing: Vec<&Path> = folder.ancestors().take_while(is_missing).collect();
    fs::create_dir_all(folder)?;
    missing.into_iter().try_for_each(|made| sync_folder(folder_of(made)))
}

/// The folder that `PLANSZA_CACHE` names, or else ours in the system's cache folder.
pub fn cache_folder() -> Option<PathBuf> {
    named_by("PLANSZA_CACHE").or_else(|| {
        let system = etcetera::base_strategy::choose_native_strategy().ok()?;
        Some(system.cache_dir().join("plansza"))
    })
}

/// The user's own folder of rule files: `PLANSZA_RULES`, or else ours in the system's data folder.
/// After it come those that an installed Golly has, its user's and its own.
pub fn rule_folders() -> Vec<PathBuf> {
    let system = etcetera::base_strategy::choose_native_strategy().ok();
    let data = system.as_ref().map(|system| system.data_dir());
    let own =
        named_by("PLANSZA_RULES").or_else(|| Some(data.as_ref()?.join("plansza").join("rules")));
    let gollys = [
        system.map(|system| system.home_dir().join(".golly")),
        data.as_ref().map(|data| data.join("Golly")),
        data.as_ref().map(|data| data.join("golly")),
        Some("/usr/local/share/golly".into()),
        Some("/usr/share/golly".into()),
    ];
    let gollys = gollys.into_iter().flatten().map(|golly| golly.join("Rules"));
    own.into_iter().chain(gollys.filter(|folder| folder.is_dir())).collect()
}

/// The folder in an environment variable, unless that is unset or empty.
fn named_by(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable).filter(|folder| !folder.is_empty()).map(PathBuf::from)
}
