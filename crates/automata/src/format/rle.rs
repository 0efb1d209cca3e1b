//! Run-length encoding, with Golly's extension for position and generation.

use std::io::{self, Write};

use num_bigint::{BigInt, BigUint};

use super::draft::{Draft, LONGEST_RULE, coordinates, remark};
use super::header::{self, MOST_DIGITS, value_of};
use super::lines::Lines;
use super::resemblance::is_header;
use super::runs::{LETTERS, Runs};
use super::scan::scan;
use super::{Format, ReadError, ReadWarning, WriteError, write_comments};
use crate::geometry::Point;
use crate::{Axis, Bounds, Budget, Pattern, Rule, Topology};

const LINE_LENGTH: usize = 70;

pub fn read(source: &mut Lines<'_>, draft: &mut Draft<'_>) -> Result<(), ReadError> {
    let mut position = None;
    let mut size = None;
    let mut runs: Option<Runs> = None;
    let mut finished = false;
    // The file of the rule may follow the cells.
    let mut is_in_rule = false;
    while source.advance()? {
        let mut line = source.line();
        let is_above_cells = runs.is_none();
        if is_above_cells && is_header(line) {
            let (header, rest) = header::split(line);
            size = Some(header::read(header, source, draft)?);
            line = rest;
        } else if is_above_cells && header::starts_with_rule(line) {
            // The header has been wrapped.
            let (header, rest) = header::split(line);
            header::read_rule(header, source, draft)?;
            line = rest;
        }

        is_in_rule |= finished && line.starts_with("@RULE ");
        if line.is_empty() {
            continue;
        } else if is_in_rule {
            draft.comment(line);
        } else if line.starts_with('#') && is_above_cells {
            read_remark(line, source, draft, &mut position)?;
        } else if line.starts_with('#') || line.starts_with('!') && is_above_cells && size.is_none()
        {
            // Above the header, `!` starts a comment in the manner of plaintext, and is not the end.
            draft.marked_comment(line, source);
        } else if is_above_cells && line.chars().all(|digit| digit.is_ascii_digit()) {
            return Err(source
                .expected(line, "cells; if this is the end of the header, join the two lines"));
        } else if finished {
            draft.prose(line, source.number());
        } else if let Some(rest) =
            runs.get_or_insert_with(|| Runs::new(draft, b'p')).read(line, source, draft)?
        {
            finished = true;
            match rest.trim() {
                "" => {}
                rest if rest.starts_with("#C ") => draft.marked_comment(rest, source),
                rest => draft.prose(rest, source.number()),
            }
        }
    }
    if !finished {
        draft.warn(ReadWarning::Unfinished);
    }

    let on_own_board = draft.own_board().zip(size.as_ref());
    let position = position.or(on_own_board.map(|(board, size)| place_on(board, size)));
    draft.pattern.frame = position.is_none().then(|| size.unwrap_or(Bounds::new(0, 0, 0u32, 0u32)));
    if let Some(runs) = runs {
        draft.pattern.cells = runs.finish(&position.unwrap_or_default())?;
    }
    Ok(())
}

/// Where Golly starts a pattern that has no position: centred by the `size` in its header if that
/// fits the board, and otherwise at the board's top left.
fn place_on(board: Topology, size: &Bounds) -> Point<BigInt> {
    let sides = Point::new(board.width(), board.height());
    let size = Point::new(&size.width, &size.height);
    let fits = |axis: Axis| {
        size[axis].bits() > 0 && sides[axis].is_none_or(|side| *size[axis] <= side.into())
    };
    let centred = match Axis::BOTH.into_iter().all(fits) {
        true => size.map(BigUint::clone),
        false => sides.map(|side| side.unwrap_or(0).into()),
    };
    centred.map(|length| -BigInt::from(length / 2u32))
}

/// Reads a line that starts with `#` and comes before the cells.
fn read_remark(
    line: &str,
    source: &Lines<'_>,
    draft: &mut Draft<'_>,
    position: &mut Option<Point<BigInt>>,
) -> Result<(), ReadError> {
    let (tag, text) = remark(line);
    if tag.eq_ignore_ascii_case("#CXRLE") {
        if let Some(generation) = value_of("Gen", text) {
            draft.set_generation(source, generation)?;
        }
        if let Some(pair) = value_of("Pos", text) {
            let number = |text: &str| text.trim().parse::<BigInt>().ok();
            let point = pair
                .split_once(',')
                .filter(|_| pair.len() < 2 * MOST_DIGITS)
                .and_then(|(x, y)| Some(Point::big(number(x)?, number(y)?)));
            *position =
                Some(point.ok_or_else(|| source.expected(pair, "a position such as `Pos=-3,12`"))?);
        }
    } else if let "#P" | "#p" | "#R" | "#r" = tag
        && let Ok(Point { x, y }) = coordinates(source, text)
    {
        *position = Some(Point::big(x, y));
    } else if tag == "#r"
        || tag == "#R" && text.len() <= LONGEST_RULE && text.parse::<Rule>().is_ok()
    {
        draft.name_rule_in_remark(text, source)?;
    } else {
        draft.marked_comment(line, source);
    }
    Ok(())
}

/// Fills lines with runs, never splitting one.
struct LineFiller<'a> {
    out: &'a mut dyn Write,
    line: Vec<u8>,
}

impl LineFiller<'_> {
    fn put(&mut self, count: u64, symbol: &[u8]) -> io::Result<()> {
        let start = self.line.len();
        match count {
            0 => return Ok(()),
            1 => {}
            2..10 => self.line.push(b'0' + count as u8),
            _ => write!(self.line, "{count}")?,
        }
        self.line.extend(symbol.iter().copied());
        if self.line.len() > LINE_LENGTH {
            self.line.insert(start, b'\n');
            self.out.write_all(self.line.drain(..=start).as_slice())?;
        }
        Ok(())
    }
}

pub fn write(pattern: &Pattern, budget: &Budget, out: &mut dyn Write) -> Result<(), WriteError> {
    let rule = pattern.rule();
    let placed = pattern.frame.is_none() || pattern.generation != BigUint::ZERO;
    let area = pattern.cells.bounds().filter(|_| placed).unwrap_or_else(|| pattern.extent());
    if placed {
        writeln!(out, "#CXRLE Pos={},{} Gen={}", area.x, area.y, pattern.generation)?;
    }
    write_comments(pattern, ["#N ", "#O ", "#C "], out)?;
    writeln!(out, "x = {}, y = {}, rule = {}", area.width, area.height, rule.in_files())?;
    let symbol = |state: u32| match (rule.states(), state) {
        (2, _) => vec![b"bo"[state as usize]],
        (_, 0) => vec![b'.'],
        (_, ..=LETTERS) => vec![b'A' + (state - 1) as u8],
        _ => vec![b'o' + ((state - 1) / LETTERS) as u8, b'A' + ((state - 1) % LETTERS) as u8],
    };
    let symbols: Vec<_> = (0..rule.states().into()).map(symbol).collect();
    let mut lines = LineFiller { out, line: Vec::new() };
    // Just after the last run.
    let mut cursor = Point::<u64>::default();
    scan(&pattern.cells, &area, Format::Rle, budget, |run| {
        lines.put(run.y - cursor.y, b"$")?;
        lines.put(run.x - if run.y == cursor.y { cursor.x } else { 0 }, &symbols[0])?;
        cursor = Point::new(run.x + run.length, run.y);
        lines.put(run.length, &symbols[usize::from(run.state)])
    })?;
    lines.put(1, b"!")?;
    lines.line.push(b'\n');
    Ok(lines.out.write_all(&lines.line)?)
}
