//! The engines whose cells are bytes, and not bit planes.
//!
//! A table cannot be run as bitwise logic, so these look up small squares instead ([`squares`]).
//! HashLife runs the plane on their [`leaves`]. [`grid`] runs a finite board, and is the one engine that can twist it.

mod grid;
mod leaves;
mod squares;

pub use self::grid::ByteGrid;
pub use self::leaves::ByteLeaves;
