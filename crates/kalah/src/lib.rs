//! The game of Kalah: its rules, a solver, computer players and game records.
//!
//! - A [`Position`] is the seeds on a board. A [`Game`] adds the [`Rules`], whose turn it is and
//!   the moves so far, and a [`Record`] adds the players, the times and the ending.
//! - An [`Engine`] searches: it proves a game's [`Value`] where its [`Limits`] allow, and estimates
//!   it where they do not. It also makes a [`Review`] of a game and a tree of [`Branch`]es.
//! - A [`Player`] is a person, or a [`Computer`] of some [`Level`].
//! - A move that was [`Played`] displays as a sentence, and its [`Sowing`] tells where each seed fell.
//! - A [`Cache`] keeps the engine's endgame tables between runs.
//!
//! ```
//! use plansza_kalah::{Computer, ComputerOptions, Game, Level, Limits, Position, Rules, Side};
//!
//! // With three pits of two seeds, perfect play wins by four.
//! let mut game = Game::new(Position::start(3, 2)?, Rules::default());
//! let mut computer = Computer::new(Level::Perfect, ComputerOptions::default());
//! while let Some(choice) = computer.choose(&game, &Limits::default()) {
//!     game.play(choice)?;
//! }
//! assert_eq!((game.store(Side::South), game.store(Side::North)), (8, 4));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod allowance;
mod analysis;
mod board;
mod computer;
mod crew;
mod endgame;
mod engine;
mod evaluation;
mod game;
mod level;
mod limits;
mod mapping;
mod narration;
mod perft;
mod pit;
mod player;
mod position;
mod record;
mod review;
mod rules;
mod search;
mod side;
mod sowing;
mod tree;

pub use analysis::{Analysis, MoveValue, Value};
pub use computer::{Computer, ComputerOptions};
pub use endgame::{BuildError, Cache, CachedTable};
pub use engine::{Engine, EngineOptions, Scope};
pub use evaluation::Evaluation;
// For the `train` example alone, and no part of the promised interface.
#[doc(hidden)]
pub use evaluation::train_evaluation;
pub use game::{Game, Move, Played};
pub use level::{Level, UnknownLevel};
pub use limits::Limits;
pub use perft::perft;
pub use pit::{Pit, PitError};
pub use plansza_host::Place;
pub use player::{Player, UnknownPlayer};
pub use position::{IllegalMove, Position, PositionError};
pub use record::{Ending, Fault, LoadError, Note, Record, RecordError};
pub use review::{Review, Verdict};
pub use rules::{Capture, Rules, UnknownCapture};
pub use side::{Seat, Side};
pub use sowing::{Captured, Hole, Sowing, Turn};
pub use tree::{Branch, TreeTooLarge};
