//! The game of Kalah: its rules, a solver, computer players and game records.
//!
//! - A [`Position`] is the seeds on a board. A [`Game`] adds the [`Rules`], whose turn it is and
//!   the moves so far, and a [`Record`] adds the players, the times and the ending.
//! - An [`Engine`] searches: it proves a game's [`Value`] where its [`Limits`] allow, and estimates
//!   it where they do not. It also makes a [`Review`] of a game and a [`DecisionTree`].
//! - A [`Player`] is a person, or a [`Computer`] of some [`Level`]. A [`Match`] seats two of them,
//!   with clocks and undo.
//! - A move that was [`Played`] displays as a sentence, and its [`Sowing`] tells where each seed
//!   fell.
//! - A [`WrittenBoard`] and a [`WrittenLine`] are read as people type them, and a [`PuzzleMaker`]
//!   finds positions to practise on.
//! - A [`ProofPlan`] splits a long proof into [`Question`]s, and a [`Checkpoint`] keeps the answers.
//! - A [`Cache`] keeps the engine's endgame tables and costly proofs between runs.
//!
//! Every long call obeys a [`Budget`]: searches take it in their [`Limits`], and [`perft_within`]
//! directly. With the `serde` feature, results serialise with the keys of the commands' JSON.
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
#![warn(missing_debug_implementations)]

mod allowance;
mod analysis;
mod batch;
mod board;
mod computer;
mod diagram;
mod endgame;
mod engine;
mod evaluation;
mod game;
mod hole;
mod level;
mod limits;
mod local_match;
mod long_proof;
mod narration;
mod options;
mod perft;
mod pit;
mod player;
mod position;
mod proof;
mod puzzle;
mod record;
mod review;
mod rules;
mod search;
#[cfg(feature = "serde")]
mod serialise;
mod side;
mod training;
mod tree;
mod written;

pub use analysis::{Analysis, MoveValue, Scope, Value};
pub use batch::{BatchEnding, BatchGame, GameBatch};
pub use computer::{Computer, ComputerOptions};
pub use diagram::DiagramPart;
pub use endgame::{BuildError, Cache, CacheListing, CachedTable};
pub use engine::Engine;
pub use evaluation::Evaluation;
pub use game::{Game, Move, Played};
pub use hole::Hole;
pub use level::{Level, UnknownLevel};
pub use limits::Limits;
pub use local_match::Match;
pub use long_proof::ProofProgress;
pub use options::EngineOptions;
pub use perft::{PerftCount, perft, perft_within};
pub use pit::{Pit, PitError};
pub use plansza_host::{Budget, NotText, Place, Stopped, WorkDone};
pub use player::{Player, UnknownPlayer};
pub use position::{Captured, IllegalMove, Position, PositionError, Sowing, Turn};
pub use proof::{
    Answer, Checkpoint, CheckpointError, ProofPlan, ProofTextError, Question, WrongAnswer,
};
pub use puzzle::{Difficulty, Puzzle, PuzzleMaker, UnknownDifficulty};
pub use record::{Ending, Fault, LoadError, Note, Outcome, Record, RecordError, Variation};
pub use review::{LossTable, Losses, Reason, Review, Verdict};
pub use rules::{Capture, Rules, UnknownCapture};
pub use side::{Seat, Side, UnknownSide};
#[doc(hidden)]
#[allow(deprecated)]
pub use training::train_evaluation;
pub use tree::{Branch, DecisionTree, TreeTooLarge};
pub use written::{BoardError, HoleOrder, LineError, UnknownOrder, WrittenBoard, WrittenLine};
