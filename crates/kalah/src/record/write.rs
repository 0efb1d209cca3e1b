//! Writing a record.

use std::fmt;

use super::{Ending, Record, SIGNATURE, VERSION};
use crate::{Seat, Side};

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let game = &self.game;
        let rules = self.game.rules();
        let yes_or_no = |flag| if flag { "yes" } else { "no" };
        writeln!(f, "{SIGNATURE} {VERSION}")?;
        writeln!(f, "start {}", game.start())?;
        writeln!(f, "capture {}", rules.capture)?;
        writeln!(f, "pie {}", yes_or_no(rules.pie))?;
        if !rules.first_move_repeats {
            writeln!(f, "first-move-repeats no")?;
        }
        writeln!(f, "first {}", self.name(Seat::First))?;
        writeln!(f, "second {}\n", self.name(Seat::Second))?;

        for (played, note) in game.history().iter().zip(&self.notes) {
            write!(f, "{} {}", played.side.name(), played.choice)?;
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
