//! The file from which a tournament resumes.
//!
//! It is JSON, one value a line: the version and the settings, then each game as it finishes. A
//! game counts once its whole line is there, so a kill can only leave half a line at the end, which
//! is cut off and played again. The file is locked while a tournament runs.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use plansza_host::files::{self, LockedFile};
use plansza_kalah::{Ending, Record};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::pairings::Pairings;
use super::settings::{self, settings};
use super::{Format, GameResult, Openings, Tournament, TournamentError};

pub(super) const FILE_NAME: &str = "journal.jsonl";
const SIGNATURE: &str = "plansza-tournament";
/// The newest version.
const VERSION: u64 = 2;
/// Ten times the settings of a thousand entrants with the longest names.
const LONGEST_LINE: usize = 4 << 20;

/// The line of one game.
#[derive(Serialize, Deserialize)]
struct JournalEntry {
    /// Counted from 1.
    game: usize,
    record: String,
    detail: Option<String>,
    /// Only where they do not follow from the game's number.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    entrants: Option<[usize; 2]>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    both_lost: bool,
}

pub(super) struct Journal {
    path: PathBuf,
    file: LockedFile,
    notes_entrants: bool,
}

/// Where a line lies in the file, in bytes.
#[derive(Clone, Copy, Default)]
pub(super) struct LineSpan {
    pub start: u64,
    pub length: u32,
}

impl Journal {
    /// Opens or starts the journal in `folder`, and passes each game that it holds to `on_game`.
    pub fn open(
        folder: &Path,
        tournament: &Tournament,
        mut on_game: impl FnMut(GameResult, LineSpan) -> Result<(), TournamentError>,
    ) -> Result<Self, TournamentError> {
        let mut journal = Self::lock(folder)?;
        journal.notes_entrants = tournament.format == Format::Swiss;
        let pairings = &Pairings::fixed(tournament);
        let settings = settings(tournament);
        let header = json!({ "format": SIGNATURE, "version": settings::version(&settings), "settings": settings });
        let input = journal.file.read_from(0).map_err(|cause| journal.unusable(cause))?;
        let mut lines = JournalLines::of(input);
        let mut has_header = false;
        // The length of the lines that are whole and sound.
        let mut whole = 0;
        while let Some(text) = lines.next().map_err(|cause| journal.unusable(cause))? {
            let damaged = |message| journal.damaged(lines.number, message);
            if text.contains('\0') && lines.number == 1 {
                return Err(damaged("a journal is UTF-8 text; save it as that".into()));
            }
            if text.is_empty() {
                whole = lines.position;
                continue;
            }
            if !lines.ended && is_torn(&text, (!has_header).then_some(&header)) {
                break;
            }
            if !has_header {
                journal.check_header(&text, &settings, folder)?;
                has_header = true;
            } else if let Some(result) = game(&text, tournament, pairings).map_err(damaged)? {
                on_game(
                    result,
                    LineSpan { start: whole, length: (lines.position - whole) as u32 },
                )?;
            }
            whole = lines.position;
        }
        drop(lines);

        // Only now is the file known to be ours, and may be changed.
        journal.cut(whole).map_err(|cause| journal.unusable(cause))?;
        if !has_header {
            journal.append(&header)?;
        }
        Ok(journal)
    }

    pub fn lock(folder: &Path) -> Result<Self, TournamentError> {
        let path = folder.join(FILE_NAME);
        // On a full disk, to open a new journal would leave an empty one.
        let is_new = files::info(&path).is_none();
        let file = files::create_folder(folder)
            .and_then(|()| if is_new { files::check_writable(&path) } else { Ok(()) })
            .and_then(|()| LockedFile::open(&path));
        let file = file.map_err(|cause| TournamentError::Storage(path.clone(), cause))?;
        let file = file.ok_or_else(|| TournamentError::Busy(folder.to_owned()))?;
        Ok(Self { path, file, notes_entrants: false })
    }

    pub fn clear(&mut self) -> Result<(), TournamentError> {
        self.file.truncate(0).map_err(|cause| self.unusable(cause))
    }

    pub fn add(&mut self, result: &GameResult) -> Result<LineSpan, TournamentError> {
        let record = result.record.to_string();
        let detail = result.detail.clone();
        let entrants = self.notes_entrants.then_some(result.entrants);
        self.append(&JournalEntry {
            game: result.number,
            record,
            detail,
            entrants,
            both_lost: result.both_lost,
        })
    }

    /// Keeps `length` bytes, and leaves the file ready for the next line.
    fn cut(&mut self, length: u64) -> io::Result<()> {
        self.file.truncate(length)?;
        let mut last = Vec::new();
        self.file.read_from(length.saturating_sub(1))?.read_to_end(&mut last)?;
        if matches!(last[..], [] | [b'\n']) { Ok(()) } else { self.file.append(b"\n").map(drop) }
    }

    fn check_header(&self, text: &str, ours: &Value, folder: &Path) -> Result<(), TournamentError> {
        let header: Value = serde_json::from_str(text).unwrap_or_default();
        let Some(version) = header["version"].as_u64().filter(|_| header["format"] == SIGNATURE)
        else {
            return Err(self.damaged(1, "this is not a tournament's journal".into()));
        };
        if !(1..=VERSION).contains(&version) {
            let message =
                format!("the journal has version {version}; only those up to {VERSION} are known");
            return Err(self.damaged(1, message));
        }
        match settings::difference(ours, &header["settings"]) {
            Some(key) => Err(TournamentError::Different(folder.to_owned(), key)),
            None => Ok(()),
        }
    }

    fn append(&mut self, value: &impl Serialize) -> Result<LineSpan, TournamentError> {
        let line = serde_json::to_string(value).expect("the value is plain data") + "\n";
        let start = self.file.append(line.as_bytes()).map_err(|cause| self.unusable(cause))?;
        Ok(LineSpan { start, length: line.len() as u32 })
    }

    fn unusable(&self, cause: io::Error) -> TournamentError {
        TournamentError::Storage(self.path.clone(), cause)
    }

    fn damaged(&self, line: usize, message: String) -> TournamentError {
        TournamentError::Journal { path: self.path.clone(), line, message }
    }
}

/// Reads games again whose lines are known. It needs no lock, since a whole line never changes.
pub(super) struct JournalReader<'a, R> {
    file: R,
    tournament: &'a Tournament,
    pairings: Pairings,
}

impl<R: Read + Seek> JournalReader<'_, R> {
    /// The game with this `number`, which was on that `line`.
    pub fn game(&mut self, number: usize, line: LineSpan) -> io::Result<GameResult> {
        let mut bytes = Vec::with_capacity(line.length as usize);
        self.file.seek(SeekFrom::Start(line.start))?;
        self.file.by_ref().take(line.length.into()).read_to_end(&mut bytes)?;
        let found = game(&trimmed(&bytes), self.tournament, &self.pairings).ok().flatten();
        let changed = || io::Error::other(format!("{FILE_NAME} no longer holds game {number}"));
        found.filter(|game| game.number == number).ok_or_else(changed)
    }
}

/// A reader of the journal at `path`.
pub(super) fn reader<'a>(
    path: &Path,
    tournament: &'a Tournament,
) -> io::Result<JournalReader<'a, impl Read + Seek + use<>>> {
    Ok(JournalReader {
        file: files::open(path)?,
        tournament,
        pairings: Pairings::fixed(tournament),
    })
}

/// The lines of a journal, whatever an editor has made of their ends.
struct JournalLines<R> {
    input: BufReader<R>,
    /// Of the last line, counted from 1.
    number: usize,
    /// The byte after the last line.
    position: u64,
    /// Whether the last line had an end.
    ended: bool,
}

impl<R: Read> JournalLines<R> {
    fn of(file: R) -> Self {
        Self { input: BufReader::new(file), number: 0, position: 0, ended: true }
    }

    /// The next line, without the blanks round it.
    fn next(&mut self) -> io::Result<Option<String>> {
        let mut line = Vec::new();
        self.ended = false;
        while !self.ended {
            let available = self.input.fill_buf()?;
            if available.is_empty() {
                break;
            }
            let end = memchr::memchr2(b'\n', b'\r', available);
            let length = end.map_or(available.len(), |end| end + 1);
            line.extend_from_slice(&available[..length]);
            self.input.consume(length);
            self.ended = end.is_some();
            if line.len() > LONGEST_LINE {
                return Err(io::Error::other("a line is past the limit of 4 MiB"));
            }
        }
        if line.ends_with(b"\r") && self.input.fill_buf()?.starts_with(b"\n") {
            self.input.consume(1);
            line.push(b'\n');
        }
        self.number += 1;
        self.position += line.len() as u64;
        Ok((!line.is_empty()).then(|| trimmed(&line)))
    }
}

fn trimmed(line: &[u8]) -> String {
    String::from_utf8_lossy(line).trim_start_matches('\u{feff}').trim().to_owned()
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
    pairings: &Pairings,
) -> Result<Option<GameResult>, String> {
    let JournalEntry { game: number, record, detail, entrants, both_lost } =
        serde_json::from_str(text).map_err(|cause| cause.to_string())?;
    let record: Record = record.parse().map_err(|cause| format!("in the record, {cause}"))?;
    let theirs = record.game();
    let ours = &tournament.game;
    let is_listed = matches!(tournament.openings, Openings::Listed(_));
    if number == 0 {
        return Err("games are counted from 1".into());
    } else if record.ending() == Ending::Unfinished {
        return Err("this game is unfinished".into());
    } else if theirs.rules() != ours.rules() || (theirs.start() != ours.start() && !is_listed) {
        return Err("this game was played on another board, or by other rules".into());
    }
    let are_entrants =
        |&[one, other]: &[usize; 2]| one != other && one.max(other) < tournament.entrants.len();
    let entrants = pairings.entrants(number - 1).or(entrants).filter(are_entrants);
    let entrants = entrants.ok_or("this game does not name two of the entrants")?;
    let result = GameResult { number, entrants, record, detail, both_lost };
    Ok((number as u64 <= tournament.total_games()).then_some(result))
}

/// The settings in the journal of a folder, if it has one that can be read.
pub(super) fn settings_in(folder: &Path) -> Option<Value> {
    let mut lines = JournalLines::of(files::open(&folder.join(FILE_NAME)).ok()?);
    let header = std::iter::from_fn(|| lines.next().ok()?).find(|line| !line.is_empty())?;
    Some(serde_json::from_str::<Value>(&header).ok()?.get("settings")?.clone())
}
