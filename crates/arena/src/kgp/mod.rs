//! The Kalah Game Protocol: [`Session`] is a server's side of a connection, and [`join`] a client's.

mod client;
mod commentary;
mod join;
mod line;
mod session;

pub use join::{ClientEvent, JoinError, JoinOptions, Reply, join};
pub(crate) use line::{Line, Numbering};
pub(crate) use session::{GREETING, Session, judge};
