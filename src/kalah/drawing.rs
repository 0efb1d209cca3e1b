//! The board in colour.

use anstyle::{AnsiColor, Style};
use plansza_kalah::{DiagramPart, Game, Side};

/// The colour of a side's seeds and name.
pub fn colour(side: Side) -> Style {
    match side {
        Side::South => AnsiColor::Cyan.on_default(),
        Side::North => AnsiColor::Yellow.on_default(),
    }
}

/// Draws the board with `near` at the bottom.
pub fn draw_board(game: &Game, near: Side) -> String {
    game.styled_diagram(near, |part, text| {
        let style = match part {
            DiagramPart::Seeds(side) => colour(side).bold(),
            DiagramPart::Labels(side) => colour(side),
            _ => Style::new(),
        };
        format!("{style}{text}{style:#}")
    })
}
