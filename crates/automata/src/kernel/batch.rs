//! The working space in which some rows are decided together.
//!
//! The rows are put down as the cells to the west, the cells themselves and those to the east. The
//! cells above and below are then the same lines, one further back or on.
//!
//! ```text
//!     values:  | west: 10 rows | centre: 10 | east: 10 | the decider's own ...
//! ```

/// The rows that are decided together.
pub const BATCH: usize = 8;
/// With the one above them and the one below.
const ROWS: usize = BATCH + 2;
/// Where each part of the working space starts.
pub const WEST: usize = 0;
pub const CENTRE: usize = ROWS;
pub const EAST: usize = 2 * ROWS;
pub const OWN: usize = 3 * ROWS;
