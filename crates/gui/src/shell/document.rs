//! Whatever can be opened, and which game it belongs to.

use std::io::Read;
use std::path::Path;

use plansza_automata::Format;
use plansza_host::files::{self, SharedFile};
use plansza_host::{Budget, decode};
use plansza_kalah::{LoadError, Record};
use plansza_live::{Drawing, Failure, OpenedDrawing, Reading};

use crate::game::GameKind;
use crate::screen::Contents;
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
    /// Sentences on what its file has that a save would not write back.
    pub unkept: Vec<String>,
    /// The format of its file, unless that is a circuit file, an archive or a record.
    pub format: Option<Format>,
}

impl From<GameDocument> for OpenedDocument {
    fn from(document: GameDocument) -> Self {
        Self { document, warnings: Vec::new(), unkept: Vec::new(), format: None }
    }
}

impl GameDocument {
    pub fn game(&self) -> GameKind {
        match self {
            Self::Cells(opening) => GameKind::of_rule(opening.rule()),
            Self::Kalah(_) => GameKind::Kalah,
        }
    }

    pub fn contents(self) -> Contents {
        match self {
            Self::Cells(opening) => Contents::Cells(Box::new(opening.drawing())),
            Self::Kalah(document) => Contents::Kalah(Box::new(document.record)),
        }
    }

    /// To be shown without moving the camera, as a new version of what is there.
    pub fn in_same_view(mut self) -> Self {
        if let Self::Cells(opening) = &mut self {
            opening.keeps_view = true;
        }
        self
    }

    /// Reads a file or a shared link of any game, or failing that takes `path` for something built in.
    pub fn open(
        path: &Path,
        reading: &Reading,
        budget: &Budget,
    ) -> Result<OpenedDocument, Failure> {
        if let Some(SharedFile { name, bytes }) =
            SharedFile::named_by(path).map_err(Failure::new)?
        {
            // It lies in no folder, so it includes nothing.
            let name = Path::new(&name);
            let mut opened =
                Self::read(&bytes[..], name, &usual_reading(name, GameKind::Life), budget)?;
            if let Self::Cells(opening) = &mut opened.document {
                opening.demonstrate();
            }
            return Ok(opened);
        }
        if files::info(path).is_some() {
            return Self::read(files::open(path)?, path, &reading.of_file(path), budget);
        }
        let OpenedDrawing { drawing, warnings, .. } = Drawing::load(path, reading, budget)?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let mut opening = workbench::Opening::new(drawing, &name);
        opening.demonstrate();
        Ok(OpenedDocument { warnings, ..Self::from(opening).into() })
    }

    fn read(
        mut file: impl Read,
        path: &Path,
        reading: &Reading,
        budget: &Budget,
    ) -> Result<OpenedDocument, Failure> {
        // The file may be a pipe, so its start is read once and then put back in front.
        let mut start = Vec::new();
        file.by_ref().take(PREVIEW_BYTES).read_to_end(&mut start)?;
        let whole = start.as_slice().chain(file);
        let preview = decode(start.clone());
        if files::extension(path) == "kalah" || starts_like_a_record(&preview) {
            let record = read_record(whole)?;
            let unkept = unkept_comment(&preview, &record).into_iter().collect();
            let document = Self::from(kalah::KalahDocument::from(record));
            return Ok(OpenedDocument { unkept, ..document.into() });
        }

        let opened = Drawing::read(whole, reading, budget)?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let document = workbench::Opening::new(opened.drawing, &name).into();
        let mut unkept = opened.unkept;
        if opened.format.is_some() && !Format::is_binary(&start) && Format::is_post(&preview) {
            unkept.push("It is a post, and only its pattern and its words would be kept.".into());
        }
        Ok(OpenedDocument { document, warnings: opened.warnings, unkept, format: opened.format })
    }
}

/// How to read a file at first. `showing` is the game to assume if its name does not tell.
pub fn usual_reading(path: &Path, showing: GameKind) -> Reading {
    let game = match files::extension(path).as_str() {
        "wire" => GameKind::Wireworld,
        "cells" | "lif" | "life" => GameKind::Life,
        _ => showing,
    };
    game.usual_rule().into()
}

fn starts_like_a_record(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.starts_with('#'));
    let first_word = lines.find_map(|line| line.split_whitespace().next());
    first_word.is_some_and(|word| word.eq_ignore_ascii_case("kalah-record"))
}

/// A sentence on the first comment in `text` that its `record` does not have.
fn unkept_comment(text: &str, record: &Record) -> Option<String> {
    let written = record.to_string();
    let mut comments = text.lines().filter_map(|line| Some(line.split_once('#')?.1.trim()));
    let lost = comments.find(|comment| !written.contains(comment))?;
    Some(format!("Only comments on moves are written back, and not “{lost:.60}”."))
}

fn read_record(input: impl Read) -> Result<Record, Failure> {
    Record::load(input).map_err(|error| match error {
        LoadError::Text(error) => Failure::at(error.place, error.message),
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
