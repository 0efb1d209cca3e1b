//! A drawing at work: its edits, its run, and the ways back. Plain state, on one thread.

use std::sync::Arc;
use std::time::Duration;

use plansza_automata::{BigUint, Bounds, Budget, History, Rule, RunOptions, Sample};
use plansza_circuits::Object;

use crate::frame_maker::{Advanced, FrameMaker, FrameRequest};
use crate::selection::{Background, Selection};
use crate::undo::{Checkpoints, UndoStacks, UndoState};
use crate::{BigPoint, Drawing, Failure, Frame, Pick, Piece, Signals, Stroke, grouped};

#[derive(Clone, Debug)]
pub enum Edit {
    /// In a state; state 0 erases.
    Paint(Stroke, u8),
    /// An electron.
    Inject(Stroke),
    /// A piece, moved by so much.
    Place(Arc<Piece>, BigPoint),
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
    // The others act on the selection.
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
            state: UndoState { start: Arc::clone(&now), origin: Arc::clone(&now), now },
            stacks: UndoStacks::default(),
            checkpoints: Checkpoints::default(),
            history,
            frame_maker: FrameMaker::new(options),
            selection: None,
            background: None,
            edits: 0,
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

    /// The generation that [`reset`](Self::reset) goes to.
    pub fn first_generation(&self) -> &BigUint {
        // Wires stay as they are in a run, so edits to them can be carried back to its beginning.
        let keeps_edits = self.frame().pattern().rule().has_fixed_support();
        let first = if keeps_edits { &self.state.origin } else { &self.state.start };
        first.generation()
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
        if frame.generation() == self.state.origin.generation() {
            self.state.origin = Arc::clone(&frame);
        }
        self.state.start = Arc::clone(&frame);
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
            Some(Selection { area, piece: None }) => self.select(&Pick::Area(area)),
            _ => Ok(()),
        }
    }

    /// A failed edit changes nothing.
    pub fn edit(&mut self, edit: Edit) -> Result<(), Failure> {
        let drawing = || self.frame().drawing();
        let changed = match edit {
            Edit::Paint(stroke, state) => drawing().painted(&stroke, state),
            Edit::Inject(stroke) => drawing().injected(&stroke),
            Edit::Place(piece, by) => drawing().with_piece(&piece.moved(&by)),
            Edit::Add(object) => drawing().with_objects(vec![object]),
            Edit::Rename { old, new } => drawing().renamed(&old, &new),
            Edit::Rule(rule) => drawing().with_rule(rule),
            Edit::Fill { area, density, seed } => {
                drawing().filled_within(&area, density, seed, self.budget())
            }
            Edit::Delete => return self.rearrange(|_| None),
            Edit::Move(by) => return self.rearrange(|piece| Some(piece.moved(&by))),
            Edit::Turn => return self.rearrange(|piece| Some(piece.turned())),
            Edit::Mirror => return self.rearrange(|piece| Some(piece.mirrored())),
            Edit::Flip => return self.rearrange(|piece| Some(piece.flipped())),
        }?;
        self.drop_piece();
        self.commit(changed);
        Ok(())
    }

    fn rearrange(&mut self, change: impl FnOnce(&Piece) -> Option<Piece>) -> Result<(), Failure> {
        self.lift_selection()?;
        let piece = self.selection.as_ref().and_then(|selection| selection.piece.as_deref());
        let Some((piece, background)) = piece.zip(self.background.as_ref()) else { return Ok(()) };
        let piece = change(piece);
        self.commit(background.under(piece.as_ref())?);
        self.selection = piece.map(Selection::from);
        Ok(())
    }

    fn commit(&mut self, drawing: Drawing) {
        self.remember();
        self.edits += 1;
        let signals = self.frame().signals.carried_to(&drawing);
        self.restart(Frame::new(drawing, signals, self.edits));
    }

    /// Starts or stops feeding an input an electron every period.
    pub fn hold(&mut self, input: &str, held: bool) {
        let mut frame = Frame::clone(self.frame());
        for signal in frame.signals.list.iter_mut().filter(|signal| signal.name == input) {
            signal.held = held && signal.is_input;
        }
        self.restart(frame);
    }

    /// Goes back to the last edit; or, in a circuit, to the first generation with the edits kept.
    pub fn reset(&mut self) -> Result<(), Failure> {
        if self.first_generation() == self.frame().generation() {
            return Ok(());
        }
        let UndoState { now, start, origin } = &self.state;
        let drawing = if self.first_generation() == start.generation() {
            start.drawing()
        } else if start.revision == origin.revision {
            origin.drawing()
        } else {
            start.drawing().rewound(&origin.drawing())?
        };
        let mut signals = now.signals.clone();
        signals.forget();
        let frame = Frame::new(drawing.clone(), signals.carried_to(&drawing), now.revision);
        self.remember();
        self.drop_piece();
        self.restart(frame);
        Ok(())
    }

    /// Goes back to a frame from which `generation` can be run to.
    pub(crate) fn rewind_for(&mut self, generation: &BigUint) -> Result<(), Failure> {
        let first = self.first_generation();
        if generation < first {
            let reason = "the run starts at generation";
            let hint = if self.can_undo() { "; undo to go back before an edit" } else { "" };
            return Err(Failure::new(format!("{reason} {}{hint}", grouped(first))));
        } else if generation < self.state.start.generation() {
            return self.reset();
        } else if generation < self.frame().generation() {
            let frame = self.checkpoints.back_to(generation);
            self.drop_piece();
            self.jump(frame.unwrap_or_else(|| Arc::clone(&self.state.start)));
        }
        Ok(())
    }

    /// Runs to the next frame. A whole run is undone in one step.
    pub(crate) fn run(&mut self, request: &FrameRequest<'_>) -> Result<(), Failure> {
        let Advanced { frame, outcome } = self.frame_maker.advance(&self.state.now, request);
        if let Some(frame) = frame.map(Arc::new) {
            if Arc::ptr_eq(&self.state.now, &self.state.start) {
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
