//! The system's signals. Windows has only Ctrl-C.

pub use self::system::{FileSizeLimit, act_by_default, listen, repeats_by_itself};

/// A signal's number.
pub type Signal = i32;

/// SIGINT, which has this number everywhere.
pub const CTRL_C: Signal = 2;

#[cfg(unix)]
mod system {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering};

    use plansza_host::Thread;
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXCPU, SIGXFSZ};
    use signal_hook::iterator::Signals;

    use super::Signal;

    /// Has a thread pass each request to stop to `on_signal`. A signal that we were started with
    /// ignored, as under `nohup` or in a script's background, stays ignored.
    ///
    /// If that cannot be set up a signal still ends the process; it only cannot save first.
    pub fn listen(on_signal: impl FnMut(Signal) + Send + 'static) {
        let Ok(mut signals) = Signals::new([0; 0]) else { return };
        let handle = signals.handle();
        if Thread::spawn("signals", move || signals.forever().for_each(on_signal)).is_err() {
            return;
        }
        for signal in [SIGINT, SIGTERM, SIGHUP, SIGXCPU] {
            if !is_ignored(signal) {
                let _ = handle.add_signal(signal);
            }
        }
    }

    /// A terminal that closes sends several SIGHUPs, and `ulimit -t` a SIGXCPU each second.
    pub fn repeats_by_itself(signal: Signal) -> bool {
        matches!(signal, SIGHUP | SIGXCPU)
    }

    /// Ends the process as the signal would have without a handler.
    pub fn act_by_default(signal: Signal) {
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }

    /// Puts off SIGXFSZ, so that a file which passes `ulimit -f` fails alone and the others are
    /// still written.
    pub struct FileSizeLimit {
        passed: Arc<AtomicBool>,
    }

    impl FileSizeLimit {
        pub fn watch() -> Self {
            let passed = Arc::default();
            if !is_ignored(SIGXFSZ) {
                let _ = signal_hook::flag::register(SIGXFSZ, Arc::clone(&passed));
            }
            Self { passed }
        }

        pub fn end_if_passed(self) {
            if self.passed.load(Ordering::SeqCst) {
                act_by_default(SIGXFSZ);
            }
        }
    }

    /// Neither signal-hook nor nix can ask this without setting a handler.
    #[allow(unsafe_code)]
    fn is_ignored(signal: Signal) -> bool {
        // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action) == 0
                && action.sa_sigaction == libc::SIG_IGN
        }
    }
}

#[cfg(windows)]
mod system {
    use super::{CTRL_C, Signal};

    pub fn listen(mut on_signal: impl FnMut(Signal) + Send + 'static) {
        // Without a handler Ctrl-C still ends the process; it only cannot save first.
        let _ = ctrlc::set_handler(move || on_signal(CTRL_C));
    }

    pub fn repeats_by_itself(_: Signal) -> bool {
        false
    }

    pub fn act_by_default(_: Signal) {}

    /// There is no such limit.
    pub struct FileSizeLimit;

    impl FileSizeLimit {
        pub fn watch() -> Self {
            Self
        }

        pub fn end_if_passed(self) {}
    }
}
