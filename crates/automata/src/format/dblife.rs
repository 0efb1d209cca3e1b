//! The files of David Bell's dblife: a line for each row, with counts, as in `23.O15.3O`.

use super::draft::{Draft, FURTHEST};
use super::lines::{Lines, character_at};
use super::sheet::Sheet;
use super::{Problem, ReadError};
use crate::cells::LEAF;
use crate::{Bounds, Cell, Point};

/// Whether a line moves dblife's cursor, as `5k10h@!` does.
fn is_command(line: &str) -> bool {
    line.contains('@') && line.chars().all(|letter| "0123456789hjkl@! ".contains(letter))
}

/// Whether a text starts with a `!` comment, and has rows with counts.
pub fn resembles(text: &str) -> bool {
    let rows = || {
        let lines = text.lines().map(str::trim);
        lines.filter(|line| !line.is_empty() && !line.starts_with(['!', '#']) && !is_command(line))
    };
    let is_row = |row: &str| {
        row.ends_with(['.', 'O']) && row.chars().all(|letter| "0123456789.O".contains(letter))
    };
    let has_count = |row: &str| row.contains(|letter| ('1'..='9').contains(&letter));
    let has_command =
        || text.lines().any(|line| is_command(line) && line.contains(char::is_alphabetic));
    text.trim_start().starts_with('!')
        && rows().all(is_row)
        && rows().any(|row| row.contains('O'))
        && (rows().any(has_count) || has_command())
}

pub fn read(source: &mut Lines<'_>, draft: &mut Draft<'_>) -> Result<(), ReadError> {
    let mut sheet = draft.sheet();
    let mut y = 0;
    let mut has_begun = false;
    while source.advance()? {
        let line = source.line();
        if line.starts_with(['!', '#']) {
            draft.marked_comment(line, source);
            has_begun = true;
        } else if has_begun {
            // As in Golly, a command is not obeyed, and takes up a row like an empty line.
            if !is_command(line) {
                read_row(y, &mut sheet, source, draft)?;
            }
            y += 1;
        }
    }
    draft.pattern.cells = sheet.finish(&Default::default())?;
    draft.pattern.frame = Some(Bounds::new(0, 0, 0u32, 0u32));
    Ok(())
}

fn read_row(
    y: i64,
    sheet: &mut Sheet,
    source: &Lines<'_>,
    draft: &Draft<'_>,
) -> Result<(), ReadError> {
    let row = source.line();
    let mut x = 0;
    let mut count = 0;
    for (at, symbol) in row.char_indices() {
        let length = count.max(1);
        match symbol {
            '0'..='9' => count = count * 10 + u64::from(symbol as u8 - b'0'),
            '.' | 'O' => {
                if symbol == 'O' {
                    draft.check_stop()?;
                    sheet.check_at_least(length / LEAF as u64)?;
                    (x..x + length)
                        .try_for_each(|x| sheet.paint(Cell::at(Point::new(x as i64, y), 1)))?;
                }
                x += length;
                count = 0;
            }
            _ => return Err(source.expected(character_at(row, at), "a count, `.` or `O`")),
        }
        if x + count >= FURTHEST {
            return Err(source.error(character_at(row, at), Problem::Limit("2^60 cells across")));
        }
    }
    if count > 0 {
        return Err(source.expected(&row[row.len()..], "`.` or `O` after the count"));
    }
    Ok(())
}
