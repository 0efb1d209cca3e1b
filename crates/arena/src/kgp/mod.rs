//! The Kalah Game Protocol: [`KgpSession`] is a server's side of a connection, and [`join()`] a
//! client's.

mod client;
mod commentary;
mod event;
mod join;
mod line;
mod options;
mod scoresheet;
#[cfg(not(target_arch = "wasm32"))]
mod session;

pub use event::{ClientEvent, JoinError, Reply};
pub use join::join;
pub use options::JoinOptions;
pub use scoresheet::Scoresheet;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use {
    line::{KgpLine, Numbering},
    session::{GREETING, KgpSession},
};
