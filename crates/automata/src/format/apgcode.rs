//! Catagolue's names for objects, such as `xq4_153`.
//!
//! After the prefix come strips of five rows, separated by `z`. Each column of a strip is one
//! digit in base 32, with the top row lowest. `w`, `x` and `y` with a digit stand for 2, 3, and 4
//! or more empty columns.
//!
//! In a Generations rule several such layers follow each other, with `_` between them. The first has
//! the live cells and the second the dying ones. The others are the binary digits, from the lowest
//! up, of how many more generations a dying cell will stay.

use hashbrown::HashMap;

use super::draft::Draft;
use super::lines::{Lines, character_at};
use super::sheet::{Sheet, check_memory};
use super::{Problem, ReadError};
use crate::{Bounds, Cell, Point, Rule, StateRole};

const STRIP: i64 = 5;
const LONGEST_GAP: usize = 39;
/// The letters that are no column, as digits in base 36.
const W: i64 = 32;
const X: i64 = 33;
const Y: i64 = 34;
const Z: i64 = 35;

/// Enough for 256 states.
const MOST_LAYERS: usize = 10;

/// Whether a rule's states are those that layers can give: alive, and then dying.
pub fn has_layers_for(rule: &Rule) -> bool {
    rule.states() == 2 || matches!(rule.role(2), StateRole::Dying { .. })
}

/// The layers that a cell in `state` is on, as bits, in a rule of so many `states`.
fn layers_of(state: u8, states: u16) -> u16 {
    const DYING: u16 = 0b10;
    match u16::from(state) {
        state @ (0 | 1) => state,
        state => DYING | (states - 1 - state) << 2,
    }
}

pub fn resembles(line: &str) -> bool {
    line.split_once('_').is_some_and(|(prefix, _)| {
        let kind = prefix.trim_end_matches(|letter: char| letter.is_ascii_digit());
        kind.len() < prefix.len()
            && ["xs", "xp", "xq"].iter().any(|known| known.eq_ignore_ascii_case(kind))
    })
}

pub fn read(source: &mut Lines<'_>, draft: &mut Draft<'_>) -> Result<(), ReadError> {
    let mut sheet = None;
    while source.advance()? {
        let line = source.line();
        if line.starts_with(['#', '!']) {
            draft.marked_comment(line, source);
        } else if let Some((_, code)) = line.split_once('_').filter(|_| sheet.is_none()) {
            sheet = Some(decode(code, source, draft)?);
            draft.pattern.name.get_or_insert(line.to_owned());
        } else if !line.is_empty() {
            return Err(source.expected(line, "one apgcode and nothing more"));
        }
    }
    if let Some(sheet) = sheet {
        draft.pattern.cells = sheet.finish(&Default::default())?;
    }
    draft.pattern.frame = Some(Bounds::new(0, 0, 0u32, 0u32));
    Ok(())
}

fn decode(code: &str, source: &Lines<'_>, draft: &Draft<'_>) -> Result<Sheet, ReadError> {
    let mut sheet = draft.sheet();
    if !code.contains('_') {
        decode_layer(code, source, |place| sheet.paint(Cell::at(place, 1)))?;
        return Ok(sheet);
    }

    // Gather the layers that each cell is on.
    let rule = draft.rule();
    if rule.states() == 2 || !has_layers_for(&rule) || code.split('_').count() > MOST_LAYERS {
        return Err(source.error(code, Problem::Layers));
    }
    let mut layers: HashMap<Point, u16> = HashMap::new();
    for (number, layer) in code.split('_').enumerate() {
        decode_layer(layer, source, |place| {
            /// An entry of the map, while that grows.
            const BYTES_A_CELL: u64 = 96;
            *layers.entry(place).or_default() |= 1 << number;
            check_memory(layers.len() as u64 * BYTES_A_CELL, draft.memory)
        })?;
    }

    let states = (1..rule.states()).map(|state| state as u8);
    let state_of: HashMap<u16, u8> =
        states.map(|state| (layers_of(state, rule.states()), state)).collect();
    for (place, layers) in layers {
        let state = state_of.get(&layers).ok_or_else(|| source.error(code, Problem::Layers))?;
        sheet.paint(Cell::at(place, *state))?;
    }
    Ok(sheet)
}

fn decode_layer(
    code: &str,
    source: &Lines<'_>,
    mut paint: impl FnMut(Point) -> Result<(), ReadError>,
) -> Result<(), ReadError> {
    let digit = |at: usize| {
        let digit = code.as_bytes().get(at).and_then(|&byte| char::from(byte).to_digit(36));
        digit
            .map(i64::from)
            .ok_or_else(|| source.expected(character_at(code, at), "a digit or a letter"))
    };
    // The top cell of the next column.
    let mut cursor = Point::default();
    let mut at = 0;
    while at < code.len() {
        match digit(at)? {
            W => cursor.x += 2,
            X => cursor.x += 3,
            Y => {
                at += 1;
                cursor.x += 4 + digit(at)?;
            }
            Z => cursor = Point::new(0, cursor.y + STRIP),
            column => {
                for row in (0..STRIP).filter(|row| column >> row & 1 == 1) {
                    paint(cursor + Point::new(0, row))?;
                }
                cursor.x += 1;
            }
        }
        at += 1;
    }
    Ok(())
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
