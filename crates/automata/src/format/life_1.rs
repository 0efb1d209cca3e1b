//! Life 1.05, blocks of dots and stars, and Life 1.06, a list of coordinates.
//!
//! Files mix them up, so one reader takes both.

use std::io::Write;

use super::convention::PLAINTEXT_ALIVE;
use super::draft::{Draft, coordinates, remark};
use super::lines::{Lines, after, character_at};
use super::scan::scan;
use super::sheet::Sheet;
use super::{Format, LARGEST_FILE, ReadError, WriteError, write_comments};
use crate::{Bounds, Budget, Cell, Pattern, Point};

pub fn read(source: &mut Lines<'_>, draft: &mut Draft<'_>) -> Result<(), ReadError> {
    let mut sheet = draft.sheet();
    // Where the next row of a block starts.
    let mut cursor = Point::default();
    while source.advance()? {
        let line = source.line();
        let (tag, text) = remark(line);
        match tag {
            "" => {}
            "#N" | "#n" if text.is_empty() => {}
            "#P" | "#p" if text.is_empty() => cursor = Point::default(),
            "#P" | "#p" => cursor = coordinates(source, text)?,
            "#R" | "#r" => draft.name_rule_in_remark(text, source)?,
            _ if after("#Life", line).is_some() => {}
            _ if line.starts_with(['#', '!']) => draft.marked_comment(line, source),
            _ if line.starts_with(|first: char| first.is_ascii_digit() || "+-".contains(first)) => {
                sheet.paint(Cell::at(coordinates(source, line)?, 1))?;
            }
            _ => {
                read_row(line, cursor, &mut sheet, source)?;
                cursor.y += 1;
            }
        }
    }
    draft.pattern.cells = sheet.finish(&Default::default())?;
    Ok(())
}

/// Reads a row of a block, from `start` on.
fn read_row(
    row: &str,
    start: Point,
    sheet: &mut Sheet,
    source: &Lines<'_>,
) -> Result<(), ReadError> {
    for (x, (at, symbol)) in (start.x..).zip(row.char_indices()) {
        if symbol != '.' && !PLAINTEXT_ALIVE.contains(symbol) {
            let expected = "`.` for a dead cell, or `O` or `*` for a live one";
            return Err(source.expected(character_at(row, at), expected));
        }
        sheet.paint(Cell { x, y: start.y, state: (symbol != '.').into() })?;
    }
    Ok(())
}

pub fn write(pattern: &Pattern, budget: &Budget, out: &mut dyn Write) -> Result<(), WriteError> {
    const SHORTEST_LINE: u64 = 8;
    let area = pattern.extent();
    let fits = pattern.cells.population() < (LARGEST_FILE / SHORTEST_LINE).into();
    let is_near = area.union(&Bounds::new(0, 0, 1u32, 1u32)).level() < 60;
    let corner = area.corner().small_step_from(&Point::default()).filter(|_| fits && is_near);
    let corner = corner.ok_or(WriteError::TooLarge(Format::Life106))?;
    writeln!(out, "#Life 1.06")?;
    write_comments(pattern, ["#D Name: ", "#D Author: ", "#D "], out)?;
    scan(&pattern.cells, &area, Format::Life106, budget, |run| {
        (run.x..run.x + run.length)
            .try_for_each(|x| writeln!(out, "{} {}", corner.x + x as i64, corner.y + run.y as i64))
    })
}
