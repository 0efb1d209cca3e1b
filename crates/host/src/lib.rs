//! What every game needs from the machine it runs on and the person at it.
//!
//! No other plansza library touches the clock, threads, mapped memory or files by itself, apart
//! from the arena's use of tokio. So a new kind of machine has only this crate to supply, as
//! the modules in `browser/` do for WebAssembly, with the scripts of the site.
//!
//! - A [`Budget`] says what long work may use, stops it, and hears how far it has come.
//! - [`Instant`] is the clock; [`Thread`], [`in_parallel`] and [`Pool`] are the threads.
//! - [`Slab`] is a large zeroed array on huge pages.
//! - [`files`] opens and lists files, and [`replace_file`] writes one whole or not at all.
//! - [`decode`] reads a text file however it was saved, and [`Place`] finds a spot in it.
//! - [`parse_count`], [`parse_duration`] and [`parse_size`] read quantities as people type them.
//!
//! This crate serves the other plansza crates. Only what they export again, such as [`Budget`] and
//! [`Place`], is sure to stay as it is.
//!
//! ```
//! let text = plansza_host::decode(b"\xEF\xBB\xBFtime 250ms\r\n".to_vec());
//! assert_eq!(text, "time 250ms\n");
//! assert_eq!(plansza_host::parse_duration(&text[5..])?.as_millis(), 250);
//! # Ok::<(), plansza_host::QuantityError>(())
//! ```

#[cfg(feature = "serde")]
pub mod as_text;
mod budget;
pub mod files;
mod machine;
#[cfg_attr(target_arch = "wasm32", path = "browser/memory.rs")]
mod memory;
mod number;
#[cfg_attr(target_arch = "wasm32", path = "browser/pages.rs")]
mod pages;
mod panic;
mod parallel;
mod quantity;
mod slab;
#[cfg(target_arch = "wasm32")]
#[path = "browser/socket.rs"]
mod socket;
mod text;
#[cfg_attr(target_arch = "wasm32", path = "browser/thread.rs")]
mod thread;
mod turns;

pub use budget::{Budget, Stopped, WorkDone};
pub use files::replace_file;
pub use machine::{cores, fresh_seed, prefetch};
pub use number::{grouped, logarithmic_share, share, short};
pub use panic::Panic;
pub use parallel::{Pool, Sharing, in_parallel, with_helpers};
pub use quantity::{
    QuantityError, format_size, parse_count, parse_duration, parse_size, rough_duration,
};
pub use slab::Slab;
pub use text::{
    NotText, Place, decode, escaped_for_html, escaped_for_spreadsheet, printable, suggest,
};
pub use thread::{Receiver, Sender, Thread, channel, give_way, lock, pause};
pub use turns::give_way_at;
/// A moment on a clock that never goes back. It is the standard library's, but in a browser.
pub use web_time::Instant;
#[cfg(target_arch = "wasm32")]
pub use {socket::LineSocket, thread::wait_for_signal};
