//! A client's own record of its game, with the time that each move took.
//!
//! Our server tells every move. Others only show the position when it is our turn, so the
//! opponent's moves are found by searching for a turn that leads there.

use plansza_host::Instant;
use plansza_kalah::{Ending, Game, Move, Note, Position, Record, Seat};

use crate::{ClientEvent, TimeControl};

/// The most moves to try in search of the opponent's turn. A chain of extra turns can be very long.
const MOST_TRIES: u32 = 10_000;
/// The name of an opponent whom the server does not name.
const UNNAMED: &str = "Opponent";

/// The game that a client is playing, as far as the events of [`join`](crate::join) reveal it.
///
/// On a server that shows only positions, we are taken for the first player, and a position that
/// no turn of the opponent's leads to starts a new record. The last moves of a game stay unknown
/// there if they are the opponent's.
#[derive(Clone, Debug)]
pub struct Scoresheet {
    name: String,
    record: Record,
    seat: Seat,
    clocks: [Option<TimeControl>; 2],
    /// Whether the server tells every move.
    is_told: bool,
    last_move: Instant,
}

impl Scoresheet {
    /// The empty sheet of a client with this name.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            record: Record::new(Game::default(), [name, UNNAMED]),
            seat: Seat::First,
            clocks: [None; 2],
            is_told: false,
            last_move: Instant::now(),
        }
    }

    /// The game so far, with times as this client has measured them.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// Which player we are.
    pub fn seat(&self) -> Seat {
        self.seat
    }

    /// What the first player and the second have for their next move, as far as the server has
    /// said.
    pub fn clocks(&self) -> [Option<TimeControl>; 2] {
        self.clocks
    }

    /// Takes in an event, and says whether it bears on the record or the clocks.
    pub fn update(&mut self, event: &ClientEvent<'_>) -> bool {
        match *event {
            ClientEvent::Started { record, seat } => {
                self.record = record.clone();
                self.seat = seat;
                self.is_told = true;
                self.last_move = Instant::now();
            }
            ClientEvent::Moved { record } => {
                if let Some(played) = record.game().history().last() {
                    self.add_move(played.choice);
                }
            }
            ClientEvent::Asked { game, clocks } => {
                if !self.is_told {
                    self.catch_up(game);
                }
                // The event has our clock first.
                self.clocks = clocks;
                self.clocks.rotate_left(self.seat as usize);
            }
            ClientEvent::Chose { choice, .. } if !self.is_told => self.add_move(choice),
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

    fn add_move(&mut self, choice: Move) {
        let spent = std::mem::replace(&mut self.last_move, Instant::now()).elapsed();
        if let Ok(played) = self.record.play(choice, Note::timed(spent)) {
            let clock = &mut self.clocks[played.seat as usize];
            *clock = clock.map(|clock| clock.after(spent));
        }
    }

    /// Plays the opponent's moves that lead to `asked`, or starts a record there if none do.
    fn catch_up(&mut self, asked: &Game) {
        let mut game = self.record.game().clone();
        let known = game.history().len();
        let mut tries_left = MOST_TRIES;
        if find_turn(&mut game, self.seat, asked.position(), &mut tries_left) {
            for played in &game.history()[known..] {
                self.add_move(played.choice);
            }
        } else {
            self.record = Record::new(asked.clone(), [&self.name, UNNAMED]);
        }
        self.last_move = Instant::now();
    }
}

/// Moves for the opponent of `seat` until `seat` is to move from `target`. If that cannot be done,
/// the game is left as it was.
fn find_turn(game: &mut Game, seat: Seat, target: Position, tries_left: &mut u32) -> bool {
    if game.seat_to_move() == seat {
        return game.position() == target;
    }
    for choice in game.legal_moves() {
        if *tries_left == 0 {
            break;
        }
        *tries_left -= 1;
        game.play(choice).expect("the move is legal");
        if find_turn(game, seat, target, tries_left) {
            return true;
        }
        game.undo();
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::computer::random_player;

    #[test]
    fn the_opponents_turn_is_worked_out_from_the_next_position() {
        let mut game = Game::default();
        for choice in ["1", "3", "5"] {
            game.play(choice.parse().unwrap()).unwrap();
        }
        let mut sheet = Scoresheet::new("Ada");
        sheet.add_move("1".parse().unwrap());
        sheet.catch_up(&Game::new(game.position(), game.rules()));
        assert_eq!(sheet.record.game(), &game);

        let elsewhere = Game::new(Position::start(3, 3).unwrap(), game.rules());
        sheet.catch_up(&elsewhere);
        assert_eq!(sheet.record.game(), &elsewhere);
    }

    #[test]
    fn random_games_are_followed_from_bare_positions() {
        for seed in 0..50 {
            let mut random_move = random_player(seed);
            let mut game = Game::default();
            let mut sheet = Scoresheet::new("Ada");
            while let Some(choice) = random_move(&game) {
                if game.seat_to_move() == Seat::First {
                    let bare = Game::new(game.position(), game.rules());
                    assert!(sheet.update(&ClientEvent::Asked { game: &bare, clocks: [None; 2] }));
                    let followed = sheet.record().game();
                    assert_eq!(
                        (followed.start(), followed.position()),
                        (game.start(), game.position())
                    );
                    assert!(sheet.update(&ClientEvent::Chose { game: &bare, choice }));
                }
                game.play(choice).unwrap();
            }
        }
    }
}
