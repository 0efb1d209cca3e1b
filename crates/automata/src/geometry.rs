//! Places and rectangles on a plane without end. x grows to the right, y downward.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

/// A place on the plane.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Point {
    pub x: BigInt,
    pub y: BigInt,
}

impl Point {
    pub fn new(x: impl Into<BigInt>, y: impl Into<BigInt>) -> Self {
        Self { x: x.into(), y: y.into() }
    }

    pub fn plus(&self, dx: impl Into<BigInt>, dy: impl Into<BigInt>) -> Self {
        Self { x: &self.x + dx.into(), y: &self.y + dy.into() }
    }
}

/// A rectangle of cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bounds {
    /// The leftmost column.
    pub x: BigInt,
    /// The top row.
    pub y: BigInt,
    /// The number of columns.
    pub width: BigUint,
    /// The number of rows.
    pub height: BigUint,
}

impl Bounds {
    /// The rectangle with its top left cell at (`x`, `y`).
    pub fn new(
        x: impl Into<BigInt>,
        y: impl Into<BigInt>,
        width: impl Into<BigUint>,
        height: impl Into<BigUint>,
    ) -> Self {
        Self { x: x.into(), y: y.into(), width: width.into(), height: height.into() }
    }

    /// The smallest rectangle that holds both.
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        let (end, other_end) = (self.end(), other.end());
        let (x, y) = ((&self.x).min(&other.x).clone(), (&self.y).min(&other.y).clone());
        let (width, height) = (end.x.max(other_end.x) - &x, end.y.max(other_end.y) - &y);
        Self::new(x, y, width.into_parts().1, height.into_parts().1)
    }

    /// Whether every cell of `other` is one of ours.
    pub fn contains(&self, other: &Self) -> bool {
        self.union(other) == *self
    }

    pub(crate) fn corner(&self) -> Point {
        Point::new(self.x.clone(), self.y.clone())
    }

    /// The place just beyond the bottom right cell.
    pub(crate) fn end(&self) -> Point {
        self.corner().plus(self.width.clone(), self.height.clone())
    }

    /// With `margin` more cells on every side.
    pub(crate) fn grown(&self, margin: &BigUint) -> Self {
        let signed = BigInt::from(margin.clone());
        let (width, height) = (&self.width + margin * 2u32, &self.height + margin * 2u32);
        Self::new(&self.x - &signed, &self.y - &signed, width, height)
    }

    /// Width and height, if they leave room for arithmetic in an `i64`.
    pub(crate) fn small_size(&self) -> Option<(i64, i64)> {
        let small = |length: &BigUint| length.to_i64().filter(|&length| length < 1 << 61);
        small(&self.width).zip(small(&self.height))
    }

    /// The exponent of the smallest power of two that is as long as either side.
    pub(crate) fn level(&self) -> u32 {
        let longest = (&self.width).max(&self.height);
        if longest.bits() == 0 { 0 } else { (longest - 1u32).bits() as u32 }
    }
}
