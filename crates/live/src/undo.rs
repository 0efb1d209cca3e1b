//! Ways back: to earlier generations of a run, and to the time before an edit.

use std::sync::Arc;

use plansza_automata::{BigUint, Budget};

use crate::Frame;

const MOST_CHECKPOINTS: usize = 512;
const MOST_STARTS: usize = 32;
const MOST_UNDO_STATES: usize = 1000;

/// The bytes that the checkpoints may take, and again those that the states to undo may.
fn memory_for_frames(budget: &Budget) -> u64 {
    const MOST_BYTES: u64 = 256 << 20;
    MOST_BYTES.min(budget.memory() / 4)
}

/// Frames of the run since the last edit, from which any generation of it can be run again.
#[derive(Debug, Default)]
pub(crate) struct Checkpoints {
    /// In rising order of generation.
    frames: Vec<Arc<Frame>>,
}

impl Checkpoints {
    /// Adds the latest frame. To make room, every other one of the older two thirds goes, so that
    /// the far past is kept sparsely.
    pub fn push(&mut self, frame: Arc<Frame>, budget: &Budget) {
        self.frames.push(frame);
        let bytes: u64 = self.frames.iter().map(|frame| frame.bytes()).sum();
        if self.frames.len() > MOST_CHECKPOINTS || bytes > memory_for_frames(budget) {
            let last_old = self.frames.len() * 2 / 3;
            let stays = |index: usize| index > last_old || index % 2 == 1;
            let mut indices = 0..;
            self.frames.retain(|_| indices.next().is_some_and(stays));
        }
    }

    /// Forgets what came after `generation`, and gives the last frame that is left.
    pub fn back_to(&mut self, generation: &BigUint) -> Option<Arc<Frame>> {
        self.frames.retain(|frame| frame.generation() <= generation);
        self.frames.last().cloned()
    }
}

/// A state that undo can come back to.
#[derive(Clone, Debug)]
pub(crate) struct UndoState {
    pub now: Arc<Frame>,
    /// Each generation at which the run has been edited, in rising order, after its first. `now` was
    /// run from the last of them.
    pub starts: Vec<RunStart>,
    /// The last state at the first generation.
    pub origin: Arc<Frame>,
}

/// A frame that no run leads to.
#[derive(Clone, Debug)]
pub(crate) struct RunStart {
    pub frame: Arc<Frame>,
    /// Whether it comes of an edit while the run went on, which may well have been a stray click.
    pub is_in_passing: bool,
}

impl UndoState {
    pub fn new(now: Arc<Frame>) -> Self {
        let starts = vec![RunStart { frame: Arc::clone(&now), is_in_passing: false }];
        Self { starts, origin: Arc::clone(&now), now }
    }

    pub fn start(&self) -> &Arc<Frame> {
        &self.starts.last().expect("every run has its start").frame
    }

    /// Adds a start, in place of any that were as late.
    pub fn add_start(&mut self, frame: Arc<Frame>) {
        self.starts.retain(|start| start.frame.generation() < frame.generation());
        if self.starts.len() == MOST_STARTS {
            self.starts.remove(1);
        }
        self.starts.push(RunStart { frame, is_in_passing: false });
    }
}

/// In both lists, the state that is nearest to the present comes last.
#[derive(Debug, Default)]
pub(crate) struct UndoStacks {
    pub undo: Vec<UndoState>,
    pub redo: Vec<UndoState>,
}

impl UndoStacks {
    /// Keeps the state before a change.
    pub fn remember(&mut self, state: &UndoState, budget: &Budget) {
        self.redo.clear();
        if !self.undo.last().is_some_and(|last| Arc::ptr_eq(&last.now, &state.now)) {
            self.undo.push(state.clone());
        }

        // The oldest states go when there are too many. The latest is kept however large it is.
        let mut bytes = 0;
        let affordable = self.undo.iter().rev().take(MOST_UNDO_STATES).take_while(|state| {
            bytes += state.now.bytes();
            bytes <= memory_for_frames(budget)
        });
        let kept = affordable.count().max(1);
        self.undo.drain(..self.undo.len() - kept);
    }
}
