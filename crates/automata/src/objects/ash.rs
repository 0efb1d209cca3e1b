//! What a pattern settles into: objects that repeat and never meet.

use std::collections::BTreeMap;

use num_integer::Integer;
use plansza_host::Budget;

use super::Object;
use super::catalogue::Catalogue;
use super::orbit::{Encounter, Orbit};
use super::tracing::{Free, Tracing};
use crate::{Cell, Point, RunError};

/// Long enough to trace still lifes and oscillators of period 2.
const SHORTEST_TRACING: u64 = 4;

/// Generations are counted from the cells that it was found in.
pub struct Ash {
    orbits: Vec<Orbit>,
    /// A generation by which those cells have become this ash.
    pub settled_by: u64,
}

impl Ash {
    /// What `cells` settle into, if tracing them for up to `most` generations shows that.
    pub fn of(
        cells: &[Cell],
        most: u64,
        catalogue: &mut Catalogue,
        budget: &Budget,
    ) -> Result<Option<Self>, RunError> {
        let mut tracing = Tracing::new(catalogue.rule(), cells, budget)?;
        let mut span = SHORTEST_TRACING;
        loop {
            let parts = tracing.parts_at(span, catalogue)?;
            let doubt = if parts.busy.is_empty() { doubt(&parts.free, budget)? } else { Some(0) };
            let Some(until) = doubt else {
                let orbits = parts.free.into_iter().map(|free| free.orbit).collect();
                return Ok(Some(Self { orbits, settled_by: span }));
            };
            if span >= most || until >= most {
                return Ok(None);
            }
            span = most.min(2 * span);
        }
    }

    /// Where the objects are, or would have been, at a generation.
    pub fn cells_at(&self, generation: i64) -> Vec<Cell> {
        let mut cells: Vec<Cell> =
            self.orbits.iter().flat_map(|orbit| orbit.cells_at(generation)).collect();
        cells.sort_unstable();
        cells
    }

    /// The least common multiple of the objects' periods, or `u64::MAX` if it is past that.
    pub fn period(&self) -> u64 {
        self.orbits.iter().map(|orbit| orbit.cycle().period()).fold(1, common_period)
    }

    /// How far all the objects move in one [`period`](Self::period), if they keep together.
    pub fn shift(&self) -> Option<Point> {
        let period = i64::try_from(self.period()).ok()?;
        let mut shifts = self.orbits.iter().map(|orbit| {
            let cycle = orbit.cycle();
            cycle.shift.map(|shift| shift * (period / cycle.period() as i64))
        });
        let first = shifts.next()?;
        shifts.all(|shift| shift == first).then_some(first)
    }

    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.orbits.iter().flat_map(|orbit| orbit.known.objects())
    }
}

/// Each kind of object and how many there are, commonest first.
pub fn count_objects<'a>(objects: impl Iterator<Item = &'a Object>) -> Vec<(Object, usize)> {
    let mut counts: BTreeMap<&Object, usize> = BTreeMap::new();
    for object in objects {
        *counts.entry(object).or_default() += 1;
    }
    let mut census: Vec<(Object, usize)> =
        counts.into_iter().map(|(object, count)| (object.clone(), count)).collect();
    census.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    census
}

fn common_period(one: u64, other: u64) -> u64 {
    (one / one.gcd(&other)).saturating_mul(other)
}

/// If some of the `groups` may yet affect each other, a generation before which tracing cannot tell.
fn doubt(groups: &[Free], budget: &Budget) -> Result<Option<u64>, RunError> {
    // What stays in place with a period up to 2 has been seen beside the like in all its phases.
    let is_plain = |group: &Free| {
        let cycle = group.orbit.cycle();
        cycle.period() <= 2 && !cycle.is_spaceship() && group.calm >= 2
    };
    for group in groups.iter().filter(|group| !is_plain(group)) {
        budget.report(None, format_args!("looking for collisions"));
        budget.check()?;
        let mut period = 1;
        let mut calm = u64::MAX;
        for other in groups {
            match group.orbit.encounter(&other.orbit) {
                Encounter::Never => {}
                Encounter::At(generation) => return Ok(Some(generation.unsigned_abs())),
                Encounter::SideBySide => {
                    period = common_period(period, other.orbit.cycle().period());
                    calm = calm.min(other.calm);
                }
            }
        }

        // Neighbours have to have been seen together in every combination of their phases.
        if period > calm {
            return Ok(Some(period));
        }
    }
    Ok(None)
}
