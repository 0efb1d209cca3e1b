//! A game record as a value.

use std::path::PathBuf;

use plansza_kalah::{self as kalah, Note, Seat};
use pyo3::prelude::*;

use super::game::Game;
use crate::failure::{Failure, Outcome, json, parsed};
use crate::work::{caught, detached};

#[pyclass(frozen, module = "plansza._native")]
pub struct Record(pub kalah::Record);

#[pymethods]
impl Record {
    #[new]
    fn new(game: &Game, first: &str, second: &str) -> Outcome<Self> {
        let mut record = kalah::Record::new(game.0.truncated(0), [first, second]);
        for played in game.0.history() {
            record.play(played.choice, Note::default())?;
        }
        Ok(Self(record))
    }

    #[staticmethod]
    fn parse(text: &str) -> Outcome<Self> {
        caught(|| parsed(text).map(Self))
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> Outcome<Self> {
        detached(py, || Ok(Self(kalah::Record::open(&path)?)))
            .map_err(|failure| failure.in_file(&path))
    }

    fn save(&self, path: PathBuf) -> Outcome<()> {
        self.0.save(&path).map_err(|cause| Failure::from(cause).in_file(&path))
    }

    fn text(&self) -> String {
        self.0.to_string()
    }

    fn game(&self) -> Game {
        Game(self.0.game().clone())
    }

    fn names(&self) -> (&str, &str) {
        Seat::BOTH.map(|seat| self.0.name(seat)).into()
    }

    /// The seat that has won, if one has.
    fn winner(&self) -> Option<usize> {
        self.0.winner().map(|side| self.0.game().seat_of(side) as usize)
    }

    fn outcome(&self) -> Outcome<String> {
        json(&self.0.outcome())
    }

    fn summary(&self) -> String {
        self.0.summary()
    }
}
