//! What a client needs of a runtime, in a browser, which tokio's timers and sockets do not reach.
//!
//! Nothing here wakes a task. The one task is polled whenever the socket has news, and at short
//! intervals for its timers.

use std::future::poll_fn;
use std::io;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

pub(crate) use plansza_host::Instant;
use plansza_host::{Thread, wait_for_signal};

const POLL_INTERVAL: Duration = Duration::from_millis(15);

pub(crate) fn block_on<T>(work: impl Future<Output = T>) -> io::Result<T> {
    // Not on the stack: tokio's channels let other threads point into a future that waits.
    let mut work = Box::pin(work);
    loop {
        if let Poll::Ready(result) = work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return Ok(result);
        }
        if !wait_for_signal(Some(POLL_INTERVAL)) {
            return Err(io::Error::other("a client needs a thread of its own"));
        }
    }
}

pub(crate) fn in_background(work: impl FnOnce() + Send + 'static) {
    Thread::spawn("search", work).expect("a browser refuses no thread");
}

pub(crate) fn for_caller(moment: Instant) -> Instant {
    moment
}

/// Waits until `look` finds something.
pub(crate) async fn until<T>(mut look: impl FnMut() -> Option<T>) -> T {
    poll_fn(|_| look().map_or(Poll::Pending, Poll::Ready)).await
}

pub(crate) async fn sleep(time: Duration) {
    let _ = timeout(time, std::future::pending::<()>()).await;
}

pub(crate) async fn timeout<T>(time: Duration, work: impl Future<Output = T>) -> io::Result<T> {
    timeout_at(Instant::now() + time, work).await
}

pub(crate) async fn timeout_at<T>(end: Instant, work: impl Future<Output = T>) -> io::Result<T> {
    tokio::select! {
        biased;
        result = work => Ok(result),
        () = until(|| (Instant::now() >= end).then_some(())) => Err(io::ErrorKind::TimedOut.into()),
    }
}
