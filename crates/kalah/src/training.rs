//! Learning the network from games against itself.
//!
//! Each round plays games with a shallow search over the last round's network, and then moves
//! the weights toward what those searches and the rest of each game showed: TD(λ). Late in a
//! game the search reaches an endgame table, so there the targets are exact values.
//!
//! One thread, a fixed seed and only IEEE arithmetic make the weights the same on every system.

use rand::seq::{IteratorRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::allowance::Allowance;
use crate::board::{Row, SearchBoard, Sower, Step, Wide};
use crate::evaluation::{
    FULLEST, Network, SEED, SEED_GROUP, UNITS, UNITS_A_SEED, WEIGHT_ONE, WeightLayout,
};
use crate::search::{PLY, SearchTables, SearchThread, SharedSearch};
use crate::{Capture, Evaluation, Position, PositionError, Turn};

/// The positions played in each round.
const ROUND: usize = 25_000;
/// A position is learned from in this many rounds.
const REPLAYS: usize = 3;
/// How far the search looks past each move.
const DEPTH: i32 = 2 * PLY;
/// The share of moves made at random, since a search meets many positions that good play avoids.
const RANDOM_MOVES: f64 = 0.15;
/// How much a target trusts the rest of the game over the search.
const LAMBDA: f32 = 0.7;
/// The rate of learning falls from the first of these to the second.
const FIRST_RATE: f32 = 0.03;
const LAST_RATE: f32 = 0.001;
/// The endgame table gets this many bytes for each position that will be played.
const TABLE_BYTES_A_POSITION: usize = 32;
/// A larger error, in seeds, teaches no more than this one.
const LARGEST_ERROR: f32 = 4.0;

/// The widths that are played most get the most rounds.
fn rounds(pits: usize) -> usize {
    match pits {
        ..=3 => 12,
        6 => 400,
        8 => 120,
        5 | 7 => 80,
        4 | 9 => 30,
        10..=12 => 20,
        _ => 8,
    }
}

/// Learns the evaluation for boards of `pits` pits a side, and gives its weights file.
///
/// The result is, byte for byte, the one built into this crate. After each round `progress` gets
/// the share that is done and the mean error in seeds.
///
/// # Errors
/// If no board has that width.
#[deprecated(note = "it serves only this crate's `train` example")]
pub fn train_evaluation(
    pits: usize,
    mut progress: impl FnMut(f32, f32),
) -> Result<Vec<u8>, PositionError> {
    Position::start(pits, 1)?;
    let mut random = Xoshiro256PlusPlus::seed_from_u64(pits as u64);
    let mut learner = Learner::new(pits, &mut random);
    let rounds = rounds(pits);
    let self_play = |&capture: &Capture| {
        SelfPlay::new(pits, capture, (TABLE_BYTES_A_POSITION * ROUND * rounds) as u64)
    };
    let mut self_plays: Vec<SelfPlay> = Capture::ALL.iter().map(self_play).collect();
    let mut samples = Vec::new();
    for round in 1..=rounds {
        // Replace the oldest positions by new games with the current weights.
        let weights = learner.quantised();
        samples.drain(..samples.len().saturating_sub((REPLAYS - 1) * ROUND));
        for self_play in &mut self_plays {
            self_play.tables.adopt(Network::new(pits, self_play.capture, &weights));
            let wanted = samples.len() + ROUND / Capture::ALL.len();
            while samples.len() < wanted {
                self_play.play(&mut random, &mut samples);
            }
        }

        // Learn from every position once, in random order.
        let done = round as f32 / rounds as f32;
        let rate = LAST_RATE + (FIRST_RATE - LAST_RATE) * (1.0 - done) * (1.0 - done);
        let mut order: Vec<&TrainingSample> = samples.iter().collect();
        order.shuffle(&mut random);
        let error: f32 = order.iter().map(|sample| learner.learn(sample, rate)).sum();
        progress(done, error / order.len() as f32);
    }
    Ok(learner.quantised())
}

struct TrainingSample {
    board: SearchBoard<Wide>,
    capture: Capture,
    /// The mover's margin, in seeds.
    target: f32,
}

/// One move of a game against itself.
struct SearchedMove {
    board: SearchBoard<Wide>,
    /// The mover's margin in seeds, by the search.
    searched: f32,
    /// The move that was then played, and whether the search had chosen it.
    step: Step<Wide>,
    was_best: bool,
}

/// Plays games under one capture rule.
struct SelfPlay {
    pits: usize,
    capture: Capture,
    sower: Sower<Wide>,
    tables: SearchTables,
}

impl SelfPlay {
    fn new(pits: usize, capture: Capture, table_bytes: u64) -> Self {
        let mut tables = SearchTables::new(pits, capture, Evaluation::StoreDifference);
        let table = &mut tables.endgames;
        while table.peak_bytes(table.reach() + 1, 1).is_some_and(|bytes| bytes <= table_bytes) {
            table.grow(1, None, &Allowance::UNLIMITED).expect("there is memory for a small table");
        }
        Self { pits, capture, sower: Sower::new(pits, capture, Position::MAX_TOTAL.into()), tables }
    }

    /// Plays one game and adds its positions to `samples`.
    fn play(&self, random: &mut impl Rng, samples: &mut Vec<TrainingSample>) {
        // Mostly about as many seeds as pits, as people play, and now and then any number.
        let usual = self.pits as u16;
        let seeds = match random.random_ratio(1, 16) {
            true => random.random_range(1..=Position::MAX_SEEDS),
            false => random.random_range(usual.div_ceil(2)..=usual + 1),
        };
        let start = Position::start(self.pits, seeds).expect("the start is within the limits");
        let shared = SharedSearch::new(Allowance::UNLIMITED, 0, 1);
        let mut thread = SearchThread::new(&self.tables, &self.sower, &shared);
        let mut board = SearchBoard::new(&start);
        let mut game = Vec::new();
        while board.seeds > 0 {
            let best = thread.best_move(&board, DEPTH).expect("nothing limits the search");
            let any = board.moves().choose(random).filter(|_| random.random_bool(RANDOM_MOVES));
            let pit = any.unwrap_or(best.pit);
            let step = self.sower.sow(&board, pit);
            let searched = best.margin as f32 / SEED as f32;
            game.push(SearchedMove { board, searched, step, was_best: pit == best.pit });
            board = step.board;
        }

        // From the last move back, each target mixes the search with the target that follows it.
        // What follows a random move says nothing about the position before it.
        let mut later = 0.0;
        for SearchedMove { board, searched, step, was_best } in game.into_iter().rev() {
            let played = match step.turn {
                _ if !was_best => searched,
                Turn::Again => step.gain as f32 + later,
                Turn::Passes => step.gain as f32 - later,
                Turn::Over => searched,
            };
            later = searched + LAMBDA * (played - searched);
            samples.push(TrainingSample { board, capture: self.capture, target: later });
        }
    }
}

/// A vector of weights that a position adds to the hidden layer, and how many times.
#[derive(Clone, Copy)]
struct ActiveVector {
    vector: usize,
    times: f32,
}

/// The network in floating point.
struct Learner {
    layout: WeightLayout,
    weights: Vec<[f32; UNITS]>,
    /// The vectors that the current sample uses.
    inputs: Vec<ActiveVector>,
}

impl Learner {
    fn new(pits: usize, random: &mut impl Rng) -> Self {
        const SPREAD: f32 = 0.25;
        let layout = WeightLayout { pits };
        let mut weights = vec![[0.0; UNITS]; layout.vectors()];
        // The landings start at zero, so that one which is seldom seen adds no noise.
        for pit in 0..2 * pits {
            weights[layout.each_seed(pit)].fill_with(|| random.random_range(-SPREAD..SPREAD));
        }
        Self { layout, weights, inputs: Vec::new() }
    }

    /// Takes one step of gradient descent, and gives the size of the error before it.
    fn learn(&mut self, sample: &TrainingSample, rate: f32) -> f32 {
        let Self { layout, weights, inputs } = self;
        inputs.clear();
        inputs.push(ActiveVector { vector: layout.rule(sample.capture), times: 1.0 });
        for (first, row) in [(0, sample.board.own), (layout.pits, sample.board.other)] {
            for pit in 0..layout.pits {
                let seeds = (row.seeds(pit) as usize).min(FULLEST - 1);
                inputs
                    .push(ActiveVector { vector: layout.landing(first + pit, seeds), times: 1.0 });
                let times = seeds as f32 / SEED_GROUP as f32;
                inputs.push(ActiveVector { vector: layout.each_seed(first + pit), times });
            }
        }

        // Work out the output, and its slope by each hidden unit.
        let mut sums = [0.0; UNITS];
        for &ActiveVector { vector, times } in inputs.iter() {
            add(&mut sums, &weights[vector], times);
        }
        let slopes: [f32; UNITS] = std::array::from_fn(|unit| match sums[unit] > 0.0 {
            true if unit < UNITS / 2 => 1.0 / UNITS_A_SEED as f32,
            true => -1.0 / UNITS_A_SEED as f32,
            false => 0.0,
        });
        let error = sample.target - sums.iter().zip(slopes).map(|(sum, by)| sum * by).sum::<f32>();
        // Dividing by the size of the input makes one rate right for every board.
        let size: f32 = inputs.iter().map(|input| input.times * input.times).sum();
        let step = rate * error.clamp(-LARGEST_ERROR, LARGEST_ERROR) / size;
        for &ActiveVector { vector, times } in inputs.iter() {
            add(&mut weights[vector], &slopes, step * times);
        }
        error.abs()
    }

    /// The weights file. Weights beyond its range are first brought back into it.
    fn quantised(&mut self) -> Vec<u8> {
        const LARGEST: f32 = i8::MAX as f32 / WEIGHT_ONE as f32;
        let byte = |weight: &mut f32| {
            *weight = weight.clamp(-LARGEST, LARGEST);
            (*weight * WEIGHT_ONE as f32).round() as i8 as u8
        };
        self.weights.as_flattened_mut().iter_mut().map(byte).collect()
    }
}

fn add(sums: &mut [f32; UNITS], vector: &[f32; UNITS], times: f32) {
    for (sum, weight) in sums.iter_mut().zip(vector) {
        *sum += weight * times;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::evaluation::WEIGHTS;

    #[test]
    #[allow(deprecated)]
    fn training_reproduces_the_shipped_weights() {
        assert!(train_evaluation(2, |_, _| {}).unwrap() == WEIGHTS[1]);
    }

    #[test]
    fn the_fast_network_equals_the_one_that_was_trained() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for (pits, shipped) in (1..).zip(WEIGHTS) {
            let mut learner = Learner::new(pits, &mut random);
            assert_eq!(shipped.len(), learner.weights.len() * UNITS);
            for (weight, &byte) in learner.weights.as_flattened_mut().iter_mut().zip(shipped) {
                *weight = f32::from(byte as i8) / WEIGHT_ONE as f32;
            }
            for &capture in Capture::ALL {
                let mut row = || (0..pits).map(|_| random.random_range(5..30)).collect::<Vec<_>>();
                let board = SearchBoard::new(&Position::new([0, 0], [&row(), &row()]).unwrap());
                let target = Network::shipped(pits, capture).output(&board) as f32 / SEED as f32;
                assert!(
                    learner.learn(&TrainingSample { board, capture, target }, 0.0)
                        <= 1.0 / SEED as f32
                );
            }
        }
    }
}
