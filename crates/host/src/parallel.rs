//! Several threads on the same work, or a pool for many small shares.

use std::sync::OnceLock;
use std::{fmt, thread};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

/// Enough for a recursion through a pattern's tree, which can be a thousand levels deep.
pub(crate) const STACK: usize = 16 << 20;

/// Runs `work` on this thread and on up to `threads - 1` others, and gives every result.
///
/// # Panics
/// If `work` does, on any of them.
pub fn in_parallel<T: Send>(threads: usize, work: impl Fn() -> T + Sync) -> Vec<T> {
    let (own, mut all) = with_helpers(threads.saturating_sub(1), |_| work(), &work);
    all.push(own);
    all
}

/// Runs `lead` on this thread, and `help` on up to so many `helpers`, which are numbered from 1.
///
/// # Panics
/// If either does.
pub fn with_helpers<L, H: Send>(
    helpers: usize,
    help: impl Fn(usize) -> H + Sync,
    lead: impl FnOnce() -> L,
) -> (L, Vec<H>) {
    if helpers == 0 {
        return (lead(), Vec::new());
    }
    thread::scope(|scope| {
        // A system that refuses more threads only makes the work slower.
        let help = &help;
        let spawn = |number| {
            thread::Builder::new().stack_size(STACK).spawn_scoped(scope, move || help(number)).ok()
        };
        let others: Vec<_> = (1..=helpers).map_while(spawn).collect();
        let own = lead();
        let join = |other: thread::ScopedJoinHandle<'_, H>| {
            other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        };
        (own, others.into_iter().map(join).collect())
    })
}

/// Threads for many small shares of work. They start when there is first enough to share.
pub struct Pool {
    threads: usize,
    /// Holds `None` if the system has refused the threads.
    started: OnceLock<Option<ThreadPool>>,
}

impl Pool {
    /// A pool of so many `threads`, up to 1,024.
    pub fn new(threads: usize) -> Self {
        const MOST: usize = 1024;
        Self { threads: threads.clamp(1, MOST), started: OnceLock::new() }
    }

    /// The most threads that it uses.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Runs `work` among the pool's threads, if it is `worth_sharing`. Otherwise, and if there is
    /// one thread or the system refuses more, it runs on this thread alone.
    pub fn run<T: Send>(&self, worth_sharing: bool, work: impl FnOnce(Sharing) -> T + Send) -> T {
        if worth_sharing && self.threads > 1 {
            let start = || ThreadPoolBuilder::new().num_threads(self.threads).build().ok();
            if let Some(pool) = self.started.get_or_init(start) {
                return pool.install(|| work(Sharing { threads: self.threads }));
            }
        }
        work(Sharing { threads: 1 })
    }
}

impl fmt::Debug for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pool").field("threads", &self.threads).finish_non_exhaustive()
    }
}

/// The ways in which work inside [`Pool::run`] hands out shares of itself.
#[derive(Clone, Copy, Debug)]
pub struct Sharing {
    threads: usize,
}

impl Sharing {
    /// How many threads take part.
    #[inline]
    pub fn threads(self) -> usize {
        self.threads
    }

    /// Runs both, side by side if a thread is free.
    pub fn join(self, first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
        if self.threads > 1 {
            rayon_core::join(first, second);
        } else {
            first();
            second();
        }
    }

    /// Cuts `items` into chunks of `length`, and runs `work` on each with its number.
    pub fn for_each_chunk<T: Send>(
        self,
        items: &mut [T],
        length: usize,
        work: impl Fn(usize, &mut [T]) + Sync,
    ) {
        self.chunks_from(0, items, length, &work);
    }

    /// Halves `items` until one chunk is left. The number of the first is `first`.
    fn chunks_from<T: Send>(
        self,
        first: usize,
        items: &mut [T],
        length: usize,
        work: &(dyn Fn(usize, &mut [T]) + Sync),
    ) {
        let count = items.len().div_ceil(length);
        if count > 1 {
            let (early, late) = items.split_at_mut(count / 2 * length);
            self.join(
                || self.chunks_from(first, early, length, work),
                || self.chunks_from(first + count / 2, late, length, work),
            );
        } else if count == 1 {
            work(first, items);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_thread_gives_a_result() {
        assert_eq!(in_parallel(3, || 7), [7, 7, 7]);
        assert_eq!(in_parallel(0, || 7), [7]);
    }

    #[test]
    fn a_pool_does_every_chunk_once_on_any_number_of_threads() {
        for threads in [1, 3] {
            let mut items = [0; 5];
            Pool::new(threads).run(true, |sharing| {
                assert_eq!(sharing.threads(), threads);
                sharing.for_each_chunk(&mut items, 2, |number, chunk| {
                    chunk.iter_mut().for_each(|item| *item += number + 1);
                });
            });
            assert_eq!(items, [1, 1, 2, 2, 3]);
        }
    }
}
