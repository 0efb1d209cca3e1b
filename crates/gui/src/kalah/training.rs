//! Practice: the player's own mistakes again, or puzzles. The game waits behind it meanwhile.

use std::collections::VecDeque;
use std::time::Duration;

use eframe::egui::Context;
use plansza_kalah::{Difficulty, Engine, Game, Limits, Match, Move, Player, Puzzle, PuzzleMaker};

use super::board::{BoardAnimation, BoardWidget};
use super::review::LiveReview;
use super::searches::{self, SharedSearcher};
use crate::job::{Job, JobStatus};

/// The most time to judge the moves of a position from a game.
const JUDGING_TIME: Duration = Duration::from_secs(2);

struct OldMistake {
    game: Game,
    played: Move,
}

/// Where the positions come from.
enum Source {
    /// A game whose review has not ended.
    Reviewing {
        review: Box<LiveReview>,
        played: Box<Match>,
    },
    /// The worst first.
    Mistakes(VecDeque<OldMistake>),
    Puzzles {
        maker: SharedSearcher<PuzzleMaker>,
        difficulty: Difficulty,
    },
}

/// One position, and how the player has fared with it.
pub struct Exercise {
    pub puzzle: Puzzle,
    pub wrong_moves: Vec<Move>,
    pub has_hint: bool,
    /// The right move, once it has been found or shown.
    pub answer: Option<Move>,
    pub is_given_up: bool,
}

pub struct Training {
    source: Source,
    engine: SharedSearcher<Engine>,
    job: Option<Job<Option<Puzzle>>>,
    pub board: BoardWidget,
    pub exercise: Option<Exercise>,
    /// Where the present position is from.
    pub origin: String,
    /// How many positions have been set, and how many were solved at the first try.
    pub set: u32,
    pub solved: u32,
}

impl Exercise {
    /// The game as the board is to show it.
    pub fn game(&self) -> Game {
        let mut game = self.puzzle.game.clone();
        self.answer.map(|choice| game.play(choice));
        game
    }
}

impl Training {
    fn new(source: Source, engine: Engine, game: &Game) -> Self {
        Self {
            source,
            engine: SharedSearcher::new(engine),
            job: None,
            board: BoardWidget::new(game),
            exercise: None,
            origin: String::new(),
            set: 0,
            solved: 0,
        }
    }

    /// Those of the people who `played`; or if none did, everybody's.
    pub fn of_mistakes(played: &Match, review: LiveReview, engine: Engine) -> Self {
        let source = Source::Reviewing { review: review.into(), played: played.clone().into() };
        Self::new(source, engine, played.game())
    }

    /// Puzzles from games that begin at `start`.
    pub fn of_puzzles(
        context: &Context,
        start: Game,
        difficulty: Difficulty,
        engine: Engine,
    ) -> Self {
        let maker = PuzzleMaker::new(start.clone(), difficulty, plansza_host::fresh_seed());
        let source = Source::Puzzles { maker: SharedSearcher::new(maker), difficulty };
        let mut training = Self::new(source, engine, &start);
        training.next(context);
        training
    }

    pub fn is_preparing(&self) -> bool {
        self.job.is_some() || matches!(self.source, Source::Reviewing { .. })
    }

    pub fn has_more(&self) -> bool {
        match &self.source {
            Source::Reviewing { .. } => false,
            Source::Mistakes(left) => !left.is_empty(),
            Source::Puzzles { .. } => self.exercise.is_some(),
        }
    }

    pub fn update(&mut self, context: &Context) {
        if let Source::Reviewing { review, played } = &mut self.source {
            review.update();
            if review.so_far().unreviewed == 0 {
                let is_theirs = |seat| !played.has_human() || played.player(seat) == Player::Human;
                let worst = review.so_far().worst_first(played.record()).into_iter();
                let mistakes = worst.filter(|(_, verdict)| is_theirs(verdict.played.seat)).map(
                    |(index, verdict)| OldMistake {
                        game: played.game().truncated(index),
                        played: verdict.played.choice,
                    },
                );
                self.source = Source::Mistakes(mistakes.collect());
                self.next(context);
            }
        }
        match self.job.as_ref().map(Job::poll) {
            None | Some(JobStatus::Running) => return,
            Some(JobStatus::Ready(Some(puzzle))) => {
                self.set += 1;
                self.board.animation = BoardAnimation::new(&puzzle.game);
                let wrong_moves = Vec::new();
                self.exercise = Some(Exercise {
                    puzzle,
                    wrong_moves,
                    has_hint: false,
                    answer: None,
                    is_given_up: false,
                });
            }
            Some(_) => {}
        }
        self.job = None;
    }

    /// Starts on the next position, if there is one.
    pub fn next(&mut self, context: &Context) {
        const WORK: &str = "Finding a position";
        let engine = self.engine.share();
        self.exercise = None;
        self.job = match &mut self.source {
            Source::Reviewing { .. } => None,
            Source::Mistakes(left) => left.pop_front().map(|OldMistake { game, played }| {
                self.origin =
                    format!("At move {} you chose {}.", game.history().len() + 1, played.name());
                Job::start(context, WORK, searches::budget(), move |budget| {
                    engine.lock().puzzle(&game, &searches::limits(budget, JUDGING_TIME))
                })
            }),
            Source::Puzzles { maker, difficulty } => {
                self.origin = format!("One move is proven best. The puzzle is {difficulty}.");
                let maker = maker.share();
                Some(Job::start(context, WORK, searches::budget(), move |budget| {
                    maker
                        .lock()
                        .make(&mut engine.lock(), &Limits::from(budget.clone().without_progress()))
                }))
            }
        };
    }

    pub fn try_move(&mut self, choice: Move) {
        let Some(exercise) = &mut self.exercise else { return };
        if exercise.puzzle.is_solved_by(choice) {
            exercise.answer = Some(choice);
            self.solved += u32::from(exercise.wrong_moves.is_empty() && !exercise.has_hint);
        } else {
            exercise.wrong_moves.retain(|&earlier| earlier != choice);
            exercise.wrong_moves.push(choice);
        }
    }
}
