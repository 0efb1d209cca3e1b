//! Where a part lies, and which way it faces.

use plansza_automata::Point;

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

    /// Where a cell of a part goes, given its `place` when the part faces right from (0, 0).
    pub(crate) fn apply(&self, place: Point, last_column: i64) -> Point {
        let along = place.x;
        let across = if self.mirrored { -place.y } else { place.y };
        let offset = match self.direction {
            Direction::Right => Point::new(along, across),
            Direction::Down => Point::new(-across, along),
            Direction::Left => Point::new(last_column - along, -across),
            Direction::Up => Point::new(across, last_column - along),
        };
        Point::new(self.x, self.y) + offset
    }
}
