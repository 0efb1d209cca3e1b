//! The game on the table: its record, its players, what was taken back, and the move in view.

use std::time::Duration;

use plansza_kalah::{Ending, Fault, Game, Move, Note, Player, Record, Seat};

pub struct Table {
    record: Record,
    players: [Player; 2],
    /// The record as it was before each undo, the latest undo last.
    undone: Vec<Record>,
    /// The earlier position that is looked at, if one is.
    earlier: Option<Game>,
    /// How long the player to move has been thinking.
    thinking: Duration,
    /// Whether a game between two computers is held.
    pub is_paused: bool,
    revision: u64,
}

impl Table {
    /// Seats the players that the record names. Two computers do not resume a game unasked.
    pub fn new(record: Record) -> Self {
        Self {
            players: Seat::BOTH.map(|seat| Player::named(record.name(seat))),
            is_paused: !record.game().history().is_empty(),
            record,
            undone: Vec::new(),
            earlier: None,
            thinking: Duration::ZERO,
            revision: 0,
        }
    }

    /// Starts afresh, as [`Self::new`] does.
    pub fn lay(&mut self, record: Record) {
        *self = Self { revision: self.revision + 1, ..Self::new(record) };
    }

    /// Takes a referee's record. Its names are only names, so no computer of ours plays on.
    pub fn follow(&mut self, record: Record) {
        let keeps = |earlier: &Game| leads_to(earlier, record.game());
        self.earlier = self.earlier.take().filter(keeps);
        self.revision += u64::from(!record.game().history().is_empty());
        (self.record, self.players) = (record, [Player::Human; 2]);
        self.thinking = Duration::ZERO;
    }

    pub fn record(&self) -> &Record {
        &self.record
    }

    /// The game as far as it has gone.
    pub fn game(&self) -> &Game {
        self.record.game()
    }

    /// The game as far as it is shown.
    pub fn in_view(&self) -> &Game {
        self.earlier.as_ref().unwrap_or(self.game())
    }

    pub fn is_looking_back(&self) -> bool {
        self.earlier.is_some()
    }

    pub fn has_ended(&self) -> bool {
        self.record.ending() != Ending::Unfinished
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn player(&self, seat: Seat) -> Player {
        self.players[seat as usize]
    }

    pub fn has_human(&self) -> bool {
        self.players.contains(&Player::Human)
    }

    /// The seat of the one human at the table, unless there are two or none.
    pub fn lone_human(&self) -> Option<Seat> {
        let is_human = |seat| self.player(seat) == Player::Human;
        Seat::BOTH.into_iter().find(|&seat| is_human(seat) && !is_human(!seat))
    }

    /// Whose move is awaited; nobody's after the end or during a pause.
    pub fn awaited(&self) -> Option<Player> {
        let is_held = self.has_ended() || (self.is_paused && !self.has_human());
        (!is_held).then(|| self.player(self.game().seat_to_move()))
    }

    /// A player's name, or what they are if they have none.
    pub fn name(&self, seat: Seat) -> String {
        match self.record.name(seat) {
            "" => title(self.player(seat)),
            name => name.parse().map_or_else(|_| name.to_owned(), title),
        }
    }

    pub fn seat(&mut self, seat: Seat, player: Player) {
        self.players[seat as usize] = player;
        self.record.rename(seat, &player.to_string());
        self.revision += u64::from(!self.game().history().is_empty());
    }

    /// Plays a move that took `time`, or else what the clock shows. An illegal one is ignored.
    pub fn play(&mut self, choice: Move, time: Option<Duration>) {
        if self.record.play(choice, Note::timed(time.unwrap_or(self.thinking))).is_ok() {
            self.undone.clear();
            self.changed();
        }
    }

    /// Gives up for the lone human, or else for the player to move.
    pub fn resign(&mut self) {
        let loser = self.lone_human().unwrap_or(self.game().seat_to_move());
        self.record.forfeit(loser, Fault::Resignation);
        self.undone.clear();
        self.earlier = None;
        self.changed();
    }

    /// How many moves an undo leaves: all after a forfeit, and else those before a human's last.
    fn kept_by_undo(&self) -> Option<usize> {
        let history = self.game().history();
        if matches!(self.record.ending(), Ending::Forfeit(..)) {
            return Some(history.len());
        }
        let is_ours = |seat| !self.has_human() || self.player(seat) == Player::Human;
        history.iter().rposition(|played| is_ours(played.seat))
    }

    pub fn can_undo(&self) -> bool {
        self.kept_by_undo().is_some()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub fn undo(&mut self) {
        if let Some(moves) = self.kept_by_undo() {
            self.cut_to(moves);
        }
    }

    pub fn redo(&mut self) {
        if let Some(mut record) = self.undone.pop() {
            Seat::BOTH.into_iter().for_each(|seat| record.rename(seat, self.record.name(seat)));
            (self.record, self.earlier) = (record, None);
            self.changed();
        }
    }

    /// Takes back every move after the position in view. A redo brings them back.
    pub fn play_from_view(&mut self) {
        self.cut_to(self.in_view().history().len());
    }

    fn cut_to(&mut self, moves: usize) {
        self.undone.push(self.record.clone());
        self.record.truncate(moves);
        (self.earlier, self.is_paused) = (None, true);
        self.changed();
    }

    fn changed(&mut self) {
        self.thinking = Duration::ZERO;
        self.revision += 1;
    }

    /// Shows the position after so many moves, or the latest if there are no more.
    pub fn look_at(&mut self, moves: usize) {
        self.earlier = (moves < self.game().history().len()).then(|| {
            let mut game = self.game().clone();
            while game.history().len() > moves {
                game.undo();
            }
            game
        });
    }

    /// The clocks start with the first move.
    pub fn clock_runs(&self) -> bool {
        self.awaited().is_some() && !self.game().history().is_empty()
    }

    pub fn pass_time(&mut self, time: Duration) {
        if self.clock_runs() {
            self.thinking += time;
        }
    }

    /// All the time that a player has taken.
    pub fn time_taken(&self, seat: Seat) -> Duration {
        let moves = self.game().history().iter().zip(self.record.notes());
        let noted =
            moves.filter(|(played, _)| played.seat == seat).filter_map(|(_, note)| note.time);
        let running = (seat == self.game().seat_to_move()).then_some(self.thinking);
        noted.chain(running).fold(Duration::ZERO, Duration::saturating_add)
    }
}

/// Whether `later` is `game`, or follows from it by more moves.
pub fn leads_to(game: &Game, later: &Game) -> bool {
    (game.start(), game.rules()) == (later.start(), later.rules())
        && later.history().starts_with(game.history())
}

/// A player as a menu lists them: `Human`, `Easy`.
pub fn title(player: Player) -> String {
    let name = player.to_string();
    name[..1].to_uppercase() + &name[1..]
}

#[cfg(test)]
mod tests {
    use plansza_kalah::Side;

    use super::*;

    fn table(names: [&str; 2], moves: &str) -> Table {
        let mut table = Table::new(Record::new(Game::default(), names));
        moves.split(' ').for_each(|choice| table.play(choice.parse().unwrap(), None));
        table
    }

    fn moves(game: &Game) -> usize {
        game.history().len()
    }

    #[test]
    fn an_undo_goes_back_to_the_humans_move_and_a_redo_restores_the_reply() {
        let mut table = table(["Ada", "easy"], "3 6 2 1");
        let whole = table.record().clone();
        table.undo();
        assert_eq!((moves(table.game()), table.awaited()), (1, Some(Player::Human)));
        table.redo();
        assert_eq!((table.record(), table.can_redo()), (&whole, false));
    }

    #[test]
    fn the_computers_opening_cannot_be_taken_back() {
        assert!(!table(["easy", "human"], "3 6").can_undo());
    }

    #[test]
    fn an_undo_between_computers_takes_one_move_and_holds_them() {
        let mut table = table(["easy", "hard"], "3 6 2");
        table.undo();
        assert_eq!((moves(table.game()), table.awaited()), (2, None));
    }

    #[test]
    fn undoing_a_resignation_keeps_every_move() {
        let mut table = table(["human", "easy"], "3 6");
        table.resign();
        assert_eq!(table.record().winner(), Some(Side::North));
        table.undo();
        assert_eq!((moves(table.game()), table.has_ended()), (2, false));
    }

    #[test]
    fn looking_back_changes_nothing_until_play_goes_on_from_there() {
        let mut table = table(["human", "human"], "3 6 2 1");
        let revision = table.revision();
        table.look_at(2);
        assert_eq!((moves(table.in_view()), moves(table.game())), (2, 4));
        assert_eq!(table.revision(), revision);
        table.play_from_view();
        assert_eq!((moves(table.game()), table.can_redo()), (2, true));
        table.play("5".parse().unwrap(), None);
        assert!(!table.can_redo());
    }

    #[test]
    fn the_clocks_start_with_the_first_move_and_charge_the_mover() {
        let (mut table, second) = (table(["human", "human"], "9"), Duration::from_secs(1));
        table.pass_time(60 * second);
        table.play("1".parse().unwrap(), None);
        table.pass_time(3 * second);
        table.play("1".parse().unwrap(), None);
        table.pass_time(second);
        assert_eq!(Seat::BOTH.map(|seat| table.time_taken(seat)), [second, 3 * second]);
    }
}
