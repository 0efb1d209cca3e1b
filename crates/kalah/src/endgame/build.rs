//! Building one layer, with vector maxima and no look-up for each entry.
//!
//! The blocks `a+b` and `b+a` depend only on each other and on lower layers, so threads take
//! such pairs. A pair is built in two steps.
//!
//! 1. **Scoring moves** lead to lower layers. For a strip of 64 opposing rows, a group of moves
//!    with one [`MoveEffect`] leads to 64 runs of entries. Transposed tile by tile, those give for
//!    each move one vector with its value against the whole strip.
//! 2. **Quiet moves** lead to the other block of the pair, and bring the mover's seeds nearer to
//!    the store. Taking one player's rows nearest first, all that a row needs is known: its own
//!    moves lead to nearer rows, and the opponent's replies lead to the entries just finished.
//!
//! A move that does not apply to some opposing row gets a *ceiling* of zero there, and so is
//! never the best.

use std::sync::Mutex;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x16, u8x64};
use plansza_host::{Slab, in_parallel, prefetch};

use super::moves::{ALWAYS, MoveEffect, RankedMove, RowDistance, RowMoves};
use super::tile::{
    TILE, TileRow, Transposition, copy_part, line, prefetch_run, raise, transpose, transposed,
};
use super::{Endgames, LayerId, PADDING};
use crate::allowance::{Aborted, Allowance};
use crate::board::{Row, Wide, arrangements};

/// How many opposing rows are scored at once: a cache line.
const STRIP: usize = 64;
/// How many rows ahead of its use a cache line is asked for.
const AHEAD: usize = 12;
/// A layer smaller than this is built before another thread could start.
const WORTH_THREADS: u64 = 1 << 18;

const _: () = assert!(STRIP <= PADDING);

type Strip = [u8; STRIP];

/// Two blocks that depend on each other.
struct BlockPair<'a> {
    /// The mover's seeds in `block`, which are the opponent's in `mirror`.
    own: u32,
    block: &'a mut [u8],
    /// None if the seeds are split evenly, so that the block is its own mirror.
    mirror: Option<&'a mut [u8]>,
}

/// The scratch memory that building a layer takes.
pub(super) fn scratch_bytes(id: LayerId, threads: usize) -> u64 {
    let rows = |seeds| arrangements(seeds, id.pits);
    let pair = |few| {
        let many = rows(id.seeds - few);
        let few = rows(few);
        many * (few.next_multiple_of(TILE as u64) + STRIP as u64)
    };
    let pairs = id.seeds / 2;
    (1..=pairs).map(pair).max().unwrap_or(0) * threads.clamp(1, pairs.max(1) as usize) as u64
}

/// Builds the layer above those that `table` has.
pub(super) fn layer(
    table: &Endgames,
    id: LayerId,
    threads: usize,
    allowance: &Allowance<'_>,
) -> Result<Slab<u8>, Aborted> {
    let mut values =
        Slab::zeroed(usize::try_from(id.bytes()).or(Err(Aborted))?).or(Err(Aborted))?;

    // Cut the layer into its blocks.
    let mut rest = &mut values[..];
    let cut = |block: &super::SplitBlock| rest.split_off_mut(..block.end - block.start);
    let mut blocks: Vec<&mut [u8]> = id.blocks().iter().filter_map(cut).collect();
    // Against an empty row the mover keeps everything; with one, the zeros are right.
    blocks[id.seeds as usize].fill(id.seeds as u8);

    // Pair the others from both ends inward.
    let mut pairs = Vec::new();
    let mut inner = blocks.drain(..).skip(1).take(id.seeds.saturating_sub(1) as usize);
    while let Some(block) = inner.next_back() {
        let own = id.seeds - 1 - pairs.len() as u32;
        pairs.push(BlockPair { own, block, mirror: inner.next() });
    }
    // The most even splits are the largest, and are taken first.
    let pairs = Mutex::new(pairs);
    let next_pair = || pairs.lock().expect("no builder panics").pop();
    let builder = LayerBuilder { table, seeds: id.seeds, allowance };
    let largest_replies = scratch_bytes(id, 1);
    let work = || {
        let mut replies = Slab::zeroed(largest_replies as usize).or(Err(Aborted))?;
        while let Some(pair) = next_pair() {
            dispatch!(table.simd, simd => builder.pair(simd, pair, &mut replies))?;
        }
        Ok(())
    };
    let threads = if id.bytes() < WORTH_THREADS { 1 } else { threads.min(id.seeds as usize / 2) };
    in_parallel(threads, work).into_iter().collect::<Result<(), Aborted>>()?;
    drop(inner);
    Ok(values)
}

struct LayerBuilder<'a> {
    table: &'a Endgames,
    seeds: u32,
    allowance: &'a Allowance<'a>,
}

impl LayerBuilder<'_> {
    fn moves(&self, seeds: u32) -> &RowMoves {
        let Endgames { pits, capture, ranking, moves, .. } = self.table;
        moves[seeds as usize].get_or_init(|| RowMoves::new(*pits, *capture, seeds, ranking))
    }

    /// Builds both blocks of a pair, with `replies` as scratch memory.
    #[inline(always)]
    fn pair<S: Simd>(
        &self,
        simd: S,
        pair: BlockPair<'_>,
        replies: &mut [u8],
    ) -> Result<(), Aborted> {
        self.allowance.check(0)?;
        let BlockPair { own, block, mut mirror } = pair;
        let ours = self.moves(own);
        let theirs = self.moves(self.seeds - own);
        let height = ours.rows.len();
        let width = theirs.rows.len();

        // Scoring moves need only the lower layers.
        self.score(simd, ours, theirs, block)?;
        if let Some(mirror) = &mut mirror {
            self.score(simd, theirs, ours, mirror)?;
        }

        // Lay the mirror out like the block: the same boards with the opponent to move.
        let stride = width.next_multiple_of(TILE);
        let scored = mirror.as_deref().unwrap_or(block);
        let shape = Transposition {
            height: width,
            width: height,
            source_stride: height,
            target_stride: stride,
        };
        transpose(simd, shape, scored, replies);

        // Add the quiet moves to both, and put the mirror back.
        self.settle_quiet_moves(simd, ours, theirs, block, replies)?;
        if let Some(mirror) = mirror {
            let shape =
                Transposition { height, width, source_stride: stride, target_stride: height };
            transpose(simd, shape, replies, mirror);
        }
        Ok(())
    }

    /// Fills a block with the value of the best scoring move.
    #[inline(always)]
    fn score<S: Simd>(
        &self,
        simd: S,
        ours: &RowMoves,
        theirs: &RowMoves,
        block: &mut [u8],
    ) -> Result<(), Aborted> {
        let width = theirs.rows.len();
        let mut best = vec![[0; STRIP]; ours.rows.len()];
        for (index, strip) in theirs.rows.chunks(STRIP).enumerate() {
            self.allowance.check(0)?;
            for (effect, edges) in &ours.scoring {
                if effect.again {
                    self.score_extra_turns(simd, effect, edges, index * STRIP, strip, &mut best);
                } else {
                    self.score_passes(simd, effect, edges, strip, &mut best);
                }
            }
            // Write the finished strip into each row of the block, and clear it for the next.
            for (row, best) in best.iter_mut().enumerate() {
                let start = row * width + index * STRIP;
                prefetch_run::<STRIP>(block, start + AHEAD * width);
                copy_part(&mut block[start..], &std::mem::replace(best, [0; STRIP]), strip.len());
            }
        }
        Ok(())
    }

    /// Applies moves after which the mover goes again, so that nothing needs transposing. The
    /// `strip` starts with the opposing row of rank `first`.
    #[inline(always)]
    fn score_extra_turns<S: Simd>(
        &self,
        simd: S,
        effect: &MoveEffect,
        edges: &[RankedMove],
        first: usize,
        strip: &[Wide],
        best: &mut [Strip],
    ) {
        let layer = &self.table.layers[self.seeds as usize - usize::from(effect.stored)];
        let block = layer.blocks[effect.kept as usize];
        let values = &layer.values[block.start..block.end];
        if effect.given.is_empty() {
            let start = |edge: &RankedMove| edge.to as usize * block.width + first;
            for (index, edge) in edges.iter().enumerate() {
                prefetch_run::<STRIP>(values, start(edges.get(index + AHEAD).unwrap_or(edge)));
                let later = u8x64::from_slice(simd, &values[start(edge)..][..STRIP]);
                let best = &mut best[edge.from as usize];
                u8x64::load_array_ref(simd, best).max(later + effect.stored).store_array(best);
            }
        } else {
            // After a lap the opposing rows have changed, and no longer lie side by side.
            let rank = |row: &Wide| self.table.ranking.rank(row.plus(&effect.given));
            let ranks: Vec<usize> = strip.iter().map(rank).collect();
            for edge in edges {
                let later = &values[edge.to as usize * block.width..];
                for (best, &rank) in best[edge.from as usize].iter_mut().zip(&ranks) {
                    *best = (*best).max(later[rank] + effect.stored);
                }
            }
        }
    }

    /// Applies scoring moves after which the opponent moves.
    #[inline(always)]
    fn score_passes<S: Simd>(
        &self,
        simd: S,
        effect: &MoveEffect,
        edges: &[RankedMove],
        strip: &[Wide],
        best: &mut [Strip],
    ) {
        // Each opposing row of the strip leads to one run of entries, by the rank of our row after
        // the move. Lanes past the end of the strip repeat the first.
        let mut ceiling = [0; STRIP];
        let mut runs = [&[][..]; STRIP];
        for (lane, row) in strip.iter().enumerate() {
            let row = row.plus(&effect.given);
            if effect.facing.is_none_or(|pit| self.table.capture.takes(row.seeds(pit))) {
                ceiling[lane] = self.seeds as u8;
            }
            let row = effect.facing.map_or(row, |pit| row.emptied(pit));
            runs[lane] = self.table.entries(row, effect.kept);
        }
        let spare = runs[0];
        runs[strip.len()..].fill(spare);
        let ceiling = u8x64::load_array(simd, ceiling);

        // Take the moves by tiles of their targets. Transposing a tile of every run gives, for each
        // target, the entries against the whole strip.
        let mut columns = [[0; STRIP]; TILE];
        for edges in edges.chunk_by(|a, b| a.to as usize / TILE == b.to as usize / TILE) {
            let left = edges[0].to as usize / TILE * TILE;
            for part in 0..strip.len().div_ceil(TILE) {
                let tile = transposed(simd, |lane| line(&runs[part * TILE + lane][left..]));
                for (column, values) in columns.iter_mut().zip(tile) {
                    values.store_slice(&mut column[part * TILE..][..TILE]);
                }
            }
            // Sixty-four runs are more than the processor follows by itself.
            for run in runs.iter().skip(left / TILE % 4).step_by(4) {
                run.get(left + 2 * STRIP).inspect(|byte| prefetch(*byte));
            }
            // We collect whatever the opponent does not.
            for edge in edges {
                let theirs = u8x64::load_array_ref(simd, &columns[edge.to as usize % TILE]);
                let best = &mut best[edge.from as usize];
                let value = ceiling.max(theirs) - theirs;
                u8x64::load_array_ref(simd, best).max(value).store_array(best);
            }
        }
    }

    /// For each of `rows`, the ceiling of a quiet move that needs its pit `facing` to be empty.
    fn ceilings(
        &self,
        rows: impl Iterator<Item = Wide>,
        facing: usize,
    ) -> impl Iterator<Item = u8> {
        let seeds = self.seeds as u8;
        rows.map(move |row| if facing == ALWAYS || row.seeds(facing) == 0 { seeds } else { 0 })
    }

    /// Adds both players' quiet moves to a block and its `replies`.
    #[inline(always)]
    fn settle_quiet_moves<S: Simd>(
        &self,
        simd: S,
        ours: &RowMoves,
        theirs: &RowMoves,
        block: &mut [u8],
        replies: &mut [u8],
    ) -> Result<(), Aborted> {
        let width = theirs.rows.len();
        let stride = width.next_multiple_of(TILE);
        let our_ceilings: [Vec<u8>; ALWAYS + 1] =
            std::array::from_fn(|pit| self.ceilings(theirs.rows.iter().copied(), pit).collect());
        let mut finished = vec![u8x16::splat(simd, 0); stride];
        let mut best_replies: Vec<TileRow> = vec![[0; TILE]; stride];

        let equally_near = ours.by_distance.chunk_by(|a, b| a.distance == b.distance);
        for batch in equally_near.flat_map(|rows| rows.chunks(TILE)) {
            self.allowance.check(0)?;
            // Our quiet moves lead to nearer rows, whose replies are finished.
            for &RowDistance { rank, .. } in batch {
                let best = &mut block[rank as usize * width..][..width];
                for quiet in ours.quiet_from(rank) {
                    let reply = &replies[quiet.edge.to as usize * stride..];
                    raise(best, &our_ceilings[usize::from(quiet.facing)], reply);
                }
            }

            // The opponent's quiet moves against these rows, a lane for each.
            let ranks: [usize; TILE] =
                std::array::from_fn(|lane| batch[lane.min(batch.len() - 1)].rank as usize);
            let mut ceilings = [[0; TILE]; ALWAYS + 1];
            for pit in (0..self.table.pits).chain([ALWAYS]) {
                let lanes = self.ceilings(ranks.iter().map(|&rank| ours.rows[rank]), pit);
                ceilings[pit].iter_mut().zip(lanes).for_each(|(slot, ceiling)| *slot = ceiling);
            }
            for (left, columns) in (0..).step_by(TILE).zip(finished.as_chunks_mut().0) {
                *columns = transposed(simd, |lane| line(&block[ranks[lane] * width + left..]));
            }
            for quiet in &theirs.quiet {
                let ceiling = u8x16::load_array(simd, ceilings[usize::from(quiet.facing)]);
                let ours = finished[quiet.edge.to as usize];
                let best = &mut best_replies[quiet.edge.from as usize];
                u8x16::load_array_ref(simd, best).max(ceiling.max(ours) - ours).store_array(best);
            }

            // Transpose the best replies back into their rows, and clear them for the next batch.
            for (left, columns) in (0..).step_by(TILE).zip(best_replies.as_chunks_mut::<TILE>().0) {
                for (rank, values) in ranks.iter().zip(transposed(simd, |at| &columns[at])) {
                    let reply = &mut replies[rank * stride + left..][..TILE];
                    u8x16::from_slice(simd, reply).max(values).store_slice(reply);
                }
                *columns = [[0; TILE]; TILE];
            }
        }
        Ok(())
    }
}
