//! Counting the cells in a buffer of tiles, which vector instructions make several times as fast.

use crate::cells::Counted;
use crate::kernel::{CacheLine, Lanes, Routine};

pub struct Count<'a> {
    pub lines: &'a [CacheLine],
    pub planes: usize,
    pub counted: Counted,
}

impl Routine for Count<'_> {
    type Output = u64;

    #[inline(always)]
    fn run<V: Lanes>(self) -> u64 {
        let mut count = 0;
        if self.planes == 1 && self.counted.includes(1) {
            for word in bytemuck::cast_slice::<_, u64>(self.lines) {
                count += u64::from(word.count_ones());
            }
            return count;
        }
        for tile in self.lines.chunks(8 * self.planes) {
            let words = |plane: usize| bytemuck::cast_slice(&tile[8 * plane..][..8]);
            count += self.counted.among(self.planes, words);
        }
        count
    }
}
