//! Estimating the mover's margin on the seeds in play, by looking a limited way ahead.
//!
//! This is principal variation search, failing soft, with late moves looked at less deeply. It
//! uses whatever the endgame table and the proofs know, but proves nothing itself.

use plansza_host::prefetch;

use super::guesses::Guess;
use super::proofs::Key;
use super::worker::{Candidate, Worker};
use crate::allowance::Halt;
use crate::board::{Board, Row, Step};
use crate::evaluation::SEED;
use crate::{Position, Turn};

/// The depth that a move uses up. One that earns an extra turn uses half as much.
pub const PLY: i32 = 2;
/// More than any margin.
pub const INFINITE: i32 = 2 * Position::MAX_TOTAL as i32 * SEED;

/// The moves of a node that are searched in full before later ones are reduced.
const FULL_MOVES: usize = 2;
/// The higher, the more slowly a reduction grows with the depth and the move's place.
const GENTLENESS: i32 = 3;
/// From this depth on, a node is worth a look at the proofs.
const WORTH_A_PROBE: i32 = 4 * PLY;
/// From this depth on, a subtree is large enough to share between threads.
const SHARED: i32 = 5 * PLY;

/// Margins strictly between these two must be exact; beyond them a bound will do.
pub type Window = (i32, i32);

/// The margin of a mover who collects so many of the seeds in play.
fn margin_of(collected: u32, in_play: u32) -> i32 {
    (2 * collected as i32 - in_play as i32) * SEED
}

impl<R: Row> Worker<'_, R> {
    /// The mover's margin, in [`SEED`]s.
    #[inline(always)]
    pub fn estimate(&mut self, board: &Board<R>, window: Window, depth: i32) -> Result<i32, Halt> {
        let most = board.seeds as i32 * SEED;
        if board.seeds < self.memory.endgames.reach() {
            Ok(margin_of((*self.memory.endgames.entry(board)).into(), board.seeds))
        } else if depth <= 0 {
            Ok(self.memory.evaluate(board))
        } else if most <= window.0 {
            Ok(most)
        } else if -most >= window.1 {
            Ok(-most)
        } else {
            self.estimate_node(board, window, depth)
        }
    }

    /// The margin of a move from a board with `in_play` seeds, looking `depth` past it.
    #[inline(always)]
    fn estimate_step(
        &mut self,
        step: &Step<R>,
        in_play: u32,
        (alpha, beta): Window,
        depth: i32,
    ) -> Result<i32, Halt> {
        let gain = step.gain as i32 * SEED;
        let (window, depth) = match step.turn {
            Turn::Over => return Ok(margin_of(step.gain, in_play)),
            Turn::Again => ((alpha - gain, beta - gain), depth + PLY / 2),
            Turn::Passes => ((gain - beta, gain - alpha), depth),
        };
        Ok(step.margin(self.estimate(&step.board, window, depth)?))
    }

    /// The best pit and its margin, looking `depth` past each move.
    pub fn best_move(&mut self, board: &Board<R>, depth: i32) -> Result<(usize, i32), Halt> {
        let mut best = (0, -INFINITE);
        for pit in board.moves() {
            let step = self.sower.sow(board, pit);
            let margin = self.estimate_step(&step, board.seeds, (best.1, INFINITE), depth)?;
            if margin > best.1 {
                best = (pit, margin);
            }
        }
        Ok(best)
    }

    fn estimate_node(&mut self, board: &Board<R>, window: Window, depth: i32) -> Result<i32, Halt> {
        let ((alpha, beta), memory) = (window, self.memory);
        if depth <= PLY {
            return self.estimate_frontier(board, window, depth);
        }
        if depth >= WORTH_A_PROBE
            && let Some(key) = memory.endgames.ranking.key(board)
        {
            let proof = memory.proofs.find(Key::new(key));
            let [lower, upper] =
                [proof.lower, proof.upper].map(|seeds| margin_of(seeds, board.seeds));
            if lower >= beta || lower == upper {
                return Ok(lower);
            } else if upper <= alpha {
                return Ok(upper);
            }
        }
        let digest = board.digest();
        let known = memory.guesses.find(digest);
        if let Some(Guess { margin, at_least, at_most, .. }) =
            known.filter(|known| known.depth >= depth)
            && (at_least || margin <= alpha)
            && (at_most || margin >= beta)
        {
            return Ok(margin);
        }
        self.visit()?;

        let first = self.candidates.len();
        for pit in board.moves() {
            let step = self.sower.sow(board, pit);
            if depth > 2 * PLY {
                prefetch(memory.guesses.bucket(step.board.digest()));
            }
            let promise = match step.turn {
                _ if known.is_some_and(|known| known.pit == pit) => INFINITE,
                Turn::Over => margin_of(step.gain, board.seeds),
                Turn::Again => step.margin(memory.evaluate(&step.board)) + SEED,
                Turn::Passes => step.margin(memory.evaluate(&step.board)),
            };
            self.candidates.push(Candidate { step, pit: pit as u8, promise, key: None });
        }
        let outcome = self.estimate_moves(board.seeds, first, window, depth);
        self.candidates.truncate(first);
        let (margin, pit) = outcome?;
        let (at_least, at_most) = (margin > alpha, margin < beta);
        memory.guesses.add(digest, Guess { margin, depth, at_least, at_most, pit });
        Ok(margin)
    }

    /// The best of the candidates from `first` on, and its pit.
    #[inline(always)]
    fn estimate_moves(
        &mut self,
        in_play: u32,
        first: usize,
        (mut alpha, beta): Window,
        depth: i32,
    ) -> Result<(i32, usize), Halt> {
        let (mut next, end) = (first, self.candidates.len());
        let (shared, rest) = (self.race.is_shared() && depth >= SHARED, depth - PLY);
        let mut best = (-INFINITE, 0);
        while next < self.candidates.len() && alpha < beta {
            let mut candidate @ Candidate { step, pit, promise, .. } = self.pick(next, end);
            // A move that was put off carries its place in the order.
            let place = if next < end { next - first } else { promise as usize };
            let may_wait = place > 0 && next < end;
            next += 1;
            let Some(_claim) = self.race.claim(&step.board, shared, may_wait) else {
                candidate.promise = place as i32;
                self.candidates.push(candidate);
                continue;
            };

            let (narrow, mut margin) = ((alpha, alpha + 1), INFINITE);
            if place >= FULL_MOVES && rest >= 2 * PLY {
                let reduction = PLY + (place.ilog2() * rest.ilog2()) as i32 / GENTLENESS;
                margin = self.estimate_step(&step, in_play, narrow, rest - reduction)?;
            }
            if margin > alpha && place > 0 {
                margin = self.estimate_step(&step, in_play, narrow, rest)?;
            }
            if place == 0 || (alpha < margin && margin < beta) {
                margin = self.estimate_step(&step, in_play, (alpha, beta), rest)?;
            }
            if margin > best.0 {
                // Bounds from below the window say little about which move is best.
                best = (margin, if margin > alpha || place == 0 { pit.into() } else { best.1 });
                alpha = alpha.max(margin);
            }
        }
        Ok(best)
    }

    /// A node so near the leaves that ordering and tables cost more than they save.
    fn estimate_frontier(
        &mut self,
        board: &Board<R>,
        (alpha, beta): Window,
        depth: i32,
    ) -> Result<i32, Halt> {
        self.visit()?;
        let mut best = -INFINITE;
        for pit in board.moves() {
            let step = self.sower.sow(board, pit);
            best = best.max(self.estimate_step(
                &step,
                board.seeds,
                (alpha.max(best), beta),
                depth - PLY,
            )?);
            if best >= beta {
                break;
            }
        }
        Ok(best)
    }
}
