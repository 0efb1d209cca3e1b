//! One call of the engine: asks the workers about whole games, and grows the tables meanwhile.
//!
//! Values here are final store differences for the player to move. While a swap or a special
//! first move lies ahead, the moves are made by [`Game`] itself; after that the workers take over.

use std::time::Instant;

use super::estimate::{INFINITE, PLY, Window};
use super::memory::{Effort, Memory};
use super::worker::{Race, Worker};
use crate::allowance::{Allowance, Halt};
use crate::board::{AnySower, Board, Row, Sower, with_sower};
use crate::crew::together;
use crate::evaluation::SEED;
use crate::{Analysis, EngineOptions, Game, Move, Position, Value};

/// A question gets this many nodes on one thread before others are started for it.
const ALONE: u64 = 2048;
/// Work pauses, to grow the tables and report, each time it has grown by one part in so many.
const PAUSES: u64 = 6;

#[derive(Clone, Copy)]
enum Question {
    /// Does the mover collect this many seeds?
    Prove(u32),
    /// What is the mover's margin at this depth?
    Estimate(Window, i32),
}

pub struct Session<'a> {
    pub(super) memory: &'a mut Memory,
    options: &'a EngineOptions,
    sower: AnySower,
    started: Instant,
    pub(super) allowance: Allowance<'a>,
    pub(super) effort: Effort,
    /// The count of nodes at which the tables are next grown.
    next_pause: u64,
    /// What is known so far, the favourite move first.
    pub(super) analysis: Analysis,
    progress: &'a mut dyn FnMut(&Analysis),
}

/// A move's game, and 1 or -1 as the same player or the other then moves.
pub(super) fn follow(game: &Game, choice: Move) -> (Game, i32) {
    let next = game.after(choice);
    let sign = if next.seat_to_move() == game.seat_to_move() { 1 } else { -1 };
    // The history has no more say, and is slow to copy.
    (next.shortened(), sign)
}

impl<'a> Session<'a> {
    /// A session for `game` and what can follow it, whose clock began at `started`.
    pub fn new(
        game: &Game,
        memory: &'a mut Memory,
        options: &'a EngineOptions,
        (started, allowance): (Instant, Allowance<'a>),
        progress: &'a mut dyn FnMut(&Analysis),
    ) -> Self {
        Self {
            sower: AnySower::new(&game.position(), memory.capture),
            memory,
            options,
            started,
            allowance,
            effort: Effort::default(),
            next_pause: 0,
            analysis: Analysis::of(Value::at_a_glance(game)),
            progress,
        }
    }

    /// Brings the analysis up to date, and shows it to the caller.
    pub(super) fn report(&mut self) {
        self.analysis.summarise();
        self.analysis.nodes = self.effort.nodes();
        self.analysis.time = self.started.elapsed();
        self.analysis.table_seeds = self.memory.endgames.reach().checked_sub(1);
        (self.progress)(&self.analysis);
    }

    /// Does some work under a tighter allowance.
    pub(super) fn within<T>(
        &mut self,
        allowance: Allowance<'a>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let whole = std::mem::replace(&mut self.allowance, allowance);
        let outcome = work(self);
        self.allowance = whole;
        outcome
    }

    /// A proven bound on the value of a game: a lower one if it is at least `target`, and else
    /// an upper one.
    pub(super) fn prove(&mut self, game: &Game, target: i32) -> Result<i32, Halt> {
        let position = game.position();
        let Value { lower, upper, .. } = Value::at_a_glance(game);
        if target <= lower {
            Ok(lower)
        } else if target > upper {
            Ok(upper)
        } else if game.is_plain() {
            // Each seed that the mover collects adds two to the least possible difference.
            let need = (target - lower + 1) / 2;
            Ok(lower + 2 * self.ask(&position, Question::Prove(need as u32))?)
        } else {
            let mut best = lower;
            for choice in self.most_promising_first(game) {
                best = best.max(self.prove_move(game, choice, target)?);
                if best >= target {
                    break;
                }
            }
            Ok(best)
        }
    }

    /// As [`Self::prove`], for the value of one move.
    pub(super) fn prove_move(
        &mut self,
        game: &Game,
        choice: Move,
        target: i32,
    ) -> Result<i32, Halt> {
        match follow(game, choice) {
            (next, 1) => self.prove(&next, target),
            (next, _) => Ok(-self.prove(&next, 1 - target)?),
        }
    }

    /// The value of a game in [`SEED`]s, looking `depth` ahead.
    fn estimate(&mut self, game: &Game, (alpha, beta): Window, depth: i32) -> Result<i32, Halt> {
        let position = game.position();
        let lead = position.lead() * SEED;
        if game.is_over() {
            Ok(lead)
        } else if game.is_plain() {
            Ok(lead
                + self.ask(&position, Question::Estimate((alpha - lead, beta - lead), depth))?)
        } else if depth <= 0 {
            Ok(self.glance(game))
        } else {
            let mut best = -INFINITE;
            for choice in self.most_promising_first(game) {
                // A swap moves no seed, so it uses no depth.
                let depth = if choice == Move::Swap { depth } else { depth - PLY };
                best =
                    best.max(self.estimate_move(game, choice, (alpha.max(best), beta), depth)?);
                if best >= beta {
                    break;
                }
            }
            Ok(best)
        }
    }

    /// The value of a move in [`SEED`]s, looking `depth` past it.
    pub(super) fn estimate_move(
        &mut self,
        game: &Game,
        choice: Move,
        (alpha, beta): Window,
        depth: i32,
    ) -> Result<i32, Halt> {
        match follow(game, choice) {
            (next, 1) => self.estimate(&next, (alpha, beta), depth),
            (next, _) => Ok(-self.estimate(&next, (-beta, -alpha), depth)?),
        }
    }

    /// The value of a game in [`SEED`]s, without looking ahead.
    fn glance(&self, game: &Game) -> i32 {
        let position = game.position();
        let margin = self.memory.evaluate(&Board::<crate::board::Wide>::new(&position));
        let value = position.lead() * SEED + margin;
        if game.can_swap() && !game.is_over() { value.abs() } else { value }
    }

    pub(super) fn glance_at_move(&self, game: &Game, choice: Move) -> i32 {
        let (next, sign) = follow(game, choice);
        sign * self.glance(&next)
    }

    pub(super) fn most_promising_first(&self, game: &Game) -> Vec<Move> {
        let mut moves: Vec<Move> = game.legal_moves().collect();
        moves.sort_by_cached_key(|&choice| -self.glance_at_move(game, choice));
        moves
    }

    /// Answers a question. A pause loses little, as the tables keep all large subtrees.
    fn ask(&mut self, position: &Position, question: Question) -> Result<i32, Halt> {
        let mut threads = 1;
        loop {
            self.allowance.check(self.effort.nodes())?;
            if self.effort.nodes() >= self.next_pause {
                let in_play = position.in_play().into();
                self.memory.grow(self.effort, in_play, self.options, &self.allowance);
                self.next_pause = self.effort.nodes() + ALONE.max(self.effort.nodes() / PAUSES);
                self.report();
            }
            let before = self.effort.nodes();
            let waiting = threads < self.options.threads;
            let pause = if waiting { self.next_pause.min(before + ALONE) } else { self.next_pause };
            let race = Race::new(self.allowance.until(pause), before, threads);
            let answers = with_sower!(&self.sower, sower => {
                together(threads, || answer(self.memory, sower, &race, position, question))
            });
            match question {
                Question::Prove(_) => self.effort.proving += race.nodes() - before,
                Question::Estimate(..) => self.effort.estimating += race.nodes() - before,
            }
            if let Some(answer) = answers.into_iter().flatten().next() {
                return Ok(answer);
            }
            threads = self.options.threads.max(1);
        }
    }
}

fn answer<R: Row>(
    memory: &Memory,
    sower: &Sower<R>,
    race: &Race<'_>,
    position: &Position,
    question: Question,
) -> Result<i32, Halt> {
    let (mut worker, board) = (Worker::new(memory, sower, race), Board::new(position));
    let answer = match question {
        Question::Prove(need) => worker.prove(&board, need).map(|seeds| seeds as i32),
        Question::Estimate(window, depth) => worker.estimate(&board, window, depth),
    };
    race.finish();
    answer
}
