//! What passes between the referee and either protocol: a request for a move, and its outcomes.

use std::time::Duration;

use plansza_kalah::{Fault, Game, Move};
use tokio::time::Instant;

use crate::TimeControl;
use crate::net::Hangup;
use crate::quote::clipped;

/// A demand for one move.
pub(crate) struct MoveRequest<'a> {
    pub game: &'a Game,
    pub asked: Instant,
    pub clock: TimeControl,
    pub opponents_clock: TimeControl,
    /// How long after its time a contestant's first legal move still counts.
    pub margin: Duration,
}

/// A legal move, and what its player said about it.
pub(crate) struct MoveAnswer {
    pub choice: Move,
    pub comment: Option<String>,
}

/// Why a contestant cannot go on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Forfeit {
    pub fault: Fault,
    /// What the contestant did, to follow its name: "closed the connection".
    pub detail: String,
}

impl Forfeit {
    pub fn new(fault: Fault, detail: impl Into<String>) -> Self {
        Self { fault, detail: detail.into() }
    }

    /// For a contestant that did `something` instead of moving.
    pub fn out_of_time(request: &MoveRequest<'_>, something: Option<String>) -> Self {
        let time = Duration::from_millis(request.clock.time().as_millis() as u64);
        let detail = match something {
            Some(something) => format!("{something}, and made no legal move in {time:?}"),
            None => format!("made no legal move in time: it sent nothing in {time:?}"),
        };
        Self::new(Fault::Time, detail)
    }
}

impl From<Hangup> for Forfeit {
    fn from(hangup: Hangup) -> Self {
        let fault = if hangup == Hangup::Closed { Fault::Disconnect } else { Fault::Protocol };
        Self::new(fault, hangup.to_string())
    }
}

/// Hears why something that a contestant sent had no effect.
pub(crate) type IgnoredListener<'a> = &'a (dyn Fn(&str) + Sync);

/// The move that `argument` names, or why it is illegal.
pub(crate) fn legal_move(argument: &str, game: &Game) -> Result<Move, String> {
    const LONGEST_ECHO: usize = 24;
    let Ok(choice) = argument.parse() else {
        let word = clipped(argument, LONGEST_ECHO);
        let pits = game.position().pits();
        return Err(format!("there is no pit {word}; the pits are numbered 1 to {pits}"));
    };
    game.preview(choice).map(|_| choice).map_err(|illegal| illegal.to_string())
}
