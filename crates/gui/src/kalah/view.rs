//! The match as the window shows it: which of its positions is in view, and whether it has changed.

use std::ops::Deref;
use std::time::Duration;

use plansza_kalah::{Game, Match, Move, Player, Record, Seat};

/// It reads as its [`Match`]. Every change goes through here, so that the revision follows.
pub struct MatchView {
    game: Match,
    /// The earlier position that is looked at, if one is.
    earlier: Option<Game>,
    revision: u64,
}

impl Deref for MatchView {
    type Target = Match;

    fn deref(&self) -> &Match {
        &self.game
    }
}

impl MatchView {
    /// Two computers do not resume a game unasked.
    pub fn new(mut game: Match) -> Self {
        game.set_paused(!game.game().history().is_empty());
        Self { game, earlier: None, revision: 0 }
    }

    /// Starts afresh from a record.
    pub fn load(&mut self, record: Record) {
        *self = Self { revision: self.revision + 1, ..Self::new(Match::new(record)) };
    }

    /// Takes a referee's record. An earlier position stays in view if the game passed through it.
    pub fn follow(&mut self, record: Record) {
        self.earlier.take_if(|earlier| !earlier.leads_to(record.game()));
        self.game = Match::refereed(record);
        self.count_change_if_begun();
    }

    /// The game as far as it is shown.
    pub fn shown(&self) -> &Game {
        self.earlier.as_ref().unwrap_or(self.game())
    }

    pub fn is_looking_back(&self) -> bool {
        self.earlier.is_some()
    }

    /// Shows the position after so many moves, or the latest if there are no more.
    pub fn look_at(&mut self, moves: usize) {
        self.earlier = (moves < self.game().history().len()).then(|| self.game().truncated(moves));
    }

    /// A number that changes with every change that is worth saving.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// A player's name, or what they are if they have none.
    pub fn name(&self, seat: Seat) -> String {
        match self.record().name(seat) {
            "" => title(self.player(seat)),
            name => name.parse().map_or_else(|_| name.to_owned(), title),
        }
    }

    pub fn set_player(&mut self, seat: Seat, player: Player) {
        self.game.set_player(seat, player);
        self.count_change_if_begun();
    }

    pub fn toggle_pause(&mut self) {
        self.game.set_paused(!self.game.is_paused());
    }

    pub fn pass_time(&mut self, time: Duration) {
        self.game.pass_time(time);
    }

    /// Plays a move that took `time`, or else what the clock shows. An illegal one is ignored.
    pub fn play(&mut self, choice: Move, time: Option<Duration>) {
        if self.game.play(choice, time).is_ok() {
            self.revision += 1;
        }
    }

    pub fn resign(&mut self) {
        self.game.resign();
        self.show_change();
    }

    pub fn undo(&mut self) {
        if self.can_undo() {
            self.game.undo();
            self.show_change();
        }
    }

    pub fn redo(&mut self) {
        if self.can_redo() {
            self.game.redo();
            self.show_change();
        }
    }

    /// Takes back every move after the position in view. A redo brings them back.
    pub fn play_from_view(&mut self) {
        self.game.take_back_to(self.shown().history().len());
        self.show_change();
    }

    fn show_change(&mut self) {
        self.earlier = None;
        self.revision += 1;
    }

    /// A game without a move is not worth saving, whoever is seated at it.
    fn count_change_if_begun(&mut self) {
        self.revision += u64::from(!self.game().history().is_empty());
    }
}

/// A player as a menu lists them: `Human`, `Easy`.
pub fn title(player: Player) -> String {
    let name = player.to_string();
    name[..1].to_uppercase() + &name[1..]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn moves(game: &Game) -> usize {
        game.history().len()
    }

    #[test]
    fn looking_back_changes_nothing_until_play_goes_on_from_there() {
        let mut view = MatchView::new(Match::between(Game::default(), [Player::Human; 2]));
        for choice in ["3", "6", "2", "1"] {
            view.play(choice.parse().unwrap(), None);
        }
        let revision = view.revision();
        view.look_at(2);
        assert_eq!((moves(view.shown()), moves(view.game())), (2, 4));
        assert_eq!(view.revision(), revision);
        view.play_from_view();
        assert_eq!((moves(view.game()), view.can_redo()), (2, true));
        view.play("5".parse().unwrap(), None);
        assert!(!view.can_redo());
    }
}
