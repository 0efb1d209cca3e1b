//! Writing the formats that are pictures: plaintext, and a torus in a frame.

use std::io::{self, Read, Write};

use super::scan::scan;
use super::{Format, LARGEST_FILE, WriteError, write_comments};
use crate::{Bounds, Budget, Pattern, Point};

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
