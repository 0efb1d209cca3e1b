//! Catagolue's soups.
//!
//! The SHA-256 of the seed and the soup's number, in decimal, is a square of 16 x 16 cells: two bytes
//! a row, with the lowest bit of the second leftmost. A symmetric soup is that square and its
//! images, which share a row or a column where the centre lies on one.

use std::io::Write;

use sha2::{Digest, Sha256};

use super::shape::Shape;
use crate::symmetry::Kind;
use crate::{Cells, Pattern, Point, Rule, Symmetry, Topology};

const SIDE: usize = 16;

type Square = [u16; SIDE];

/// A series of random starts, numbered from 0. They are those that apgsearch makes of the same seed.
///
/// ```
/// use plansza_automata::{Soups, Symmetry};
///
/// let mut soups = Soups::new("k_abc");
/// soups.symmetry = "D8_1".parse()?;
/// assert_eq!(Symmetry::of(soups.pattern(7).cells()), soups.symmetry);
/// # Ok::<(), plansza_automata::UnknownSymmetry>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Soups {
    /// Any text. apgsearch calls it the root.
    pub seed: String,
    /// `C1` by default, which is none.
    pub symmetry: Symmetry,
    /// Life by default.
    pub rule: Rule,
}

impl Soups {
    /// The soups of Life without symmetry that a `seed` gives.
    pub fn new(seed: impl Into<String>) -> Self {
        Self { seed: seed.into(), symmetry: Symmetry::default(), rule: Rule::life() }
    }

    /// The soup of that number, from (0, 0) on the plane.
    pub fn pattern(&self, index: u64) -> Pattern {
        let cells: Cells = self.shape(index).cells(Point::default()).collect();
        let rule = self.rule.on(Topology::PLANE);
        let mut pattern = Pattern::new(rule, cells).expect("every rule has state 1");
        pattern.name = Some(format!("{}{index}", self.seed));
        pattern.comments.push(format!(
            "Soup {index} of the seed {}, with symmetry {}",
            self.seed, self.symmetry
        ));
        pattern
    }

    pub(super) fn shape(&self, index: u64) -> Shape {
        let Symmetry { kind, centre } = self.symmetry;
        let hashed = self.hashed(index);
        let transposed = || transposed(&hashed);

        // The square itself, and the one whose mirror images lie above it and beside it.
        let square = match kind {
            Kind::DiagonalMirror | Kind::TwoDiagonalMirrors | Kind::Full => {
                joined(&hashed, &transposed())
            }
            // apgsearch has always turned these, but for seeds of one of its versions.
            Kind::HalfTurn if centre == 2 && !self.seed.starts_with("l_") => transposed(),
            _ => hashed,
        };
        let mirrored = match kind {
            Kind::QuarterTurn => transposed(),
            Kind::TwoDiagonalMirrors => joined(&transposed(), &hashed),
            _ => square,
        };

        // The square lies at the bottom left of 32 x 32 cells.
        let has_four =
            !matches!(kind, Kind::None | Kind::DiagonalMirror | Kind::Mirror | Kind::HalfTurn);
        let shares_row = if kind == Kind::Mirror { centre == 1 } else { centre < 4 };
        let shares_column = centre == 1;
        let reversed =
            |row: u16| u64::from(row.reverse_bits()) << (SIDE - usize::from(shares_column));
        let mut rows = [0; 2 * SIDE];
        for y in 0..SIDE {
            let below = SIDE + y;
            let above = SIDE - 1 - y + usize::from(shares_row);
            rows[below] |= u64::from(square[y]);
            if has_four || kind == Kind::HalfTurn {
                rows[above] |= reversed(square[y]);
            }
            if has_four || kind == Kind::Mirror {
                rows[above] |= u64::from(mirrored[y]);
            }
            if has_four {
                rows[below] |= reversed(mirrored[y]);
            }
        }
        Shape::trimmed(&rows)
    }

    fn hashed(&self, index: u64) -> Square {
        let mut text = Vec::with_capacity(self.seed.len() + 20);
        write!(text, "{}{index}", self.seed).expect("a vector takes any bytes");
        let digest = Sha256::digest(text);
        std::array::from_fn(|y| u16::from_be_bytes([digest[2 * y], digest[2 * y + 1]]))
    }
}

/// Mirrored in the diagonal from the top right to the bottom left.
fn transposed(square: &Square) -> Square {
    std::array::from_fn(|y| {
        square.iter().fold(0, |bits, row| bits << 1 | row >> (SIDE - 1 - y) & 1)
    })
}

/// The cells of `upper` on that diagonal and above it, and those of `lower` below it.
fn joined(upper: &Square, lower: &Square) -> Square {
    std::array::from_fn(|y| upper[y] & u16::MAX >> y | lower[y] & !(u16::MAX >> y))
}
