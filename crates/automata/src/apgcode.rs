//! Catagolue's names for objects, such as `xq4_153`.
//!
//! After the prefix come strips of five rows, separated by `z`. Each column of a strip is one
//! digit in base 32, with the top row lowest. `w`, `x` and `y` with a digit stand for 2, 3, and 4
//! or more empty columns.
//!
//! In a Generations rule several such layers follow each other, with `_` between them. The first has
//! the live cells and the second the dying ones. The others are the binary digits, from the lowest
//! up, of how many more generations a dying cell will stay.

use crate::{Cell, Point, Rule, StateRole};

pub const STRIP: i64 = 5;
const LONGEST_GAP: usize = 39;
/// The letters that are no column, as digits in base 36.
pub const W: i64 = 32;
pub const X: i64 = 33;
pub const Y: i64 = 34;
pub const Z: i64 = 35;

/// Whether a rule's states are those that layers can give: alive, and then dying.
pub fn has_layers_for(rule: &Rule) -> bool {
    rule.states() == 2 || matches!(rule.role(2), StateRole::Dying { .. })
}

/// The layers that a cell in `state` is on, as bits, in a rule of so many `states`.
pub fn layers_of(state: u8, states: u16) -> u16 {
    const DYING: u16 = 0b10;
    match u16::from(state) {
        state @ (0 | 1) => state,
        state => DYING | (states - 1 - state) << 2,
    }
}

/// The part after the prefix, for cells whose coordinates start at 0, in a rule of so many `states`.
pub fn encode(cells: &[Cell], states: u16) -> String {
    let in_use = cells.iter().fold(1, |any, cell| any | layers_of(cell.state, states));
    let layer = |number: u32| {
        let is_on_it = |cell: &&Cell| layers_of(cell.state, states) >> number & 1 == 1;
        encode_layer(cells.iter().filter(is_on_it).map(|cell| cell.place()))
    };
    (0..=in_use.ilog2()).map(layer).collect::<Vec<_>>().join("_")
}

fn encode_layer(cells: impl Iterator<Item = Point>) -> String {
    let mut strips: Vec<Vec<u32>> = Vec::new();
    for Point { x, y } in cells {
        strips.resize(strips.len().max((y / STRIP) as usize + 1), Vec::new());
        let strip = &mut strips[(y / STRIP) as usize];
        strip.resize(strip.len().max(x as usize + 1), 0);
        strip[x as usize] |= 1 << (y % STRIP);
    }
    if strips.is_empty() {
        return "0".to_owned();
    }
    let digit = |value: u32| char::from_digit(value, 36).expect("values are below 36");
    let piece = |columns: &[u32]| match columns.len() {
        1 => digit(columns[0]).to_string(),
        2 => "w".to_owned(),
        3 => "x".to_owned(),
        gap => format!("y{}", digit(gap as u32 - 4)),
    };
    let strip = |columns: &Vec<u32>| -> String {
        columns
            .chunk_by(|a, b| a | b == 0)
            .flat_map(|gap| gap.chunks(LONGEST_GAP))
            .map(piece)
            .collect()
    };
    strips.iter().map(strip).collect::<Vec<_>>().join("z")
}
