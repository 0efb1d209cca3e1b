//! What a file chooser is asked, and what it answers.

use std::path::{Path, PathBuf};

use plansza_automata::Output;

use crate::screen::FileKind;

#[derive(Clone)]
#[cfg_attr(target_arch = "wasm32", allow(dead_code, reason = "a page chooses no folders"))]
pub struct FileRequest {
    pub title: &'static str,
    pub folder: PathBuf,
    /// `None` if the file is to be read.
    pub saving: Option<SaveRequest>,
    pub wants_folder: bool,
}

#[derive(Clone)]
pub struct SaveRequest {
    /// The name to suggest, without an extension.
    pub name: String,
    /// The kinds to offer, the usual one first.
    pub kinds: &'static [FileKind],
}

pub enum FileChoice {
    Waiting,
    Cancelled,
    Chosen(PathBuf),
}

impl FileRequest {
    /// The kinds on offer, if the file is to be written.
    pub fn kinds(&self) -> Option<&'static [FileKind]> {
        self.saving.as_ref().map(|saving| saving.kinds)
    }

    /// `path`, with the extension of the kind at `kind_index` unless it has one of those on offer.
    pub fn complete(&self, path: &Path, kind_index: usize) -> PathBuf {
        match self.kinds() {
            Some(kinds) if !has_kind(path, kinds) => {
                path.with_added_extension(kinds[kind_index].extension)
            }
            _ => path.to_owned(),
        }
    }
}

/// Whether `path` ends in one of `kinds`, perhaps compressed.
pub fn has_kind(path: &Path, kinds: &[FileKind]) -> bool {
    let is_compressed = matches!(Output::of_path(path), Some(Output::Compressed(_)));
    let name = path.to_string_lossy().to_lowercase();
    let name = name.strip_suffix(".gz").filter(|_| is_compressed).unwrap_or(&name);
    name.rsplit_once('.').is_some_and(|(_, end)| kinds.iter().any(|kind| kind.extension == end))
}
