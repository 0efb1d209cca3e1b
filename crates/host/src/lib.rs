//! What every game needs from the machine it runs on and the person at it.
//!
//! - [`decode`] reads a text file however it was saved, and [`Place`] finds a spot in it.
//! - [`replace_file`] writes a file whole or not at all.
//! - [`parse_count`], [`parse_duration`] and [`parse_size`] read quantities as people type them.
//! - [`Slab`] is a large zeroed array on huge pages; [`memory_cap`] says how much to take.
//!
//! This crate serves the other plansza crates. Only [`Place`], which their errors carry, is sure to
//! stay as it is.
//!
//! ```
//! let text = plansza_host::decode(b"\xEF\xBB\xBFtime 250ms\r\n".to_vec());
//! assert_eq!(text, "time 250ms\n");
//! assert_eq!(plansza_host::parse_duration(&text[5..])?.as_millis(), 250);
//! # Ok::<(), plansza_host::QuantityError>(())
//! ```

mod machine;
mod memory;
mod quantity;
mod replace;
mod slab;
mod text;

pub use machine::{cores, prefetch};
pub use memory::{default_memory, memory_cap};
pub use quantity::{QuantityError, format_size, parse_count, parse_duration, parse_size};
pub use replace::replace_file;
pub use slab::Slab;
pub use text::{Place, decode, printable, suggest};
