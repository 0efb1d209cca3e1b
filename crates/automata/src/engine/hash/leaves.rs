//! Leaves of 32 x 32 bits in each plane. Four of them make a 64 x 64 block, whose middle is known 16 generations on.
//!
//! In the store, the rows of a leaf lie in the order of a [`Block`](crate::kernel::Block), row
//! `y` at `y % 8 * 4 + y / 8`, so that a block is put together without shuffling.

use super::abandoned::Interrupted;
use super::base::Base;
use super::store::{Store, Writer};
use crate::cells::{LEAF, LEAF_LEVEL, MOST_PLANES, NodeId, Rows};
use crate::engine::work::BLOCK_GENERATION;
use crate::kernel::{CacheLine, Kernel, Lanes, Stepper, Sweep, advance_block};

/// One plane of a leaf as the store has it, two rows to a word.
type Words = [u64; LEAF / 2];

pub struct BitLeaves(pub Stepper);

pub struct Space {
    /// The planes of a middle, and then those of the four leaves.
    planes: Vec<Words>,
    values: Vec<CacheLine>,
}

impl Base for BitLeaves {
    const LEAF_LEVEL: u32 = LEAF_LEVEL;
    const SHARED_LEVEL: u32 = LEAF_LEVEL + 3;
    const SPACE_BYTES: u64 = 0;

    type Space = Space;

    fn space(&self) -> Space {
        Space { planes: vec![Words::default(); 5 * self.planes()], values: self.0.values() }
    }

    fn planes(&self) -> usize {
        self.0.planes()
    }

    fn leaf_words(&self) -> usize {
        self.planes() * LEAF / 2
    }

    fn work_for_a_generation(&self) -> f64 {
        BLOCK_GENERATION * self.0.effort()
    }

    #[inline(never)]
    fn middle(
        &self,
        Space { planes, values }: &mut Space,
        writer: &mut Writer<'_>,
        ids: [NodeId; 4],
        generations: u32,
    ) -> Result<NodeId, Interrupted> {
        let count = self.planes();
        let (middle, leaves) = planes.split_at_mut(count);
        for (leaf, id) in leaves.chunks_exact_mut(count).zip(ids) {
            writer.store.read_leaf(id, leaf);
        }
        let leaves =
            [0, 1, 2, 3].map(|quadrant| bytemuck::cast_slice(&leaves[quadrant * count..][..count]));
        self.0.run(Middle {
            leaves,
            generations,
            values,
            result: bytemuck::cast_slice_mut(middle),
        });
        writer.add_leaf(middle)
    }

    fn import(&self, writer: &mut Writer<'_>, leaf: &[Rows]) -> Result<NodeId, Interrupted> {
        let mut planes = [Words::default(); MOST_PLANES];
        for (words, rows) in planes.iter_mut().zip(leaf) {
            *words = bytemuck::cast(to_block_order(rows));
        }
        writer.add_leaf(&planes[..self.planes()])
    }

    fn export(&self, store: &Store, id: NodeId) -> Vec<Rows> {
        let mut planes = vec![Words::default(); self.planes()];
        store.read_leaf(id, &mut planes);
        planes.into_iter().map(|words| to_reading_order(&bytemuck::cast(words))).collect()
    }
}

fn to_block_order(rows: &Rows) -> Rows {
    std::array::from_fn(|at| rows[at % 4 * 8 + at / 4])
}

fn to_reading_order(rows: &Rows) -> Rows {
    std::array::from_fn(|y| rows[y % 8 * 4 + y / 8])
}

struct Middle<'a> {
    leaves: [&'a [Rows]; 4],
    generations: u32,
    values: &'a mut [CacheLine],
    result: &'a mut [Rows],
}

impl Sweep for Middle<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes, K: Kernel<P>, const P: usize>(self, kernel: &K) {
        let [nw, ne, sw, se] = self.leaves;

        // Join the four leaves: each lane takes one row from a western and an eastern leaf.
        let mut block = [[V::splat(0); P]; 8];
        for plane in 0..kernel.planes() {
            let nw = &nw[plane];
            let ne = &ne[plane];
            let sw = &sw[plane];
            let se = &se[plane];
            for (index, row) in block.iter_mut().enumerate() {
                let mut line = CacheLine::default();
                for lane in 0..4 {
                    let at = index * 4 + lane;
                    line.0[lane] = u64::from(nw[at]) | u64::from(ne[at]) << LEAF;
                    line.0[lane + 4] = u64::from(sw[at]) | u64::from(se[at]) << LEAF;
                }
                row[plane] = V::load(&line);
            }
        }
        advance_block(kernel, &mut block, self.generations, self.values);

        // Keep rows and columns 16 to 47.
        for (plane, rows) in self.result[..kernel.planes()].iter_mut().enumerate() {
            for (index, row) in block.iter().enumerate() {
                let CacheLine(middle) = row[plane].window(row[plane], 2).shift_down(16).line();
                for lane in 0..4 {
                    rows[index * 4 + lane] = middle[lane] as u32;
                }
            }
        }
    }
}
