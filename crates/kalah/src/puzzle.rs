//! Positions to practise on: a player's own mistakes, and puzzles with one proven best move.

use std::collections::HashSet;
use std::fmt;
use std::str::FromStr;

use crate::board::arrangements;
use crate::narration::amount_of_seeds;
use crate::review::{explanation, reasons};
use crate::{
    Analysis, Computer, ComputerOptions, Engine, EngineOptions, Evaluation, Game, Level, Limits,
    Move, MoveValue, Position, Scope,
};

/// A puzzle has at most so many boards that could arise from it, as 28 seeds on six pits a side
/// have. Proving every move then takes a fraction of a second.
const MOST_BOARDS: u64 = 6_000_000_000;
/// With fewer moves to choose from, a guess would do.
const FEWEST_MOVES: usize = 3;
/// After so many games without a puzzle, the board is taken to have none.
const MOST_GAMES: usize = 400;

/// How far ahead one has to count seeds to see a puzzle's answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Difficulty {
    /// Two moves, and it wins two seeds or more.
    Easy,
    /// Up to six moves.
    #[default]
    Medium,
    /// Further.
    Hard,
}

impl Difficulty {
    /// Every difficulty, the easiest first.
    pub const ALL: &[Self] = &[Self::Easy, Self::Medium, Self::Hard];

    /// That of finding the `best` move in a game.
    fn of(game: &Game, best: Move) -> Self {
        let counts_seeds = EngineOptions {
            evaluation: Evaluation::StoreDifference,
            tables: false,
            ..EngineOptions::default()
        };
        let mut counter = Engine::new(counts_seeds);
        let mut is_seen = |depth| {
            let moves = counter.analyze(game, Scope::EveryMove, &Limits::depth(depth)).moves;
            moves[0].choice == best && moves[0].value.estimate > moves[1].value.estimate
        };
        match [2, 4, 6].map(&mut is_seen) {
            [true, _, _] => Self::Easy,
            [false, false, false] => Self::Hard,
            _ => Self::Medium,
        }
    }

    /// The seeds by which the best move must beat the next.
    fn least_gain(self) -> f32 {
        if self == Self::Easy { 2.0 } else { 1.0 }
    }
}

/// The text does not name a [`Difficulty`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected easy, medium or hard")]
#[non_exhaustive]
pub struct UnknownDifficulty;

impl FromStr for Difficulty {
    type Err = UnknownDifficulty;

    fn from_str(text: &str) -> Result<Self, UnknownDifficulty> {
        let named = |one: &&Self| one.to_string().eq_ignore_ascii_case(text);
        Self::ALL.iter().find(named).copied().ok_or(UnknownDifficulty)
    }
}

impl fmt::Display for Difficulty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Easy => "easy",
            Self::Medium => "medium",
            Self::Hard => "hard",
        })
    }
}

/// A position in which to find the best move. With the `serde` feature it serialises as a line of
/// `plansza kalah train --json`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Puzzle {
    /// The game, which is not over.
    pub game: Game,
    /// What each of its moves is worth, the best first.
    pub moves: Vec<MoveValue>,
}

impl Puzzle {
    /// The best move, with the play that follows it.
    pub fn answer(&self) -> &MoveValue {
        &self.moves[0]
    }

    fn option(&self, choice: Move) -> Option<&MoveValue> {
        self.moves.iter().find(|option| option.choice == choice)
    }

    /// The seeds that a move gives away; none if it is not legal.
    pub fn given_away(&self, choice: Move) -> Option<f32> {
        Some((self.answer().value.estimate - self.option(choice)?.value.estimate) / 2.0)
    }

    /// Whether a move gives away less than rounds to a seed.
    pub fn is_solved_by(&self, choice: Move) -> bool {
        self.given_away(choice).is_some_and(|seeds| seeds < 0.5)
    }

    /// What a wrong move gives away, such as `3 seeds`.
    pub fn cost(&self, choice: Move) -> Option<String> {
        let is_exact =
            self.answer().value.exact().and(self.option(choice)?.value.exact()).is_some();
        Some(amount_of_seeds(self.given_away(choice)?, is_exact))
    }

    /// Why a wrong move is wrong, in sentences that give the answer away.
    pub fn explanation(&self, choice: Move) -> Option<String> {
        let played = self.game.preview(choice).ok().filter(|_| !self.is_solved_by(choice))?;
        let reasons = reasons(&self.game, &self.answer().line, &self.option(choice)?.line);
        Some(explanation(&reasons, &played, self.answer().choice))
    }
}

impl Engine {
    /// The puzzle of any game that is not over, such as one before a mistake. It may have several
    /// answers, and rests on estimates where `limits` allow no proof.
    pub fn puzzle(&mut self, game: &Game, limits: &Limits) -> Option<Puzzle> {
        let Analysis { mut moves, .. } = self.analyze(game, Scope::EveryMove, limits);
        moves.sort_by(|one, other| other.value.estimate.total_cmp(&one.value.estimate));
        (!moves.is_empty() && !limits.is_stopped()).then(|| Puzzle { game: game.clone(), moves })
    }
}

/// Makes puzzles from the games of two fallible players. A seed always gives the same ones.
///
/// ```
/// use plansza_kalah::{Difficulty, Engine, Game, Limits, PuzzleMaker};
///
/// let mut maker = PuzzleMaker::new(Game::default(), Difficulty::Easy, 7);
/// let puzzle = maker.make(&mut Engine::default(), &Limits::default()).unwrap();
/// assert!(puzzle.is_solved_by(puzzle.answer().choice));
/// ```
#[derive(Debug)]
pub struct PuzzleMaker {
    start: Game,
    difficulty: Difficulty,
    player: Computer,
    made: HashSet<Position>,
}

impl PuzzleMaker {
    /// For positions that arise from `start`.
    pub fn new(start: Game, difficulty: Difficulty, seed: u64) -> Self {
        let player = Computer::new(Level::Beginner, ComputerOptions::default().with_seed(seed));
        Self { start, difficulty, player, made: HashSet::new() }
    }

    /// Another puzzle, with exactly one best move. There is none if the work is stopped, or if 400
    /// games hold none.
    pub fn make(&mut self, engine: &mut Engine, limits: &Limits) -> Option<Puzzle> {
        for _ in 0..MOST_GAMES {
            // Play a game, and take its first position that makes a puzzle.
            let mut game = self.start.clone();
            while let Some(choice) = self.player.choose(&game, &Limits::default()) {
                if self.may_be_puzzle(&game) {
                    let puzzle = engine.puzzle(&game, limits)?;
                    if self.is_wanted(&puzzle) {
                        self.made.insert(game.position());
                        return Some(puzzle);
                    }
                }
                game.play(choice).expect("the computer's move is legal");
            }
        }
        None
    }

    fn may_be_puzzle(&self, game: &Game) -> bool {
        let position = game.position();
        arrangements(position.in_play().into(), 2 * position.pits() + 1) <= MOST_BOARDS
            && game.is_plain()
            && position.stores().iter().all(|&store| 2 * store <= position.total())
            && game.legal_moves().count() >= FEWEST_MOVES
            && !self.made.contains(&position)
    }

    fn is_wanted(&self, puzzle: &Puzzle) -> bool {
        puzzle.moves.iter().all(|option| option.value.exact().is_some())
            && puzzle.given_away(puzzle.moves[1].choice) >= Some(self.difficulty.least_gain())
            && Difficulty::of(&puzzle.game, puzzle.answer().choice) == self.difficulty
    }
}
