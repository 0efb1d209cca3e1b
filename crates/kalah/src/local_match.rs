//! A game between people and computers at one machine.

use std::time::Duration;

use crate::{
    Computer, ComputerOptions, Ending, Fault, Game, IllegalMove, Level, Move, Note, Played, Player,
    Record, Seat,
};

/// A game in play: its record, who has each seat, their clocks, and what was taken back.
///
/// It is plain state, which neither searches nor reads a clock. A front asks whose move is
/// [`awaited`](Self::awaited), gets that move in its own way, and [`play`](Self::play)s it.
///
/// ```
/// use plansza_kalah::{ComputerOptions, Game, Level, Limits, Match, Player, Seat};
///
/// let mut game = Match::between(Game::default(), [Player::Human, Player::Computer(Level::Easy)]);
/// let mut computer = game.computer(Seat::Second, &ComputerOptions::default()).unwrap();
/// game.play("1".parse()?, None)?;
/// while game.awaited() != Some(Player::Human) {
///     game.play(computer.choose(game.game(), &Limits::default()).unwrap(), None)?;
/// }
/// game.undo(); // Takes back the reply too.
/// assert_eq!(game.game(), &Game::default());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Match {
    record: Record,
    /// By seat.
    players: [Player; 2],
    /// Which of those computers are programs that the front runs by itself.
    is_program: [bool; 2],
    /// The record as it was before each undo, the latest undo last.
    undone: Vec<Record>,
    /// How long the player to move has been thinking.
    thinking: Duration,
    is_paused: bool,
}

impl Match {
    /// Plays on from a record. A name in it that is a level is a computer, and any other a person.
    pub fn new(record: Record) -> Self {
        Self {
            players: Seat::BOTH.map(|seat| Player::named(record.name(seat))),
            is_program: [false; 2],
            record,
            undone: Vec::new(),
            thinking: Duration::ZERO,
            is_paused: false,
        }
    }

    /// A match of the first player against the second.
    pub fn between(game: Game, players: [Player; 2]) -> Self {
        let [first, second] = players.map(|player| player.to_string());
        Self::new(Record::new(game, [&first, &second]))
    }

    /// Shows a game that is played elsewhere. Its names are only names, so no computer is seated.
    pub fn refereed(record: Record) -> Self {
        Self { players: [Player::Human; 2], ..Self::new(record) }
    }

    /// The record so far.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// The game so far.
    pub fn game(&self) -> &Game {
        self.record.game()
    }

    /// Whether the game is over, by its last seed or by a forfeit.
    pub fn has_ended(&self) -> bool {
        self.record.ending() != Ending::Unfinished
    }

    /// Who has a seat.
    pub fn player(&self, seat: Seat) -> Player {
        self.players[seat as usize]
    }

    /// Gives a seat to another player, whose name then stands in the record.
    pub fn set_player(&mut self, seat: Seat, player: Player) {
        self.players[seat as usize] = player;
        self.is_program[seat as usize] = false;
        self.record.rename(seat, &player.to_string());
    }

    /// Gives a seat to a program that the front runs by itself. It counts as a computer, but has
    /// no [`Self::computer`].
    pub fn seat_program(&mut self, seat: Seat, name: &str) {
        self.players[seat as usize] = Player::Computer(Level::default());
        self.is_program[seat as usize] = true;
        self.record.rename(seat, name);
    }

    /// Whether a seat was given by [`Self::seat_program`].
    pub fn is_program(&self, seat: Seat) -> bool {
        self.is_program[seat as usize]
    }

    /// Whether a person plays.
    pub fn has_human(&self) -> bool {
        self.players.contains(&Player::Human)
    }

    /// The seat of the one person who plays, unless there are two or none.
    pub fn lone_human(&self) -> Option<Seat> {
        let is_human = |seat| self.player(seat) == Player::Human;
        Seat::BOTH.into_iter().find(|&seat| is_human(seat) && !is_human(!seat))
    }

    /// A computer to choose the moves of a seat; none for a person.
    ///
    /// The two seats get different seeds, both of which follow from that of the `options`.
    pub fn computer(&self, seat: Seat, options: &ComputerOptions) -> Option<Computer> {
        let seed = options.seed.wrapping_mul(2).wrapping_add(seat as u64);
        let level = self.player(seat).level().filter(|_| !self.is_program(seat))?;
        Some(Computer::new(level, options.clone().with_seed(seed)))
    }

    /// Whether two computers are kept from playing on. A person is never kept.
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Pauses two computers, or lets them play on.
    pub fn set_paused(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
    }

    /// Whose move is awaited; nobody's after the end or during a pause.
    pub fn awaited(&self) -> Option<Player> {
        let is_held = self.has_ended() || (self.is_paused && !self.has_human());
        (!is_held).then(|| self.player(self.game().seat_to_move()))
    }

    /// Plays a move that took `time`, or else as long as the clock has run.
    ///
    /// # Errors
    /// If the move is not legal. The match is then unchanged.
    pub fn play(&mut self, choice: Move, time: Option<Duration>) -> Result<Played, IllegalMove> {
        let played = self.record.play(choice, Note::timed(time.unwrap_or(self.thinking)))?;
        self.undone.clear();
        self.thinking = Duration::ZERO;
        Ok(played)
    }

    /// Gives up for the lone person, or else for the player to move.
    pub fn resign(&mut self) {
        let loser = self.lone_human().unwrap_or(self.game().seat_to_move());
        self.forfeit(loser, Fault::Resignation);
    }

    /// Ends the game as lost by `loser`, unless it has ended already.
    pub fn forfeit(&mut self, loser: Seat, fault: Fault) {
        self.record.forfeit(loser, fault);
        self.undone.clear();
        self.thinking = Duration::ZERO;
    }

    /// Adds a comment to the record, after the game's first so many moves.
    pub fn add_comment(&mut self, moves: usize, text: &str) {
        self.record.add_comment(moves, text);
    }

    /// Whether [`Self::undo`] would take anything back.
    pub fn can_undo(&self) -> bool {
        self.kept_by_undo().is_some()
    }

    /// Takes back a forfeit, or else a person's last move and all that followed it, or else the
    /// last move of two computers. Gives the moves taken back, the latest first.
    pub fn undo(&mut self) -> Vec<Played> {
        self.kept_by_undo().map(|moves| self.take_back_to(moves)).unwrap_or_default()
    }

    /// How many moves an undo leaves.
    fn kept_by_undo(&self) -> Option<usize> {
        let history = self.game().history();
        if matches!(self.record.ending(), Ending::Forfeit(..)) {
            return Some(history.len());
        }
        let may_undo = |seat| !self.has_human() || self.player(seat) == Player::Human;
        history.iter().rposition(|played| may_undo(played.seat))
    }

    /// Keeps only the first so many moves, and gives the others, the latest first. Two computers
    /// are paused, or they would at once play on.
    pub fn take_back_to(&mut self, moves: usize) -> Vec<Played> {
        let taken_back = self.game().history().iter().skip(moves).rev().copied().collect();
        self.undone.push(self.record.clone());
        self.record.truncate(moves);
        self.thinking = Duration::ZERO;
        self.is_paused = true;
        taken_back
    }

    /// Like [`Self::take_back_to`], but the later moves stay in the record as a variation.
    pub fn branch(&mut self, moves: usize) {
        let mut branched = self.record.clone();
        branched.branch(moves);
        self.take_back_to(moves);
        self.record = branched;
    }

    /// Whether something was taken back, and nothing has been played since.
    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    /// Brings back what was last taken back, if anything was. The players stay as they are now.
    pub fn redo(&mut self) {
        let Some(mut record) = self.undone.pop() else { return };
        for seat in Seat::BOTH {
            record.rename(seat, self.record.name(seat));
        }
        self.record = record;
        self.thinking = Duration::ZERO;
    }

    /// Whether the player to move is charged for time. The clocks start with the first move.
    pub fn clock_runs(&self) -> bool {
        self.awaited().is_some() && !self.game().history().is_empty()
    }

    /// Charges the player to move for `time`, if their clock runs.
    pub fn pass_time(&mut self, time: Duration) {
        if self.clock_runs() {
            self.thinking = self.thinking.saturating_add(time);
        }
    }

    /// All the time that a player has taken, that of an unfinished move included.
    pub fn time_taken(&self, seat: Seat) -> Duration {
        let moves = self.game().history().iter().zip(self.record.notes());
        let noted =
            moves.filter(|(played, _)| played.seat == seat).filter_map(|(_, note)| note.time);
        let running = (seat == self.game().seat_to_move()).then_some(self.thinking);
        noted.chain(running).fold(Duration::ZERO, Duration::saturating_add)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Level, Side};

    fn played(names: [&str; 2], moves: &str) -> Match {
        let mut game = Match::new(Record::new(Game::default(), names));
        for choice in moves.split_whitespace() {
            game.play(choice.parse().unwrap(), None).unwrap();
        }
        game
    }

    fn moves(game: &Match) -> usize {
        game.game().history().len()
    }

    #[test]
    fn an_undo_goes_back_to_the_humans_move_and_a_redo_restores_the_reply() {
        let mut game = played(["Ada", "easy"], "3 6 2 1");
        let whole = game.record().clone();
        let taken_back: Vec<_> = game.undo().iter().map(|one| one.choice.to_string()).collect();
        assert_eq!(taken_back, ["1", "2", "6"]);
        assert_eq!((moves(&game), game.awaited()), (1, Some(Player::Human)));
        game.redo();
        assert_eq!((game.record(), game.can_redo()), (&whole, false));
    }

    #[test]
    fn the_computers_opening_cannot_be_taken_back() {
        assert!(!played(["easy", "human"], "3 6").can_undo());
    }

    #[test]
    fn an_undo_between_computers_takes_one_move_and_holds_them() {
        let mut game = played(["easy", "hard"], "3 6 2");
        game.undo();
        assert_eq!((moves(&game), game.awaited()), (2, None));
    }

    #[test]
    fn undoing_a_resignation_keeps_every_move() {
        let mut game = played(["human", "easy"], "3 6");
        game.resign();
        assert_eq!(game.record().winner(), Some(Side::North));
        game.undo();
        assert_eq!((moves(&game), game.has_ended()), (2, false));
    }

    #[test]
    fn the_clocks_start_with_the_first_move_and_charge_the_mover() {
        let mut game = played(["human", "human"], "");
        let second = Duration::from_secs(1);
        game.pass_time(60 * second);
        game.play("1".parse().unwrap(), None).unwrap();
        game.pass_time(3 * second);
        game.play("1".parse().unwrap(), None).unwrap();
        game.pass_time(second);
        assert_eq!(Seat::BOTH.map(|seat| game.time_taken(seat)), [second, 3 * second]);
    }

    #[test]
    fn an_illegal_move_changes_nothing() {
        let mut game = played(["human", "human"], "3 6");
        game.undo();
        let before = game.clone();
        assert!(game.play("3".parse().unwrap(), None).is_err());
        assert_eq!(game, before);
    }

    #[test]
    fn a_player_seated_after_an_undo_stays_through_the_redo() {
        let mut game = played(["Ada", "easy"], "1 1");
        game.undo();
        game.set_player(Seat::Second, Player::Computer(Level::Hard));
        game.redo();
        assert_eq!((moves(&game), game.record().name(Seat::Second)), (2, "hard"));
    }

    #[test]
    fn a_refereed_game_seats_no_computer_whatever_its_names() {
        let game = Match::refereed(Record::new(Game::default(), ["engine", "easy"]));
        assert!(game.computer(Seat::First, &ComputerOptions::default()).is_none());
    }
}
