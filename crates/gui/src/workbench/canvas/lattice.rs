//! Whether cells are squares or hexagons on the screen.
//!
//! A hexagonal rule is stored on squares, without the neighbours to the north-east and south-west.
//! Moving each row half a cell to the left of the one above makes the other six equally near. The
//! camera knows only squares, and this slants what it shows round the middle of the screen.

use plansza_automata::{Neighbourhood, Point, Rule};

/// The height of a row of hexagons that are one wide: half the square root of three.
const ROW: f64 = 0.866_025_403_784_438_6;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Lattice {
    #[default]
    Squares,
    Hexagons,
}

impl Lattice {
    pub fn of(rule: &Rule) -> Self {
        if rule.neighbourhood() == Neighbourhood::Hexagonal {
            Self::Hexagons
        } else {
            Self::Squares
        }
    }

    /// Where a step in the camera's pixels goes on the screen.
    pub fn slanted(self, step: Point<f64>) -> Point<f64> {
        match self {
            Self::Squares => step,
            Self::Hexagons => Point::new(step.x - step.y / 2.0, step.y * ROW),
        }
    }

    /// The step in the camera's pixels for one on the screen.
    pub fn upright(self, step: Point<f64>) -> Point<f64> {
        match self {
            Self::Squares => step,
            Self::Hexagons => Point::new(step.x + step.y / ROW / 2.0, step.y / ROW),
        }
    }

    /// The size of the camera's picture that covers a `screen`.
    pub fn covering(self, screen: Point<f64>) -> Point<f64> {
        self.upright(screen)
    }

    /// A size of the camera's picture that is all on the `screen`.
    pub fn within(self, screen: Point<f64>) -> Point<f64> {
        match self {
            Self::Squares => screen,
            Self::Hexagons => {
                let height = (screen.y / ROW).min(screen.x * 2.0 / 3.0);
                Point::new(screen.x - height / 2.0, height)
            }
        }
    }
}
