//! The formats that are pictures: plaintext, and a torus in a frame.

use std::io::{self, Read, Write};

use super::draft::Draft;
use super::lines::{Lines, character_at};
use super::scan::scan;
use super::sheet::Sheet;
use super::{Format, LARGEST_FILE, ReadError, WriteError, write_comments};
use crate::{Bounds, Budget, Cell, Pattern, Point, Topology};

/// The dead cell, then the ways of writing a live one.
pub const PLAINTEXT_CELLS: &str = ".Oo*Xx";

/// Reads a row of plaintext cells from `start` on, and returns how many there were.
pub fn read_row(
    row: &str,
    start: Point,
    sheet: &mut Sheet,
    source: &Lines<'_>,
) -> Result<u64, ReadError> {
    let mut width = 0;
    for (at, symbol) in row.char_indices() {
        if !PLAINTEXT_CELLS.contains(symbol) {
            return Err(source.expected(
                character_at(row, at),
                "`.` for a dead cell, or `O` or `*` for a live one",
            ));
        }
        sheet.paint(Cell::at(start + Point::new(width, 0), (symbol != '.').into()))?;
        width += 1;
    }
    Ok(width as u64)
}

pub fn read_plaintext(source: &mut Lines<'_>, draft: &mut Draft<'_>) -> Result<(), ReadError> {
    let mut sheet = draft.sheet();
    let mut width = 0;
    // Blank lines are rows, but not before the first cells or after the last.
    let mut height = 0;
    let mut y = 0;
    // Without any dots, blanks before a row may be dead cells or may mean nothing. That matters
    // only if the rows are not all indented alike.
    let mut has_dots = false;
    let mut first_indent = None;
    let mut ambiguity = None;
    while source.advance()? {
        let line = source.line();
        if let Some(comment) = line.strip_prefix('!') {
            draft.comment(comment);
        } else if line.starts_with('#') {
            draft.hash_comment(line);
        } else if !line.is_empty() {
            width = read_row(line, Point::new(0, y), &mut sheet, source)?.max(width);
            has_dots = has_dots || line.contains('.');
            let is_uneven = *first_indent.get_or_insert(source.indent()) != source.indent();
            if is_uneven && !has_dots && ambiguity.is_none() {
                ambiguity = Some(source.expected(line, "`.` for each dead cell, and not a blank"));
            }
            y += 1;
            height = y as u64;
        } else if y > 0 {
            y += 1;
        }
    }
    if let Some(error) = ambiguity.filter(|_| !has_dots) {
        return Err(error);
    }
    draft.pattern.cells = sheet.finish(&Default::default())?;
    draft.pattern.frame = Some(Bounds::new(0, 0, width, height));
    Ok(())
}

pub fn read_framed(source: &mut Lines<'_>, draft: &mut Draft<'_>) -> Result<(), ReadError> {
    let symbols = draft.rule().readable_symbols();
    let mut sheet = draft.sheet();
    // The top of the frame gives the width, and its bottom closes it.
    let mut width = None;
    let mut height = 0;
    let mut closed = false;
    while source.advance()? {
        let line = source.line();
        let between = |mark: char| line.strip_prefix(mark)?.strip_suffix(mark);
        let edge = between('+').filter(|edge| edge.bytes().all(|byte| byte == b'-')).map(str::len);
        match (width, between('|')) {
            _ if line.is_empty() => {}
            _ if line.starts_with(['#', '!']) => draft.comment(&line[1..]),
            _ if closed => return Err(source.expected(line, "nothing after the frame")),
            (None, _) if edge.is_some() => width = edge,
            (Some(_), _) if edge == width => closed = true,
            (Some(width), Some(row)) if row.chars().count() == width => {
                for (x, (at, symbol)) in (0..).zip(row.char_indices()) {
                    let symbol = match symbol {
                        '.' | '\u{a0}' => ' ',
                        'O' | '*' => 'o',
                        other => other,
                    };
                    let expected = if symbols.len() == 2 {
                        "a space or `o`"
                    } else {
                        "a space, `H`, `t` or `#`"
                    };
                    let state = symbols
                        .find(symbol)
                        .ok_or_else(|| source.expected(character_at(row, at), expected))?;
                    sheet.paint(Cell { x, y: height.into(), state: state as u8 })?;
                }
                height += 1;
            }
            _ => {
                return Err(source
                    .expected(line, "a row as wide as the frame's top, between `|` or `+` marks"));
            }
        }
    }
    let Some(width) = width.filter(|_| closed) else {
        return Err(
            source.expected(&source.line()[source.line().len()..], "the bottom of the frame")
        );
    };
    draft.topology = Topology::torus(width as u32, height);
    draft.pattern.cells = sheet.finish(&Default::default())?;
    draft.pattern.frame = Some(Bounds::new(0, 0, width, height));
    Ok(())
}

/// The size of the pattern's picture, if that is fit to write.
fn picture_size(area: &Bounds, format: Format) -> Result<Point<u64>, WriteError> {
    let fits = (&area.width + 3u32) * (&area.height + 2u32) <= LARGEST_FILE.into();
    let size = area.small_size().filter(|_| fits).ok_or(WriteError::TooLarge(format))?;
    Ok(size.map(i64::unsigned_abs))
}

/// Writes each row of the pattern's extent between two copies of `side`.
fn write_rows(
    pattern: &Pattern,
    format: Format,
    symbols: &[u8],
    side: &str,
    budget: &Budget,
    out: &mut dyn Write,
) -> Result<(), WriteError> {
    let area = pattern.extent();
    let Point { x: width, y: height } = picture_size(&area, format)?;
    let mut row = vec![symbols[0]; width as usize];
    let mut written = 0;
    let mut write_up_to = |y: u64, row: &mut [u8]| {
        for _ in written..y {
            [side.as_bytes(), row, side.as_bytes(), b"\n"]
                .iter()
                .try_for_each(|part| out.write_all(part))?;
            row.fill(symbols[0]);
        }
        written = y;
        io::Result::Ok(())
    };
    scan(&pattern.cells, &area, format, budget, |run| {
        write_up_to(run.y, &mut row)?;
        row[run.x as usize..][..run.length as usize]
            .fill(symbols[usize::from(run.state).min(symbols.len() - 1)]);
        Ok(())
    })?;
    Ok(write_up_to(height, &mut row)?)
}

pub fn write_plaintext(
    pattern: &Pattern,
    budget: &Budget,
    out: &mut dyn Write,
) -> Result<(), WriteError> {
    write_comments(pattern, ["!Name: ", "!Author: ", "!"], out)?;
    let Bounds { width, height, .. } = pattern.extent();
    if width.bits() == 0 || height.bits() == 0 {
        // A file without a cell, dead or alive, would be no pattern at all.
        return Ok(writeln!(out, ".")?);
    }
    write_rows(pattern, Format::Plaintext, b".O", "", budget, out)
}

pub fn write_framed(
    pattern: &Pattern,
    budget: &Budget,
    out: &mut dyn Write,
) -> Result<(), WriteError> {
    let width = picture_size(&pattern.extent(), Format::Framed)?.x;
    let edge = |out: &mut dyn Write| {
        io::copy(&mut b"+".chain(io::repeat(b'-').take(width)).chain(&b"+\n"[..]), out)
    };
    edge(out)?;
    write_rows(pattern, Format::Framed, pattern.rule().symbols().as_bytes(), "|", budget, out)?;
    edge(out)?;
    Ok(())
}
