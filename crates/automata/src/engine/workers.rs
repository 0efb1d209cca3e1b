//! The threads of one universe.

use std::sync::OnceLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

/// A pool that starts when there is first enough work to share.
pub(crate) struct Workers {
    threads: usize,
    pool: OnceLock<Option<ThreadPool>>,
}

impl Workers {
    pub fn new(threads: usize) -> Self {
        const MOST: usize = 1024;
        Self { threads: threads.clamp(1, MOST), pool: OnceLock::new() }
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Runs `work`, telling it whether it may use rayon. It may if `worthwhile`, unless there is
    /// one thread or the system refuses more.
    pub fn run<T: Send>(&self, worthwhile: bool, work: impl FnOnce(bool) -> T + Send) -> T {
        let start = || ThreadPoolBuilder::new().num_threads(self.threads).build().ok();
        match (worthwhile && self.threads > 1).then(|| self.pool.get_or_init(start)) {
            Some(Some(pool)) => pool.install(|| work(true)),
            _ => work(false),
        }
    }
}
