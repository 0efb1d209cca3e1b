//! The files beside a tournament's journal: a record of each game, the engines' logs, and reports.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use plansza_host::files::{self, replace_file};
use plansza_kalah::Seat;

use super::journal::{self, Journal};
use super::settings::{self, settings};
use super::{GameResult, Results, Tournament, TournamentError};
use crate::referee::record_text;

const RECORDS: &str = "games";
const LOGS: &str = "logs";
const TRANSCRIPTS: &str = "transcripts";

/// A file that is made from the results at the end of each run.
struct ReportFile {
    name: &'static str,
    write: fn(&Results, &mut dyn Write) -> io::Result<()>,
}

/// The short ones come first, in case a kill follows the request to stop.
const REPORTS: [ReportFile; 7] = [
    ReportFile {
        name: "standings.txt",
        write: |results, out| out.write_all(results.text().as_bytes()),
    },
    ReportFile { name: "standings.csv", write: Results::write_standings_csv },
    ReportFile { name: "marks.csv", write: Results::write_marks_csv },
    ReportFile { name: "cross-table.csv", write: Results::write_cross_table_csv },
    ReportFile { name: "games.csv", write: Results::write_games_csv },
    ReportFile { name: "results.json", write: Results::write_json },
    ReportFile { name: "index.html", write: Results::write_html },
];

/// A tournament's folder. Only who holds the lock of its journal may write in it.
#[derive(Clone)]
pub(super) struct TournamentFolder(pub PathBuf);

impl TournamentFolder {
    /// Makes the subfolders, and clears away what a kill has left. It fails if a record or a report
    /// could not be written.
    pub fn prepare(&self) -> Result<(), TournamentError> {
        let records = self.0.join(RECORDS);
        files::remove_unfinished(&self.0);
        files::remove_unfinished(&records);
        storing(&self.0.join(LOGS), files::create_folder)?;
        storing(&records, files::create_folder)?;
        storing(&records, files::check_folder)?;
        let mut reports = REPORTS.iter().map(|report| self.0.join(report.name));
        reports.try_for_each(|path| storing(&path, files::check_writable))
    }

    /// The file for what one player of a game prints.
    pub fn log(&self, game: usize, seat: Seat) -> PathBuf {
        self.0.join(LOGS).join(format!("game-{game:04}-{}.log", seat.name()))
    }

    pub fn transcript(&self, game: usize) -> PathBuf {
        self.0.join(TRANSCRIPTS).join(format!("game-{game:04}.txt"))
    }

    /// Like a log, a transcript that cannot be written is no reason to spoil a game.
    pub fn save_transcript(&self, game: usize, text: &str) {
        let folder = self.0.join(TRANSCRIPTS);
        let file = self.transcript(game);
        let _ = files::create_folder(&folder)
            .and_then(|()| files::replace_unsynced(&file, &[text.as_bytes()]));
    }

    fn record(&self, game: usize) -> PathBuf {
        self.0.join(RECORDS).join(format!("game-{game:04}.kalah"))
    }

    pub fn save_record(&self, game: &GameResult) -> Result<(), TournamentError> {
        let text = record_text(&game.record, game.detail.as_deref());
        storing(&self.record(game.number), |path| {
            replace_file(path, |out| out.write_all(text.as_bytes()))
        })
    }

    /// Writes the record of a game from the journal, unless it is there.
    pub fn restore_record(&self, game: &GameResult) -> Result<(), TournamentError> {
        let path = self.record(game.number);
        let text = record_text(&game.record, game.detail.as_deref());
        match files::read(&path) {
            Ok(saved) if saved == text.as_bytes() => Ok(()),
            // A million may be missing, which is too many to wait for the disk each time.
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => storing(&path, |path| {
                files::create_folder(&self.0.join(RECORDS))?;
                files::replace_unsynced(path, &[text.as_bytes()])
            }),
            _ => self.save_record(game),
        }
    }

    /// Writes every report that can be written, and gives the first failure.
    pub fn save_reports(&self, results: &Results) -> Result<(), TournamentError> {
        let outcomes = REPORTS.map(|report| {
            storing(&self.0.join(report.name), |path| {
                replace_file(path, |out| (report.write)(results, out))
            })
        });
        outcomes.into_iter().collect()
    }
}

/// Does something with `path`, and names that in a failure.
fn storing(
    path: &Path,
    action: impl FnOnce(&Path) -> io::Result<()>,
) -> Result<(), TournamentError> {
    action(path).map_err(|cause| TournamentError::Storage(path.to_owned(), cause))
}

impl Tournament {
    /// A name for its folder, which changes with every setting that would forbid resuming.
    pub fn folder_name(&self) -> String {
        const LONGEST_TITLE: usize = 40;
        let words = self.name.split(|character: char| !character.is_alphanumeric());
        let title = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
        let title: String = title.to_lowercase().chars().take(LONGEST_TITLE).collect();
        let checksum = crc32fast::hash(settings(self).to_string().as_bytes());
        format!("{title}-{checksum:08x}").trim_start_matches('-').to_owned()
    }

    /// Its folder in `parent`: the one of [`Self::folder_name`], unless an earlier version has
    /// begun the same tournament under another name.
    pub fn folder_in(&self, parent: &Path) -> PathBuf {
        let [usual, older] =
            [self, &self.as_in_version_1()].map(|one| parent.join(one.folder_name()));
        let has_journal = |folder: &Path| journal::settings_in(folder).is_some();
        if has_journal(&older) && !has_journal(&usual) { older } else { usual }
    }

    /// The tournament to play on with in `folder`: this one, or the same as an earlier version
    /// began it there, with the openings and the names that it gave.
    pub(super) fn as_begun_in(&self, folder: &Path) -> Self {
        let Some(theirs) = journal::settings_in(folder) else { return self.clone() };
        let older = self.as_in_version_1();
        let fits = |one: &Self| settings::difference(&settings(one), &theirs).is_none();
        if !fits(self) && fits(&older) { older } else { self.clone() }
    }

    /// Removes the games, logs and reports of whatever tournament is in `folder`, and nothing else.
    ///
    /// # Errors
    /// If that tournament is being played, or a file cannot be removed.
    pub fn discard(folder: &Path) -> Result<(), TournamentError> {
        if files::info(&folder.join(journal::FILE_NAME)).is_none() {
            return Ok(());
        }
        let mut journal = Journal::lock(folder)?;
        let records = files_of_games(&folder.join(RECORDS), ".kalah");
        let logs = files_of_games(&folder.join(LOGS), ".log");
        let reports = REPORTS.map(|report| folder.join(report.name));
        let transcripts = files_of_games(&folder.join(TRANSCRIPTS), ".txt");
        for path in records.chain(logs).chain(transcripts).chain(reports) {
            if let Err(cause) = files::remove(&path)
                && cause.kind() != io::ErrorKind::NotFound
            {
                return Err(TournamentError::Storage(path, cause));
            }
        }
        journal.clear()
    }
}

/// The files of a subfolder that are named after a game and have this ending.
fn files_of_games(subfolder: &Path, ending: &'static str) -> impl Iterator<Item = PathBuf> + use<> {
    let is_ours = move |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.starts_with("game-") && name.ends_with(ending)
    };
    files::entries(subfolder).into_iter().flatten().filter(is_ours)
}
