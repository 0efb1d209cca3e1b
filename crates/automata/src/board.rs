//! The teaching interface to Life.

use std::fmt;

use crate::{Cell, Pattern, Rule, Topology};

/// A live cell that is not on its board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the cell ({x}, {y}) is outside a board of {size} x {size}")]
#[non_exhaustive]
pub struct OffBoard {
    /// The cell's column.
    pub x: usize,
    /// The cell's row.
    pub y: usize,
    /// The board's side.
    pub size: usize,
}

/// Life on a small N x N torus. The origin is at the bottom left, and y grows upward.
///
/// ```
/// use plansza_automata::Board;
///
/// let board = Board::new(4, [(1, 0), (1, 1), (1, 2)])?;
/// assert_eq!(board.to_string(), "\
/// +----+
/// |    |
/// | o  |
/// | o  |
/// | o  |
/// +----+");
/// assert_eq!(board.next_generation().to_string(), "\
/// +----+
/// |    |
/// |    |
/// |ooo |
/// |    |
/// +----+");
/// # Ok::<(), plansza_automata::OffBoard>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    /// From the bottom up.
    rows: Vec<Vec<bool>>,
}

impl Board {
    /// A board of `size` x `size` with these cells alive.
    ///
    /// # Errors
    /// If a cell lies outside the board.
    pub fn new(
        size: usize,
        live: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<Self, OffBoard> {
        let mut rows = vec![vec![false; size]; size];
        for (x, y) in live {
            *rows.get_mut(y).and_then(|row| row.get_mut(x)).ok_or(OffBoard { x, y, size })? = true;
        }
        Ok(Self { rows })
    }

    /// The number of cells along a side.
    pub fn size(&self) -> usize {
        self.rows.len()
    }

    /// Whether the cell at (`x`, `y`) is on the board and alive.
    pub fn is_alive(&self, x: usize, y: usize) -> bool {
        self.rows.get(y).and_then(|row| row.get(x)) == Some(&true)
    }

    /// The live cells, row by row from the bottom.
    pub fn live_cells(&self) -> impl Iterator<Item = (usize, usize)> {
        let places = (0..self.size()).flat_map(|y| (0..self.size()).map(move |x| (x, y)));
        places.filter(|&(x, y)| self.is_alive(x, y))
    }

    /// The board one generation later.
    #[must_use]
    pub fn next_generation(&self) -> Self {
        let life = Rule::life();
        let wrap = |at: usize, by: i64| (at as i64 + by).rem_euclid(self.size() as i64) as usize;
        let lives = |x: usize, y: usize| {
            life.next(self.rows[y][x].into(), |dx, dy| self.rows[wrap(y, dy)][wrap(x, dx)]) == 1
        };
        Self {
            rows: (0..self.size())
                .map(|y| (0..self.size()).map(|x| lives(x, y)).collect())
                .collect(),
        }
    }
}

/// The board in a frame, with no final newline.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let edge = "-".repeat(self.size());
        writeln!(f, "+{edge}+")?;
        for row in self.rows.iter().rev() {
            writeln!(
                f,
                "|{}|",
                row.iter().map(|&alive| if alive { 'o' } else { ' ' }).collect::<String>()
            )?;
        }
        write!(f, "+{edge}+")
    }
}

/// The same picture on the same torus, for the fast engines.
impl From<&Board> for Pattern {
    fn from(board: &Board) -> Self {
        let size = board.size() as i64;
        let cell = |(x, y): (usize, usize)| Cell {
            x: x as i64 - size / 2,
            y: size - 1 - y as i64 - size / 2,
            state: 1,
        };
        let rule = Rule::life().on(Topology::torus(size as u32, size as u32));
        Self::new(rule, board.live_cells().map(cell).collect()).expect("a board's cells lie on it")
    }
}
