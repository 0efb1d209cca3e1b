//! What every game needs from the machine it runs on and the person at it.
//!
//! No other plansza library touches the clock, threads, mapped memory or files by itself, apart
//! from the arena's use of tokio. So a new kind of machine has only this crate to supply.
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
mod clock;
pub mod files;
mod machine;
mod memory;
mod number;
mod quantity;
mod slab;
mod text;
mod threads;

pub use budget::{Budget, Stopped, WorkDone};
pub use clock::{Instant, pause};
pub use files::replace_file;
pub use machine::{cores, prefetch};
pub use number::{grouped, logarithmic_share, share, short};
pub use quantity::{
    QuantityError, format_size, parse_count, parse_duration, parse_size, rough_duration,
};
pub use slab::Slab;
pub use text::{
    NotText, Place, decode, escaped_for_html, escaped_for_spreadsheet, printable, suggest,
};
pub use threads::{Panic, Pool, Sharing, Thread, in_parallel, with_helpers};
