//! The caller's two ways of stopping the work, as something to wait for.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use plansza_host::Budget;

/// Too short for a person to notice.
const POLL_INTERVAL: Duration = Duration::from_millis(25);

/// Returns soon after `flag` is raised or `budget` is stopped.
pub(crate) async fn requested(flag: &AtomicBool, budget: &Budget) {
    while !flag.load(Ordering::Relaxed) && !budget.is_stopped() {
        crate::runtime::sleep(POLL_INTERVAL).await;
    }
}
