//! The files that a page holds, in place of a disk.
//!
//! The page keeps those below `/state` in the browser's storage, hands those below `/downloads` to
//! the user, and puts in `/files` what the user picks or drops. A folder is there for as long as it
//! has a file. Each function does what its namesake on a disk does.
#![allow(missing_docs, clippy::missing_errors_doc)]

use std::collections::BTreeSet;
use std::io::{self, Cursor, ErrorKind, Read, Seek, Write};
use std::path::{Component, Path, PathBuf};

use wasm_bindgen::prelude::wasm_bindgen;

use crate::files::{FileInfo, is_hidden};

/// No file here is ever unfinished.
pub const UNFINISHED: &str = ".plansza-";

#[wasm_bindgen(raw_module = "./files.js")]
extern "C" {
    #[wasm_bindgen(js_name = readFile)]
    fn read_file(path: &str) -> Option<Vec<u8>>;
    #[wasm_bindgen(js_name = writeFile)]
    fn write_file(path: &str, bytes: &[u8]);
    #[wasm_bindgen(js_name = removeFile)]
    fn remove_file(path: &str) -> bool;
    #[wasm_bindgen(js_name = fileSize)]
    fn file_size(path: &str) -> Option<f64>;
    #[wasm_bindgen(js_name = allPaths)]
    fn all_paths() -> Vec<String>;
}

/// The path from the root, with no `.` or `..` in it.
fn normal(path: &Path) -> PathBuf {
    let mut normal = PathBuf::from("/");
    for component in path.components() {
        match component {
            Component::Normal(name) => normal.push(name),
            Component::ParentDir => drop(normal.pop()),
            _ => {}
        }
    }
    normal
}

fn key(path: &Path) -> String {
    normal(path).to_string_lossy().into_owned()
}

/// The paths of all files below `folder`, from there on.
fn below(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let folder = normal(folder);
    let within = move |path: String| Some(Path::new(&path).strip_prefix(&folder).ok()?.to_owned());
    all_paths().into_iter().filter_map(within)
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    read_file(&key(path)).ok_or_else(|| ErrorKind::NotFound.into())
}

pub fn open(path: &Path) -> io::Result<impl Read + Seek + Send + use<>> {
    read(path).map(Cursor::new)
}

pub fn replace_file<T, E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<T, E>,
) -> Result<T, E> {
    let mut content = FileContent(Vec::new());
    let value = write(&mut content)?;
    write_file(&key(path), &content.0);
    Ok(value)
}

/// A file on its way. If it does not fit in memory, that is an error like a full disk.
struct FileContent(Vec<u8>);

impl Write for FileContent {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.try_reserve(bytes.len())?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn replace_unsynced(path: &Path, parts: &[&[u8]]) -> io::Result<()> {
    replace_file(path, |file| parts.iter().try_for_each(|part| file.write_all(part)))
}

pub fn remove(path: &Path) -> io::Result<()> {
    remove_file(&key(path)).then_some(()).ok_or_else(|| ErrorKind::NotFound.into())
}

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let bytes = read(from)?;
    remove(from)?;
    replace_unsynced(to, &[&bytes])
}

pub fn info(path: &Path) -> Option<FileInfo> {
    let size = file_size(&key(path));
    let is_folder = size.is_none() && below(path).next().is_some();
    let bytes = size.unwrap_or_default() as u64;
    let found =
        FileInfo { path: path.to_owned(), is_folder, is_file: !is_folder, bytes, age: None };
    (size.is_some() || is_folder).then_some(found)
}

pub fn list(folder: &Path) -> io::Result<Vec<FileInfo>> {
    let entries: BTreeSet<PathBuf> =
        below(folder).filter_map(|path| Some(folder.join(path.iter().next()?))).collect();
    Ok(entries.iter().filter_map(|path| info(path)).collect())
}

pub fn list_all_below(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let shown = below(folder).filter(|path| !path.ancestors().any(is_hidden));
    let in_order: BTreeSet<PathBuf> = shown.map(|path| folder.join(path)).collect();
    Ok(in_order.into_iter().collect())
}

pub fn real_path(path: &Path) -> Option<PathBuf> {
    info(path).map(|_| normal(path))
}

pub fn create_folder(_: &Path) -> io::Result<()> {
    Ok(())
}

pub fn check_writable(_: &Path) -> io::Result<()> {
    Ok(())
}

pub fn is_stream(_: &Path) -> bool {
    false
}

pub fn state_folder() -> Option<PathBuf> {
    Some("/state".into())
}

/// What would be cached is too large for a browser's storage.
pub fn cache_folder() -> Option<PathBuf> {
    None
}

pub fn rule_folders() -> Vec<PathBuf> {
    vec!["/state/rules".into()]
}

/// It is always to be had: the page gives each tab of the browser its own `/state/unsaved`.
#[derive(Debug)]
pub struct FolderLock;

impl FolderLock {
    pub fn take(_: &Path) -> io::Result<Self> {
        Ok(Self)
    }
}

/// No other program changes a page's files.
#[derive(Debug)]
pub struct FileWatch;

impl FileWatch {
    pub fn new(_: &Path, _on_change: Box<dyn Fn() + Send>) -> io::Result<Self> {
        Ok(Self)
    }
}

/// A page keeps no journals, so there is none of these.
#[derive(Debug)]
pub enum LockedFile {}

impl LockedFile {
    pub fn open(_: &Path) -> io::Result<Option<Self>> {
        Err(ErrorKind::Unsupported.into())
    }

    pub fn read_from(&self, _: u64) -> io::Result<io::Empty> {
        match *self {}
    }

    pub fn truncate(&mut self, _: u64) -> io::Result<()> {
        match *self {}
    }

    pub fn append(&mut self, _: &[u8]) -> io::Result<u64> {
        match *self {}
    }
}
