//! The path that a pointer has drawn.

use plansza_automata::{Cell, Cells, Point};
use plansza_circuits::Object;

use crate::geometry::{BigPoint, saturated};

/// No screen is this many cells wide when they are large enough to draw on.
const FURTHEST_OFFSET: i64 = 1 << 16;

/// A path of touching cells.
#[derive(Clone, Debug)]
pub struct Stroke {
    start: BigPoint,
    /// Each cell's offset from `start`, which is itself the first.
    offsets: Vec<Point>,
}

impl Stroke {
    pub fn at(start: BigPoint) -> Self {
        Self { start, offsets: vec![Point::default()] }
    }

    /// Goes on to `place`, as straight as cells allow.
    pub fn extend_to(&mut self, place: &BigPoint) {
        let from = *self.offsets.last().expect("a stroke has its start");
        let way = self.offset_of(place) - from;
        let steps = way.x.abs().max(way.y.abs());
        for step in 1..=steps {
            // This is `length * step / steps`, rounded to the nearest cell.
            let covered = way.map(|length| (2 * length * step + steps).div_euclid(2 * steps));
            self.offsets.push(from + covered);
        }
    }

    /// Becomes a straight line to `place`.
    pub fn rule_to(&mut self, place: &BigPoint) {
        self.offsets.truncate(1);
        self.extend_to(place);
    }

    /// Becomes a wire to `place`: diagonal and then straight, as in a circuit file.
    pub fn wire_to(&mut self, place: &BigPoint) {
        let wire = Object::wire_through(&[Point::default(), self.offset_of(place)]);
        self.offsets = wire.cells().iter().map(|cell| cell.place()).collect();
    }

    fn offset_of(&self, place: &BigPoint) -> Point {
        let offset = saturated(&(place.clone() - self.start.clone()));
        offset.map(|length| length.clamp(-FURTHEST_OFFSET, FURTHEST_OFFSET))
    }

    /// Its cells, from the start on.
    pub fn places(&self) -> impl Iterator<Item = BigPoint> {
        self.offsets.iter().map(|offset| self.start.clone() + offset.map(Into::into))
    }

    /// The same, as circuits count.
    pub(crate) fn circuit_places(&self) -> Vec<Point> {
        self.places().map(|place| saturated(&place)).collect()
    }

    pub(crate) fn cells(&self, state: u8) -> Cells {
        let cells: Cells = self.offsets.iter().map(|&offset| Cell::at(offset, state)).collect();
        cells.translated(self.start.x.clone(), self.start.y.clone())
    }
}
