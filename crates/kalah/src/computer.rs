//! The computer as a player.

use std::path::PathBuf;

use plansza_host::Budget;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::{Engine, EngineOptions, Game, Level, Limits, Move, Scope};

/// What a computer player may use.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ComputerOptions {
    /// The seed of its random choices.
    pub seed: u64,
    /// The threads that search. The default is one.
    pub threads: usize,
    /// The most bytes to take, which it does only as its searches need them.
    pub memory: u64,
    /// The folder in which endgame tables are kept between runs. The default is none.
    pub cache: Option<PathBuf>,
}

impl Default for ComputerOptions {
    fn default() -> Self {
        Self { seed: 0, threads: 1, memory: 256 << 20, cache: None }
    }
}

impl ComputerOptions {
    /// These options with another seed.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// These options with a seed that differs from call to call, so that no two games are alike.
    #[must_use]
    pub fn with_fresh_seed(self) -> Self {
        self.with_seed(plansza_host::fresh_seed())
    }
}

impl From<&Budget> for ComputerOptions {
    /// All the threads and memory of the budget.
    fn from(budget: &Budget) -> Self {
        Self { threads: budget.threads(), memory: budget.memory(), ..Self::default() }
    }
}

/// A player of some [`Level`]. It costs next to nothing until it is asked for a move.
#[derive(Debug)]
pub struct Computer {
    level: Level,
    engine: Engine,
    random: Xoshiro256PlusPlus,
}

impl Computer {
    /// A player that can play any number of games, of any size and rules.
    pub fn new(level: Level, options: ComputerOptions) -> Self {
        let ComputerOptions { seed, threads, memory, cache } = options;
        let options = match level.handicap() {
            Some(handicap) => EngineOptions {
                evaluation: handicap.evaluation,
                memory,
                ..EngineOptions::default()
            },
            None => EngineOptions { threads, memory, cache, ..EngineOptions::default() },
        };
        Self {
            level,
            engine: Engine::new(options),
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
        }
    }

    /// Chooses a move, which may be the swap, for the player to move; none if the game is over.
    pub fn choose(&mut self, game: &Game, limits: &Limits) -> Option<Move> {
        self.choose_with(game, limits, |_| {})
    }

    /// As [`Self::choose`], and tells `on_best` of each new favourite, the final one included.
    pub fn choose_with(
        &mut self,
        game: &Game,
        limits: &Limits,
        mut on_best: impl FnMut(Move),
    ) -> Option<Move> {
        let moves: Vec<Move> = game.legal_moves().collect();
        let mut told = None;
        let mut tell = |best: Move| {
            if told.replace(best) != Some(best) {
                on_best(best);
            }
        };
        let best = if self.level == Level::Random || moves.len() < 2 {
            *moves.choose(&mut self.random)?
        } else if let Some(handicap) = self.level.handicap() {
            // Misjudging each move a little loses close decisions, and seldom an obvious one.
            let depth = limits.depth.map_or(handicap.depth, |depth| depth.min(handicap.depth));
            let limits = Limits { depth: Some(depth), ..limits.clone() };
            let mut noise = || self.random.random_range(-handicap.noise..=handicap.noise);
            let analysis = self.engine.analyze(game, Scope::EveryMove, &limits);
            let judged = analysis
                .moves
                .iter()
                .map(|option| (option.choice, option.value.estimate + noise() + noise()));
            let (choice, _) = judged.max_by(|(_, one), (_, other)| one.total_cmp(other))?;
            choice
        } else {
            let analysis = self.engine.analyze_with(game, Scope::Play, limits, |analysis| {
                analysis.best().inspect(|best| tell(best.choice));
            });
            analysis.best()?.choice
        };
        tell(best);
        Some(best)
    }
}
