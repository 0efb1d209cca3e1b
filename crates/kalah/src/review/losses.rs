//! What each player gave away, in one game or in many.

use crate::{Record, Review, Seat, Verdict};

/// The seeds that one player's own moves gave away. Moves that were made for them, in an imposed
/// opening or when their time ran out, do not count.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Losses {
    /// The player.
    pub name: String,
    /// Their games.
    pub games: usize,
    /// Their moves.
    pub moves: usize,
    /// How many of those gave away what rounds to a seed or more.
    pub mistakes: usize,
    /// The seeds given away in all.
    pub given_away: f32,
    /// The most that one move gave away.
    pub worst: f32,
    /// Whether any of that rests on an estimate.
    pub is_estimate: bool,
}

impl Losses {
    /// The losses of one seat in a game.
    pub fn of(record: &Record, review: &Review, seat: Seat) -> Self {
        let name = match record.name(seat) {
            "" => format!("the {} player", seat.name()),
            name => name.to_owned(),
        };
        let mut losses = Self { name, games: 1, ..Self::default() };
        for (_, verdict) in review.chosen_moves(record) {
            if verdict.played.seat == seat {
                losses.count(verdict);
            }
        }
        losses
    }

    fn count(&mut self, verdict: &Verdict) {
        self.moves += 1;
        self.mistakes += usize::from(verdict.better().is_some());
        self.given_away += verdict.given_away();
        self.worst = self.worst.max(verdict.given_away());
        self.is_estimate |= !verdict.is_exact();
    }

    /// The seeds given away by the average move.
    pub fn a_move(&self) -> f32 {
        self.given_away / self.moves.max(1) as f32
    }
}

/// The [`Losses`] of every player of many games, who are told apart by their names.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LossTable(Vec<Losses>);

impl LossTable {
    /// Counts a game.
    pub fn add(&mut self, record: &Record, review: &Review) {
        for seat in Seat::BOTH {
            let more = Losses::of(record, review, seat);
            let Some(sum) = self.0.iter_mut().find(|known| known.name == more.name) else {
                self.0.push(more);
                continue;
            };
            sum.games += 1;
            sum.moves += more.moves;
            sum.mistakes += more.mistakes;
            sum.given_away += more.given_away;
            sum.worst = sum.worst.max(more.worst);
            sum.is_estimate |= more.is_estimate;
        }
        // Who made no move comes last.
        let order = |losses: &Losses| if losses.moves == 0 { f32::MAX } else { losses.a_move() };
        self.0.sort_by(|one, other| order(one).total_cmp(&order(other)));
    }

    /// The players, the most accurate first.
    pub fn players(&self) -> &[Losses] {
        &self.0
    }
}
