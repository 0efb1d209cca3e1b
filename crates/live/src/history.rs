//! Ways back: to earlier generations of a run, and to the time before an edit.

use std::sync::Arc;

use plansza_automata::BigUint;

use crate::Frame;

/// What the frames of a run may take, and again what the undone and undoable states may.
const MEMORY: u64 = 256 << 20;
const MOST_FRAMES: usize = 512;
const MOST_MOMENTS: usize = 1000;

/// Drops every other item of the older two thirds, so that the far past is kept sparsely.
fn thin<T>(items: &mut Vec<T>) {
    let (mut index, old) = (0, items.len() * 2 / 3 + 1);
    items.retain(|_| {
        index += 1;
        index > old || index % 2 == 0
    });
}

/// The frames of a run since the last edit, from which any generation of it can be run again.
#[derive(Default)]
pub(crate) struct Trail(Vec<Arc<Frame>>);

impl Trail {
    pub fn push(&mut self, frame: Arc<Frame>) {
        self.0.push(frame);
        let bytes = |frames: &[Arc<Frame>]| frames.iter().map(|frame| frame.bytes()).sum::<u64>();
        if self.0.len() > MOST_FRAMES || bytes(&self.0) > MEMORY {
            thin(&mut self.0);
        }
    }

    /// Forgets what came after `generation`, and gives the last frame that is left.
    pub fn back_to(&mut self, generation: &BigUint) -> Option<Arc<Frame>> {
        self.0.retain(|frame| frame.generation() <= generation);
        self.0.last().cloned()
    }
}

/// A state that undo can come back to.
#[derive(Clone)]
pub(crate) struct Moment {
    pub now: Arc<Frame>,
    /// The last edit, which `now` was run from.
    pub start: Arc<Frame>,
    /// The last state at the first generation.
    pub origin: Arc<Frame>,
}

#[derive(Default)]
pub(crate) struct Moments {
    pub undo: Vec<Moment>,
    pub redo: Vec<Moment>,
}

impl Moments {
    /// Keeps the state before a change. The latest is kept however large it is.
    pub fn remember(&mut self, moment: &Moment) {
        self.redo.clear();
        if !self.undo.last().is_some_and(|last| Arc::ptr_eq(&last.now, &moment.now)) {
            self.undo.push(moment.clone());
        }
        let mut bytes = 0;
        let affordable = self.undo.iter().rev().take(MOST_MOMENTS).take_while(|moment| {
            bytes += moment.now.bytes();
            bytes <= MEMORY
        });
        let kept = affordable.count().max(1);
        self.undo.drain(..self.undo.len() - kept);
    }
}
