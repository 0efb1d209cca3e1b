//! A program of the user's in one seat of a local game.

use std::time::Duration;

use eframe::egui::Context;
use plansza_arena::{
    EngineCommand, Opponent, OpponentError, OpponentOptions, Protocol, manchester_game,
};
use plansza_host::Thread;
use plansza_kalah::{Fault, Game, Record, Seat};

use crate::job::Job;
use crate::kalah::searches::{self, Forfeit, SharedSearcher, TimedMove};

/// The lines of its output that are shown when it forfeits.
const OUTPUT_SHOWN: usize = 30;

pub struct Program {
    name: String,
    /// There is one until this is dropped.
    opponent: Option<SharedSearcher<Opponent>>,
}

impl Program {
    pub const CAN_RUN: bool = true;

    /// It starts with its first move. A Manchester agent has only one game, which then takes the
    /// place of the usual `game`.
    pub fn new(command: &str, game: &mut Game, seat: Seat, time: Duration) -> Result<Self, String> {
        let command =
            command.parse::<EngineCommand>().map_err(|cause| format!("Command: {cause}."))?;
        if command.protocol == Protocol::Manchester && *game == Game::default() {
            *game = manchester_game();
        }
        let name = command.nickname();
        let mut options = OpponentOptions::default();
        options.time = time;
        let opponent = Opponent::new(command, game, seat, options)
            .map_err(|cause| format!("Command: {cause}."))?;
        Ok(Self { name, opponent: Some(SharedSearcher::new(opponent)) })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Asks for its move in the game of `record`.
    pub fn ask(&self, context: &Context, record: &Record) -> Job<Result<TimedMove, Forfeit>> {
        let opponent = self.opponent.as_ref().expect("it has not been dropped").share();
        let record = record.clone();
        let name = self.name.clone();
        Job::start(context, "The program's move", searches::budget(), move |budget| match opponent
            .lock()
            .choose(&record, budget)
        {
            Ok((choice, note)) => Ok(TimedMove { choice, time: note.time.unwrap_or_default() }),
            Err(OpponentError::Forfeit { fault, detail, output, .. }) => {
                let lines: Vec<&str> = output.lines().collect();
                let last = lines[lines.len().saturating_sub(OUTPUT_SHOWN)..].iter().copied();
                let account =
                    [detail.as_str()].into_iter().chain(last).map(str::to_owned).collect();
                Err(Forfeit { name, fault, account })
            }
            Err(other) => {
                Err(Forfeit { name, fault: Fault::Disconnect, account: vec![other.to_string()] })
            }
        })
    }
}

impl Drop for Program {
    /// Its process gets a moment to end, for which the window does not wait.
    fn drop(&mut self) {
        let opponent = self.opponent.take();
        let _ = Thread::spawn("ending a program", move || drop(opponent));
    }
}
