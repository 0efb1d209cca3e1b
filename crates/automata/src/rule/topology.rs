//! The shape of the board.

use std::fmt;
use std::num::NonZeroU32;
use std::str::FromStr;

use super::RuleError;
use crate::Bounds;

/// What lies beyond the edge of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edges {
    /// Cells that are always dead.
    Dead,
    /// The opposite edge.
    Joined,
}

/// The plane, or a board that is bounded in one or both directions.
///
/// Its text form is a rule's suffix without the colon: `T30,20` is a torus, `T0,20` a tube,
/// `T30+5,20` a shifted torus and `P30,20` a board with a dead border. A bounded board's top left
/// cell is at (-width/2, -height/2), rounded toward zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Topology {
    /// Width and height; `None` is unbounded.
    size: [Option<NonZeroU32>; 2],
    edges: Edges,
    /// Leaving by the bottom adds `shift[0]` to x; leaving by the right adds `shift[1]` to y.
    shift: [i32; 2],
}

impl Topology {
    /// The unbounded plane.
    pub const PLANE: Self = Self { size: [None; 2], edges: Edges::Dead, shift: [0; 2] };

    /// A board of `width` by `height` cells, where 0 means unbounded.
    pub fn new(width: u32, height: u32, edges: Edges) -> Self {
        match [width, height].map(NonZeroU32::new) {
            [None, None] => Self::PLANE,
            size => Self { size, edges, shift: [0; 2] },
        }
    }

    /// A torus of `width` by `height` cells.
    pub fn torus(width: u32, height: u32) -> Self {
        Self::new(width, height, Edges::Joined)
    }

    /// The width, unless that is unbounded.
    pub fn width(&self) -> Option<u32> {
        self.size[0].map(NonZeroU32::get)
    }

    /// The height, unless that is unbounded.
    pub fn height(&self) -> Option<u32> {
        self.size[1].map(NonZeroU32::get)
    }

    /// What lies beyond the edges that there are.
    pub fn edges(&self) -> Edges {
        self.edges
    }

    /// The whole board, if it is bounded in both directions.
    pub fn bounds(&self) -> Option<Bounds> {
        let (width, height) = (self.width()?, self.height()?);
        Some(Bounds::new(-i64::from(width / 2), -i64::from(height / 2), width, height))
    }

    /// `area`, with each bounded direction replaced by the board's own extent.
    pub(crate) fn spanning(&self, mut area: Bounds) -> Bounds {
        if let Some(width) = self.width() {
            (area.x, area.width) = ((-i64::from(width / 2)).into(), width.into());
        }
        if let Some(height) = self.height() {
            (area.y, area.height) = ((-i64::from(height / 2)).into(), height.into());
        }
        area
    }

    pub(crate) fn shift(&self) -> [i64; 2] {
        self.shift.map(i64::from)
    }
}

impl FromStr for Topology {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let malformed = || RuleError::Board(text.to_owned());
        let unsupported = |what| Err(RuleError::unsupported(&format!(":{text}"), what));
        let edges = match text.bytes().next().map(|letter| letter.to_ascii_uppercase()) {
            Some(b'T') => Edges::Joined,
            Some(b'P') => Edges::Dead,
            Some(b'K') => return unsupported("Klein bottle boards"),
            Some(b'C') => return unsupported("cross-surface boards"),
            Some(b'S') => return unsupported("sphere boards"),
            _ => return Err(malformed()),
        };
        let side = |text: &str| -> Option<(u32, i32)> {
            let (length, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
            Some((length.parse().ok()?, if shift.is_empty() { 0 } else { shift.parse().ok()? }))
        };
        let (first, second) =
            text[1..].split_once(',').map_or((&text[1..], None), |(a, b)| (a, Some(b)));
        let (width, across) = side(first).ok_or_else(malformed)?;
        let (height, down) = second.map_or(Some((width, 0)), side).ok_or_else(malformed)?;
        let board = Self::new(width, height, edges);
        let may_shift = edges == Edges::Joined && board.bounds().is_some();
        match [across, down] {
            [0, 0] => Ok(board),
            shift @ ([0, _] | [_, 0]) if may_shift => Ok(Self { shift, ..board }),
            _ => Err(malformed()),
        }
    }
}

impl fmt::Display for Topology {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [width, height] = [0, 1].map(|axis| {
            let length = self.size[axis].map_or(0, NonZeroU32::get);
            match self.shift[axis] {
                0 => length.to_string(),
                shift => format!("{length}{shift:+}"),
            }
        });
        write!(f, "{}{width},{height}", if self.edges == Edges::Joined { 'T' } else { 'P' })
    }
}
