//! Somebody's engine as one player of a local game.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use plansza_host::Budget;
use plansza_kalah::{Fault, Game, Move, Note, Record, Seat};
use tokio::runtime::Runtime;
use tokio::time::Instant;

use crate::participant::Participant;
use crate::request::{Forfeit, MoveRequest};
use crate::{CommandError, EngineCommand, Protocol, TimeControl, manchester_game, runtime, stop};

/// How an [`Opponent`] is treated.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OpponentOptions {
    /// The time for each move; by default one second.
    pub time: Duration,
    /// How much longer it may take without losing; by default ten seconds, since nobody gains by
    /// winning a casual game on time.
    pub margin: Duration,
    /// The time to start; by default ten seconds.
    pub startup: Duration,
}

impl Default for OpponentOptions {
    fn default() -> Self {
        let patience = Duration::from_secs(10);
        Self { time: Duration::from_secs(1), margin: patience, startup: patience }
    }
}

/// Why an [`Opponent`] made no move.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OpponentError {
    /// Its command cannot be started.
    #[error(transparent)]
    Command(#[from] CommandError),
    /// It is a Manchester agent, and the game is another, or does not follow from what it has seen.
    #[error(
        "a Manchester agent plays only 7 pits of 7 seeds, from the start and with no move taken back"
    )]
    NotItsGame,
    /// It has lost the game.
    #[error("{detail}")]
    #[non_exhaustive]
    Forfeit {
        /// By what.
        fault: Fault,
        /// What it did, to follow its name.
        detail: String,
        /// The last of what it printed, which often explains a crash.
        output: String,
    },
    /// The budget was stopped.
    #[error("stopped before it moved")]
    Stopped,
}

/// A program that plays one seat of a game that the caller keeps. It starts with its first move,
/// and is ended when this is dropped.
pub struct Opponent {
    command: EngineCommand,
    options: OpponentOptions,
    seat: Seat,
    participant: Option<Participant>,
    /// The game as far as the program has been told of it.
    told: Option<Game>,
    runtime: Runtime,
}

impl Opponent {
    /// For one seat of `game`.
    ///
    /// # Errors
    /// If there is no such program, or it cannot play that game.
    pub fn new(
        command: EngineCommand,
        game: &Game,
        seat: Seat,
        options: OpponentOptions,
    ) -> Result<Self, OpponentError> {
        command.locate(Path::new(""))?;
        if command.protocol == Protocol::Manchester && *game != manchester_game() {
            return Err(OpponentError::NotItsGame);
        }
        let runtime = runtime::within(&Budget::default().with_threads(1)).build();
        let runtime =
            runtime.map_err(|cause| CommandError::Start(command.program.clone(), cause))?;
        Ok(Self { command, options, seat, participant: None, told: None, runtime })
    }

    /// Whether it can play on after a move is taken back.
    pub fn allows_undo(&self) -> bool {
        self.command.protocol == Protocol::Kgp
    }

    /// Its move in the game of `record`, in which it is to move, and its note on that move.
    ///
    /// # Errors
    /// If it cannot be started, forfeits, or the budget is stopped.
    pub fn choose(
        &mut self,
        record: &Record,
        budget: &Budget,
    ) -> Result<(Move, Note), OpponentError> {
        let runtime = self.runtime.handle().clone();
        runtime.block_on(async {
            tokio::select! {
                outcome = self.ask(record) => outcome,
                () = stop::requested(budget.stop_flag(), budget) => Err(OpponentError::Stopped),
            }
        })
    }

    /// Tells it how the game of `record` has ended, and ends it.
    pub fn finish(mut self, record: &Record) {
        let _context = self.runtime.handle().clone().enter();
        if self.catch_up(record).is_ok()
            && let Some(Ok(mut contestant)) = self.participant.as_mut().map(Participant::contestant)
        {
            contestant.end(record, self.seat);
        }
    }

    async fn ask(&mut self, record: &Record) -> Result<(Move, Note), OpponentError> {
        let OpponentOptions { time, margin, startup } = self.options;
        if self.participant.is_none() {
            let launch = self.command.launch(Path::new(""), startup, None).await?;
            let greeted = Participant::greet(launch, self.command.protocol, startup, None);
            self.participant = Some(greeted.await);
            self.told = None;
        }
        self.catch_up(record)?;

        let participant = self.participant.as_mut().expect("it has been started");
        let clock = TimeControl::PerMove(time);
        let asked = Instant::now();
        let request =
            MoveRequest { game: record.game(), asked, clock, opponents_clock: clock, margin };
        let outcome = match participant.contestant() {
            Ok(mut contestant) => match contestant.choose(&request, &|_| {}).await {
                Ok(None) => Err(contestant.out_of_time(&request)),
                outcome => outcome.map(|answer| answer.expect("there is an answer")),
            },
            Err(absence) => Err(absence.clone()),
        };
        match outcome {
            Ok(answer) => {
                let mut note = Note::timed(asked.elapsed());
                note.comment = answer.comment;
                Ok((answer.choice, note))
            }
            Err(forfeit) => Err(self.forfeit(forfeit).await),
        }
    }

    async fn forfeit(&mut self, Forfeit { fault, mut detail }: Forfeit) -> OpponentError {
        let mut participant = self.participant.take().expect("it has been started");
        if fault == Fault::Disconnect {
            detail = participant.crash().await.unwrap_or(detail);
        }
        OpponentError::Forfeit { fault, detail, output: participant.shut_down().await }
    }

    /// Tells the program of the moves that it has not heard of. After an undo, a game begins anew.
    fn catch_up(&mut self, record: &Record) -> Result<(), OpponentError> {
        let allows_undo = self.allows_undo();
        let Some(Ok(mut contestant)) = self.participant.as_mut().map(Participant::contestant)
        else {
            return Ok(());
        };
        let game = record.game();
        let heard = match &self.told {
            Some(told) if told.leads_to(game) => told.history().len(),
            Some(_) if !allows_undo => return Err(OpponentError::NotItsGame),
            _ => {
                let mut start = record.clone();
                start.truncate(0);
                contestant.begin(1, &start, self.seat);
                0
            }
        };
        for (moves, played) in (1..).zip(game.history()).skip(heard) {
            contestant.observe(&game.truncated(moves), played.choice, self.seat);
        }
        self.told = Some(game.clone());
        Ok(())
    }
}

impl Drop for Opponent {
    fn drop(&mut self) {
        if let Some(participant) = self.participant.take() {
            self.runtime.block_on(participant.shut_down());
        }
    }
}

impl fmt::Debug for Opponent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Opponent").field("program", &self.command.program).finish_non_exhaustive()
    }
}
