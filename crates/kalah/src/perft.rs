//! Counting move sequences, to compare one program's rules with another's.

use crate::Game;

/// The number of ways to play exactly `depth` more moves. A swap is a move.
///
/// ```
/// assert_eq!(plansza_kalah::perft(&plansza_kalah::Game::default(), 4), 942);
/// ```
pub fn perft(game: &Game, depth: u32) -> u64 {
    match depth {
        0 => 1,
        1 => game.legal_moves().count() as u64,
        _ => game.legal_moves().map(|choice| perft(&game.after(choice), depth - 1)).sum(),
    }
}
