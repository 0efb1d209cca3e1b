//! The threads of HashLife, and the pauses in which they make room.
//!
//! Work is done in *shifts*. When the store is full every thread leaves off, handing in what it
//! holds. Room is made, and a new shift starts from the root, where the remembered results lead it
//! straight back. A step starts with one thread, and gets the others only if it proves long.

use std::sync::{Mutex, PoisonError};

use plansza_host::with_helpers;

use super::abandoned::{Abandoned, Interrupted};
use super::atomic::{AtomicBool, AtomicU64, Ordering};
use super::base::Base;
use super::future::{Tally, Worker};
use super::node::Stride;
use super::slots::IdBlock;
use super::store::{ByKind, Store, Writer};
use crate::cells::NodeId;
use crate::engine::Halt;
use crate::engine::work::{CACHED_NODE, NODES_IN_CACHE, UNCACHED_NODE, WorkMeter};

/// The polls of a step, about a millisecond's worth, after which starting threads is worth it.
const POLLS_ALONE: u32 = 3;
/// What each thread beyond the first adds to the speed, as a share of one.
const GAIN_A_HELPER: f64 = 0.5;

pub struct Crew<B: Base> {
    pub store: Store,
    /// Nodes that the caller holds, and a collection has to keep.
    pub pinned: Vec<NodeId>,
    pub meter: WorkMeter,
    pub base: B,
    threads: usize,
    /// Those of the calling thread, which it keeps from shift to shift.
    ids: ByKind<IdBlock>,
    space: B::Space,
    /// Those of the helpers, between shifts.
    spare_spaces: Mutex<Vec<B::Space>>,
    /// What the last shift had in hand.
    in_hand: Vec<NodeId>,
    /// Nodes worked out so far.
    worked_out: AtomicU64,
}

impl<B: Base> Crew<B> {
    pub fn new(store: Store, base: B, threads: usize, meter: WorkMeter) -> Self {
        Self {
            store,
            pinned: Vec::new(),
            meter,
            space: base.space(),
            spare_spaces: Mutex::default(),
            base,
            threads,
            ids: ByKind::default(),
            in_hand: Vec::new(),
            worked_out: AtomicU64::new(0),
        }
    }

    pub fn worked_out(&self) -> u64 {
        self.worked_out.load(Ordering::Relaxed)
    }

    /// Does a small `task` on this thread, from its start again each time that room has to be
    /// made. It is given the pinned nodes.
    pub fn alone<T>(
        &mut self,
        halt: Halt<'_>,
        mut task: impl FnMut(&mut Worker<'_, B>, &mut Vec<NodeId>) -> Result<T, Interrupted>,
    ) -> Result<T, Abandoned> {
        let collections_before = self.store.collections;
        loop {
            // A task that does not fit between two collections never will.
            if self.store.collections > collections_before + 1 && !self.store.is_ready() {
                return Err(Abandoned::OutOfMemory);
            }
            self.make_ready(halt)?;
            let mut pinned = std::mem::take(&mut self.pinned);
            let outcome = self.shift(1, halt, |worker| task(worker, &mut pinned), |_| {});
            self.pinned = pinned;
            match outcome {
                Ok(value) => return Ok(value),
                Err(Interrupted) if self.store.is_ready() => return Err(Abandoned::Halted),
                Err(Interrupted) => {}
            }
        }
    }

    /// The middle of a pinned node, `stride` on.
    pub fn future(
        &mut self,
        node: NodeId,
        level: u32,
        stride: Stride,
        halt: Halt<'_>,
    ) -> Result<NodeId, Abandoned> {
        let mut polls = 0;
        let mut is_halted = false;
        while !is_halted {
            self.make_ready(halt)?;
            let most = self.threads.min(self.store.most_writers());
            let threads = if polls < POLLS_ALONE { 1 } else { most };
            let mut ends_shift = || {
                polls += 1;
                is_halted = halt();
                is_halted || (threads < most && polls >= POLLS_ALONE)
            };
            let work = |worker: &mut Worker<'_, B>| worker.future(node, level, stride);
            if let Ok(result) =
                self.shift(threads, &mut ends_shift, work, |helper| _ = work(helper))
            {
                // Helpers may have run on past the point at which the leader would have halted.
                // That must not decide the outcome. The result is remembered in any case.
                return if threads > 1 && halt() { Err(Abandoned::Halted) } else { Ok(result) };
            }
        }
        Err(Abandoned::Halted)
    }

    #[inline]
    fn make_ready(&mut self, halt: Halt<'_>) -> Result<(), Abandoned> {
        if self.store.is_ready() {
            return Ok(());
        }
        self.store.release(std::mem::take(&mut self.ids));
        let in_hand = std::mem::take(&mut self.in_hand);
        self.store.make_room(&[&self.pinned, &in_hand], self.threads, &self.meter, halt)
    }

    /// Runs `lead` on this thread, and `help` on each of the others, until `lead` is done or
    /// interrupted. It is when the store is full, or when `ends_shift` says so.
    fn shift<T>(
        &mut self,
        threads: usize,
        ends_shift: Halt<'_>,
        lead: impl FnOnce(&mut Worker<'_, B>) -> Result<T, Interrupted>,
        help: impl Fn(&mut Worker<'_, B>) + Sync,
    ) -> Result<T, Interrupted> {
        let Self { store, meter, base, ids, space, spare_spaces, in_hand, worked_out, .. } = self;
        let store = &*store;
        let base = &*base;
        let spare_spaces = &*spare_spaces;
        let spare_spaces = || spare_spaces.lock().unwrap_or_else(PoisonError::into_inner);
        let is_over = AtomicBool::new(false);
        let account = |Tally { nodes, blocks }: Tally| {
            let a_node = if store.extent() < NODES_IN_CACHE { CACHED_NODE } else { UNCACHED_NODE };
            let work = nodes as f64 * a_node + blocks as f64 * base.work_for_a_generation();
            meter.add(work / (1.0 + GAIN_A_HELPER * (threads - 1) as f64));
            worked_out.fetch_add(nodes, Ordering::Relaxed);
        };

        let helper = |number: usize| {
            let mut poll = |tally| {
                account(tally);
                is_over.load(Ordering::Relaxed) || !store.is_ready()
            };
            let writer = Writer { store, ids: ByKind::default(), is_shared: true };
            let spare = spare_spaces().pop();
            let mut space = spare.unwrap_or_else(|| base.space());
            let mut worker = Worker::new(writer, base, number, &mut space, &mut poll);
            help(&mut worker);
            account(worker.tally);
            store.release(worker.writer.ids);
            let in_hand = worker.in_hand;
            spare_spaces().push(space);
            in_hand
        };
        let leader = || {
            let mut poll = |tally| {
                account(tally);
                ends_shift() || !store.is_ready()
            };
            let writer = Writer { store, ids: *ids, is_shared: threads > 1 };
            let mut worker = Worker::new(writer, base, 0, space, &mut poll);
            let outcome = lead(&mut worker);
            is_over.store(true, Ordering::Relaxed);
            if worker.tally.nodes > 0 {
                account(worker.tally);
            }
            *ids = worker.writer.ids;
            *in_hand = worker.in_hand;
            outcome
        };
        let (outcome, held_by_helpers) = with_helpers(threads - 1, helper, leader);
        in_hand.extend(held_by_helpers.into_iter().flatten());
        outcome
    }
}
