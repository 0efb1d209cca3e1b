//! A session on a thread of its own.
//!
//! Commands queue up and are done in order. Whatever is running stops as soon as one is waiting.
//! With nothing to do the thread sleeps, and wakes nobody.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::RecvTimeoutError;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::time::Duration;

use num_traits::ToPrimitive;
use plansza_automata::{BigUint, History};
use plansza_host::{Instant, Panic, Receiver, Sender, Thread, channel, lock};

use crate::frame_maker::{FrameRequest, last_steps};
use crate::speed::Pacer;
use crate::{Edit, Failure, Frame, Pick, Selection, Session, Speed};

/// How long a run that cannot keep up works on one frame, unless making frames is slower still.
const FRAME_TIME_LIMIT: Duration = Duration::from_millis(25);
/// How long the speed is measured for.
const MEASURING_TIME: Duration = Duration::from_millis(600);
/// About how long it takes to make a frame, for each of its bytes, with some room to spare.
const FRAME_NANOS_A_BYTE: u64 = 10;

#[derive(Debug)]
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
    ShrinkSelection,
    Deselect,
    Hold(String, bool),
    /// An input or a bus, and what has been typed for it.
    Feed(String, String),
    /// Plays from the beginning, with these values for some inputs and buses.
    Replay(Vec<(String, Vec<u64>)>),
    /// Asks for the frame, once the commands before this one are done.
    SendFrame(Sender<Arc<Frame>>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Motion {
    Paused,
    Playing,
    Going { from: BigUint, to: BigUint },
}

#[derive(Clone, Debug)]
pub struct Status {
    pub frame: Arc<Frame>,
    pub motion: Motion,
    /// The generations a second lately, once that is known.
    pub rate: Option<f64>,
    pub selection: Option<Selection>,
    /// The counts of the run so far. It has at least one sample.
    pub history: Arc<History>,
    pub can_go_back: bool,
    pub can_reset: bool,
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
            can_reset: session.can_reset(),
            can_undo: session.can_undo(),
            can_redo: session.can_redo(),
            done,
        }
    }

    pub fn is_running(&self) -> bool {
        self.motion != Motion::Paused
    }
}

/// What the handle and the thread both see.
#[derive(Debug)]
struct RunnerState {
    status: Mutex<Status>,
    status_changed: Condvar,
    /// How many commands have been sent.
    sent: AtomicU64,
}

impl RunnerState {
    fn status(&self) -> MutexGuard<'_, Status> {
        lock(&self.status)
    }
}

/// The handle to a session's thread, which ends when this is dropped.
#[derive(Debug)]
pub struct Runner {
    commands: Sender<Command>,
    failures: Receiver<Failure>,
    shared: Arc<RunnerState>,
}

impl Runner {
    /// Starts paused. `wake` is called whenever the status has changed.
    pub fn new(session: Session, speed: Speed, wake: impl Fn() + Send + 'static) -> Self {
        Self::new_dyn(session, speed, Box::new(wake))
    }

    /// Not generic, so that it is compiled once, and here.
    fn new_dyn(session: Session, speed: Speed, wake: Box<dyn Fn() + Send>) -> Self {
        let (commands, command_receiver) = channel();
        let (failure_sender, failures) = channel();
        let status = Mutex::new(Status::of(&session, Motion::Paused, None, 0));
        let shared = Arc::new(RunnerState {
            status,
            status_changed: Condvar::new(),
            sent: AtomicU64::new(0),
        });
        let session_loop = SessionLoop {
            meter: RateMeter::new(session.frame()),
            session,
            shared: Arc::clone(&shared),
            done: 0,
            motion: Motion::Paused,
            speed,
            pacer: Pacer::new(speed),
            due: Instant::now(),
            time_limit: FRAME_TIME_LIMIT,
        };
        let start_failure = failure_sender.clone();
        let stopped = Arc::clone(&shared);
        let started = Thread::spawn("simulation", move || {
            let serve = || session_loop.serve(&command_receiver, &failure_sender, &wake);
            if let Err(payload) = catch_unwind(AssertUnwindSafe(serve)) {
                // The last frame stays, so that the work can still be saved.
                stopped.status().motion = Motion::Paused;
                let _ = failure_sender.send(Failure::new(Panic::from(payload)));
                wake();
            }
        });
        if let Err(cause) = started {
            let _ = start_failure
                .send(Failure::new(format!("the simulation could not start: {cause}")));
        }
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

    /// Waits until every command so far is done and the run has paused. Unlike
    /// [`settled_status`](Self::settled_status), it does not interrupt the run.
    pub fn wait_for_pause(&self) {
        let is_busy = |status: &mut Status| status.is_running() || !self.is_current(status);
        drop(self.shared.status_changed.wait_while(self.shared.status(), is_busy));
    }

    /// What has failed since this was last asked.
    pub fn failures(&self) -> impl Iterator<Item = Failure> {
        self.failures.try_iter()
    }

    /// A way to wait, on any thread, for the frame that the commands so far lead to.
    pub fn promise_frame(&self) -> impl FnOnce() -> Arc<Frame> + Send + use<> {
        let (sender, receiver) = channel();
        let latest = self.status().frame;
        self.send(Command::SendFrame(sender));
        move || receiver.recv().unwrap_or(latest)
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        self.send(Command::Pause);
    }
}

/// Measures the generations a second.
struct RateMeter {
    since: Instant,
    from: BigUint,
    rate: Option<f64>,
}

impl RateMeter {
    fn new(frame: &Frame) -> Self {
        Self { since: Instant::now(), from: frame.generation().clone(), rate: None }
    }

    fn observe(&mut self, frame: &Frame) {
        let time = self.since.elapsed();
        if *frame.generation() < self.from {
            *self = Self::new(frame);
        } else if time >= MEASURING_TIME {
            let generations = (frame.generation() - &self.from).to_f64();
            *self = Self {
                rate: generations.map(|count| count / time.as_secs_f64()),
                ..Self::new(frame)
            };
        }
    }
}

struct SessionLoop {
    session: Session,
    shared: Arc<RunnerState>,
    done: u64,
    motion: Motion,
    speed: Speed,
    pacer: Pacer,
    /// When to work on the next frame.
    due: Instant,
    time_limit: Duration,
    meter: RateMeter,
}

impl SessionLoop {
    fn serve(mut self, commands: &Receiver<Command>, failures: &Sender<Failure>, wake: impl Fn()) {
        loop {
            // Wait for a command, but in a run only until the next frame is due.
            let next = match self.motion {
                Motion::Paused => commands.recv().map_err(RecvTimeoutError::from),
                _ => commands.recv_timeout(self.due.saturating_duration_since(Instant::now())),
            };
            let mut outcome = match next {
                Ok(command) => self.execute(command),
                Err(RecvTimeoutError::Timeout) => self.run(),
                Err(RecvTimeoutError::Disconnected) => return,
            };

            // A selection holds still while the run does, and can then be copied or moved.
            let paused = self.motion == Motion::Paused;
            if outcome.is_ok() && paused {
                outcome = self.session.lift_selection();
            }
            if let Err(failure) = outcome {
                let _ = failures.send(failure);
            }
            let rate = self.meter.rate.filter(|_| !paused);
            let status = Status::of(&self.session, self.motion.clone(), rate, self.done);
            *self.shared.status() = status;
            self.shared.status_changed.notify_all();
            wake();
        }
    }

    fn execute(&mut self, command: Command) -> Result<(), Failure> {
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
        let destination = match &self.motion {
            Motion::Going { to, .. } => to.clone(),
            _ => session.frame().generation().clone(),
        };
        match command {
            Command::Pause => {}
            Command::Play => self.start_motion(Motion::Playing),
            Command::Speed(speed) => {
                self.speed = speed;
                self.start_motion(self.motion.clone());
            }
            Command::Advance(generations) => self.go_to(destination + generations)?,
            Command::Back if destination.bits() == 0 => {}
            Command::Back => self.go_to(destination - 1u32)?,
            Command::GoTo(generation) => self.go_to(generation)?,
            Command::Reset => session.reset()?,
            Command::Undo => session.undo(),
            Command::Redo => session.redo(),
            Command::Edit(edit) if self.motion == Motion::Paused => session.edit(edit)?,
            Command::Edit(edit) => session.edit_in_passing(edit)?,
            Command::Select(pick) => session.select(&pick)?,
            Command::SelectAll => session.select_all()?,
            Command::ShrinkSelection => session.shrink_selection()?,
            Command::Feed(input, text) => session.feed(&input, &text)?,
            Command::Replay(drive) => {
                session.replay(&drive)?;
                self.start_motion(Motion::Playing);
            }
            Command::Deselect => session.deselect(),
            Command::Hold(input, held) => session.hold(&input, held),
            Command::SendFrame(sender) => drop(sender.send(Arc::clone(session.frame()))),
        }
        Ok(())
    }

    fn start_motion(&mut self, motion: Motion) {
        self.motion = motion;
        self.due = Instant::now();
        self.pacer = Pacer::new(self.speed);
        self.meter = RateMeter::new(self.session.frame());
    }

    /// The first frame is made at once, so that a short way never shows as a run.
    fn go_to(&mut self, to: BigUint) -> Result<(), Failure> {
        self.session.rewind_for(&to)?;
        self.start_motion(Motion::Going { from: self.session.frame().generation().clone(), to });
        self.run()
    }

    fn run(&mut self) -> Result<(), Failure> {
        // A thread that wakes late, as one in a browser does, has that time to make up too.
        let started = self.due.min(Instant::now());
        let from = Arc::clone(self.session.frame());
        let blurred = match &self.motion {
            Motion::Going { to, .. } => *to > from.generation() + 1u32,
            _ => self.speed.is_a_blur(),
        };
        let replay_end = self.session.replay_end().cloned();
        let goal = match &self.motion {
            Motion::Going { to, .. } => to.clone(),
            _ => {
                let next = from.generation() + self.stride(&from, blurred);
                replay_end.clone().filter(|end| *end < next).unwrap_or(next)
            }
        };
        let halt = || self.shared.sent.load(Ordering::Relaxed) > self.done;
        let request =
            FrameRequest { goal: &goal, time_limit: self.time_limit, blurred, halt: &halt };
        let outcome = self.session.run(&request);
        let frame = self.session.frame();
        self.meter.observe(frame);
        // Making a frame takes time in proportion to its size, and should not take most of it.
        self.time_limit =
            FRAME_TIME_LIMIT.max(Duration::from_nanos(frame.bytes() * FRAME_NANOS_A_BYTE));
        match self.motion {
            Motion::Playing
                if outcome.is_ok() && replay_end.as_ref() != Some(frame.generation()) =>
            {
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
        let stride = self.pacer.stride();
        let last_steps = last_steps(from, blurred);
        if stride > (16 * last_steps).into() { stride + last_steps } else { stride }
    }
}
