//! The small board of a class.

use plansza_automata as automata;
use pyo3::prelude::*;

use super::pattern::Pattern;
use crate::failure::{Failure, Outcome};
use crate::work::{caught, detached};

/// It works out each of its cells, so a larger one is better a pattern on a torus.
const LARGEST: usize = 4096;

#[pyclass(frozen, module = "plansza._native")]
pub struct Board(automata::Board);

#[pymethods]
impl Board {
    #[new]
    fn new(size: usize, live: Vec<(usize, usize)>) -> Outcome<Self> {
        if !(1..=LARGEST).contains(&size) {
            return Err(Failure::input(format!("a board is from 1 to {LARGEST} cells wide")));
        }
        Ok(Self(automata::Board::new(size, live)?))
    }

    fn size(&self) -> usize {
        self.0.size()
    }

    fn live_cells(&self) -> Vec<(usize, usize)> {
        self.0.live_cells().collect()
    }

    fn is_alive(&self, x: usize, y: usize) -> bool {
        x.max(y) < self.0.size() && self.0.is_alive(x, y)
    }

    fn next_generation(&self, py: Python<'_>) -> Outcome<Self> {
        detached(py, || Ok(Self(self.0.next_generation())))
    }

    fn text(&self) -> String {
        self.0.to_string()
    }

    fn pattern(&self) -> Outcome<Pattern> {
        caught(|| Ok(Pattern::of((&self.0).into())))
    }
}
