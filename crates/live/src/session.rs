//! A drawing at work: its edits, its run, and the ways back. Plain state, on one thread.

use std::sync::Arc;
use std::time::Duration;

use plansza_automata::{BigUint, Bounds, Budget, History, Rule, RunOptions, Sample};
use plansza_circuits::Object;

use crate::history::{Moment, Moments, Trail};
use crate::motor::{Leg, Motor};
use crate::selection::{Background, Selection};
use crate::{BigPoint, Drawing, Failure, Frame, Pick, Piece, Signals, Stroke, grouped};

#[derive(Clone)]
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

pub struct Session {
    options: RunOptions,
    moment: Moment,
    moments: Moments,
    trail: Trail,
    history: Arc<History>,
    /// An engine that stands at the present frame.
    motor: Option<Motor>,
    selection: Option<Selection>,
    /// What lies beneath the selection's piece, which is why moving it harms nothing on the way.
    background: Option<Background>,
    edits: u64,
}

impl Session {
    pub fn new(drawing: Drawing, mut options: RunOptions) -> Self {
        options.live = true;
        let signals = Signals::default().carried_to(&drawing);
        let now = Arc::new(Frame::new(drawing, signals, 0));
        let mut history = Arc::new(History::new(now.pattern().rule()));
        record(&mut history, &now);
        Self {
            options,
            moment: Moment { start: Arc::clone(&now), origin: Arc::clone(&now), now },
            moments: Moments::default(),
            trail: Trail::default(),
            history,
            motor: None,
            selection: None,
            background: None,
            edits: 0,
        }
    }

    pub fn frame(&self) -> &Arc<Frame> {
        &self.moment.now
    }

    /// What its run may use.
    pub fn budget(&self) -> &Budget {
        &self.options.budget
    }

    pub fn selection(&self) -> Option<&Selection> {
        self.selection.as_ref()
    }

    pub(crate) fn history(&self) -> &Arc<History> {
        &self.history
    }

    pub fn can_undo(&self) -> bool {
        !self.moments.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.moments.redo.is_empty()
    }

    /// The generation that [`reset`](Self::reset) goes to.
    pub fn first_generation(&self) -> &BigUint {
        let is_circuit = self.frame().pattern().rule().is_wireworld();
        if is_circuit { &self.moment.origin } else { &self.moment.start }.generation()
    }

    pub fn undo(&mut self) {
        if let Some(moment) = self.moments.undo.pop() {
            self.moments.redo.push(self.moment.clone());
            self.restore(moment);
        }
    }

    pub fn redo(&mut self) {
        if let Some(moment) = self.moments.redo.pop() {
            self.moments.undo.push(self.moment.clone());
            self.restore(moment);
        }
    }

    fn restore(&mut self, moment: Moment) {
        (self.moment, self.trail) = (moment, Trail::default());
        self.deselect();
        self.jump(Arc::clone(self.frame()));
    }

    /// Makes `frame` the present, without having run to it.
    fn jump(&mut self, frame: Arc<Frame>) {
        self.motor = None;
        record(&mut self.history, &frame);
        self.moment.now = frame;
    }

    /// Makes `frame` the present and the start of a new run.
    fn restart(&mut self, frame: Frame) {
        let frame = Arc::new(frame);
        if frame.generation() == self.moment.origin.generation() {
            self.moment.origin = Arc::clone(&frame);
        }
        (self.moment.start, self.trail) = (Arc::clone(&frame), Trail::default());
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
        (self.selection, self.background) = (None, None);
    }

    /// Lets go of the selection's piece, whose cells are about to change. In a circuit the selection
    /// is of objects rather than of an area, and so goes too.
    fn drop_piece(&mut self) {
        let is_area = self.frame().schematic.is_none();
        let area = self.selection.take().filter(|_| is_area).map(|selection| selection.area);
        (self.selection, self.background) =
            (area.map(|area| Selection { area, piece: None }), None);
    }

    /// Picks up what is in the selection, if that has not been done.
    pub fn grasp(&mut self) -> Result<(), Failure> {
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
            Edit::Fill { area, density, seed } => drawing().filled(&area, density, seed),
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
        self.grasp()?;
        let piece = self.selection.as_ref().and_then(|selection| selection.piece.as_deref());
        let Some((piece, background)) = piece.zip(self.background.as_ref()) else { return Ok(()) };
        let piece = change(piece);
        self.commit(background.under(piece.as_ref())?);
        self.selection = piece.map(Selection::from);
        Ok(())
    }

    fn commit(&mut self, drawing: Drawing) {
        self.moments.remember(&self.moment);
        self.edits += 1;
        let signals = self.frame().signals.carried_to(&drawing);
        self.restart(Frame::new(drawing, signals, self.edits));
    }

    /// Starts or stops feeding an input an electron every period.
    pub fn hold(&mut self, input: &str, held: bool) {
        let mut frame = Frame::clone(self.frame());
        let named = frame.signals.list.iter_mut().filter(|signal| signal.name == input);
        named.for_each(|signal| signal.held = held && signal.is_input);
        self.restart(frame);
    }

    /// Goes back to the last edit; or, in a circuit, to the first generation with the edits kept.
    pub fn reset(&mut self) -> Result<(), Failure> {
        if self.first_generation() == self.frame().generation() {
            return Ok(());
        }
        let Moment { now, start, origin } = &self.moment;
        let drawing = match self.first_generation() == start.generation() {
            true => start.drawing(),
            false if start.revision == origin.revision => origin.drawing(),
            false => start.drawing().rewound(&origin.drawing())?,
        };
        let mut signals = now.signals.clone();
        signals.forget();
        let frame = Frame::new(drawing.clone(), signals.carried_to(&drawing), now.revision);
        self.moments.remember(&self.moment);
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
        } else if generation < self.moment.start.generation() {
            return self.reset();
        } else if generation < self.frame().generation() {
            let frame = self.trail.back_to(generation);
            self.drop_piece();
            self.jump(frame.unwrap_or_else(|| Arc::clone(&self.moment.start)));
        }
        Ok(())
    }

    /// Runs to the next frame. A whole run is undone in one step.
    pub(crate) fn run(&mut self, leg: &Leg<'_>) -> Result<(), Failure> {
        let motor = match &mut self.motor {
            Some(motor) => motor,
            empty => empty.insert(Motor::new(&self.moment.now, &self.options)?),
        };
        let (frame, outcome) = motor.run(&self.moment.now, leg);
        if let Some(frame) = frame.map(Arc::new) {
            if Arc::ptr_eq(&self.moment.now, &self.moment.start) {
                self.moments.remember(&self.moment);
            }
            self.drop_piece();
            record(&mut self.history, &frame);
            self.trail.push(Arc::clone(&frame));
            self.moment.now = frame;
        }
        Ok(outcome?)
    }

    /// Goes to any generation of the run, however long that takes.
    pub fn go_to(&mut self, generation: &BigUint, blurred: bool) -> Result<(), Failure> {
        self.rewind_for(generation)?;
        self.run(&Leg { goal: generation, patience: Duration::MAX, blurred, halt: &|| false })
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
