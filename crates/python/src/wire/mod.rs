//! `circuits`.

mod builder;
mod circuit;

pub use builder::{CircuitBuilder, parts};
pub use circuit::{Circuit, examples};
