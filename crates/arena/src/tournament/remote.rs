//! One game of a tournament, played away from its folder.

use std::path::Path;
use std::sync::Arc;

use plansza_host::{Budget, files};
use plansza_kalah::{Ending, Record, Seat};
use serde::{Deserialize, Serialize};

use super::folder::TournamentFolder;
use super::game::GameRunner;
use super::schedule::ScheduledGame;
use super::{GameResult, Tournament, TournamentError};
use crate::{runtime, stop};

/// All that came of a [`ScheduledGame`]. It serialises, for the way back to its
/// [`OpenTournament`](super::OpenTournament).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameReport {
    number: usize,
    entrants: [usize; 2],
    record: Record,
    detail: Option<String>,
    both_lost: bool,
    transcript: Option<String>,
    /// What each seat's program printed.
    logs: [Option<String>; 2],
}

impl Tournament {
    /// Plays one of its games. The engines' logs pass through the folder `scratch`.
    ///
    /// # Errors
    /// If the game is not one of its own, a command cannot be started, or the budget is stopped.
    pub fn play_game(
        &self,
        game: ScheduledGame,
        scratch: &Path,
        budget: &Budget,
    ) -> Result<GameReport, TournamentError> {
        self.check_game(game.number, game.entrants)?;
        let folder = TournamentFolder(scratch.to_owned());
        folder.prepare()?;
        let alone = Self { concurrency: 1, ..self.clone() };
        let runner = Arc::new(GameRunner::new(alone, folder.clone(), budget));
        let runtime = runtime::on_this_thread().build();
        let runtime = runtime.map_err(|cause| TournamentError::Storage(scratch.into(), cause))?;
        let GameResult { number, entrants, record, detail, both_lost } = runtime.block_on(async {
            tokio::select! {
                () = stop::requested(budget.stop_flag(), budget) => Err(TournamentError::Stopped),
                result = runner.play(game) => result,
            }
        })?;

        let text_of = |path: &Path| Some(String::from_utf8_lossy(&files::read(path).ok()?).into());
        let transcript = text_of(&folder.transcript(number));
        let logs = Seat::BOTH.map(|seat| text_of(&folder.log(number, seat)));
        Ok(GameReport { number, entrants, record, detail, both_lost, transcript, logs })
    }

    fn check_game(&self, number: usize, [one, other]: [usize; 2]) -> Result<(), TournamentError> {
        let has_number = (1..=self.total_games()).contains(&(number as u64));
        if has_number && one != other && one.max(other) < self.entrants.len() {
            Ok(())
        } else {
            Err(TournamentError::Setting(format!("game {number} is of another tournament")))
        }
    }
}

impl GameReport {
    pub(super) fn result(&self, tournament: &Tournament) -> Result<GameResult, TournamentError> {
        let Self { number, entrants, record, detail, both_lost, .. } = self.clone();
        tournament.check_game(number, entrants)?;
        if record.ending() == Ending::Unfinished || record.game().rules() != tournament.game.rules()
        {
            let message = format!("game {number} was not played out by this tournament's rules");
            return Err(TournamentError::Setting(message));
        }
        Ok(GameResult { number, entrants, record, detail, both_lost })
    }

    /// As in a local game, a log that cannot be written spoils nothing.
    pub(super) fn save_logs(&self, folder: &TournamentFolder) {
        if let Some(text) = &self.transcript {
            folder.save_transcript(self.number, text);
        }
        for (seat, log) in Seat::BOTH.into_iter().zip(&self.logs) {
            if let Some(text) = log {
                let _ = files::replace_unsynced(&folder.log(self.number, seat), &[text.as_bytes()]);
            }
        }
    }
}
