//! The engines whose cells are bytes, and not bit planes.
//!
//! A table cannot be run as bitwise logic, so these look up small squares instead ([`squares`]).
//! [`hash`] runs the plane. [`grid`] runs a finite board, and is the one engine that can twist it.

mod grid;
mod hash;
mod squares;
mod store;

pub use self::grid::ByteGrid;
pub use self::hash::ByteHash;
