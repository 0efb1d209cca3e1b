//! The board, and what one move does to it.
//!
//! This is the rule book: it sows seed by seed, and every faster form is tested against it.

use std::fmt;
use std::str::FromStr;

use crate::{Capture, Hole, Pit};

const MOVER: usize = 0;
const OTHER: usize = 1;

/// The seeds on a board, as the player to move sees them.
///
/// Its text form is `<pits,mover's store,other store,mover's row,other row>`, with each row in
/// its owner's sowing order.
///
/// ```
/// use plansza_kalah::{Capture, Position, Turn};
///
/// let position: Position = "<3,0,0,1,0,1,1,4,1>".parse()?;
/// let sowing = position.sow("1".parse()?, Capture::Standard)?;
/// assert_eq!(sowing.after.to_string(), "<3,5,0,0,0,1,1,0,1>");
/// assert_eq!(sowing.turn, Turn::Passes);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    pits: u8,
    stores: [u16; 2],
    rows: [[u16; Self::MAX_PITS]; 2],
}

/// What follows a sowing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// The last seed fell in the mover's store.
    Again,
    /// The opponent moves.
    Passes,
    /// A row is empty, and the game is over.
    Over,
}

/// What one move did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sowing {
    /// The pit that was emptied.
    pub pit: Pit,
    /// How many seeds it held.
    pub seeds: u16,
    /// How many of them were sown into the mover's store.
    pub stored: u16,
    /// The capture that the last seed made.
    pub captured: Option<Captured>,
    /// The seeds that the end of the game swept into the mover's store and into the other.
    pub swept: [u16; 2],
    /// Who moves next.
    pub turn: Turn,
    /// The board afterwards, still as the player who sowed sees it.
    pub after: Position,
}

/// A capture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Captured {
    /// The mover's pit in which the last seed fell.
    pub pit: Pit,
    /// The opponent's pit that faces it.
    pub facing: Pit,
    /// The seeds taken, the last seed included.
    pub seeds: u16,
}

impl Sowing {
    /// Where each seed fell, in order.
    pub fn holes(&self) -> impl Iterator<Item = Hole> + use<> {
        Hole::after(self.pit, self.after.pits()).take(self.seeds.into())
    }

    /// The board as whoever moves next sees it. After the last move that is [`Self::after`].
    pub fn next(&self) -> Position {
        if self.turn == Turn::Passes { self.after.flipped() } else { self.after }
    }
}

/// Why a move cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    /// The board is narrower than that.
    #[error("there is no pit {pit}; the pits are numbered 1 to {pits}")]
    NoSuchPit {
        /// The pit asked for.
        pit: Pit,
        /// The pits in a row.
        pits: usize,
    },
    /// The pit holds no seeds.
    #[error("pit {0} is empty; choose one that holds seeds")]
    EmptyPit(Pit),
    /// A swap without the pie rule, or at the wrong time.
    #[error("sides can be swapped only under the pie rule, in answer to the first turn")]
    NoSwap,
    /// Nobody is to move.
    #[error("the game is over")]
    GameOver,
}

/// Why numbers or text do not make a position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PositionError {
    /// Too few or too many pits.
    #[error("a row has 1 to {} pits", Position::MAX_PITS)]
    Pits,
    /// Too few or too many seeds for a start.
    #[error("a pit starts with 1 to {} seeds", Position::MAX_SEEDS)]
    Seeds,
    /// More seeds than the largest start has.
    #[error("a board holds at most {} seeds", Position::MAX_TOTAL)]
    Total,
    /// The rows differ in length.
    #[error("both rows must have the same number of pits")]
    UnevenRows,
    /// The text is not a list in angle brackets.
    #[error("expected <pits,store,store,row,row>, such as <3,0,0,4,4,4,4,4,4>")]
    Form,
    /// This item of the list, counted from 1, is not a number.
    #[error("item {0} of the position is not a whole number from 0 up")]
    Number(usize),
    /// The list has the wrong length for its number of pits.
    #[error("a position with {pits} pits a side has {} numbers, not {found}", 2 * pits + 3)]
    Length {
        /// The pits in a row.
        pits: usize,
        /// The length of the list.
        found: usize,
    },
}

impl Position {
    /// The most pits in a row.
    pub const MAX_PITS: usize = crate::pit::MAX_PITS;
    /// The most seeds in a pit at the start.
    pub const MAX_SEEDS: u16 = 32;
    /// The most seeds on a board, stores included.
    pub const MAX_TOTAL: u16 = 2 * Self::MAX_PITS as u16 * Self::MAX_SEEDS;

    /// The start of a game with `pits` pits a side and `seeds` seeds in each.
    ///
    /// # Errors
    /// If either number is zero or above its limit.
    pub fn start(pits: usize, seeds: u16) -> Result<Self, PositionError> {
        if !(1..=Self::MAX_SEEDS).contains(&seeds) {
            return Err(PositionError::Seeds);
        }
        let full = [seeds; Self::MAX_PITS];
        let row = full.get(..pits).ok_or(PositionError::Pits)?;
        Self::new([0, 0], [row, row])
    }

    /// Any position, from its stores and rows, the mover's first.
    ///
    /// # Errors
    /// If the rows differ in length, or the board is beyond the limits.
    pub fn new(stores: [u16; 2], rows: [&[u16]; 2]) -> Result<Self, PositionError> {
        let pits = rows[MOVER].len();
        if !(1..=Self::MAX_PITS).contains(&pits) {
            return Err(PositionError::Pits);
        }
        if rows[OTHER].len() != pits {
            return Err(PositionError::UnevenRows);
        }
        let everywhere = stores.iter().chain(rows.into_iter().flatten());
        if everywhere.map(|&seeds| u32::from(seeds)).sum::<u32>() > Self::MAX_TOTAL.into() {
            return Err(PositionError::Total);
        }
        let padded = |row: &[u16]| std::array::from_fn(|pit| row.get(pit).copied().unwrap_or(0));
        Ok(Self { pits: pits as u8, stores, rows: rows.map(padded) })
    }

    /// The number of pits in a row.
    pub fn pits(&self) -> usize {
        self.pits.into()
    }

    /// The mover's store, then the other.
    pub fn stores(&self) -> [u16; 2] {
        self.stores
    }

    /// The mover's row, then the other, each in its owner's sowing order.
    pub fn rows(&self) -> [&[u16]; 2] {
        self.rows.each_ref().map(|row| &row[..self.pits()])
    }

    /// The mover's store less the other.
    pub fn lead(&self) -> i32 {
        i32::from(self.stores[MOVER]) - i32::from(self.stores[OTHER])
    }

    /// The seeds that are not yet in a store.
    pub fn in_play(&self) -> u16 {
        self.rows.as_flattened().iter().sum()
    }

    /// All the seeds, those in the stores too.
    pub fn total(&self) -> u16 {
        self.in_play() + self.stores[MOVER] + self.stores[OTHER]
    }

    /// The same rows with empty stores, which is all that the rest of a game depends on.
    pub(crate) fn without_stores(self) -> Self {
        Self { stores: [0, 0], ..self }
    }

    /// The same board as the other player sees it.
    #[must_use]
    pub fn flipped(mut self) -> Self {
        self.stores.reverse();
        self.rows.reverse();
        self
    }

    /// Whether a row is empty, which ends the game.
    pub fn is_over(&self) -> bool {
        self.rows.contains(&[0; Self::MAX_PITS])
    }

    /// The pits that the mover may sow, in rising order.
    pub fn legal_pits(&self) -> impl Iterator<Item = Pit> + use<> {
        let row = self.rows[MOVER];
        let pits = if self.is_over() { 0 } else { self.pits() };
        (0..pits).filter(move |&pit| row[pit] > 0).map(Pit::at)
    }

    /// Sows one of the mover's pits.
    ///
    /// # Errors
    /// If the game is over, or the pit is missing or empty.
    pub fn sow(&self, pit: Pit, capture: Capture) -> Result<Sowing, IllegalMove> {
        let pits = self.pits();
        if self.is_over() {
            return Err(IllegalMove::GameOver);
        }
        if pit.index() >= pits {
            return Err(IllegalMove::NoSuchPit { pit, pits });
        }
        let mut after = *self;
        let seeds = std::mem::take(&mut after.rows[MOVER][pit.index()]);
        if seeds == 0 {
            return Err(IllegalMove::EmptyPit(pit));
        }

        // Drop one seed in each hole on the way round.
        let mut last = Hole::Own(pit);
        for hole in Hole::after(pit, pits).take(seeds.into()) {
            last = hole;
            match hole {
                Hole::Own(pit) => after.rows[MOVER][pit.index()] += 1,
                Hole::Store => after.stores[MOVER] += 1,
                Hole::Other(pit) => after.rows[OTHER][pit.index()] += 1,
            }
        }
        let stored = after.stores[MOVER] - self.stores[MOVER];

        // The last seed decides on a capture and on who moves next.
        let captured = match last {
            Hole::Own(pit) => after.capture_from(pit.index(), capture),
            _ => None,
        };
        let turn = match last {
            _ if after.is_over() => Turn::Over,
            Hole::Store => Turn::Again,
            _ => Turn::Passes,
        };
        let swept = after.sweep_if_over();
        Ok(Sowing { pit, seeds, stored, captured, swept, turn, after })
    }

    fn capture_from(&mut self, last: usize, capture: Capture) -> Option<Captured> {
        let facing = self.pits() - 1 - last;
        if self.rows[MOVER][last] != 1 || !capture.takes(self.rows[OTHER][facing].into()) {
            return None;
        }
        let seeds = std::mem::take(&mut self.rows[MOVER][last])
            + std::mem::take(&mut self.rows[OTHER][facing]);
        self.stores[MOVER] += seeds;
        Some(Captured { pit: Pit::at(last), facing: Pit::at(facing), seeds })
    }

    /// Once a row is empty, gives each row to its owner, and says how many seeds each got.
    pub(crate) fn sweep_if_over(&mut self) -> [u16; 2] {
        if !self.is_over() {
            return [0, 0];
        }
        [MOVER, OTHER].map(|owner| {
            let seeds = std::mem::take(&mut self.rows[owner]).iter().sum();
            self.stores[owner] += seeds;
            seeds
        })
    }
}

impl Default for Position {
    /// The usual start: six pits of four seeds.
    fn default() -> Self {
        Self::start(6, 4).expect("the usual start is within the limits")
    }
}

impl FromStr for Position {
    type Err = PositionError;

    fn from_str(text: &str) -> Result<Self, PositionError> {
        let list = text.trim().strip_prefix('<').and_then(|rest| rest.strip_suffix('>'));
        let number = |(index, item): (usize, &str)| match item.trim() {
            digits if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) => {
                Ok(digits.parse().unwrap_or(u16::MAX))
            }
            _ => Err(PositionError::Number(index + 1)),
        };
        let items = list.ok_or(PositionError::Form)?.split(',');
        let numbers = items.enumerate().map(number).collect::<Result<Vec<u16>, _>>()?;
        let pits = usize::from(numbers[0]);
        if !(1..=Self::MAX_PITS).contains(&pits) {
            return Err(PositionError::Pits);
        }
        if numbers.len() != 2 * pits + 3 {
            return Err(PositionError::Length { pits, found: numbers.len() });
        }
        Self::new([numbers[1], numbers[2]], numbers[3..].split_at(pits).into())
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{}", self.pits)?;
        for seeds in self.stores.iter().chain(self.rows().into_iter().flatten()) {
            write!(f, ",{seeds}")?;
        }
        f.write_str(">")
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
