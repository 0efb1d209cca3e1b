//! `plansza._native`: the libraries, as the package in `python/plansza` needs them.
//!
//! Nothing here is for users. Results cross as the JSON of the command line and arrays as bytes,
//! and the package gives them names and types. `_native.pyi` describes this module.

mod arrays;
mod failure;
mod kalah;
mod life;
mod wire;
mod work;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::kalah::{
        Checkpoint, Computer, Engine, Game, GameBatch, OpenTournament, Record, Results, Tournament,
        levels,
    };
    #[pymodule_export]
    use crate::life::{Board, Census, CensusFile, Pattern, classics};
    #[pymodule_export]
    use crate::wire::{Circuit, CircuitBuilder, examples, parts};
    #[pymodule_export]
    use crate::work::{Work, parse_count, parse_seconds, parse_size};
}
