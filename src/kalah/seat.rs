//! Who a flag of `play` seats: a person, a level, or somebody's program.

use std::str::FromStr;

use plansza_arena::{EngineCommand, Protocol};
use plansza_kalah::Player;

#[derive(Clone)]
pub enum Seated {
    Player(Player),
    Program(EngineCommand),
}

impl Seated {
    pub fn is_manchester(&self) -> bool {
        matches!(self, Self::Program(command) if command.protocol == Protocol::Manchester)
    }
}

impl FromStr for Seated {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let no_player = match text.parse() {
            Ok(player) => return Ok(Self::Player(player)),
            Err(no_player) => no_player,
        };
        let command = text.parse::<EngineCommand>();
        let command = command.and_then(|command| command.validate().map(|()| command));
        command.map(Self::Program).map_err(|cause| format!("{no_player}, or a command; {cause}"))
    }
}
