//! Counting move sequences, to compare one program's rules with another's.

use crate::board::{AnySower, Board, Row, Sower, with_sower};
use crate::{Game, Turn};

/// The number of ways to play exactly `depth` more moves. A swap is a move.
///
/// ```
/// assert_eq!(plansza_kalah::perft(&plansza_kalah::Game::default(), 4), 942);
/// ```
pub fn perft(game: &Game, depth: u32) -> u64 {
    if depth == 0 {
        1
    } else if game.is_plain() {
        let position = game.position();
        let sower = AnySower::new(&position, game.rules().capture);
        with_sower!(&sower, sower => count(sower, &Board::new(&position), depth))
    } else {
        game.legal_moves().map(|choice| perft(&game.after(choice), depth - 1)).sum()
    }
}

fn count<R: Row>(sower: &Sower<R>, board: &Board<R>, depth: u32) -> u64 {
    if depth == 1 {
        return board.own.occupied().count_ones().into();
    }
    let steps = board.moves().map(|pit| sower.sow(board, pit));
    steps
        .filter(|step| step.turn != Turn::Over)
        .map(|step| count(sower, &step.board, depth - 1))
        .sum()
}
