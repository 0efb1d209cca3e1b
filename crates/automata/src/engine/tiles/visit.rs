//! The inner loop of the tiles: one step for those that are awake.

use plansza_host::Sharing;

use crate::kernel::{CacheLine, Kernel, Lanes, Stepper, Sweep, advance_block};

/// The side of a tile.
pub const SIDE: i64 = 48;
/// The bits of a word that are a tile's columns.
pub const COLUMNS: u64 = (1 << SIDE) - 1;
/// A tile lies in the top left of a [`Block`](crate::kernel::Block).
const TILE_MASK: CacheLine =
    CacheLine([COLUMNS, COLUMNS, COLUMNS, COLUMNS, COLUMNS, COLUMNS, 0, 0]);

/// Which readers of a tile must wake: bit 0 itself, then its three neighbours.
pub type Readers = u8;

/// The readers of the set bits of `changes`, in a tile that a step of `phase` has written.
#[inline(always)]
pub fn readers(CacheLine(changes): CacheLine, phase: usize) -> Readers {
    // The next step reads the 16 columns and the 16 rows on one side of the tile.
    let strip = if phase == 0 { 0xffff << 32 } else { 0xffff };
    let lane = if phase == 0 { 4 } else { 0 };
    let all = changes.iter().fold(0, |all, lane| all | lane);
    let edge = changes[lane] | changes[lane + 1];
    u8::from(all != 0)
        | u8::from(all & strip != 0) << 1
        | u8::from(edge != 0) << 2
        | u8::from(edge & strip != 0) << 3
}

/// One step for some of the awake tiles.
pub struct Visit<'a> {
    /// The buffer that this phase reads, whole.
    pub source: &'a [CacheLine],
    /// For every tile, the three neighbours that this phase reads.
    pub links: &'a [[u32; 3]],
    pub phase: usize,
    pub generations: u32,
    /// In rising order.
    pub tiles: &'a [u32],
    /// The other buffer, from tile `first` on.
    pub target: &'a mut [CacheLine],
    pub first: usize,
    /// For each of `tiles`, whom its changes are to wake.
    pub readers: &'a mut [Readers],
}

impl Visit<'_> {
    /// Halves the visit until no share has more than `most` tiles, and runs them all.
    pub fn share(self, stepper: &Stepper, sharing: Sharing, most: usize) {
        if self.tiles.len() <= most || sharing.threads() == 1 {
            return stepper.run(self);
        }
        let (early, late) = self.tiles.split_at(self.tiles.len() / 2);
        let first = late[0] as usize;
        let early_lines = (first - self.first) * 8 * stepper.planes();
        let (early_target, late_target) = self.target.split_at_mut(early_lines);
        let (early_readers, late_readers) = self.readers.split_at_mut(early.len());
        let early = Visit { tiles: early, target: early_target, readers: early_readers, ..self };
        let late = Visit { tiles: late, target: late_target, readers: late_readers, first, ..self };
        sharing.join(|| early.share(stepper, sharing, most), || late.share(stepper, sharing, most));
    }
}

impl Sweep for Visit<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes, K: Kernel<P>, const P: usize>(self, kernel: &K) {
        let planes = kernel.planes();
        let zero = V::splat(0);
        let lines = 8 * planes;
        let mut values = kernel.values();
        for (&tile, woken) in self.tiles.iter().zip(self.readers) {
            // Join the tile and the strips of its neighbours into a block.
            let [beside, across, corner] = self.links[tile as usize];
            let own = &self.source[tile as usize * lines..][..lines];
            let beside = &self.source[beside as usize * lines..][..lines];
            let across = &self.source[across as usize * lines..][..lines];
            let corner = &self.source[corner as usize * lines..][..lines];
            let mut block = [[zero; P]; 8];
            for (index, row) in block.iter_mut().enumerate() {
                for (plane, cells) in row[..planes].iter_mut().enumerate() {
                    let at = plane * 8 + index;
                    let own = V::load(&own[at]);
                    let beside = V::load(&beside[at]);
                    let across = V::load(&across[at]);
                    let corner = V::load(&corner[at]);
                    *cells = if self.phase == 0 {
                        own | beside.shift_up(48) | zero.window(across | corner.shift_up(48), 2)
                    } else {
                        let upper = corner.shift_down(32) | across.shift_up(16);
                        upper.window(zero, 4)
                            | zero.window(beside.shift_down(32) | own.shift_up(16), 6)
                    };
                }
            }
            advance_block(kernel, &mut block, self.generations, &mut values);

            // Keep its middle, and note where that differs from two steps ago.
            let target = &mut self.target[(tile as usize - self.first) * lines..][..lines];
            let mut changes = zero;
            for (index, row) in block.iter().enumerate() {
                for (plane, cells) in row[..planes].iter().enumerate() {
                    let middle = cells.window(zero, 1).shift_down(8) & V::load(&TILE_MASK);
                    changes = changes | (middle ^ V::load(&target[plane * 8 + index]));
                    target[plane * 8 + index] = middle.line();
                }
            }
            *woken = readers(changes.line(), self.phase);
        }
    }
}
