//! Counting what the engines do, so that [`auto`](super::auto) can compare them without a clock.
//!
//! The unit of work is about a nanosecond of one core on the machine of docs/performance.md. Only
//! the ratios between the prices matter. They were fitted to the times of the benchmark's runs.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// One generation of Conway's Life on a block of 64 x 64 cells. Other kernels take a multiple,
/// which is their [`effort`](crate::kernel::Stepper::effort).
pub const BLOCK_GENERATION: f64 = 22.0;
/// One generation of 8 x 8 cells under a table.
pub const BYTE_GENERATION: f64 = 30.0;
/// One generation of one cell in a grid of bytes.
pub const BYTE_GRID_CELL: f64 = 1.5;
/// One generation of Life on 64 x 64 cells of a grid, whose rows run across the lanes and are
/// copied in and out.
pub const GRID_GENERATION: f64 = 38.0;
/// Gathering one plane of a tile from its neighbours, storing it, and waking its readers.
pub const TILE_VISIT: f64 = 40.0;
/// Working out a node of HashLife while its tables fit the processor's cache, and once they do not.
pub const CACHED_NODE: f64 = 130.0;
pub const UNCACHED_NODE: f64 = 280.0;
/// The nodes that fit the cache.
pub const NODES_IN_CACHE: usize = 1 << 16;
/// One lookup in the flat tiling of a circuit.
pub const FLAT_LOOKUP: f64 = 12.0;
/// Listing or marking one node, when HashLife's tables grow or are collected.
pub const SWEPT_NODE: f64 = 10.0;
/// Copying a leaf into an engine, out of one, or into another tree.
pub const MOVED_LEAF: f64 = 200.0;
/// What any step costs before it has touched a cell.
pub const STEP: f64 = 150.0;

/// The work that the engines of one universe have done. Clones count together.
#[derive(Clone, Default)]
pub struct WorkMeter(Arc<AtomicU64>);

impl WorkMeter {
    pub fn add(&self, work: f64) {
        self.0.fetch_add(work as u64, Ordering::Relaxed);
    }

    pub fn total(&self) -> f64 {
        self.0.load(Ordering::Relaxed) as f64
    }
}
