//! One call of the engine: asks the threads about whole games, and grows the tables meanwhile.
//!
//! Values here are final store differences for the player to move. While a swap or a special
//! first move lies ahead, the moves are made by [`Game`] itself; after that the threads take over.

use plansza_host::{Instant, grouped, in_parallel};

use super::estimate::{INFINITE, PLY, SearchWindow};
use super::tables::{Effort, SearchTables};
use super::worker::{SearchThread, SharedSearch};
use crate::allowance::{Aborted, Allowance};
use crate::analysis::Successor;
use crate::board::{AnySower, Row, SearchBoard, Sower, Wide, with_sower};
use crate::evaluation::SEED;
use crate::{Analysis, EngineOptions, Game, Limits, Move, Position, Scope, Value};

/// A question gets this many nodes on one thread before others are started for it.
const ALONE: u64 = 2048;
/// Work pauses, to grow the tables and report, each time it has grown by one part in so many.
const PAUSES: u64 = 6;

#[derive(Clone, Copy)]
enum Query {
    /// Does the mover collect this many seeds?
    Prove(u32),
    /// What is the mover's margin at this depth?
    Estimate { window: SearchWindow, depth: i32 },
}

/// What one call of the engine asks for, and what it may spend.
pub struct SearchRequest<'a> {
    pub scope: Scope,
    pub limits: &'a Limits,
    /// The engine's options, within the budget of `limits`.
    pub options: EngineOptions,
    pub started: Instant,
    pub allowance: Allowance<'a>,
}

/// The search of one game. Its sibling modules have the rest of its methods.
pub struct RootSearch<'a> {
    pub(super) tables: &'a mut SearchTables,
    options: EngineOptions,
    pub(super) limits: &'a Limits,
    pub(super) sower: AnySower,
    pub(super) started: Instant,
    pub(super) allowance: Allowance<'a>,
    pub(super) effort: Effort,
    /// The count of nodes at which the tables are next grown.
    pub(super) next_pause: u64,
    /// The positions of which a proof was asked, if there is a book to note them in.
    pub(super) asked: Vec<Position>,
    /// What is known so far, the favourite move first.
    pub(super) analysis: Analysis,
    progress: &'a mut dyn FnMut(&Analysis),
}

impl<'a> RootSearch<'a> {
    /// A search of `game` and what can follow it.
    pub fn new(
        game: &Game,
        tables: &'a mut SearchTables,
        request: SearchRequest<'a>,
        progress: &'a mut dyn FnMut(&Analysis),
    ) -> Self {
        let SearchRequest { scope, limits, options, started, allowance } = request;
        Self {
            sower: AnySower::new(&game.position(), tables.capture),
            tables,
            options,
            limits,
            started,
            allowance,
            effort: Effort::default(),
            next_pause: 0,
            asked: Vec::new(),
            analysis: Analysis::of(Value::at_a_glance(game), scope),
            progress,
        }
    }

    /// Brings the analysis up to date, and shows it to the caller.
    pub(super) fn report(&mut self) {
        self.analysis.summarise();
        self.analysis.nodes = self.effort.nodes();
        self.analysis.time = self.started.elapsed();
        self.analysis.table_seeds = self.tables.endgames.reach().checked_sub(1);
        (self.progress)(&self.analysis);
        report_to_budget(self.limits, &self.analysis, self.analysis.nodes);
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
    pub(super) fn prove(&mut self, game: &Game, target: i32) -> Result<i32, Aborted> {
        let position = game.position();
        let Value { lower, upper, .. } = Value::at_a_glance(game);
        if target <= lower {
            Ok(lower)
        } else if target > upper {
            Ok(upper)
        } else if game.is_plain() {
            // Each seed that the mover collects adds two to the least possible difference.
            Ok(lower + 2 * self.collected(&position, Value::need(&position, target))? as i32)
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

    /// A proven bound on the seeds that the mover collects: a lower one if it is at least `need`.
    pub(super) fn collected(&mut self, position: &Position, need: u32) -> Result<u32, Aborted> {
        let seeds = self.ask(position, Query::Prove(need))?;
        if self.tables.book.is_some() {
            self.asked.push(*position);
        }
        Ok(seeds as u32)
    }

    /// As [`Self::prove`], for the value of one move.
    pub(super) fn prove_move(
        &mut self,
        game: &Game,
        choice: Move,
        target: i32,
    ) -> Result<i32, Aborted> {
        let next = Successor::of(game, choice);
        if next.moves_again() {
            self.prove(&next.game, target)
        } else {
            // We reach the target unless the opponent can hold us to one less.
            Ok(-self.prove(&next.game, 1 - target)?)
        }
    }

    /// The value of a game in [`SEED`]s, looking `depth` ahead.
    fn estimate(&mut self, game: &Game, window: SearchWindow, depth: i32) -> Result<i32, Aborted> {
        let position = game.position();
        let lead = position.lead() * SEED;
        if game.is_over() {
            Ok(lead)
        } else if game.is_plain() {
            Ok(lead + self.ask(&position, Query::Estimate { window: window.after(lead), depth })?)
        } else if depth <= 0 {
            Ok(self.glance(game))
        } else {
            let mut best = -INFINITE;
            for choice in self.most_promising_first(game) {
                // A swap moves no seed, so it uses no depth.
                let depth = if choice == Move::Swap { depth } else { depth - PLY };
                best = best.max(self.estimate_move(game, choice, window.raised_to(best), depth)?);
                if best >= window.beta {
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
        window: SearchWindow,
        depth: i32,
    ) -> Result<i32, Aborted> {
        let next = Successor::of(game, choice);
        let window = if next.moves_again() { window } else { window.flipped() };
        Ok(next.sign * self.estimate(&next.game, window, depth)?)
    }

    /// The value of a game in [`SEED`]s, without looking ahead.
    fn glance(&self, game: &Game) -> i32 {
        let position = game.position();
        let margin = self.tables.evaluate(&SearchBoard::<Wide>::new(&position));
        let value = position.lead() * SEED + margin;
        if game.can_swap() && !game.is_over() { value.abs() } else { value }
    }

    pub(super) fn glance_at_move(&self, game: &Game, choice: Move) -> i32 {
        let next = Successor::of(game, choice);
        next.sign * self.glance(&next.game)
    }

    pub(super) fn most_promising_first(&self, game: &Game) -> Vec<Move> {
        let mut moves: Vec<Move> = game.legal_moves().collect();
        moves.sort_by_cached_key(|&choice| -self.glance_at_move(game, choice));
        moves
    }

    /// Answers a question. A pause loses little, as the tables keep all large subtrees.
    fn ask(&mut self, position: &Position, question: Query) -> Result<i32, Aborted> {
        let mut threads = 1;
        loop {
            self.allowance.check(self.effort.nodes())?;
            if self.effort.nodes() >= self.next_pause {
                let in_play = position.in_play().into();
                self.tables.grow(self.effort, in_play, &self.options, &self.allowance);
                self.next_pause = self.effort.nodes() + ALONE.max(self.effort.nodes() / PAUSES);
                self.report();
            }

            // Search up to the next pause. Most questions are small, so the first try is on one
            // thread.
            let before = self.effort.nodes();
            let has_idle_threads = threads < self.options.threads;
            let pause = if has_idle_threads {
                self.next_pause.min(before + ALONE)
            } else {
                self.next_pause
            };
            let listener = |nodes| report_to_budget(self.limits, &self.analysis, nodes);
            let shared = SharedSearch::new(self.allowance.until(pause), before, threads)
                .with_listener(&listener);
            let answers = with_sower!(&self.sower, sower => {
                in_parallel(threads, || answer(self.tables, sower, &shared, position, question))
            });
            let spent = shared.nodes() - before;
            match question {
                Query::Prove(_) => self.effort.proving += spent,
                Query::Estimate { .. } => self.effort.estimating += spent,
            }
            if let Some(answer) = answers.into_iter().flatten().next() {
                return Ok(answer);
            }
            threads = self.options.threads.max(1);
        }
    }
}

/// One thread's answer to a question. Whichever thread returns first stops the others.
fn answer<R: Row>(
    tables: &SearchTables,
    sower: &Sower<R>,
    shared: &SharedSearch<'_>,
    position: &Position,
    question: Query,
) -> Result<i32, Aborted> {
    let mut thread = SearchThread::new(tables, sower, shared);
    let board = SearchBoard::new(position);
    let answer = match question {
        Query::Prove(need) => thread.prove(&board, need).map(|seeds| seeds as i32),
        Query::Estimate { window, depth } => thread.estimate(&board, window, depth),
    };
    shared.finish();
    answer
}

/// Tells the budget what is known after so many nodes. Nobody can say what share that is.
fn report_to_budget(limits: &Limits, analysis: &Analysis, nodes: u64) {
    let detail = std::fmt::from_fn(|f| {
        let value = analysis.value;
        write!(f, "value {value} ({}), {} nodes", value.certainty(), grouped(nodes))?;
        if analysis.scope == Scope::EveryMove {
            write!(f, ", {} of {} moves exact", analysis.exact_moves(), analysis.moves.len())?;
        }
        Ok(())
    });
    limits.report(None, format_args!("{detail}"));
}
