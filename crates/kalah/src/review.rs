//! Going over a game to see where the seeds were lost.

use std::cmp::Ordering;

use crate::allowance::Allowance;
use crate::{Engine, Game, Limits, Move, Played, Scope, Seat, Value};

/// One move of a game, judged.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// The move.
    pub played: Played,
    /// The value of the game for the player who moved, before the move.
    pub before: Value,
    /// The value for the same player after it.
    pub after: Value,
    /// The engine's own choice.
    pub best: Move,
}

impl Verdict {
    /// Whether both values are proven.
    pub fn is_exact(&self) -> bool {
        self.before.exact().and(self.after.exact()).is_some()
    }

    /// The seeds that the move gave away. Each lowers the store difference by two, since it
    /// leaves one store and enters the other.
    pub fn given_away(&self) -> f32 {
        let drop = (self.before.estimate - self.after.estimate).max(0.0);
        if self.played.choice == self.best { 0.0 } else { drop / 2.0 }
    }

    /// A better move, if this one gave away what rounds to a seed or more.
    pub fn better(&self) -> Option<Move> {
        (self.given_away() >= 0.5).then_some(self.best)
    }
}

/// A game, judged move by move.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Review {
    /// One for each move, in order; or for the last moves only, if the review was stopped.
    pub verdicts: Vec<Verdict>,
}

impl Review {
    /// All that one player gave away.
    pub fn given_away(&self, seat: Seat) -> f32 {
        let theirs = self.verdicts.iter().filter(|verdict| verdict.played.seat == seat);
        theirs.map(Verdict::given_away).fold(0.0, |sum, seeds| sum + seeds)
    }

    /// The index of the last verdict whose move made a win a draw or a loss, or a draw a loss.
    /// There is none if the result never changed.
    pub fn deciding_move(&self) -> Option<usize> {
        let result = |value: Value| -> Ordering { (value.estimate.round() as i32).cmp(&0) };
        let decides = |verdict: &Verdict| {
            verdict.given_away() > 0.0 && result(verdict.after) < result(verdict.before)
        };
        self.verdicts.iter().rposition(decides)
    }
}

impl Engine {
    /// Judges every move of a game, giving each position `limits`.
    ///
    /// It works from the last move back, so that each proof builds on those after it, and shows
    /// `progress` each verdict as it is reached.
    pub fn review(
        &mut self,
        game: &Game,
        limits: &Limits,
        mut progress: impl FnMut(&Verdict),
    ) -> Review {
        let (mut game, mut verdicts) = (game.clone(), Vec::new());
        let mut later = (game.seat_to_move(), self.analyze(&game, Scope::BestMove, limits).value);
        while let Some(played) = game.undo() {
            let analysis = self.analyze(&game, Scope::BestMove, limits);
            let Some(best) = analysis.best().filter(|_| !Allowance::new(limits).is_stopped())
            else {
                break;
            };
            let after = if later.0 == played.seat { later.1 } else { -later.1 };
            let verdict = Verdict { played, before: analysis.value, after, best: best.choice };
            progress(&verdict);
            verdicts.push(verdict);
            later = (played.seat, analysis.value);
        }
        verdicts.reverse();
        Review { verdicts }
    }
}
