//! Finding out what a pattern is.

mod cycle;
mod emission;
mod emitter;
mod identity;
mod measures;
mod plane;
mod rhythm;
#[cfg(feature = "serde")]
mod serial;
mod trial;
mod verdict;

use std::borrow::Cow;
use std::time::Duration;

pub use self::emitter::Emitter;
pub use self::identity::{Growth, GrowthRate, Identification, Identity, Unresolved};
pub use self::measures::Measures;
pub(crate) use self::rhythm::{Rhythm, growth_exponent};
use self::trial::Trial;
use crate::classics::title_of;
use crate::rule::Background;
use crate::{Pattern, RunError, RunOptions, Topology};

/// How hard to look.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct IdentifyOptions {
    /// The most generations to wait for the pattern to settle, and the longest period to look for;
    /// 100,000 by default.
    pub generations: u64,
    /// The most time to take; a minute by default.
    pub time: Option<Duration>,
    /// Whether [`examine`] works out the [`Measures`], which for a small object take longer than all
    /// the rest. By default it does.
    pub measures: bool,
    /// How to run it. Its budget holds for the whole search.
    pub run: RunOptions,
}

impl Default for IdentifyOptions {
    fn default() -> Self {
        let time = Some(Duration::from_secs(60));
        Self { generations: 100_000, time, measures: true, run: RunOptions::default() }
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
    let trial = Trial::new(&simplified(pattern), options)?;
    Ok(search(&trial)?.unwrap_or(Identity::Unknown))
}

/// Like [`identify`], with the pattern's name and measures, or with why it is unknown.
///
/// ```
/// use plansza_automata::{IdentifyOptions, Pattern, examine};
///
/// let gun = Pattern::classic("gosper-glider-gun").unwrap();
/// let found = examine(&gun, &IdentifyOptions::default())?;
/// assert_eq!(found.to_string(), "Gosper glider gun: gun of period 30, emitting 1 glider");
/// # Ok::<(), plansza_automata::RunError>(())
/// ```
///
/// # Errors
/// As for [`identify`].
pub fn examine(pattern: &Pattern, options: &IdentifyOptions) -> Result<Identification, RunError> {
    let pattern = &*simplified(pattern);
    let trial = Trial::new(pattern, options)?;
    let outcome = search(&trial)?;
    let unresolved = outcome.as_ref().err().copied();
    let identity = outcome.unwrap_or(Identity::Unknown);
    let (name, measures) = match &identity {
        Identity::Periodic(object) if !options.measures => (object.name, None),
        Identity::Periodic(object) => {
            (object.name, trial.in_time(Measures::of(&trial, object))?.ok())
        }
        Identity::Emits(gun) if gun.velocity().is_none() => (title_of(pattern, gun.period), None),
        _ => (title_of(pattern, 1), None),
    };
    Ok(Identification { identity, name, measures, unresolved })
}

fn search(trial: &Trial) -> Result<Result<Identity, Unresolved>, RunError> {
    let rule = trial.start.rule();
    let comes_alive = rule.fills_the_void() && rule.topology().bounds().is_some();
    if trial.start.cells().is_empty() && !comes_alive {
        return Ok(Ok(Identity::Empty));
    }

    // Where nothing can escape, the whole board has to come back to some earlier state.
    let is_confined = rule.topology() != Topology::PLANE || rule.has_fixed_support();
    let outcome = if is_confined { cycle::search(trial) } else { plane::search(trial) };
    Ok(trial.in_time(outcome)?.flatten())
}

/// The same live cells, under the plainest rule that does the same with them.
pub(crate) fn simplified(pattern: &Pattern) -> Cow<'_, Pattern> {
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
