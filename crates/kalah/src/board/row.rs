//! One row of pits, in the two forms that the search uses.

use crate::Position;

/// The seeds in one row. Pits are counted from 0, and those past the board's width stay empty.
pub trait Row: Copy + Default + PartialEq + Send + Sync {
    /// The most pits that fit.
    const PITS: usize;

    fn from_seeds(seeds: &[u16]) -> Self;
    fn seeds(&self, pit: usize) -> u32;
    fn emptied(self, pit: usize) -> Self;
    fn plus(self, other: &Self) -> Self;
    /// A bit for each pit that holds seeds.
    fn occupied(&self) -> u32;
    fn total(&self) -> u32;
    /// The row in which each pit also holds the seeds of all pits before it.
    fn running_totals(self) -> Self;
    /// A number that seldom is the same for two rows.
    fn digest(&self) -> u64;

    #[inline(always)]
    fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// Up to eight pits, a byte each, for a board with at most 255 seeds in play.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Packed<const PITS: usize>(u64);

const EVERY_BYTE: u64 = u64::MAX / 255;

impl<const PITS: usize> Row for Packed<PITS> {
    const PITS: usize = PITS;

    fn from_seeds(seeds: &[u16]) -> Self {
        Self(seeds.iter().rev().fold(0, |row, &seeds| row << 8 | u64::from(seeds)))
    }

    #[inline(always)]
    fn seeds(&self, pit: usize) -> u32 {
        (self.0 >> (8 * pit)) as u32 & 255
    }

    #[inline(always)]
    fn emptied(self, pit: usize) -> Self {
        Self(self.0 & !(255 << (8 * pit)))
    }

    #[inline(always)]
    fn plus(self, other: &Self) -> Self {
        Self(self.0 + other.0)
    }

    #[inline(always)]
    fn occupied(&self) -> u32 {
        const LOW_BITS: u64 = 0x7f * EVERY_BYTE;
        /// Multiplying by this brings the top bit of every byte into the highest byte.
        const GATHER: u64 = 0x0002_0408_1020_4081;
        // Carry any low bit of a byte into its top bit.
        let top_bits = (((self.0 & LOW_BITS) + LOW_BITS) | self.0) & !LOW_BITS;
        (top_bits.wrapping_mul(GATHER) >> 56) as u32
    }

    #[inline(always)]
    fn total(&self) -> u32 {
        self.running_totals().seeds(7)
    }

    #[inline(always)]
    fn running_totals(self) -> Self {
        Self(self.0.wrapping_mul(EVERY_BYTE))
    }

    #[inline(always)]
    fn digest(&self) -> u64 {
        self.0
    }
}

/// Any row.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Wide([u16; Position::MAX_PITS]);

impl Row for Wide {
    const PITS: usize = Position::MAX_PITS;

    fn from_seeds(seeds: &[u16]) -> Self {
        Self(std::array::from_fn(|pit| seeds.get(pit).copied().unwrap_or(0)))
    }

    #[inline(always)]
    fn seeds(&self, pit: usize) -> u32 {
        self.0[pit].into()
    }

    #[inline(always)]
    fn emptied(self, pit: usize) -> Self {
        // A mask keeps the row in vector registers, which a store to one pit would not.
        Self(std::array::from_fn(|at| if at as u16 == pit as u16 { 0 } else { self.0[at] }))
    }

    #[inline(always)]
    fn plus(self, other: &Self) -> Self {
        Self(std::array::from_fn(|pit| self.0[pit].wrapping_add(other.0[pit])))
    }

    #[inline(always)]
    fn occupied(&self) -> u32 {
        (0..Self::PITS).fold(0, |bits, pit| bits | u32::from(self.0[pit] > 0) << pit)
    }

    #[inline(always)]
    fn total(&self) -> u32 {
        self.0.into_iter().fold(0, u16::wrapping_add).into()
    }

    #[inline(always)]
    fn running_totals(self) -> Self {
        let mut total = 0;
        Self(self.0.map(|seeds| {
            total += seeds;
            total
        }))
    }

    #[inline(always)]
    fn digest(&self) -> u64 {
        let [a, b, c, d]: [u64; 4] = bytemuck::cast(self.0);
        mix(a, b) ^ mix(c, d).rotate_left(29)
    }
}

/// Scrambles two words into one by a wide multiplication. The constants are digits of pi.
#[inline(always)]
pub fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x243f_6a88_85a3_08d3) * u128::from(b ^ 0xa409_3822_299f_31d1);
    product as u64 ^ (product >> 64) as u64
}
