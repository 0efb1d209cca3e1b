//! What a journal's games were played under, and so what a later run has to agree with.

use serde_json::{Value, json};

use super::{Engine, Entrant, Format, Openings, Tournament};

/// The settings that version 1 of the journal does not have. Each is left out where it has the
/// value that version 1 implies.
const OF_VERSION_2: [&str; 3] = ["openings", "margin", "games"];

/// All that decides who plays which game, and under what terms. The number of games or rounds, the
/// concurrency and the SPRT are not among it, and may change between runs.
pub(super) fn settings(tournament: &Tournament) -> Value {
    let game = &tournament.game;
    let rules = tournament.game.rules();
    let entrant = |entrant: &Entrant| {
        let engine = match &entrant.engine {
            Engine::Level(level) => level.to_string(),
            Engine::Function(_) => "function".to_owned(),
            // A command line may hold a token, so only a checksum of it is stored.
            Engine::Command(command) => {
                let folder = command.folder.to_string_lossy();
                let whole = json!([command.program, command.arguments, folder]).to_string();
                format!("{} {:08x}", command.protocol, crc32fast::hash(whole.as_bytes()))
            }
        };
        let time = entrant.time.map(|time| time.to_string());
        json!({ "name": entrant.name, "engine": engine, "time": time })
    };
    let mut settings = json!({
        "entrants": tournament.entrants.iter().map(entrant).collect::<Vec<_>>(),
        "format": tournament.format.name(),
        "position": game.position().to_string(),
        "capture": rules.capture.to_string(),
        "pie": rules.pie,
        "first-move-repeats": rules.first_move_repeats,
        "opening-moves": tournament.opening_moves,
        "time": tournament.time.to_string(),
        "on-timeout": tournament.on_timeout.to_string(),
        "seed": tournament.seed,
    });
    match &tournament.openings {
        Openings::Balanced if tournament.opening_moves > 0 => {
            settings["openings"] = "balanced".into()
        }
        Openings::Listed(openings) => {
            let list: Vec<_> = openings.iter().map(|one| json!([one.start, one.moves])).collect();
            let checksum = crc32fast::hash(Value::from(list).to_string().as_bytes());
            settings["openings"] = format!("listed {checksum:08x}").into();
        }
        _ => {}
    }
    if !tournament.margin.is_zero() {
        settings["margin"] = format!("{:?}", tournament.margin).into();
    }
    if tournament.format == Format::Swiss {
        settings["games"] = tournament.games.into();
    }
    settings
}

/// The oldest version of the journal that can hold these settings.
pub(super) fn version(settings: &Value) -> u64 {
    if OF_VERSION_2.iter().all(|&key| settings[key].is_null()) { 1 } else { 2 }
}

/// The first setting in which two journals would differ.
pub(super) fn difference(ours: &Value, theirs: &Value) -> Option<String> {
    let keys = ours.as_object().into_iter().flatten().map(|(key, _)| key.as_str());
    keys.chain(OF_VERSION_2).find(|&key| ours[key] != theirs[key]).map(str::to_owned)
}

impl Tournament {
    /// The tournament that the same command or file was when journals had only version 1: its
    /// openings were random, and namesakes were just numbered.
    pub(super) fn as_in_version_1(&self) -> Self {
        let mut old = self.clone();
        if old.openings == Openings::Balanced {
            old.openings = Openings::Random;
        }
        for (entrant, names) in old.entrants.iter_mut().zip(&self.given_names) {
            if entrant.name == names.shown {
                entrant.name.clone_from(&names.numbered);
            }
        }
        if self.name == Self::usual_name(&self.entrants) {
            old.name = Self::usual_name(&old.entrants);
        }
        old
    }
}
