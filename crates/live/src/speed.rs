//! How fast a run goes.

use std::fmt;
use std::time::Duration;

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use plansza_automata::Pattern;

use crate::grouped;

/// 2 to this power is the most frames a second.
const FRAME_RATE_EXPONENT: u8 = 6;
/// How often a second an exponential run doubles its speed, as long as it keeps up.
const DOUBLINGS_A_SECOND: f64 = 3.0;
/// The most seconds that a run which has fallen behind tries to make up.
const MOST_SECONDS_BEHIND: f64 = 0.25;

/// A power of two of generations a second, or, above all of them, a speed that keeps doubling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Speed(u8);

impl Speed {
    pub const EXPONENTIAL: Self = Self(25);

    /// 2^`level` generations a second.
    pub fn new(level: u8) -> Self {
        Self(level).min(Self::EXPONENTIAL)
    }

    /// A speed at which the eye can follow a pattern. Signals cross a circuit in a few seconds.
    pub fn usual(pattern: &Pattern) -> Self {
        let crossing = pattern.extent().width.bits().saturating_sub(2).clamp(4, 8) as u8;
        Self(if pattern.rule().has_fixed_support() { crossing } else { 5 })
    }

    pub fn level(self) -> u8 {
        self.0
    }

    pub fn faster(self) -> Self {
        Self::new(self.0 + 1)
    }

    pub fn slower(self) -> Self {
        Self(self.0.saturating_sub(1))
    }

    /// The generations from one frame to the next, when the run keeps up.
    pub fn stride(self) -> u64 {
        1 << self.0.saturating_sub(FRAME_RATE_EXPONENT)
    }

    /// Whether electrons would flash rather than move.
    pub(crate) fn is_a_blur(self) -> bool {
        self.0 >= FRAME_RATE_EXPONENT
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::EXPONENTIAL => f.write_str("exponential"),
            Self(level) => write!(f, "{} /s", grouped(1u32 << level)),
        }
    }
}

/// Turns time that has passed into generations to run. Strides are powers of two, which hashing
/// likes best.
pub(crate) struct Pacer {
    speed: Speed,
    /// The generations that are due; in an exponential run, the exponent of the stride.
    due: f64,
}

impl Pacer {
    pub fn new(speed: Speed) -> Self {
        Self { speed, due: if speed == Speed::EXPONENTIAL { 0.0 } else { speed.stride() as f64 } }
    }

    fn rate(&self) -> f64 {
        f64::from(1u32 << self.speed.0)
    }

    pub fn stride(&self) -> BigUint {
        let exponent = if self.speed == Speed::EXPONENTIAL { self.due } else { self.due.log2() };
        BigUint::from(1u32) << exponent.max(0.0) as u32
    }

    /// Takes note that `done` generations of the stride took `time`, and says how long to rest.
    pub fn ran(&mut self, done: &BigUint, time: Duration) -> Duration {
        let time = time.as_secs_f64();
        if self.speed == Speed::EXPONENTIAL {
            // It runs at half the frame rate, and speeds up only while it keeps up.
            let rest = (2.0 / f64::from(1u8 << FRAME_RATE_EXPONENT) - time).max(0.0);
            if *done >= self.stride() {
                self.due += ((time + rest) * DOUBLINGS_A_SECOND).min(1.0);
            }
            return Duration::from_secs_f64(rest);
        }
        // More generations fell due while these were run. It rests until a whole stride is due.
        let least = self.speed.stride() as f64;
        self.due += time * self.rate() - done.to_f64().unwrap_or(f64::MAX);
        let rest = ((least - self.due) / self.rate()).clamp(0.0, 1.0);
        self.due = self.due.min(self.rate() * MOST_SECONDS_BEHIND).max(least);
        Duration::from_secs_f64(rest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The generations run in ten seconds, if every frame takes `cost`.
    fn ten_seconds(speed: Speed, cost: Duration) -> BigUint {
        let mut pacer = Pacer::new(speed);
        let mut clock = Duration::ZERO;
        let mut total = BigUint::ZERO;
        while clock < Duration::from_secs(10) {
            let stride = pacer.stride();
            clock += cost + pacer.ran(&stride, cost);
            total += stride;
        }
        total
    }

    #[test]
    fn a_speed_is_kept_whatever_a_frame_costs() {
        for level in [0, 3, 6, 12, 24] {
            for cost in [1, 10, 70].map(Duration::from_millis) {
                let rate = ten_seconds(Speed::new(level), cost).to_f64().unwrap() / 10.0;
                assert!(
                    (rate / f64::from(1 << level) - 1.0).abs() < 0.11,
                    "{level} {cost:?} {rate}"
                );
            }
        }
    }

    #[test]
    fn an_exponential_run_doubles_three_times_a_second() {
        let total = ten_seconds(Speed::EXPONENTIAL, Duration::from_millis(1));
        assert!((30..=35).contains(&total.bits()), "{total}");
    }
}
