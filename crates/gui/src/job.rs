//! Work in the background.
//!
//! A [`Job`] is the window's end of the work, and a [`Reporter`] is the worker's. The worker gets a
//! [`Budget`] that stops when the job is cancelled or dropped, and whose progress the job keeps.
//! Every result wakes the window. If the work panics or cannot start, the job ends with no further
//! result, and the shell tells the user through [`take_failures`].

use std::any::Any;
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::TryRecvError;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use eframe::egui::{Context, Id};
use plansza_host::{Budget, Instant, Panic, Receiver, Sender, Thread, WorkDone, channel, lock};

use crate::notice::Notice;

/// The least time between two reports of progress that are kept. Nobody reads faster.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// A result on its way. One type of channel serves every job, because each type of channel takes
/// as long to compile as a small crate.
type AnyResult = Box<dyn Any + Send>;

/// Work on another thread that gives results of type `T`. Dropping it cancels the work.
pub struct Job<T> {
    results: Receiver<AnyResult>,
    result_type: PhantomData<T>,
    budget: Budget,
    latest: Arc<Mutex<LatestProgress>>,
}

/// What a job has for the window at one moment.
#[derive(Debug, PartialEq)]
pub enum JobStatus<T> {
    /// The oldest result that had not been taken.
    Ready(T),
    /// There is no result now, but more may come.
    Running,
    /// The work has ended or failed, and every result has been taken.
    Ended,
}

/// How far a job has come.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct JobProgress {
    /// From 0 to 1, if the whole is known.
    pub share: Option<f64>,
    /// A few words for a person. It is empty until the work first reports.
    pub detail: String,
}

#[derive(Default)]
struct LatestProgress {
    progress: JobProgress,
    reported_at: Option<Instant>,
}

/// The worker's end of a job.
pub struct Reporter<T> {
    results: Sender<AnyResult>,
    result_type: PhantomData<fn(T)>,
    budget: Budget,
    context: Context,
}

impl<T: Send + 'static> Job<T> {
    /// Starts work that has one result.
    ///
    /// The `name` begins the notice of a failure, as in "Saving failed". The work gets the memory
    /// and threads of `budget`, with a stop flag and a listener of the job's own.
    pub fn start(
        context: &Context,
        name: &'static str,
        budget: Budget,
        work: impl FnOnce(&Budget) -> T + Send + 'static,
    ) -> Self {
        Self::start_reporting(context, name, budget, |reporter| {
            reporter.send(work(reporter.budget()));
        })
    }

    /// Like [`start`](Self::start), for work that sends any number of results as it goes.
    pub fn start_reporting(
        context: &Context,
        name: &'static str,
        budget: Budget,
        work: impl FnOnce(&Reporter<T>) + Send + 'static,
    ) -> Self {
        let latest = Arc::default();
        let budget = budget
            .with_stop_flag(Arc::default())
            .with_progress(progress_listener(context.clone(), Arc::clone(&latest)));
        let (sender, results) = channel();
        let reporter = Reporter {
            results: sender,
            result_type: PhantomData,
            budget: budget.clone(),
            context: context.clone(),
        };
        // The reporter outlives the work, so that a panic is noted before the job is seen to end.
        let mut work = Some(work);
        let run_once = move || work.take().map_or((), |work| work(&reporter));
        spawn(context, name, Box::new(run_once));
        Self { results, result_type: PhantomData, budget, latest }
    }
}

/// Calls `work` once on a new thread, and tells the user if it panics or cannot start.
fn spawn(context: &Context, name: &'static str, mut work: Box<dyn FnMut() + Send>) {
    let window = context.clone();
    let started = Thread::spawn(name, move || {
        if let Err(payload) = catch_unwind(AssertUnwindSafe(&mut work)) {
            add_failure(&window, format!("{name} failed: {}", Panic::from(payload)));
        }
        // The window must find the job ended when it wakes, so the channel closes first.
        drop(work);
        window.request_repaint();
    });
    if let Err(cause) = started {
        add_failure(context, format!("{name} could not start: {cause}"));
    }
}

fn typed<T: 'static>(result: AnyResult) -> T {
    *result.downcast().expect("a reporter sends only results of its job's type")
}

impl<T: 'static> Job<T> {
    /// Takes the oldest result, or says why there is none.
    pub fn poll(&self) -> JobStatus<T> {
        match self.results.try_recv() {
            Ok(result) => JobStatus::Ready(typed(result)),
            Err(TryRecvError::Empty) => JobStatus::Running,
            Err(TryRecvError::Disconnected) => JobStatus::Ended,
        }
    }

    /// Takes the oldest result, if there is one.
    pub fn next_result(&self) -> Option<T> {
        self.results.try_recv().ok().map(typed)
    }

    /// Blocks until there is a result. `None` means that the work has ended without another.
    pub fn wait(&self) -> Option<T> {
        self.results.recv().ok().map(typed)
    }
}

impl<T> Job<T> {
    /// Asks the work to stop. What it still sends can be taken as before.
    pub fn cancel(&self) {
        self.budget.stop();
    }

    pub fn is_cancelled(&self) -> bool {
        self.budget.is_stopped()
    }

    /// What the work last reported through its budget.
    pub fn progress(&self) -> JobProgress {
        lock(&self.latest).progress.clone()
    }
}

/// The result of the job in `slot`, once it has one. The slot is emptied then, or if the job fails.
pub fn finish<T: 'static>(slot: &mut Option<Job<T>>) -> Option<T> {
    let result = match slot.as_ref()?.poll() {
        JobStatus::Running => return None,
        JobStatus::Ready(result) => Some(result),
        JobStatus::Ended => None,
    };
    *slot = None;
    result
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.cancel();
    }
}

impl<T: Send + 'static> Reporter<T> {
    /// Sends a result and wakes the window, unless the job has been dropped.
    pub fn send(&self, result: T) {
        if self.results.send(Box::new(result)).is_ok() {
            self.context.request_repaint();
        }
    }

    /// The budget to hand to every long call.
    pub fn budget(&self) -> &Budget {
        &self.budget
    }
}

/// A listener that keeps a report in `latest` now and then, and has the window show it.
fn progress_listener(
    context: Context,
    latest: Arc<Mutex<LatestProgress>>,
) -> impl Fn(&WorkDone<'_>) + Send + Sync {
    move |done| {
        let mut latest = lock(&latest);
        if latest.reported_at.is_some_and(|time| time.elapsed() < PROGRESS_INTERVAL) {
            return;
        }
        latest.reported_at = Some(Instant::now());
        latest.progress = JobProgress { share: done.share, detail: done.detail.to_string() };
        drop(latest);
        context.request_repaint();
    }
}

/// Failures wait in the window's context, so that they outlive the job and whoever held it.
fn with_failures<R>(context: &Context, access: impl FnOnce(&mut Vec<Notice>) -> R) -> R {
    context.data_mut(|data| access(data.get_temp_mut_or_default(Id::unique("failed jobs"))))
}

fn add_failure(context: &Context, text: String) {
    with_failures(context, |failures| failures.push(Notice::error(text)));
}

/// A notice for each job that has panicked or failed to start since the last call.
pub fn take_failures(context: &Context) -> Vec<Notice> {
    with_failures(context, std::mem::take)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_come_in_order_and_then_the_job_has_ended() {
        let count = |reporter: &Reporter<u32>| (1..=2).for_each(|number| reporter.send(number));
        let job = Job::start_reporting(&Context::default(), "Counting", Budget::default(), count);
        assert_eq!([job.wait(), job.wait(), job.wait()], [Some(1), Some(2), None]);
        assert_eq!(job.poll(), JobStatus::Ended);
    }

    #[test]
    fn dropping_a_job_stops_its_budget_and_no_other() {
        let given = Budget::default().with_threads(3);
        let job = Job::start(&Context::default(), "Looking", given.clone(), Budget::clone);
        let used = job.wait().unwrap();
        assert_eq!(used.threads(), 3);
        assert!(!used.is_stopped());
        drop(job);
        assert!(used.is_stopped());
        assert!(!given.is_stopped());
    }

    #[test]
    fn progress_is_kept() {
        let job = Job::start(&Context::default(), "Reading", Budget::default(), |budget| {
            budget.report(Some(0.5), format_args!("row {}", 7));
        });
        job.wait();
        assert_eq!(job.progress(), JobProgress { share: Some(0.5), detail: "row 7".to_owned() });
    }

    #[test]
    fn a_panic_ends_the_job_and_becomes_a_notice() {
        let context = Context::default();
        let job = Job::<()>::start(&context, "Saving", Budget::default(), |_| panic!("no disk"));
        assert_eq!(job.wait(), None);
        let told = Notice::error("Saving failed: an internal error ended the work: no disk");
        assert_eq!(take_failures(&context), [told]);
        assert_eq!(take_failures(&context), []);
    }
}
