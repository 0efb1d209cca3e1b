//! The path of something that repeats, and whether two such paths cross.

use std::rc::Rc;

use super::cycle::Cycle;
use super::known_cycle::KnownCycle;
use super::step::moved;
use super::track::{Interval, REACH, Track};
use crate::{Axis, Cell, Point};

/// A still life, an oscillator or a spaceship, at its place in every generation.
#[derive(Clone)]
pub struct Orbit {
    pub known: Rc<KnownCycle>,
    /// Where its first cell lies at generation `since`, when it is in its first phase.
    origin: Point,
    since: i64,
    tracks: Point<Track>,
}

/// What two orbits have to do with each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encounter {
    /// They never come within reach.
    Never,
    /// They have one velocity, and may be within reach for ever.
    SideBySide,
    /// They first come within reach at this generation.
    At(i64),
}

/// The cells of a phase, and how far they lie from where it has them.
struct Placed<'a> {
    cells: &'a [Cell],
    offset: Point,
}

impl Placed<'_> {
    fn has_cell_near(&self, place: Point) -> bool {
        let place = place - self.offset;
        (-REACH..=REACH).any(|dy| {
            let [left, right] = [-REACH, REACH].map(|dx| place + Point::new(dx, dy));
            let first = self.cells.partition_point(|cell| cell.place() < left);
            self.cells.get(first).is_some_and(|cell| cell.place() <= right)
        })
    }
}

impl Orbit {
    pub(super) fn new(known: Rc<KnownCycle>, origin: Point, since: i64) -> Self {
        let tracks = Point::from_fn(|axis| known.tracks[axis].starting(origin[axis], since));
        Self { known, origin, since, tracks }
    }

    pub fn cycle(&self) -> &Cycle {
        &self.known.cycle
    }

    fn placed_at(&self, generation: i64) -> Placed<'_> {
        let cycle = self.cycle();
        let period = cycle.period() as i64;
        let age = generation - self.since;
        Placed {
            cells: &cycle.phases[age.rem_euclid(period) as usize],
            offset: self.origin + cycle.shift.map(|shift| shift * age.div_euclid(period)),
        }
    }

    /// Its cells at any generation, also one before it was found.
    pub fn cells_at(&self, generation: i64) -> impl Iterator<Item = Cell> {
        let Placed { cells, offset } = self.placed_at(generation);
        cells.iter().map(move |&cell| moved(cell, offset))
    }

    /// Whether the two come close enough to affect each other, once both have been found.
    #[inline]
    pub fn encounter(&self, other: &Self) -> Encounter {
        // Their tracks say when that could be: while they overlap along both axes.
        let mut danger =
            Interval { from: self.since.max(other.since) as f64, until: f64::INFINITY };
        for axis in Axis::BOTH {
            let Some(overlap) = self.tracks[axis].overlap(other.tracks[axis]) else {
                return Encounter::Never;
            };
            danger.from = danger.from.max(overlap.from);
            danger.until = danger.until.min(overlap.until);
        }
        if danger.from > danger.until {
            return Encounter::Never;
        } else if danger.until == f64::INFINITY {
            return Encounter::SideBySide;
        }

        // Only those generations are looked at cell by cell.
        let mut generations = danger.from as i64..=(danger.until as i64).saturating_add(1);
        let is_near = |&generation: &i64| {
            let theirs = other.placed_at(generation);
            self.cells_at(generation).any(|ours| theirs.has_cell_near(ours.place()))
        };
        generations.find(is_near).map_or(Encounter::Never, Encounter::At)
    }
}
