//! The engine, and the computer as a player. Each keeps its tables from call to call.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use plansza_host::{Budget, lock};
use plansza_kalah::{
    self as kalah, Cache, ComputerOptions, EngineOptions, Level, Limits, Rules, Scope,
};
use pyo3::prelude::*;

use super::game::{Game, position_of};
use super::record::Record;
use crate::arrays::{Array, numbers};
use crate::failure::{Failure, Outcome, json, parsed};
use crate::work::{Work, duration};

/// In an array of the values of moves, it stands for a move that is not legal.
const ILLEGAL: i16 = i16::MIN;

#[pyfunction]
pub fn levels() -> Vec<&'static str> {
    Level::ALL.iter().map(|level| level.name()).collect()
}

pub fn scope(is_of_every_move: bool) -> Scope {
    if is_of_every_move { Scope::EveryMove } else { Scope::BestMove }
}

pub fn within_seconds(seconds: Option<f64>) -> Outcome<Limits> {
    let mut limits = Limits::default();
    limits.time = seconds.map(duration).transpose()?;
    Ok(limits)
}

pub fn computer(level: &str, seed: u64, budget: &Budget) -> Outcome<kalah::Computer> {
    let mut options = ComputerOptions::from(budget).with_seed(seed);
    options.cache = Cache::default_folder();
    Ok(kalah::Computer::new(parsed(level)?, options))
}

#[pyclass(frozen, module = "plansza._native")]
pub struct Engine(Arc<Mutex<kalah::Engine>>);

impl Engine {
    pub fn search<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: &Work,
        limits: Limits,
        task: impl FnOnce(&mut kalah::Engine, &Limits) -> Outcome<T> + Send + 'static,
    ) -> PyResult<T> {
        let engine = Arc::clone(&self.0);
        work.run(py, move |budget| task(&mut lock(&engine), &limits.with_budget(budget.clone())))
    }
}

#[pymethods]
impl Engine {
    /// With `shared_tables` it is one of a cluster's, and leaves the cache alone.
    #[new]
    fn new(is_for_many: bool, shared_tables: Option<PathBuf>, work: &Work) -> Self {
        let mut options = EngineOptions::from(&work.budget());
        options.batch = is_for_many;
        options.recall = false;
        options.cache = Cache::default_folder().filter(|_| shared_tables.is_none());
        options.shared_tables = shared_tables;
        Self(Arc::new(Mutex::new(kalah::Engine::new(options))))
    }

    fn analyze(
        &self,
        py: Python<'_>,
        game: &Game,
        every_move: bool,
        seconds: Option<f64>,
        depth: Option<u32>,
        work: &Work,
    ) -> PyResult<String> {
        let game = game.0.clone();
        let mut limits = within_seconds(seconds)?;
        limits.depth = depth;
        self.search(py, work, limits, move |engine, limits| {
            json(&engine.analyze(&game, scope(every_move), limits))
        })
    }

    /// With its summary.
    fn review(
        &self,
        py: Python<'_>,
        record: &Record,
        seconds: f64,
        work: &Work,
    ) -> PyResult<(String, Vec<String>)> {
        let record = record.0.clone();
        self.search(py, work, within_seconds(Some(seconds))?, move |engine, limits| {
            let review = engine.review(record.game(), limits, |_| {});
            Ok((json(&review)?, review.summary(&record)))
        })
    }

    /// The exact value of each of some `boards` of so many `holes`; or of sowing each of its pits.
    fn values(
        &self,
        py: Python<'_>,
        boards: &[u8],
        holes: usize,
        capture: &str,
        every_move: bool,
        work: &Work,
    ) -> PyResult<Array<i16>> {
        let rules = Rules::default().with_capture(parsed(capture)?);
        let seeds = numbers::<u16>(boards);
        let positions = seeds.chunks(holes.max(1)).map(position_of).collect::<Outcome<Vec<_>>>()?;
        self.search(py, work, Limits::default(), move |engine, limits| {
            let budget = limits.budget.clone().unwrap_or_default();
            let quiet = Limits::from(budget.clone().without_progress());
            let exact = |value: kalah::Value| {
                value
                    .exact()
                    .map(|value| value as i16)
                    .ok_or_else(|| Failure::limit("a position was not solved"))
            };
            let mut values = Vec::new();
            for (done, &position) in positions.iter().enumerate() {
                budget.report(
                    Some(done as f64 / positions.len() as f64),
                    format_args!("position {done}"),
                );
                budget.check()?;
                let analysis =
                    engine.analyze(&kalah::Game::new(position, rules), scope(every_move), &quiet);
                if !every_move {
                    values.push(exact(analysis.value)?);
                    continue;
                }
                let mut of_pits = vec![ILLEGAL; position.pits()];
                for option in analysis.moves {
                    let pit = option.choice.pit().expect("there is no pie rule");
                    of_pits[pit.index()] = exact(option.value)?;
                }
                values.extend(of_pits);
            }
            Ok(Array(values))
        })
    }

    /// The answer to one question of a proof that has taken so many `nodes`.
    fn take_turn(
        &self,
        py: Python<'_>,
        game: &Game,
        nodes: u64,
        question: &str,
        work: &Work,
    ) -> PyResult<String> {
        let game = game.0.clone();
        let question = parsed(question)?;
        self.search(py, work, Limits::default(), move |engine, limits| {
            Ok(engine.take_turn(&game, nodes, &question, limits).to_string())
        })
    }
}

#[pyclass(frozen, module = "plansza._native")]
pub struct Computer(Arc<Mutex<kalah::Computer>>);

#[pymethods]
impl Computer {
    #[new]
    fn new(level: &str, seed: u64, work: &Work) -> Outcome<Self> {
        Ok(Self(Arc::new(Mutex::new(computer(level, seed, &work.budget())?))))
    }

    fn choose(&self, py: Python<'_>, game: &Game, seconds: f64, work: &Work) -> PyResult<String> {
        let computer = Arc::clone(&self.0);
        let game = game.0.clone();
        let limits = within_seconds(Some(seconds))?;
        work.run(py, move |budget| {
            let choice = lock(&computer).choose(&game, &limits.with_budget(budget.clone()));
            Ok(choice.ok_or(kalah::IllegalMove::GameOver)?.to_string())
        })
    }
}
