//! Life 1.05, blocks of dots and stars, and Life 1.06, a list of coordinates.
//!
//! Files mix them up, so one reader takes both.

use std::io::Write;

use super::draft::{Draft, coordinates};
use super::scan::scan;
use super::source::{Source, after, tagged};
use super::text::read_row;
use super::{Format, LARGEST_FILE, ReadError, WriteError, write_story};
use crate::{Cell, Pattern};

pub fn read(source: &mut Source<'_>, draft: &mut Draft<'_>) -> Result<(), ReadError> {
    let mut sheet = draft.sheet();
    let (mut x, mut y) = (0, 0);
    while source.advance()? {
        let line = source.line();
        let (tag, text) = tagged(line);
        match tag {
            "" => {}
            "#N" | "#n" if text.is_empty() => {}
            "#P" | "#p" if text.is_empty() => (x, y) = (0, 0),
            "#P" | "#p" => (x, y) = coordinates(source, text)?,
            "#R" | "#r" => draft.name_rule(text).map_err(|problem| source.error(text, problem))?,
            _ if after("#Life", line).is_some() => {}
            _ if line.starts_with('#') => draft.hash_comment(line),
            _ if line.starts_with('!') => draft.comment(&line[1..]),
            _ if line.starts_with(|first: char| first.is_ascii_digit() || "+-".contains(first)) => {
                let (x, y) = coordinates(source, line)?;
                sheet.paint(Cell { x, y, state: 1 })?;
            }
            _ => {
                read_row(line, (x, y), &mut sheet, source)?;
                y += 1;
            }
        }
    }
    draft.pattern.cells = sheet.finish(&Default::default())?;
    Ok(())
}

pub fn write(pattern: &Pattern, out: &mut dyn Write) -> Result<(), WriteError> {
    const SHORTEST_LINE: u64 = 8;
    let area = pattern.extent();
    let fits = pattern.cells.population() < (LARGEST_FILE / SHORTEST_LINE).into();
    let near = area.union(&crate::Bounds::new(0, 0, 1u32, 1u32)).level() < 60;
    let (Ok(left), Ok(top), true) = (i64::try_from(&area.x), i64::try_from(&area.y), fits && near)
    else {
        return Err(WriteError::TooLarge(Format::Life106));
    };
    writeln!(out, "#Life 1.06")?;
    write_story(pattern, ["#D Name: ", "#D Author: ", "#D "], out)?;
    scan(&pattern.cells, &area, Format::Life106, |run| {
        (run.x..run.x + run.length)
            .try_for_each(|x| writeln!(out, "{} {}", left + x as i64, top + run.y as i64))
    })
}
