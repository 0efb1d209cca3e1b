//! From one frame to a later one.
//!
//! The engine leaps over most of the way. The last generations are taken one by one if probes have
//! to see them, or if they are to be blurred together.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use plansza_automata::wireworld::{CONDUCTOR, EMPTY, TAIL};
use plansza_automata::{BigUint, Cells, RunError, RunOptions, Snapshot, Universe};

use crate::{Drawing, Frame, Signals};

/// The generations in a long exposure: a multiple of the usual periods.
const EXPOSURE: u32 = 12;
/// A circuit of more bytes than this would be slowed too much by one, and gets a short one.
const LARGEST_EXPOSED: u64 = 1 << 20;

/// A leap leaves the probes with nothing to show, so a halt waits this long for the steps after it.
const GRACE: Duration = Duration::from_millis(40);

/// How far to go before the next frame.
pub(crate) struct Leg<'a> {
    pub goal: &'a BigUint,
    /// After this long, the next generation that is complete will do.
    pub patience: Duration,
    /// Whether a circuit's frame should have a long exposure.
    pub blurred: bool,
    /// Says to stop at once.
    pub halt: &'a dyn Fn() -> bool,
}

pub(crate) struct Motor {
    universe: Universe,
    options: RunOptions,
    signals: Signals,
    /// How often held inputs fire.
    period: u32,
    /// Generations that a long exposure may still need, and where their electrons were.
    glows: VecDeque<(BigUint, Cells)>,
}

impl Motor {
    pub fn new(frame: &Frame, options: &RunOptions) -> Result<Self, RunError> {
        Ok(Self {
            universe: Universe::new(frame.pattern().clone(), options)?,
            options: options.clone(),
            signals: frame.signals.clone(),
            period: frame.schematic.as_ref().map_or(1, |schematic| schematic.circuit.period()),
            glows: VecDeque::new(),
        })
    }

    /// How many generations before a frame are not leapt over.
    pub fn last_steps(frame: &Frame, blurred: bool) -> u32 {
        if frame.signals.list.is_empty() { Self::exposure(frame, blurred) } else { Signals::SPAN }
    }

    fn exposure(frame: &Frame, blurred: bool) -> u32 {
        match blurred && frame.pattern().rule().is_wireworld() {
            false => 0,
            true if frame.snapshot.bytes() > LARGEST_EXPOSED => 1,
            true => EXPOSURE,
        }
    }

    /// Goes on from `from`, the last frame made. A failure still gives the frame that was reached.
    pub fn run(&mut self, from: &Frame, leg: &Leg<'_>) -> (Option<Frame>, Result<(), RunError>) {
        let outcome = self.travel(from, leg);
        let (now, span) = (self.universe.generation(), Self::exposure(from, leg.blurred));
        self.glows.retain(|(generation, _)| generation + span > *now);
        let frame = (now != from.generation()).then(|| {
            let pattern = self.universe.pattern().clone();
            let exposure = (!self.glows.is_empty()).then(|| {
                let cover = |cells: Cells, (_, glow): &(_, Cells)| cells.under(glow);
                Snapshot::new(
                    pattern.with_cells(self.glows.iter().fold(pattern.cells().clone(), cover)),
                )
            });
            let drawing = Drawing { pattern, schematic: from.schematic.clone() };
            Frame { exposure, ..Frame::new(drawing, self.signals.clone(), from.revision) }
        });
        (frame, outcome)
    }

    fn travel(&mut self, from: &Frame, leg: &Leg<'_>) -> Result<(), RunError> {
        let last_steps = BigUint::from(Self::last_steps(from, leg.blurred));
        if *leg.goal > from.generation() + &last_steps {
            self.leap(&(leg.goal - &last_steps), leg)?;
        }
        let mut left =
            u32::try_from(last_steps.min(leg.goal - self.universe.generation())).unwrap_or(0);
        let exposure = Self::exposure(from, leg.blurred);
        let has_leapt = self.universe.generation() != from.generation();
        let deadline = Instant::now() + if has_leapt { GRACE } else { Duration::ZERO };
        while left > 0 && (Instant::now() < deadline || !(leg.halt)()) {
            // A head and its tail show two generations at once.
            let stride = if self.signals.list.is_empty() { left.min(2) } else { 1 };
            self.step(stride)?;
            left -= stride;
            if left < exposure {
                let charged = |state| if state == CONDUCTOR { EMPTY } else { TAIL };
                let glow = self.universe.cells().map_states(charged);
                self.glows.push_back((self.universe.generation().clone(), glow));
            }
        }
        Ok(())
    }

    fn leap(&mut self, goal: &BigUint, leg: &Leg<'_>) -> Result<(), RunError> {
        let (started, mut reached) = (Instant::now(), self.universe.generation().clone());
        if self.signals.any_held() {
            while self.universe.generation() < goal
                && started.elapsed() < leg.patience
                && !(leg.halt)()
            {
                self.step(1)?;
            }
            return Ok(());
        }
        let first = reached.clone();
        let outcome = self.universe.advance_with(goal - &reached, |progress| {
            let between_steps = *progress.generation != reached;
            reached.clone_from(progress.generation);
            let stop = (leg.halt)() || (between_steps && started.elapsed() >= leg.patience);
            if stop { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        if *self.universe.generation() != first && !self.signals.list.is_empty() {
            self.signals.forget();
            self.signals.record(self.universe.cells());
        }
        outcome
    }

    fn step(&mut self, generations: u32) -> Result<(), RunError> {
        if self.signals.any_held() && self.universe.generation() % self.period == BigUint::ZERO {
            let pattern = self.universe.pattern();
            let driven = pattern.with_cells(pattern.cells().under(&self.signals.fire()));
            self.universe = Universe::new(driven, &self.options)?;
        }
        self.universe.advance(generations)?;
        if !self.signals.list.is_empty() {
            self.signals.record(self.universe.cells());
        }
        Ok(())
    }
}
