//! The shapes that have been seen to repeat, so that each is worked out only once.

use std::rc::Rc;

use hashbrown::HashMap;
use plansza_host::Budget;

use super::cycle::{Cycle, check_room};
use super::known_cycle::KnownCycle;
use super::orbit::Orbit;
use super::step::moved;
use crate::{Cell, Rule, RunError};

/// It only saves time: no answer depends on what it holds.
pub struct Catalogue {
    rule: Rule,
    entries: HashMap<Vec<Cell>, Rc<KnownCycle>>,
    /// In all the phases of all the entries.
    cells: usize,
}

impl Catalogue {
    pub fn new(rule: &Rule) -> Self {
        Self { rule: *rule, entries: HashMap::new(), cells: 0 }
    }

    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The number of cells that it holds.
    pub fn size(&self) -> usize {
        self.cells
    }

    /// The orbit of `cells` from `generation` on, if they come back within `most` generations.
    pub fn orbit(
        &mut self,
        cells: &[Cell],
        generation: i64,
        most: u64,
        budget: &Budget,
    ) -> Result<Option<Orbit>, RunError> {
        let Some(origin) = cells.first().map(|cell| cell.place()) else { return Ok(None) };
        let shape: Vec<Cell> = cells.iter().map(|&cell| moved(cell, -origin)).collect();
        if let Some(known) = self.entries.get(&shape) {
            let is_in_time = known.cycle.period() <= most;
            return Ok(is_in_time.then(|| Orbit::new(Rc::clone(known), origin, generation)));
        }

        let Some(cycle) = Cycle::of(&self.rule, &shape, most, budget)? else { return Ok(None) };
        self.cells += cycle.cells_in_all_phases();
        check_room(self.cells, budget)?;
        let known = Rc::new(KnownCycle::new(self.rule, cycle));
        self.entries.insert(shape, Rc::clone(&known));
        Ok(Some(Orbit::new(known, origin, generation)))
    }
}
