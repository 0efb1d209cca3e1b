//! What a pattern can turn out to be, and how that is put in words.

use std::fmt;
use std::time::Duration;

use num_bigint::BigUint;
use plansza_host::grouped;

use super::emitter::Emitter;
use super::measures::Measures;
use crate::{Object, RunError};

/// What a pattern is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Identity {
    /// It has no cells.
    Empty,
    /// It comes back as it was: a still life, an oscillator or a spaceship.
    Periodic(Object),
    /// It turns into things that repeat and never meet again.
    #[non_exhaustive]
    Settles {
        /// The generations that this takes.
        after: u64,
        /// The number of the generation then, counting on from the pattern's own.
        generation: BigUint,
        /// The population then.
        population: BigUint,
        /// The least common multiple of the periods of what is left.
        period: u64,
        /// What is left and how many of each, commonest first. On a bounded board it is not taken.
        census: Vec<(Object, usize)>,
    },
    /// None of the others was seen within the limits.
    Unknown,
    /// It is, or turns into, one gun, puffer or rake.
    Emits(Emitter),
    /// It grows in some other way.
    Grows(Growth),
}

/// How a population grows.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Growth {
    /// How fast.
    pub rate: GrowthRate,
    /// The generations in which its ups and downs repeat, if they do.
    pub period: Option<u64>,
    /// For how many generations it was seen to grow.
    pub seen_for: u64,
}

/// How a population depends on the generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GrowthRate {
    /// In proportion.
    Linear,
    /// Faster than that, and slower than its square.
    Superlinear,
    /// As its square, which is the most that the plane has room for.
    Quadratic,
}

/// The limit at which a search ended without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unresolved {
    /// That of [`generations`](crate::IdentifyOptions::generations), which was this.
    Generations(u64),
    /// That of [`time`](crate::IdentifyOptions::time).
    #[non_exhaustive]
    Time {
        /// The limit.
        limit: Duration,
        /// The generations that had been run by then.
        reached: u64,
    },
    /// Its cells lie too far apart to be taken apart into objects. This limit is fixed.
    Extent,
}

/// All that is found out about a pattern. It prints as one line.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Identification {
    /// What it is.
    pub identity: Identity,
    /// What it is called, if it is a common object of Life or one of the [`CLASSICS`](crate::CLASSICS).
    pub name: Option<&'static str>,
    /// Those of a [periodic](Identity::Periodic) pattern, unless the time ran out first.
    pub measures: Option<Measures>,
    /// Why it is [unknown](Identity::Unknown), if it is.
    pub unresolved: Option<Unresolved>,
}

impl Identity {
    /// One word for it: `empty`, `still-life`, `oscillator`, `spaceship`, `settles`, `gun`, `puffer`,
    /// `grows` or `unknown`. A rake is a puffer.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Empty => "empty",
            Self::Periodic(object) => object.kind(),
            Self::Settles { .. } => "settles",
            Self::Unknown => "unknown",
            Self::Emits(emitter) if emitter.velocity().is_none() => "gun",
            Self::Emits(_) => "puffer",
            Self::Grows(_) => "grows",
        }
    }
}

/// A phrase such as `dies out at generation 130`.
impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty | Self::Unknown => f.write_str(self.kind()),
            Self::Periodic(object) => object.fmt(f),
            Self::Emits(emitter) => emitter.fmt(f),
            Self::Grows(growth) => growth.fmt(f),
            Self::Settles { generation, population, .. } if population.bits() == 0 => {
                write!(f, "dies out at generation {}", grouped(generation))
            }
            Self::Settles { generation, population, period, .. } => {
                let [generation, population] = [generation, population].map(grouped);
                write!(
                    f,
                    "settles at generation {generation} with {population} cells and period "
                )?;
                match *period {
                    u64::MAX => f.write_str("past 2^64"),
                    period => write!(f, "{period}"),
                }
            }
        }
    }
}

impl fmt::Display for Growth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.rate {
            GrowthRate::Linear => "grows linearly",
            GrowthRate::Superlinear => "grows faster than linearly",
            GrowthRate::Quadratic => "grows quadratically, which is faster than linearly",
        })?;
        match self.period {
            Some(period) => write!(f, ", with period {period}"),
            None => write!(f, ", with no period in {} generations", grouped(self.seen_for)),
        }
    }
}

/// `linear`, `superlinear` or `quadratic`.
impl fmt::Display for GrowthRate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl Unresolved {
    /// One word for the limit: `generations`, `time` or `extent`.
    pub fn limit(&self) -> &'static str {
        match self {
            Self::Generations(_) => "generations",
            Self::Time { .. } => "time",
            Self::Extent => "extent",
        }
    }
}

impl fmt::Display for Unresolved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Generations(most) => write!(
                f,
                "it was not seen to repeat, settle or grow steadily within the limit of {} generations",
                grouped(most)
            ),
            Self::Time { limit, reached } => {
                write!(f, "the time limit of {limit:?} ran out at generation {}", grouped(reached))
            }
            Self::Extent => RunError::TooFarApart.fmt(f),
        }
    }
}

impl fmt::Display for Identification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(name) = self.name {
            write!(f, "{name}: ")?;
        }
        self.identity.fmt(f)?;
        self.unresolved.iter().try_for_each(|reason| write!(f, ": {reason}"))
    }
}
