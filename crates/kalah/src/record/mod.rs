//! The record of a game: who played what, how long it took, and how it ended.

mod file;
mod read;
mod write;

use std::time::Duration;

use plansza_host::printable;

pub use file::LoadError;
pub use read::RecordError;

use crate::{Game, IllegalMove, Move, Played, Seat, Side};

/// The first word of a record.
const SIGNATURE: &str = "kalah-record";
/// The newest version of the format.
const VERSION: u32 = 1;

/// A game with its players, times and ending.
///
/// `Display` writes the text form and `FromStr` reads it.
///
/// ```
/// use plansza_kalah::{Game, Note, Record};
///
/// let mut record = Record::new(Game::default(), ["Ada", "engine"]);
/// record.play("3".parse()?, Note::default().with_comment("the usual"))?;
/// assert_eq!(record.to_string().parse::<Record>()?, record);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    game: Game,
    names: [String; 2],
    /// One for each move of `game`.
    notes: Vec<Note>,
    forfeit: Option<LostByFault>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct LostByFault {
    loser: Seat,
    fault: Fault,
}

/// What is known about a move besides the move itself.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// How long the player thought. A record keeps whole milliseconds.
    pub time: Option<Duration>,
    /// Whether the move was made at random for a player whose time ran out.
    pub random: bool,
    /// A remark. A record keeps it as one printable line.
    pub comment: Option<String>,
}

impl Note {
    /// The note of a move that took `time`.
    pub fn timed(time: Duration) -> Self {
        Self { time: Some(time), ..Self::default() }
    }

    /// This note with a remark.
    #[must_use]
    pub fn with_comment(self, comment: impl Into<String>) -> Self {
        Self { comment: Some(comment.into()), ..self }
    }
}

/// Why a player lost before the seeds ran out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fault {
    /// They did not move in time.
    Time,
    /// Their connection closed, or their program ended.
    Disconnect,
    /// They made a move that the rules forbid.
    IllegalMove,
    /// They sent something that the protocol forbids.
    Protocol,
    /// They gave up.
    Resignation,
}

impl Fault {
    const ALL: [Self; 5] =
        [Self::Time, Self::Disconnect, Self::IllegalMove, Self::Protocol, Self::Resignation];

    /// The word for it in records and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Time => "time",
            Self::Disconnect => "disconnect",
            Self::IllegalMove => "illegal-move",
            Self::Protocol => "protocol",
            Self::Resignation => "resignation",
        }
    }
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// It has not, and can be resumed.
    Unfinished,
    /// It was played to the last seed.
    Finished,
    /// The player of this side lost by a fault.
    Forfeit(Side, Fault),
}

impl Ending {
    /// The word for it in records and JSON: `unfinished`, `finished`, or the fault's name.
    pub fn reason(self) -> &'static str {
        match self {
            Self::Unfinished => "unfinished",
            Self::Finished => "finished",
            Self::Forfeit(_, fault) => fault.name(),
        }
    }
}

/// How a game stands or ended, without its moves. With the `serde` feature it serialises as the
/// line of `plansza kalah play --json`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// The seeds in South's store.
    pub south: u16,
    /// The seeds in North's store.
    pub north: u16,
    /// The side that won; none in a drawn or unfinished game.
    pub winner: Option<Side>,
    /// How the game ended.
    pub ending: Ending,
    /// How many moves were made.
    pub moves: usize,
    /// Whether the players exchanged sides.
    pub swapped: bool,
}

impl Record {
    /// The record of `game` so far, between the first player and the second.
    pub fn new(game: Game, names: [&str; 2]) -> Self {
        let notes = vec![Note::default(); game.history().len()];
        Self { game, names: names.map(one_line), notes, forfeit: None }
    }

    /// The game itself.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// A player's name, as one printable line.
    pub fn name(&self, seat: Seat) -> &str {
        &self.names[seat as usize]
    }

    /// Gives a player another name.
    pub fn rename(&mut self, seat: Seat, name: &str) {
        self.names[seat as usize] = one_line(name);
    }

    /// The note of each move in [`Game::history`].
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// Plays a move and notes it.
    ///
    /// # Errors
    /// If the move is not legal, or the game has been forfeited.
    pub fn play(&mut self, choice: Move, note: Note) -> Result<Played, IllegalMove> {
        if self.forfeit.is_some() {
            return Err(IllegalMove::GameOver);
        }
        let played = self.game.play(choice)?;
        let whole_millis =
            |time: Duration| Duration::new(time.as_secs(), time.subsec_millis() * 1_000_000);
        self.notes.push(Note {
            time: note.time.map(whole_millis),
            comment: note.comment.as_deref().map(one_line).filter(|comment| !comment.is_empty()),
            ..note
        });
        Ok(played)
    }

    /// Takes back the last move, and with it any forfeit.
    pub fn undo(&mut self) -> Option<Played> {
        self.forfeit = None;
        self.notes.pop();
        self.game.undo()
    }

    /// Keeps only the first so many moves, and takes back any forfeit.
    pub fn truncate(&mut self, moves: usize) {
        self.forfeit = None;
        while self.notes.len() > moves {
            self.undo();
        }
    }

    /// Ends the game as lost by `loser`, unless it has ended already.
    pub fn forfeit(&mut self, loser: Seat, fault: Fault) {
        if self.ending() == Ending::Unfinished {
            self.forfeit = Some(LostByFault { loser, fault });
        }
    }

    /// How the game ended.
    pub fn ending(&self) -> Ending {
        match self.forfeit {
            Some(LostByFault { loser, fault }) => Ending::Forfeit(self.game.side_of(loser), fault),
            None if self.game.is_over() => Ending::Finished,
            None => Ending::Unfinished,
        }
    }

    /// The stores, the winner and the ending.
    pub fn outcome(&self) -> Outcome {
        let [south, north] = self.game.stores();
        Outcome {
            south,
            north,
            winner: self.winner(),
            ending: self.ending(),
            moves: self.game.history().len(),
            swapped: self.game.is_swapped(),
        }
    }

    /// The side that won; none in a drawn or unfinished game.
    pub fn winner(&self) -> Option<Side> {
        match self.ending() {
            Ending::Unfinished => None,
            Ending::Finished => self.game.leader(),
            Ending::Forfeit(loser, _) => Some(!loser),
        }
    }
}

fn one_line(text: &str) -> String {
    printable(text).trim().to_owned()
}
