//! Searches as background jobs: what each may use, the computer players, and hints.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use eframe::egui::Context;
use plansza_host::{Budget, Instant};
use plansza_kalah::{
    Computer, ComputerOptions, Engine, EngineOptions, Fault, Game, Level, Limits, Move, MoveValue,
    Scope,
};

use crate::job::{Job, JobStatus};

/// Two players, the hints, the analysis and the review each have an engine.
const ENGINES: u64 = 5;
const MOST_MEMORY: u64 = 512 << 20;

/// What one engine may use. One core is left to the drawing.
pub fn budget() -> Budget {
    let whole = Budget::default();
    let memory = MOST_MEMORY.min(whole.memory() / ENGINES);
    let threads = whole.threads() - 1;
    whole.with_memory(memory).with_threads(threads)
}

pub fn engine(cache: Option<PathBuf>) -> Engine {
    let mut options = EngineOptions::from(&budget());
    options.cache = cache;
    Engine::new(options)
}

pub fn computer_options(cache: Option<PathBuf>) -> ComputerOptions {
    let mut options = ComputerOptions::from(&budget()).with_fresh_seed();
    options.cache = cache;
    options
}

/// Limits that end a search after `time`, or with its job. No panel shows the job's progress, so
/// that is not left to wake the window.
pub fn limits(job_budget: &Budget, time: Duration) -> Limits {
    Limits::time(time).with_budget(job_budget.clone().without_progress())
}

/// An engine or a computer that one job after another uses, so that what it has learned is kept.
pub struct SharedSearcher<T>(Arc<Mutex<T>>);

impl<T> SharedSearcher<T> {
    pub fn new(searcher: T) -> Self {
        Self(Arc::new(Mutex::new(searcher)))
    }

    pub fn share(&self) -> Self {
        Self(Arc::clone(&self.0))
    }

    /// Waits for the job before, which has been told to stop. If that one panicked, the tables
    /// still hold only whole entries.
    pub fn lock(&self) -> MutexGuard<'_, T> {
        plansza_host::lock(&self.0)
    }
}

/// A computer's move, and how long it thought.
pub struct TimedMove {
    pub choice: Move,
    pub time: Duration,
}

/// How a program has lost the game.
#[allow(dead_code, reason = "some builds can seat no program")]
pub struct Forfeit {
    pub name: String,
    pub fault: Fault,
    /// What it did, and then the last lines that it printed.
    pub account: Vec<String>,
}

struct MoveSearch {
    game: Game,
    level: Level,
    job: Job<Option<TimedMove>>,
}

/// A computer for each level that has played in this game, of which one at a time thinks.
pub struct ComputerPlayers {
    cache: Option<PathBuf>,
    computers: HashMap<Level, SharedSearcher<Computer>>,
    search: Option<MoveSearch>,
}

impl ComputerPlayers {
    pub fn new(cache: Option<PathBuf>) -> Self {
        Self { cache, computers: HashMap::new(), search: None }
    }

    /// Has `level` think about `game`, unless it does already.
    pub fn think(&mut self, context: &Context, game: &Game, level: Level, time: Duration) {
        if self.search.as_ref().is_some_and(|search| search.game == *game && search.level == level)
        {
            return;
        }
        let new_computer =
            || SharedSearcher::new(Computer::new(level, computer_options(self.cache.clone())));
        let computer = self.computers.entry(level).or_insert_with(new_computer).share();
        let asked = game.clone();
        let job = Job::start(context, "The computer's move", budget(), move |budget| {
            let started = Instant::now();
            let choice = computer.lock().choose(&asked, &limits(budget, time))?;
            Some(TimedMove { choice, time: started.elapsed() })
        });
        self.search = Some(MoveSearch { game: game.clone(), level, job });
    }

    /// The move, once it is chosen.
    pub fn take_move(&mut self) -> Option<TimedMove> {
        let chosen = self.search.as_ref()?.job.next_result()??;
        self.stop();
        Some(chosen)
    }

    pub fn stop(&mut self) {
        self.search = None;
    }
}

/// The hint for one position, from when it is asked for until that position leaves the view.
pub struct HintSearch {
    engine: SharedSearcher<Engine>,
    game: Game,
    job: Option<Job<Option<MoveValue>>>,
    hint: Option<MoveValue>,
}

impl HintSearch {
    pub fn new(engine: Engine) -> Self {
        Self { engine: SharedSearcher::new(engine), game: Game::default(), job: None, hint: None }
    }

    pub fn ask(&mut self, context: &Context, game: &Game, time: Duration) {
        let engine = self.engine.share();
        let asked = game.clone();
        self.game = game.clone();
        self.hint = None;
        self.job = Some(Job::start(context, "The hint", budget(), move |budget| {
            engine.lock().analyze(&asked, Scope::Play, &limits(budget, time)).best().cloned()
        }));
    }

    /// Takes in the answer, and forgets a question about any other game than this.
    pub fn update(&mut self, game: &Game) {
        let status = self.job.as_ref().map(Job::poll);
        match status {
            _ if self.game != *game => self.hint = None,
            None | Some(JobStatus::Running) => return,
            Some(JobStatus::Ready(hint)) => self.hint = hint,
            Some(JobStatus::Ended) => self.hint = None,
        }
        self.job = None;
    }

    pub fn is_thinking(&self) -> bool {
        self.job.is_some()
    }

    pub fn hint(&self) -> Option<&MoveValue> {
        self.hint.as_ref()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use plansza_kalah::{Position, Rules};

    use super::*;

    #[test]
    fn dropping_a_job_ends_its_search() {
        let game = Game::new(Position::start(16, 32).unwrap(), Rules::default());
        let (sender, result) = mpsc::channel();
        drop(Job::start(&Context::default(), "A search", budget(), move |budget| {
            let limits = limits(budget, Duration::from_secs(3600));
            sender.send(Engine::default().analyze(&game, Scope::Play, &limits)).unwrap();
        }));
        assert_eq!(result.recv().unwrap().value.exact(), None);
    }

    #[test]
    fn a_searcher_is_still_usable_after_a_job_has_panicked_with_it() {
        let searcher = SharedSearcher::new(7);
        let shared = searcher.share();
        let job = Job::<()>::start(&Context::default(), "A search", budget(), move |_| {
            let _held = shared.lock();
            panic!("a bug");
        });
        assert_eq!(job.wait(), None);
        assert_eq!(*searcher.lock(), 7);
    }
}
