//! Going over a game to see where the seeds were lost.

mod account;
mod losses;
mod reason;

use std::cmp::Ordering;

pub use losses::{LossTable, Losses};
pub use reason::Reason;
pub(crate) use reason::{explanation, reasons};

use crate::{Engine, Game, Limits, Move, Note, Played, Record, Scope, Seat, Value};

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
    /// The play that the engine expects, with its own choice first.
    pub line: Vec<Move>,
    /// Why that is better, if it is. There may be no reason that is simple to name.
    pub reasons: Vec<Reason>,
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

/// A game, judged move by move. With the `serde` feature it serialises as the line of
/// `plansza kalah review --json`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Review {
    /// One for each move, in order; or for the last moves only, if the review was stopped.
    pub verdicts: Vec<Verdict>,
    /// How many of the game's first moves have no verdict.
    pub unreviewed: usize,
}

impl Review {
    /// The review of a game before any of its moves is judged.
    pub fn pending(game: &Game) -> Self {
        Self { verdicts: Vec::new(), unreviewed: game.history().len() }
    }

    /// Adds the verdict on the last move that has none, as [`Engine::review`] reports it.
    pub fn add_earlier(&mut self, verdict: Verdict) {
        self.verdicts.insert(0, verdict);
        self.unreviewed = self.unreviewed.saturating_sub(1);
    }

    /// The verdict on the move with this index in the game's history.
    pub fn verdict(&self, index: usize) -> Option<&Verdict> {
        self.verdicts.get(index.checked_sub(self.unreviewed)?)
    }

    /// The verdicts on the moves that the players of `record` chose themselves, each after its
    /// index in the game's history.
    fn chosen_moves<'a>(
        &'a self,
        record: &'a Record,
    ) -> impl Iterator<Item = (usize, &'a Verdict)> {
        let is_imposed = |index| record.notes().get(index).is_some_and(Note::is_imposed);
        (self.unreviewed..).zip(&self.verdicts).filter(move |&(index, _)| !is_imposed(index))
    }

    /// The mistakes of the players of `record`, the costliest first, each after its index in the
    /// game's history.
    pub fn worst_first<'a>(&'a self, record: &'a Record) -> Vec<(usize, &'a Verdict)> {
        let mut mistakes: Vec<_> =
            self.chosen_moves(record).filter(|(_, verdict)| verdict.better().is_some()).collect();
        mistakes.sort_by(|(_, one), (_, other)| other.given_away().total_cmp(&one.given_away()));
        mistakes
    }

    /// Whether every verdict on one player's moves is proven.
    pub fn is_exact(&self, seat: Seat) -> bool {
        self.verdicts.iter().filter(|verdict| verdict.played.seat == seat).all(Verdict::is_exact)
    }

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
        let moves = game.history().len();
        let each = limits.without_progress();
        let mut review = Review::pending(game);
        let mut game = game.clone();
        // The analysis of the position after the move that is judged, and whose value it is.
        let mut later = self.analyze(&game, Scope::BestMove, &each);
        let mut later_seat = game.seat_to_move();
        while let Some(played) = game.undo() {
            let share = review.verdicts.len() as f64 / moves as f64;
            limits.report(
                Some(share),
                format_args!("reviewing move {}, from the last back", review.unreviewed),
            );
            let analysis = self.analyze(&game, Scope::BestMove, &each);
            let Some(best) = analysis.best().filter(|_| !limits.is_stopped()) else { break };
            let mut verdict = Verdict {
                played,
                before: analysis.value,
                after: if later_seat == played.seat { later.value } else { -later.value },
                best: best.choice,
                line: best.line.clone(),
                reasons: Vec::new(),
            };
            if verdict.better().is_some() {
                let sequel = later.best().map_or(&[][..], |best| &best.line);
                verdict.reasons = reasons(&game, &best.line, &[&[played.choice], sequel].concat());
            }
            progress(&verdict);
            review.add_earlier(verdict);
            later = analysis;
            later_seat = played.seat;
        }
        review
    }
}
