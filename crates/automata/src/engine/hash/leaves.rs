//! The base case: four leaves make a 64 x 64 block, whose middle is known 16 generations on.
//!
//! In the store, the rows of a leaf lie in the order of a [`Block`](crate::kernel::Block), row
//! `y` at `y % 8 * 4 + y / 8`, so that a block is put together without shuffling.

use crate::cells::{LEAF, Rows};
use crate::kernel::{CacheLine, Kernel, Lanes, Sweep, advance_block};

pub fn to_block_order(rows: &Rows) -> Rows {
    std::array::from_fn(|at| rows[at % 4 * 8 + at / 4])
}

pub fn to_reading_order(rows: &Rows) -> Rows {
    std::array::from_fn(|y| rows[y % 8 * 4 + y / 8])
}

pub struct Middle<'a> {
    pub leaves: [&'a [Rows]; 4],
    pub generations: u32,
    pub result: &'a mut [Rows],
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
        advance_block(kernel, &mut block, self.generations);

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
