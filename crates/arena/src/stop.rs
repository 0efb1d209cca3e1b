//! The caller's stop flag, as something to wait for.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// Returns soon after `flag` is raised.
pub(crate) async fn raised(flag: &AtomicBool) {
    /// Too short for a person to notice.
    const GLANCE: Duration = Duration::from_millis(25);
    while !flag.load(Ordering::Relaxed) {
        tokio::time::sleep(GLANCE).await;
    }
}
