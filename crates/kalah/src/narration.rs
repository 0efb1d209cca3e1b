//! Moves, lines of play and results in words.

use std::fmt;

use crate::{Ending, Fault, Game, Move, Played, Record, Seat, Turn};

/// A number of seeds: `1 seed`, `4 seeds`.
pub(crate) fn seeds(count: u16) -> String {
    if count == 1 { "1 seed".to_owned() } else { format!("{count} seeds") }
}

/// An amount that may be an estimate: `3 seeds`, `~2.5 seeds`.
pub(crate) fn amount_of_seeds(amount: f32, is_exact: bool) -> String {
    if is_exact { seeds(amount as u16) } else { format!("~{amount:.1} seeds") }
}

impl Move {
    /// The move as a noun: `pit 3` or `swap`.
    pub fn name(self) -> String {
        self.pit().map_or("swap".to_owned(), |pit| format!("pit {pit}"))
    }
}

impl fmt::Display for Played {
    /// Says in whole sentences what the move did.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = self.side;
        let Some(sowing) = self.sowing else {
            return write!(
                f,
                "{side} swaps: the players exchange sides, and the new {side} moves."
            );
        };
        write!(f, "{side} sows {} from pit {}", seeds(sowing.seeds), sowing.pit)?;
        if let Some(captured) = sowing.captured {
            match captured.seeds - 1 {
                0 => write!(f, " and captures the last one, alone in pit {}", captured.pit),
                facing => write!(
                    f,
                    " and captures {}: the last one and {facing} from {}'s pit {}",
                    captured.seeds, !side, captured.facing
                ),
            }?;
        }
        f.write_str(match sowing.turn {
            Turn::Again => " and earns an extra turn.",
            Turn::Passes => ".",
            Turn::Over => ". A row is empty, so the game ends.",
        })?;
        let sweeps = [side, !side].into_iter().zip(sowing.swept).filter(|&(_, swept)| swept > 0);
        for (owner, swept) in sweeps {
            write!(f, " {owner} sweeps up the last {}.", seeds(swept))?;
        }
        Ok(())
    }
}

impl Played {
    /// What is notable about the move: any of `capture`, `extra turn` and `game over`.
    pub fn events(&self) -> Vec<&'static str> {
        let Some(sowing) = self.sowing else { return Vec::new() };
        let turn = match sowing.turn {
            Turn::Again => Some("extra turn"),
            Turn::Over => Some("game over"),
            Turn::Passes => None,
        };
        sowing.captured.map(|_| "capture").into_iter().chain(turn).collect()
    }
}

impl Game {
    /// A line of play from here as its turns, each a player's moves in a row: `3-6`, `2`, `1-5-4`.
    /// It ends before a move that is not legal.
    pub fn turns(&self, line: &[Move]) -> Vec<String> {
        let mut game = self.clone();
        let played: Vec<_> = line.iter().map_while(|&choice| game.play(choice).ok()).collect();
        let turn = |turn: &[Played]| {
            turn.iter().map(|played| played.choice.to_string()).collect::<Vec<_>>().join("-")
        };
        played.chunk_by(|a, b| a.seat == b.seat).map(turn).collect()
    }
}

impl Record {
    /// A player's side at the end, and their name: `South (Ada)`.
    pub(crate) fn title(&self, seat: Seat) -> String {
        let side = self.game().side_of(seat);
        match self.name(seat) {
            "" => format!("{side}"),
            name => format!("{side} ({name})"),
        }
    }

    /// Says in a sentence how the game ended, or where it stands.
    pub fn summary(&self) -> String {
        let game = self.game();
        let player = |side| self.title(game.seat_of(side));
        let [south, north] = game.stores();
        match (self.ending(), self.winner()) {
            (Ending::Unfinished, _) => {
                format!("The game is unfinished: South has {south} and North {north}.")
            }
            (Ending::Finished, Some(winner)) => {
                format!("{} wins, {} to {}.", player(winner), south.max(north), south.min(north))
            }
            (Ending::Finished, None) => format!("A draw, {south} to {north}."),
            (Ending::Forfeit(loser, fault), _) => {
                let cause = match fault {
                    Fault::Time => "ran out of time",
                    Fault::Disconnect => "disconnected",
                    Fault::IllegalMove => "made an illegal move",
                    Fault::Protocol => "broke the protocol",
                    Fault::Resignation => "resigned",
                };
                format!("{} wins: {} {cause}.", player(!loser), player(loser))
            }
        }
    }
}
