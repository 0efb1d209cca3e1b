//! Estimating the mover's margin on the seeds in play, by looking a limited way ahead.
//!
//! This is principal variation search, failing soft, with late moves looked at less deeply. It
//! uses whatever the endgame table and the proofs know, but proves nothing itself.

use plansza_host::prefetch;

use super::estimates::Estimate;
use super::proofs::ProofKey;
use super::worker::{Candidate, SearchThread};
use crate::allowance::Aborted;
use crate::board::{Row, SearchBoard, Step};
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
#[derive(Clone, Copy)]
pub struct SearchWindow {
    pub alpha: i32,
    pub beta: i32,
}

impl SearchWindow {
    /// The window that asks only whether a margin is above `alpha`.
    #[inline(always)]
    pub fn null(alpha: i32) -> Self {
        Self { alpha, beta: alpha + 1 }
    }

    /// The window that asks for the exact margin if it is above `alpha`.
    #[inline(always)]
    pub fn above(alpha: i32) -> Self {
        Self { alpha, beta: INFINITE }
    }

    /// This window once a move has reached `best`.
    #[inline(always)]
    pub fn raised_to(self, best: i32) -> Self {
        Self { alpha: self.alpha.max(best), ..self }
    }

    /// The window for what is left of a margin, of which `gain` is already stored.
    #[inline(always)]
    pub fn after(self, gain: i32) -> Self {
        Self { alpha: self.alpha - gain, beta: self.beta - gain }
    }

    /// The same window as the opponent sees it.
    #[inline(always)]
    pub fn flipped(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}

/// The best move of a node so far.
#[derive(Clone, Copy)]
pub struct BestMove {
    pub pit: usize,
    pub margin: i32,
}

impl BestMove {
    const NONE: Self = Self { pit: 0, margin: -INFINITE };
}

/// The margin of a mover who collects so many of the seeds in play.
fn margin_of(collected: u32, in_play: u32) -> i32 {
    (2 * collected as i32 - in_play as i32) * SEED
}

impl<R: Row> SearchThread<'_, R> {
    /// The mover's margin, in [`SEED`]s.
    #[inline(always)]
    pub fn estimate(
        &mut self,
        board: &SearchBoard<R>,
        window: SearchWindow,
        depth: i32,
    ) -> Result<i32, Aborted> {
        let most = board.seeds as i32 * SEED;
        if board.seeds < self.tables.endgames.reach() {
            Ok(margin_of((*self.tables.endgames.entry(board)).into(), board.seeds))
        } else if depth <= 0 {
            Ok(self.tables.evaluate(board))
        } else if most <= window.alpha {
            Ok(most)
        } else if -most >= window.beta {
            Ok(-most)
        } else {
            self.estimate_node(board, window, depth)
        }
    }

    /// The margin of a move from a board with `in_play` seeds, looking `depth` past it.
    #[inline(always)]
    pub(super) fn estimate_step(
        &mut self,
        step: &Step<R>,
        in_play: u32,
        window: SearchWindow,
        depth: i32,
    ) -> Result<i32, Aborted> {
        let gain = step.gain as i32 * SEED;
        let later = match step.turn {
            Turn::Over => return Ok(margin_of(step.gain, in_play)),
            Turn::Again => window.after(gain),
            Turn::Passes => window.after(gain).flipped(),
        };
        let depth = if step.turn == Turn::Again { depth + PLY / 2 } else { depth };
        Ok(step.margin(self.estimate(&step.board, later, depth)?))
    }

    /// The best move, looking `depth` past each.
    pub fn best_move(&mut self, board: &SearchBoard<R>, depth: i32) -> Result<BestMove, Aborted> {
        let mut best = BestMove::NONE;
        for pit in board.moves() {
            let step = self.sower.sow(board, pit);
            let margin =
                self.estimate_step(&step, board.seeds, SearchWindow::above(best.margin), depth)?;
            if margin > best.margin {
                best = BestMove { pit, margin };
            }
        }
        Ok(best)
    }

    fn estimate_node(
        &mut self,
        board: &SearchBoard<R>,
        window: SearchWindow,
        depth: i32,
    ) -> Result<i32, Aborted> {
        let SearchWindow { alpha, beta } = window;
        let tables = self.tables;
        if depth <= PLY {
            return self.estimate_frontier(board, window, depth);
        }

        // A proven bound may settle the node, and so may an earlier search that went as deep.
        if depth >= WORTH_A_PROBE
            && let Some(key) = tables.endgames.ranking.key(board)
        {
            let proof = tables.proofs.find(ProofKey::new(key));
            let [lower, upper] =
                [proof.lower, proof.upper].map(|seeds| margin_of(seeds, board.seeds));
            if lower >= beta || lower == upper {
                return Ok(lower);
            } else if upper <= alpha {
                return Ok(upper);
            }
        }
        let digest = board.digest();
        let known = tables.estimates.find(digest);
        if let Some(Estimate { margin, at_least, at_most, .. }) =
            known.filter(|known| known.depth >= depth)
            && (at_least || margin <= alpha)
            && (at_most || margin >= beta)
        {
            return Ok(margin);
        }
        self.visit()?;

        // Order the moves by the evaluation, with the best of an earlier search first.
        let first = self.candidates.len();
        for pit in board.moves() {
            let step = self.sower.sow(board, pit);
            if depth > 2 * PLY {
                prefetch(tables.estimates.bucket(step.board.digest()));
            }
            let priority = match step.turn {
                _ if known.is_some_and(|known| known.pit == pit) => INFINITE,
                Turn::Over => margin_of(step.gain, board.seeds),
                Turn::Again => step.margin(tables.evaluate(&step.board)) + SEED,
                Turn::Passes => step.margin(tables.evaluate(&step.board)),
            };
            self.candidates.push(Candidate { step, pit: pit as u8, priority, key: None });
        }

        // Search them, and remember the result.
        let outcome = self.estimate_moves(board.seeds, first, window, depth);
        self.candidates.truncate(first);
        let BestMove { pit, margin } = outcome?;
        let at_least = margin > alpha;
        let at_most = margin < beta;
        tables.estimates.add(digest, Estimate { margin, depth, at_least, at_most, pit });
        Ok(margin)
    }

    /// The best of the candidates from `first` on.
    #[inline(always)]
    fn estimate_moves(
        &mut self,
        in_play: u32,
        first: usize,
        mut window: SearchWindow,
        depth: i32,
    ) -> Result<BestMove, Aborted> {
        let mut next = first;
        let end = self.candidates.len();
        let is_large = self.shared.has_other_threads() && depth >= SHARED;
        let rest = depth - PLY;
        let mut best = BestMove::NONE;
        while next < self.candidates.len() && window.alpha < window.beta {
            let mut candidate @ Candidate { step, pit, priority, .. } = self.pick(next, end);
            // A move that was put off carries its place in the order.
            let place = if next < end { next - first } else { priority as usize };
            let may_wait = place > 0 && next < end;
            next += 1;
            let Some(_claim) = self.shared.claim(&step.board, is_large, may_wait) else {
                candidate.priority = place as i32;
                self.candidates.push(candidate);
                continue;
            };

            // A later move is only asked whether it beats the best: first at less depth, then in
            // full.
            let SearchWindow { alpha, beta } = window;
            let mut margin = INFINITE;
            if place >= FULL_MOVES && rest >= 2 * PLY {
                let reduction = PLY + (place.ilog2() * rest.ilog2()) as i32 / GENTLENESS;
                margin = self.estimate_step(
                    &step,
                    in_play,
                    SearchWindow::null(alpha),
                    rest - reduction,
                )?;
            }
            if margin > alpha && place > 0 {
                margin = self.estimate_step(&step, in_play, SearchWindow::null(alpha), rest)?;
            }
            // The first move, and any that beats it, gets the whole window.
            if place == 0 || (alpha < margin && margin < beta) {
                margin = self.estimate_step(&step, in_play, window, rest)?;
            }
            if margin > best.margin {
                best.margin = margin;
                // Bounds from below the window say little about which move is best.
                if margin > alpha || place == 0 {
                    best.pit = pit.into();
                }
                window = window.raised_to(margin);
            }
        }
        Ok(best)
    }

    /// A node so near the leaves that ordering and tables cost more than they save.
    fn estimate_frontier(
        &mut self,
        board: &SearchBoard<R>,
        window: SearchWindow,
        depth: i32,
    ) -> Result<i32, Aborted> {
        self.visit()?;
        let mut best = -INFINITE;
        for pit in board.moves() {
            let step = self.sower.sow(board, pit);
            let margin =
                self.estimate_step(&step, board.seeds, window.raised_to(best), depth - PLY)?;
            best = best.max(margin);
            if best >= window.beta {
                break;
            }
        }
        Ok(best)
    }
}
