//! Places that may lie at any distance, and how circuits see them.

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use plansza_automata::{Bounds, Point};

/// A cell's place, or a step from one cell to another.
pub type BigPoint = Point<BigInt>;

/// A place as circuits count. They refuse any that is so far out that this would change it.
pub(crate) fn saturated(place: &BigPoint) -> Point {
    const FURTHEST: i64 = 1 << 60;
    let clamp = |number: BigInt| number.clamp((-FURTHEST).into(), FURTHEST.into());
    place.clone().map(|number| clamp(number).to_i64().unwrap_or(0))
}

/// The top left cell.
pub(crate) fn corner(area: &Bounds) -> BigPoint {
    Point::new(area.x.clone(), area.y.clone())
}

/// The width and the height.
pub(crate) fn size(area: &Bounds) -> BigPoint {
    Point::new(area.width.clone(), area.height.clone()).map(BigInt::from)
}

/// The cell in the middle, or just below and to the right of it.
pub(crate) fn middle(area: &Bounds) -> BigPoint {
    corner(area) + size(area).map(|length| length / 2)
}

/// The same area, moved by `step`.
pub(crate) fn moved(area: &Bounds, step: &BigPoint) -> Bounds {
    Bounds { x: &area.x + &step.x, y: &area.y + &step.y, ..area.clone() }
}
