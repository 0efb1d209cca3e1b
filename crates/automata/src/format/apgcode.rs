//! Catagolue's names for objects, such as `xq4_153`.
//!
//! After the prefix come strips of five rows, separated by `z`. Each column of a strip is one
//! digit in base 32, with the top row lowest. `w`, `x` and `y` with a digit stand for 2, 3, and 4
//! or more empty columns.

use super::ReadError;
use super::draft::Draft;
use super::lines::{Lines, character_at};
use super::sheet::Sheet;
use crate::{Bounds, Cell, Point};

const STRIP: i64 = 5;
const LONGEST_GAP: usize = 39;
/// The letters that are no column, as digits in base 36.
const W: i64 = 32;
const X: i64 = 33;
const Y: i64 = 34;
const Z: i64 = 35;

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
    let digit = |at: usize| {
        let digit = code.as_bytes().get(at).and_then(|&byte| char::from(byte).to_digit(36));
        digit
            .map(i64::from)
            .ok_or_else(|| source.expected(character_at(code, at), "a digit or a letter"))
    };
    let mut sheet = draft.sheet();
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
                for row in 0..STRIP {
                    sheet
                        .paint(Cell::at(cursor + Point::new(0, row), (column >> row & 1) as u8))?;
                }
                cursor.x += 1;
            }
        }
        at += 1;
    }
    Ok(sheet)
}

/// The part after the prefix, for cells whose coordinates start at 0.
pub fn encode(cells: &[Point]) -> String {
    let mut strips: Vec<Vec<u32>> = Vec::new();
    for &Point { x, y } in cells {
        strips.resize(strips.len().max((y / STRIP) as usize + 1), Vec::new());
        let strip = &mut strips[(y / STRIP) as usize];
        strip.resize(strip.len().max(x as usize + 1), 0);
        strip[x as usize] |= 1 << (y % STRIP);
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
