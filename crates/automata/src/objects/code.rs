//! The one apgcode that stands for an object in every phase and orientation.

use crate::{Cell, Point, Rule, apgcode};

/// A larger object has no apgcode.
pub const LONGEST_SIDE: i64 = 1024;

/// Whether Catagolue has codes for the objects of a rule.
pub fn has_codes(rule: &Rule) -> bool {
    apgcode::has_layers_for(rule) && rule.has_square_symmetry() && !rule.fills_the_void()
}

/// What follows the prefix: the shortest code of any phase in any orientation, and of those the
/// first in ASCII order.
pub fn smallest_code(
    rule: &Rule,
    phases: impl IntoIterator<Item = impl AsRef<[Cell]>>,
) -> Option<String> {
    let mut best: Option<String> = None;
    for cells in phases {
        for orientation in 0..8 {
            let code = code_of(rule, cells.as_ref(), orientation)?;
            if best.as_ref().is_none_or(|best| (code.len(), &code) < (best.len(), best)) {
                best = Some(code);
            }
        }
    }
    best
}

/// The code of `cells` in one of their eight orientations, unless they are too large for one.
fn code_of(rule: &Rule, cells: &[Cell], orientation: u8) -> Option<String> {
    // Bit 2 exchanges the axes; then bits 0 and 1 reverse one each.
    let sign = |bit: u8| if orientation >> bit & 1 == 0 { 1 } else { -1 };
    let oriented = |cell: &Cell| {
        let place = if orientation & 4 == 0 { cell.place() } else { Point::new(cell.y, cell.x) };
        Cell::at(Point::new(place.x * sign(0), place.y * sign(1)), cell.state)
    };
    let mut cells: Vec<Cell> = cells.iter().map(oriented).collect();
    let left = cells.iter().map(|cell| cell.x).min()?;
    let top = cells.iter().map(|cell| cell.y).min()?;
    for cell in &mut cells {
        cell.x -= left;
        cell.y -= top;
    }
    let fits = cells.iter().all(|cell| cell.x.max(cell.y) < LONGEST_SIDE);
    fits.then(|| apgcode::encode(&cells, rule.states()))
}
