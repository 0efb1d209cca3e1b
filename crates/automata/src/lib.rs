//! Conway's Life, its relatives, and Wireworld.
//!
//! A [`Pattern`] is some [`Cells`] under a [`Rule`]. [`load`] opens one by its name or path, and
//! [`save`] writes it or a picture of it; [`read`] and [`write()`] do the same on streams.
//! A [`Universe`] runs it to any generation on whichever engine is fastest, and a [`History`]
//! samples that run for a table, a plot or an animation. [`identify`] says what a pattern is. For
//! teaching there is the small, plain [`Board`].
//!
//! Every long call obeys the [`Budget`] in its options. With the `serde` feature, results and
//! patterns serialise.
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
#![warn(missing_debug_implementations)]

mod apgcode;
mod board;
mod cells;
mod census;
mod classics;
mod engine;
mod find;
mod format;
mod geometry;
mod history;
mod identify;
mod kernel;
mod load;
mod objects;
mod pattern;
mod picture;
mod rule;
mod save;
#[cfg(feature = "serde")]
mod serial;
mod soup;
mod summary;
mod symmetry;
mod transform;
mod universe;
mod view;

pub use board::{Board, OffBoard};
pub use cells::{Cell, CellIter, Cells};
#[cfg(feature = "serde")]
pub use census::CensusFile;
pub use census::{
    Census, CensusError, CensusFormat, CensusRow, Find, Lifespan, SearchOptions, SearchWatcher,
    Soups,
};
pub use classics::{CLASSICS, Classic};
pub use engine::{EngineKind, RunError, UnknownEngine};
pub use find::{FindOptions, Occurrence};
pub use format::{
    Format, Loaded, Loss, Problem, ReadError, ReadOptions, ReadWarning, SeenSymbol, Symbol,
    Symbols, SymbolsError, UnsettledSymbols, WriteError, read, write, write_gzip,
};
pub use geometry::{Axis, Bounds, Point};
pub use history::{Curve, History, Sample};
pub use identify::{
    Emitter, Growth, GrowthRate, Identification, IdentifyOptions, Identity, Measures, Unresolved,
    examine, identify,
};
pub use kernel::Simd;
pub use load::{LoadError, load, typed_input};
pub use num_bigint::{BigInt, BigUint};
pub use objects::{Object, Velocity};
pub use pattern::{FitError, Pattern};
pub use picture::{Animation, Framing, GridLines, Palette, PictureOptions, write_png};
pub use plansza_host::files::OpenError;
pub use plansza_host::{Budget, NotText, Place, Stopped, WorkDone};
pub use rule::{
    Edges, Neighbourhood, Rule, RuleError, RuleFileError, RuleFolders, StateRole, Topology,
    wireworld,
};
pub use save::{Losses, Output, SaveOptions, save};
pub use soup::{Soup, SoupError};
pub use summary::{StateCount, Summary};
pub use symmetry::{Symmetry, UnknownSymmetry};
pub use universe::{Progress, RunOptions, Universe};
pub use view::{Pixel, Raster, Snapshot, Viewport};

/// Has `cargo test` run the example in the project's README.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;
