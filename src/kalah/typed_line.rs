//! What a person types on their turn.

use plansza_host::printable;
use plansza_kalah::{Game, Move};

/// A line that was understood.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypedLine {
    /// A move that is legal now.
    Move(Move),
    Hint,
    Undo,
    Resign,
    Help,
    Quit,
}

/// Reads a line typed by the player to move, or explains what is wrong with it.
pub fn parse_typed_line(line: &str, game: &Game) -> Result<TypedLine, String> {
    const LONGEST_ECHO: usize = 20;
    let word = line.trim().to_lowercase();
    let choice = match word.as_str() {
        "h" | "hint" => return Ok(TypedLine::Hint),
        "u" | "undo" => return Ok(TypedLine::Undo),
        "resign" => return Ok(TypedLine::Resign),
        "?" | "help" => return Ok(TypedLine::Help),
        "q" | "quit" | "exit" => return Ok(TypedLine::Quit),
        "" => return Err(format!("type {}, or help", choices(game))),
        "s" => Move::Swap,
        _ => word.parse().map_err(|_| {
            let echo: String = printable(line.trim()).chars().take(LONGEST_ECHO).collect();
            format!("`{echo}` is not a pit or a command; type {}, or help", choices(game))
        })?,
    };
    game.preview(choice).map(|_| TypedLine::Move(choice)).map_err(|illegal| illegal.to_string())
}

/// The legal moves, for a prompt: `1 2 4 swap`.
pub fn choices(game: &Game) -> String {
    game.legal_moves().map(|choice| choice.to_string()).collect::<Vec<_>>().join(" ")
}
