//! Game flags that change a tournament's game only where they were typed.

use clap::parser::ValueSource;
use clap::{ArgMatches, Args, FromArgMatches};
use plansza_kalah::{Game, Position};

use crate::kalah::flags::GameFlags;

/// The game flags, and which of them were typed: the others' defaults must not replace what a
/// file or a protocol has set.
pub struct TypedGame {
    flags: GameFlags,
    typed: Vec<String>,
}

impl TypedGame {
    /// `game` as the typed flags change it, if there are any.
    pub fn over(&self, game: &Game) -> Option<Game> {
        let typed = |name: &str| self.typed.iter().any(|flag| flag == name);
        let start = game.start();
        let rules = game.rules();
        let mut flags = self.flags.clone();
        match (typed("pits"), typed("seeds")) {
            (false, false) => flags.position = flags.position.or(Some(start.into())),
            (false, true) => flags.pits = start.pits() as u16,
            (true, false) => flags.seeds = start.rows()[0][0].clamp(1, Position::MAX_SEEDS),
            (true, true) => {}
        }
        if !typed("capture") {
            flags.capture = rules.capture;
        }
        flags.pie |= rules.pie;
        ["pits", "seeds", "position", "to_move", "capture", "pie"]
            .into_iter()
            .any(typed)
            .then(|| flags.game())
    }
}

impl Args for TypedGame {
    fn augment_args(command: clap::Command) -> clap::Command {
        GameFlags::augment_args(command)
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        GameFlags::augment_args_for_update(command)
    }
}

impl FromArgMatches for TypedGame {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let names = matches.ids().map(ToString::to_string);
        let typed =
            names.filter(|name| matches.value_source(name) == Some(ValueSource::CommandLine));
        Ok(Self { flags: GameFlags::from_arg_matches(matches)?, typed: typed.collect() })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|updated| *self = updated)
    }
}
