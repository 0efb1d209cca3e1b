//! A drawing at work: its edits, its run, and the ways back. Plain state, on one thread.

mod design;
mod inputs;
mod rewinding;

use std::sync::Arc;
use std::time::Duration;

use plansza_automata::{BigUint, Bounds, Budget, History, Rule, RunOptions, Sample};
use plansza_circuits::Object;

pub use self::design::Redesign;
use crate::frame_maker::{Advanced, FrameMaker, FrameRequest};
use crate::selection::{Background, Selection};
use crate::undo::{Checkpoints, UndoStacks, UndoState};
use crate::{
    BigPoint, Drawing, Failure, Frame, PasteMode, Phasing, Pick, Piece, Signals, Stroke, marks,
};

#[derive(Clone, Debug)]
pub enum Edit {
    /// In a state; state 0 erases.
    Paint(Stroke, u8),
    /// An electron.
    Inject(Stroke),
    /// A piece, moved by so much.
    Place(Arc<Piece>, BigPoint, PasteMode),
    Add(Object),
    /// An input or a probe.
    Rename {
        old: String,
        new: String,
    },
    Rule(Rule),
    /// Random cells in place of those in an area.
    Fill {
        area: Bounds,
        density: f64,
        seed: u64,
    },
    Redesign(Redesign),
    /// Marks the live cells of the selection, or else all of them; or takes their marks away.
    Mark,
    /// Forgets where cells have been, in the selection or else everywhere.
    ClearEnvelope,
    // The others act on the selection.
    Phase(Phasing),
    ClearOutside,
    Delete,
    Move(BigPoint),
    Turn,
    Mirror,
    Flip,
}

#[derive(Debug)]
pub struct Session {
    state: UndoState,
    stacks: UndoStacks,
    checkpoints: Checkpoints,
    history: Arc<History>,
    frame_maker: FrameMaker,
    selection: Option<Selection>,
    /// What lies beneath the selection's piece, which is why moving it harms nothing on the way.
    background: Option<Background>,
    /// How many edits have been made, which gives each its revision.
    edits: u64,
    /// The generation by which the answers to a replay have come. Playing pauses there.
    replay_end: Option<BigUint>,
}

impl Session {
    pub fn new(mut drawing: Drawing, mut options: RunOptions) -> Self {
        options.live = true;
        if let Some(cells) = options.injections.get(&drawing.pattern.generation) {
            let fed = drawing.pattern.cells().under(&cells.iter().copied().collect());
            drawing.pattern = drawing.pattern.with_cells(fed);
        }
        let signals = Signals::default().carried_to(&drawing);
        let now = Arc::new(Frame::new(drawing, signals, 0));
        let mut history = Arc::new(History::new(now.pattern().rule()));
        record(&mut history, &now);
        Self {
            state: UndoState::new(now),
            stacks: UndoStacks::default(),
            checkpoints: Checkpoints::default(),
            history,
            frame_maker: FrameMaker::new(options),
            selection: None,
            background: None,
            edits: 0,
            replay_end: None,
        }
    }

    pub fn frame(&self) -> &Arc<Frame> {
        &self.state.now
    }

    /// What its run may use.
    pub fn budget(&self) -> &Budget {
        &self.frame_maker.options().budget
    }

    pub fn selection(&self) -> Option<&Selection> {
        self.selection.as_ref()
    }

    pub(crate) fn history(&self) -> &Arc<History> {
        &self.history
    }

    pub fn can_undo(&self) -> bool {
        !self.stacks.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.stacks.redo.is_empty()
    }

    pub fn undo(&mut self) {
        if let Some(state) = self.stacks.undo.pop() {
            self.stacks.redo.push(self.state.clone());
            self.restore(state);
        }
    }

    pub fn redo(&mut self) {
        if let Some(state) = self.stacks.redo.pop() {
            self.stacks.undo.push(self.state.clone());
            self.restore(state);
        }
    }

    /// Lets undo come back to the present state.
    fn remember(&mut self) {
        self.stacks.remember(&self.state, &self.frame_maker.options().budget);
    }

    fn restore(&mut self, state: UndoState) {
        self.state = state;
        self.checkpoints = Checkpoints::default();
        self.deselect();
        self.jump(Arc::clone(self.frame()));
    }

    /// Makes `frame` the present, without having run to it.
    fn jump(&mut self, frame: Arc<Frame>) {
        self.frame_maker.break_off();
        record(&mut self.history, &frame);
        self.state.now = frame;
    }

    /// Makes `frame` the present and the start of a new run.
    fn restart(&mut self, frame: Frame) {
        let frame = Arc::new(frame);
        self.replay_end = None;
        if frame.generation() <= self.state.origin.generation() {
            self.state.origin = Arc::clone(&frame);
        }
        self.state.add_start(Arc::clone(&frame));
        self.checkpoints = Checkpoints::default();
        self.jump(frame);
    }

    pub fn select(&mut self, pick: &Pick) -> Result<(), Failure> {
        let lifted = pick.lift_from(&self.frame().drawing())?;
        self.deselect();
        if let Some(lifted) = lifted {
            self.selection = Some(lifted.piece.into());
            self.background = Some(lifted.background);
        }
        Ok(())
    }

    pub fn select_all(&mut self) -> Result<(), Failure> {
        self.frame().extent.clone().map_or(Ok(()), |area| self.select(&Pick::Area(area)))
    }

    /// Makes the selection just hold its cells.
    pub fn shrink_selection(&mut self) -> Result<(), Failure> {
        self.lift_selection()?;
        if let Some(Selection { area, piece: Some(piece), .. }) = &mut self.selection {
            *piece = Arc::new(piece.shrunk());
            area.clone_from(&piece.area);
        }
        Ok(())
    }

    pub fn deselect(&mut self) {
        self.selection = None;
        self.background = None;
    }

    /// Lets go of the selection's piece, whose cells are about to change. In a circuit the
    /// selection is of objects rather than of an area, and so goes too.
    fn drop_piece(&mut self) {
        let is_area = self.frame().schematic.is_none();
        self.selection.take_if(|_| !is_area);
        if let Some(selection) = &mut self.selection {
            selection.piece = None;
        }
        self.background = None;
    }

    /// Picks up what is in the selection, if that has not been done.
    pub fn lift_selection(&mut self) -> Result<(), Failure> {
        match self.selection.clone() {
            Some(Selection { area, piece: None, .. }) => self.select(&Pick::Area(area)),
            _ => Ok(()),
        }
    }

    /// A failed edit changes nothing.
    pub fn edit(&mut self, edit: Edit) -> Result<(), Failure> {
        let drawing = || self.frame().drawing();
        let selected = self.selection.as_ref().map(|selection| &selection.area);
        let changed = match edit {
            Edit::Paint(stroke, state) => drawing().painted(&stroke, state),
            Edit::Inject(stroke) => drawing().injected(&stroke),
            Edit::Place(piece, by, mode) => drawing().with_piece(&piece.moved(&by), mode),
            Edit::Add(object) => drawing().with_objects(vec![object]),
            Edit::Rename { old, new } => drawing().renamed(&old, &new),
            Edit::Rule(rule) => drawing().with_rule(rule),
            Edit::Fill { area, density, seed } => {
                drawing().filled_within(&area, density, seed, self.budget())
            }
            Edit::Redesign(change) => return self.redesign(change),
            Edit::Mark => drawing().changed_in(selected, marks::toggled),
            Edit::ClearEnvelope => drawing().changed_in(selected, marks::without_envelope),
            Edit::ClearOutside => {
                let Some(area) = selected else { return Ok(()) };
                drawing().with_cells(self.frame().pattern().cells().within(area))
            }
            Edit::Phase(phasing) => {
                let budget = self.budget().clone();
                return self.rearrange(|piece| piece.phased(phasing, &budget).map(Some));
            }
            Edit::Delete => return self.rearrange(|_| Ok(None)),
            Edit::Move(by) => return self.move_selection(by),
            Edit::Turn => return self.rearrange(|piece| Ok(Some(piece.turned()))),
            Edit::Mirror => return self.rearrange(|piece| Ok(Some(piece.mirrored()))),
            Edit::Flip => return self.rearrange(|piece| Ok(Some(piece.flipped()))),
        }?;
        self.drop_piece();
        self.commit(changed);
        Ok(())
    }

    /// An edit while the run goes on. [`reset`](Self::reset) does not stop at it.
    pub fn edit_in_passing(&mut self, edit: Edit) -> Result<(), Failure> {
        let last = self.state.starts.last().expect("every run has its start");
        let is_at_a_stop = !last.is_in_passing && Arc::ptr_eq(&last.frame, self.frame());
        let edits = self.edits;
        self.edit(edit)?;
        if let [_, .., last] = &mut self.state.starts[..]
            && self.edits > edits
        {
            last.is_in_passing = !is_at_a_stop;
        }
        Ok(())
    }

    fn move_selection(&mut self, by: BigPoint) -> Result<(), Failure> {
        self.rearrange(|piece| Ok(Some(piece.moved(&by))))?;
        if let Some(selection) = &mut self.selection {
            selection.moved = selection.moved.clone() + by;
        }
        Ok(())
    }

    fn rearrange(
        &mut self,
        change: impl FnOnce(&Piece) -> Result<Option<Piece>, Failure>,
    ) -> Result<(), Failure> {
        self.lift_selection()?;
        let piece = self.selection.as_ref().and_then(|selection| selection.piece.as_deref());
        let Some((piece, background)) = piece.zip(self.background.as_ref()) else { return Ok(()) };
        let piece = change(piece)?;
        self.commit(background.under(piece.as_ref())?);
        let moved = self.selection.take().map(|selection| selection.moved).unwrap_or_default();
        self.selection = piece.map(|piece| Selection { moved, ..piece.into() });
        Ok(())
    }

    fn commit(&mut self, drawing: Drawing) {
        self.remember();
        self.edits += 1;
        let signals = self.frame().signals.carried_to(&drawing);
        self.restart(Frame::new(drawing, signals, self.edits));
    }

    /// Runs to the next frame. A whole run is undone in one step.
    pub(crate) fn run(&mut self, request: &FrameRequest<'_>) -> Result<(), Failure> {
        let Advanced { frame, outcome } = self.frame_maker.advance(&self.state.now, request);
        if let Some(frame) = frame.map(Arc::new) {
            if Arc::ptr_eq(&self.state.now, self.state.start()) {
                self.remember();
            }
            self.drop_piece();
            record(&mut self.history, &frame);
            self.checkpoints.push(Arc::clone(&frame), &self.frame_maker.options().budget);
            self.state.now = frame;
        }
        Ok(outcome?)
    }

    /// Goes to any generation of the run, however long that takes.
    pub fn go_to(&mut self, generation: &BigUint, blurred: bool) -> Result<(), Failure> {
        self.rewind_for(generation)?;
        self.run(&FrameRequest {
            goal: generation,
            time_limit: Duration::MAX,
            blurred,
            halt: &|| false,
        })
    }
}

/// Adds the count of `frame` to `history`, in place of any that were as late.
fn record(history: &mut Arc<History>, frame: &Frame) {
    /// More than a plot has pixels across.
    const MOST_SAMPLES: usize = 1500;
    let history = Arc::make_mut(history);
    history.add(Sample::new(frame.generation().clone(), frame.population.clone()));
    history.thin(MOST_SAMPLES);
}
