//! A client's own record of its game, with the time that each move took.
//!
//! Our server tells every move. Others only show the position when it is our turn, so the
//! opponent's moves are found by searching for a turn that leads there. Such a server may also play
//! our only legal move for us, and end the game once a store holds most of the seeds.

use plansza_host::Instant;
use plansza_kalah::{Ending, Game, Move, Note, Position, Record, Seat, Side};

use crate::{ClientEvent, JoinedGame, TimeControl};

/// The most moves to try in search of the opponent's turn. A chain of extra turns can be very long.
const MOST_TRIES: u32 = 10_000;
/// The name of an opponent whom the server does not name.
const UNNAMED: &str = "Opponent";

/// The game that a client is playing, as far as the events of [`join`](crate::join) reveal it.
///
/// On a server that shows only positions, one that no turn of the opponent's leads to starts a new
/// record. We are then the second player if a first turn from a usual start leads there. The last
/// moves of a game stay unknown if they are the opponent's.
#[derive(Clone, Debug)]
pub struct Scoresheet {
    name: String,
    record: Record,
    seat: Seat,
    clocks: [Option<TimeControl>; 2],
    /// Whether the server tells every move.
    is_told: bool,
    games_begun: u64,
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
            games_begun: 0,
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

    /// How many games it has followed, this one included.
    pub fn games_begun(&self) -> u64 {
        self.games_begun
    }

    /// The result of the game, once the server has stopped asking for its moves. If the server has
    /// not told it, it is that of every way in which the game can have ended without another move
    /// of ours; there is none if they have different winners, or if it cannot have ended.
    pub fn result(&self) -> Option<JoinedGame> {
        let mut result = JoinedGame::new(&self.record, self.seat);
        if self.is_told || result.outcome.ending != Ending::Unfinished {
            return (result.outcome.ending != Ending::Unfinished).then_some(result);
        }
        let mut endings = Vec::new();
        let mut search = UnseenMoves { seat: self.seat, tries_left: MOST_TRIES };
        search.endings(&mut self.record.game().clone(), &mut endings);
        let first = endings.first()?;
        if search.tries_left == 0 || endings.iter().any(|other| other.leader() != first.leader()) {
            return None;
        }

        // The stores are those that we last saw, unless there is only one way.
        let game = if endings.len() == 1 { first } else { self.record.game() };
        [result.outcome.south, result.outcome.north] = game.stores();
        result.outcome.moves = game.history().len();
        result.outcome.winner = first.leader();
        result.outcome.ending = Ending::Finished;
        Some(result)
    }

    /// Takes in an event, and says whether it bears on the record or the clocks.
    pub fn update(&mut self, event: &ClientEvent<'_>) -> bool {
        match *event {
            ClientEvent::Started { record, seat } => {
                self.record = record.clone();
                self.seat = seat;
                self.is_told = true;
                self.games_begun += 1;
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
        if self.games_begun == 0 || !self.play_to(asked.position()) {
            self.begin_at(asked);
        }
        self.last_move = Instant::now();
    }

    fn begin_at(&mut self, asked: &Game) {
        self.games_begun += 1;
        let position = asked.position();
        let seeds = position.total() / (2 * position.pits() as u16);
        if let Ok(start) = Position::start(position.pits(), seeds)
            && start != position
        {
            self.seat = Seat::Second;
            self.record = Record::new(Game::new(start, asked.rules()), [UNNAMED, &self.name]);
            if self.play_to(position) {
                return;
            }
        }
        self.seat = Seat::First;
        self.record = Record::new(asked.clone(), [&self.name, UNNAMED]);
    }

    /// Plays the moves that lead to our turn at `target`, if there are any.
    fn play_to(&mut self, target: Position) -> bool {
        let mut game = self.record.game().clone();
        let known = game.history().len();
        let mut search = UnseenMoves { seat: self.seat, tries_left: MOST_TRIES };
        // If we are to move, the server closed the request and took a provisional move, or none.
        let is_found = search.reaches(&mut game, target, true);
        for played in &game.history()[known..] {
            self.add_move(played.choice);
        }
        is_found
    }
}

/// A search of the moves that a server makes or takes without asking the player of `seat`.
struct UnseenMoves {
    seat: Seat,
    tries_left: u32,
}

impl UnseenMoves {
    fn would_ask(&self, game: &Game) -> bool {
        game.seat_to_move() == self.seat && game.legal_moves().count() > 1
    }

    /// Tries each move of a game until `is_done` says so of the game after it, which is then kept.
    fn try_moves(
        &mut self,
        game: &mut Game,
        mut is_done: impl FnMut(&mut Self, &mut Game) -> bool,
    ) -> bool {
        for choice in game.legal_moves() {
            let Some(left) = self.tries_left.checked_sub(1) else { break };
            self.tries_left = left;
            game.play(choice).expect("the move is legal");
            if is_done(self, game) {
                return true;
            }
            game.undo();
        }
        false
    }

    /// Plays on until we are to move from `target`. If that cannot be done, the game is left as it
    /// was. The `first` move may be any of ours.
    fn reaches(&mut self, game: &mut Game, target: Position, is_first: bool) -> bool {
        if game.seat_to_move() == self.seat && game.position() == target {
            return true;
        }
        (is_first || !self.would_ask(game))
            && self.try_moves(game, |search, game| search.reaches(game, target, false))
    }

    /// Lists the games that are over, or decided by a store with most of the seeds.
    fn endings(&mut self, game: &mut Game, found: &mut Vec<Game>) {
        let total = game.start().total();
        if game.is_over() || Side::BOTH.iter().any(|&side| 2 * game.store(side) > total) {
            found.push(game.clone());
        } else if !self.would_ask(game) {
            self.try_moves(game, |search, game| {
                search.endings(game, found);
                false
            });
        }
    }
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
        sheet.catch_up(&Game::default());
        sheet.add_move("1".parse().unwrap());
        sheet.catch_up(&Game::new(game.position(), game.rules()));
        assert_eq!(sheet.record.game(), &game);

        let elsewhere = Game::new(Position::start(3, 3).unwrap(), game.rules());
        sheet.catch_up(&elsewhere);
        assert_eq!(sheet.record.game(), &elsewhere);
    }

    /// The server here plays a lone legal move itself, and stops at a majority, as go-kgp does.
    #[test]
    fn random_games_are_followed_from_bare_positions_in_either_seat() {
        let mut results = 0;
        for seed in 0..100 {
            let seat = Seat::BOTH[seed as usize % 2];
            let mut random_move = random_player(seed);
            let mut game = Game::default();
            let mut sheet = Scoresheet::new("Ada");
            while let Some(choice) =
                random_move(&game).filter(|_| game.stores().iter().max() <= Some(&24))
            {
                if game.seat_to_move() == seat && game.legal_moves().count() > 1 {
                    let bare = Game::new(game.position(), game.rules());
                    assert!(sheet.update(&ClientEvent::Asked { game: &bare, clocks: [None; 2] }));
                    let followed = sheet.record().game();
                    assert_eq!((followed.start(), sheet.seat()), (game.start(), seat));
                    assert_eq!(followed.position(), game.position());
                    assert!(sheet.update(&ClientEvent::Chose { game: &bare, choice }));
                }
                game.play(choice).unwrap();
            }
            if let Some(result) = sheet.result() {
                assert_eq!(result.outcome.winner, game.leader(), "seed {seed}");
                results += 1;
            }
        }
        assert!(results >= 90, "{results}");
    }
}
