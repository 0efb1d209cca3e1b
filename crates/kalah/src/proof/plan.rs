//! Which questions a proof still needs.
//!
//! The plan closes in on the value with one target after another, as the engine does. For each it
//! walks down from the game, through the positions that have been split, to those that are open:
//!
//! ```text
//!               game ≥ +8?  expected: yes
//!              ╱         ╲
//!        split            open, but needed only if the first move fails
//!       ╱  │  ╲
//! settled open open       expected: no, so every move is needed
//! ```
//!
//! It is plain state. It holds only what answers have proven, so their order cannot make it wrong.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::time::Duration;

use super::question::{Answer, Fact, Question};
use crate::analysis::{Bounds, Successor};
use crate::board::{SearchBoard, Wide};
use crate::evaluation::{Network, SEED};
use crate::{Analysis, Game, Move, MoveValue, Pit, Position, Scope, Value};

/// The open questions of a proof, for any number of engines to answer.
///
/// ```
/// use plansza_kalah::{Engine, Game, Limits, Position, ProofPlan, Rules, Scope};
///
/// let game = Game::new(Position::start(4, 3)?, Rules::default());
/// let mut engine = Engine::default();
/// let mut plan = engine.plan(&game, Scope::BestMove);
/// while let Some(question) = plan.open_questions().first() {
///     let answer = engine.answer(question, &Limits::nodes(1000));
///     plan.accept(&answer)?;
/// }
/// assert_eq!(plan.analysis().value.exact(), Some(6));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct ProofPlan {
    game: Game,
    scope: Scope,
    /// Each move with a guess at its value, the likeliest first.
    guesses: Vec<(Move, i32)>,
    bounds: HashMap<Position, Bounds>,
    /// The moves of the questions that are too large, and that still matter.
    splits: HashMap<Question, Vec<Pit>>,
    /// The most useful first.
    open: Vec<Question>,
    answers: u64,
    nodes: u64,
    time: Duration,
}

/// An answer that cannot belong to the proof.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WrongAnswer {
    /// It is about another width of board, or another capture rule.
    #[error("the answer is about another game")]
    OtherGame,
    /// It contradicts what is proven of this board, so one of the two is faulty.
    #[error("the answer contradicts an earlier one about {0}")]
    Contradiction(Position),
}

/// A question, and the answer that it has if the guesses are right.
#[derive(Clone, Copy)]
pub(crate) struct Expected {
    pub question: Question,
    pub succeeds: bool,
}

/// Whether the mover of a game reaches a final store difference.
struct Claim {
    game: Game,
    target: i32,
    /// Whether it holds if the guesses are right.
    is_expected: bool,
}

impl Claim {
    /// What has to be settled about the game after a move.
    fn after(&self, choice: Move) -> Self {
        let next = Successor::of(&self.game, choice);
        if next.moves_again() {
            Self { game: next.game, ..*self }
        } else {
            Self { game: next.game, target: 1 - self.target, is_expected: !self.is_expected }
        }
    }

    fn is_settled_by(&self, value: Value) -> bool {
        self.target <= value.lower || value.upper < self.target
    }

    /// For a plain game that is not settled.
    fn question(&self) -> Question {
        let board = self.game.position().without_stores();
        let need = Value::need(&self.game.position(), self.target);
        Question { board, need, capture: self.game.rules().capture }
    }
}

/// What a walk down from one claim has met.
#[derive(Default)]
struct Walk {
    /// Each question, with how many moves must turn out otherwise than expected for it to matter.
    open: Vec<(Expected, usize)>,
    seen: HashSet<Question>,
}

impl ProofPlan {
    /// `guesses` has every legal move of `game`.
    pub(crate) fn new(game: &Game, scope: Scope, guesses: Vec<(Move, i32)>) -> Self {
        let mut plan = Self {
            game: game.shortened(),
            scope,
            guesses,
            bounds: HashMap::new(),
            splits: HashMap::new(),
            open: Vec::new(),
            answers: 0,
            nodes: 0,
            time: Duration::ZERO,
        };
        plan.advance();
        plan
    }

    /// The questions that matter now, the most useful first; none once the proof is complete.
    ///
    /// Those further on may turn out not to be needed, and are there to keep many engines busy. A
    /// question stays here until an answer settles it, splits it, or makes it needless.
    pub fn open_questions(&self) -> &[Question] {
        &self.open
    }

    /// Whether work on a question is still of use.
    pub fn matters(&self, question: &Question) -> bool {
        self.open.contains(question)
    }

    /// Takes in an answer. It may come late, twice, or to a question that no longer matters.
    ///
    /// # Errors
    /// If it cannot belong to this proof. The plan is then unchanged.
    pub fn accept(&mut self, answer: &Answer) -> Result<(), WrongAnswer> {
        let mut proven = HashMap::new();
        for fact in &answer.facts {
            let (Fact::Bounds(board, _) | Fact::Split(Question { board, .. }, _)) = fact;
            if board.pits() != self.game.start().pits()
                || answer.capture != self.game.rules().capture
            {
                return Err(WrongAnswer::OtherGame);
            }
            if let Fact::Bounds(_, bounds) = fact {
                let known = proven.entry(*board).or_insert_with(|| self.bounds_of(board));
                *known = known.and(*bounds).ok_or(WrongAnswer::Contradiction(*board))?;
            }
        }
        self.bounds.extend(proven);
        for fact in &answer.facts {
            if let Fact::Split(question, moves) = fact {
                self.splits.entry(*question).or_insert_with(|| moves.clone());
            }
        }
        self.answers += 1;
        self.nodes = self.nodes.saturating_add(answer.nodes);
        self.time = self.time.saturating_add(answer.time);
        self.advance();
        Ok(())
    }

    /// How many answers it has taken in.
    pub fn answers(&self) -> u64 {
        self.answers
    }

    /// What is proven so far. Its nodes and time are those of all the answers, and a line goes only
    /// as far as they show it to be perfect.
    pub fn analysis(&self) -> Analysis {
        let mut analysis = Analysis::of(Value::at_a_glance(&self.game), self.scope);
        for (choice, guess) in self.surest_first() {
            let mut value = self.value_of_move(&self.game, choice);
            value.guess(guess * SEED);
            analysis.moves.push(MoveValue { choice, value, line: self.line(choice, value) });
        }
        analysis.summarise();
        analysis.nodes = self.nodes;
        analysis.time = self.time;
        analysis
    }

    pub(crate) fn game(&self) -> &Game {
        &self.game
    }

    pub(crate) fn guesses(&self) -> &[(Move, i32)] {
        &self.guesses
    }

    pub(crate) fn proven_boards(&self) -> impl Iterator<Item = (&Position, &Bounds)> {
        self.bounds.iter()
    }

    /// The questions that finish the proof, if the guesses are right.
    pub(crate) fn expected_questions(&self) -> Vec<Expected> {
        let mut walk = Walk::default();
        for (game, guess) in self.games_to_prove() {
            let Value { lower, upper, .. } = self.value(&game);
            let guess = guess.clamp(lower, upper);
            for target in [guess, guess + 1] {
                let claim = Claim { game: game.clone(), target, is_expected: target == guess };
                self.gather(&claim, 0, &mut walk);
            }
        }
        walk.open.into_iter().filter(|&(_, doubt)| doubt == 0).map(|(open, _)| open).collect()
    }

    /// Draws the conclusions from the answers, and lists the questions of the first open claim.
    fn advance(&mut self) {
        let mut walk = Walk::default();
        while let Some(claim) = self.next_claim() {
            self.conclude(&claim, &mut HashSet::new());
            self.gather(&claim, 0, &mut walk);
            if !walk.open.is_empty() {
                break;
            }
        }
        self.splits.retain(|question, _| walk.seen.contains(question));
        walk.open.sort_by_key(|&(_, doubt)| doubt);
        self.open = walk.open.into_iter().map(|(open, _)| open.question).collect();
    }

    /// The game, and if the scope asks for it the game after each move, with guesses at their values.
    fn games_to_prove(&self) -> Vec<(Game, i32)> {
        let best_guess = self.guesses.first().map_or(0, |&(_, guess)| guess);
        let mut games = vec![(self.game.clone(), best_guess)];
        if self.scope == Scope::EveryMove {
            for &(choice, guess) in &self.guesses {
                let next = Successor::of(&self.game, choice);
                games.push((next.game, next.sign * guess));
            }
        }
        games
    }

    /// Bounds far from the guess come first, since they are cheap and are something to show. Then
    /// each claim moves one bound toward the value.
    fn next_claim(&self) -> Option<Claim> {
        self.games_to_prove().into_iter().find_map(|(game, guess)| {
            let value = self.value(&game);
            let far = i32::from(game.position().in_play()) / 2;
            let near = guess.max(value.lower + 1).min(value.upper);
            let claim = |target| Claim {
                game: game.clone(),
                target,
                is_expected: target <= guess.max(value.lower),
            };
            [guess - far, guess + far, near]
                .map(claim)
                .into_iter()
                .find(|one| !one.is_settled_by(value))
        })
    }

    /// Gives each split position below a claim the bounds that follow from those of its moves.
    fn conclude(&mut self, claim: &Claim, done: &mut HashSet<Question>) {
        if claim.is_settled_by(self.value(&claim.game)) {
            return;
        }
        let is_stored = self.is_stored(&claim.game);
        if is_stored && !done.insert(claim.question()) {
            return;
        }
        let Some(moves) = self.moves(claim) else { return };
        for &choice in &moves {
            self.conclude(&claim.after(choice), done);
        }
        if is_stored {
            let board = claim.question().board;
            let from_moves = self.best_of_moves(&claim.game).collected(&claim.game.position());
            let known = self.bounds_of(&board);
            self.bounds.insert(board, known.and(from_moves).unwrap_or(from_moves));
        }
    }

    /// Lists the open questions below a claim.
    fn gather(&self, claim: &Claim, doubt: usize, walk: &mut Walk) {
        if claim.is_settled_by(self.value(&claim.game)) {
            return;
        }
        if self.is_stored(&claim.game) && !walk.seen.insert(claim.question()) {
            return;
        }
        let Some(moves) = self.moves(claim) else {
            let open = Expected { question: claim.question(), succeeds: claim.is_expected };
            return walk.open.push((open, doubt));
        };

        // Where the mover should succeed, a move is needed only if all before it fail.
        let unsettled = (moves.into_iter().map(|choice| claim.after(choice)))
            .filter(|later| !later.is_settled_by(self.value(&later.game)));
        for (earlier, later) in unsettled.enumerate() {
            self.gather(&later, if claim.is_expected { doubt + earlier } else { doubt }, walk);
        }
    }

    /// Whether a game has bounds of its own. The others are the plan's game, whose best move is
    /// wanted, and those before a swap; their values are worked out from their moves.
    fn is_stored(&self, game: &Game) -> bool {
        game.is_plain() && *game != self.game
    }

    /// The moves of a claim that is not asked whole, the likeliest first.
    fn moves(&self, claim: &Claim) -> Option<Vec<Move>> {
        let game = &claim.game;
        if self.is_stored(game) {
            return Some(
                self.splits.get(&claim.question())?.iter().map(|&pit| pit.into()).collect(),
            );
        } else if *game == self.game {
            return Some(self.surest_first().into_iter().map(|(choice, _)| choice).collect());
        }
        let network = Network::shipped(game.start().pits(), game.rules().capture);
        let mut moves: Vec<Move> = game.legal_moves().collect();
        moves.sort_by_cached_key(|&choice| {
            let next = Successor::of(game, choice);
            let position = next.game.position();
            let margin = network.margin(&SearchBoard::<Wide>::new(&position));
            Reverse(next.sign * (position.lead() * SEED + margin))
        });
        Some(moves)
    }

    /// The guesses, with the move that is proven to reach most in front.
    fn surest_first(&self) -> Vec<(Move, i32)> {
        let mut guesses = self.guesses.clone();
        let lower = |choice| self.value_of_move(&self.game, choice).lower;
        let proven = self.value(&self.game).lower;
        let is_by_proof = self.answers > 0;
        let surest = guesses.iter().position(|&(choice, _)| is_by_proof && lower(choice) == proven);
        if let Some(surest) = surest {
            guesses[..=surest].rotate_right(1);
        }
        if self.scope == Scope::EveryMove && self.open.is_empty() && is_by_proof {
            guesses.sort_by_key(|&(choice, _)| Reverse(lower(choice)));
        }
        guesses
    }

    fn bounds_of(&self, board: &Position) -> Bounds {
        self.bounds.get(board).copied().unwrap_or(Bounds::of(board))
    }

    /// What is proven of a game.
    fn value(&self, game: &Game) -> Value {
        if *game == self.game && !game.is_over() {
            return self.best_of_moves(game);
        }
        Value::from_plain_games(game, &|game| self.bounds_of(&game.position().without_stores()))
    }

    fn value_of_move(&self, game: &Game, choice: Move) -> Value {
        let next = Successor::of(game, choice);
        self.value(&next.game).times(next.sign)
    }

    fn best_of_moves(&self, game: &Game) -> Value {
        Value::best_of(game.legal_moves().map(|choice| self.value_of_move(game, choice)))
    }

    /// A move, and after it those that are proven to keep its exact `value`.
    fn line(&self, first: Move, value: Value) -> Vec<Move> {
        let mut line = vec![first];
        let Some(mut value) = value.exact() else { return line };
        let mut next = Successor::of(&self.game, first);
        loop {
            value *= next.sign;
            let keeps = |&choice: &Move| self.value_of_move(&next.game, choice).lower >= value;
            let Some(choice) = next.game.legal_moves().find(keeps) else { return line };
            line.push(choice);
            next = Successor::of(&next.game, choice);
        }
    }
}
