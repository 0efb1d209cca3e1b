//! Conway's Life, its relatives, and Wireworld.
//!
//! A [`Pattern`] is some [`Cells`] under a [`Rule`], read from a file with [`read`] or taken from
//! the [`CLASSICS`]. A [`Universe`] runs it to any generation on whichever engine is fastest.
//! [`identify`] says what it is, [`write()`] saves it, and [`write_png`] and [`Animation`] draw it.
//! For teaching there is the small, plain [`Board`].
//!
//! ```
//! use plansza_automata::{Format, ReadOptions, RunOptions, Universe};
//!
//! let file = "x = 3, y = 3\nbo$2bo$3o!";
//! let glider = plansza_automata::read(file.as_bytes(), &ReadOptions::default())?.pattern;
//! let mut universe = Universe::new(glider, &RunOptions::default())?;
//! universe.advance(1u64 << 40)?;
//!
//! let mut saved = Vec::new();
//! plansza_automata::write(universe.pattern(), Format::Rle, &mut saved)?;
//! assert!(saved.starts_with(b"#CXRLE Pos=274877906944,274877906944 Gen=1099511627776\n"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod cells;
mod classics;
mod engine;
mod format;
mod geometry;
mod identify;
mod kernel;
mod pattern;
mod picture;
mod rule;
mod soup;
mod universe;
mod view;

pub use board::{Board, OffBoard};
pub use cells::{Cell, Cells};
pub use classics::{CLASSICS, Classic};
pub use engine::{EngineKind, RunError, UnknownEngine};
pub use format::{
    Format, Loaded, Loss, Problem, ReadError, ReadOptions, ReadWarning, WriteError, read, write,
    write_gzip,
};
pub use geometry::Bounds;
pub use identify::{IdentifyOptions, Identity, Object, identify};
pub use kernel::Simd;
pub use num_bigint::{BigInt, BigUint};
pub use pattern::{FitError, Pattern};
pub use picture::{Animation, Palette, PictureOptions, write_png};
pub use plansza_host::Place;
pub use rule::{Edges, Neighbourhood, Rule, RuleError, Topology, wireworld};
pub use soup::{Soup, SoupError};
pub use universe::{Progress, RunOptions, Universe};
pub use view::{Pixel, Raster, Snapshot, Viewport};
