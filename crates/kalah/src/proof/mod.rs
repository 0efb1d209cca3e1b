//! A proof that takes days: split into questions, shared out, and kept on disk.
//!
//! ```text
//! ProofPlan ── Question ──▶ Engine::answer ── Answer ──▶ Checkpoint ──▶ ProofPlan
//! ```
//!
//! A question is whether the mover collects so many seeds from a board. An engine that cannot
//! settle one in its time answers with the order of the moves and with what it has proven of them,
//! and the plan then asks about the moves that are left.

mod checkpoint;
mod plan;
mod question;

pub use checkpoint::{Checkpoint, CheckpointError};
pub(crate) use plan::Expected;
pub use plan::{ProofPlan, WrongAnswer};
pub(crate) use question::Fact;
pub use question::{Answer, ProofTextError, Question};
