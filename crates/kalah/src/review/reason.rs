//! Why one move is better than another, in the words of the game.
//!
//! Both moves come with the best play after them. Each line is summed up by what happens in its
//! first three turns and at its end, and the largest differences are the reasons.

use std::cmp::Reverse;

use crate::narration::seeds;
use crate::{Game, Hole, Move, Played, Sowing, Turn};

/// More reasons than this would hide the one that matters.
const MOST_REASONS: usize = 2;
/// In ranking the reasons, an extra turn counts for this many captured seeds.
const SEEDS_AN_EXTRA_TURN: u16 = 2;

/// A way in which a move falls short of a better one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// The better turn captures this many seeds.
    MissedCapture(u16),
    /// The opponent's answer captures this many seeds.
    AllowedCapture(u16),
    /// The better move leads to a capture of this many seeds in the player's next turn.
    MissedThreat(u16),
    /// The better turn has more moves.
    MissedExtraTurn,
    /// The opponent's answer has more moves.
    AllowedExtraTurn,
    /// The move sows this many more seeds into the other row.
    SeedsSownAcross(u16),
    /// After the better move, the player sweeps up this many more seeds at the end.
    SeedsHeldBack(u16),
    /// The other side was the better one to have.
    MissedSwap,
    /// The player's own side was the better one to have.
    NeedlessSwap,
}

impl Reason {
    /// The word for it in JSON, such as `missed-capture`.
    pub fn name(self) -> &'static str {
        match self {
            Self::MissedCapture(_) => "missed-capture",
            Self::AllowedCapture(_) => "allowed-capture",
            Self::MissedThreat(_) => "missed-threat",
            Self::MissedExtraTurn => "missed-extra-turn",
            Self::AllowedExtraTurn => "allowed-extra-turn",
            Self::SeedsSownAcross(_) => "seeds-sown-across",
            Self::SeedsHeldBack(_) => "seeds-held-back",
            Self::MissedSwap => "missed-swap",
            Self::NeedlessSwap => "needless-swap",
        }
    }

    /// The reason as a sentence about the move that was `played`.
    fn sentence(self, played: &Played, better: Move) -> String {
        let other = !played.side;
        let better = better.name();
        match self {
            Self::MissedCapture(count) => {
                format!(
                    "It misses a capture of {}, in the turn that {better} starts.",
                    seeds(count)
                )
            }
            Self::AllowedCapture(count) => format!("It lets {other} capture {}.", seeds(count)),
            Self::MissedThreat(count) => {
                format!("It misses {better}, which sets up a capture of {}.", seeds(count))
            }
            Self::MissedExtraTurn => format!("It misses an extra turn that {better} leads to."),
            Self::AllowedExtraTurn => format!("It leaves {other} an extra turn."),
            Self::SeedsSownAcross(count) => {
                format!("It sows {} into {other}'s row that {better} holds back.", seeds(count))
            }
            Self::SeedsHeldBack(count) => {
                format!("With {better}, seeds are held back: {count} more are swept up at the end.")
            }
            Self::MissedSwap => format!("{other}'s side was the better one to have."),
            Self::NeedlessSwap => "It gives up the better side.".to_owned(),
        }
    }
}

/// The reasons in whole sentences.
pub(crate) fn explanation(reasons: &[Reason], played: &Played, better: Move) -> String {
    if reasons.is_empty() {
        return "No capture or extra turn hangs on it at once; the loss comes later.".to_owned();
    }
    let sentences: Vec<String> = reasons.iter().map(|one| one.sentence(played, better)).collect();
    sentences.join(" ")
}

/// What one turn of a line does.
#[derive(Clone, Copy, Default)]
struct TurnSummary {
    captured: u16,
    extra_turns: u16,
    sown_across: u16,
}

impl TurnSummary {
    fn of(turn: &[Played]) -> Self {
        let mut summary = Self::default();
        for sowing in turn.iter().filter_map(|played| played.sowing) {
            let across = sowing.holes().filter(|hole| matches!(hole, Hole::Other(_)));
            summary.sown_across += across.count() as u16;
            summary.captured += sowing.captured.map_or(0, |captured| captured.seeds);
            summary.extra_turns += u16::from(sowing.turn == Turn::Again);
        }
        summary
    }
}

/// What a line does, as the player who starts it sees that.
struct LineSummary {
    own: TurnSummary,
    answer: TurnSummary,
    next_own: TurnSummary,
    /// What the player sweeps up, if the line reaches the end.
    swept: Option<u16>,
}

impl LineSummary {
    fn of(game: &Game, line: &[Move]) -> Self {
        let seat = game.seat_to_move();
        let mut game = game.clone();
        let played: Vec<Played> = line.iter().map_while(|&choice| game.play(choice).ok()).collect();
        let swept = played.last().and_then(|last| match last.sowing {
            Some(Sowing { turn: Turn::Over, swept, .. }) => {
                Some(swept[usize::from(last.seat != seat)])
            }
            _ => None,
        });
        let mut turns = played.chunk_by(|one, next| one.seat == next.seat).map(TurnSummary::of);
        let [own, answer, next_own] = std::array::from_fn(|_| turns.next().unwrap_or_default());
        Self { own, answer, next_own, swept }
    }
}

/// Why the line `better` beats the line `worse` from `game`, the weightiest reason first.
pub(crate) fn reasons(game: &Game, better: &[Move], worse: &[Move]) -> Vec<Reason> {
    if better.first() == Some(&Move::Swap) {
        return vec![Reason::MissedSwap];
    } else if worse.first() == Some(&Move::Swap) {
        return vec![Reason::NeedlessSwap];
    }
    let better = LineSummary::of(game, better);
    let worse = LineSummary::of(game, worse);

    // Each reason weighs as many seeds as the lines differ by in that respect. A capture that is
    // only put off by a turn is not missed.
    let both_turns = |line: &LineSummary| line.own.captured + line.next_own.captured;
    let more_captured = both_turns(&better).saturating_sub(both_turns(&worse));
    let missed = better.own.captured.saturating_sub(worse.own.captured).min(more_captured);
    let allowed = worse.answer.captured.saturating_sub(better.answer.captured);
    let missed_turns = better.own.extra_turns.saturating_sub(worse.own.extra_turns);
    let allowed_turns = worse.answer.extra_turns.saturating_sub(better.answer.extra_turns);
    let across = worse.own.sown_across.saturating_sub(better.own.sown_across);
    let held = better.swept.zip(worse.swept).map_or(0, |(more, less)| more.saturating_sub(less));
    let mut weighed = vec![
        (Reason::MissedCapture(better.own.captured), missed),
        (Reason::AllowedCapture(worse.answer.captured), allowed),
        (Reason::MissedExtraTurn, missed_turns * SEEDS_AN_EXTRA_TURN),
        (Reason::AllowedExtraTurn, allowed_turns * SEEDS_AN_EXTRA_TURN),
        (Reason::MissedThreat(better.next_own.captured), more_captured - missed),
        // These seeds may yet come back, or lie many turns ahead, so they count for less.
        (Reason::SeedsSownAcross(across), across.div_ceil(2)),
        (Reason::SeedsHeldBack(held), held / 3),
    ];
    weighed.retain(|&(_, weight)| weight > 0);
    weighed.sort_by_key(|&(_, weight)| Reverse(weight));
    weighed.into_iter().take(MOST_REASONS).map(|(reason, _)| reason).collect()
}
