//! Spending the time of one search.
//!
//! It first deepens an estimate, which orders the moves and guesses the value. If a proof is
//! within sight, it then closes in on the value with yes-or-no questions, as MTD(f) does. Should
//! that not finish in its share of the time, the rest goes to deepening again. Solving is the
//! case in which time never runs out.

use super::estimate::{INFINITE, PLY, SearchWindow};
use super::estimates::Estimate;
use super::root::RootSearch;
use crate::allowance::Aborted;
use crate::analysis::Successor;
use crate::board::arrangements;
use crate::evaluation::SEED;
use crate::{Analysis, Game, MoveValue, Position, Scope, Value};

/// The most moves to look ahead.
const DEEPEST: u32 = (Estimate::DEEPEST / PLY) as u32 - 1;
/// The shares of what is left for the first estimate, and then for the proof.
const FIRST_ESTIMATE: f64 = 1.0 / 8.0;
const PROOF: f64 = 2.0 / 3.0;
/// The first estimate takes a node for so many boards that could arise, within these limits.
const BOARDS_A_FIRST_NODE: u64 = 1 << 25;
const FEWEST_FIRST_NODES: u64 = 500;
const MOST_FIRST_NODES: u64 = 4_000_000;
/// A proof is tried if there is a node for every so many boards that could arise. Kalah(6,4)
/// needs one for about 300,000, and positions later in a game need far fewer.
const BOARDS_A_PROOF_NODE: u64 = 4_000_000;
/// About how many nodes a thread searches in a second.
const NODES_A_SECOND: f64 = 3e6;

/// The boards that could arise from a position.
fn boards_from(position: &Position) -> u64 {
    arrangements(position.in_play().into(), 2 * position.pits() + 1)
}

/// The nodes for the estimate that orders the moves of a proof and guesses its value.
pub fn first_estimate_nodes(position: &Position) -> u64 {
    (boards_from(position) / BOARDS_A_FIRST_NODE).clamp(FEWEST_FIRST_NODES, MOST_FIRST_NODES)
}

impl RootSearch<'_> {
    /// Searches until the answer is proven or a limit is reached.
    pub fn analyze(mut self, game: &Game) -> Analysis {
        let scope = self.analysis.scope;
        let game = &game.shortened();
        // Give every move a value at once, so that there is an answer however soon the search ends.
        for choice in self.most_promising_first(game) {
            let next = Successor::of(game, choice);
            let mut value = Value::at_a_glance(&next.game).times(next.sign);
            value.guess(self.glance_at_move(game, choice));
            self.analysis.moves.push(MoveValue { choice, value, line: vec![choice] });
        }
        self.report();
        if !game.is_over() {
            // Whatever stops the search, the analysis holds the best that is known.
            let _ = match self.limits.depth {
                Some(depth) => self.deepen(game, scope, depth),
                None => self.prove_or_deepen(game, scope),
            };
            self.sort_alternatives();
            self.complete_lines(game);
            self.report();
        }
        self.note_questions();
        self.tables.end_search(self.effort);
        self.analysis
    }

    fn prove_or_deepen(&mut self, game: &Game, scope: Scope) -> Result<(), Aborted> {
        let boards = boards_from(&game.position());
        if self.tables.has_recalled {
            self.recall(game);
        }
        let is_proven = self.analysis.value.exact().is_some();
        let seconds = self.allowance.time_left().map_or(f64::INFINITY, |left| left.as_secs_f64());
        let nodes = self.allowance.nodes.min((seconds * NODES_A_SECOND) as u64);
        if is_proven || boards / BOARDS_A_PROOF_NODE <= nodes {
            // A proof is in reach. A short estimate orders the moves for it.
            let first_nodes = first_estimate_nodes(&game.position());
            let allowance = self.allowance.share(FIRST_ESTIMATE, 0).until(first_nodes);
            let _ = self.within(allowance, |search| search.deepen(game, scope, DEEPEST));
            let allowance = self.allowance.share(PROOF, self.effort.nodes());
            if self.within(allowance, |search| search.solve(game, scope)).is_ok() {
                return self.finish_proof(game, scope);
            }
        }
        self.deepen(game, scope, DEEPEST)?;
        // A tree that can be searched so deeply is small enough to prove.
        self.solve(game, scope)?;
        self.finish_proof(game, scope)
    }

    fn finish_proof(&mut self, game: &Game, scope: Scope) -> Result<(), Aborted> {
        match scope {
            Scope::Play => self.prefer_hardest(game),
            _ => self.prove_line(game, 0),
        }
    }

    /// Iterative deepening. A move that proves better goes to the front at once, so that an
    /// unfinished round is not wasted.
    fn deepen(&mut self, game: &Game, scope: Scope, deepest: u32) -> Result<(), Aborted> {
        for depth in self.analysis.depth + 1..=deepest.min(DEEPEST) {
            let rest = (depth as i32 - 1) * PLY;
            let mut best = -INFINITE;
            for index in 0..self.analysis.moves.len() {
                let MoveValue { choice, mut value, .. } = self.analysis.moves[index];
                // A move that is proven no better than another cannot become the favourite.
                let outdone = value.upper <= self.analysis.value.lower
                    && value.lower < self.analysis.value.lower;
                if scope != Scope::EveryMove && outdone {
                    continue;
                }
                if value.exact().is_none() {
                    // Unless every value is wanted, first ask only whether the move beats the best.
                    let floor = if scope == Scope::EveryMove { -INFINITE } else { best };
                    let mut found = INFINITE;
                    if floor > -INFINITE {
                        found =
                            self.estimate_move(game, choice, SearchWindow::null(floor), rest)?;
                    }
                    if found > floor {
                        found =
                            self.estimate_move(game, choice, SearchWindow::above(floor), rest)?;
                    }
                    value.guess(found);
                }
                self.analysis.moves[index].value = value;
                let found = (value.estimate * SEED as f32) as i32;
                if found > best && !outdone {
                    best = found;
                    self.analysis.moves[..=index].rotate_right(1);
                }
            }
            self.sort_alternatives();
            self.analysis.depth = depth;
            self.report();
        }
        Ok(())
    }

    fn sort_alternatives(&mut self) {
        self.analysis.moves[1..].sort_by(|a, b| b.value.estimate.total_cmp(&a.value.estimate));
    }

    /// Proves the value of the game, and if the scope asks for it, of every move.
    fn solve(&mut self, game: &Game, scope: Scope) -> Result<(), Aborted> {
        let guess = self.analysis.value.estimate.round() as i32;
        if scope != Scope::Play {
            // Far from the value a proof is cheap, and gives an interrupted search something to
            // show. The nearer pair costs a tenth of the whole, and so is only for a time limit.
            let in_play = i32::from(game.position().in_play());
            let nearer = self.allowance.time_left().map(|_| in_play / 3);
            for distance in [in_play / 2].into_iter().chain(nearer) {
                self.test(game, guess - distance)?;
                self.test(game, guess + distance)?;
            }
        }
        // Each answer moves one bound toward the value, starting from the guess.
        let mut target = guess;
        while let Value { lower, upper, .. } = self.analysis.value
            && lower < upper
        {
            target = target.clamp(lower + 1, upper);
            self.test(game, target)?;
        }
        if scope == Scope::EveryMove {
            for index in 0..self.analysis.moves.len() {
                let mut target = self.analysis.moves[index].value.estimate.round() as i32;
                while let Value { lower, upper, .. } = self.analysis.moves[index].value
                    && lower < upper
                {
                    target = target.clamp(lower + 1, upper);
                    self.test_move(game, index, target)?;
                }
                self.prove_line(game, index)?;
            }
            self.analysis.moves.sort_by_key(|option| -option.value.lower);
        }
        Ok(())
    }

    /// Settles whether some move reaches `target`, and makes the best proven one the favourite.
    fn test(&mut self, game: &Game, target: i32) -> Result<(), Aborted> {
        for index in 0..self.analysis.moves.len() {
            if self.test_move(game, index, target)? {
                break;
            }
        }
        self.favour_surest();
        Ok(())
    }

    pub(super) fn favour_surest(&mut self) {
        let moves = &mut self.analysis.moves;
        let lower = self.analysis.value.lower;
        let surest = moves.iter().position(|option| option.value.lower == lower).unwrap_or(0);
        moves[..=surest].rotate_right(1);
    }

    /// Settles whether one move reaches `target`.
    pub(super) fn test_move(
        &mut self,
        game: &Game,
        index: usize,
        target: i32,
    ) -> Result<bool, Aborted> {
        let MoveValue { choice, mut value, .. } = self.analysis.moves[index];
        if value.lower < target && target <= value.upper {
            match self.prove_move(game, choice, target)? {
                lower if lower >= target => value.narrow(lower, value.upper),
                upper => value.narrow(value.lower, upper),
            }
            self.analysis.moves[index].value = value;
            self.report();
        }
        Ok(value.lower >= target)
    }
}
