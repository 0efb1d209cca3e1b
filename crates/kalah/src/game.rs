//! A game from its start: whose turn it is, the pie rule, and the moves so far.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use crate::{IllegalMove, Pit, PitError, Position, Rules, Seat, Side, Sowing, Turn};

/// What a player can do. Its text form is a pit number or `swap`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Move {
    /// Sow one of one's own pits.
    Sow(Pit),
    /// Exchange sides under the pie rule.
    Swap,
}

impl Move {
    /// The pit that is sown, unless this is a swap.
    pub fn pit(self) -> Option<Pit> {
        match self {
            Self::Sow(pit) => Some(pit),
            Self::Swap => None,
        }
    }
}

impl From<Pit> for Move {
    fn from(pit: Pit) -> Self {
        Self::Sow(pit)
    }
}

impl FromStr for Move {
    type Err = PitError;

    fn from_str(text: &str) -> Result<Self, PitError> {
        if text.eq_ignore_ascii_case("swap") { Ok(Self::Swap) } else { text.parse().map(Self::Sow) }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sow(pit) => pit.fmt(f),
            Self::Swap => f.pad("swap"),
        }
    }
}

/// A move that was played, and what it did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Played {
    /// The player who moved.
    pub seat: Seat,
    /// The side that they had before the move.
    pub side: Side,
    /// The move.
    pub choice: Move,
    /// What it did to the seeds; a swap moves none.
    pub sowing: Option<Sowing>,
}

/// A game in progress, or over.
///
/// ```
/// use plansza_kalah::{Game, Side};
///
/// let mut game = Game::default();
/// game.play("3".parse()?)?; // Four seeds from pit 3 end in the store.
/// assert_eq!((game.to_move(), game.store(Side::South)), (Side::South, 1));
/// game.undo();
/// assert_eq!(game, Game::default());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    rules: Rules,
    /// As South sees it.
    start: Position,
    first: Side,
    history: Vec<Played>,
}

impl Game {
    /// A game in which South is to move from `start`. If a row is empty it is already over.
    pub fn new(start: Position, rules: Rules) -> Self {
        Self::begun_by(Side::South, start, rules)
    }

    /// A game in which `first` is to move from `start`, which is as South sees it.
    pub fn begun_by(first: Side, mut start: Position, rules: Rules) -> Self {
        start.sweep_if_over();
        Self { rules, start, first, history: Vec::new() }
    }

    /// The side that was to move at the start.
    pub fn first_to_move(&self) -> Side {
        self.first
    }

    /// The rules in force.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// Where the game began, as South sees it.
    pub fn start(&self) -> Position {
        self.start
    }

    /// The moves so far.
    pub fn history(&self) -> &[Played] {
        &self.history
    }

    /// The board as the side to move sees it.
    pub fn position(&self) -> Position {
        let last = self.history.iter().rev().find_map(|played| played.sowing.as_ref());
        match (last, self.first) {
            (Some(sowing), _) => sowing.next(),
            (None, Side::South) => self.start,
            (None, Side::North) => self.start.flipped(),
        }
    }

    /// The side to move. Once the game is over, the side that moved last.
    pub fn to_move(&self) -> Side {
        // A swap sows nothing, and leaves the same side to move.
        let after_sowing = |played: &Played| match played.sowing.as_ref()?.turn {
            Turn::Passes => Some(!played.side),
            Turn::Again | Turn::Over => Some(played.side),
        };
        self.history.iter().rev().find_map(after_sowing).unwrap_or(self.first)
    }

    /// The board as `side` sees it, whoever is to move.
    pub fn view(&self, side: Side) -> Position {
        if side == self.to_move() { self.position() } else { self.position().flipped() }
    }

    /// The seeds in a side's store.
    pub fn store(&self, side: Side) -> u16 {
        self.view(side).stores()[0]
    }

    /// The seeds in South's store and in North's.
    pub fn stores(&self) -> [u16; 2] {
        self.view(Side::South).stores()
    }

    /// Whether the players have exchanged sides.
    pub fn is_swapped(&self) -> bool {
        let answer = self.history.iter().find(|played| played.side != self.first);
        answer.is_some_and(|played| played.choice == Move::Swap)
    }

    /// The player who has `side` now.
    pub fn seat_of(&self, side: Side) -> Seat {
        if (side == Side::South) == self.is_swapped() { Seat::Second } else { Seat::First }
    }

    /// The side that a player has now.
    pub fn side_of(&self, seat: Seat) -> Side {
        if self.seat_of(Side::South) == seat { Side::South } else { Side::North }
    }

    /// The player to move.
    pub fn seat_to_move(&self) -> Seat {
        self.seat_of(self.to_move())
    }

    /// Whether the last seed has been stored.
    pub fn is_over(&self) -> bool {
        self.position().is_over()
    }

    /// The side with the fuller store, which is the winner once the game is over.
    pub fn leader(&self) -> Option<Side> {
        match self.view(Side::South).lead().cmp(&0) {
            Ordering::Greater => Some(Side::South),
            Ordering::Less => Some(Side::North),
            Ordering::Equal => None,
        }
    }

    /// Whether the player to move may exchange sides.
    pub fn can_swap(&self) -> bool {
        self.swap_is_ahead() && self.to_move() != self.first
    }

    /// Whether the pie rule holds and the second player has yet to answer the first turn.
    pub(crate) fn swap_is_ahead(&self) -> bool {
        self.rules.pie && self.history.iter().all(|played| played.side == self.first)
    }

    /// Whether the position and the capture rule alone decide the rest of the game.
    pub(crate) fn is_plain(&self) -> bool {
        !self.swap_is_ahead() && self.may_repeat()
    }

    fn may_repeat(&self) -> bool {
        self.rules.first_move_repeats || !self.history.is_empty()
    }

    /// The moves that can be played: pits in rising order, then the swap.
    pub fn legal_moves(&self) -> impl Iterator<Item = Move> + use<> {
        self.position().legal_pits().map(Move::Sow).chain(self.can_swap().then_some(Move::Swap))
    }

    /// What a move would do, without playing it.
    ///
    /// # Errors
    /// If the move is not legal now.
    pub fn preview(&self, choice: Move) -> Result<Played, IllegalMove> {
        let sowing = match choice {
            Move::Swap if self.is_over() => return Err(IllegalMove::GameOver),
            Move::Swap if self.can_swap() => None,
            Move::Swap => return Err(IllegalMove::NoSwap),
            Move::Sow(pit) => {
                let mut sowing = self.position().sow(pit, self.rules.capture)?;
                if sowing.turn == Turn::Again && !self.may_repeat() {
                    sowing.turn = Turn::Passes;
                }
                Some(sowing)
            }
        };
        Ok(Played { seat: self.seat_to_move(), side: self.to_move(), choice, sowing })
    }

    /// Plays a move for the player to move.
    ///
    /// # Errors
    /// If the move is not legal now. The game is then unchanged.
    pub fn play(&mut self, choice: Move) -> Result<Played, IllegalMove> {
        let played = self.preview(choice)?;
        self.history.push(played);
        Ok(played)
    }

    /// A copy of the game with one of its [`Self::legal_moves`] played.
    pub(crate) fn after(&self, choice: Move) -> Self {
        let mut game = self.clone();
        game.play(choice).expect("the move is legal");
        game
    }

    /// A game with the same future for the player to move, and no more history than that needs.
    pub(crate) fn shortened(&self) -> Self {
        if self.is_plain() {
            Self::new(self.position(), Rules::default().with_capture(self.rules.capture))
        } else {
            self.clone()
        }
    }

    /// The game as it stood after its first so many moves.
    #[must_use]
    pub fn truncated(&self, moves: usize) -> Self {
        let mut game = self.clone();
        game.history.truncate(moves);
        game
    }

    /// Whether `later` is this game, or follows from it by more moves.
    pub fn leads_to(&self, later: &Self) -> bool {
        self.start == later.start
            && self.first == later.first
            && self.rules == later.rules
            && later.history.starts_with(&self.history)
    }

    /// Takes back the last move, if there is one.
    pub fn undo(&mut self) -> Option<Played> {
        self.history.pop()
    }
}

impl Default for Game {
    /// Six pits of four seeds under the default rules.
    fn default() -> Self {
        Self::new(Position::default(), Rules::default())
    }
}
