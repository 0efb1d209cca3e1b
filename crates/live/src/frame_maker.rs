//! From one frame to a later one.
//!
//! An engine leaps over most of the way. The last generations before a frame are taken in short
//! steps if probes have to see them, or if they are to be blurred together. Whenever inputs are fed
//! or probes are read, the circuit runs on the same [`Simulator`] as its tests do.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use plansza_automata::wireworld::{CONDUCTOR, EMPTY, TAIL};
use plansza_automata::{BigUint, Cells, Pattern, RunError, RunOptions, Snapshot, Universe};
use plansza_circuits::{Simulator, is_circuit_rule};
use plansza_host::Instant;

use crate::{Drawing, Frame, Schematic, Signals};

/// The generations in a long exposure: a multiple of the usual periods.
const EXPOSURE: u32 = 12;
/// A circuit of more bytes than this would be slowed too much by one, and gets a short one.
const LARGEST_EXPOSED: u64 = 1 << 20;
/// A leap leaves the probes with nothing to show, so a halt waits this long for the steps after it.
const HALT_DELAY: Duration = Duration::from_millis(40);

/// How far to go before the next frame.
pub(crate) struct FrameRequest<'a> {
    pub goal: &'a BigUint,
    /// After this long, the next generation that is complete will do.
    pub time_limit: Duration,
    /// Whether a circuit's frame should have a long exposure.
    pub blurred: bool,
    /// Says to stop at once.
    pub halt: &'a dyn Fn() -> bool,
}

/// What came of a request. A failure still gives the frame that was reached.
pub(crate) struct Advanced {
    /// `None` if not even one generation was run.
    pub frame: Option<Frame>,
    pub outcome: Result<(), RunError>,
}

/// Where the electrons were at one generation.
#[derive(Debug)]
struct Glow {
    generation: BigUint,
    cells: Cells,
}

/// A simulator, and the circuit whose cells it has numbered.
#[derive(Debug)]
struct CircuitSimulator {
    schematic: Arc<Schematic>,
    simulator: Simulator,
}

/// Keeps the engine and the simulator from one frame to the next, with all that they know.
#[derive(Debug)]
pub(crate) struct FrameMaker {
    options: RunOptions,
    universe: Option<Universe>,
    /// Whether the universe stands at the last frame. If not, it is given that frame's cells.
    is_universe_current: bool,
    circuit: Option<CircuitSimulator>,
    /// The generations that a long exposure may still need, the earliest first.
    glows: VecDeque<Glow>,
}

/// How many generations before a frame are not leapt over.
pub(crate) fn last_steps(frame: &Frame, blurred: bool) -> u32 {
    if frame.signals.list.is_empty() { exposure_length(frame, blurred) } else { Signals::SPAN }
}

fn exposure_length(frame: &Frame, blurred: bool) -> u32 {
    if !blurred || !is_circuit_rule(frame.pattern().rule()) {
        0
    } else if frame.snapshot.bytes() > LARGEST_EXPOSED {
        1
    } else {
        EXPOSURE
    }
}

/// The short steps between a leap and a frame.
struct ShortSteps<'a> {
    left: u32,
    /// A halt is not heeded before this.
    halt_from: Instant,
    halt: &'a dyn Fn() -> bool,
}

impl<'a> ShortSteps<'a> {
    fn new(from: &Frame, reached: &BigUint, request: &FrameRequest<'a>) -> Self {
        let to_goal = u32::try_from(request.goal - reached).unwrap_or(u32::MAX);
        let delay = if reached == from.generation() { Duration::ZERO } else { HALT_DELAY };
        Self {
            left: last_steps(from, request.blurred).min(to_goal),
            halt_from: Instant::now() + delay,
            halt: request.halt,
        }
    }

    /// The length of the next step, which is at most `longest`; or `None` at the end.
    fn take(&mut self, longest: u32) -> Option<u32> {
        if self.left == 0 || ((self.halt)() && Instant::now() >= self.halt_from) {
            return None;
        }
        let length = self.left.min(longest);
        self.left -= length;
        Some(length)
    }
}

impl FrameMaker {
    pub fn new(options: RunOptions) -> Self {
        Self {
            options,
            universe: None,
            is_universe_current: false,
            circuit: None,
            glows: VecDeque::new(),
        }
    }

    pub fn options(&self) -> &RunOptions {
        &self.options
    }

    /// Takes note that the next run starts from another frame than the last one made.
    pub fn break_off(&mut self) {
        self.is_universe_current = false;
        self.glows.clear();
    }

    pub fn advance(&mut self, from: &Frame, request: &FrameRequest<'_>) -> Advanced {
        let mut pattern = from.pattern().clone();
        let mut signals = from.signals.clone();
        let outcome = match from.schematic.as_ref().filter(|_| !signals.list.is_empty()) {
            Some(schematic) => {
                self.run_with_signals(from, schematic, request, &mut pattern, &mut signals)
            }
            None => self.run_on_engine(from, request, &mut pattern),
        };
        if pattern.generation == *from.generation() {
            return Advanced { frame: None, outcome };
        }

        // A long exposure has a tail wherever an electron has been in the last few generations.
        let length = exposure_length(from, request.blurred);
        self.glows.retain(|glow| &glow.generation + length > pattern.generation);
        let exposure = (!self.glows.is_empty()).then(|| {
            let cells = self
                .glows
                .iter()
                .fold(pattern.cells().clone(), |cells, glow| cells.under(&glow.cells));
            Snapshot::new(pattern.with_cells(cells))
        });
        let drawing = Drawing { pattern, schematic: from.schematic.clone() };
        Advanced {
            frame: Some(Frame { exposure, ..Frame::new(drawing, signals, from.revision) }),
            outcome,
        }
    }

    /// Runs a pattern that has no inputs or probes, and leaves in `pattern` what was reached.
    fn run_on_engine(
        &mut self,
        from: &Frame,
        request: &FrameRequest<'_>,
        pattern: &mut Pattern,
    ) -> Result<(), RunError> {
        self.leap(from, request, pattern)?;
        let universe = self.universe.as_mut().expect("a leap starts the engine");
        let mut steps = ShortSteps::new(from, &pattern.generation, request);
        // A head and its tail show two generations at once.
        while let Some(length) = steps.take(2) {
            let outcome = universe.advance(length);
            pattern.clone_from(universe.pattern());
            outcome?;
            let cells =
                pattern.cells().map_states(|state| if state == CONDUCTOR { EMPTY } else { TAIL });
            self.glows.push_back(Glow { generation: pattern.generation.clone(), cells });
        }
        Ok(())
    }

    /// Runs the engine to where the short steps begin, and leaves in `pattern` what was reached.
    fn leap(
        &mut self,
        from: &Frame,
        request: &FrameRequest<'_>,
        pattern: &mut Pattern,
    ) -> Result<(), RunError> {
        let universe = match &mut self.universe {
            Some(universe) if self.is_universe_current => universe,
            Some(universe) => universe.replace(pattern.clone()).map(|()| universe)?,
            none => none.insert(Universe::new(pattern.clone(), &self.options)?),
        };
        self.is_universe_current = true;
        let Some(length) = leap_length(from, request) else { return Ok(()) };

        // Time is looked at only between two steps of the engine, so that each leap gets somewhere.
        let started = Instant::now();
        let mut reached = pattern.generation.clone();
        let outcome = universe.advance_with(length, |progress| {
            let is_between_steps = *progress.generation != reached;
            reached.clone_from(progress.generation);
            let is_late = is_between_steps && started.elapsed() >= request.time_limit;
            if is_late || (request.halt)() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        if universe.generation() != from.generation() {
            pattern.clone_from(universe.pattern());
        }
        outcome
    }

    /// Runs a circuit, and leaves in `pattern` and `signals` what was reached.
    fn run_with_signals(
        &mut self,
        from: &Frame,
        schematic: &Arc<Schematic>,
        request: &FrameRequest<'_>,
        pattern: &mut Pattern,
        signals: &mut Signals,
    ) -> Result<(), RunError> {
        self.options.budget.check()?;
        if *request.goal > Pattern::last_generation() {
            return Err(RunError::TooManyGenerations);
        }

        // With nothing to feed, the engine leaps. The probes do not see what it passes over.
        let mut unleapt = leap_length(from, request).unwrap_or_default();
        if unleapt != BigUint::ZERO && !signals.any_held() {
            let outcome = self.leap(from, request, pattern);
            if pattern.generation != *from.generation() {
                signals.forget();
                signals.record_cells(pattern.cells());
            }
            outcome?;
            unleapt = BigUint::ZERO;
        }

        // The simulator takes over. Its numbering of the cells holds until the next edit.
        self.circuit.take_if(|known| !Arc::ptr_eq(&known.schematic, schematic));
        let CircuitSimulator { simulator, .. } =
            self.circuit.get_or_insert_with(|| CircuitSimulator {
                schematic: Arc::clone(schematic),
                simulator: Simulator::new(&schematic.circuit),
            });
        simulator.set_electrons(pattern.cells());
        self.is_universe_current = false;
        let period = schematic.circuit.period();
        let mut phase =
            u32::try_from(&pattern.generation % period).expect("it is below the period");
        let injections = &self.options.injections;
        let mut tick = |simulator: &mut Simulator, generation: &mut BigUint| {
            if phase == 0 && signals.any_held() {
                signals.feed_held_inputs(&(&*generation / period), simulator);
            }
            simulator.tick();
            phase = (phase + 1) % period;
            *generation += 1u32;
            injections.get(generation).into_iter().for_each(|cells| signals.feed(cells, simulator));
            signals.record(simulator.inputs().chain(simulator.probes()));
        };

        // Inputs that are held have to be fed all the way, so then it goes in place of the leap.
        let started = Instant::now();
        for _ in 0..u64::try_from(unleapt).unwrap_or(u64::MAX) {
            if started.elapsed() >= request.time_limit
                || (request.halt)()
                || self.options.budget.is_stopped()
            {
                break;
            }
            tick(simulator, &mut pattern.generation);
        }

        let mut steps = ShortSteps::new(from, &pattern.generation, request);
        while steps.take(1).is_some() {
            tick(simulator, &mut pattern.generation);
            if steps.left < exposure_length(from, request.blurred) {
                let cells = simulator.electrons().collect::<Cells>().map_states(|_| TAIL);
                self.glows.push_back(Glow { generation: pattern.generation.clone(), cells });
            }
        }
        let wires = pattern.cells().map_states(|_| CONDUCTOR);
        *pattern = pattern.with_cells(wires.under(&simulator.electrons().collect()));
        Ok(self.options.budget.check()?)
    }
}

/// The generations before the short steps, if there are any.
fn leap_length(from: &Frame, request: &FrameRequest<'_>) -> Option<BigUint> {
    let without_leap = from.generation() + last_steps(from, request.blurred);
    (*request.goal > without_leap).then(|| request.goal - without_leap)
}
