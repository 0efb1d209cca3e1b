//! When to stop thinking.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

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
}
