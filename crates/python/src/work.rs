//! Calling the libraries: without the interpreter's lock, answering Ctrl-C, and catching panics.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use plansza_automata::BigUint;
use plansza_host::{Budget, Instant, Panic, Thread, lock};
use pyo3::prelude::*;

use crate::failure::{Failure, Outcome};

/// How often the calling thread looks for a signal, and tells the watcher.
const TICK: Duration = Duration::from_millis(50);
/// How long a call that is likely to be brief may keep the calling thread to itself.
const BRIEF: Duration = Duration::from_millis(10);

/// What one call may use, and who watches it.
#[pyclass(frozen, module = "plansza._native")]
pub struct Work {
    budget: Budget,
    /// It gets the share that is done and a few words. If it raises, the work stops.
    watcher: Option<Py<PyAny>>,
}

/// The latest report of the work. A new one is only put into words once this has been read.
#[derive(Default)]
struct LatestReport {
    is_unread: AtomicBool,
    report: Mutex<(Option<f64>, String)>,
}

#[pymethods]
impl Work {
    #[new]
    fn new(threads: Option<usize>, memory: Option<u64>, watcher: Option<Py<PyAny>>) -> Self {
        Self { budget: Budget::default().with_threads(threads).with_memory(memory), watcher }
    }
}

impl Work {
    /// With a stop flag of its own.
    pub fn budget(&self) -> Budget {
        self.budget.clone().with_stop_flag(Arc::default())
    }

    /// Runs `task` on a thread of its own, while this one waits for signals.
    pub fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        task: impl FnOnce(&Budget) -> Outcome<T> + Send + 'static,
    ) -> PyResult<T> {
        let latest = Arc::new(LatestReport::default());
        let mut budget = self.budget();
        if self.watcher.is_some() {
            let latest = Arc::clone(&latest);
            budget = budget.with_progress(move |done| {
                if !latest.is_unread.swap(true, Ordering::Relaxed) {
                    *lock(&latest.report) = (done.share, done.detail.to_string());
                }
            });
        }
        let (sender, mut outcome) = mpsc::channel();
        let given = budget.clone();
        Thread::spawn("plansza", move || drop(sender.send(caught(|| task(&given)))))
            .map_err(Failure::limit)?;

        // After an interruption the work is waited for, since it may be saving. A second one ends that.
        let mut interruption = None;
        loop {
            let receiver = &mut outcome;
            match (py.detach(move || receiver.recv_timeout(TICK)), interruption) {
                (Err(RecvTimeoutError::Timeout), None) => {
                    interruption = self.tick(py, &latest).inspect_err(|_| budget.stop()).err();
                }
                (Err(RecvTimeoutError::Timeout), first) => {
                    py.check_signals()?;
                    interruption = first;
                }
                (_, Some(interruption)) => return Err(interruption),
                (ended, None) => return Ok(ended.expect("the thread sends before it ends")?),
            }
        }
    }

    /// For a `task` that changes nothing, and mostly takes less than a thread takes to start. It is
    /// tried on this thread, and [run](Self::run) from the start if it turns out to be long.
    pub fn run_brief<T: Send + 'static>(
        &self,
        py: Python<'_>,
        task: impl Fn(&Budget) -> Outcome<T> + Send + Sync + 'static,
    ) -> PyResult<T> {
        let budget = self.budget();
        let stop = Arc::clone(budget.stop_flag());
        let started = Instant::now();
        let budget = budget.with_progress(move |_| {
            stop.fetch_or(started.elapsed() > BRIEF, Ordering::Relaxed);
        });
        match py.detach(|| caught(|| task(&budget))) {
            _ if budget.is_stopped() => self.run(py, task),
            outcome => Ok(outcome?),
        }
    }

    fn tick(&self, py: Python<'_>, latest: &LatestReport) -> PyResult<()> {
        py.check_signals()?;
        let Some(watcher) = &self.watcher else { return Ok(()) };
        let report = lock(&latest.report).clone();
        latest.is_unread.store(false, Ordering::Relaxed);
        watcher.call1(py, report).map(drop)
    }
}

/// A panic is a bug of ours, and becomes an `InternalError`.
pub fn caught<T>(task: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
    catch_unwind(AssertUnwindSafe(task)).map_err(Panic::from)?
}

/// For work that takes time in proportion to its input, and cannot be stopped.
pub fn detached<T: Send>(py: Python<'_>, task: impl FnOnce() -> Outcome<T> + Send) -> Outcome<T> {
    py.detach(|| caught(task))
}

pub fn duration(seconds: f64) -> Outcome<Duration> {
    const LONGEST: f64 = 1e9;
    let time = Duration::try_from_secs_f64(seconds).ok().filter(|_| seconds <= LONGEST);
    time.ok_or_else(|| {
        Failure::input(format!("a time is from 0 to 10^9 seconds, and not {seconds}"))
    })
}

#[pyfunction]
pub fn parse_count(text: &str) -> Outcome<BigUint> {
    Ok(plansza_host::parse_count(text)?)
}

#[pyfunction]
pub fn parse_seconds(text: &str) -> Outcome<f64> {
    Ok(plansza_host::parse_duration(text)?.as_secs_f64())
}

#[pyfunction]
pub fn parse_size(text: &str) -> Outcome<u64> {
    Ok(plansza_host::parse_size(text)?)
}
