//! What a search takes from earlier proofs, and what it leaves for later ones.

use super::book::{BookEntry, COSTLY};
use super::root::RootSearch;
use crate::analysis::Successor;
use crate::{Game, Value};

impl RootSearch<'_> {
    /// Narrows the value of each move to what is proven already, and makes the surest the
    /// favourite.
    pub(super) fn recall(&mut self, game: &Game) {
        for index in 0..self.analysis.moves.len() {
            let next = Successor::of(game, self.analysis.moves[index].choice);
            let Value { lower, upper, .. } = self.proven(&next.game).times(next.sign);
            self.analysis.moves[index].value.narrow(lower, upper);
        }
        self.analysis.summarise();
        if self.analysis.value.exact().is_some() {
            self.favour_surest();
        }
    }

    /// What the table of proofs says of a game.
    fn proven(&self, game: &Game) -> Value {
        Value::from_plain_games(game, &|game| self.tables.proven(&game.position()))
    }

    /// If the search was costly as a whole, notes all that it asked in the book, so that it can be
    /// answered again at once.
    pub(super) fn note_questions(&self) {
        let nodes = self.effort.proving;
        let Some(book) = self.tables.book.as_ref().filter(|_| nodes >= COSTLY) else { return };
        for key in self.asked.iter().filter_map(|position| self.tables.key(position)) {
            book.note(BookEntry { key, proof: self.tables.proofs.find(key), nodes });
        }
    }
}
