//! Finding out what a pattern is.

mod census;
mod object;
mod orbit;
mod trial;

use std::borrow::Cow;

use num_bigint::BigUint;

pub use self::object::Object;
use self::trial::Trial;
use crate::rule::Background;
use crate::{Pattern, RunError, RunOptions, Topology};

/// Periods up to this are tried before anything else.
const SHORT_PERIODS: u64 = 256;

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
    /// Neither of these happened within the generations that were looked at.
    Unknown,
}

/// How hard to look.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct IdentifyOptions {
    /// The most generations to run; 100,000 by default.
    pub generations: u64,
    /// How to run them. Its budget holds for the whole search.
    pub run: RunOptions,
}

impl Default for IdentifyOptions {
    fn default() -> Self {
        Self { generations: 100_000, run: RunOptions::default() }
    }
}

/// Runs a pattern until it is clear what it is.
///
/// ```
/// use plansza_automata::{IdentifyOptions, Identity, Pattern, identify};
///
/// let glider = Pattern::classic("glider").unwrap();
/// let Identity::Periodic(object) = identify(&glider, &IdentifyOptions::default())? else { panic!() };
/// assert_eq!((object.period, object.dx, object.dy), (4, 1, 1));
/// assert_eq!(object.apgcode.as_deref(), Some("xq4_153"));
/// # Ok::<(), plansza_automata::RunError>(())
/// ```
///
/// # Errors
/// If the pattern cannot be run, or the budget runs out or is stopped.
pub fn identify(pattern: &Pattern, options: &IdentifyOptions) -> Result<Identity, RunError> {
    let pattern = &*simplified(pattern);
    let rule = pattern.rule();
    let trial = Trial::new(pattern, options)?;
    let comes_alive = rule.fills_the_void() && rule.topology().bounds().is_some();
    if pattern.cells().is_empty() && !comes_alive {
        return Ok(Identity::Empty);
    }

    // Where nothing can escape, the whole board has to come back to some earlier state.
    if rule.topology() != Topology::PLANE || rule.has_fixed_support() {
        return trial.cycle();
    }

    // A census knows only cells that touch, in space that stays empty.
    if rule.larger().is_some() || rule.fills_the_void() {
        let periodic = trial.period(u64::MAX)?.map(Identity::Periodic);
        return periodic.map_or_else(|| trial.cycle(), Ok);
    }

    // Most patterns come back soon, or else turn into ash.
    if let Some(object) = trial.period(SHORT_PERIODS)? {
        return Ok(Identity::Periodic(object));
    }
    let settling = trial.settling()?;

    // What was ash from the start, or never is, may still come back as a whole after a long time.
    let may_be_periodic =
        matches!(settling, Identity::Settles { after: 0, .. } | Identity::Unknown);
    if may_be_periodic && let Some(object) = trial.period(u64::MAX)? {
        return Ok(Identity::Periodic(object));
    }
    Ok(settling)
}

/// The same live cells, under the plainest rule that does the same with them.
fn simplified(pattern: &Pattern) -> Cow<'_, Pattern> {
    let has_walls =
        pattern.rule().wall().is_some_and(|wall| pattern.cells().count(wall).bits() > 0);
    let mut pattern = if has_walls { Cow::Borrowed(pattern) } else { pattern.unmarked() };
    let rule = *pattern.rule();
    if rule.background() == Some(Background::Full) && rule.larger().is_none() {
        let stored = rule.inverted(Background::Full.inversion(false));
        pattern.to_mut().set_rule(stored).expect("it has the same states and board");
    }
    pattern
}
