//! Ctrl-C and other signals as requests to stop, and how the parent hears of them.

use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering};
use std::sync::{Arc, LazyLock, Once};
use std::time::{Duration, Instant};

use super::signals::{self, CTRL_C, Signal};

/// The exit status of a command that Ctrl-C stopped before its end, as shells report that.
pub const INTERRUPTED: u8 = 130;

/// A signal that comes again within this time is the same request: `timeout` sends each of its
/// signals twice, to its child and to its group.
const SAME_REQUEST: Duration = Duration::from_millis(500);

static FLAG: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// The signal that raised the flag, or 0.
static FIRST_SIGNAL: AtomicI32 = AtomicI32::new(0);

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
            if requests.insists(signal, Instant::now()) {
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
