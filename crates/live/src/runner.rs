//! A session on a thread of its own.
//!
//! Commands queue up and are done in order. Whatever is running stops as soon as one is waiting.
//! With nothing to do the thread sleeps, and wakes nobody.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use num_traits::ToPrimitive;
use plansza_automata::{BigUint, History};

use crate::motor::{Leg, Motor};
use crate::speed::Pacer;
use crate::{Edit, Failure, Frame, Pick, Selection, Session, Speed};

/// How long a run that cannot keep up works on one frame, unless making frames is slower still.
const PATIENCE: Duration = Duration::from_millis(25);
/// How long the speed is measured for.
const MEASURING: Duration = Duration::from_millis(600);
/// Trees are walked by recursion, and may be over a thousand levels deep.
const STACK: usize = 16 << 20;

pub enum Command {
    Play,
    Pause,
    Speed(Speed),
    /// So many generations on from where the run is, or is going.
    Advance(BigUint),
    Back,
    GoTo(BigUint),
    Reset,
    Undo,
    Redo,
    Edit(Edit),
    Select(Pick),
    SelectAll,
    Deselect,
    Hold(String, bool),
    /// Asks for the frame, once the commands before this one are done.
    Lend(Sender<Arc<Frame>>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Motion {
    Paused,
    Playing,
    Going { from: BigUint, to: BigUint },
}

#[derive(Clone)]
pub struct Status {
    pub frame: Arc<Frame>,
    pub motion: Motion,
    /// The generations a second lately, once that is known.
    pub rate: Option<f64>,
    pub selection: Option<Selection>,
    /// The counts of the run so far. It has at least one sample.
    pub history: Arc<History>,
    pub can_go_back: bool,
    pub can_undo: bool,
    pub can_redo: bool,
    /// How many commands have been done.
    pub done: u64,
}

impl Status {
    fn of(session: &Session, motion: Motion, rate: Option<f64>, done: u64) -> Self {
        Self {
            frame: Arc::clone(session.frame()),
            motion,
            rate,
            selection: session.selection().cloned(),
            history: Arc::clone(session.history()),
            can_go_back: session.first_generation() < session.frame().generation(),
            can_undo: session.can_undo(),
            can_redo: session.can_redo(),
            done,
        }
    }

    pub fn is_running(&self) -> bool {
        self.motion != Motion::Paused
    }
}

struct Shared {
    status: Mutex<Status>,
    sent: AtomicU64,
}

impl Shared {
    fn status(&self) -> MutexGuard<'_, Status> {
        self.status.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The handle to a session's thread, which ends when this is dropped.
pub struct Runner {
    commands: Sender<Command>,
    failures: Receiver<Failure>,
    shared: Arc<Shared>,
}

impl Runner {
    /// Starts paused. `wake` is called whenever the status has changed.
    pub fn new(session: Session, speed: Speed, wake: impl Fn() + Send + 'static) -> Self {
        let ((commands, inbox), (outbox, failures)) = (mpsc::channel(), mpsc::channel());
        let status = Mutex::new(Status::of(&session, Motion::Paused, None, 0));
        let shared = Arc::new(Shared { status, sent: AtomicU64::new(0) });
        let worker = Worker {
            meter: Meter::new(session.frame()),
            session,
            shared: Arc::clone(&shared),
            done: 0,
            motion: Motion::Paused,
            speed,
            pacer: Pacer::new(speed),
            due: Instant::now(),
            patience: PATIENCE,
        };
        let thread = thread::Builder::new().name("simulation".into()).stack_size(STACK);
        thread.spawn(move || worker.serve(&inbox, &outbox, wake)).expect("a thread can be started");
        Self { commands, failures, shared }
    }

    /// Returns what [`Status::done`] will be once the command is.
    pub fn send(&self, command: Command) -> u64 {
        let number = self.shared.sent.fetch_add(1, Ordering::Relaxed) + 1;
        if let Command::Pause = command {
            // It shows at once, even while the engine is in the rare work that it cannot leave.
            self.shared.status().motion = Motion::Paused;
        }
        // The thread outlives this handle, unless a bug has ended it.
        let _ = self.commands.send(command);
        number
    }

    pub fn status(&self) -> Status {
        self.shared.status().clone()
    }

    /// Whether `status` has every command so far behind it.
    pub fn is_current(&self, status: &Status) -> bool {
        status.done == self.shared.sent.load(Ordering::Relaxed)
    }

    /// Waits for the commands so far, and gives the status after them.
    pub fn settled_status(&self) -> Status {
        self.promise_frame()();
        self.status()
    }

    /// What has failed since this was last asked.
    pub fn failures(&self) -> impl Iterator<Item = Failure> {
        self.failures.try_iter()
    }

    /// A way to wait, on any thread, for the frame that the commands so far lead to.
    pub fn promise_frame(&self) -> impl FnOnce() -> Arc<Frame> + Send + use<> {
        let ((sender, receiver), latest) = (mpsc::channel(), self.status().frame);
        self.send(Command::Lend(sender));
        move || receiver.recv().unwrap_or(latest)
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        self.send(Command::Pause);
    }
}

/// Measures the generations a second.
struct Meter {
    since: Instant,
    from: BigUint,
    rate: Option<f64>,
}

impl Meter {
    fn new(frame: &Frame) -> Self {
        Self { since: Instant::now(), from: frame.generation().clone(), rate: None }
    }

    fn observe(&mut self, frame: &Frame) {
        let time = self.since.elapsed();
        if *frame.generation() < self.from {
            *self = Self::new(frame);
        } else if time >= MEASURING {
            let generations = (frame.generation() - &self.from).to_f64();
            *self = Self {
                rate: generations.map(|count| count / time.as_secs_f64()),
                ..Self::new(frame)
            };
        }
    }
}

struct Worker {
    session: Session,
    shared: Arc<Shared>,
    done: u64,
    motion: Motion,
    speed: Speed,
    pacer: Pacer,
    /// When to work on the next frame.
    due: Instant,
    patience: Duration,
    meter: Meter,
}

impl Worker {
    fn serve(mut self, inbox: &Receiver<Command>, outbox: &Sender<Failure>, wake: impl Fn()) {
        loop {
            let next = match self.motion {
                Motion::Paused => inbox.recv().map_err(RecvTimeoutError::from),
                _ => inbox.recv_timeout(self.due.saturating_duration_since(Instant::now())),
            };
            let outcome = match next {
                Ok(command) => self.obey(command),
                Err(RecvTimeoutError::Timeout) => self.run(),
                Err(RecvTimeoutError::Disconnected) => return,
            };
            let paused = self.motion == Motion::Paused;
            if let Err(failure) =
                outcome.and_then(|()| if paused { self.session.grasp() } else { Ok(()) })
            {
                let _ = outbox.send(failure);
            }
            let rate = self.meter.rate.filter(|_| !paused);
            let status = Status::of(&self.session, self.motion.clone(), rate, self.done);
            *self.shared.status() = status;
            wake();
        }
    }

    fn obey(&mut self, command: Command) -> Result<(), Failure> {
        self.done += 1;
        let session = &mut self.session;
        if let Command::Pause
        | Command::Reset
        | Command::Undo
        | Command::Redo
        | Command::Select(_)
        | Command::SelectAll = command
        {
            self.motion = Motion::Paused;
        }
        let bound_for = match &self.motion {
            Motion::Going { to, .. } => to.clone(),
            _ => session.frame().generation().clone(),
        };
        match command {
            Command::Pause => {}
            Command::Play => self.set_out(Motion::Playing),
            Command::Speed(speed) => {
                self.speed = speed;
                self.set_out(self.motion.clone());
            }
            Command::Advance(generations) => self.go_to(bound_for + generations)?,
            Command::Back if bound_for.bits() == 0 => {}
            Command::Back => self.go_to(bound_for - 1u32)?,
            Command::GoTo(generation) => self.go_to(generation)?,
            Command::Reset => session.reset()?,
            Command::Undo => session.undo(),
            Command::Redo => session.redo(),
            Command::Edit(edit) => session.edit(edit)?,
            Command::Select(pick) => session.select(&pick)?,
            Command::SelectAll => session.select_all()?,
            Command::Deselect => session.deselect(),
            Command::Hold(input, held) => session.hold(&input, held),
            Command::Lend(borrower) => drop(borrower.send(Arc::clone(session.frame()))),
        }
        Ok(())
    }

    fn set_out(&mut self, motion: Motion) {
        (self.motion, self.due) = (motion, Instant::now());
        (self.pacer, self.meter) = (Pacer::new(self.speed), Meter::new(self.session.frame()));
    }

    /// The first leg is run at once, so that a short way never shows as a run.
    fn go_to(&mut self, to: BigUint) -> Result<(), Failure> {
        self.session.rewind_for(&to)?;
        self.set_out(Motion::Going { from: self.session.frame().generation().clone(), to });
        self.run()
    }

    fn run(&mut self) -> Result<(), Failure> {
        let (started, from) = (Instant::now(), Arc::clone(self.session.frame()));
        let (goal, blurred) = match &self.motion {
            Motion::Going { to, .. } => (to.clone(), *to > from.generation() + 1u32),
            _ => {
                let blurred = self.speed.is_a_blur();
                (from.generation() + self.stride(&from, blurred), blurred)
            }
        };
        let halt = || self.shared.sent.load(Ordering::Relaxed) > self.done;
        let leg = Leg { goal: &goal, patience: self.patience, blurred, halt: &halt };
        let outcome = self.session.run(&leg);
        let frame = self.session.frame();
        self.meter.observe(frame);
        // Making a frame takes time in proportion to its size, and should not take most of it.
        self.patience = PATIENCE.max(Duration::from_nanos(frame.bytes() * 10));
        match self.motion {
            Motion::Playing if outcome.is_ok() => {
                let done = frame.generation() - from.generation();
                self.due = Instant::now() + self.pacer.ran(&done, started.elapsed());
            }
            _ if outcome.is_err() || *frame.generation() == goal => self.motion = Motion::Paused,
            _ => {}
        }
        outcome
    }

    /// The pacer's stride, lengthened so that what is leapt over is still a power of two.
    fn stride(&self, from: &Frame, blurred: bool) -> BigUint {
        let (stride, last_steps) = (self.pacer.stride(), Motor::last_steps(from, blurred));
        if stride > (16 * last_steps).into() { stride + last_steps } else { stride }
    }
}
