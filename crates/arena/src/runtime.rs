//! The asynchronous runtime inside each of our blocking calls.

use std::io;

use plansza_host::{Budget, cores};
use tokio::runtime::Builder;
pub(crate) use tokio::time::{Instant, sleep, timeout, timeout_at};

/// For one connection or one engine, which the calling thread serves by itself.
pub(crate) fn on_this_thread() -> Builder {
    let mut builder = Builder::new_current_thread();
    builder.enable_all();
    builder
}

/// For many games at once. Its threads never block, so more than one for each core would be idle.
pub(crate) fn within(budget: &Budget) -> Builder {
    let mut builder = Builder::new_multi_thread();
    builder.worker_threads(budget.threads().min(cores())).enable_all();
    builder
}

/// Runs a client on the calling thread.
pub(crate) fn block_on<T>(work: impl Future<Output = T>) -> io::Result<T> {
    Ok(on_this_thread().build()?.block_on(work))
}

/// Starts work that blocks, on another thread than the one that serves the connections.
pub(crate) fn in_background(work: impl FnOnce() + Send + 'static) {
    tokio::task::spawn_blocking(work);
}

/// A moment of the runtime's clock on that of our callers.
pub(crate) fn for_caller(moment: Instant) -> plansza_host::Instant {
    moment.into_std()
}
