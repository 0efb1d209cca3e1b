//! Whatever can be opened, and which game it belongs to.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use plansza_automata::{Neighbourhood, Pattern, Rule};
use plansza_circuits::Example;
use plansza_kalah::{LoadError, Record};
use plansza_live::{Drawing, Failure, Opened};

use crate::{kalah, workbench};

/// The bytes in which a game record has to give itself away.
const PREVIEW: u64 = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Game {
    Life,
    Wireworld,
    Kalah,
}

impl Game {
    pub const ALL: [Self; 3] = [Self::Life, Self::Wireworld, Self::Kalah];

    pub fn name(self) -> &'static str {
        ["Life", "Wireworld", "Kalah"][self as usize]
    }

    /// The rule of a pattern that names none.
    pub fn usual_rule(self) -> Rule {
        if self == Self::Wireworld { Rule::wireworld(Neighbourhood::Moore) } else { Rule::life() }
    }
}

pub enum Document {
    Cells(Box<workbench::Opening>),
    Kalah(Box<kalah::Opening>),
}

impl Document {
    pub fn game(&self) -> Game {
        match self {
            Self::Cells(opening) if opening.rule().is_wireworld() => Game::Wireworld,
            Self::Cells(_) => Game::Life,
            Self::Kalah(_) => Game::Kalah,
        }
    }

    /// Reads a file of any game, or failing that takes `path` for something built in. It comes
    /// with any warnings. `showing` is the game to assume of a file that does not say.
    pub fn open(path: &Path, showing: Game) -> Result<(Self, Vec<String>), Failure> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        if let Some(built_in) = Self::built_in(&path.to_string_lossy()).filter(|_| !path.exists()) {
            return Ok((built_in, Vec::new()));
        }
        let (mut file, mut start) = (File::open(path)?, Vec::new());
        file.by_ref().take(PREVIEW).read_to_end(&mut start)?;
        let text = plansza_host::decode(start.clone());
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let mut lines = text.lines().map(str::trim).filter(|line| !line.starts_with('#'));
        let first_word = lines.find_map(|line| line.split_whitespace().next()).unwrap_or_default();
        if extension == "kalah" || first_word.eq_ignore_ascii_case("kalah-record") {
            let record = Record::load(start.chain(file)).map_err(|error| match error {
                LoadError::Text(error) => {
                    Failure { message: error.message, place: Some(error.place) }
                }
                other => Failure::new(other),
            })?;
            return Ok((Self::Kalah(Box::new(record.into())), Vec::new()));
        }
        let assumed = match &*extension {
            "wire" => Game::Wireworld,
            "cells" | "lif" | "life" => Game::Life,
            _ => showing,
        };
        let Opened { drawing, warnings } = Drawing::read(start.chain(file), assumed.usual_rule())?;
        Ok((workbench::Opening::new(drawing, &name).into(), warnings))
    }

    fn built_in(name: &str) -> Option<Self> {
        let classic =
            Pattern::classic(name).map(|pattern| workbench::Opening::new(pattern.into(), name));
        classic.or_else(|| Example::named(name).map(workbench::Opening::example)).map(Self::from)
    }
}

impl From<workbench::Opening> for Document {
    fn from(opening: workbench::Opening) -> Self {
        Self::Cells(Box::new(opening))
    }
}
