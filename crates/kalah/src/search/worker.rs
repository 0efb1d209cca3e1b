//! One thread of a search, and how threads share it.
//!
//! All threads start on the same question, and the first answer stops the others. They spread
//! out as in ABDADA: after a node's first move, a thread puts off any move that another is
//! already searching, and comes back to it last, when it is likely in the table.

use std::hint::select_unpredictable;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::SearchTables;
use super::proofs::ProofKey;
use crate::allowance::{Aborted, Allowance};
use crate::board::{Row, SearchBoard, Sower, Step};

/// The nodes between two looks at the clock and the other threads.
const POLL: u64 = 128;
/// The nodes of one thread between two reports of progress: about a tenth of a second.
const REPORT: u64 = 2048 * POLL;
/// The marks for each thread; far more than its depth, so that few overwrite each other.
const MARKS_A_THREAD: usize = 1024;

/// What the threads that work on one question share.
pub struct SharedSearch<'a> {
    allowance: Allowance<'a>,
    nodes: AtomicU64,
    finished: AtomicBool,
    /// The digests of the boards being searched; empty for a thread that is alone.
    busy: Vec<AtomicU64>,
    /// Hears the count of nodes now and then.
    listener: Option<&'a (dyn Fn(u64) + Sync)>,
}

impl<'a> SharedSearch<'a> {
    /// For a question that is asked with `nodes` already spent.
    pub fn new(allowance: Allowance<'a>, nodes: u64, threads: usize) -> Self {
        let marks = if threads > 1 { (threads * MARKS_A_THREAD).next_power_of_two() } else { 0 };
        let busy = (0..marks).map(|_| AtomicU64::new(0)).collect();
        Self { allowance, nodes: nodes.into(), finished: false.into(), busy, listener: None }
    }

    pub(super) fn with_listener(self, listener: &'a (dyn Fn(u64) + Sync)) -> Self {
        Self { listener: Some(listener), ..self }
    }

    pub fn finish(&self) {
        self.finished.store(true, Relaxed);
    }

    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    pub(super) fn has_other_threads(&self) -> bool {
        !self.busy.is_empty()
    }

    /// Marks a board as being searched until the claim is dropped, if its subtree `is_large` enough
    /// to share. A move that `may_wait` gets no claim while another thread has one.
    #[inline(always)]
    pub(super) fn claim<R: Row>(
        &self,
        board: &SearchBoard<R>,
        is_large: bool,
        may_wait: bool,
    ) -> Option<Claim<'_>> {
        if !is_large {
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

/// A thread's mark on the board that it is searching.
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
    pub priority: i32,
    pub key: Option<ProofKey>,
}

/// Whether the mover on a board collects `need` seeds.
pub(super) struct OpenQuestion {
    pub key: ProofKey,
    pub need: u32,
}

/// The state of one thread. `prove` and `estimate` have its two searches.
pub struct SearchThread<'a, R> {
    pub(super) tables: &'a SearchTables,
    pub(super) sower: &'a Sower<R>,
    pub(super) shared: &'a SharedSearch<'a>,
    /// The positions whose moves this thread has made.
    pub(super) nodes: u64,
    /// The candidates of every node from the root down.
    pub(super) candidates: Vec<Candidate<R>>,
    /// The questions above this node that another thread might settle first.
    pub(super) open_questions: Vec<OpenQuestion>,
}

impl<'a, R: Row> SearchThread<'a, R> {
    pub fn new(
        tables: &'a SearchTables,
        sower: &'a Sower<R>,
        shared: &'a SharedSearch<'a>,
    ) -> Self {
        Self { tables, sower, shared, nodes: 0, candidates: Vec::new(), open_questions: Vec::new() }
    }

    /// Counts a node, and fails if there is no point in going on with it.
    #[inline(always)]
    pub(super) fn visit(&mut self) -> Result<(), Aborted> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(POLL) { self.poll() } else { Ok(()) }
    }

    #[cold]
    fn poll(&self) -> Result<(), Aborted> {
        let nodes = self.shared.nodes.fetch_add(POLL, Relaxed) + POLL;
        self.shared.allowance.check(nodes)?;
        if let Some(listener) = self.shared.listener.filter(|_| self.nodes.is_multiple_of(REPORT)) {
            listener(nodes);
        }
        let settled =
            |open: &OpenQuestion| self.tables.proofs.find(open.key).settles(open.need).is_some();
        let overtaken =
            self.shared.finished.load(Relaxed) || self.open_questions.iter().any(settled);
        if overtaken { Err(Aborted) } else { Ok(()) }
    }

    /// Brings the most promising of the candidates `next..end` to `next`.
    #[inline(always)]
    pub(super) fn pick(&mut self, next: usize, end: usize) -> Candidate<R> {
        if next + 1 < end {
            let waiting = &mut self.candidates[next..end];
            let mut best_priority = waiting[0].priority;
            let mut best_index = 0;
            for (index, candidate) in waiting.iter().enumerate().skip(1) {
                let is_better = candidate.priority > best_priority;
                best_priority = select_unpredictable(is_better, candidate.priority, best_priority);
                best_index = select_unpredictable(is_better, index, best_index);
            }
            waiting.swap(0, best_index);
        }
        self.candidates[next]
    }
}

impl<R> Drop for SearchThread<'_, R> {
    fn drop(&mut self) {
        self.shared.nodes.fetch_add(self.nodes % POLL, Relaxed);
    }
}
