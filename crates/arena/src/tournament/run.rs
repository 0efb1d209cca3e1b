//! Playing the games that a folder does not hold yet.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use plansza_host::{Budget, files, format_size, grouped, printable};
use tokio::task::JoinSet;

use super::finished::FinishedGames;
use super::folder::TournamentFolder;
use super::game::GameRunner;
use super::journal::{self, Journal};
use super::schedule::Schedule;
use super::{GameResult, Results, Tournament, TournamentError};
use crate::{runtime, stop};

/// The open files that a run needs by itself, and for the pipes, sockets and logs of each game.
const HANDLES: u64 = 256;
const HANDLES_A_GAME: u64 = 32;
/// The memory for a game's summary, and for telling its moves and its opening from all others.
const BYTES_A_GAME: u64 = 48;
/// The memory for one entrant's score against another, and for its cell of the cross table.
const BYTES_A_MEETING: u64 = 384;

/// What a running [`Tournament`] tells its caller.
#[derive(Debug)]
#[non_exhaustive]
pub enum TournamentEvent<'a> {
    /// Play begins, with these results already in the folder.
    Began(&'a Results),
    /// A game has finished and is safely on disk.
    #[non_exhaustive]
    Finished {
        /// That game.
        game: &'a GameResult,
        /// All results so far.
        results: &'a Results,
    },
    /// The run is about to return an error, and has come to these results.
    Failed(&'a Results),
}

/// The flags that end a run early.
#[derive(Clone, Copy)]
struct Stops<'a> {
    now: &'a AtomicBool,
    after_games: &'a AtomicBool,
}

impl Stops<'_> {
    fn allow_more(self) -> bool {
        !self.now.load(Ordering::Relaxed) && !self.after_games.load(Ordering::Relaxed)
    }
}

impl Tournament {
    /// Plays the games that `folder` does not hold yet, and writes the reports into it.
    ///
    /// Raising `stop` abandons the games in progress; the next run plays them again. The results
    /// hold every game in memory, at about 20 KiB each; [`Self::run_within`] needs far less.
    ///
    /// # Errors
    /// If the settings are wrong, a command cannot be started, the folder belongs to another
    /// tournament or cannot be written. Finished games are kept, and are in the reports.
    pub fn run(
        &self,
        folder: &Path,
        stop: &AtomicBool,
        on_event: impl FnMut(TournamentEvent<'_>),
    ) -> Result<Results, TournamentError> {
        let stops = Stops { now: stop, after_games: &AtomicBool::new(false) };
        self.as_begun_in(folder).play(
            folder,
            FinishedGames::in_memory(),
            stops,
            &Budget::default(),
            on_event,
        )
    }

    /// As [`Self::run`], within a budget that can stop it and hears of each game.
    ///
    /// The games stay in the folder, and take 48 bytes of the budget's memory each. The built-in
    /// players share the rest.
    ///
    /// The budget's threads referee the games. Each game in which a built-in player is thinking
    /// takes one more thread, so [`Self::concurrency`] bounds those. Other engines are programs of
    /// their own, and no budget binds them.
    ///
    /// # Errors
    /// As for [`Self::run`], and if the memory is too small for so many games.
    pub fn run_within(
        &self,
        folder: &Path,
        budget: &Budget,
        on_event: impl FnMut(TournamentEvent<'_>),
    ) -> Result<Results, TournamentError> {
        self.run_until(folder, budget.stop_flag(), budget, on_event)
    }

    /// As [`Self::run_within`]. Once `last_games` is raised no game starts, and those in progress
    /// are played to their end.
    ///
    /// # Errors
    /// As for [`Self::run_within`].
    pub fn run_until(
        &self,
        folder: &Path,
        last_games: &AtomicBool,
        budget: &Budget,
        on_event: impl FnMut(TournamentEvent<'_>),
    ) -> Result<Results, TournamentError> {
        let games = FinishedGames::new(folder.join(journal::FILE_NAME));
        let stops = Stops { now: budget.stop_flag(), after_games: last_games };
        self.as_begun_in(folder).play(folder, games, stops, budget, on_event)
    }

    fn play(
        &self,
        path: &Path,
        games: FinishedGames,
        stops: Stops<'_>,
        budget: &Budget,
        mut on_event: impl FnMut(TournamentEvent<'_>),
    ) -> Result<Results, TournamentError> {
        self.validate()?;
        let for_players = budget.clone().with_memory(self.memory_for_players(budget)?);

        // Take up whatever the journal holds.
        let folder = TournamentFolder(path.to_owned());
        let mut results = Results::new(self.clone(), games);
        let mut journal = Journal::open(path, self, |game, line| {
            if budget.is_stopped() || stops.after_games.load(Ordering::Relaxed) {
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
        on_event(TournamentEvent::Began(&results));
        report_progress(&results, budget);

        // Keep as many of the other games running as are allowed at once.
        files::raise_open_limit(HANDLES + HANDLES_A_GAME * self.concurrency as u64);
        let runtime = runtime::within(budget).build();
        let runtime = runtime.map_err(|cause| TournamentError::Storage(path.into(), cause))?;
        let runner = Arc::new(GameRunner::new(self.clone(), folder.clone(), &for_players));
        let mut schedule = Schedule::new(self);
        let unreadable = |cause| TournamentError::Storage(path.join(journal::FILE_NAME), cause);
        let mut running = JoinSet::new();
        let played = runtime.block_on(async {
            while !results.is_complete() {
                while running.len() < self.concurrency
                    && stops.allow_more()
                    && let Some(game) = schedule.next(&results).map_err(unreadable)?
                {
                    running.spawn(Arc::clone(&runner).play(game));
                }
                let finished = tokio::select! {
                    biased;
                    () = stop::requested(stops.now, budget) => None,
                    finished = running.join_next() => finished,
                };
                let Some(finished) = finished else { break };

                // A game counts once it is in the journal.
                let game = finished.expect("a game does not panic")?;
                results.add(&game, journal.add(&game)?);
                folder.save_record(&game)?;
                on_event(TournamentEvent::Finished { game: &game, results: &results });
                report_progress(&results, budget);
            }
            Ok(())
        });
        runtime.block_on(running.shutdown());

        // However the play has ended, the reports tell how far it came.
        let reported = folder.save_reports(&results);
        played.and(reported).inspect_err(|_| on_event(TournamentEvent::Failed(&results)))?;
        Ok(results)
    }

    /// What the results of all the games leave of the budget's memory.
    fn memory_for_players(&self, budget: &Budget) -> Result<u64, TournamentError> {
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
