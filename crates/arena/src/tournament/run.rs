//! Playing the games that a folder does not hold yet.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use plansza_host::{Budget, files};
use tokio::task::JoinSet;

use super::finished::FinishedGames;
use super::folder::TournamentFolder;
use super::game::GameRunner;
use super::{GameResult, Results, Tournament, TournamentError, journal};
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
        let mut open = self.open_with(path, games, stops.after_games, budget)?;
        let for_players = budget.clone().with_memory(self.memory_for_players(budget)?);
        on_event(TournamentEvent::Began(open.results()));

        // Keep as many of the other games running as are allowed at once.
        files::raise_open_limit(HANDLES + HANDLES_A_GAME * self.concurrency as u64);
        let runtime = runtime::within(budget).build();
        let runtime = runtime.map_err(|cause| TournamentError::Storage(path.into(), cause))?;
        let folder = TournamentFolder(path.to_owned());
        let runner = Arc::new(GameRunner::new(self.clone(), folder, &for_players));
        let mut running = JoinSet::new();
        let played = runtime.block_on(async {
            while !open.results().is_complete() {
                while running.len() < self.concurrency
                    && stops.allow_more()
                    && let Some(game) = open.next_game()?
                {
                    running.spawn(Arc::clone(&runner).play(game));
                }
                let finished = tokio::select! {
                    biased;
                    () = stop::requested(stops.now, budget) => None,
                    finished = running.join_next() => finished,
                };
                let Some(finished) = finished else { break };

                let game = finished.expect("a game does not panic")?;
                open.add(&game)?;
                on_event(TournamentEvent::Finished { game: &game, results: open.results() });
            }
            Ok(())
        });
        runtime.block_on(running.shutdown());

        // However the play has ended, the reports tell how far it came.
        let ended = played.and(open.save_reports());
        ended.inspect_err(|_| on_event(TournamentEvent::Failed(open.results())))?;
        Ok(open.into_results())
    }
}
