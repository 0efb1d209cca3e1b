//! Playing the games that a folder does not hold yet.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use plansza_host::{Budget, files, printable};
use tokio::task::JoinSet;

use super::folder::TournamentFolder;
use super::game::GameRunner;
use super::journal::{Journal, OpenedJournal};
use super::schedule::Schedule;
use super::{GameResult, Results, Tournament, TournamentError};
use crate::{runtime, stop};

/// The open files that a run needs by itself, and for the pipes, sockets and logs of each game.
const HANDLES: u64 = 256;
const HANDLES_A_GAME: u64 = 32;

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
}

impl Tournament {
    /// Plays the games that `folder` does not hold yet, and writes the reports into it.
    ///
    /// Raising `stop` abandons the games in progress; the next run plays them again.
    ///
    /// # Errors
    /// If the settings are wrong, a command cannot be started, the folder belongs to another
    /// tournament or cannot be written. Finished games are kept.
    pub fn run(
        &self,
        folder: &Path,
        stop: &AtomicBool,
        on_event: impl FnMut(TournamentEvent<'_>),
    ) -> Result<Results, TournamentError> {
        self.play(folder, stop, &Budget::default(), on_event)
    }

    /// As [`Self::run`], within a budget that can stop it and hears of each game.
    ///
    /// The built-in players share the budget's memory, and its threads referee the games. Each game
    /// in which such a player is thinking takes one more thread, so [`Self::concurrency`] bounds
    /// those. Other engines are programs of their own, and no budget binds them.
    ///
    /// # Errors
    /// As for [`Self::run`].
    pub fn run_within(
        &self,
        folder: &Path,
        budget: &Budget,
        on_event: impl FnMut(TournamentEvent<'_>),
    ) -> Result<Results, TournamentError> {
        self.play(folder, budget.stop_flag(), budget, on_event)
    }

    fn play(
        &self,
        path: &Path,
        stop: &AtomicBool,
        budget: &Budget,
        mut on_event: impl FnMut(TournamentEvent<'_>),
    ) -> Result<Results, TournamentError> {
        // Take up whatever the journal holds.
        self.validate()?;
        let schedule = Schedule::new(self);
        let OpenedJournal { mut journal, games } = Journal::open(path, self, &schedule)?;
        let folder = TournamentFolder::create(path)?;
        let mut results = Results::new(self.clone());
        for game in games {
            folder.save_record(&game)?;
            results.add(game);
        }
        on_event(TournamentEvent::Began(&results));
        report_progress(&results, budget);

        // Keep as many of the other games running as are allowed at once.
        files::raise_open_limit(HANDLES + HANDLES_A_GAME * self.concurrency as u64);
        let runtime = runtime::within(budget).build();
        let runtime = runtime.map_err(|cause| TournamentError::Storage(path.into(), cause))?;
        let runner = Arc::new(GameRunner::new(self.clone(), folder.clone(), budget));
        let unplayed = (0..schedule.len()).filter(|game| results.game(game + 1).is_none());
        let mut unplayed = unplayed.collect::<Vec<_>>().into_iter();
        runtime.block_on(async {
            let mut running = JoinSet::new();
            while results.verdict().is_none() {
                for game in unplayed.by_ref().take(self.concurrency - running.len()) {
                    let entrants = schedule.entrants(game);
                    running.spawn(Arc::clone(&runner).play(
                        game + 1,
                        entrants,
                        schedule.record(game),
                    ));
                }
                let finished = tokio::select! {
                    biased;
                    () = stop::requested(stop, budget) => None,
                    finished = running.join_next() => finished,
                };
                let Some(finished) = finished else { break };

                // A game counts once it is in the journal.
                let game = finished.expect("a game does not panic")?;
                journal.add(&game)?;
                folder.save_record(&game)?;
                results.add(game.clone());
                on_event(TournamentEvent::Finished { game: &game, results: &results });
                report_progress(&results, budget);
            }
            running.shutdown().await;
            Ok(())
        })?;
        folder.save_reports(&results)?;
        Ok(results)
    }
}

/// Tells the budget how many games are played, and how the first entrant stands.
fn report_progress(results: &Results, budget: &Budget) {
    let tournament = results.tournament();
    let share = results.games().len() as f64 / tournament.total_games() as f64;
    let name = printable(&tournament.entrants[0].name);
    let score = results.score(0);
    let llr = results.llr().map(|llr| format!(", LLR {llr:.2}")).unwrap_or_default();
    budget.report(
        Some(share),
        format_args!("{name}: +{} ={} -{}{llr}", score.wins, score.draws, score.losses),
    );
}
