//! Lines of text between two programs, whatever carries them.

mod address;
mod hangup;
#[cfg(not(target_arch = "wasm32"))]
mod http_request;
#[cfg_attr(target_arch = "wasm32", path = "../browser/link.rs")]
mod link;
#[cfg(all(feature = "tls", not(target_arch = "wasm32")))]
mod tls;
#[cfg(not(target_arch = "wasm32"))]
mod websocket;

pub use address::{Address, AddressError};
pub(crate) use hangup::Hangup;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use http_request::HttpRequest;
pub(crate) use link::PeerLink;
