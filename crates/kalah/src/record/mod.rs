//! The record of a game: who played what, how long it took, and how it ended.

mod file;
mod line;
mod moves;
mod read;
mod variation;
mod write;

use std::time::Duration;

use plansza_host::printable;

pub use file::LoadError;
pub use line::RecordError;
pub use variation::Variation;
use variation::Variations;

use crate::{Game, IllegalMove, Move, Played, Seat, Side};

/// The first word of a record.
const SIGNATURE: &str = "kalah-record";
/// The newest version of the format.
const VERSION: u32 = 2;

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
    /// The comments on the game as a whole.
    preface: Vec<String>,
    variations: Variations,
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
    /// Further comments, each kept as one printable line.
    pub paragraphs: Vec<String>,
}

impl Note {
    /// The remark on each move of an opening that was imposed on the players.
    pub const OPENING: &str = "opening";

    /// The note of a move that took `time`.
    pub fn timed(time: Duration) -> Self {
        Self { time: Some(time), ..Self::default() }
    }

    /// This note with a remark.
    #[must_use]
    pub fn with_comment(self, comment: impl Into<String>) -> Self {
        Self { comment: Some(comment.into()), ..self }
    }

    /// Whether the move was made for its player: at random, or as part of an imposed opening.
    pub fn is_imposed(&self) -> bool {
        self.random || (self.time.is_none() && self.comment.as_deref() == Some(Self::OPENING))
    }

    /// The note as a record keeps it.
    fn tidied(self) -> Self {
        let whole_millis =
            |time: Duration| Duration::new(time.as_secs(), time.subsec_millis() * 1_000_000);
        let tidy = |text: &String| Some(one_line(text)).filter(|line| !line.is_empty());
        Self {
            time: self.time.map(whole_millis),
            random: self.random,
            comment: self.comment.as_ref().and_then(tidy),
            paragraphs: self.paragraphs.iter().filter_map(tidy).collect(),
        }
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
        Self {
            game,
            names: names.map(one_line),
            notes,
            forfeit: None,
            preface: Vec::new(),
            variations: Variations::new(),
        }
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

    /// The comments that stand after the game's first so many moves, besides a move's own
    /// [`Note::comment`]. Those after no move are about the whole game.
    pub fn comments(&self, moves: usize) -> &[String] {
        match moves.checked_sub(1) {
            None => &self.preface,
            Some(index) => self.notes.get(index).map_or(&[], |note| &note.paragraphs),
        }
    }

    /// Adds each line of `text` to the [`Self::comments`] after so many moves. One that
    /// repeats the last of them is left out.
    pub fn add_comment(&mut self, moves: usize, text: &str) {
        let comments = match moves.min(self.notes.len()).checked_sub(1) {
            None => &mut self.preface,
            Some(index) => &mut self.notes[index].paragraphs,
        };
        for line in text.lines().map(one_line) {
            if !line.is_empty() && comments.last() != Some(&line) {
                comments.push(line);
            }
        }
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
        self.notes.push(note.tidied());
        self.follow_variation(choice);
        Ok(played)
    }

    /// Takes back the last move, and with it any forfeit. If variations follow the move, it
    /// becomes one itself.
    pub fn undo(&mut self) -> Option<Played> {
        self.forfeit = None;
        let last = self.game.history().last().copied();
        self.take_back(false);
        last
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
