//! The spaceships that a pattern has sent off.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use plansza_host::Budget;

use super::{Catalogue, Listing, Orbit, Tracing, can_be_traced};
use crate::{Cells, Pattern, Point, RunError};

/// A ship has to fly undisturbed for its period within so many generations.
const TRACING: u64 = 32;

pub struct Escaped {
    ships: Vec<Orbit>,
    /// What their generations and places are counted from.
    generation: BigUint,
    corner: Point<BigInt>,
}

impl Escaped {
    /// Those that fly free in `pattern`, unless its rule or its board hides that.
    pub fn from(pattern: &Pattern, budget: &Budget) -> Result<Option<Self>, RunError> {
        let rule = pattern.rule();
        if !can_be_traced(rule) {
            return Ok(None);
        }
        let Listing { cells, corner } = Listing::of(pattern, budget)?;
        let parts =
            Tracing::new(rule, &cells, budget)?.parts_at(TRACING, &mut Catalogue::new(rule))?;
        let orbits = parts.free.into_iter().map(|free| free.orbit);
        let ships = orbits.filter(|orbit| orbit.cycle().is_spaceship()).collect();
        Ok(Some(Self { ships, generation: pattern.generation.clone(), corner }))
    }

    /// The other cells of that pattern, or of an `earlier` generation of it.
    pub fn rest_of(&self, earlier: &Pattern) -> Cells {
        let age = BigInt::from(earlier.generation.clone()) - BigInt::from(self.generation.clone());
        let Some(age) = age.to_i64().filter(|age| age.abs() < 1 << 48) else {
            return earlier.cells().clone();
        };

        // A ship that has not been made yet would lie where the cells are not all there.
        let cells = earlier.cells().clone().translated(-&self.corner.x, -&self.corner.y);
        let is_there = |ship: &&Orbit| {
            ship.cells_at(age).all(|cell| cells.state(cell.x, cell.y) == cell.state)
        };
        let ships: Cells =
            self.ships.iter().filter(is_there).flat_map(|ship| ship.cells_at(age)).collect();
        cells.without(&ships).translated(self.corner.x.clone(), self.corner.y.clone())
    }
}
