//! One thread of a search, and how threads share it.
//!
//! All threads start on the same question, and the first to answer ends the race. They spread
//! out as in ABDADA: after a node's first move, a thread puts off any move that another is
//! already searching, and comes back to it last, when it is likely in the table.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::Memory;
use super::proofs::Key;
use crate::allowance::{Allowance, Halt};
use crate::board::{Board, Row, Sower, Step};

/// The nodes between two looks at the clock and the other threads.
const POLL: u64 = 128;
/// The marks for each thread; far more than its depth, so that few overwrite each other.
const MARKS_A_THREAD: usize = 1024;

/// What the threads that work on one question share.
pub struct Race<'a> {
    allowance: Allowance<'a>,
    nodes: AtomicU64,
    finished: AtomicBool,
    /// The digests of the boards being searched; empty for a thread that is alone.
    busy: Vec<AtomicU64>,
}

impl<'a> Race<'a> {
    /// A race that starts with `nodes` already spent.
    pub fn new(allowance: Allowance<'a>, nodes: u64, threads: usize) -> Self {
        let marks = if threads > 1 { (threads * MARKS_A_THREAD).next_power_of_two() } else { 0 };
        let busy = (0..marks).map(|_| AtomicU64::new(0)).collect();
        Self { allowance, nodes: nodes.into(), finished: false.into(), busy }
    }

    pub fn finish(&self) {
        self.finished.store(true, Relaxed);
    }

    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    pub(super) fn is_shared(&self) -> bool {
        !self.busy.is_empty()
    }

    /// Marks a `shared` board as being searched until the claim is dropped. A move that `may_wait`
    /// gets no claim while another thread has one.
    #[inline(always)]
    pub(super) fn claim<R: Row>(
        &self,
        board: &Board<R>,
        shared: bool,
        may_wait: bool,
    ) -> Option<Claim<'_>> {
        if !shared {
            return Some(Claim(None));
        }
        let digest = board.digest();
        let mark = &self.busy[digest as usize & (self.busy.len() - 1)];
        if mark.load(Relaxed) == digest {
            return (!may_wait).then_some(Claim(None));
        }
        mark.store(digest, Relaxed);
        Some(Claim(Some(mark)))
    }
}

pub(super) struct Claim<'a>(Option<&'a AtomicU64>);

impl Drop for Claim<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(mark) = self.0 {
            mark.store(0, Relaxed);
        }
    }
}

/// A move that waits to be searched.
#[derive(Clone, Copy)]
pub(super) struct Candidate<R> {
    pub step: Step<R>,
    pub pit: u8,
    /// The higher, the sooner.
    pub promise: i32,
    pub key: Option<Key>,
}

pub struct Worker<'a, R> {
    pub(super) memory: &'a Memory,
    pub(super) sower: &'a Sower<R>,
    pub(super) race: &'a Race<'a>,
    /// The positions whose moves this thread has made.
    pub(super) nodes: u64,
    /// The candidates of every node from the root down.
    pub(super) candidates: Vec<Candidate<R>>,
    /// The questions above this node that another thread might settle first.
    pub(super) open_questions: Vec<(Key, u32)>,
}

impl<'a, R: Row> Worker<'a, R> {
    pub fn new(memory: &'a Memory, sower: &'a Sower<R>, race: &'a Race<'a>) -> Self {
        Self { memory, sower, race, nodes: 0, candidates: Vec::new(), open_questions: Vec::new() }
    }

    /// Counts a node, and fails if there is no point in going on with it.
    #[inline(always)]
    pub(super) fn visit(&mut self) -> Result<(), Halt> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(POLL) { self.poll() } else { Ok(()) }
    }

    #[cold]
    fn poll(&self) -> Result<(), Halt> {
        self.race.allowance.check(self.race.nodes.fetch_add(POLL, Relaxed) + POLL)?;
        let settled =
            |&(key, need): &(Key, u32)| self.memory.proofs.find(key).settles(need).is_some();
        let overtaken = self.race.finished.load(Relaxed) || self.open_questions.iter().any(settled);
        if overtaken { Err(Halt) } else { Ok(()) }
    }

    /// Brings the most promising of the candidates `next..end` to `next`.
    #[inline(always)]
    pub(super) fn pick(&mut self, next: usize, end: usize) -> Candidate<R> {
        if next + 1 < end {
            let waiting = &mut self.candidates[next..end];
            let mut best = (waiting[0].promise, 0);
            for (index, candidate) in waiting.iter().enumerate().skip(1) {
                let better = candidate.promise > best.0;
                best = std::hint::select_unpredictable(better, (candidate.promise, index), best);
            }
            waiting.swap(0, best.1);
        }
        self.candidates[next]
    }
}

impl<R> Drop for Worker<'_, R> {
    fn drop(&mut self) {
        self.race.nodes.fetch_add(self.nodes % POLL, Relaxed);
    }
}
