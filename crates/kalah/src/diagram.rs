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

use std::fmt::Display;

use crate::{Game, Side};

/// The width of a count or a pit's number.
const DIGITS: usize = 3;
/// A board with more pits than this has no blank after each count, so that it fits 80 columns.
const MOST_PADDED_PITS: usize = 13;

/// A piece of a diagram that belongs to one side, and that a terminal may colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DiagramPart {
    /// The count of seeds in a pit or a store.
    Seeds(Side),
    /// The side's name and the numbers of its pits.
    Labels(Side),
}

impl Game {
    /// The board as text, with `near` at the bottom so that seeds travel anticlockwise.
    pub fn diagram(&self, near: Side) -> String {
        self.styled_diagram(near, |_, text| text.to_owned())
    }

    /// As [`Self::diagram`], with the text of each part replaced by what `style` makes of it.
    pub fn styled_diagram(
        &self,
        near: Side,
        style: impl Fn(DiagramPart, &str) -> String,
    ) -> String {
        let far = !near;
        let view = self.view(near);
        let pits = view.pits();
        let [near_row, far_row] = view.rows();
        let [near_store, far_store] = view.stores();

        // The pieces, each as wide as one cell.
        let padding = if pits > MOST_PADDED_PITS { "" } else { " " };
        let cell = |side, text: &dyn Display| {
            style(DiagramPart::Seeds(side), &format!("{text:>DIGITS$}")) + padding
        };
        let pit =
            |side, &seeds: &u16| if seeds == 0 { cell(side, &"·") } else { cell(side, &seeds) };
        let number = |number: usize| format!("{number:>DIGITS$}{padding} ");
        let blank = " ".repeat(DIGITS + padding.len());
        let line = "─".repeat(DIGITS + padding.len());
        let rule = |cells: usize, joint: &str| vec![line.as_str(); cells].join(joint);

        // The far row runs from right to left.
        let far_numbers: String = (1..=pits).rev().map(number).collect();
        let near_numbers: String = (1..=pits).map(number).collect();
        let far_pits: Vec<String> = far_row.iter().rev().map(|seeds| pit(far, seeds)).collect();
        let near_pits: Vec<String> = near_row.iter().map(|seeds| pit(near, seeds)).collect();
        [
            style(DiagramPart::Labels(far), &format!("{far}{padding}{far_numbers}")),
            format!("┌{}┐", rule(pits + 2, "┬")),
            format!("│{blank}│{}│{blank}│", far_pits.join("│")),
            format!("│{}├{}┤{}│", cell(far, &far_store), rule(pits, "┼"), cell(near, &near_store)),
            format!("│{blank}│{}│{blank}│", near_pits.join("│")),
            format!("└{}┘", rule(pits + 2, "┴")),
            style(DiagramPart::Labels(near), &format!(" {blank} {near_numbers}{near}")),
        ]
        .join("\n")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_picture_at_the_top_of_this_file_is_what_is_drawn() {
        let mut game = Game::default();
        game.play("3".parse().unwrap()).unwrap();
        for line in game.diagram(Side::South).lines() {
            assert!(include_str!("diagram.rs").contains(line.trim_end()), "{line}");
        }
    }
}
