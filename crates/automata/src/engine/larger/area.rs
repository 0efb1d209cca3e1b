//! Rectangles near the origin.

use crate::{Axis, Point};

/// The cells from `start` up to, but not including, `end`. There is at least one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    pub start: Point,
    pub end: Point,
}

impl Area {
    pub fn square(start: Point, side: i64) -> Self {
        Self { start, end: start + Point::new(side, side) }
    }

    pub fn size(self) -> Point<usize> {
        (self.end - self.start).map(|length| length as usize)
    }

    pub fn cells(self) -> usize {
        self.size().x * self.size().y
    }

    pub fn moved(self, step: Point) -> Self {
        Self { start: self.start + step, end: self.end + step }
    }

    pub fn grown(self, margin: i64) -> Self {
        let margin = Point::new(margin, margin);
        Self { start: self.start - margin, end: self.end + margin }
    }

    /// The smallest area that holds both.
    pub fn union(self, other: Self) -> Self {
        Self {
            start: Point::from_fn(|axis| self.start[axis].min(other.start[axis])),
            end: Point::from_fn(|axis| self.end[axis].max(other.end[axis])),
        }
    }

    pub fn overlap(self, other: Self) -> Option<Self> {
        let start = Point::from_fn(|axis| self.start[axis].max(other.start[axis]));
        let end = Point::from_fn(|axis| self.end[axis].min(other.end[axis]));
        Axis::BOTH.iter().all(|&axis| start[axis] < end[axis]).then_some(Self { start, end })
    }

    /// The column and row of each square of this `side` that it overlaps.
    pub fn squares(self, side: i64) -> impl Iterator<Item = Point> {
        let along = move |axis: Axis| {
            self.start[axis].div_euclid(side)..=(self.end[axis] - 1).div_euclid(side)
        };
        along(Axis::Y).flat_map(move |y| along(Axis::X).map(move |x| Point::new(x, y)))
    }
}
