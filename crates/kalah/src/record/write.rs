//! Writing a record.

use std::fmt;

use super::{Ending, Note, Record, SIGNATURE, Variation};
use crate::{Game, Played, Seat, Side};

/// The blanks before the lines of a variation, for each one that it lies in.
const INDENT: usize = 4;

impl Record {
    /// The oldest version of the format that holds all of it.
    fn version(&self) -> u32 {
        let is_plain = self.variations.is_empty()
            && self.preface.is_empty()
            && self.notes.iter().all(|note| note.paragraphs.is_empty())
            && self.game.first_to_move() == Side::South;
        if is_plain { 1 } else { 2 }
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let game = &self.game;
        let rules = self.game.rules();
        let yes_or_no = |flag| if flag { "yes" } else { "no" };
        writeln!(f, "{SIGNATURE} {}", self.version())?;
        writeln!(f, "start {}", game.start())?;
        if game.first_to_move() != Side::South {
            writeln!(f, "to-move {}", game.first_to_move().name())?;
        }
        writeln!(f, "capture {}", rules.capture)?;
        writeln!(f, "pie {}", yes_or_no(rules.pie))?;
        if !rules.first_move_repeats {
            writeln!(f, "first-move-repeats no")?;
        }
        writeln!(f, "first {}", self.name(Seat::First))?;
        writeln!(f, "second {}", self.name(Seat::Second))?;
        write_comments(f, &self.preface, 0)?;
        writeln!(f)?;

        // A variation stands after the move that it replaces.
        for before in 0..=self.notes.len() {
            if let Some(played) = game.history().get(before) {
                write_move(f, played, &self.notes[before], 0)?;
            }
            for variation in self.variations(before) {
                write_variation(f, game.truncated(before), variation, 0)?;
            }
        }

        let ending = self.ending();
        write!(f, "\nend {}", ending.reason())?;
        match ending {
            Ending::Unfinished => writeln!(f),
            Ending::Finished => {
                writeln!(f, " {} {}", game.store(Side::South), game.store(Side::North))
            }
            Ending::Forfeit(loser, _) => writeln!(f, " {}", loser.name()),
        }
    }
}

fn write_move(
    f: &mut fmt::Formatter<'_>,
    played: &Played,
    note: &Note,
    indent: usize,
) -> fmt::Result {
    write!(f, "{:indent$}{} {}", "", played.side.name(), played.choice)?;
    if let Some(time) = note.time {
        write!(f, " {}.{:03}s", time.as_secs(), time.subsec_millis())?;
    }
    if note.random {
        write!(f, " random")?;
    }
    if let Some(comment) = &note.comment {
        write!(f, " # {comment}")?;
    }
    writeln!(f)?;
    write_comments(f, &note.paragraphs, indent)
}

fn write_comments(f: &mut fmt::Formatter<'_>, comments: &[String], indent: usize) -> fmt::Result {
    comments.iter().try_for_each(|comment| writeln!(f, "{:indent$}comment {comment}", ""))
}

/// Writes a variation that branches off where `game` stands.
fn write_variation(
    f: &mut fmt::Formatter<'_>,
    mut game: Game,
    variation: &Variation,
    indent: usize,
) -> fmt::Result {
    writeln!(f, "{:indent$}variation {}", "", game.history().len() + 1)?;
    let mut others: &[Variation] = &[];
    for step in variation.line() {
        let played = game.play(step.choice).expect("a variation is legal");
        write_move(f, &played, &step.note, indent + INDENT)?;
        for other in others {
            let before = game.truncated(game.history().len() - 1);
            write_variation(f, before, other, indent + INDENT)?;
        }
        others = step.next.get(1..).unwrap_or_default();
    }
    writeln!(f, "{:indent$}end variation", "")
}
