//! What a piece of work may still spend.

use std::time::Duration;

use plansza_host::Instant;

use crate::Limits;

/// The work was given up before it had a result.
#[derive(Clone, Copy, Debug)]
pub struct Aborted;

/// [`Limits`] as points at which to stop.
#[derive(Clone, Copy)]
pub struct Allowance<'a> {
    deadline: Option<Instant>,
    /// The count of nodes at which to stop.
    pub nodes: u64,
    /// Whose stop flag and budget to obey.
    limits: Option<&'a Limits>,
}

impl<'a> Allowance<'a> {
    pub const UNLIMITED: Self = Self { deadline: None, nodes: u64::MAX, limits: None };

    /// Starts the clock, keeping a little time back for giving the answer.
    pub fn new(limits: &'a Limits) -> Self {
        /// One part in so many of the time is kept back, up to the longest reserve.
        const RESERVE_PARTS: u32 = 10;
        const LONGEST_RESERVE: Duration = Duration::from_millis(30);
        let usable = limits.time.map(|time| time - LONGEST_RESERVE.min(time / RESERVE_PARTS));
        Self {
            deadline: usable.and_then(|time| Instant::now().checked_add(time)),
            nodes: limits.nodes.unwrap_or(u64::MAX),
            limits: Some(limits),
        }
    }

    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// A part of what is left after `spent` nodes.
    pub fn share(self, part: f64, spent: u64) -> Self {
        let deadline = self.time_left().map(|left| Instant::now() + left.mul_f64(part));
        match self.nodes {
            u64::MAX => Self { deadline, ..self },
            nodes => {
                let more = (nodes.saturating_sub(spent) as f64 * part) as u64;
                Self { deadline, ..self.until(spent + more) }
            }
        }
    }

    /// The same, but ending at this count of nodes at the latest.
    pub fn until(self, nodes: u64) -> Self {
        Self { nodes: self.nodes.min(nodes), ..self }
    }

    /// Fails if the work should stop after `spent` nodes.
    pub fn check(&self, spent: u64) -> Result<(), Aborted> {
        plansza_host::give_way();
        let over = spent >= self.nodes
            || self.limits.is_some_and(Limits::is_stopped)
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if over { Err(Aborted) } else { Ok(()) }
    }
}
