//! Who plays in a tournament.

use std::str::FromStr;

use plansza_kalah::Level;

use crate::{CommandError, EngineCommand, PlayerFunction, Protocol, TimeControl};

/// A player in a tournament.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entrant {
    /// Its name in the reports.
    pub name: String,
    /// What makes its moves.
    pub engine: Engine,
    /// Its own time, where that differs from the tournament's.
    pub time: Option<TimeControl>,
}

impl Entrant {
    /// An entrant named after its level, or after the file that its command runs.
    pub fn new(engine: Engine) -> Self {
        let name = match &engine {
            Engine::Level(level) => level.to_string(),
            Engine::Command(command) => command.nickname(),
            Engine::Function(_) => "function".to_owned(),
        };
        Self { name, engine, time: None }
    }

    pub(super) fn command(&self) -> Option<&EngineCommand> {
        match &self.engine {
            Engine::Level(_) | Engine::Function(_) => None,
            Engine::Command(command) => Some(command),
        }
    }

    pub(super) fn is_manchester(&self) -> bool {
        self.command().is_some_and(|command| command.protocol == Protocol::Manchester)
    }
}

/// What makes an entrant's moves. Its text form is a level's name, or else an [`EngineCommand`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Our computer player, on one thread.
    Level(Level),
    /// A program, started afresh for each game.
    Command(EngineCommand),
    /// A function of this program. A journal knows it only by its entrant's name.
    Function(PlayerFunction),
}

impl FromStr for Engine {
    type Err = CommandError;

    fn from_str(text: &str) -> Result<Self, CommandError> {
        text.parse().map(Self::Level).or_else(|_| text.parse().map(Self::Command))
    }
}
