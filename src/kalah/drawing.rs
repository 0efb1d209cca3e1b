//! The board as text.
//!
//! ```text
//! North   6    5    4    3    2    1
//! ┌────┬────┬────┬────┬────┬────┬────┬────┐
//! │    │  4 │  4 │  4 │  4 │  4 │  4 │    │
//! │  0 ├────┼────┼────┼────┼────┼────┤  1 │
//! │    │  4 │  4 │  · │  5 │  5 │  5 │    │
//! └────┴────┴────┴────┴────┴────┴────┴────┘
//!         1    2    3    4    5    6  South
//! ```

use anstyle::{AnsiColor, Style};
use plansza_kalah::{Game, Side};

/// The colour of a side's seeds and name.
pub fn colour(side: Side) -> Style {
    match side {
        Side::South => AnsiColor::Cyan.on_default(),
        Side::North => AnsiColor::Yellow.on_default(),
    }
}

/// Draws the board with `near` at the bottom, so that seeds travel anticlockwise.
pub fn draw_board(game: &Game, near: Side) -> String {
    let view = game.view(near);
    let ([near_row, far_row], [near_store, far_store]) = (view.rows(), view.stores());
    let (pits, far) = (view.pits(), !near);
    // Wide boards lose their padding, to fit 80 columns.
    let padding = if pits > 13 { "" } else { " " };
    let cell = |side: Side, text: &dyn std::fmt::Display| {
        format!("{0}{text:>3}{0:#}{padding}", colour(side).bold())
    };
    let pit = |side, &seeds: &u16| if seeds == 0 { cell(side, &"·") } else { cell(side, &seeds) };
    let (blank, line) = (" ".repeat(3 + padding.len()), "─".repeat(3 + padding.len()));
    let rule = |cells: usize, joint: &str| vec![line.as_str(); cells].join(joint);
    let number = |number: usize| format!("{number:>3}{padding} ");

    let far_numbers: String = (1..=pits).rev().map(number).collect();
    let near_numbers: String = (1..=pits).map(number).collect();
    let far_pits: Vec<String> = far_row.iter().rev().map(|seeds| pit(far, seeds)).collect();
    let near_pits: Vec<String> = near_row.iter().map(|seeds| pit(near, seeds)).collect();
    [
        format!("{0}{far}{padding}{far_numbers}{0:#}", colour(far)),
        format!("┌{}┐", rule(pits + 2, "┬")),
        format!("│{blank}│{}│{blank}│", far_pits.join("│")),
        format!("│{}├{}┤{}│", cell(far, &far_store), rule(pits, "┼"), cell(near, &near_store)),
        format!("│{blank}│{}│{blank}│", near_pits.join("│")),
        format!("└{}┘", rule(pits + 2, "┴")),
        format!("{0} {blank} {near_numbers}{near}{0:#}", colour(near)),
    ]
    .join("\n")
}
