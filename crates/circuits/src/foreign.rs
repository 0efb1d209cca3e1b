//! Files that were written for other programs.
//!
//! Dozens of programs read lines like ours. Their single cells and wires are ours too, but no two
//! agree on the shape of a gate. A file without our version line may be theirs, so whatever goes
//! wrong round one of its parts is explained by that.

use plansza_automata::{Axis, Cell};

use crate::Part;
use crate::document::Document;
use crate::document::model::{Element, Item, Model, terminals_in};
use crate::document::words::is_number;
use crate::error::{Concern, LineConcern, OTHER_SHAPES};
use crate::part::key;

/// Words for cells and wires that we read and never write.
const THEIR_WORDS: [&str; 5] = ["wirecell", "cable", "copper", "wireline", "insulator"];

/// The size of `item` if it is a built-in part, and that other programs may differ in it.
pub fn shape_advice(model: &Model, item: &Item) -> Option<String> {
    let Element::Part(part, placement) = &item.element else { return None };
    let cells = part.cells(placement);
    let [width, height] = Axis::BOTH.map(|axis| {
        let places = || cells.iter().map(|cell: &Cell| cell.place()[axis]);
        places().max().unwrap_or(0) - places().min().unwrap_or(0) + 1
    });
    let size = format!("{} is {width} cells wide and {height} high", part.name());
    Some(if model.is_signed() {
        format!("this {size}")
    } else {
        format!("our {size}, and {OTHER_SHAPES}")
    })
}

/// A note on the first gate of a file that is spelled as other programs spell theirs. The diode is
/// no gate here, since ours has the shape of the classic example.
pub fn gate_note(document: &Document) -> Option<LineConcern> {
    let model = &document.model;
    // Only we have inputs and probes.
    if model.is_signed() || terminals_in(&model.items).next().is_some() {
        return None;
    }
    let is_gate =
        |item: &&Item| matches!(item.element, Element::Part(part, _) if part != Part::Diode);
    let gate = model.items.iter().find(is_gate)?;

    let first_word = |line: usize| document.words(line).peek().unwrap_or("");
    let has_bare_size = model.header_lines.iter().any(|&line| is_number(first_word(line)));
    let is_spelled_otherwise = |item: &Item| {
        let word = key(first_word(item.line));
        match item.element {
            Element::Part(part, _) => word != key(part.name()),
            _ => THEIR_WORDS.contains(&&*word),
        }
    };
    (has_bare_size || model.items.iter().any(is_spelled_otherwise)).then(|| LineConcern {
        advice: shape_advice(model, gate),
        ..LineConcern::new(gate.line, Concern::ForeignGate)
    })
}
