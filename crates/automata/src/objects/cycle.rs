//! Cells that come back as they were, perhaps moved.

use plansza_host::Budget;

use super::step::{moved, step};
use crate::{Cell, Point, Rule, RunError};

/// Every phase of a still life, an oscillator or a spaceship.
pub struct Cycle {
    /// From generation 0 up to the period, each in reading order.
    pub phases: Vec<Vec<Cell>>,
    /// How far it moves in one period.
    pub shift: Point,
}

impl Cycle {
    /// The cycle of `cells`, if they come back within `most` generations.
    pub fn of(
        rule: &Rule,
        cells: &[Cell],
        most: u64,
        budget: &Budget,
    ) -> Result<Option<Self>, RunError> {
        // Most searches that go on for long fail, so the phases are kept only on a second round.
        let mut later = cells.to_vec();
        let mut cells_in_all_phases = 0;
        for period in 1..=most {
            budget.report(None, format_args!("looking for an object's period"));
            budget.check()?;
            cells_in_all_phases += later.len();
            later = step(rule, &later);
            if later.is_empty() {
                break;
            }
            let Some(shift) = shift_between(cells, &later) else { continue };
            check_room(cells_in_all_phases, budget)?;
            let mut phases =
                vec![later.iter().map(|&cell| moved(cell, -shift)).collect::<Vec<_>>()];
            while (phases.len() as u64) < period {
                phases.push(step(rule, &phases[phases.len() - 1]));
            }
            return Ok(Some(Self { phases, shift }));
        }
        Ok(None)
    }

    pub fn period(&self) -> u64 {
        self.phases.len() as u64
    }

    pub fn is_spaceship(&self) -> bool {
        self.shift != Point::default()
    }

    pub fn cells_in_all_phases(&self) -> usize {
        self.phases.iter().map(Vec::len).sum()
    }
}

/// Fails if so many cells could not be taken apart within the budget's memory.
pub fn check_room(cells: usize, budget: &Budget) -> Result<(), RunError> {
    /// For a cell in several lists, each with room to grow, and for its group.
    const BYTES_A_CELL: u64 = 256;
    /// Any cap has room for this many, and to ask for it takes longer than a small object does.
    const FEW: usize = 256;
    if cells > FEW && (cells as u64).saturating_mul(BYTES_A_CELL) > budget.memory() {
        return Err(RunError::CensusTooLarge { cap: budget.memory() });
    }
    Ok(())
}

/// The step that takes `earlier` exactly onto `later`, if there is one. Both are in reading order.
pub fn shift_between(earlier: &[Cell], later: &[Cell]) -> Option<Point> {
    let shift = later.first()?.place() - earlier.first()?.place();
    let arrivals = earlier.iter().map(|cell| moved(*cell, shift));
    (earlier.len() == later.len() && arrivals.eq(later.iter().copied())).then_some(shift)
}
