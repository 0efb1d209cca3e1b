//! The shapes that have been seen to repeat, so that each is worked out only once.

use std::cell::OnceCell;
use std::rc::Rc;

use hashbrown::HashMap;
use plansza_host::Budget;

use super::Object;
use super::cycle::{Cycle, check_room};
use super::orbit::{Orbit, Track};
use super::separation::separate;
use super::step::moved;
use crate::{Cell, Point, Rule, RunError};

/// A cycle whose first cell starts at the origin, and what is known of it.
pub struct KnownCycle {
    rule: Rule,
    pub cycle: Cycle,
    pub(super) tracks: Point<Track>,
    objects: OnceCell<Vec<Object>>,
}

impl KnownCycle {
    /// The objects that it consists of. A spaceship is given as heading right, or right and down,
    /// so that those of a kind are equal.
    pub fn objects(&self) -> &[Object] {
        let as_object = |part: &Cycle| {
            let distance = part.shift.map(i64::abs);
            let heading = Point::new(distance.x.max(distance.y), distance.x.min(distance.y));
            Object::new(&self.rule, &part.phases, part.period(), heading)
        };
        self.objects.get_or_init(|| match separate(&self.rule, &self.cycle) {
            Some(parts) => parts.iter().map(as_object).collect(),
            None => vec![as_object(&self.cycle)],
        })
    }
}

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
        let tracks = Point::from_fn(|axis| Track::along(axis, &cycle));
        let known =
            Rc::new(KnownCycle { rule: self.rule, cycle, tracks, objects: OnceCell::new() });
        self.entries.insert(shape, Rc::clone(&known));
        Ok(Some(Orbit::new(known, origin, generation)))
    }
}
