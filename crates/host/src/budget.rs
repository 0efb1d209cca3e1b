//! What a long piece of work may use, and how it is followed and stopped.

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::machine::cores;
use crate::memory::memory_cap;
use crate::thread::give_way;

/// The memory and threads that long work may use, the flag that stops it, and where it reports.
///
/// A program makes one and hands it to every long call. Clones share the stop flag and the
/// listener, so a clone on another thread can stop the work.
///
/// ```
/// use plansza_host::Budget;
///
/// let budget = Budget::default()
///     .with_memory(512 << 20)
///     .with_threads(2)
///     .with_progress(|done| eprintln!("{}", done.detail));
/// budget.clone().stop();
/// assert!(budget.is_stopped());
/// ```
#[derive(Clone, Default)]
pub struct Budget {
    /// In bytes. Where this or `threads` is `None`, the machine decides.
    memory: Option<u64>,
    threads: Option<usize>,
    stop: Arc<AtomicBool>,
    listener: Option<Arc<Listener>>,
}

type Listener = dyn Fn(&WorkDone<'_>) + Send + Sync;

// A budget only calls its listener, so a panic cannot leave the budget itself half changed.
impl UnwindSafe for Budget {}
impl RefUnwindSafe for Budget {}

/// How far a piece of work has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct WorkDone<'a> {
    /// The share of the whole that is done, from 0 to 1, if the whole is known.
    pub share: Option<f64>,
    /// A few words for a person, such as `generation 1,024`. They cost nothing until shown.
    pub detail: fmt::Arguments<'a>,
}

/// The work was stopped through its [`Budget`] before it had a result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, thiserror::Error)]
#[error("stopped before the end")]
#[non_exhaustive]
pub struct Stopped;

impl Budget {
    /// With a hard cap of so many bytes. `None` changes nothing.
    ///
    /// The cap is never above half of what `ulimit` allows. That limit counts all the address
    /// space that growing tables and threads reserve, and to pass it ends the process.
    #[must_use]
    pub fn with_memory(mut self, bytes: impl Into<Option<u64>>) -> Self {
        self.memory = bytes.into().or(self.memory);
        self
    }

    /// With at most so many threads, and at least one. `None` changes nothing.
    #[must_use]
    pub fn with_threads(mut self, threads: impl Into<Option<usize>>) -> Self {
        self.threads = threads.into().or(self.threads);
        self
    }

    /// With a stop flag of the caller's, such as one that a signal handler raises.
    #[must_use]
    pub fn with_stop_flag(mut self, flag: Arc<AtomicBool>) -> Self {
        self.stop = flag;
        self
    }

    /// With a listener for progress.
    ///
    /// It may be called thousands of times a second, and from any thread, so it should keep its
    /// own pace for whatever is slow.
    #[must_use]
    pub fn with_progress(
        mut self,
        listener: impl Fn(&WorkDone<'_>) + Send + Sync + 'static,
    ) -> Self {
        self.listener = Some(Arc::new(listener));
        self
    }

    /// With no listener: for one step of some work that reports on the whole.
    #[must_use]
    pub fn without_progress(mut self) -> Self {
        self.listener = None;
        self
    }

    /// The memory cap in bytes. By default it is half of what the machine has, or of what a
    /// container or `ulimit` allows this process.
    pub fn memory(&self) -> u64 {
        memory_cap(self.memory)
    }

    /// The most threads to use; by default, one for each core.
    pub fn threads(&self) -> usize {
        self.threads.unwrap_or_else(cores).max(1)
    }

    /// Asks all the work that shares this budget's flag to stop. It stays raised.
    pub fn stop(&self) {
        self.stop.store(true, Ordering::Relaxed);
    }

    /// Whether the work has been asked to stop.
    #[inline]
    pub fn is_stopped(&self) -> bool {
        give_way();
        self.stop.load(Ordering::Relaxed)
    }

    /// The flag that [`stop`](Self::stop) raises.
    pub fn stop_flag(&self) -> &Arc<AtomicBool> {
        &self.stop
    }

    /// A place at which work can be given up with `?`.
    ///
    /// # Errors
    /// If the work has been asked to stop.
    #[inline]
    pub fn check(&self) -> Result<(), Stopped> {
        if self.is_stopped() { Err(Stopped) } else { Ok(()) }
    }

    /// Tells the listener, if there is one, how far the work has come.
    pub fn report(&self, share: Option<f64>, detail: fmt::Arguments<'_>) {
        if let Some(listener) = &self.listener {
            let share = share.map(|share| share.clamp(0.0, 1.0));
            listener(&WorkDone { share, detail });
        }
    }
}

impl fmt::Debug for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Budget")
            .field("memory", &self.memory())
            .field("threads", &self.threads())
            .field("stopped", &self.is_stopped())
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;

    #[test]
    fn a_missing_limit_leaves_the_one_before() {
        let budget = Budget::default().with_memory(1 << 20).with_threads(3);
        let budget = budget.with_memory(None).with_threads(None);
        assert_eq!(budget.memory(), 1 << 20);
        assert_eq!(budget.threads(), 3);
        assert_eq!(budget.with_threads(0).threads(), 1);
    }

    #[test]
    fn clones_stop_together_until_one_gets_its_own_flag() {
        let budget = Budget::default();
        let apart = budget.clone().with_stop_flag(Arc::default());
        budget.clone().without_progress().stop();
        assert_eq!(budget.check(), Err(Stopped));
        assert_eq!(apart.check(), Ok(()));
    }

    #[test]
    fn reports_reach_the_listener_unless_it_is_left_out() {
        let heard = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&heard);
        let budget = Budget::default().with_progress(move |done| {
            log.lock().unwrap().push((done.share, done.detail.to_string()));
        });
        budget.report(Some(1.5), format_args!("row {}", 7));
        budget.without_progress().report(None, format_args!("unheard"));
        assert_eq!(*heard.lock().unwrap(), [(Some(1.0), "row 7".to_owned())]);
    }
}
