//! The file from which a tournament resumes.
//!
//! It is JSON, one value a line: the version and the settings, then each game as it finishes. A
//! game counts once its whole line is there, so a kill can only leave half a line at the end, which
//! is cut off and played again. The file is locked while a tournament runs.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::schedule::Schedule;
use super::{Engine, Entrant, GameResult, Tournament, TournamentError};

pub(super) const FILE_NAME: &str = "journal.jsonl";
const SIGNATURE: &str = "plansza-tournament";
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Entry {
    /// Counted from 1.
    game: usize,
    record: String,
    detail: Option<String>,
}

pub(super) struct Journal {
    path: PathBuf,
    file: File,
}

impl Journal {
    /// Opens or starts the journal in `folder`, and reads the games that it holds.
    pub fn open(
        folder: &Path,
        tournament: &Tournament,
        schedule: &Schedule<'_>,
    ) -> Result<(Self, Vec<GameResult>), TournamentError> {
        let mut journal = Self::lock(folder)?;
        let text = journal.whole_lines().map_err(|cause| journal.unusable(cause))?;
        let settings = settings(tournament);
        let mut lines = text.lines().zip(1..);
        match lines.next() {
            Some((header, _)) => journal.check_header(header, &settings, folder)?,
            None => journal.append(
                &json!({ "format": SIGNATURE, "version": VERSION, "settings": settings }),
            )?,
        }
        let mut games = BTreeMap::new();
        for (text, line) in lines {
            let damaged = |cause: &dyn ToString| journal.damaged(line, cause.to_string());
            let entry: Entry = serde_json::from_str(text).map_err(|cause| damaged(&cause))?;
            let record = entry.record.parse().map_err(|cause| damaged(&cause))?;
            if (1..=schedule.len()).contains(&entry.game) {
                let (number, entrants) = (entry.game, schedule.entrants(entry.game - 1));
                let result = GameResult { number, entrants, record, detail: entry.detail };
                games.entry(number).or_insert(result);
            }
        }
        Ok((journal, games.into_values().collect()))
    }

    pub fn lock(folder: &Path) -> Result<Self, TournamentError> {
        let path = folder.join(FILE_NAME);
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(false);
        let file = fs::create_dir_all(folder).and_then(|()| options.open(&path));
        let file = file.map_err(|cause| TournamentError::Storage(path.clone(), cause))?;
        // A file system without locks is still better used than refused.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(TournamentError::Busy(folder.to_owned()));
        }
        Ok(Self { path, file })
    }

    pub fn clear(&mut self) -> Result<(), TournamentError> {
        self.file.set_len(0).map_err(|cause| self.unusable(cause))
    }

    pub fn add(&mut self, result: &GameResult) -> Result<(), TournamentError> {
        let (record, detail) = (result.record.to_string(), result.detail.clone());
        self.append(&Entry { game: result.number, record, detail })
    }

    /// Reads the file, and leaves it ready for the next line.
    fn whole_lines(&mut self) -> io::Result<String> {
        let mut bytes = Vec::new();
        self.file.read_to_end(&mut bytes)?;
        bytes.truncate(bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1));
        self.file.set_len(bytes.len() as u64)?;
        self.file.seek(io::SeekFrom::End(0))?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    fn check_header(&self, text: &str, ours: &Value, folder: &Path) -> Result<(), TournamentError> {
        let header: Value = serde_json::from_str(text).unwrap_or_default();
        match header["version"].as_u64().filter(|_| header["format"] == SIGNATURE) {
            Some(VERSION) => {}
            Some(other) => {
                let message = format!("the journal has version {other}; only {VERSION} is known");
                return Err(self.damaged(1, message));
            }
            None => return Err(self.damaged(1, "this is not a tournament's journal".into())),
        }
        let mut settings = ours.as_object().into_iter().flatten();
        match settings.find(|&(key, value)| header["settings"][key] != *value) {
            Some((key, _)) => Err(TournamentError::Different(folder.to_owned(), key.clone())),
            None => Ok(()),
        }
    }

    fn append(&mut self, value: &impl Serialize) -> Result<(), TournamentError> {
        let line = serde_json::to_string(value).expect("the value is plain data") + "\n";
        let written = self.file.write_all(line.as_bytes()).and_then(|()| self.file.sync_data());
        written.map_err(|cause| self.unusable(cause))
    }

    fn unusable(&self, cause: io::Error) -> TournamentError {
        TournamentError::Storage(self.path.clone(), cause)
    }

    fn damaged(&self, line: usize, message: String) -> TournamentError {
        TournamentError::Journal { path: self.path.clone(), line, message }
    }
}

/// All that decides who plays which game, and under what terms. The number of games, the
/// concurrency and the SPRT are not among it, and may change between runs.
pub(super) fn settings(tournament: &Tournament) -> Value {
    let (game, rules) = (&tournament.game, tournament.game.rules());
    let entrant = |entrant: &Entrant| {
        let engine = match &entrant.engine {
            Engine::Level(level) => level.to_string(),
            // A command line may hold a token, so only a checksum of it is stored.
            Engine::Command(command) => {
                let folder = command.folder.to_string_lossy();
                let whole = json!([command.program, command.arguments, folder]).to_string();
                format!("{} {:08x}", command.protocol, crc32fast::hash(whole.as_bytes()))
            }
        };
        let time = entrant.time.map(|time| time.to_string());
        json!({ "name": entrant.name, "engine": engine, "time": time })
    };
    json!({
        "entrants": tournament.entrants.iter().map(entrant).collect::<Vec<_>>(),
        "format": tournament.format.name(),
        "position": game.position().to_string(),
        "capture": rules.capture.to_string(),
        "pie": rules.pie,
        "first-move-repeats": rules.first_move_repeats,
        "opening-moves": tournament.opening_moves,
        "time": tournament.time.to_string(),
        "on-timeout": tournament.on_timeout.to_string(),
        "seed": tournament.seed,
    })
}
