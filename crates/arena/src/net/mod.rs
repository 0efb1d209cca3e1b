//! Lines of text between two programs, whatever carries them.

mod address;
mod link;
#[cfg(feature = "tls")]
mod tls;
mod websocket;

pub use address::{Address, AddressError};
pub(crate) use link::{Hangup, PeerLink};
