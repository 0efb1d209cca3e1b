//! Ctrl-C as a request to stop.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

/// The exit status of a command that was stopped before its end, as shells report Ctrl-C.
pub const INTERRUPTED: u8 = 130;

static FLAG: OnceLock<Arc<AtomicBool>> = OnceLock::new();

/// Whether the [`interrupt_flag`] has been raised.
pub fn was_interrupted() -> bool {
    FLAG.get().is_some_and(|flag| flag.load(Ordering::Relaxed))
}

/// A flag that Ctrl-C or a termination signal raises, from this call on.
///
/// A second signal ends the process at once.
pub fn interrupt_flag() -> Arc<AtomicBool> {
    let install = || {
        let flag = Arc::new(AtomicBool::new(false));
        let raised = Arc::clone(&flag);
        // Without a handler Ctrl-C still ends the process; it only cannot save first.
        let _ = ctrlc::set_handler(move || {
            if raised.swap(true, Ordering::Relaxed) {
                std::process::exit(INTERRUPTED.into());
            }
        });
        flag
    };
    Arc::clone(FLAG.get_or_init(install))
}
