//! A tournament whose folder is taken: it hands out games, and takes in what came of them.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use plansza_host::{Budget, format_size, grouped, printable};

use super::finished::FinishedGames;
use super::folder::TournamentFolder;
use super::journal::{self, Journal};
use super::remote::GameReport;
use super::schedule::{Schedule, ScheduledGame};
use super::{GameResult, Results, Tournament, TournamentError};

/// The memory for a game's summary, and for telling its moves and its opening from all others.
const BYTES_A_GAME: u64 = 48;
/// The memory for one entrant's score against another, and for its cell of the cross table.
const BYTES_A_MEETING: u64 = 384;

/// A tournament whose games are played elsewhere, in the folder that [`Tournament::run`] uses.
///
/// ```
/// use plansza_arena::{Budget, Entrant, Tournament};
///
/// let tournament = Tournament::new(vec![Entrant::new("easy".parse()?); 2]);
/// let [folder, scratch] = [tempfile::tempdir()?, tempfile::tempdir()?];
/// let mut open = tournament.open(folder.path(), &Budget::default())?;
/// let game = open.next_game()?.unwrap();
/// let report = tournament.play_game(game, scratch.path(), &Budget::default())?;
/// open.accept(&report)?;
/// open.accept(&report)?;
/// assert_eq!(open.results().played(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct OpenTournament {
    folder: TournamentFolder,
    journal: Journal,
    results: Results,
    schedule: Schedule,
    /// It hears of each game.
    budget: Budget,
}

impl Tournament {
    /// Takes up the games that `folder` holds, and keeps other processes out of it.
    ///
    /// # Errors
    /// As for [`Self::run_within`].
    pub fn open(&self, folder: &Path, budget: &Budget) -> Result<OpenTournament, TournamentError> {
        let games = FinishedGames::new(folder.join(journal::FILE_NAME));
        self.as_begun_in(folder).open_with(folder, games, budget.stop_flag(), budget)
    }

    pub(super) fn open_with(
        &self,
        path: &Path,
        games: FinishedGames,
        stop: &AtomicBool,
        budget: &Budget,
    ) -> Result<OpenTournament, TournamentError> {
        self.validate()?;
        self.memory_for_players(budget)?;
        let folder = TournamentFolder(path.to_owned());
        let mut results = Results::new(self.clone(), games);
        let journal = Journal::open(path, self, |game, line| {
            if budget.is_stopped() || stop.load(Ordering::Relaxed) {
                return Err(TournamentError::Stopped);
            }
            if !results.has_game(game.number) {
                folder.restore_record(&game)?;
                results.add(&game, line);
                report_progress(&results, budget);
            }
            Ok(())
        })?;
        folder.prepare()?;
        report_progress(&results, budget);
        let schedule = Schedule::new(self);
        Ok(OpenTournament { folder, journal, results, schedule, budget: budget.clone() })
    }

    /// What the results of all the games leave of the budget's memory.
    pub(super) fn memory_for_players(&self, budget: &Budget) -> Result<u64, TournamentError> {
        let entrants = self.entrants.len() as u64;
        let needed = self.total_games() * BYTES_A_GAME + entrants * entrants * BYTES_A_MEETING;
        budget.memory().checked_sub(needed).ok_or_else(|| {
            TournamentError::Setting(format!(
                "the results of {} games among {entrants} entrants need {}, which is more than \
                 the {} of memory that may be used",
                grouped(self.total_games()),
                format_size(needed),
                format_size(budget.memory()),
            ))
        })
    }
}

impl OpenTournament {
    /// What it has come to.
    pub fn results(&self) -> &Results {
        &self.results
    }

    /// The same, and the folder is free again.
    pub fn into_results(self) -> Results {
        self.results
    }

    /// The next game to play, which is handed out once. There is none after the last, or while a
    /// Swiss round waits for the one before.
    ///
    /// # Errors
    /// If the journal cannot be read.
    pub fn next_game(&mut self) -> Result<Option<ScheduledGame>, TournamentError> {
        if self.results.is_complete() {
            return Ok(None);
        }
        let journal = || self.folder.0.join(journal::FILE_NAME);
        self.schedule
            .next(&self.results)
            .map_err(|cause| TournamentError::Storage(journal(), cause))
    }

    /// Counts a game, unless it has been counted or the tournament is decided.
    ///
    /// # Errors
    /// If it cannot be a game of this tournament, or the folder cannot be written.
    pub fn accept(&mut self, report: &GameReport) -> Result<(), TournamentError> {
        let game = report.result(self.results.tournament())?;
        if self.results.has_game(game.number) || self.results.is_complete() {
            return Ok(());
        }
        report.save_logs(&self.folder);
        self.add(&game)
    }

    /// A game counts once it is in the journal.
    pub(super) fn add(&mut self, game: &GameResult) -> Result<(), TournamentError> {
        self.results.add(game, self.journal.add(game)?);
        report_progress(&self.results, &self.budget);
        self.folder.save_record(game)
    }

    /// Writes the standings and the other reports into the folder.
    ///
    /// # Errors
    /// For the first that cannot be written.
    pub fn save_reports(&self) -> Result<(), TournamentError> {
        self.folder.save_reports(&self.results)
    }
}

impl std::fmt::Debug for OpenTournament {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("OpenTournament").field("folder", &self.folder.0).finish_non_exhaustive()
    }
}

/// Tells the budget how many games are played, and how the first entrant stands.
fn report_progress(results: &Results, budget: &Budget) {
    let tournament = results.tournament();
    let share = results.played() as f64 / tournament.total_games() as f64;
    let name = printable(&tournament.entrants[0].name);
    let score = results.score(0);
    let llr = results.llr().map(|llr| format!(", LLR {llr:.2}")).unwrap_or_default();
    budget.report(
        Some(share),
        format_args!("{name}: +{} ={} -{}{llr}", score.wins, score.draws, score.losses),
    );
}
