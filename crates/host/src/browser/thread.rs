//! Threads that take turns on a page's only one.
//!
//! WebAssembly's promise integration lets a call be suspended, stack and all, until a promise is
//! kept. A thread here is such a call. It runs until it waits or its turn is over, and the page
//! then draws and takes input. So blocking code runs as it is, as long as it gives way.
//!
//! The page's own code cannot be suspended. There nothing waits, and a receiver gives up at once.
//!
//! All threads use the same addresses for their stacks, each in its turn. So no thread may point
//! into another's stack, which rules out scoped threads, and futures that are pinned there.
#![allow(deprecated, reason = "wasm-bindgen marks promise integration as experimental")]

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::io;
use std::sync::mpsc::{self, RecvError, RecvTimeoutError, SendError, TryIter, TryRecvError};
use std::sync::{Mutex, MutexGuard, TryLockError};
use std::time::Duration;

use wasm_bindgen::prelude::wasm_bindgen;
use web_time::Instant;

use crate::panic::Panic;

/// The milliseconds of a turn: half a frame, and a hundred times what a change of turn costs.
const TURN: f64 = 8.0;
/// A page that is slow to draw would starve its threads, so a turn is as long as the page's last,
/// up to this.
const LONGEST_TURN: f64 = 24.0;

#[wasm_bindgen(raw_module = "./threads.js")]
extern "C" {
    #[wasm_bindgen(js_name = startThread)]
    fn start_thread();
    #[wasm_bindgen(suspending, js_name = nextTurn)]
    fn next_turn();
    #[wasm_bindgen(suspending, js_name = nextSignal)]
    fn next_signal(most_milliseconds: f64);
    fn signal();
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
}

thread_local! {
    static UNSTARTED: RefCell<VecDeque<Box<dyn FnOnce()>>> = RefCell::default();
    /// When the turn of the running thread is over. `None` while the page's own code runs.
    static TURN_END: Cell<Option<f64>> = const { Cell::new(None) };
    /// When the page last got its turn back.
    static PAGE_SINCE: Cell<f64> = const { Cell::new(0.0) };
}

/// Runs the oldest work that has not started. The page calls it once for each `start_thread`.
#[wasm_bindgen(jspi, js_name = runThread)]
pub fn run_thread() {
    let work = UNSTARTED.with_borrow_mut(VecDeque::pop_front);
    TURN_END.set(Some(now() + TURN));
    work.expect("work is queued before its thread starts")();
    TURN_END.set(None);
}

/// Suspends the running thread for as long as `wait` takes. False if there is none.
fn suspend(wait: impl FnOnce()) -> bool {
    let is_a_thread = TURN_END.take().is_some();
    if is_a_thread {
        PAGE_SINCE.set(now());
        wait();
        let start = now();
        TURN_END.set(Some(start + (start - PAGE_SINCE.get()).clamp(TURN, LONGEST_TURN)));
    }
    is_a_thread
}

/// Waits until something is sent on any channel or socket, or for the `longest` time. False if
/// this is the page's own code, which cannot wait.
pub fn wait_for_signal(longest: Option<Duration>) -> bool {
    suspend(|| next_signal(longest.map_or(f64::INFINITY, |time| time.as_secs_f64() * 1e3)))
}

/// Ends the running thread's turn, if that has been long enough.
#[inline]
pub fn give_way() {
    if TURN_END.get().is_some_and(|end| now() >= end) {
        suspend(next_turn);
    }
}

/// Lets this thread do nothing for so long.
pub fn pause(time: Duration) {
    let (_sender, silence) = channel::<()>();
    let _ = silence.recv_timeout(time);
}

/// Locks a mutex that is held during long work, while its holder goes on having turns.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    loop {
        match mutex.try_lock() {
            Ok(guard) => return guard,
            Err(TryLockError::Poisoned(poisoned)) => return poisoned.into_inner(),
            Err(TryLockError::WouldBlock) => assert!(suspend(next_turn), "the page cannot wait"),
        }
    }
}

/// Some work on a thread of its own. Dropping this lets the work go on.
#[derive(Debug)]
pub struct Thread<T>(Mutex<Receiver<T>>);

impl<T: Send + 'static> Thread<T> {
    /// Starts `work`, once the page has had its turn.
    ///
    /// # Errors
    /// None, in a browser.
    pub fn spawn(_name: &str, work: impl FnOnce() -> T + Send + 'static) -> io::Result<Self> {
        let (sender, result) = channel();
        let work = Box::new(move || drop(sender.send(work())));
        UNSTARTED.with_borrow_mut(|unstarted| unstarted.push_back(work));
        start_thread();
        Ok(Self(Mutex::new(result)))
    }

    /// Waits for the result.
    ///
    /// # Errors
    /// If this is the page's own code, and the work is not done.
    pub fn join(self) -> Result<T, Panic> {
        lock(&self.0).recv().map_err(|_| Panic { message: "the page cannot wait".to_owned() })
    }
}

/// A channel like the standard library's, whose receiver waits by giving up its turn.
pub fn channel<T>() -> (Sender<T>, Receiver<T>) {
    let (sender, receiver) = mpsc::channel();
    (Sender(sender), Receiver(receiver))
}

/// The end of a [`channel`] that sends.
#[derive(Debug)]
pub struct Sender<T>(mpsc::Sender<T>);

impl<T> Sender<T> {
    /// Queues a value.
    ///
    /// # Errors
    /// If the receiver has been dropped.
    pub fn send(&self, value: T) -> Result<(), SendError<T>> {
        signal();
        self.0.send(value)
    }
}

impl<T> Clone for Sender<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Drop for Sender<T> {
    fn drop(&mut self) {
        signal();
    }
}

/// The end of a [`channel`] that receives.
#[derive(Debug)]
pub struct Receiver<T>(mpsc::Receiver<T>);

impl<T> Receiver<T> {
    /// The oldest value.
    ///
    /// # Errors
    /// If there is none now.
    pub fn try_recv(&self) -> Result<T, TryRecvError> {
        self.0.try_recv()
    }

    /// The values that there are now.
    pub fn try_iter(&self) -> TryIter<'_, T> {
        self.0.try_iter()
    }

    /// Waits for a value.
    ///
    /// # Errors
    /// If every sender has been dropped.
    pub fn recv(&self) -> Result<T, RecvError> {
        self.receive_by(None).or(Err(RecvError))
    }

    /// Waits for a value, but only so long.
    ///
    /// # Errors
    /// If the time is up, or every sender has been dropped.
    pub fn recv_timeout(&self, time: Duration) -> Result<T, RecvTimeoutError> {
        self.receive_by(Some(Instant::now() + time))
    }

    fn receive_by(&self, deadline: Option<Instant>) -> Result<T, RecvTimeoutError> {
        give_way();
        loop {
            match self.0.try_recv() {
                Ok(value) => return Ok(value),
                Err(TryRecvError::Disconnected) => return Err(RecvTimeoutError::Disconnected),
                Err(TryRecvError::Empty) => {}
            }
            let left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
            if left == Some(Duration::ZERO) || !wait_for_signal(left) {
                return Err(RecvTimeoutError::Timeout);
            }
        }
    }
}
