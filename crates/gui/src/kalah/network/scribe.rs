//! A client's own record of its game, with the time that each move took.
//!
//! Our server tells every move. Others only show the position when it is our turn, so the
//! opponent's moves are worked out from that.

use std::time::Instant;

use plansza_arena::ClientEvent;
use plansza_kalah::{Ending, Game, Move, Note, Position, Record, Seat};

use super::Clocks;

/// The most moves to try in search of the opponent's turn.
const GUESSES: u32 = 10_000;

pub(super) struct Scribe {
    name: String,
    pub record: Record,
    pub seat: Seat,
    pub clocks: Clocks,
    /// Whether the server tells every move.
    is_told: bool,
    last_move: Instant,
}

impl Scribe {
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            record: Record::new(Game::default(), [name, "Opponent"]),
            seat: Seat::First,
            clocks: [None; 2],
            is_told: false,
            last_move: Instant::now(),
        }
    }

    /// Takes in an event, and says whether it changed the game or the clocks.
    pub fn hear(&mut self, event: &ClientEvent<'_>) -> bool {
        match *event {
            ClientEvent::Started { record, seat, .. } => {
                (self.record, self.seat, self.is_told) = (record.clone(), seat, true);
                self.last_move = Instant::now();
            }
            ClientEvent::Moved { record, .. } => {
                record.game().history().last().inspect(|played| self.note(played.choice));
            }
            ClientEvent::Asked { game, mut clocks, .. } => {
                if !self.is_told {
                    self.catch_up(game);
                }
                clocks.rotate_left(self.seat as usize);
                self.clocks = clocks;
            }
            ClientEvent::Chose { choice, .. } if !self.is_told => self.note(choice),
            ClientEvent::Ended { record, .. } => {
                if let Ending::Forfeit(loser, fault) = record.ending() {
                    self.record.forfeit(record.game().seat_of(loser), fault);
                }
                self.clocks = [None; 2];
            }
            _ => return false,
        }
        true
    }

    fn note(&mut self, choice: Move) {
        let spent = std::mem::replace(&mut self.last_move, Instant::now()).elapsed();
        if let Ok(played) = self.record.play(choice, Note::timed(spent)) {
            let clock = &mut self.clocks[played.seat as usize];
            *clock = clock.map(|clock| clock.after(spent));
        }
    }

    /// Plays the opponent's moves that lead to `asked`, or starts a record there if none do.
    fn catch_up(&mut self, asked: &Game) {
        let (mut game, mut guesses) = (self.record.game().clone(), GUESSES);
        let known = game.history().len();
        if find_turn(&mut game, self.seat, asked.position(), &mut guesses) {
            game.history()[known..].iter().for_each(|played| self.note(played.choice));
        } else {
            self.record = Record::new(asked.clone(), [&self.name, "Opponent"]);
        }
        self.last_move = Instant::now();
    }
}

/// Moves for the opponent of `seat` until `seat` is to move from `target`, if that can be done.
fn find_turn(game: &mut Game, seat: Seat, target: Position, guesses: &mut u32) -> bool {
    if game.seat_to_move() == seat {
        return game.position() == target;
    }
    for choice in game.legal_moves() {
        let Some(fewer) = guesses.checked_sub(1) else { break };
        *guesses = fewer;
        game.play(choice).expect("the move is legal");
        if find_turn(game, seat, target, guesses) {
            return true;
        }
        game.undo();
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_opponents_turn_is_worked_out_from_the_next_position() {
        let mut game = Game::default();
        for choice in ["1", "3", "5"] {
            game.play(choice.parse().unwrap()).unwrap();
        }
        let mut scribe = Scribe::new("Ada");
        scribe.note("1".parse().unwrap());
        scribe.catch_up(&Game::new(game.position(), game.rules()));
        assert_eq!(scribe.record.game(), &game);

        let elsewhere = Game::new(Position::start(3, 3).unwrap(), game.rules());
        scribe.catch_up(&elsewhere);
        assert_eq!(scribe.record.game(), &elsewhere);
    }
}
