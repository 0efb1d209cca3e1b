//! The engines for rule tables, whose cells are bytes and not bit planes.
//!
//! A table cannot be run as bitwise logic, so these look up small squares instead ([`squares`]).
//! [`hash`] runs the plane, and [`grid`] a finite board.

mod grid;
mod hash;
mod squares;
mod store;

pub use self::grid::TableGrid;
pub use self::hash::TableHash;
