//! The analysis of the position in view, and of each branch of its tree that is unfolded.

use std::collections::HashMap;
use std::time::Duration;

use eframe::egui::Context;
use plansza_kalah::{Analysis, Engine, Game, Move, Scope, Value};

use super::searches::{self, SharedSearcher};
use crate::job::{Job, JobStatus};

/// The time for a position, until more is asked for.
const FIRST_TIME: Duration = Duration::from_secs(2);
const LONGEST_TIME: Duration = Duration::from_secs(3600);

/// The moves that lead from the position in view to a branch.
pub type MovePath = Vec<Move>;

/// A value where room is short: `−8` if it is exact, and `−7.5` if it is an estimate.
pub fn figures(value: Value) -> String {
    value.to_string().replace('~', "").replace('-', "−")
}

struct BranchAnalysis {
    analysis: Analysis,
    /// Whether its search ran to the end.
    is_final: bool,
}

/// The search of one branch.
struct BranchSearch {
    path: MovePath,
    job: Job<BranchAnalysis>,
    /// Whether the job ended with no final result. It is then kept, so as not to be tried again.
    has_failed: bool,
}

pub struct LiveAnalysis {
    engine: SharedSearcher<Engine>,
    root: Game,
    /// The root and then each unfolded branch, in the order of unfolding.
    open: Vec<MovePath>,
    branches: HashMap<MovePath, BranchAnalysis>,
    time: Duration,
    search: Option<BranchSearch>,
}

impl LiveAnalysis {
    pub fn new(engine: Engine) -> Self {
        Self {
            engine: SharedSearcher::new(engine),
            root: Game::default(),
            open: vec![MovePath::new()],
            branches: HashMap::new(),
            time: FIRST_TIME,
            search: None,
        }
    }

    /// Takes in what has been found about `game`, and searches on where most is missing.
    pub fn update(&mut self, context: &Context, game: &Game) {
        if *game != self.root {
            self.root = game.clone();
            self.time = FIRST_TIME;
            self.search = None;
            self.open.truncate(1);
            self.branches.clear();
        }
        self.take_results();

        // The branch that was unfolded last is the one that the user is waiting for.
        let is_unfinished =
            |path: &&MovePath| self.branches.get(*path).is_none_or(|old| !old.is_final);
        let wanted = self.open.iter().rfind(is_unfinished);
        if wanted != self.search.as_ref().map(|search| &search.path) {
            self.search = wanted.map(|path| self.start(context, path));
        }
    }

    fn take_results(&mut self) {
        let Some(search) = &mut self.search else { return };
        loop {
            let new = match search.job.poll() {
                JobStatus::Ready(new) => new,
                status => {
                    search.has_failed = matches!(status, JobStatus::Ended);
                    return;
                }
            };
            // A search that starts again must not replace a deep result by a shallow one.
            let is_deeper = |old: &BranchAnalysis| new.analysis.depth >= old.analysis.depth;
            if new.is_final || self.branches.get(&search.path).is_none_or(is_deeper) {
                self.branches.insert(search.path.clone(), new);
            }
        }
    }

    fn start(&self, context: &Context, path: &[Move]) -> BranchSearch {
        let engine = self.engine.share();
        let game = self.game_at(path);
        let time = self.time;
        let job =
            Job::start_reporting(context, "The analysis", searches::budget(), move |reporter| {
                let limits = searches::limits(reporter.budget(), time);
                let analysis =
                    engine.lock().analyze_with(&game, Scope::EveryMove, &limits, |so_far| {
                        reporter.send(BranchAnalysis { analysis: so_far.clone(), is_final: false });
                    });
                reporter.send(BranchAnalysis { analysis, is_final: true });
            });
        BranchSearch { path: path.to_vec(), job, has_failed: false }
    }

    pub fn stop(&mut self) {
        self.search = None;
    }

    pub fn is_searching(&self) -> bool {
        self.search.as_ref().is_some_and(|search| !search.has_failed)
    }

    /// Searches the position in view again, four times as long.
    pub fn think_longer(&mut self) {
        self.time = LONGEST_TIME.min(4 * self.time);
        self.search = None;
        self.branches.entry(MovePath::new()).and_modify(|root| root.is_final = false);
    }

    pub fn game_at(&self, path: &[Move]) -> Game {
        let mut game = self.root.clone();
        for &choice in path {
            game.play(choice).expect("paths are made of analysed moves");
        }
        game
    }

    /// What is known of the position after these moves.
    pub fn at(&self, path: &[Move]) -> Option<&Analysis> {
        self.branches.get(path).map(|branch| &branch.analysis)
    }

    pub fn is_open(&self, path: &MovePath) -> bool {
        self.open.contains(path)
    }

    /// Unfolds a branch, or folds it with all that is below it.
    pub fn toggle(&mut self, path: MovePath) {
        if self.is_open(&path) {
            self.open.retain(|open| !open.starts_with(&path));
        } else {
            self.open.push(path);
        }
    }
}
