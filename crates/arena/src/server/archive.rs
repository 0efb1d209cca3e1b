//! The folder in which each game's record is kept up to date.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};
use std::time::Duration;

use plansza_host::files::{self, replace_file};
use plansza_kalah::{Ending, Record};
use tokio::sync::watch;
use tokio::time::{Instant, timeout_at};

use super::ServerError;
use crate::referee::record_text;

/// Moves that follow a save more closely than this are saved together.
const SAVE_INTERVAL: Duration = Duration::from_millis(100);
/// With many games each waits longer, by this much a game. A synced save costs more than the move
/// itself, and 2,000 of them a second were enough to delay moves.
const SAVE_INTERVAL_A_GAME: Duration = Duration::from_millis(5);

/// Writes the transcript of a game beside its `record`.
pub(super) async fn save_transcript(record: &Path, text: String) -> io::Result<()> {
    let file = record.with_extension("txt");
    tokio::task::spawn_blocking(move || replace_file(&file, |out| out.write_all(text.as_bytes())))
        .await?
}

/// A game as far as it has gone.
#[derive(Clone)]
pub(super) struct RecordDraft {
    pub record: Record,
    /// What the loser of a forfeit did.
    pub detail: Option<String>,
}

#[derive(Debug)]
pub(super) struct Archive {
    folder: PathBuf,
    last_number: AtomicU64,
    open_games: AtomicU32,
}

impl Archive {
    /// Files are numbered on from those that the folder already holds.
    pub fn open(folder: &Path) -> Result<Self, ServerError> {
        let entries = files::create_folder(folder)
            .and_then(|()| files::check_folder(folder))
            .and_then(|()| files::entries(folder))
            .map_err(|cause| ServerError::Records(folder.to_owned(), cause))?;
        let number =
            |path: PathBuf| path.file_stem()?.to_str()?.strip_prefix("game-")?.parse::<u32>().ok();
        let last = entries.filter_map(number).max().unwrap_or(0);
        Ok(Self {
            folder: folder.to_owned(),
            last_number: u64::from(last).into(),
            open_games: 0.into(),
        })
    }

    /// Saves the newest draft of one game until no more come, and tells how the last save went.
    /// `on_saved` gets the file and the number of moves after each save.
    pub async fn keep(
        self: Arc<Self>,
        mut drafts: watch::Receiver<RecordDraft>,
        on_saved: impl Fn(PathBuf, usize),
    ) -> io::Result<PathBuf> {
        self.open_games.fetch_add(1, Ordering::Relaxed);
        let mut file: Option<PathBuf> = None;
        loop {
            let RecordDraft { record, detail } = drafts.borrow_and_update().clone();
            let moves = record.game().history().len();
            let archive = Arc::clone(&self);
            let known = file.clone();
            let save = move || archive.save(known, &record_text(&record, detail.as_deref()));
            let saved = tokio::task::spawn_blocking(save).await?;
            if let Ok(path) = &saved {
                file = Some(path.clone());
                on_saved(path.clone(), moves);
            }

            // Wait for another draft, and then for the interval to pass or the game to end.
            let for_all_games = SAVE_INTERVAL_A_GAME * self.open_games.load(Ordering::Relaxed);
            let next_save = Instant::now() + SAVE_INTERVAL.max(for_all_games);
            if drafts.changed().await.is_err() {
                self.open_games.fetch_sub(1, Ordering::Relaxed);
                return saved;
            }
            let has_ended = |draft: &RecordDraft| draft.record.ending() != Ending::Unfinished;
            let _ = timeout_at(next_save, drafts.wait_for(has_ended)).await;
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
            match files::write_new(&file, text.as_bytes()) {
                Err(taken) if taken.kind() == io::ErrorKind::AlreadyExists => continue,
                written => return written.map(|()| file),
            }
        }
    }
}
