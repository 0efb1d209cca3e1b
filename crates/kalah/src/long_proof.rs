//! The engine's part in a long proof: planning it, answering its questions, and saying what is left.

use std::path::Path;
use std::time::Duration;

use plansza_host::{grouped, rough_duration};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::allowance::Allowance;
use crate::search::first_estimate_nodes;
use crate::{
    Analysis, Answer, Checkpoint, CheckpointError, Engine, EngineOptions, Game, Limits, ProofPlan,
    Question, Rules, Scope,
};

/// A question gets one part in so many of the nodes so far, and at least the fewest. So a kill
/// costs a small share of a short proof.
const QUESTION_PARTS: u64 = 64;
const FEWEST_QUESTION_NODES: u64 = 500_000;
/// It gets this long at most, which is then all that a kill costs.
const LONGEST_QUESTION: Duration = Duration::from_secs(30);
/// The work left is sampled again after so many times the nodes that sampling takes, or after the
/// smaller number if the last estimate is used up.
const WORK_A_SAMPLING: u64 = 25;
const WORK_A_SAMPLING_WHEN_OVERDUE: u64 = 6;

/// How far a long proof has come. With the `serde` feature it serialises as the line of
/// `plansza kalah solve --checkpoint FOLDER --json`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ProofProgress {
    /// What is proven, with the nodes and the time of all runs together.
    pub analysis: Analysis,
    /// How many questions have been answered.
    pub answers: u64,
    /// About how many more nodes it takes, if there has been time to sample that.
    pub nodes_left: Option<f64>,
}

impl ProofProgress {
    /// About how long those nodes take at the speed so far.
    pub fn seconds_left(&self) -> Option<f64> {
        let speed = self.analysis.nodes_per_second();
        self.nodes_left.filter(|_| speed > 0).map(|nodes| nodes / speed as f64)
    }

    /// The work left in words: `about 2.1e9 nodes left, or 9 minutes`.
    pub fn outlook(&self) -> Option<String> {
        let time = self.seconds_left().map(|seconds| format!(", or {}", rough_duration(seconds)));
        Some(format!("about {:.1e} nodes left{}", self.nodes_left?, time.unwrap_or_default()))
    }
}

impl Engine {
    /// Plans the proof of a game, from a short search that guesses its value.
    pub fn plan(&mut self, game: &Game, scope: Scope) -> ProofPlan {
        // A fresh engine on one thread makes the same plan on every machine.
        let memory = self.options.memory.min(EngineOptions::default().memory);
        let mut guesser = Self::new(EngineOptions { memory, ..EngineOptions::default() });
        let limits = Limits::nodes(first_estimate_nodes(&game.position()));
        let moves = guesser.analyze(game, scope, &limits).moves;

        // A final difference is odd or even as the number of seeds is.
        let parity = i32::from(game.start().total() % 2);
        let nearest = |value: f32| 2 * ((value - parity as f32) / 2.0).round() as i32 + parity;
        let guesses = moves.iter().map(|option| (option.choice, nearest(option.value.estimate)));
        ProofPlan::new(game, scope, guesses.collect())
    }

    /// Takes up the proof of `game` that a folder holds, or starts it there.
    ///
    /// # Errors
    /// If the folder cannot be used, is in use, or holds the proof of another game.
    pub fn checkpoint(
        &mut self,
        folder: &Path,
        game: &Game,
        scope: Scope,
    ) -> Result<Checkpoint, CheckpointError> {
        Checkpoint::open(folder, game, scope, || self.plan(game, scope))
    }

    /// Builds the tables that suit the whole proof of `game`, which has taken so many `nodes` so
    /// far. An engine that is to answer many of its questions should do this first, and again now
    /// and then; otherwise its tables only suit each question.
    pub fn prepare(&mut self, game: &Game, nodes: u64, limits: &Limits) {
        let options = self.options.within(limits);
        let in_play = game.position().in_play().into();
        self.tables_for(game, limits).prepare(in_play, nodes, &options, &Allowance::new(limits));
    }

    /// Answers a question, or as much of it as `limits` allow.
    pub fn answer(&mut self, question: &Question, limits: &Limits) -> Answer {
        let game = Game::new(question.board, Rules::default().with_capture(question.capture));
        self.search(&game, Scope::BestMove, limits, &mut |_| {}).answer(question)
    }

    /// One turn of an engine among many that prove `game`, which has taken so many `nodes` so far.
    /// It [prepares](Self::prepare), and then answers for 30 seconds at most. A question that takes
    /// more than its share of the nodes is split, which makes work for the others.
    pub fn take_turn(
        &mut self,
        game: &Game,
        nodes: u64,
        question: &Question,
        limits: &Limits,
    ) -> Answer {
        self.prepare(game, nodes, limits);
        self.answer(question, &limits_of_question(limits.clone(), share_of(nodes)))
    }

    /// Estimates the nodes that a plan still needs with this engine's tables, from samples that
    /// take about `nodes` in all. There is no estimate if `limits` allow no sample.
    pub fn nodes_left(&mut self, plan: &ProofPlan, nodes: u64, limits: &Limits) -> Option<f64> {
        let questions = plan.expected_questions();
        let mut random = Xoshiro256PlusPlus::seed_from_u64(plan.answers());
        let mut spent = 0;
        let mut samples = 0;
        let mut sum = 0.0;
        // Sampling ends early rather than cost more than the proof.
        while samples == 0 || (spent < nodes && (spent as f64) < sum / f64::from(samples)) {
            let mut silent = |_: &Analysis| {};
            let search = self.search(plan.game(), Scope::BestMove, limits, &mut silent);
            let Ok(sample) = search.sample(&questions, &mut random, &mut spent) else { break };
            sum += sample;
            samples += 1;
        }
        (samples > 0).then(|| sum / f64::from(samples))
    }

    /// Works on the proof of a checkpoint until it is complete or a limit is reached.
    ///
    /// # Errors
    /// If the checkpoint cannot be written.
    pub fn prove(
        &mut self,
        checkpoint: &mut Checkpoint,
        limits: &Limits,
    ) -> Result<ProofProgress, CheckpointError> {
        let game = checkpoint.plan().game().clone();
        let allowance = Allowance::new(limits);
        let quiet = limits.without_progress();
        let remaining = || Limits { time: allowance.time_left(), nodes: None, ..quiet.clone() };
        let nodes_before = checkpoint.plan().analysis().nodes;
        let mut forecast = Forecast::default();
        let mut is_recalled = false;

        while let Some(&question) = checkpoint.plan().open_questions().first() {
            let progress = forecast.progress(checkpoint.plan());
            let nodes = progress.analysis.nodes;
            if allowance.check(nodes - nodes_before).is_err() {
                break;
            }
            report(&progress, limits);

            // Keep the tables and the forecast in step with the work so far.
            self.prepare(&game, nodes, &remaining());
            if !std::mem::replace(&mut is_recalled, true) {
                self.learn(checkpoint.plan(), limits);
            }
            let share = share_of(nodes);
            if forecast.is_due(nodes, share) {
                let sampling = limits_of_question(remaining(), u64::MAX);
                let left = self.nodes_left(checkpoint.plan(), share, &sampling);
                forecast =
                    Forecast { made_at: Some(nodes), total: left.map(|left| nodes as f64 + left) };
            }

            let most = share.min(allowance.nodes - (nodes - nodes_before));
            checkpoint.accept(&self.answer(&question, &limits_of_question(remaining(), most)))?;
        }
        checkpoint.save()?;
        self.learn(checkpoint.plan(), limits);
        let mut progress = forecast.progress(checkpoint.plan());
        progress.analysis.table_seeds =
            self.tables_for(&game, limits).endgames.reach().checked_sub(1);
        Ok(progress)
    }

    /// Takes what a plan has proven into the tables, and so into the cache.
    fn learn(&mut self, plan: &ProofPlan, limits: &Limits) {
        let tables = self.tables_for(plan.game(), limits);
        plan.proven_boards().for_each(|(board, &bounds)| tables.learn(board, bounds));
    }
}

/// The nodes that one question gets, after so many.
fn share_of(nodes: u64) -> u64 {
    (nodes / QUESTION_PARTS).max(FEWEST_QUESTION_NODES)
}

fn limits_of_question(remaining: Limits, nodes: u64) -> Limits {
    let time = remaining.time.map_or(LONGEST_QUESTION, |left| left.min(LONGEST_QUESTION));
    Limits { time: Some(time), nodes: Some(nodes), ..remaining }
}

/// The latest estimate of the nodes of the whole proof.
#[derive(Default)]
struct Forecast {
    /// The nodes that had been spent then.
    made_at: Option<u64>,
    total: Option<f64>,
}

impl Forecast {
    /// Whether enough has been done since to pay for sampling with `cost` nodes.
    fn is_due(&self, nodes: u64, cost: u64) -> bool {
        let is_used_up = self.total.is_some_and(|total| total <= nodes as f64);
        let work = if is_used_up { WORK_A_SAMPLING_WHEN_OVERDUE } else { WORK_A_SAMPLING };
        self.made_at.is_none_or(|then| nodes - then >= work * cost)
    }

    fn progress(&self, plan: &ProofPlan) -> ProofProgress {
        let analysis = plan.analysis();
        let left = self.total.map(|total| total - analysis.nodes as f64).filter(|&left| left > 0.0);
        let nodes_left = if plan.open_questions().is_empty() { Some(0.0) } else { left };
        ProofProgress { analysis, answers: plan.answers(), nodes_left }
    }
}

fn report(progress: &ProofProgress, limits: &Limits) {
    let Analysis { value, nodes, .. } = progress.analysis;
    let outlook = progress.outlook().map(|outlook| format!(", {outlook}")).unwrap_or_default();
    limits.report(None, format_args!("{}, {} nodes{outlook}", value.certainty(), grouped(nodes)));
}
