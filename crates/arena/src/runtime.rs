//! The asynchronous runtime inside each of our blocking calls.

use plansza_host::{Budget, cores};
use tokio::runtime::Builder;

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
