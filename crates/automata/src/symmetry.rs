//! The ways in which cells on a square grid can look the same when turned or mirrored.

use std::fmt;
use std::str::FromStr;

use crate::Cells;

/// A kind of symmetry, as Catagolue names it.
///
/// `C` counts the turns that change nothing, and `D` the turns and mirror images. `+` is for mirrors
/// along the axes, and `x` for diagonal ones. The last digit is how many cells meet at the centre.
///
/// ```
/// use plansza_automata::{Pattern, Symmetry};
///
/// let pulsar = Pattern::classic("pulsar").unwrap();
/// assert_eq!(Symmetry::of(pulsar.cells()), "D8_1".parse()?);
/// # Ok::<(), plansza_automata::UnknownSymmetry>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symmetry {
    pub(crate) kind: Kind,
    /// 1, 2 or 4; it is 1 where there is only one case.
    pub(crate) centre: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    None,
    HalfTurn,
    QuarterTurn,
    Mirror,
    DiagonalMirror,
    TwoMirrors,
    TwoDiagonalMirrors,
    Full,
}

impl Symmetry {
    /// All sixteen.
    pub const ALL: &[Self] = &[
        Self::new(Kind::None, 1),
        Self::new(Kind::HalfTurn, 1),
        Self::new(Kind::HalfTurn, 2),
        Self::new(Kind::HalfTurn, 4),
        Self::new(Kind::QuarterTurn, 1),
        Self::new(Kind::QuarterTurn, 4),
        Self::new(Kind::Mirror, 1),
        Self::new(Kind::Mirror, 2),
        Self::new(Kind::DiagonalMirror, 1),
        Self::new(Kind::TwoMirrors, 1),
        Self::new(Kind::TwoMirrors, 2),
        Self::new(Kind::TwoMirrors, 4),
        Self::new(Kind::TwoDiagonalMirrors, 1),
        Self::new(Kind::TwoDiagonalMirrors, 4),
        Self::new(Kind::Full, 1),
        Self::new(Kind::Full, 4),
    ];

    const fn new(kind: Kind, centre: u8) -> Self {
        Self { kind, centre }
    }

    /// The fullest symmetry that `cells` have.
    pub fn of(cells: &Cells) -> Self {
        let Some(bounds) = cells.bounds() else { return Self::default() };
        let [columns, rows] = [bounds.width, bounds.height].map(|side| 2 - u8::from(side.bit(0)));
        let upright = cells.clone().at_the_origin();
        let is_same: Vec<bool> = orientations(cells).map(|image| image == upright).collect();
        let [_, quarter, half, _, across, diagonal, down, other_diagonal] = is_same[..] else {
            unreachable!("there are eight orientations")
        };
        let has_diagonal = diagonal || other_diagonal;
        match () {
            () if across && has_diagonal => Self::new(Kind::Full, columns * rows),
            () if across && down => Self::new(Kind::TwoMirrors, columns * rows),
            () if half && has_diagonal => Self::new(Kind::TwoDiagonalMirrors, columns * rows),
            () if quarter => Self::new(Kind::QuarterTurn, columns * rows),
            () if half => Self::new(Kind::HalfTurn, columns * rows),
            () if across => Self::new(Kind::Mirror, columns),
            () if down => Self::new(Kind::Mirror, rows),
            () if has_diagonal => Self::new(Kind::DiagonalMirror, 1),
            () => Self::default(),
        }
    }
}

/// The cells after 0 to 3 quarter turns, and then their mirror image likewise. Each has the corner of
/// its bounds at (0, 0).
pub(crate) fn orientations(cells: &Cells) -> impl Iterator<Item = Cells> {
    let turns = |start: Cells| std::iter::successors(Some(start), |it| Some(it.turned())).take(4);
    turns(cells.clone()).chain(turns(cells.mirrored())).map(Cells::at_the_origin)
}

/// `C1`, which is no symmetry.
impl Default for Symmetry {
    fn default() -> Self {
        Self::new(Kind::None, 1)
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let centre = self.centre;
        match self.kind {
            Kind::None => write!(f, "C1"),
            Kind::HalfTurn => write!(f, "C2_{centre}"),
            Kind::QuarterTurn => write!(f, "C4_{centre}"),
            Kind::Mirror => write!(f, "D2_+{centre}"),
            Kind::DiagonalMirror => write!(f, "D2_x"),
            Kind::TwoMirrors => write!(f, "D4_+{centre}"),
            Kind::TwoDiagonalMirrors => write!(f, "D4_x{centre}"),
            Kind::Full => write!(f, "D8_{centre}"),
        }
    }
}

/// A name that is no symmetry's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected one of {}", Symmetry::ALL.iter().map(Symmetry::to_string).collect::<Vec<_>>().join(", "))]
#[non_exhaustive]
pub struct UnknownSymmetry;

impl FromStr for Symmetry {
    type Err = UnknownSymmetry;

    fn from_str(name: &str) -> Result<Self, UnknownSymmetry> {
        let named = |symmetry: &&Self| symmetry.to_string().eq_ignore_ascii_case(name.trim());
        Self::ALL.iter().find(named).copied().ok_or(UnknownSymmetry)
    }
}
