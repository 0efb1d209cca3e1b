//! Guns, puffers and rakes.

use std::fmt;

use crate::{Bounds, Object, Velocity};

/// Something that comes back, perhaps moved, and has left the same objects behind each time.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Emitter {
    /// The generations after which its engine is itself again.
    pub period: u64,
    /// How far right that has moved by then.
    pub dx: i64,
    /// How far down that has moved by then.
    pub dy: i64,
    /// What it emits in each period and how many of each, commonest first.
    pub output: Vec<(Object, usize)>,
    /// After how many generations its population grows regularly.
    pub after: u64,
    /// After how many generations its engine lay within `engine`.
    pub(crate) seen_at: u64,
    pub(crate) engine: Bounds,
}

impl Emitter {
    /// How fast it travels, unless it is a gun.
    pub fn velocity(&self) -> Option<Velocity> {
        Velocity::of(self.dx, self.dy, self.period)
    }

    /// Whether it travels, and emits nothing but spaceships.
    pub fn is_rake(&self) -> bool {
        let travels = |(object, _): &(Object, usize)| object.velocity().is_some();
        self.velocity().is_some() && self.output.iter().all(travels)
    }
}

/// As in `gun of period 30, emitting 1 glider`.
impl fmt::Display for Emitter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { period, dx, dy, .. } = self;
        match self.velocity() {
            None => write!(f, "gun of period {period}")?,
            Some(velocity) => {
                let kind = if self.is_rake() { "rake (a puffer of spaceships)" } else { "puffer" };
                write!(f, "{kind} of period {period}, moving by ({dx}, {dy}) at {velocity}")?;
            }
        }
        let output =
            self.output.iter().map(|(object, count)| format!("{count} {}", object.label()));
        write!(f, ", emitting {}", output.collect::<Vec<_>>().join(", "))
    }
}
