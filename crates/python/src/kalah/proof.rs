//! A long proof in its folder. Questions and answers cross as their lines of text.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use plansza_host::lock;
use plansza_kalah::{self as kalah, Limits};
use pyo3::prelude::*;

use super::engine::{Engine, scope, within_seconds};
use super::game::Game;
use crate::failure::{Failure, Outcome, json, parsed};
use crate::work::{Work, detached};

/// It is empty once it has been closed.
type SharedCheckpoint = Arc<Mutex<Option<kalah::Checkpoint>>>;

#[pyclass(frozen, module = "plansza._native")]
pub struct Checkpoint(SharedCheckpoint);

fn with_open<T>(
    shared: &SharedCheckpoint,
    task: impl FnOnce(&mut kalah::Checkpoint) -> Outcome<T>,
) -> Outcome<T> {
    task(lock(shared).as_mut().ok_or_else(|| Failure::input("the checkpoint is closed"))?)
}

#[pymethods]
impl Checkpoint {
    #[new]
    fn new(
        py: Python<'_>,
        engine: &Engine,
        folder: PathBuf,
        game: &Game,
        every_move: bool,
        work: &Work,
    ) -> PyResult<Self> {
        let game = game.0.clone();
        engine.search(py, work, Limits::default(), move |engine, _| {
            let checkpoint = engine.checkpoint(&folder, &game, scope(every_move))?;
            Ok(Self(Arc::new(Mutex::new(Some(checkpoint)))))
        })
    }

    /// Works on it here, until it is complete or the time is up.
    fn prove(
        &self,
        py: Python<'_>,
        engine: &Engine,
        seconds: Option<f64>,
        work: &Work,
    ) -> PyResult<String> {
        let shared = Arc::clone(&self.0);
        engine.search(py, work, within_seconds(seconds)?, move |engine, limits| {
            with_open(&shared, |checkpoint| json(&engine.prove(checkpoint, limits)?))
        })
    }

    /// The most useful first, and so many at `most`.
    fn open_questions(&self, py: Python<'_>, most: usize) -> Outcome<Vec<String>> {
        detached(py, || {
            with_open(&self.0, |checkpoint| {
                Ok(checkpoint
                    .plan()
                    .open_questions()
                    .iter()
                    .take(most)
                    .map(ToString::to_string)
                    .collect())
            })
        })
    }

    fn matters(&self, py: Python<'_>, question: &str) -> Outcome<bool> {
        detached(py, || {
            with_open(&self.0, |checkpoint| Ok(checkpoint.plan().matters(&parsed(question)?)))
        })
    }

    fn accept(&self, py: Python<'_>, answer: &str) -> Outcome<()> {
        detached(py, || with_open(&self.0, |checkpoint| Ok(checkpoint.accept(&parsed(answer)?)?)))
    }

    fn analysis(&self, py: Python<'_>) -> Outcome<String> {
        detached(py, || with_open(&self.0, |checkpoint| json(&checkpoint.plan().analysis())))
    }

    fn save(&self, py: Python<'_>) -> Outcome<()> {
        detached(py, || with_open(&self.0, |checkpoint| Ok(checkpoint.save()?)))
    }

    fn close(&self, py: Python<'_>) -> Outcome<()> {
        detached(py, || {
            Ok(lock(&self.0).take().map_or(Ok(()), |mut checkpoint| checkpoint.save())?)
        })
    }
}
