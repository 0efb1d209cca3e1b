//! Reading an [apgcode](crate::apgcode).

use hashbrown::HashMap;

use super::draft::Draft;
use super::lines::{Lines, character_at};
use super::sheet::{Sheet, check_memory};
use super::{Problem, ReadError};
use crate::apgcode::{STRIP, W, X, Y, Z, has_layers_for, layers_of};
use crate::{Bounds, Cell, Point};

/// Enough for 256 states.
const MOST_LAYERS: usize = 10;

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
