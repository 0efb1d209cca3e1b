//! The clock.

/// A moment on a clock that never goes back. It is the standard library's, but in a browser.
pub use web_time::Instant;

/// Lets this thread do nothing for so long.
pub fn pause(time: std::time::Duration) {
    std::thread::sleep(time);
}
