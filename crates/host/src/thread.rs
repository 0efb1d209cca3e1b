//! A thread for some long work, and the ways in which it waits for others.

pub use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{io, thread};

use crate::panic::Panic;
use crate::parallel::STACK;

/// Some work on a thread of its own. Dropping this lets the work go on.
#[derive(Debug)]
pub struct Thread<T>(thread::JoinHandle<T>);

impl<T: Send + 'static> Thread<T> {
    /// Starts `work`. Debuggers and panic messages show the `name`.
    ///
    /// # Errors
    /// If the system has no more threads to give.
    pub fn spawn(name: &str, work: impl FnOnce() -> T + Send + 'static) -> io::Result<Self> {
        thread::Builder::new().name(name.to_owned()).stack_size(STACK).spawn(work).map(Self)
    }

    /// Waits for the result.
    ///
    /// # Errors
    /// If the work panicked.
    pub fn join(self) -> Result<T, Panic> {
        Ok(self.0.join()?)
    }
}

/// Lets this thread do nothing for so long.
pub fn pause(time: Duration) {
    thread::sleep(time);
}

/// Marks a place in long work at which others may have a turn. Only a browser needs that, where
/// threads share one processor with the page. Asking a [`Budget`](crate::Budget) whether to stop
/// is such a place too.
#[inline(always)]
pub fn give_way() {}

/// Locks a mutex that is held during long work, even if a thread has panicked with it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_comes_back_with_its_message() {
        let thread = Thread::<()>::spawn("test", || panic!("pit {} is missing", 7)).unwrap();
        assert_eq!(thread.join().unwrap_err().message, "pit 7 is missing");
    }
}
