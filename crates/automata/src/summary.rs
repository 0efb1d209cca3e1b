//! What a run came to, in a few numbers.

use std::time::Duration;

use num_bigint::BigUint;

use crate::{Bounds, EngineKind, Pattern, Rule};

/// The figures of a generation that has been reached. With the `serde` feature it serialises as
/// the line of `plansza life run --json`.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Summary {
    /// The generation.
    #[cfg_attr(feature = "serde", serde(with = "plansza_host::as_text"))]
    pub generation: BigUint,
    /// The number of cells, as for [`Pattern::population`].
    #[cfg_attr(feature = "serde", serde(with = "plansza_host::as_text"))]
    pub population: BigUint,
    /// The smallest rectangle that holds them, unless there is none.
    pub bounds: Option<Bounds>,
    /// The rule and the board.
    pub rule: Rule,
    /// The engine that took the last step.
    pub engine: EngineKind,
    /// How long the run took.
    pub seconds: f64,
    /// The cells in each state that has a [name](Rule::state_name).
    #[cfg_attr(feature = "serde", serde(flatten, serialize_with = "by_name"))]
    pub counts: Vec<StateCount>,
}

/// How many cells are in one state.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StateCount {
    /// What such cells are called, as in `heads`.
    pub name: &'static str,
    /// How many there are.
    pub count: BigUint,
}

impl Summary {
    /// Measures the `pattern` that an `engine` has reached in some `time`.
    pub fn new(pattern: &Pattern, engine: EngineKind, time: Duration) -> Self {
        let rule = *pattern.rule();
        let cells = pattern.cells();
        let states = (1..=u8::MAX).take(usize::from(rule.states()) - 1);
        let count =
            |state| Some(StateCount { name: rule.state_name(state)?, count: cells.count(state) });
        Self {
            generation: pattern.generation.clone(),
            population: pattern.population(),
            bounds: pattern.bounds(),
            rule,
            engine,
            seconds: time.as_secs_f64(),
            counts: states.filter_map(count).collect(),
        }
    }
}

#[cfg(feature = "serde")]
fn by_name<S: serde::Serializer>(counts: &[StateCount], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(counts.iter().map(|state| (state.name, state.count.to_string())))
}
