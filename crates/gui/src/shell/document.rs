//! Whatever can be opened, and which game it belongs to.

use std::io::Read;
use std::path::Path;

use plansza_host::{Budget, files};
use plansza_kalah::{LoadError, Record};
use plansza_live::{Drawing, Failure};

use crate::game::GameKind;
use crate::{kalah, workbench};

/// A game record is recognised within so many bytes.
const PREVIEW_BYTES: u64 = 1 << 16;

pub enum GameDocument {
    Cells(Box<workbench::Opening>),
    Kalah(Box<kalah::KalahDocument>),
}

/// A document that has been read, and what the user should be told about it.
pub struct OpenedDocument {
    pub document: GameDocument,
    pub warnings: Vec<String>,
}

impl GameDocument {
    pub fn game(&self) -> GameKind {
        match self {
            Self::Cells(opening) => GameKind::of_rule(opening.rule()),
            Self::Kalah(_) => GameKind::Kalah,
        }
    }

    /// Reads a file of any game, or failing that takes `path` for something built in. `showing` is
    /// the game to assume of a file that does not say.
    pub fn open(
        path: &Path,
        showing: GameKind,
        budget: &Budget,
    ) -> Result<OpenedDocument, Failure> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        if files::info(path).is_none() {
            let drawing = Drawing::load(path, showing.usual_rule(), budget)?.drawing;
            let document = workbench::Opening::demonstration(drawing, &name).into();
            return Ok(OpenedDocument { document, warnings: Vec::new() });
        }

        // The file may be a pipe, so its start is read once and then put back in front.
        let mut file = files::open(path)?;
        let mut start = Vec::new();
        file.by_ref().take(PREVIEW_BYTES).read_to_end(&mut start)?;
        let whole = start.chain(file);
        let extension = files::extension(path);
        if extension == "kalah" || starts_like_a_record(&start) {
            let document = kalah::KalahDocument::from(read_record(whole)?).into();
            return Ok(OpenedDocument { document, warnings: Vec::new() });
        }

        let assumed = match extension.as_str() {
            "wire" => GameKind::Wireworld,
            "cells" | "lif" | "life" => GameKind::Life,
            _ => showing,
        };
        let opened = Drawing::read(whole, assumed.usual_rule(), budget)?;
        let document = workbench::Opening::new(opened.drawing, &name).into();
        Ok(OpenedDocument { document, warnings: opened.warnings })
    }
}

fn starts_like_a_record(start: &[u8]) -> bool {
    let text = plansza_host::decode(start.to_vec());
    let mut lines = text.lines().map(str::trim).filter(|line| !line.starts_with('#'));
    let first_word = lines.find_map(|line| line.split_whitespace().next());
    first_word.is_some_and(|word| word.eq_ignore_ascii_case("kalah-record"))
}

fn read_record(input: impl Read) -> Result<Record, Failure> {
    Record::load(input).map_err(|error| match error {
        LoadError::Text(error) => Failure { message: error.message, place: Some(error.place) },
        other => Failure::new(other),
    })
}

impl From<workbench::Opening> for GameDocument {
    fn from(opening: workbench::Opening) -> Self {
        Self::Cells(Box::new(opening))
    }
}

impl From<kalah::KalahDocument> for GameDocument {
    fn from(opening: kalah::KalahDocument) -> Self {
        Self::Kalah(Box::new(opening))
    }
}
