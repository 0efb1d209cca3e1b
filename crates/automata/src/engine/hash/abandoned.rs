//! The ways in which a step of HashLife can fail to finish.

/// Why a step was abandoned. What it had worked out is remembered.
pub enum Abandoned {
    Halted,
    OutOfMemory,
}

/// A thread has to leave off: the store is full, or it has been told to. It may start again later.
pub struct Interrupted;
