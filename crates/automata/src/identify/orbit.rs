//! The path of something that repeats, and whether two such paths cross.

use crate::{Axis, Cell, Point};

/// Cells that stay further apart than this cannot affect each other.
const REACH: i64 = 2;

/// A still life, an oscillator or a spaceship, at its place in each of its phases.
pub struct Orbit {
    /// From generation 0 up to the period, each in reading order.
    pub phases: Vec<Vec<Cell>>,
    /// How far it moves in one period.
    pub shift: Point,
    tracks: Point<Track>,
}

/// An orbit's steady motion along one axis. At generation `t`, all of its cells lie from
/// `low + speed * t` to `high + speed * t`.
#[derive(Clone, Copy)]
struct Track {
    speed: f64,
    low: f64,
    high: f64,
}

/// The generations from one to another, both included.
struct Interval {
    from: f64,
    until: f64,
}

impl Track {
    fn along(axis: Axis, phases: &[Vec<Cell>], shift: Point) -> Self {
        let speed = shift[axis] as f64 / phases.len() as f64;
        let mut track = Self { speed, low: f64::INFINITY, high: f64::NEG_INFINITY };
        for (generation, cells) in phases.iter().enumerate() {
            for cell in cells {
                let start = cell.place()[axis] as f64 - speed * generation as f64;
                track.low = track.low.min(start);
                track.high = track.high.max(start);
            }
        }
        track
    }

    /// When the two are within reach of each other, if ever.
    fn overlap(self, other: Self) -> Option<Interval> {
        // They are, while we have gained on the other by something between these two.
        let least_gain = other.low - self.high - REACH as f64;
        let most_gain = other.high - self.low + REACH as f64;
        let closing_speed = self.speed - other.speed;
        if closing_speed == 0.0 {
            let always = Interval { from: f64::NEG_INFINITY, until: f64::INFINITY };
            return (least_gain..=most_gain).contains(&0.0).then_some(always);
        }
        let [one_end, other_end] = [least_gain, most_gain].map(|gain| gain / closing_speed);
        Some(Interval { from: one_end.min(other_end), until: one_end.max(other_end) })
    }
}

impl Orbit {
    /// From successive generations of some cells, if the first comes back among them.
    pub fn of(mut generations: Vec<Vec<Cell>>) -> Option<Self> {
        let (period, shift) = (1..generations.len()).find_map(|period| {
            Some((period, shift_between(&generations[0], &generations[period])?))
        })?;
        generations.truncate(period);
        let tracks = Point::from_fn(|axis| Track::along(axis, &generations, shift));
        Some(Self { phases: generations, shift, tracks })
    }

    pub fn period(&self) -> u64 {
        self.phases.len() as u64
    }

    pub fn is_spaceship(&self) -> bool {
        self.shift != Point::default()
    }

    /// Its cells at any generation, also one before 0.
    pub fn cells_at(&self, generation: i64) -> impl Iterator<Item = Cell> {
        let period = self.period() as i64;
        let travelled = self.shift.map(|shift| shift * generation.div_euclid(period));
        let phase = &self.phases[generation.rem_euclid(period) as usize];
        phase.iter().map(move |cell| moved(*cell, travelled))
    }

    /// Whether the two will ever come close enough to affect each other.
    pub fn meets(&self, other: &Self) -> bool {
        // Their tracks say when that could be: while they overlap along both axes.
        let mut danger = Interval { from: 0.0, until: f64::INFINITY };
        for axis in Axis::BOTH {
            let Some(overlap) = self.tracks[axis].overlap(other.tracks[axis]) else { return false };
            danger.from = danger.from.max(overlap.from);
            danger.until = danger.until.min(overlap.until);
        }

        // An overlap without end means one velocity. Then they keep their distance, and they have
        // already been seen not to interfere at it.
        if danger.until == f64::INFINITY || danger.from > danger.until {
            return false;
        }

        // Only those generations are looked at cell by cell.
        let is_near = |a: Cell, b: Cell| (a.x - b.x).abs().max((a.y - b.y).abs()) <= REACH;
        (danger.from as i64..=danger.until as i64 + 1).any(|generation| {
            let is_near_other =
                |ours| other.cells_at(generation).any(|theirs| is_near(ours, theirs));
            self.cells_at(generation).any(is_near_other)
        })
    }
}

fn moved(cell: Cell, step: Point) -> Cell {
    Cell::at(cell.place() + step, cell.state)
}

/// The step that takes `earlier` exactly onto `later`, if there is one. Both are in reading order.
fn shift_between(earlier: &[Cell], later: &[Cell]) -> Option<Point> {
    let shift = later.first()?.place() - earlier.first()?.place();
    earlier.iter().map(|cell| moved(*cell, shift)).eq(later.iter().copied()).then_some(shift)
}
