//! The search, from the top down.
//!
//! | Module | Its question |
//! |---|---|
//! | `plan` | Where should the time go: to looking deeper, or to a proof? |
//! | `lines` | Which moves follow, and which of the best is hardest to answer? |
//! | `session` | What is a [`Game`](crate::Game) worth, pie rule and all? |
//! | `prove`, `estimate` | What is a board worth, for certain or at a guess? |
//! | `worker`, `memory`, `proofs`, `guesses` | What do the threads share? |

mod estimate;
mod guesses;
mod lines;
mod memory;
mod plan;
mod proofs;
mod prove;
mod session;
mod worker;

pub use estimate::PLY;
pub use memory::Memory;
pub use session::Session;
pub use worker::{Race, Worker};
