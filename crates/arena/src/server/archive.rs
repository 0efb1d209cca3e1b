//! The folder in which each game's record is kept up to date.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use plansza_host::replace_file;
use plansza_kalah::{Ending, Record};
use tokio::sync::watch;
use tokio::time::{Instant, timeout_at};

use super::ServerError;
use crate::referee::transcript;

/// Moves that follow a save more closely than this are saved together.
const SAVE_INTERVAL: Duration = Duration::from_millis(100);

/// A record, and the story of its forfeit.
pub(super) type Draft = (Record, Option<String>);

#[derive(Clone)]
pub(super) struct Archive {
    folder: PathBuf,
    last_number: Arc<AtomicU64>,
}

impl Archive {
    /// Files are numbered on from those that the folder already holds.
    pub fn open(folder: &Path) -> Result<Self, ServerError> {
        let entries = fs::create_dir_all(folder).and_then(|()| fs::read_dir(folder));
        let entries = entries.map_err(|cause| ServerError::Records(folder.to_owned(), cause))?;
        let number = |entry: fs::DirEntry| {
            entry.path().file_stem()?.to_str()?.strip_prefix("game-")?.parse::<u32>().ok()
        };
        let last = entries.flatten().filter_map(number).max().unwrap_or(0);
        Ok(Self { folder: folder.to_owned(), last_number: Arc::new(AtomicU64::new(last.into())) })
    }

    /// Saves the newest draft of one game until no more come, and tells how the last save went.
    pub async fn keep(self, mut drafts: watch::Receiver<Draft>) -> io::Result<PathBuf> {
        let mut file: Option<PathBuf> = None;
        loop {
            let (record, detail) = drafts.borrow_and_update().clone();
            let (archive, known) = (self.clone(), file.clone());
            let save = move || archive.save(known, &transcript(&record, detail.as_deref()));
            let saved = tokio::task::spawn_blocking(save).await?;
            file = saved.as_ref().ok().cloned().or(file);
            let rested = Instant::now() + SAVE_INTERVAL;
            if drafts.changed().await.is_err() {
                return saved;
            }
            let has_ended = |draft: &Draft| draft.0.ending() != Ending::Unfinished;
            let _ = timeout_at(rested, drafts.wait_for(has_ended)).await;
        }
    }

    fn save(&self, file: Option<PathBuf>, text: &str) -> io::Result<PathBuf> {
        if let Some(file) = file {
            return replace_file(&file, |out| out.write_all(text.as_bytes())).map(|()| file);
        }
        // Another server may be using the same folder.
        loop {
            let number = self.last_number.fetch_add(1, Ordering::Relaxed) + 1;
            let file = self.folder.join(format!("game-{number:04}.kalah"));
            match File::create_new(&file) {
                Err(taken) if taken.kind() == io::ErrorKind::AlreadyExists => {}
                created => return created?.write_all(text.as_bytes()).map(|()| file),
            }
        }
    }
}
