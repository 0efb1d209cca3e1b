//! Text that gave no cells, though it may have been meant to.
//!
//! `#` starts a comment here, and is a conductor in other programs' pictures. So a row of a
//! picture can pass for a comment.

use plansza_automata::wireworld::CONDUCTOR;

use crate::document::Document;
use crate::document::model::terminals_in;
use crate::error::{Concern, LineConcern};
use crate::layout::CellLayout;

/// What pictures draw heads and tails with.
const ELECTRON_SYMBOLS: &str = "@~Ht";
/// What they draw conductors and empty cells with.
const OTHER_SYMBOLS: &str = "#. \t";

/// A line that is nothing but a comment that starts with `#`.
struct CommentLine<'a> {
    number: usize,
    text: &'a str,
}

impl CommentLine<'_> {
    fn could_be_cells(&self) -> bool {
        let is_symbol = |sign| ELECTRON_SYMBOLS.contains(sign) || OTHER_SYMBOLS.contains(sign);
        self.text.chars().all(is_symbol)
    }

    /// Whether it has a wire of several cells, and not only the mark of a comment.
    fn has_wire(&self) -> bool {
        self.text.matches('#').count() > 1
    }

    /// A rule such as `#~~~~~~#` has none, since one electron never follows another so closely.
    fn has_electron(&self) -> bool {
        self.text.contains(|sign| ELECTRON_SYMBOLS.contains(sign)) && !self.text.contains("~~~")
    }
}

/// Comments that may be a picture; or else that the circuit has no cells, if it has none.
pub fn concerns(document: &Document, layout: &CellLayout) -> Vec<LineConcern> {
    let Document { model, text } = document;
    let lines = text.numbers().map(|number| CommentLine { number, text: text.line(number) });
    let comments: Vec<_> = lines.filter(|line| line.text.trim_start().starts_with('#')).collect();
    let has_conductors = layout.cells.values().any(|&state| state == CONDUCTOR);

    // Each block of comments is judged as a whole, since rules and boxes round prose look like wires.
    let picture_in = |block: &[CommentLine<'_>]| {
        let rows = || block.iter().filter(|line| line.could_be_cells());
        let first = rows().find(|row| row.has_wire() || row.has_electron())?;
        let is_all_rows = rows().count() == block.len();
        let has_shape = rows().any(|row| row.has_wire() && row.text != first.text);
        let matters = !has_conductors
            || rows().any(|row| row.has_wire() && row.has_electron())
            || (is_all_rows && has_shape && !model.is_signed());
        matters.then(|| LineConcern::new(first.number, Concern::CommentLikeCells))
    };
    let blocks = comments.chunk_by(|line, next| line.number + 1 == next.number);
    let mut concerns: Vec<LineConcern> = blocks.filter_map(picture_in).collect();

    if let Some(logic) = model.logic_blocks.first().filter(|_| layout.cells.is_empty()) {
        concerns.push(LineConcern::new(*logic.start(), Concern::NotBuilt));
    }

    // We save an empty board as a header alone, so that is no surprise. Nor is a file of parts.
    let is_library =
        model.definitions.iter().any(|part| terminals_in(&part.items).next().is_some());
    if concerns.is_empty() && layout.cells.is_empty() && !is_library {
        let is_ours = |number: &usize| model.is_signed() && model.header_lines.contains(number);
        let mut others = text.numbers().filter(|number| !is_ours(number));
        let content = others.find(|&number| !text.line(number).trim().is_empty());
        concerns.extend(content.map(|line| LineConcern::new(line, Concern::NoCells)));
    }
    concerns
}
