//! Whoever reads what a long command tells as it goes.

use std::io;
use std::sync::atomic::Ordering;

use crate::terminal::interrupt_flag;

/// Interrupts the command when its output fails, and keeps the failure to report afterwards.
#[derive(Default)]
pub struct Audience {
    failure: Option<io::Error>,
}

impl Audience {
    /// Takes the outcome of showing one event.
    pub fn hear(&mut self, shown: io::Result<()>) {
        if let Err(failure) = shown {
            self.failure = Some(failure);
            interrupt_flag().store(true, Ordering::Relaxed);
        }
    }

    /// Whether every event was shown.
    pub fn outcome(self) -> io::Result<()> {
        self.failure.map_or(Ok(()), Err)
    }
}
