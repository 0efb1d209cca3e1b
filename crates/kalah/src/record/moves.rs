//! Reading the moves of a record, with their comments and variations.

use super::line::{RecordError, RecordLine};
use super::variation::LONGEST_LINE;
use super::{Note, Record};
use crate::{Game, Move};

/// The most moves in all the variations of a record, each counted with those that lead to it.
const MOST_VARIATION_MOVES: usize = 1_000_000;

/// The game itself, or a variation that has not ended yet.
struct OpenLine {
    game: Game,
    /// One for each move of `game`.
    notes: Vec<Note>,
    /// How many moves it shares with the line that it branches off.
    shared: usize,
    /// The variations that have ended inside it, each as a whole line from the start.
    variations: Vec<Vec<(Move, Note)>>,
}

/// The moves of a record, as far as they have been read.
pub(super) struct MoveReader {
    /// The game first, and the innermost variation last.
    open: Vec<OpenLine>,
    /// The comments before the first move.
    preface: Vec<String>,
    variation_moves: usize,
}

impl MoveReader {
    pub fn new(game: Game, preface: Vec<String>) -> Self {
        let game = OpenLine { game, notes: Vec::new(), shared: 0, variations: Vec::new() };
        Self { open: vec![game], preface, variation_moves: 0 }
    }

    /// Whether a line is one of those that it reads.
    pub fn takes(line: &RecordLine<'_>) -> bool {
        line.is_move() || line.is_annotation()
    }

    pub fn read(&mut self, mut line: RecordLine<'_>) -> Result<(), RecordError> {
        if line.is_move() {
            return self.play(line);
        }
        let word = line.word();
        match word.to_ascii_lowercase().as_str() {
            "comment" => self.comment(word, line),
            "variation" => self.open_variation(word, line),
            _ => self.close_variation(word, line),
        }
    }

    fn innermost(&mut self) -> &mut OpenLine {
        self.open.last_mut().expect("the game itself stays open")
    }

    /// Reads `south 3 1.250s random # comment`, where all after the pit is optional.
    fn play(&mut self, mut line: RecordLine<'_>) -> Result<(), RecordError> {
        let is_variation = self.open.len() > 1;
        let OpenLine { game, notes, .. } = self.innermost();
        let whole = line.value();
        if line.side()? != game.to_move() && !game.is_over() {
            return Err(line.error(whole, format!("it is {}'s turn", game.to_move())));
        } else if is_variation && notes.len() >= LONGEST_LINE {
            return Err(line.error(whole, "a variation ends at move 1,000 at the latest"));
        }
        let word = line.word();
        let choice: Move = line.parse(word)?;
        let mut note = Note::default();
        if line.rest.starts_with(|first: char| first.is_ascii_digit()) {
            note.time = Some(line.time()?);
        }
        if line.starts("random") {
            line.word();
            note.random = true;
        }
        line.finish()?;
        note.comment = line.rest.strip_prefix('#').map(str::to_owned);
        game.play(choice).map_err(|cause| line.error(word, cause))?;
        notes.push(note);
        Ok(())
    }

    fn comment(&mut self, word: &str, line: RecordLine<'_>) -> Result<(), RecordError> {
        let text = line.rest.to_owned();
        let is_variation = self.open.len() > 1;
        let OpenLine { notes, shared, .. } = self.innermost();
        match notes[*shared..].last_mut() {
            Some(note) => note.paragraphs.push(text),
            None if is_variation => {
                return Err(line.error(word, "a comment in a variation follows one of its moves"));
            }
            None => self.preface.push(text),
        }
        Ok(())
    }

    /// Reads `variation 12`, which replaces that move. Without a number it replaces the last.
    fn open_variation(&mut self, word: &str, mut line: RecordLine<'_>) -> Result<(), RecordError> {
        let outer = self.innermost();
        let moves = outer.notes.len();
        let typed = line.word();
        let number = if typed.is_empty() { Some(moves.max(1)) } else { typed.parse().ok() };
        let Some(number) = number.filter(|number| (1..=moves + 1).contains(number)) else {
            return Err(line.error(typed, format!("expected a move from 1 to {}", moves + 1)));
        };
        line.finish()?;

        let shared = number - 1;
        let game = outer.game.truncated(shared);
        let notes = vec![Note::default(); shared];
        self.open.push(OpenLine { game, notes, shared, variations: Vec::new() });
        self.count(moves + 1, word, &line)
    }

    /// Reads `end variation`.
    fn close_variation(&mut self, word: &str, mut line: RecordLine<'_>) -> Result<(), RecordError> {
        line.word();
        line.finish()?;
        if self.open.len() == 1 {
            return Err(line.error(word, "no variation is open here"));
        }
        let closed = self.open.pop().expect("it is open");
        self.count(closed.notes.len() - closed.shared, word, &line)?;
        let choices = closed.game.history().iter().map(|played| played.choice);
        let outer = &mut self.innermost().variations;
        outer.push(choices.zip(closed.notes).collect());
        outer.extend(closed.variations);
        Ok(())
    }

    fn count(&mut self, more: usize, word: &str, line: &RecordLine<'_>) -> Result<(), RecordError> {
        self.variation_moves += more;
        if self.variation_moves > MOST_VARIATION_MOVES {
            return Err(line.error(word, "the variations pass the limit of a million moves"));
        }
        Ok(())
    }

    /// The record up to its `last` line.
    pub fn finish(
        mut self,
        names: [&str; 2],
        last: &RecordLine<'_>,
    ) -> Result<Record, RecordError> {
        if self.open.len() > 1 {
            return Err(last.error(last.value(), "expected `end variation` before this"));
        }
        let OpenLine { game, notes, variations, .. } = self.open.remove(0);
        let mut record = Record::new(game, names);
        record.notes = notes.into_iter().map(Note::tidied).collect();
        record.preface = Note { paragraphs: self.preface, ..Note::default() }.tidied().paragraphs;
        for line in variations {
            record.add_variation(0, line).expect("its moves have been played");
        }
        Ok(record)
    }
}
