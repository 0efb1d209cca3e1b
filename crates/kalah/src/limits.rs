//! When to stop thinking.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use plansza_host::Budget;

/// When a search ends, if it has not proven its result before. The default is never.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Limits {
    /// The time from the call to its return.
    pub time: Option<Duration>,
    /// The number of positions to visit. On one thread this gives the same result every time.
    pub nodes: Option<u64>,
    /// The number of moves to look ahead. With this set, no proof is tried.
    pub depth: Option<u32>,
    /// A flag that another thread raises to get the answer at once.
    pub stop: Option<Arc<AtomicBool>>,
    /// The budget that stops the work and hears of its progress. The work takes no more threads
    /// and no more new memory than this allows, whatever the engine's own options say.
    pub budget: Option<Budget>,
}

impl Limits {
    /// A limit on time alone.
    pub fn time(time: Duration) -> Self {
        Self { time: Some(time), ..Self::default() }
    }

    /// A limit on visited positions alone.
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    /// A limit on depth alone.
    pub fn depth(depth: u32) -> Self {
        Self { depth: Some(depth), ..Self::default() }
    }

    /// These limits, and a stop flag.
    #[must_use]
    pub fn with_stop(self, stop: Arc<AtomicBool>) -> Self {
        Self { stop: Some(stop), ..self }
    }

    /// These limits, and a budget.
    #[must_use]
    pub fn with_budget(self, budget: Budget) -> Self {
        Self { budget: Some(budget), ..self }
    }

    /// The limits for one search of some longer work, which reports on the whole by itself.
    pub(crate) fn without_progress(&self) -> Self {
        Self { budget: self.budget.clone().map(Budget::without_progress), ..self.clone() }
    }

    /// Whether the flag or the budget has asked for the work to stop.
    pub(crate) fn is_stopped(&self) -> bool {
        self.stop.as_ref().is_some_and(|stop| stop.load(Ordering::Relaxed))
            || self.budget.as_ref().is_some_and(Budget::is_stopped)
    }

    /// Tells the budget, if there is one, how far the work has come.
    pub(crate) fn report(&self, share: Option<f64>, detail: fmt::Arguments<'_>) {
        if let Some(budget) = &self.budget {
            budget.report(share, detail);
        }
    }
}

impl From<Budget> for Limits {
    /// No limit but the budget.
    fn from(budget: Budget) -> Self {
        Self::default().with_budget(budget)
    }
}
