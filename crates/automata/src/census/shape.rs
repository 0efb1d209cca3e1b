//! Small sets of live cells as rows of bits, and the rectangles round them.

use std::ops::Range;

use crate::{Axis, Cell, Point};

/// Rows of up to 64 cells, with bit 0 leftmost. No row or column at its edges is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Shape {
    pub rows: Vec<u64>,
}

impl Shape {
    pub fn trimmed(rows: &[u64]) -> Self {
        let mut shape = Self::default();
        shape.set_trimmed(rows);
        shape
    }

    /// Like [`trimmed`](Self::trimmed), in the memory that it has.
    pub fn set_trimmed(&mut self, rows: &[u64]) {
        let left = rows.iter().fold(0, |all, row| all | row).trailing_zeros();
        let top = rows.iter().position(|&row| row != 0).unwrap_or(0);
        let end = rows.iter().rposition(|&row| row != 0).map_or(0, |last| last + 1);
        self.rows.clear();
        self.rows.extend(rows[top..end].iter().map(|row| row >> left));
    }

    pub fn size(&self) -> Point {
        let columns = self.rows.iter().fold(0, |all, row| all | row);
        Point::new(i64::from(u64::BITS - columns.leading_zeros()), self.rows.len() as i64)
    }

    pub fn population(&self) -> u64 {
        self.rows.iter().map(|row| u64::from(row.count_ones())).sum()
    }

    /// In reading order, with the top left at `corner`.
    pub fn cells(&self, corner: Point) -> impl Iterator<Item = Cell> {
        (0..)
            .zip(&self.rows)
            .flat_map(move |(y, &row)| cells_in_row(row, corner + Point::new(0, y)))
    }
}

/// The cells of a row of bits that starts at `left`.
pub fn cells_in_row(mut bits: u64, left: Point) -> impl Iterator<Item = Cell> {
    std::iter::from_fn(move || {
        let x = (bits != 0).then_some(bits.trailing_zeros())?;
        bits &= bits - 1;
        Some(Cell::at(left + Point::new(x.into(), 0), 1))
    })
}

/// The cells from `start` up to `end`, which is just beyond the last in both directions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    pub start: Point,
    pub end: Point,
}

impl Area {
    /// It overlaps none, and adds nothing to a union.
    pub const NOWHERE: Self =
        Self { start: Point::new(i64::MAX, i64::MAX), end: Point::new(i64::MIN, i64::MIN) };

    pub fn at(start: Point, size: Point) -> Self {
        Self { start, end: start + size }
    }

    /// The smallest that holds the set bits of `columns` in some `rows`, counted from `corner`.
    pub fn of_columns(corner: Point, columns: u64, rows: Range<usize>) -> Self {
        Self {
            start: corner + Point::new(columns.trailing_zeros().into(), rows.start as i64),
            end: corner + Point::new((u64::BITS - columns.leading_zeros()).into(), rows.end as i64),
        }
    }

    pub fn size(self) -> Point {
        self.end - self.start
    }

    pub fn longer_side(self) -> i64 {
        self.size().x.max(self.size().y)
    }

    pub fn grown(self, margin: i64) -> Self {
        let margin = Point::new(margin, margin);
        Self { start: self.start - margin, end: self.end + margin }
    }

    pub fn moved(self, by: Point) -> Self {
        Self { start: self.start + by, end: self.end + by }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            start: Point::from_fn(|axis| self.start[axis].min(other.start[axis])),
            end: Point::from_fn(|axis| self.end[axis].max(other.end[axis])),
        }
    }

    pub fn overlaps(self, other: Self) -> bool {
        let along =
            |axis: Axis| self.start[axis] < other.end[axis] && other.start[axis] < self.end[axis];
        Axis::BOTH.into_iter().all(along)
    }
}
