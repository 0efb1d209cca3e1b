//! Where something that repeats can be, along one axis.

use super::cycle::Cycle;
use crate::Axis;

/// Cells that stay further apart than this cannot affect each other.
pub const REACH: i64 = 2;
/// More than the rounding of a track can come to.
const ROUNDING: f64 = 0.25;

/// A steady motion along one axis. At generation `t`, all the cells lie from `low + speed * t` to
/// `high + speed * t`.
#[derive(Clone, Copy)]
pub struct Track {
    speed: f64,
    low: f64,
    high: f64,
}

/// The generations from one to another, both included.
pub struct Interval {
    pub from: f64,
    pub until: f64,
}

impl Track {
    pub fn along(axis: Axis, cycle: &Cycle) -> Self {
        let speed = cycle.shift[axis] as f64 / cycle.period() as f64;
        let mut track = Self { speed, low: f64::INFINITY, high: f64::NEG_INFINITY };
        for (generation, cells) in cycle.phases.iter().enumerate() {
            for cell in cells {
                let start = cell.place()[axis] as f64 - speed * generation as f64;
                track.low = track.low.min(start);
                track.high = track.high.max(start);
            }
        }
        track
    }

    /// The same motion, begun at `place` and at generation `since`.
    pub fn starting(self, place: i64, since: i64) -> Self {
        let offset = place as f64 - self.speed * since as f64;
        Self { speed: self.speed, low: self.low + offset, high: self.high + offset }
    }

    /// When the two are within reach of each other, if ever.
    #[inline]
    pub fn overlap(self, other: Self) -> Option<Interval> {
        // They are, while we have gained on the other by something between these two.
        let least_gain = other.low - self.high - REACH as f64 - ROUNDING;
        let most_gain = other.high - self.low + REACH as f64 + ROUNDING;
        let closing_speed = self.speed - other.speed;
        if closing_speed == 0.0 {
            let always = Interval { from: f64::NEG_INFINITY, until: f64::INFINITY };
            return (least_gain..=most_gain).contains(&0.0).then_some(always);
        }
        let [one_end, other_end] = [least_gain, most_gain].map(|gain| gain / closing_speed);
        Some(Interval { from: one_end.min(other_end), until: one_end.max(other_end) })
    }
}
