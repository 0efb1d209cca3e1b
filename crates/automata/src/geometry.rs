//! Places and rectangles on a plane without end. x grows to the right, y downward.

use std::ops::{Add, Index, IndexMut, Neg, Sub};

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

/// One of the two directions of the plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    /// To the right.
    X,
    /// Downward.
    Y,
}

impl Axis {
    /// First `X`, then `Y`.
    pub const BOTH: [Self; 2] = [Self::X, Self::Y];

    /// The axis across this one.
    #[must_use]
    pub fn other(self) -> Self {
        match self {
            Self::X => Self::Y,
            Self::Y => Self::X,
        }
    }
}

/// A place on the plane or a step across it: one value for each [`Axis`].
///
/// ```
/// use plansza_automata::{Axis, Point};
///
/// let place = Point::new(3, 4) + Point::new(1, -1);
/// assert_eq!(place[Axis::X], 4);
/// assert!(place < Point::new(0, 5), "points sort in reading order");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Point<T = i64> {
    /// The row, growing downward. It comes first so that points sort in reading order.
    pub y: T,
    /// The column.
    pub x: T,
}

impl<T> Point<T> {
    /// The point in column `x` and row `y`.
    pub const fn new(x: T, y: T) -> Self {
        Self { x, y }
    }

    /// The point with the value that `along` gives for each axis.
    pub fn from_fn(mut along: impl FnMut(Axis) -> T) -> Self {
        Self { x: along(Axis::X), y: along(Axis::Y) }
    }

    /// The point with `change` applied to both values.
    pub fn map<U>(self, mut change: impl FnMut(T) -> U) -> Point<U> {
        Point { x: change(self.x), y: change(self.y) }
    }
}

impl Point<BigInt> {
    /// A point that may lie at any distance.
    pub(crate) fn big(x: impl Into<BigInt>, y: impl Into<BigInt>) -> Self {
        Self { x: x.into(), y: y.into() }
    }

    pub(crate) fn plus(&self, dx: impl Into<BigInt>, dy: impl Into<BigInt>) -> Self {
        Self { x: &self.x + dx.into(), y: &self.y + dy.into() }
    }

    /// The step from `origin` to here, if it leaves room for arithmetic in an `i64`.
    pub(crate) fn small_step_from(&self, origin: &Self) -> Option<Point> {
        let along = |axis: Axis| {
            (&self[axis] - &origin[axis]).to_i64().filter(|step| step.unsigned_abs() < 1 << 62)
        };
        Some(Point::new(along(Axis::X)?, along(Axis::Y)?))
    }
}

impl<T> Index<Axis> for Point<T> {
    type Output = T;

    fn index(&self, axis: Axis) -> &T {
        match axis {
            Axis::X => &self.x,
            Axis::Y => &self.y,
        }
    }
}

impl<T> IndexMut<Axis> for Point<T> {
    fn index_mut(&mut self, axis: Axis) -> &mut T {
        match axis {
            Axis::X => &mut self.x,
            Axis::Y => &mut self.y,
        }
    }
}

impl<T: Add<Output = T>> Add for Point<T> {
    type Output = Self;

    fn add(self, step: Self) -> Self {
        Self { x: self.x + step.x, y: self.y + step.y }
    }
}

impl<T: Sub<Output = T>> Sub for Point<T> {
    type Output = Self;

    fn sub(self, from: Self) -> Self {
        Self { x: self.x - from.x, y: self.y - from.y }
    }
}

impl<T: Neg<Output = T>> Neg for Point<T> {
    type Output = Self;

    fn neg(self) -> Self {
        self.map(T::neg)
    }
}

/// A rectangle of cells.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Bounds {
    /// The leftmost column.
    #[cfg_attr(feature = "serde", serde(with = "plansza_host::as_text"))]
    pub x: BigInt,
    /// The top row.
    #[cfg_attr(feature = "serde", serde(with = "plansza_host::as_text"))]
    pub y: BigInt,
    /// The number of columns.
    #[cfg_attr(feature = "serde", serde(with = "plansza_host::as_text"))]
    pub width: BigUint,
    /// The number of rows.
    #[cfg_attr(feature = "serde", serde(with = "plansza_host::as_text"))]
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
        let x = (&self.x).min(&other.x);
        let y = (&self.y).min(&other.y);
        let [end, other_end] = [self, other].map(Self::end);
        let width = end.x.max(other_end.x) - x;
        let height = end.y.max(other_end.y) - y;
        Self::new(x.clone(), y.clone(), width.into_parts().1, height.into_parts().1)
    }

    /// Whether every cell of `other` is one of ours.
    pub fn contains(&self, other: &Self) -> bool {
        self.union(other) == *self
    }

    pub(crate) fn corner(&self) -> Point<BigInt> {
        Point::big(self.x.clone(), self.y.clone())
    }

    /// The place just beyond the bottom right cell.
    pub(crate) fn end(&self) -> Point<BigInt> {
        self.corner().plus(self.width.clone(), self.height.clone())
    }

    /// The same rectangle, moved.
    pub(crate) fn translated(&self, step: Point<impl Into<BigInt>>) -> Self {
        Self { x: &self.x + step.x.into(), y: &self.y + step.y.into(), ..self.clone() }
    }

    /// With `margin` more cells on every side.
    pub(crate) fn grown(&self, margin: &BigUint) -> Self {
        let signed = BigInt::from(margin.clone());
        let width = &self.width + margin * 2u32;
        let height = &self.height + margin * 2u32;
        Self::new(&self.x - &signed, &self.y - &signed, width, height)
    }

    /// Width and height, if they leave room for arithmetic in an `i64`.
    pub(crate) fn small_size(&self) -> Option<Point> {
        let small = |length: &BigUint| length.to_i64().filter(|&length| length < 1 << 61);
        Some(Point::new(small(&self.width)?, small(&self.height)?))
    }

    /// The exponent of the smallest power of two that is as long as either side.
    pub(crate) fn level(&self) -> u32 {
        let longest = (&self.width).max(&self.height);
        if longest.bits() == 0 { 0 } else { (longest - 1u32).bits() as u32 }
    }
}
