//! The neighbourhoods of Larger than Life.

use crate::Point;

/// What the squares of the board stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tiling {
    Squares,
    /// Sheared, so that north-east and south-west are not neighbours.
    Hexagons,
    /// They point up and down by turns.
    Triangles,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    Moore,
    VonNeumann,
    /// Within the range and a half.
    Circular,
    /// Within the range.
    Euclidean,
    Checkerboard,
    AlignedCheckerboard,
    Cross,
    Saltire,
    Star,
    Hash,
    Hexagonal,
    Asterisk,
    Tripod,
    Triangular,
    /// The weights fall evenly from the middle along both axes.
    Gaussian,
    /// A weight for each cell of the square, in reading order.
    Listed(Vec<i8>),
}

impl Shape {
    /// The shape that follows `N` in a rule, unless it is one of those that are listed.
    pub fn of_letter(letter: char) -> Option<Self> {
        Some(match letter {
            'M' => Self::Moore,
            'N' => Self::VonNeumann,
            'C' => Self::Circular,
            '2' => Self::Euclidean,
            'B' => Self::Checkerboard,
            'D' => Self::AlignedCheckerboard,
            '+' => Self::Cross,
            'X' => Self::Saltire,
            '*' => Self::Star,
            '#' => Self::Hash,
            'H' => Self::Hexagonal,
            'A' => Self::Asterisk,
            '3' => Self::Tripod,
            'L' => Self::Triangular,
            'G' => Self::Gaussian,
            _ => return None,
        })
    }

    pub fn tiling(&self) -> Tiling {
        match self {
            Self::Hexagonal | Self::Asterisk | Self::Tripod => Tiling::Hexagons,
            Self::Triangular => Tiling::Triangles,
            _ => Tiling::Squares,
        }
    }

    /// These are Golly's limits.
    pub fn greatest_range(&self) -> i64 {
        match self {
            Self::Triangular => 250,
            Self::Gaussian => 50,
            _ => 500,
        }
    }

    pub fn reach(&self, range: i64) -> i64 {
        if *self == Self::Triangular { 2 * range } else { range }
    }

    /// What a live cell counts for at a `step` that is within reach. The middle cell counts too.
    pub fn weight(&self, step: Point, range: i64) -> i64 {
        let Point { x, y } = step;
        let is_middle = x == 0 && y == 0;
        let is_straight = x == 0 || y == 0;
        let is_inside = match self {
            Self::Moore => true,
            Self::VonNeumann => x.abs() + y.abs() <= range,
            Self::Circular => x * x + y * y <= range * (range + 1),
            Self::Euclidean => x * x + y * y <= range * range,
            Self::Checkerboard => (x + y) % 2 != 0,
            Self::AlignedCheckerboard => (x + y) % 2 == 0,
            Self::Cross => is_straight,
            Self::Saltire => x.abs() == y.abs(),
            Self::Star => is_straight || x.abs() == y.abs(),
            Self::Hash => x.abs() == 1 || y.abs() == 1,
            Self::Hexagonal => (x - y).abs() <= range,
            Self::Asterisk => is_straight || x == y,
            Self::Tripod => (is_straight && x + y < 0) || (x == y && x > 0),
            // The cell's own row and the one above it are the widest.
            Self::Triangular => y.abs() <= range && x.abs() <= 2 * range - y.max(-1 - y),
            Self::Gaussian => {
                return (range + 1 - x.abs()) * (range + 1 - y.abs()) + i64::from(is_middle);
            }
            Self::Listed(weights) => {
                return weights[((y + range) * (2 * range + 1) + x + range) as usize].into();
            }
        };
        (is_inside || is_middle).into()
    }
}
