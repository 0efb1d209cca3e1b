//! The Kalah Game Protocol: [`KgpSession`] is a server's side of a connection, and [`join()`] a
//! client's.

mod client;
mod commentary;
mod event;
mod join;
mod line;
mod options;
mod scoresheet;
mod session;

pub use event::{ClientEvent, JoinError, Reply};
pub use join::join;
pub(crate) use line::{KgpLine, Numbering};
pub use options::JoinOptions;
pub use scoresheet::Scoresheet;
pub(crate) use session::{GREETING, KgpSession};
