//! The analysis of the position in view, and of each branch of its tree that is unfolded.

use std::collections::HashMap;
use std::time::Duration;

use eframe::egui::Context;
use plansza_kalah::{Analysis, Engine, Game, Move, Scope, Value};

use super::job::Job;
use super::thinkers::{self, Shared};

/// The time for a position, until more is asked for.
const FIRST_LOOK: Duration = Duration::from_secs(2);
const LONGEST_LOOK: Duration = Duration::from_secs(3600);

/// The moves that lead from the position in view to a branch.
pub type Path = Vec<Move>;

/// A value where room is short: `−8` if it is exact, and `−7.5` if it is an estimate.
pub fn figures(value: Value) -> String {
    value.to_string().replace('~', "").replace('-', "−")
}

struct Finding {
    analysis: Analysis,
    /// Whether its search ran to the end.
    is_final: bool,
}

pub struct Analyst {
    engine: Shared<Engine>,
    root: Game,
    /// The root and then each unfolded branch, in the order of unfolding.
    open: Vec<Path>,
    findings: HashMap<Path, Finding>,
    time: Duration,
    search: Option<(Path, Job<Finding>)>,
}

impl Analyst {
    pub fn new() -> Self {
        Self {
            engine: Shared::new(thinkers::engine()),
            root: Game::default(),
            open: vec![Path::new()],
            findings: HashMap::new(),
            time: FIRST_LOOK,
            search: None,
        }
    }

    /// Takes in what has been found about `game`, and searches on where most is missing.
    pub fn study(&mut self, context: &Context, game: &Game) {
        if *game != self.root {
            (self.root, self.time, self.search) = (game.clone(), FIRST_LOOK, None);
            self.open.truncate(1);
            self.findings.clear();
        }
        while let Some((path, job)) = &self.search
            && let Some(new) = job.news()
        {
            // A search that starts again must not replace a deep result by its first glance.
            let is_deeper = |old: &Finding| new.analysis.depth >= old.analysis.depth;
            if new.is_final || self.findings.get(path).is_none_or(is_deeper) {
                self.findings.insert(path.clone(), new);
            }
        }
        let is_wanting = |path: &&Path| self.findings.get(*path).is_none_or(|old| !old.is_final);
        let wanted = self.open.iter().rfind(is_wanting);
        if wanted != self.search.as_ref().map(|(path, _)| path) {
            self.search = wanted.map(|path| (path.clone(), self.start(context, path)));
        }
    }

    fn start(&self, context: &Context, path: &[Move]) -> Job<Finding> {
        let (engine, game, time) = (self.engine.share(), self.game_at(path), self.time);
        Job::spawn(context, move |post| {
            let tell = |analysis: &Analysis| {
                post.send(Finding { analysis: analysis.clone(), is_final: false });
            };
            let analysis =
                engine.lock().analyze_with(&game, Scope::EveryMove, &post.limits(time), tell);
            post.send(Finding { analysis, is_final: true });
        })
    }

    pub fn rest(&mut self) {
        self.search = None;
    }

    pub fn is_searching(&self) -> bool {
        self.search.is_some()
    }

    /// Searches the position in view again, four times as long.
    pub fn think_longer(&mut self) {
        (self.time, self.search) = (LONGEST_LOOK.min(4 * self.time), None);
        self.findings.entry(Path::new()).and_modify(|root| root.is_final = false);
    }

    pub fn game_at(&self, path: &[Move]) -> Game {
        let mut game = self.root.clone();
        for &choice in path {
            game.play(choice).expect("paths are made of analysed moves");
        }
        game
    }

    pub fn analysis(&self, path: &[Move]) -> Option<&Analysis> {
        self.findings.get(path).map(|finding| &finding.analysis)
    }

    pub fn is_open(&self, path: &Path) -> bool {
        self.open.contains(path)
    }

    /// Unfolds a branch, or folds it with all that is below it.
    pub fn toggle(&mut self, path: Path) {
        if self.is_open(&path) {
            self.open.retain(|open| !open.starts_with(&path));
        } else {
            self.open.push(path);
        }
    }
}
