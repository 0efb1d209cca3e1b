//! The file from which a tournament resumes.
//!
//! It is JSON, one value a line: the version and the settings, then each game as it finishes. A
//! game counts once its whole line is there, so a kill can only leave half a line at the end, which
//! is cut off and played again. The file is locked while a tournament runs.

use std::collections::BTreeMap;
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};

use plansza_kalah::{Ending, Record};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::schedule::Schedule;
use super::{Engine, Entrant, GameResult, Tournament, TournamentError};

pub(super) const FILE_NAME: &str = "journal.jsonl";
const SIGNATURE: &str = "plansza-tournament";
const VERSION: u64 = 1;
/// Ten times the settings of a thousand entrants with the longest names.
const LONGEST_LINE: usize = 4 << 20;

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
        let (settings, mut games) = (settings(tournament), BTreeMap::new());
        let header = json!({ "format": SIGNATURE, "version": VERSION, "settings": settings });
        let (mut lines, mut started) = (Lines::of(&journal.file), false);
        let mut whole = 0;
        while let Some(text) = lines.next().map_err(|cause| journal.unusable(cause))? {
            let damaged = |message| journal.damaged(lines.number, message);
            if text.contains('\0') && lines.number == 1 {
                return Err(damaged("a journal is UTF-8 text; save it as that".into()));
            } else if text.is_empty() {
            } else if !lines.ended && is_torn(&text, (!started).then_some(&header)) {
                break;
            } else if started {
                if let Some(result) = game(&text, tournament, schedule).map_err(damaged)? {
                    games.entry(result.number).or_insert(result);
                }
            } else {
                journal.check_header(&text, &settings, folder)?;
                started = true;
            }
            whole = lines.position;
        }
        // Only now is the file known to be ours, and may be changed.
        journal.cut(whole).map_err(|cause| journal.unusable(cause))?;
        if !started {
            journal.append(&header)?;
        }
        Ok((journal, games.into_values().collect()))
    }

    pub fn lock(folder: &Path) -> Result<Self, TournamentError> {
        let path = folder.join(FILE_NAME);
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(false);
        let file = fs::create_dir_all(folder).and_then(|()| open_alone(options, &path));
        let file = file.map_err(|cause| TournamentError::Storage(path.clone(), cause))?;
        let file = file.ok_or_else(|| TournamentError::Busy(folder.to_owned()))?;
        Ok(Self { path, file })
    }

    pub fn clear(&mut self) -> Result<(), TournamentError> {
        self.file.set_len(0).map_err(|cause| self.unusable(cause))
    }

    pub fn add(&mut self, result: &GameResult) -> Result<(), TournamentError> {
        let (record, detail) = (result.record.to_string(), result.detail.clone());
        self.append(&Entry { game: result.number, record, detail })
    }

    /// Keeps `length` bytes, and leaves the file ready for the next line.
    fn cut(&mut self, length: u64) -> io::Result<()> {
        self.file.set_len(length)?;
        self.file.seek(io::SeekFrom::Start(length.saturating_sub(1)))?;
        let mut last = Vec::new();
        self.file.read_to_end(&mut last)?;
        if matches!(last[..], [] | [b'\n']) { Ok(()) } else { self.file.write_all(b"\n") }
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

/// Opens a file, unless another tournament has it open. Anyone may still read it.
#[cfg(not(windows))]
fn open_alone(options: OpenOptions, path: &Path) -> io::Result<Option<File>> {
    let file = options.open(path)?;
    // A file system without locks is still better used than refused.
    Ok((!matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock))).then_some(file))
}

/// On Windows a lock would keep readers out too.
#[cfg(windows)]
fn open_alone(mut options: OpenOptions, path: &Path) -> io::Result<Option<File>> {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_SHARE_READ: u32 = 1;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    match options.share_mode(FILE_SHARE_READ).open(path) {
        Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// The lines of a journal, whatever an editor has made of their ends.
struct Lines<'a> {
    input: BufReader<&'a File>,
    /// Of the last line, counted from 1.
    number: usize,
    /// The byte after the last line.
    position: u64,
    /// Whether the last line had an end.
    ended: bool,
}

impl<'a> Lines<'a> {
    fn of(file: &'a File) -> Self {
        Self { input: BufReader::new(file), number: 0, position: 0, ended: true }
    }

    /// The next line, without the blanks round it.
    fn next(&mut self) -> io::Result<Option<String>> {
        let mut line = Vec::new();
        self.ended = false;
        for byte in self.input.by_ref().bytes() {
            line.push(byte?);
            self.ended = matches!(line.last(), Some(b'\n' | b'\r'));
            if self.ended {
                break;
            } else if line.len() > LONGEST_LINE {
                return Err(io::Error::other("a line is past the limit of 4 MiB"));
            }
        }
        if line.ends_with(b"\r") && self.input.fill_buf()?.starts_with(b"\n") {
            self.input.consume(1);
            line.push(b'\n');
        }
        self.number += 1;
        self.position += line.len() as u64;
        let text = String::from_utf8_lossy(&line);
        Ok((!line.is_empty()).then(|| text.trim_start_matches('\u{feff}').trim().to_owned()))
    }
}

/// Whether a last line without an end is what a kill left of the `header`, or else of a game.
fn is_torn(text: &str, header: Option<&Value>) -> bool {
    match header {
        Some(header) => header.to_string().starts_with(text.trim_end_matches('\u{fffd}')),
        None => serde_json::from_str::<Value>(text).is_err(),
    }
}

/// The game on a line, unless the tournament has since been made too short for it.
fn game(
    text: &str,
    tournament: &Tournament,
    schedule: &Schedule<'_>,
) -> Result<Option<GameResult>, String> {
    let Entry { game: number, record, detail } =
        serde_json::from_str(text).map_err(|cause| cause.to_string())?;
    let record: Record = record.parse().map_err(|cause| format!("in the record, {cause}"))?;
    let (theirs, ours) = (record.game(), &tournament.game);
    if number == 0 {
        return Err("games are counted from 1".into());
    } else if record.ending() == Ending::Unfinished {
        return Err("this game is unfinished".into());
    } else if (theirs.start(), theirs.rules()) != (ours.start(), ours.rules()) {
        return Err("this game was played on another board, or by other rules".into());
    }
    let result = || GameResult { number, entrants: schedule.entrants(number - 1), record, detail };
    Ok((number <= schedule.len()).then(result))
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
