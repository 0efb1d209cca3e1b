//! Spaceships that have been lifted off the dish.
//!
//! A glider keeps several bands awake for as long as it flies, and would never let the dish fall asleep.
//! So a ship that is alone is taken off, and moved by arithmetic. Before each step it is put back if
//! any cell could reach it within that step, and no ship is lifted that would meet another. The
//! soup's course is therefore exactly what it would be with all of them on the dish.

use plansza_host::Budget;

use super::dish::{Dish, Moment};
use super::panels::{self, Full};
use super::shape::{Area, Shape};
use crate::objects::{Catalogue, Encounter, Orbit};
use crate::{Axis, Cell, Point};

const STEP: i64 = panels::STEP as i64;
/// A cell that lies further than this from a ship's way cannot affect it within a step: its influence
/// spreads by one cell in each generation but the last, and then has to come within two.
const CLEARANCE: i64 = STEP + 1;
/// A ship is lifted only with so much room round it, so that it is not put back at once.
const ROOM: i64 = CLEARANCE + 4;
/// The longest side of what is taken for a ship, or for several that fly together.
const LARGEST: i64 = 24;

/// One spaceship, or several side by side, whose period divides a step.
#[derive(Clone)]
struct Ship {
    orbit: Orbit,
    shape: Shape,
    corner: Point,
    /// How far it moves in a step.
    stride: Point,
    /// What has to be empty for the coming step.
    way: Area,
}

impl Ship {
    /// Whether it would pass all that the dish holds at either moment.
    fn has_a_clear_way(&self, dish: &Dish) -> bool {
        /// The steps that are looked at together.
        const STEPS: i64 = 6;
        let reach = dish.panels.reach();
        let has_left_along = |way: Area, axis: Axis| {
            let is_beyond = self.stride[axis] >= 0 && way.start[axis] >= reach.end[axis];
            let is_before = self.stride[axis] <= 0 && way.end[axis] <= reach.start[axis];
            is_beyond || is_before
        };
        let mut way = self.way.union(self.way.moved(self.stride.map(|step| step * (STEPS - 1))));
        while !Axis::BOTH.into_iter().any(|axis| has_left_along(way, axis)) {
            if dish.has_cells_in(Moment::Now, way) || dish.has_cells_in(Moment::LastStep, way) {
                return false;
            }
            way = way.moved(self.stride.map(|step| step * STEPS));
        }
        true
    }
}

#[derive(Clone, Default)]
pub struct Traffic {
    ships: Vec<Ship>,
    /// The places at which a ship is looked for. It is kept for its memory.
    suspects: Vec<Area>,
}

impl Traffic {
    pub fn clear(&mut self) {
        self.ships.clear();
    }

    pub fn orbits(&self) -> impl Iterator<Item = &Orbit> {
        self.ships.iter().map(|ship| &ship.orbit)
    }

    pub fn population(&self) -> u64 {
        self.ships.iter().map(|ship| ship.shape.population()).sum()
    }

    /// One step of the dish, and of the ships with it.
    pub fn step(&mut self, dish: &mut Dish) -> Result<(), Full> {
        let mut index = 0;
        while let Some(ship) = self.ships.get_mut(index) {
            if ship.way.overlaps(dish.panels.reach()) && dish.has_cells_in(Moment::Now, ship.way) {
                dish.toggle(&ship.shape, ship.corner)?;
                self.ships.swap_remove(index);
            } else {
                ship.corner = ship.corner + ship.stride;
                ship.way = ship.way.moved(ship.stride);
                index += 1;
            }
        }
        dish.step(panels::STEP)
    }

    /// Whether no ship will ever be put back on a dish that is asleep.
    pub fn has_left(&self, dish: &Dish) -> bool {
        self.ships.iter().all(|ship| ship.has_a_clear_way(dish))
    }

    /// Lifts the ships that lie alone where the last step changed little.
    pub fn lift(&mut self, dish: &mut Dish, catalogue: &mut Catalogue) -> Result<(), Full> {
        // Most small changes are chaos, so the rare large ships are looked for only now and then.
        const GLIDER: Point = Point::new(6, 16);
        const LOOK_WIDELY_EVERY: u64 = 128;
        let largest = match dish.generation % LOOK_WIDELY_EVERY {
            0 => Point::new(LARGEST, LARGEST),
            _ => GLIDER,
        };
        self.suspects.clear();
        dish.panels.for_each_change(|area| {
            if area.size().x <= largest.x && area.size().y <= largest.y {
                self.suspects.push(area);
            }
        });
        for &suspect in &self.suspects {
            let Some(ship) = ship_at(dish, suspect, catalogue) else { continue };
            if self.orbits().all(|other| ship.orbit.encounter(other) == Encounter::Never) {
                dish.toggle(&ship.shape, ship.corner)?;
                self.ships.push(ship);
            }
        }
        Ok(())
    }
}

fn ship_at(dish: &Dish, suspect: Area, catalogue: &mut Catalogue) -> Option<Ship> {
    // Take in whatever lies near, and then ask for room round all of it.
    let mut area = dish.extent(Moment::Now, suspect)?;
    loop {
        let wider = dish.extent(Moment::Now, area.grown(ROOM))?;
        if wider.longer_side() > LARGEST {
            return None;
        } else if wider == area {
            break;
        }
        area = wider;
    }

    // A step ago it has to have been the same, somewhere else.
    let before = dish.extent(Moment::LastStep, area.grown(STEP))?;
    if before == area || before.size() != area.size() {
        return None;
    }
    let shape = dish.cut(Moment::Now, area);
    if shape != dish.cut(Moment::LastStep, before) {
        return None;
    }

    // That is the sign. The proof is that it does so by itself.
    let cells: Vec<Cell> = shape.cells(area.start).collect();
    let now = dish.generation as i64;
    let orbit = catalogue.orbit(&cells, now, panels::STEP.into(), &Budget::default()).ok()??;
    let cycle = orbit.cycle();
    let period = cycle.period() as i64;
    if STEP % period != 0 || !cycle.is_spaceship() {
        return None;
    }
    let stride = cycle.shift.map(|shift| shift * STEP / period);
    let passed = (now..now + STEP).flat_map(|generation| orbit.cells_at(generation));
    let way = passed.map(|cell| Area::at(cell.place(), Point::new(1, 1))).fold(area, Area::union);
    Some(Ship { orbit, shape, corner: area.start, stride, way: way.grown(CLEARANCE) })
}
