//! Endgame tables: for every board with few seeds, how many of them the mover collects.
//!
//! A *layer* holds all boards with one number of seeds, a byte each. It is a run of *blocks*, one
//! for each way to split those seeds between the rows, and a block is a matrix:
//!
//! ```text
//! layer 5:  [0+5] [1+4] [2+3] [3+2] [4+1] [5+0]      mover's seeds + other seeds
//!                         │
//!                         └─ [rank of the mover's row][rank of the other row]
//! ```
//!
//! A layer needs only the layers below it, so a table grows one layer at a time.

mod build;
mod cache;
mod moves;
mod tile;
mod writer;

use std::sync::{Arc, OnceLock};

use plansza_host::Slab;

pub use cache::{BuildError, Cache, CacheListing, CachedTable};

use crate::Capture;
use crate::allowance::{Aborted, Allowance};
use crate::board::{MAX_RANKED, Ranking, Row, SearchBoard, arrangements};
use moves::RowMoves;
use writer::CacheWriter;

/// Spare bytes after each block, so that a vector can be loaded from any of its entries.
const PADDING: usize = 64;

/// The width, capture rule and number of seeds of a layer.
#[derive(Clone, Copy, PartialEq)]
struct LayerId {
    pits: usize,
    capture: Capture,
    seeds: u32,
}

impl LayerId {
    /// Saturates rather than overflows.
    fn bytes(self) -> u64 {
        let padding = PADDING as u64 * (u64::from(self.seeds) + 1);
        arrangements(self.seeds, 2 * self.pits).saturating_add(padding)
    }

    /// The shape of each block, by the seeds in the mover's row.
    fn blocks(self) -> Vec<SplitBlock> {
        let rows = |seeds| arrangements(seeds, self.pits) as usize;
        let mut end = 0;
        let block = |own| {
            let start = end;
            let width = rows(self.seeds - own);
            end += rows(own) * width + PADDING;
            SplitBlock { start, end, width }
        };
        (0..=self.seeds).map(block).collect()
    }
}

/// The bytes of a layer that hold one split of its seeds between the rows.
#[derive(Clone, Copy)]
struct SplitBlock {
    start: usize,
    end: usize,
    /// The number of rows that the other player can have.
    width: usize,
}

struct TableLayer {
    blocks: Vec<SplitBlock>,
    /// Shared with the thread that writes them to the cache.
    values: Arc<Slab<u8>>,
}

/// The table for one width and capture rule.
pub struct Endgames {
    pits: usize,
    capture: Capture,
    pub ranking: Box<Ranking>,
    layers: Vec<TableLayer>,
    /// The moves of every row, by its seeds; worked out when a layer first needs them.
    moves: Vec<OnceLock<RowMoves>>,
    simd: fearless_simd::Level,
    /// Started when the first layer is to be cached.
    writer: Option<CacheWriter>,
    /// Where new layers come from, if they are shared with other processes.
    pub shared: Option<Cache>,
}

impl Endgames {
    /// A table that holds no layer yet.
    pub fn new(pits: usize, capture: Capture) -> Self {
        Self {
            pits,
            capture,
            ranking: Ranking::new(pits),
            layers: Vec::new(),
            moves: Vec::new(),
            simd: fearless_simd::Level::new(),
            writer: None,
            shared: None,
        }
    }

    /// The table holds every board with fewer seeds than this.
    #[inline(always)]
    pub fn reach(&self) -> u32 {
        self.layers.len() as u32
    }

    /// The seeds that the mover collects on a board within [`Self::reach`].
    #[inline(always)]
    pub fn entry<R: Row>(&self, board: &SearchBoard<R>) -> &u8 {
        let layer = &self.layers[board.seeds as usize];
        let block = &layer.blocks[board.own.total() as usize];
        let own = self.ranking.rank(board.own);
        let other = self.ranking.rank(board.other);
        &layer.values[block.start + own * block.width + other]
    }

    /// The entries of `own` against every row of `other_seeds`, and whatever follows them.
    #[inline(always)]
    fn entries<R: Row>(&self, own: R, other_seeds: u32) -> &[u8] {
        let layer = &self.layers[(own.total() + other_seeds) as usize];
        let block = &layer.blocks[own.total() as usize];
        &layer.values[block.start + self.ranking.rank(own) * block.width..block.end]
    }

    fn layer_id(&self, seeds: u32) -> LayerId {
        LayerId { pits: self.pits, capture: self.capture, seeds }
    }

    /// The memory of a table that reaches so far.
    fn bytes_at(&self, reach: u32) -> u64 {
        let layers = (0..reach).map(|seeds| self.layer_id(seeds).bytes());
        let moves = (1..reach).map(|seeds| RowMoves::bytes(self.pits, seeds - 1));
        layers.chain(moves).fold(0, u64::saturating_add)
    }

    /// The memory in use.
    pub fn bytes(&self) -> u64 {
        self.bytes_at(self.reach())
    }

    /// The most memory in use while the table grows to `reach`, if any table can.
    pub fn peak_bytes(&self, reach: u32, threads: usize) -> Option<u64> {
        const LARGEST_TABLE: u64 = 1 << 40;
        let bytes = (reach <= MAX_RANKED + 1).then(|| self.bytes_at(reach))?;
        let top = self.layer_id(reach.saturating_sub(1));
        (bytes <= LARGEST_TABLE).then(|| bytes + build::scratch_bytes(top, threads))
    }

    /// Adds a layer from the cache, or else builds it and starts writing it there.
    ///
    /// It fails, and leaves the table as it was, if time or memory runs out.
    pub fn grow(
        &mut self,
        threads: usize,
        cache: Option<&Cache>,
        allowance: &Allowance<'_>,
    ) -> Result<(), Aborted> {
        let id = self.layer_id(self.reach());
        self.moves.resize_with(id.seeds as usize, OnceLock::new);
        let build = || build::layer(self, id, threads, allowance);
        let stored = match &self.shared {
            Some(shared) => Some(shared.share(id, allowance, build)?),
            None => cache.and_then(|cache| cache.load(id, allowance)),
        };
        let values = match stored {
            Some(slab) => Arc::new(slab),
            None => {
                let slab = Arc::new(build()?);
                let table_bytes = self.bytes_at(id.seeds + 1);
                if let Some(cache) = cache.filter(|_| Cache::keeps_unasked(table_bytes)) {
                    self.writer.get_or_insert_with(CacheWriter::start).write(cache, id, &slab);
                }
                slab
            }
        };
        self.layers.push(TableLayer { blocks: id.blocks(), values });
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{HashMap, HashSet};

    use super::*;
    use crate::board::Wide;
    use crate::{Position, Turn};

    /// The mover's seeds by the rule book, for a position with empty stores.
    fn collected(position: Position, capture: Capture, known: &mut HashMap<Position, u16>) -> u16 {
        if let Some(&seeds) = known.get(&position) {
            return seeds;
        }
        let after = |pit| {
            let sowing = position.sow(pit, capture).unwrap();
            let next = Position::new([0, 0], sowing.next().rows()).unwrap();
            match sowing.turn {
                Turn::Passes => position.in_play() - collected(next, capture, known),
                _ => sowing.after.stores()[0] + collected(next, capture, known),
            }
        };
        let seeds = position.legal_pits().map(after).max();
        let seeds = seeds.unwrap_or(position.rows()[0].iter().sum());
        known.insert(position, seeds);
        seeds
    }

    fn check_whole_table(pits: usize, most: u32, capture: Capture) {
        let best = fearless_simd::Level::new();
        let levels = [best, fearless_simd::Level::baseline()].into_iter();
        #[cfg(target_arch = "x86_64")]
        let levels = levels.chain(best.as_avx2().map(fearless_simd::Simd::level));
        let built = |(threads, simd)| {
            let mut table = Endgames::new(pits, capture);
            table.simd = simd;
            (0..=most).for_each(|_| table.grow(threads, None, &Allowance::UNLIMITED).unwrap());
            table
        };
        let tables: Vec<Endgames> = (1..).zip(levels).map(built).collect();
        let mut known = HashMap::new();
        let mut keys = HashSet::new();
        let rows = |seeds| moves::rows(pits, seeds).into_iter();
        let seeds = |row: Wide| (0..pits).map(|pit| row.seeds(pit) as u16).collect::<Vec<_>>();
        for (own, other) in (0..=most).flat_map(|own| (0..=most - own).map(move |b| (own, b))) {
            for (own, other) in rows(own).flat_map(|own| rows(other).map(move |b| (own, b))) {
                let position = Position::new([0, 0], [&seeds(own), &seeds(other)]).unwrap();
                let board = SearchBoard::<Wide>::new(&position);
                let expected = collected(position, capture, &mut known);
                for table in &tables {
                    assert_eq!(u16::from(*table.entry(&board)), expected, "{position} {capture}");
                }
                assert!(keys.insert(tables[0].ranking.key(&board).unwrap()));
            }
        }
        assert_eq!(keys.iter().max(), Some(&(keys.len() as u64 - 1)), "keys leave no gaps");
    }

    #[test]
    fn every_entry_equals_minimax_at_each_simd_level_and_thread_count() {
        for (pits, most) in [(1, 127), (2, 30), (3, 17), (4, 11), (6, 8), (9, 5), (16, 4)] {
            for &capture in Capture::ALL {
                check_whole_table(pits, most, capture);
            }
        }
    }
}
