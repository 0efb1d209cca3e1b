//! Reading a line of play: `3,6,2`, `3-6 2`, or with North's pits numbered on round the board.

use std::str::FromStr;

use crate::{Game, IllegalMove, Move, Pit, PitError, Position, Side};

/// Moves that somebody has typed, apart by commas, blanks or hyphens.
///
/// North's pits may be numbered from 1 like South's, or on from South's store: 8 to 13 on the
/// usual board.
///
/// ```
/// use plansza_kalah::{Game, WrittenLine};
///
/// let after = |line: &str| line.parse::<WrittenLine>().unwrap().played_from(&Game::default());
/// assert_eq!(after("3-6 2"), after("3,6,9"));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct WrittenLine(Vec<WrittenMove>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum WrittenMove {
    /// Counted from South's first pit, or from the mover's.
    Hole(usize),
    Swap,
}

/// Why a line cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{reason}")]
#[non_exhaustive]
pub struct LineError {
    /// The move at fault, counted from 1.
    pub number: usize,
    /// What is wrong with it.
    pub reason: String,
}

impl WrittenLine {
    /// The game after these moves.
    ///
    /// # Errors
    /// If one of them is not legal.
    pub fn played_from(&self, game: &Game) -> Result<Game, LineError> {
        let mut game = game.clone();
        for (number, written) in (1..).zip(&self.0) {
            let fault = |reason| LineError { number, reason };
            let choice = written.in_game(&game).map_err(fault)?;
            game.play(choice).map_err(|illegal| fault(illegal.to_string()))?;
        }
        Ok(game)
    }

    /// Whether it numbers North's pits on round a board of so many pits a side.
    pub fn counts_round(&self, pits: usize) -> bool {
        self.0.iter().any(|written| matches!(written, WrittenMove::Hole(hole) if *hole > pits))
    }
}

impl WrittenMove {
    fn in_game(self, game: &Game) -> Result<Move, String> {
        let Self::Hole(hole) = self else { return Ok(Move::Swap) };
        let pits = game.position().pits();
        let norths = pits + 2..=2 * pits + 1;
        if game.is_over() {
            Err(IllegalMove::GameOver.to_string())
        } else if hole <= pits {
            Ok(Pit::at(hole - 1).into())
        } else if !norths.contains(&hole) {
            Err(format!(
                "there is no pit {hole}; each side's pits are numbered 1 to {pits}, and North's \
                 may also be written {} to {}",
                norths.start(),
                norths.end()
            ))
        } else if game.to_move() == Side::North {
            Ok(Pit::at(hole - norths.start()).into())
        } else {
            Err(format!("{hole} is North's pit {}, but South is to move", hole - pits - 1))
        }
    }
}

impl FromStr for WrittenLine {
    type Err = PitError;

    fn from_str(text: &str) -> Result<Self, PitError> {
        const LAST_HOLE: usize = 2 * Position::MAX_PITS + 1;

        let read = |word: &str| match word.parse() {
            Ok(hole @ 1..=LAST_HOLE) => Ok(WrittenMove::Hole(hole)),
            _ if word.eq_ignore_ascii_case("swap") => Ok(WrittenMove::Swap),
            _ => Err(PitError),
        };
        let turns = text.split(|next: char| next.is_whitespace() || ",;".contains(next));
        let words = turns.filter(|turn| !turn.is_empty()).flat_map(|turn| turn.split(['-', '–']));
        words.map(read).collect::<Result<_, _>>().map(Self)
    }
}
