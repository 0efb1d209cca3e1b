//! One soup on its way: the cells on the dish, and the ships that have been lifted off it.

use super::dish::Dish;
use super::panels::{Full, STEP};
use super::shape::Shape;
use super::traffic::Traffic;
use crate::Cell;
use crate::objects::{Ash, Catalogue, step};

/// The generations between two looks for ships that can be lifted.
pub const LOOK_EVERY: u64 = 16;

#[derive(Clone)]
pub struct Course {
    pub dish: Dish,
    pub traffic: Traffic,
}

impl Course {
    pub fn new(dish: Dish) -> Self {
        Self { dish, traffic: Traffic::default() }
    }

    /// Starts again from `soup`.
    pub fn start(&mut self, soup: &Shape) -> Result<(), Full> {
        self.traffic.clear();
        self.dish.fill(soup)
    }

    pub fn generation(&self) -> u64 {
        self.dish.generation
    }

    /// Goes on for a [`STEP`] of generations.
    #[inline]
    pub fn step(&mut self, catalogue: &mut Catalogue) -> Result<(), Full> {
        self.traffic.step(&mut self.dish)?;
        if self.generation().is_multiple_of(LOOK_EVERY) {
            self.traffic.lift(&mut self.dish, catalogue)?;
        }
        Ok(())
    }

    /// Goes on for as many steps as do not pass `generation`.
    fn approach(&mut self, generation: u64, catalogue: &mut Catalogue) -> Result<(), Full> {
        while self.generation() + u64::from(STEP) <= generation {
            self.step(catalogue)?;
        }
        Ok(())
    }

    pub fn population(&self) -> u64 {
        self.dish.population() + self.traffic.population()
    }

    /// In reading order.
    pub fn cells(&self) -> Vec<Cell> {
        let generation = self.generation() as i64;
        let mut cells = self.dish.cells();
        cells.extend(self.traffic.orbits().flat_map(|orbit| orbit.cells_at(generation)));
        cells.sort_unstable();
        cells
    }

    /// Runs `soup` again, to find the first generation at which it is only the `ash` that has been
    /// found in the cells as they are now. It may give nothing if that is before `notable`.
    pub fn lifespan(
        &mut self,
        soup: &Shape,
        ash: &Ash,
        notable: u64,
        catalogue: &mut Catalogue,
    ) -> Result<Option<u64>, Full> {
        let found_at = self.generation();
        let mut settled_by = found_at + ash.settled_by;
        if settled_by < notable {
            return Ok(None);
        }
        let ash_at = |generation: u64| ash.cells_at(generation as i64 - found_at as i64);
        let is_ash = |course: &Self| course.cells() == ash_at(course.generation());
        self.start(soup)?;
        self.approach(notable.saturating_sub(1), catalogue)?;
        if is_ash(self) {
            return Ok((notable == 0).then_some(0));
        }

        // Halve the way, in whole steps.
        while settled_by - self.generation() >= 2 * u64::from(STEP) {
            let mut middle = self.clone();
            middle.approach(self.generation().midpoint(settled_by), catalogue)?;
            match is_ash(&middle) {
                true => settled_by = middle.generation(),
                false => *self = middle,
            }
        }

        // Go the rest of it one generation at a time.
        let mut cells = self.cells();
        for generation in self.generation() + 1..settled_by {
            cells = step(catalogue.rule(), &cells);
            if cells == ash_at(generation) {
                return Ok(Some(generation));
            }
        }
        Ok(Some(settled_by))
    }
}
