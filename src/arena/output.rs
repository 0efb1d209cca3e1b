//! The output of a command that prints events as they come.

use std::io;

use plansza_host::Budget;

/// Stops the command when its output fails, and keeps the failure to report afterwards.
pub struct EventOutput {
    budget: Budget,
    failure: Option<io::Error>,
}

impl EventOutput {
    /// For the work that `budget` stops.
    pub fn new(budget: &Budget) -> Self {
        Self { budget: budget.clone(), failure: None }
    }

    /// Takes the outcome of showing one event.
    pub fn note(&mut self, shown: io::Result<()>) {
        if let Err(failure) = shown {
            self.failure = Some(failure);
            self.budget.stop();
        }
    }

    /// Whether every event was shown.
    pub fn outcome(self) -> io::Result<()> {
        self.failure.map_or(Ok(()), Err)
    }
}
