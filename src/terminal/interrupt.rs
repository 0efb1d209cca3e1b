//! Ctrl-C and other signals as requests to stop, and how the parent hears of them.

use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering};
use std::sync::{Arc, LazyLock, Once, OnceLock};
use std::time::{Duration, Instant};

use super::signals::{self, CTRL_C, Signal};

/// The exit status of a command that Ctrl-C stopped before its end, as shells report that.
pub const INTERRUPTED: u8 = 130;

/// A signal that comes again within this time is the same request: `timeout` sends each of its
/// signals twice, to its child and to its group.
const SAME_REQUEST: Duration = Duration::from_millis(500);

static FLAG: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// Raised by the first Ctrl-C instead, if the command has asked for that.
static PATIENT_FLAG: OnceLock<PatientStop> = OnceLock::new();
/// The signal that raised the flag, or 0.
static FIRST_SIGNAL: AtomicI32 = AtomicI32::new(0);

struct PatientStop {
    flag: Arc<AtomicBool>,
    on_raised: Box<dyn Fn() + Send + Sync>,
    raised_at: OnceLock<Instant>,
}

impl PatientStop {
    /// Takes a Ctrl-C, unless an earlier one has been taken.
    fn takes_request(&self, now: Instant) -> bool {
        if self.raised_at.set(now).is_ok() {
            self.flag.store(true, Ordering::SeqCst);
            (self.on_raised)();
        }
        self.raised_at.get().is_some_and(|&first| now - first < SAME_REQUEST)
    }
}

/// A flag that the first Ctrl-C raises, in place of the [`interrupt_flag`], to ask that the work in
/// hand be finished. `on_raised` tells the user so. A process can have only one.
pub fn patient_flag(on_raised: impl Fn() + Send + Sync + 'static) -> Arc<AtomicBool> {
    let on_raised = Box::new(on_raised);
    let patient = || PatientStop { flag: Arc::default(), on_raised, raised_at: OnceLock::new() };
    Arc::clone(&PATIENT_FLAG.get_or_init(patient).flag)
}

fn first_signal() -> Option<Signal> {
    Some(FIRST_SIGNAL.load(Ordering::SeqCst)).filter(|&signal| signal != 0)
}

/// Whether a signal has raised the [`interrupt_flag`].
pub fn was_interrupted() -> bool {
    first_signal().is_some()
}

/// A flag that Ctrl-C or another request to end raises, from this call on.
///
/// Whoever repeats such a request ends the process at once.
pub fn interrupt_flag() -> Arc<AtomicBool> {
    static LISTENING: Once = Once::new();
    LISTENING.call_once(|| {
        let mut requests = StopRequests::default();
        signals::listen(move |signal| {
            let now = Instant::now();
            if signal == CTRL_C && PATIENT_FLAG.get().is_some_and(|stop| stop.takes_request(now)) {
                return;
            } else if requests.insists(signal, now) {
                end_by(signal);
            }
            let _ = FIRST_SIGNAL.compare_exchange(0, signal, Ordering::SeqCst, Ordering::SeqCst);
            FLAG.store(true, Ordering::SeqCst);
        });
    });
    Arc::clone(&FLAG)
}

/// Runs a whole command. If a signal has cut it short, then once it has saved its work the process
/// ends by that signal, so that a shell or a service manager knows.
///
/// For a server a signal is the usual end, and it succeeds.
pub fn with_signals(command: impl FnOnce() -> ExitCode) -> ExitCode {
    let size_limit = signals::FileSizeLimit::watch();
    let status = command();
    if status == ExitCode::FAILURE {
        size_limit.end_if_passed();
    }
    match first_signal() {
        Some(signal) if status == INTERRUPTED.into() => end_by(signal),
        _ => status,
    }
}

fn end_by(signal: Signal) -> ! {
    if signal != CTRL_C {
        signals::act_by_default(signal);
    }
    std::process::exit(INTERRUPTED.into())
}

/// When each kind of request to stop first came.
#[derive(Default)]
struct StopRequests(Vec<(Signal, Instant)>);

impl StopRequests {
    /// Notes a signal, and says whether somebody has sent it again on purpose.
    fn insists(&mut self, signal: Signal, now: Instant) -> bool {
        let Some(&(_, first)) = self.0.iter().find(|(earlier, _)| *earlier == signal) else {
            self.0.push((signal, now));
            return false;
        };
        !signals::repeats_by_itself(signal) && now - first >= SAME_REQUEST
    }
}

#[cfg(all(test, unix))]
mod tests {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXCPU};

    use super::*;

    #[test]
    fn only_a_request_that_is_repeated_on_purpose_ends_the_saving() {
        let start = Instant::now();
        let mut requests = StopRequests::default();
        for (signal, milliseconds, insists) in [
            (SIGINT, 0, false),
            (SIGINT, 1, false),
            (SIGHUP, 1000, false),
            (SIGTERM, 1000, false),
            (SIGXCPU, 1000, false),
            (SIGTERM, 1050, false),
            (SIGHUP, 2000, false),
            (SIGXCPU, 2000, false),
            (SIGINT, 2000, true),
            (SIGTERM, 2000, true),
        ] {
            let now = start + Duration::from_millis(milliseconds);
            assert_eq!(requests.insists(signal, now), insists, "{signal} at {milliseconds}");
        }
    }
}
