//! Running a piece by itself, a generation forward or back.
//!
//! A generation has many predecessors or none. But what repeats has one that people mean: its last
//! phase, moved back by the way that it goes in a period. So each separate object is taken back like
//! that, and the result is tried.

use std::collections::HashMap;
use std::time::Duration;

use plansza_automata::{
    Budget, Cell, Cells, IdentifyOptions, Identity, Pattern, Point, RunOptions, Universe, identify,
};

use crate::{Failure, Piece};

/// How long an object is watched for its period.
const LONGEST_PERIOD: u64 = 4096;
const LONGEST_WATCH: Duration = Duration::from_millis(500);
/// Cells that are no further apart than this can have a neighbour in common.
const REACH: i64 = 2;
const MOST_SEPARATED_CELLS: usize = 20_000;

/// Which way in time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phasing {
    Advance,
    Rewind,
}

impl Piece {
    /// One generation later or earlier, on an empty plane. Its area grows to hold it, and the marks
    /// of a rule that has them stay where they are.
    pub fn phased(&self, phasing: Phasing, budget: &Budget) -> Result<Self, Failure> {
        let rule = self.pattern().rule();
        let mut live = self.pattern().clone();
        live.set_rule(rule.unmarked())?;
        let mut cells = match phasing {
            Phasing::Advance => later(&live, 1, budget)?,
            Phasing::Rewind => earlier(&live, budget)?,
        };
        if rule.has_marks() {
            cells = crate::marks::left_behind(self.pattern().cells()).under(&cells);
        }
        let area = cells.bounds().map_or(self.area.clone(), |bounds| bounds.union(&self.area));
        Ok(Self::new(rule, cells, area, Vec::new()))
    }

    /// With an area that just holds its cells, if it has any.
    #[must_use]
    pub fn shrunk(&self) -> Self {
        let area = self.pattern().cells().bounds().unwrap_or_else(|| self.area.clone());
        Self { area, ..self.clone() }
    }
}

fn later(pattern: &Pattern, generations: u64, budget: &Budget) -> Result<Cells, Failure> {
    let mut universe = Universe::new(pattern.clone(), &RunOptions::from(budget.clone()))?;
    universe.advance(generations)?;
    Ok(universe.cells().clone())
}

fn earlier(pattern: &Pattern, budget: &Budget) -> Result<Cells, Failure> {
    let by_objects = || -> Result<Option<Cells>, Failure> {
        let mut all = Cells::default();
        for object in separate_objects(pattern.cells()).into_iter().flatten() {
            let Some(cells) = last_phase(&pattern.with_cells(object), budget)? else {
                return Ok(None);
            };
            all = all.under(&cells);
        }
        let leads_here = later(&pattern.with_cells(all.clone()), 1, budget)? == *pattern.cells();
        Ok(leads_here.then_some(all))
    };
    let found = match by_objects()? {
        Some(cells) => Some(cells),
        None => last_phase(pattern, budget)?,
    };
    found.ok_or_else(|| {
        Failure::new(
            "only spaceships, oscillators and still lifes that do not touch can be rewound",
        )
    })
}

/// The generation before, if the pattern repeats.
fn last_phase(pattern: &Pattern, budget: &Budget) -> Result<Option<Cells>, Failure> {
    let mut options = IdentifyOptions::default();
    options.generations = LONGEST_PERIOD;
    options.time = Some(LONGEST_WATCH);
    options.run.budget = budget.clone();
    let Identity::Periodic(object) = identify(pattern, &options)? else { return Ok(None) };
    Ok(Some(later(pattern, object.period - 1, budget)?.translated(-object.dx, -object.dy)))
}

/// The groups of cells that are out of each other's reach. `None` if there are too many cells.
fn separate_objects(cells: &Cells) -> Option<Vec<Cells>> {
    let listed = cells.list(MOST_SEPARATED_CELLS)?;
    let mut ungrouped: HashMap<Point, Cell> =
        listed.iter().map(|&cell| (cell.place(), cell)).collect();
    let mut objects = Vec::new();
    for first in listed {
        let mut group: Vec<Cell> = ungrouped.remove(&first.place()).into_iter().collect();
        let mut visited = 0;
        while let Some(&cell) = group.get(visited) {
            let steps =
                (-REACH..=REACH).flat_map(|y| (-REACH..=REACH).map(move |x| Point::new(x, y)));
            group.extend(steps.filter_map(|step| ungrouped.remove(&(cell.place() + step))));
            visited += 1;
        }
        objects.extend((!group.is_empty()).then(|| group.into_iter().collect()));
    }
    Some(objects)
}
