//! The files beside a tournament's journal: a record of each game, the engines' logs, and reports.

use std::io;
use std::path::{Path, PathBuf};

use plansza_host::files::{self, replace_file};
use plansza_kalah::Seat;

use super::journal::{self, Journal};
use super::{GameResult, Results, Tournament, TournamentError};
use crate::referee::transcript;

const RECORDS: &str = "games";
const LOGS: &str = "logs";

/// A file that is made from the results at the end of each run.
struct ReportFile {
    name: &'static str,
    text: fn(&Results) -> String,
}

const REPORTS: [ReportFile; 6] = [
    ReportFile { name: "standings.txt", text: Results::text },
    ReportFile { name: "standings.csv", text: Results::standings_csv },
    ReportFile { name: "cross-table.csv", text: Results::cross_table_csv },
    ReportFile { name: "games.csv", text: Results::games_csv },
    ReportFile { name: "results.json", text: Results::json },
    ReportFile { name: "index.html", text: Results::html },
];

/// A tournament's folder, whose subfolders exist.
#[derive(Clone)]
pub(super) struct TournamentFolder(PathBuf);

impl TournamentFolder {
    pub fn create(folder: &Path) -> Result<Self, TournamentError> {
        for path in [RECORDS, LOGS].map(|name| folder.join(name)) {
            files::create_folder(&path).map_err(|cause| TournamentError::Storage(path, cause))?;
        }
        Ok(Self(folder.to_owned()))
    }

    /// The file for what one player of a game prints.
    pub fn log(&self, game: usize, seat: Seat) -> PathBuf {
        self.0.join(LOGS).join(format!("game-{game:04}-{}.log", seat.name()))
    }

    /// Writes a game's record, unless it is there.
    pub fn save_record(&self, game: &GameResult) -> Result<(), TournamentError> {
        let path = self.0.join(RECORDS).join(format!("game-{:04}.kalah", game.number));
        let text = transcript(&game.record, game.detail.as_deref());
        let is_there = files::read(&path).is_ok_and(|saved| saved == text.as_bytes());
        if is_there { Ok(()) } else { save(path, &text) }
    }

    pub fn save_reports(&self, results: &Results) -> Result<(), TournamentError> {
        REPORTS
            .iter()
            .try_for_each(|report| save(self.0.join(report.name), &(report.text)(results)))
    }
}

fn save(path: PathBuf, text: &str) -> Result<(), TournamentError> {
    replace_file(&path, |out| out.write_all(text.as_bytes()))
        .map_err(|cause| TournamentError::Storage(path, cause))
}

impl Tournament {
    /// A name for its folder, which changes with every setting that would forbid resuming.
    pub fn folder_name(&self) -> String {
        const LONGEST_TITLE: usize = 40;
        let words = self.name.split(|character: char| !character.is_alphanumeric());
        let title = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
        let title: String = title.to_lowercase().chars().take(LONGEST_TITLE).collect();
        let checksum = crc32fast::hash(journal::settings(self).to_string().as_bytes());
        format!("{title}-{checksum:08x}").trim_start_matches('-').to_owned()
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
        for path in records.into_iter().chain(logs).chain(reports) {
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
fn files_of_games(subfolder: &Path, ending: &str) -> Vec<PathBuf> {
    let is_ours = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.starts_with("game-") && name.ends_with(ending)
    };
    files::list(subfolder)
        .unwrap_or_default()
        .into_iter()
        .map(|file| file.path)
        .filter(is_ours)
        .collect()
}
