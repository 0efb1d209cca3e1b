//! Where a part lies, and which way it faces.

use crate::Spot;

/// The way that signals cross a part.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Direction {
    /// Toward larger x.
    #[default]
    Right,
    /// Toward larger y.
    Down,
    /// Toward smaller x.
    Left,
    /// Toward smaller y.
    Up,
}

impl Direction {
    /// Clockwise from the right.
    pub const ALL: [Self; 4] = [Self::Right, Self::Down, Self::Left, Self::Up];
}

/// Where a part lies.
///
/// A part's axis is the row of its first input. Whichever way the part faces, its axis starts at
/// the anchor and runs right or down from there, so turning a part round keeps it in its place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Placement {
    /// The anchor's column.
    pub x: i64,
    /// The anchor's row.
    pub y: i64,
    /// The way it faces.
    pub direction: Direction,
    /// Whether it is flipped across its axis.
    pub mirrored: bool,
    /// The generation, counted modulo the period, at which a clocked part takes its input and a
    /// clock fires.
    pub phase: i64,
}

impl Placement {
    /// Facing right, with its anchor at (`x`, `y`).
    pub fn at(x: i64, y: i64) -> Self {
        Self { x, y, ..Self::default() }
    }

    /// Where a spot of a part goes, if the part's last column is `last`.
    pub(crate) fn apply(&self, (along, across): Spot, last: i64) -> Spot {
        let across = if self.mirrored { -across } else { across };
        let (dx, dy) = match self.direction {
            Direction::Right => (along, across),
            Direction::Down => (-across, along),
            Direction::Left => (last - along, -across),
            Direction::Up => (across, last - along),
        };
        (self.x + dx, self.y + dy)
    }
}
