//! The engine: one search for playing, analysing and solving.

use std::fmt;

use plansza_host::Instant;

use crate::allowance::Allowance;
use crate::search::{RootSearch, SearchRequest, SearchTables};
use crate::{Analysis, EngineOptions, Game, Limits, Scope};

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
    pub(crate) options: EngineOptions,
    /// The tables for the width and capture rule of the last search.
    tables: Option<SearchTables>,
}

impl Engine {
    /// An engine that has taken no memory yet.
    pub fn new(options: EngineOptions) -> Self {
        Self { options, tables: None }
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
        self.analyze_with_dyn(game, scope, limits, &mut progress)
    }

    /// Not generic, so that it is compiled once, and here.
    fn analyze_with_dyn(
        &mut self,
        game: &Game,
        scope: Scope,
        limits: &Limits,
        progress: &mut dyn FnMut(&Analysis),
    ) -> Analysis {
        self.search(game, scope, limits, progress).analyze(game)
    }

    /// Sets up a search of a game.
    pub(crate) fn search<'a>(
        &'a mut self,
        game: &Game,
        scope: Scope,
        limits: &'a Limits,
        progress: &'a mut dyn FnMut(&Analysis),
    ) -> RootSearch<'a> {
        // The clock starts before any table is made.
        let request = SearchRequest {
            scope,
            limits,
            options: self.options.within(limits),
            started: Instant::now(),
            allowance: Allowance::new(limits),
        };
        RootSearch::new(game, self.tables_for(game, limits), request, progress)
    }

    /// The tables for the width and the capture rule of a game.
    pub(crate) fn tables_for(&mut self, game: &Game, limits: &Limits) -> &mut SearchTables {
        let pits = game.start().pits();
        let capture = game.rules().capture;
        let evaluation = self.options.evaluation;
        self.tables.take_if(|tables| tables.pits != pits || tables.capture != capture);
        let tables =
            self.tables.get_or_insert_with(|| SearchTables::new(pits, capture, evaluation));
        // A search to a depth is to give the same result whatever was proven before.
        if limits.depth.is_none() {
            tables.open_book(&self.options.within(limits));
        }
        tables
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").field("options", &self.options).finish_non_exhaustive()
    }
}
