//! Many games in step, as arrays.

use std::sync::{Arc, Mutex};

use plansza_host::lock;
use plansza_kalah::{self as kalah, Limits, Pit, Side};
use pyo3::prelude::*;

use super::engine::{computer, within_seconds};
use super::game::{Game, add_holes};
use crate::arrays::Array;
use crate::failure::{Failure, Outcome, parsed};
use crate::work::{Work, detached};

/// For a game, its share of the arrays, and their copies.
const BYTES_A_GAME: u64 = 512;

/// A level, its side, its seed, and its seconds for a move.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct OpponentSettings {
    level: String,
    side: String,
    seed: u64,
    seconds: f64,
}

/// The games as they stand, and what the last step did. Each array has a row for each game.
#[derive(IntoPyObject)]
struct Step {
    boards: Array<u16>,
    legal: Array<u8>,
    north_to_move: Array<u8>,
    /// For the side that was asked.
    rewards: Array<f32>,
    ended: Array<u8>,
    /// The last board of each game that has ended, and of no other.
    last_boards: Array<u16>,
}

#[pyclass(frozen, module = "plansza._native")]
pub struct GameBatch {
    batch: Arc<Mutex<kalah::GameBatch>>,
    /// The opponent's, if there is one.
    limits: Option<Limits>,
}

fn step(batch: &mut kalah::GameBatch, pits: &[Option<Pit>], limits: &Limits) -> Step {
    let count = batch.games().len();
    let mut rewards = vec![0.0; count];
    let mut ended = vec![0; count];
    let mut last_boards = Vec::new();
    batch.step(pits, limits, &mut |ending| {
        rewards[ending.game] = f32::from(ending.result as i8);
        ended[ending.game] = 1;
        add_holes(&ending.position, &mut last_boards);
    });

    let width = batch.games().first().map_or(0, |game| game.position.pits());
    let mut boards = Vec::with_capacity(count * (2 * width + 2));
    let mut legal = Vec::with_capacity(count * width);
    for game in batch.games() {
        add_holes(&game.position, &mut boards);
        legal.extend(game.position.rows()[0].iter().map(|&seeds| u8::from(seeds > 0)));
    }
    let sides = batch.games().iter().map(|game| u8::from(game.to_move == Side::North));
    Step {
        boards: Array(boards),
        legal: Array(legal),
        north_to_move: Array(sides.collect()),
        rewards: Array(rewards),
        ended: Array(ended),
        last_boards: Array(last_boards),
    }
}

#[pymethods]
impl GameBatch {
    #[new]
    fn new(
        py: Python<'_>,
        game: &Game,
        games: usize,
        opponent: Option<OpponentSettings>,
        work: &Work,
    ) -> PyResult<Self> {
        let rules = game.0.rules();
        if rules != kalah::Rules::default().with_capture(rules.capture) {
            return Err(Failure::input("a batch of games has no pie rule").into());
        } else if games as u64 > work.budget().memory() / BYTES_A_GAME {
            return Err(Failure::limit(format!("{games} games pass the memory cap")).into());
        }
        let mut batch = kalah::GameBatch::new(game.0.position(), rules.capture, games);
        let limits = opponent.as_ref().map(|one| within_seconds(Some(one.seconds))).transpose()?;
        if let Some((OpponentSettings { level, side, seed, .. }, limits)) =
            opponent.zip(limits.clone())
        {
            batch = work.run(py, move |budget| {
                let limits = limits.with_budget(budget.clone().without_progress());
                Ok(batch.against(computer(&level, seed, budget)?, parsed(&side)?, &limits))
            })?;
        }
        Ok(Self { batch: Arc::new(Mutex::new(batch)), limits })
    }

    /// Sows a pit in each game, counted from 0. With no `indices` it only shows the games.
    fn step(&self, py: Python<'_>, indices: &[u8], work: &Work) -> PyResult<Step> {
        let pits: Vec<_> = indices.iter().map(|&index| Pit::new(usize::from(index) + 1)).collect();
        let batch = Arc::clone(&self.batch);
        let take_step =
            move |limits: &Limits| -> Outcome<Step> { Ok(step(&mut lock(&batch), &pits, limits)) };
        match self.limits.clone() {
            Some(limits) => work.run(py, move |budget| {
                take_step(&limits.with_budget(budget.clone().without_progress()))
            }),
            None => Ok(detached(py, || take_step(&Limits::default()))?),
        }
    }
}
