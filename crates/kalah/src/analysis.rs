//! What a search found.

use std::fmt;
use std::time::Duration;

use crate::evaluation::SEED;
use crate::{Game, Move, Position, Side};

/// How much a search is asked to find out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scope {
    /// A move to play: a best one, and of those proven equal, the hardest to answer.
    Play,
    /// The value, a best move and its line.
    BestMove,
    /// The value and line of every move.
    EveryMove,
}

/// The final store difference for the player to move: what is proven of it, and a best guess.
///
/// It displays as `+8` when exact and as `~+7.5` when not.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Value {
    /// The best guess, in seeds. It lies within the bounds.
    pub estimate: f32,
    /// The player can make sure of at least this.
    pub lower: i32,
    /// The opponent can hold them to at most this.
    pub upper: i32,
}

impl Value {
    /// The value, if it is proven.
    pub fn exact(self) -> Option<i32> {
        (self.lower == self.upper).then_some(self.lower)
    }

    /// What is proven, in words: `exact`, or `proven -2 to +6`.
    pub fn certainty(self) -> String {
        match self.exact() {
            Some(_) => "exact".to_owned(),
            None => format!("proven {:+} to {:+}", self.lower, self.upper),
        }
    }

    /// What it means for `side`, whose value it is, if it is proven: `perfect play draws`.
    pub fn outlook(self, side: Side) -> Option<String> {
        self.exact().map(|lead| match lead {
            0 => "perfect play draws".to_owned(),
            1.. => format!("{side} wins by {lead} with perfect play"),
            _ => format!("{side} loses by {} against perfect play", -lead),
        })
    }

    /// What the stores alone say.
    pub(crate) fn at_a_glance(game: &Game) -> Self {
        let position = game.position();
        let lead = position.lead();
        let in_play = i32::from(position.in_play());
        // A swap would hand the lead to the other player.
        let other = if game.swap_is_ahead() && !game.is_over() { -lead } else { lead };
        let lower = lead.min(other) - in_play;
        let upper = lead.max(other) + in_play;
        Self { estimate: lead as f32, lower, upper }
    }

    /// The value of a game, from what is known of the seeds that the mover `collects` in plain ones.
    pub(crate) fn from_plain_games(game: &Game, collects: &dyn Fn(&Game) -> Bounds) -> Self {
        let mut value = Self::at_a_glance(game);
        if game.is_over() {
            value
        } else if game.is_plain() {
            // Each seed that the mover collects adds two to the least possible difference.
            let Bounds { lower, upper } = collects(game);
            value.narrow(value.lower + 2 * lower as i32, value.lower + 2 * upper as i32);
            value
        } else {
            Self::best_of(game.legal_moves().map(|choice| {
                let next = Successor::of(game, choice);
                Self::from_plain_games(&next.game, collects).times(next.sign)
            }))
        }
    }

    /// The value of a choice among one or more.
    pub(crate) fn best_of(values: impl Iterator<Item = Self>) -> Self {
        let better = |one: Self, other: Self| Self {
            estimate: one.estimate.max(other.estimate),
            lower: one.lower.max(other.lower),
            upper: one.upper.max(other.upper),
        };
        values.reduce(better).expect("there is a move")
    }

    /// The seeds in play that the mover needs, to reach a `target` that is still open.
    pub(crate) fn need(position: &Position, target: i32) -> u32 {
        let least = position.lead() - i32::from(position.in_play());
        (target - least + 1) as u32 / 2
    }

    /// What this value of a plain game says of the seeds that the mover collects.
    pub(crate) fn collected(self, position: &Position) -> Bounds {
        Bounds { lower: Self::need(position, self.lower), upper: Self::need(position, self.upper) }
    }

    /// This value for the same player if `sign` is 1, and for the other if it is -1.
    pub(crate) fn times(self, sign: i32) -> Self {
        if sign < 0 { -self } else { self }
    }

    /// Takes a new estimate, as far as the bounds allow.
    pub(crate) fn guess(&mut self, sixteenths: i32) {
        self.estimate = sixteenths as f32 / SEED as f32;
        self.narrow(self.lower, self.upper);
    }

    /// Takes new bounds, and brings the estimate within them.
    pub(crate) fn narrow(&mut self, lower: i32, upper: i32) {
        *self = Self { estimate: self.estimate.clamp(lower as f32, upper as f32), lower, upper };
    }
}

impl std::ops::Neg for Value {
    type Output = Self;

    /// The value for the other player.
    fn neg(self) -> Self {
        Self { estimate: 0.0 - self.estimate, lower: -self.upper, upper: -self.lower }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self.exact() {
            Some(0) => "0".to_owned(),
            Some(value) => format!("{value:+}"),
            None => format!("~{:+.1}", self.estimate),
        })
    }
}

/// What is proven of the seeds that the mover collects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub lower: u32,
    pub upper: u32,
}

impl Bounds {
    /// What is true of any board.
    pub fn of(board: &Position) -> Self {
        Self { lower: 0, upper: board.in_play().into() }
    }

    /// What both say together, unless they contradict each other.
    pub fn and(self, other: Self) -> Option<Self> {
        let both = Self { lower: self.lower.max(other.lower), upper: self.upper.min(other.upper) };
        (both.lower <= both.upper).then_some(both)
    }
}

/// The game after a move.
pub(crate) struct Successor {
    pub game: Game,
    /// 1 if the same player moves again, and -1 if the other does.
    pub sign: i32,
}

impl Successor {
    pub fn of(game: &Game, choice: Move) -> Self {
        let next = game.after(choice);
        let sign = if next.seat_to_move() == game.seat_to_move() { 1 } else { -1 };
        // Most of the history no longer matters, and it is slow to copy.
        Self { game: next.shortened(), sign }
    }

    pub fn moves_again(&self) -> bool {
        self.sign == 1
    }
}

/// What one move is worth.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MoveValue {
    /// The move.
    pub choice: Move,
    /// Its value for the player who makes it.
    pub value: Value,
    /// The play that is expected, this move first. If the value is exact and the line ends the
    /// game, it is perfect play.
    pub line: Vec<Move>,
}

/// What a search has found so far, or in the end. With the `serde` feature it serialises as the
/// line of `plansza kalah solve --json`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Analysis {
    /// The value of the game for the player to move.
    pub value: Value,
    /// Every legal move, the best first. Unless the scope was
    /// [`EveryMove`](crate::Scope::EveryMove), the estimates of the others may be too high.
    pub moves: Vec<MoveValue>,
    /// How many moves ahead the estimates look.
    pub depth: u32,
    /// The positions whose moves were made.
    pub nodes: u64,
    /// The time taken, building tables included.
    pub time: Duration,
    /// The most seeds in play for which the endgame table has the answer, if there is a table.
    pub table_seeds: Option<u32>,
    /// What the search was asked to find out.
    pub scope: Scope,
}

impl Analysis {
    /// The best move; none if the game is over.
    pub fn best(&self) -> Option<&MoveValue> {
        self.moves.first()
    }

    /// Whether all that the [`Self::scope`] asks for is proven.
    pub fn is_proven(&self) -> bool {
        self.value.exact().is_some()
            && (self.scope != Scope::EveryMove || self.exact_moves() == self.moves.len())
    }

    /// The speed of the search.
    pub fn nodes_per_second(&self) -> u64 {
        const SHORTEST_SECONDS: f64 = 1e-6;
        (self.nodes as f64 / self.time.as_secs_f64().max(SHORTEST_SECONDS)) as u64
    }

    /// How many moves have a proven value.
    pub(crate) fn exact_moves(&self) -> usize {
        self.moves.iter().filter(|option| option.value.exact().is_some()).count()
    }

    /// An analysis that knows nothing but `value` yet.
    pub(crate) fn of(value: Value, scope: Scope) -> Self {
        Self {
            value,
            scope,
            moves: Vec::new(),
            depth: 0,
            nodes: 0,
            time: Duration::ZERO,
            table_seeds: None,
        }
    }

    /// Works out the value of the game from those of its moves.
    pub(crate) fn summarise(&mut self) {
        if let Some(best) = self.moves.first() {
            let values = || self.moves.iter().map(|option| option.value);
            let lower = values().map(|value| value.lower).fold(i32::MIN, i32::max);
            let upper = values().map(|value| value.upper).fold(i32::MIN, i32::max);
            self.value = best.value;
            self.value.narrow(lower, upper);
        }
    }
}
