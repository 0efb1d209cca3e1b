//! `kalah` and `arena`.

mod batch;
mod engine;
mod game;
mod proof;
mod record;
mod tournament;

pub use batch::GameBatch;
pub use engine::{Computer, Engine, levels};
pub use game::Game;
pub use proof::Checkpoint;
pub use record::Record;
pub use tournament::{OpenTournament, Results, Tournament};
