//! The computer players, and the adviser who gives hints.

use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use eframe::egui::Context;
use plansza_kalah::{
    Computer, ComputerOptions, Engine, EngineOptions, Game, Level, Move, MoveValue, Scope,
};

use super::job::Job;

/// One core is left to the drawing.
fn threads() -> usize {
    (plansza_host::cores() - 1).max(1)
}

/// Two players, the adviser, the analyst and the reviewer may each take this much.
fn memory() -> u64 {
    const MOST: u64 = 512 << 20;
    MOST.min(plansza_host::default_memory() / 5)
}

pub fn engine() -> Engine {
    let mut options = EngineOptions::default();
    (options.threads, options.memory) = (threads(), memory());
    Engine::new(options)
}

/// Each computer gets a new seed, so that no two games are alike.
pub fn computer() -> ComputerOptions {
    let mut options = ComputerOptions::default().with_seed(RandomState::new().hash_one(()));
    (options.threads, options.memory) = (threads(), memory());
    options
}

/// A searcher that one job after another uses, so that what it has learned is kept.
pub struct Shared<T>(Arc<Mutex<T>>);

impl<T> Shared<T> {
    pub fn new(searcher: T) -> Self {
        Self(Arc::new(Mutex::new(searcher)))
    }

    pub fn share(&self) -> Self {
        Self(Arc::clone(&self.0))
    }

    /// Waits for the job before, which has been told to stop.
    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().expect("no search panics")
    }
}

struct Search {
    game: Game,
    level: Level,
    job: Job<(Move, Duration)>,
}

/// Whichever computer is to move.
#[derive(Default)]
pub struct Opponent {
    computers: Vec<(Level, Shared<Computer>)>,
    search: Option<Search>,
}

impl Opponent {
    /// Sees to it that `level` is thinking about `game`.
    pub fn think(&mut self, context: &Context, game: &Game, level: Level, time: Duration) {
        if self.search.as_ref().is_some_and(|search| search.game == *game && search.level == level)
        {
            return;
        }
        let known = self.computers.iter().position(|&(known, _)| known == level);
        let index = known.unwrap_or_else(|| {
            self.computers.push((level, Shared::new(Computer::new(level, computer()))));
            self.computers.len() - 1
        });
        let (computer, asked) = (self.computers[index].1.share(), game.clone());
        let job = Job::spawn(context, move |post| {
            let started = Instant::now();
            if let Some(choice) = computer.lock().choose(&asked, &post.limits(time)) {
                post.send((choice, started.elapsed()));
            }
        });
        self.search = Some(Search { game: game.clone(), level, job });
    }

    /// The move and the time that it took, once it is chosen.
    pub fn answer(&mut self) -> Option<(Move, Duration)> {
        let answer = self.search.as_ref()?.job.news()?;
        self.rest();
        Some(answer)
    }

    pub fn rest(&mut self) {
        self.search = None;
    }
}

pub struct Adviser {
    engine: Shared<Engine>,
    question: Option<(Game, Job<MoveValue>)>,
    hint: Option<MoveValue>,
}

impl Adviser {
    pub fn new() -> Self {
        Self { engine: Shared::new(engine()), question: None, hint: None }
    }

    pub fn ask(&mut self, context: &Context, game: &Game, time: Duration) {
        let (engine, asked) = (self.engine.share(), game.clone());
        let job = Job::spawn(context, move |post| {
            if let Some(best) =
                engine.lock().analyze(&asked, Scope::Play, &post.limits(time)).best()
            {
                post.send(best.clone());
            }
        });
        (self.question, self.hint) = (Some((game.clone(), job)), None);
    }

    /// Takes in the answer, and forgets a question about any other game than this.
    pub fn update(&mut self, game: &Game) {
        match &self.question {
            Some((asked, job)) if asked == game => self.hint = job.news().or(self.hint.take()),
            _ => (self.question, self.hint) = (None, None),
        }
    }

    pub fn is_thinking(&self) -> bool {
        self.question.is_some() && self.hint.is_none()
    }

    pub fn hint(&self) -> Option<&MoveValue> {
        self.hint.as_ref()
    }
}
