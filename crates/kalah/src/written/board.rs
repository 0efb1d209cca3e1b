//! Reading a board as it is seen: our drawing, rows of numbers, or one list.

use std::str::FromStr;

use plansza_host::printable;

use super::HoleOrder;
use crate::{Game, Position, PositionError, Rules, Side};

/// What stands between the numbers of a row.
const SEPARATORS: &str = ",;:|│├┤[](){}";
/// What the frame of a drawing is made of.
const FRAME: &str = "─┼┬┴┌┐└┘+-=_";
/// A drawing of the widest board takes 2 KB.
const LONGEST: usize = 16 << 10;

/// A board that somebody has typed or pasted.
///
/// It may be a [`Position`] in angle brackets, a [`Game::diagram`], two or three rows of numbers
/// as they lie before the player, or one list of all holes in some [`HoleOrder`]. The words
/// `North to move`, or `north` at the end of a single line, say whose turn it is.
///
/// ```
/// use plansza_kalah::WrittenBoard;
///
/// let board: WrittenBoard = "  1 0 5\n4       2\n  3 3 0".parse()?;
/// assert_eq!(board.position(None).to_string(), "<3,2,4,3,3,0,5,0,1>");
/// # Ok::<(), plansza_kalah::BoardError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WrittenBoard {
    form: BoardForm,
    to_move: Option<Side>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum BoardForm {
    /// In our own notation.
    Notation(Position),
    /// Laid out so that each number's hole is plain to see.
    Drawn(Position),
    /// Numbers whose order is a matter of custom.
    Listed { holes: Vec<u16>, usual: HoleOrder },
}

/// Why a text is no board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// Its numbers make no position.
    #[error(transparent)]
    Position(#[from] PositionError),
    /// This word has no place in a board.
    #[error("`{0}` is not a number of seeds")]
    Word(String),
    /// Its rows hold these counts of numbers, which fit no layout.
    #[error(
        "found {} numbers; six pits a side take 14 with the stores, or <6,0,0,4,4,4,4,4,4,4,4,4,4,4,4>",
        counts(.0)
    )]
    Shape(Vec<usize>),
    /// It is far too long.
    #[error("this is over 16 KiB, the limit for a board")]
    TooLong,
}

fn counts(rows: &[usize]) -> String {
    match rows {
        [] => "no".to_owned(),
        [_, _, _, _, ..] => format!("{} rows of", rows.len()),
        _ => rows.iter().map(usize::to_string).collect::<Vec<_>>().join(" + "),
    }
}

impl WrittenBoard {
    /// The board as South sees it. A list of numbers is taken in `order`, or in its usual one.
    pub fn position(&self, order: Option<HoleOrder>) -> Position {
        match &self.form {
            BoardForm::Notation(position) | BoardForm::Drawn(position) => *position,
            BoardForm::Listed { holes, usual } => {
                order.unwrap_or(*usual).position(holes).expect("no order changes the limits")
            }
        }
    }

    /// The order that is assumed for it, unless its form leaves no doubt.
    pub fn usual_order(&self) -> Option<HoleOrder> {
        match self.form {
            BoardForm::Listed { usual, .. } => Some(usual),
            _ => None,
        }
    }

    /// The side to move, if the text says.
    pub fn to_move(&self) -> Option<Side> {
        self.to_move
    }

    /// The game that starts here. The side that the text names goes before `to_move`.
    pub fn game(&self, order: Option<HoleOrder>, to_move: Side, rules: Rules) -> Game {
        Game::begun_by(self.to_move.unwrap_or(to_move), self.position(order), rules)
    }

    /// A warning, if no game with equal pits has this many seeds: one was probably miscounted.
    /// Our own notation with empty stores is taken for a composed start.
    pub fn doubt(&self) -> Option<String> {
        let position = self.position(None);
        let is_composed =
            matches!(self.form, BoardForm::Notation(_)) && position.stores() == [0, 0];
        let total = usize::from(position.total());
        let pits = 2 * position.pits();
        let nearest = ((total + pits / 2) / pits).max(1);
        (!is_composed && total % pits != 0).then(|| {
            format!(
                "the board holds {total} seeds, where a game that began with {nearest} a pit has {}",
                nearest * pits
            )
        })
    }
}

impl From<Position> for WrittenBoard {
    fn from(position: Position) -> Self {
        Self { form: BoardForm::Notation(position), to_move: None }
    }
}

impl FromStr for WrittenBoard {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Self, BoardError> {
        if text.len() > LONGEST {
            return Err(BoardError::TooLong);
        }
        let lower_case = text.trim().to_lowercase();
        let (text, to_move) = without_mover(&lower_case);
        let form = if text.starts_with('<') {
            BoardForm::Notation(text.parse()?)
        } else if text.contains('│') {
            drawing(&text)?
        } else {
            layout(text.split(['\n', '/']))?
        };
        Ok(Self { form, to_move })
    }
}

/// Takes out the words that say whose turn it is.
fn without_mover(text: &str) -> (String, Option<Side>) {
    for side in Side::BOTH {
        let phrase = format!("{} to move", side.name());
        if text.contains(&phrase) {
            return (text.replace(&phrase, "").trim().to_owned(), Some(side));
        }
        if let Some(rest) = text.strip_suffix(side.name()).filter(|_| !text.contains('\n')) {
            return (rest.to_owned(), Some(side));
        }
    }
    (text.to_owned(), None)
}

/// Reads our own drawing, whatever was copied along with it.
fn drawing(text: &str) -> Result<BoardForm, BoardError> {
    let form = layout(text.lines().filter(|line| line.contains('│')))?;

    // The far side's name stands just above the frame.
    let above = text.lines().take_while(|line| !line.contains(['┌', '│'])).last();
    let is_turned = above.is_some_and(|line| line.trim_start().starts_with(Side::South.name()));
    Ok(match form {
        BoardForm::Drawn(position) if is_turned => BoardForm::Drawn(position.flipped()),
        form => form,
    })
}

/// Tells from the lengths of its rows how a board is laid out.
fn layout<'a>(lines: impl Iterator<Item = &'a str>) -> Result<BoardForm, BoardError> {
    let mut rows = lines.map(numbers).collect::<Result<Vec<_>, _>>()?;
    rows.retain(|row| !row.is_empty());
    let rows: Vec<&[u16]> = rows.iter().map(Vec::as_slice).collect();
    let drawn = |far: &[u16], near: &[u16], [left, right]: [u16; 2]| {
        let far: Vec<u16> = far.iter().rev().copied().collect();
        Ok(BoardForm::Drawn(Position::new([right, left], [near, &far])?))
    };
    let listed = |usual: HoleOrder| {
        let holes = rows.concat();
        usual.position(&holes)?;
        Ok(BoardForm::Listed { holes, usual })
    };
    match rows[..] {
        // The stores stand between the rows, or at both ends of one of them.
        [far, &[left, right], near] if far.len() == near.len() => drawn(far, near, [left, right]),
        [&[left, ref far @ .., right], near] if far.len() == near.len() => {
            drawn(far, near, [left, right])
        }
        [far, &[left, ref near @ .., right]] if far.len() == near.len() => {
            drawn(far, near, [left, right])
        }
        [far @ [_, _, ..], near] if far.len() == near.len() => listed(HoleOrder::Reading),
        [all @ [_, _, _, _, ..]] if all.len() % 2 == 0 => listed(HoleOrder::Sowing),
        // Our notation without its brackets.
        [&[pits, south, north, ref both @ ..]] if both.len() == 2 * usize::from(pits) => {
            let rows = both.split_at(pits.into()).into();
            Ok(BoardForm::Notation(Position::new([south, north], rows)?))
        }
        _ => Err(BoardError::Shape(rows.iter().map(|row| row.len()).collect())),
    }
}

/// The numbers of one row. A dot is an empty pit.
fn numbers(line: &str) -> Result<Vec<u16>, BoardError> {
    const LONGEST_ECHO: usize = 20;

    let is_decoration = |word: &str| {
        word.chars().all(|character| FRAME.contains(character))
            || Side::BOTH.iter().any(|side| side.name() == word)
    };
    let number = |word: &str| match word {
        "·" | "." => Ok(0),
        _ if word.bytes().all(|byte| byte.is_ascii_digit()) => Ok(word.parse().unwrap_or(u16::MAX)),
        _ => Err(BoardError::Word(printable(word).chars().take(LONGEST_ECHO).collect())),
    };
    let words = line.split(|next: char| next.is_whitespace() || SEPARATORS.contains(next));
    words.filter(|word| !is_decoration(word)).map(number).collect()
}
