//! The shape of the board.

use std::fmt;
use std::num::NonZeroU32;
use std::str::FromStr;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::RuleError;
use crate::{Axis, Bounds, Point};

/// What lies beyond the edge of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edges {
    /// Cells that are always dead.
    Dead,
    /// The opposite edge.
    Joined,
    /// A Klein bottle: the opposite edge, which for the top and the bottom runs the other way.
    TwistedRows,
    /// A Klein bottle whose left and right edges run opposite ways.
    TwistedColumns,
    /// A cross-surface: the opposite edge, which always runs the other way.
    Crossed,
    /// A sphere: the top is joined to the left edge, and the bottom to the right.
    Folded,
}

/// The plane, or a board that is bounded in one or both directions.
///
/// Its text form is a rule's suffix without the colon: `T30,20` is a torus, `T0,20` a tube,
/// `T30+5,20` a shifted torus and `P30,20` a board with a dead border. `K30*,20` is a Klein bottle
/// whose top and bottom are twisted, `C30,20` a cross-surface and `S30` a sphere. A bounded board's top left
/// cell is at (-width/2, -height/2), rounded toward zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Topology {
    /// Width and height; `None` is unbounded.
    size: Point<Option<NonZeroU32>>,
    edges: Edges,
    /// Leaving by the bottom adds `shift.x` to x; leaving by the right adds `shift.y` to y.
    shift: Point<i32>,
}

impl Topology {
    /// The unbounded plane.
    pub const PLANE: Self =
        Self { size: Point::new(None, None), edges: Edges::Dead, shift: Point::new(0, 0) };

    /// A board of `width` by `height` cells, where 0 means unbounded. Edges that cannot be twisted
    /// or folded on such a board are simply joined.
    pub fn new(width: u32, height: u32, edges: Edges) -> Self {
        if width == 0 && height == 0 {
            return Self::PLANE;
        }
        let size = Point::new(width, height).map(NonZeroU32::new);
        let is_possible = match edges {
            Edges::Dead | Edges::Joined => true,
            Edges::Folded => width == height,
            _ => width > 0 && height > 0,
        };
        Self { size, edges: if is_possible { edges } else { Edges::Joined }, ..Self::PLANE }
    }

    /// A torus of `width` by `height` cells.
    pub fn torus(width: u32, height: u32) -> Self {
        Self::new(width, height, Edges::Joined)
    }

    /// The width, unless that is unbounded.
    pub fn width(&self) -> Option<u32> {
        self.side(Axis::X)
    }

    /// The height, unless that is unbounded.
    pub fn height(&self) -> Option<u32> {
        self.side(Axis::Y)
    }

    /// What lies beyond the edges that there are.
    pub fn edges(&self) -> Edges {
        self.edges
    }

    /// The whole board, if it is bounded in both directions.
    pub fn bounds(&self) -> Option<Bounds> {
        let width = self.width()?;
        let height = self.height()?;
        Some(Bounds::new(-i64::from(width / 2), -i64::from(height / 2), width, height))
    }

    /// Whether there is a dead border, so that cells can be kept from living.
    pub fn has_border(&self) -> bool {
        self.edges == Edges::Dead && *self != Self::PLANE
    }

    /// Whether some edges meet otherwise than by sliding the board, so that copies of it laid side
    /// by side are no picture of what lies beyond them.
    pub(crate) fn is_twisted(&self) -> bool {
        !matches!(self.edges, Edges::Dead | Edges::Joined)
    }

    /// The cell of the board that `place` stands for, or `None` if it lies beyond a dead border.
    /// Round a twisted board, only the places that touch it stand for a cell.
    ///
    /// This is the definition of a board's edges; the engines are tested against it.
    ///
    /// ```
    /// use plansza_automata::{Edges, Point, Topology};
    ///
    /// let beyond = Point::new(2, 0);
    /// assert_eq!(Topology::torus(4, 4).locate(beyond), Some(Point::new(-2, 0)));
    /// assert_eq!(Topology::new(4, 4, Edges::Dead).locate(beyond), None);
    /// ```
    pub fn locate(&self, place: Point) -> Option<Point> {
        Some(self.locate_from_corner(place - self.corner())? + self.corner())
    }

    /// The top left cell. Along an axis without edges it is at 0.
    pub(crate) fn corner(&self) -> Point {
        Point::from_fn(|axis| -i64::from(self.side(axis).unwrap_or(0) / 2))
    }

    /// Like [`locate`](Self::locate), counting from the board's top left cell.
    #[inline]
    pub(crate) fn locate_from_corner(&self, mut place: Point) -> Option<Point> {
        if self.is_twisted() {
            return self.locate_on_twisted(place);
        }
        // Crossing one pair of edges may shift a place past the other pair, but never back again.
        for axis in [Axis::Y, Axis::X, Axis::Y] {
            let Some(side) = self.side(axis).map(i64::from) else { continue };
            if (0..side).contains(&place[axis]) {
                continue;
            }
            match self.edges {
                Edges::Dead => return None,
                _ => {
                    let crossings = place[axis].div_euclid(side);
                    place[axis] = place[axis].rem_euclid(side);
                    place[axis.other()] += crossings * self.shift(axis.other());
                }
            }
        }
        Some(place)
    }

    #[inline(never)]
    fn locate_on_twisted(&self, place: Point) -> Option<Point> {
        let last = Point::from_fn(|axis| i64::from(self.side(axis).unwrap_or(1)) - 1);
        let nearest = Point::from_fn(|axis| place[axis].clamp(0, last[axis]));
        let beyond = place - nearest;
        if beyond.x.abs() > 1 || beyond.y.abs() > 1 {
            return None;
        }

        // Crossing an edge that is twisted mirrors the other coordinate.
        let is_twisted = match self.edges {
            // The corners of these have no cell diagonally beyond them, and see themselves there.
            Edges::Crossed | Edges::Folded if (beyond.x == 0) == (beyond.y == 0) => {
                return Some(nearest);
            }
            Edges::Folded => return Some(Point::new(nearest.y, nearest.x)),
            edges => Point::new(edges != Edges::TwistedRows, edges != Edges::TwistedColumns),
        };
        let located = |axis: Axis| {
            let is_mirrored = beyond[axis.other()] != 0 && is_twisted[axis.other()];
            let at =
                if is_mirrored { last[axis] - place[axis] - self.shift(axis) } else { place[axis] };
            at.rem_euclid(last[axis] + 1)
        };
        Some(Point::from_fn(located))
    }

    /// A step of any length on a joined board, as a short one that leads to the same place round
    /// it, and the rest, which lies along an axis without edges.
    pub(crate) fn split_step(&self, mut step: Point<BigInt>) -> (Point, Point<BigInt>) {
        for axis in [Axis::Y, Axis::X, Axis::Y] {
            if let Some(side) = self.side(axis) {
                let crossings = &step[axis] / side;
                step[axis] %= side;
                step[axis.other()] += crossings * self.shift(axis.other());
            }
        }
        let round = Point::from_fn(|axis| self.side(axis).and(step[axis].to_i64()).unwrap_or(0));
        (round, step - round.map(BigInt::from))
    }

    /// Where to lay copies of the board, itself included, so that the plane looks like what lies
    /// beyond its edges, as far out as [`shortest_repeat`](Self::shortest_repeat).
    pub(crate) fn copies(&self) -> Vec<Point> {
        let side = Point::from_fn(|axis| i64::from(self.side(axis).unwrap_or(0)));
        let shift = Point::from_fn(|axis| self.shift(axis));
        let steps = |axis: Axis| {
            // A shift can bring the next copy but one within reach.
            let reach = i64::from(self.repeats(axis)) + i64::from(shift[axis] != 0);
            -reach..=reach
        };
        let offset = move |column: i64, row: i64| {
            Point::new(column * side.x - row * shift.x, row * side.y - column * shift.y)
        };
        let row_of_copies = |row| steps(Axis::X).map(move |column| offset(column, row));
        steps(Axis::Y).flat_map(row_of_copies).collect()
    }

    /// The length of the shortest side after which the board comes round again, if it does.
    pub(crate) fn shortest_repeat(&self) -> Option<u32> {
        let repeating = Axis::BOTH.into_iter().filter(|&axis| self.repeats(axis));
        repeating.filter_map(|axis| self.side(axis)).min()
    }

    /// `area`, with each bounded direction replaced by the board's own extent.
    pub(crate) fn spanning(&self, mut area: Bounds) -> Bounds {
        if let Some(width) = self.width() {
            area.x = (-i64::from(width / 2)).into();
            area.width = width.into();
        }
        if let Some(height) = self.height() {
            area.y = (-i64::from(height / 2)).into();
            area.height = height.into();
        }
        area
    }

    fn side(&self, axis: Axis) -> Option<u32> {
        self.size[axis].map(NonZeroU32::get)
    }

    fn repeats(&self, axis: Axis) -> bool {
        self.side(axis).is_some() && !self.has_border()
    }

    /// The shift along `axis`, less any whole turns round the board.
    fn shift(&self, axis: Axis) -> i64 {
        i64::from(self.shift[axis]) % i64::from(self.side(axis).unwrap_or(1))
    }
}

/// One side in a board's text: `30`, with `*` for a twist and `+5` for a shift.
#[derive(Clone, Copy)]
struct WrittenSide {
    length: u32,
    is_twisted: bool,
    shift: i32,
}

impl WrittenSide {
    fn parse(text: &str) -> Option<Self> {
        let (side, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        let shift = if shift.is_empty() { 0 } else { shift.parse().ok()? };
        let length = side.strip_suffix('*').unwrap_or(side);
        Some(Self { length: length.parse().ok()?, is_twisted: length != side, shift })
    }
}

impl fmt::Display for WrittenSide {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.length, if self.is_twisted { "*" } else { "" })?;
        if self.shift == 0 { Ok(()) } else { write!(f, "{:+}", self.shift) }
    }
}

impl Topology {
    fn parse(text: &str) -> Option<Self> {
        // One side alone makes a square.
        let mut sides = text.get(1..)?.splitn(2, ',').map(WrittenSide::parse);
        let width = sides.next()??;
        let height =
            sides.next().unwrap_or(Some(WrittenSide { is_twisted: false, shift: 0, ..width }))?;
        let edges =
            match (text.as_bytes()[0].to_ascii_uppercase(), width.is_twisted, height.is_twisted) {
                (b'T', false, false) => Edges::Joined,
                (b'P', false, false) => Edges::Dead,
                (b'K', true, false) => Edges::TwistedRows,
                (b'K', false, _) => Edges::TwistedColumns,
                (b'C', false, false) => Edges::Crossed,
                (b'S', false, false) => Edges::Folded,
                _ => return None,
            };
        let board = Self::new(width.length, height.length, edges);
        if board.edges != edges && !matches!(edges, Edges::Joined | Edges::Dead) {
            return None;
        }

        // A whole torus can be shifted one way, and a Klein bottle along its twist. As in Golly,
        // that is by one cell, and only on an even side: no other shift makes another bottle.
        let by_one = |side: WrittenSide| {
            let is_shifted = !side.shift.unsigned_abs().is_multiple_of(side.length);
            i32::from(is_shifted && side.length.is_multiple_of(2))
        };
        let shift = match (edges, Point::new(width.shift, height.shift)) {
            (_, none @ Point { x: 0, y: 0 }) => none,
            (Edges::Joined, shift)
                if board.bounds().is_some() && (shift.x == 0 || shift.y == 0) =>
            {
                shift
            }
            (Edges::TwistedRows, Point { y: 0, .. }) => Point::new(by_one(width), 0),
            (Edges::TwistedColumns, Point { x: 0, .. }) if height.is_twisted => {
                Point::new(0, by_one(height))
            }
            _ => return None,
        };
        Some(Self { shift, ..board })
    }
}

/// The name of a rule without its blanks, and the board that follows it.
pub(super) fn split_board(text: &str) -> Result<(String, Topology), RuleError> {
    let text: String = text.split_whitespace().collect();
    match text.split_once(':') {
        Some((name, board)) => Ok((name.to_owned(), board.parse()?)),
        None => Ok((text, Topology::PLANE)),
    }
}

impl FromStr for Topology {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        Self::parse(text).ok_or_else(|| RuleError::Board(text.to_owned()))
    }
}

impl fmt::Display for Topology {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_twisted =
            Point::new(Edges::TwistedRows, Edges::TwistedColumns).map(|twist| self.edges == twist);
        let side = |axis| WrittenSide {
            length: self.side(axis).unwrap_or(0),
            is_twisted: is_twisted[axis],
            shift: self.shift[axis],
        };
        let letter = match self.edges {
            Edges::Joined => 'T',
            Edges::Dead => 'P',
            Edges::TwistedRows | Edges::TwistedColumns => 'K',
            Edges::Crossed => 'C',
            Edges::Folded => return write!(f, "S{}", side(Axis::X)),
        };
        write!(f, "{letter}{},{}", side(Axis::X), side(Axis::Y))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_copy_of_a_board_lies_on_the_board_itself() {
        for text in ["T5,4", "T5+2,4", "T5-7,4", "T5,4+1", "T5,4-3", "T0,4", "P5,4"] {
            let board: Topology = text.parse().unwrap();
            let cell = Point::new(1, -1);
            for offset in board.copies() {
                assert_eq!(board.locate(cell + offset), Some(cell), "{text} at {offset:?}");
            }
        }
    }

    #[test]
    fn a_shift_is_added_on_leaving_by_the_bottom() {
        let board: Topology = "T6+2,4".parse().unwrap();
        assert_eq!(board.locate(Point::new(2, 2)), Some(Point::new(-2, -2)));
    }
}
