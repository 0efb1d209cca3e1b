//! The three games.

use plansza_automata::{Neighbourhood, Rule};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum GameKind {
    #[default]
    Life,
    Wireworld,
    Kalah,
}

impl GameKind {
    pub const ALL: [Self; 3] = [Self::Life, Self::Wireworld, Self::Kalah];

    /// The game whose screen shows patterns under `rule`.
    pub fn of_rule(rule: &Rule) -> Self {
        if plansza_circuits::is_circuit_rule(rule) { Self::Wireworld } else { Self::Life }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Life => "Life",
            Self::Wireworld => "Wireworld",
            Self::Kalah => "Kalah",
        }
    }

    /// The rule of a pattern that names none.
    pub fn usual_rule(self) -> Rule {
        match self {
            Self::Wireworld => Rule::wireworld(Neighbourhood::Moore),
            Self::Life | Self::Kalah => Rule::life(),
        }
    }
}
