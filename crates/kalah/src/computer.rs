//! The computer as a player.

use std::path::PathBuf;

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::{Game, Level, Limits, Move, Seat};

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

/// A player of some [`Level`]. It costs next to nothing until it is asked for a move.
pub struct Computer {
    level: Level,
    random: Xoshiro256PlusPlus,
}

impl Computer {
    /// A player that can play any number of games, of any size and rules.
    pub fn new(level: Level, options: ComputerOptions) -> Self {
        Self { level, random: Xoshiro256PlusPlus::seed_from_u64(options.seed) }
    }

    /// How well it plays.
    pub fn level(&self) -> Level {
        self.level
    }

    /// Chooses a move, which may be the swap, for the player to move; none if the game is over.
    pub fn choose(&mut self, game: &Game, limits: &Limits) -> Option<Move> {
        self.choose_with(game, limits, |_| {})
    }

    /// As [`Self::choose`], and tells `on_best` of each new favourite, the final one included.
    pub fn choose_with(
        &mut self,
        game: &Game,
        _limits: &Limits,
        mut on_best: impl FnMut(Move),
    ) -> Option<Move> {
        let moves: Vec<Move> = game.legal_moves().collect();
        let seat = game.seat_to_move();
        let best = match self.level {
            Level::Random => *moves.choose(&mut self.random)?,
            _ => *moves.iter().max_by_key(|&&choice| minimax(&game.after(choice), seat, 3))?,
        };
        on_best(best);
        Some(best)
    }
}

fn minimax(game: &Game, seat: Seat, depth: u32) -> i32 {
    let moves = game.legal_moves().filter(|_| depth > 0);
    let values = moves.map(|choice| minimax(&game.after(choice), seat, depth - 1));
    let best = if game.seat_to_move() == seat { values.max() } else { values.min() };
    best.unwrap_or_else(|| game.view(game.side_of(seat)).lead())
}
