//! The lines that branch off a record's game.

use std::collections::BTreeMap;

use super::{Note, Record};
use crate::{IllegalMove, Move};

/// The most moves of a line that are kept, counted from the game's start. Trees are walked by
/// recursion, which this bounds.
pub(super) const LONGEST_LINE: usize = 1000;

/// A move that might have been played, and what might have followed it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variation {
    /// The move.
    pub choice: Move,
    /// What is said of it.
    pub note: Note,
    /// The moves that may follow. The first goes on with this line, and the others branch off it.
    pub next: Vec<Variation>,
}

impl Variation {
    /// This move and the line that goes on from it.
    pub fn line(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |variation| variation.next.first())
    }
}

/// The variations by how many moves of the game come before them. No list is empty, and none has
/// the move that the game itself goes on with.
pub(super) type Variations = BTreeMap<usize, Vec<Variation>>;

impl Record {
    /// The other moves that are noted after the game's first so many.
    pub fn variations(&self, moves: usize) -> &[Variation] {
        self.variations.get(&moves).map_or(&[], Vec::as_slice)
    }

    /// Notes a line that might have followed the game's first so many moves. As far as the record
    /// has it already, that is left as it is. Moves past the 1,000th of a game are not kept.
    ///
    /// # Errors
    /// If a move is not legal. The record is then unchanged.
    pub fn add_variation(
        &mut self,
        moves: usize,
        line: impl IntoIterator<Item = (Move, Note)>,
    ) -> Result<(), IllegalMove> {
        let mut game = self.game.truncated(moves);
        let mut before = game.history().len();
        let line: Vec<_> = line.into_iter().take(LONGEST_LINE.saturating_sub(before)).collect();
        for &(choice, _) in &line {
            game.play(choice)?;
        }

        // Follow the game for as long as the line agrees with it.
        let mut line = line.into_iter().peekable();
        while let Some(played) = self.game.history().get(before)
            && line.next_if(|(choice, _)| *choice == played.choice).is_some()
        {
            before += 1;
        }
        if line.peek().is_none() {
            return Ok(());
        }

        // Then follow the variations, and add what they lack.
        let mut known = self.variations.entry(before).or_default();
        for (choice, note) in line {
            let index = known.iter().position(|one| one.choice == choice).unwrap_or(known.len());
            if index == known.len() {
                known.push(Variation { choice, note: note.tidied(), next: Vec::new() });
            }
            known = &mut known[index].next;
        }
        Ok(())
    }

    /// Goes back to the game's first so many moves, and keeps the rest as a variation. Any forfeit
    /// is taken back.
    pub fn branch(&mut self, moves: usize) {
        self.forfeit = None;
        while self.notes.len() > moves {
            self.take_back(true);
        }
    }

    /// Takes back the last move. It stays as a variation if it `is_kept`, or if others follow it.
    pub(super) fn take_back(&mut self, is_kept: bool) {
        let next = self.variations.remove(&self.notes.len()).unwrap_or_default();
        let Some((played, note)) = self.game.undo().zip(self.notes.pop()) else {
            self.variations.extend((!next.is_empty()).then_some((0, next)));
            return;
        };
        let before = self.notes.len();
        if (is_kept || !next.is_empty()) && before < LONGEST_LINE {
            let variation = Variation { choice: played.choice, note, next };
            self.variations.entry(before).or_default().insert(0, variation);
        }
    }

    /// If the move that was just played was a variation, makes it the game's: its comments and its
    /// own variations come with it.
    pub(super) fn follow_variation(&mut self, choice: Move) {
        let before = self.notes.len() - 1;
        let Some(known) = self.variations.get_mut(&before) else { return };
        let Some(index) = known.iter().position(|one| one.choice == choice) else { return };
        let followed = known.remove(index);
        if known.is_empty() {
            self.variations.remove(&before);
        }
        let note = &mut self.notes[before];
        note.comment = note.comment.take().or(followed.note.comment);
        note.paragraphs.splice(..0, followed.note.paragraphs);
        self.variations.extend((!followed.next.is_empty()).then_some((before + 1, followed.next)));
    }
}
