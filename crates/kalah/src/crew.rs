//! Running one piece of work on several threads.

use std::thread;

/// Runs `work` on this thread and on up to `threads - 1` others, and gives every result.
pub fn together<T: Send>(threads: usize, work: impl Fn() -> T + Sync) -> Vec<T> {
    thread::scope(|scope| {
        // A system that refuses more threads only makes the work slower.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, &work).ok();
        let helpers: Vec<_> = (1..threads).map_while(spawn).collect();
        let own = work();
        let joined = helpers.into_iter().map(|helper| helper.join().expect("no helper panics"));
        joined.chain([own]).collect()
    })
}
