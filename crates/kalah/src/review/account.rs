//! A review in words. Every figure is seeds: those that a player ends with, or gives away.

use super::reason::explanation;
use crate::narration::amount_of_seeds;
use crate::{Ending, Losses, Note, Record, Review, Seat, Value, Verdict};

impl Value {
    /// The final stores that it stands for in a game of `total` seeds, its player's first:
    /// `28-20`, or `~28-20` for an estimate.
    pub fn score(self, total: u16) -> String {
        let own = ((f32::from(total) + self.estimate) / 2.0).round() as u16;
        let mark = if self.exact().is_some() { "" } else { "~" };
        format!("{mark}{own}-{}", total.saturating_sub(own))
    }
}

impl Verdict {
    /// What the move gave away: `3 seeds`, or `~2.5 seeds` by estimate.
    pub fn cost(&self) -> String {
        amount_of_seeds(self.given_away(), self.is_exact())
    }

    /// Why [`Self::better`] is better, in whole sentences.
    pub fn explanation(&self) -> Option<String> {
        self.better().map(|better| explanation(&self.reasons, &self.played, better))
    }
}

impl Review {
    /// The story of the game that `record` holds, in a few sentences.
    pub fn summary(&self, record: &Record) -> Vec<String> {
        let mut sentences = vec![record.summary()];
        for seat in Seat::BOTH {
            let losses = Losses::of(record, self, seat);
            sentences.push(format!(
                "{} gave away {} in {}, or {:.2} a move, with {}.",
                record.title(seat),
                amount_of_seeds(losses.given_away, !losses.is_estimate),
                counted(losses.moves, "move"),
                losses.a_move(),
                counted(losses.mistakes, "mistake"),
            ));
        }
        sentences.extend(self.turning_point(record));
        sentences
    }

    /// Where the result on the board came from.
    fn turning_point(&self, record: &Record) -> Option<String> {
        let game = record.game();
        let total = game.start().total();
        let last = self.verdicts.last()?;

        // Who stands to win at the end of the moves, whatever a forfeit then did.
        let (leader, value) = match last.after.estimate.round() {
            0.0 => (None, last.after),
            0.0.. => (Some(last.played.seat), last.after),
            _ => (Some(!last.played.seat), -last.after),
        };
        let is_finished = record.ending() == Ending::Finished;
        let mut story = match leader {
            _ if is_finished => String::new(),
            Some(seat) => format!("{} stood to win {}. ", record.title(seat), value.score(total)),
            None => "The game stood level. ".to_owned(),
        };

        // Name the move after which that never changed, or else the costliest of the loser's.
        if let Some(index) = self.deciding_move() {
            let Verdict { played, before, after, best, .. } = &self.verdicts[index];
            story += &format!(
                "{} at move {}: {}'s {} turned {} into {}; {} was better.",
                if is_finished { "The game was decided" } else { "It last turned" },
                self.unreviewed + index + 1,
                played.side,
                played.choice.name(),
                before.score(total),
                after.score(total),
                best.name(),
            );
            return Some(story);
        }
        let Some(leader) = leader else { return Some(story + "Neither side let the draw slip.") };
        story += &format!("{} was ahead throughout, and never let it slip.", record.title(leader));
        let mistakes = self.worst_first(record);
        if let Some((index, worst)) = mistakes.iter().find(|(_, one)| one.played.seat != leader) {
            let loser = record.title(!leader);
            story += &format!(" {loser} lost most at move {}: {}.", index + 1, worst.cost());
        }
        Some(story)
    }

    /// The record with each mistake explained in a comment, and its better line as a variation.
    pub fn annotate(&self, record: &Record) -> Record {
        let mut annotated = record.clone();
        for (index, verdict) in self.worst_first(record) {
            let why = verdict.explanation().unwrap_or_default();
            annotated.add_comment(index + 1, &format!("Gives away {}. {why}", verdict.cost()));
            let line = verdict.line.iter().map(|&choice| (choice, Note::default()));
            // A line is refused only if it is longer than a record keeps.
            let _ = annotated.add_variation(index, line);
        }
        annotated
    }
}

fn counted(count: usize, noun: &str) -> String {
    match count {
        0 => format!("no {noun}"),
        1 => format!("1 {noun}"),
        _ => format!("{count} {noun}s"),
    }
}
