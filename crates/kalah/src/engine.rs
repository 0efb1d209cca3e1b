//! The engine: one search for playing, analysing and solving.

use std::path::PathBuf;
use std::time::Instant;

use crate::allowance::Allowance;
use crate::search::{Memory, Session};
use crate::{Analysis, Evaluation, Game, Limits};

/// What an [`Engine`] may use.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EngineOptions {
    /// The threads that search and build tables. The default is one.
    pub threads: usize,
    /// The most bytes to take, which it does only as its searches need them. The smallest tables
    /// take up to 1 MiB whatever this says.
    pub memory: u64,
    /// Whether to use endgame tables. The default is yes.
    pub tables: bool,
    /// The folder of the [`Cache`](crate::Cache) that keeps them between runs. The default is none.
    pub cache: Option<PathBuf>,
    /// How to judge positions that are not played out.
    pub evaluation: Evaluation,
}

impl Default for EngineOptions {
    fn default() -> Self {
        Self {
            threads: 1,
            memory: 1 << 30,
            tables: true,
            cache: None,
            evaluation: Evaluation::Learned,
        }
    }
}

/// How much a search is asked to find out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scope {
    /// A move to play: a best one, and of those proven equal, the hardest to answer.
    Play,
    /// The value, a best move and its line.
    BestMove,
    /// The value and line of every move.
    EveryMove,
}

/// Searches games of any size and rules, and keeps what it learns for the next search.
///
/// ```
/// use plansza_kalah::{Engine, Game, Limits, Position, Rules, Scope};
///
/// let game = Game::new(Position::start(4, 3)?, Rules::default());
/// let analysis = Engine::default().analyze(&game, Scope::BestMove, &Limits::default());
/// assert_eq!(analysis.value.exact(), Some(6));
/// # Ok::<(), plansza_kalah::PositionError>(())
/// ```
#[derive(Default)]
pub struct Engine {
    options: EngineOptions,
    /// The tables for the width and capture rule of the last search.
    memory: Option<Memory>,
}

impl Engine {
    /// An engine that has taken no memory yet.
    pub fn new(options: EngineOptions) -> Self {
        Self { options, memory: None }
    }

    /// Searches until the result is proven or a limit is reached. Without limits, this solves.
    pub fn analyze(&mut self, game: &Game, scope: Scope, limits: &Limits) -> Analysis {
        self.analyze_with(game, scope, limits, |_| {})
    }

    /// As [`Self::analyze`], and shows `progress` the analysis whenever more is known.
    pub fn analyze_with(
        &mut self,
        game: &Game,
        scope: Scope,
        limits: &Limits,
        mut progress: impl FnMut(&Analysis),
    ) -> Analysis {
        let clock = (Instant::now(), Allowance::new(limits));
        let (pits, capture) = (game.start().pits(), game.rules().capture);
        self.memory.take_if(|memory| (memory.pits, memory.capture) != (pits, capture));
        let evaluation = self.options.evaluation;
        let memory = self.memory.get_or_insert_with(|| Memory::new(pits, capture, evaluation));
        Session::new(game, memory, &self.options, clock, &mut progress).analyze(
            game,
            scope,
            limits.depth,
        )
    }
}
