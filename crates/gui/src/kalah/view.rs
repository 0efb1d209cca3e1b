//! The match as the window shows it: which of its positions is in view, and whether it has changed.

use std::ops::Deref;
use std::time::Duration;

use plansza_kalah::{Fault, Game, Match, Move, Player, Record, Review, Seat};

use super::variations::shared_moves;

/// It reads as its [`Match`]. Every change goes through here, so that the revision follows.
pub struct MatchView {
    game: Match,
    /// The earlier position that is looked at, if one is.
    earlier: Option<Game>,
    /// The whole of the variation that it lies on, if it was reached by one.
    variation: Option<Game>,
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
        Self { game, earlier: None, variation: None, revision: 0 }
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

    /// The line that stepping forward and back goes along.
    pub fn line(&self) -> &Game {
        self.variation.as_ref().unwrap_or(self.game())
    }

    /// Whether the position in view is not one of the game's own.
    pub fn is_in_variation(&self) -> bool {
        !self.shown().leads_to(self.game())
    }

    /// Shows the position after so many moves of the game, or the latest if there are no more.
    pub fn look_at(&mut self, moves: usize) {
        self.variation = None;
        self.step_to(moves);
    }

    /// The same along a `variation`.
    pub fn look_along(&mut self, variation: Game, moves: usize) {
        self.variation = Some(variation);
        self.step_to(moves);
    }

    /// The same along the [line](Self::line) that is being followed.
    pub fn step_to(&mut self, moves: usize) {
        self.earlier = Some(self.line().truncated(moves)).filter(|shown| shown != self.game());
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
            self.variation.take_if(|_| self.earlier.is_none());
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

    /// Makes the position in view the game's. The moves that this takes back stay as a variation.
    pub fn play_from_view(&mut self) {
        let shown = self.shown().clone();
        let shared = shared_moves(&shown, self.game());
        self.game.branch(shared);
        for played in &shown.history()[shared..] {
            self.game.play(played.choice, None).expect("it has been played from here");
        }
        self.show_change();
    }

    pub fn seat_program(&mut self, seat: Seat, name: &str) {
        self.game.seat_program(seat, name);
    }

    pub fn forfeit(&mut self, loser: Seat, fault: Fault) {
        self.game.forfeit(loser, fault);
        self.show_change();
    }

    /// Adds a comment to the position in view, which is one of the game's own.
    pub fn add_comment(&mut self, text: &str) {
        self.game.add_comment(self.shown().history().len(), text);
        self.revision += 1;
    }

    /// Adds the better lines of the game's review as variations, with its reasons.
    pub fn annotate(&mut self, review: &Review) {
        self.game = Match::new(review.annotate(self.record()));
        self.revision += 1;
    }

    fn show_change(&mut self) {
        self.look_at(usize::MAX);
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
