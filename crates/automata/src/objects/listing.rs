//! A pattern's cells as a list, wherever on the plane they lie.

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use plansza_host::Budget;

use super::cycle::check_room;
use crate::{Cell, Cells, Pattern, Point, RunError};

/// The tracks of orbits are floats, which place cells to well within one up to this distance.
const WIDEST: i64 = 1 << 40;

pub struct Listing {
    /// In reading order, and counted from `corner`.
    pub cells: Vec<Cell>,
    pub corner: Point<BigInt>,
}

impl Listing {
    /// It fails if the cells are too many for the budget, or too far apart.
    pub fn of(pattern: &Pattern, budget: &Budget) -> Result<Self, RunError> {
        Self::of_cells(pattern.cells(), budget)
    }

    pub fn of_cells(cells: &Cells, budget: &Budget) -> Result<Self, RunError> {
        let Some(bounds) = cells.bounds() else {
            return Ok(Self { cells: Vec::new(), corner: Point::default() });
        };
        check_room(cells.population().to_usize().unwrap_or(usize::MAX), budget)?;
        let is_narrow = bounds.small_size().is_some_and(|size| size.x.max(size.y) <= WIDEST);
        let listed = is_narrow.then(|| cells.clone().at_the_origin().list(usize::MAX)).flatten();
        Ok(Self { cells: listed.ok_or(RunError::TooFarApart)?, corner: bounds.corner() })
    }

    /// The cells of another generation, counted from the same corner, unless there are over `most`.
    pub fn cells_of(&self, pattern: &Pattern, most: usize) -> Option<Vec<Cell>> {
        pattern.cells().clone().translated(-&self.corner.x, -&self.corner.y).list(most)
    }
}
