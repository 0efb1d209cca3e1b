//! Run-length encoding, with Golly's extension for position and generation.

use std::io::{self, Write};

use num_bigint::{BigInt, BigUint};

use super::draft::{Draft, LONGEST_RULE, coordinates};
use super::lines::{Lines, after, tagged};
use super::runs::{LETTERS, Runs};
use super::scan::scan;
use super::{Format, ReadError, ReadWarning, WriteError, write_comments};
use crate::geometry::Point;
use crate::{Bounds, Budget, Pattern, Rule};

const LINE_LENGTH: usize = 70;
/// Enough for 2^1024 and some more; a longer number is refused before it is parsed.
const MOST_DIGITS: usize = 400;

/// Whether a line could begin RLE that has no header, and is not just a word.
pub fn resembles_runs(line: &str) -> bool {
    let runs = line.split_inclusive('!').next().unwrap_or("");
    let lower = runs.bytes().all(|byte| b"0123456789bo$! ".contains(&byte));
    let upper = runs
        .bytes()
        .all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'A'..=b'C' | b'O' | b'$' | b'!'));
    (lower || upper) && runs.contains(['$', '!'])
        || lower && runs.contains('o') && runs.contains(char::is_numeric)
}

fn is_header(line: &str) -> bool {
    after("x", line).is_some_and(|rest| rest.trim_start().starts_with('='))
}

pub fn read(source: &mut Lines<'_>, draft: &mut Draft<'_>) -> Result<(), ReadError> {
    let mut position = None;
    let mut size = None;
    let mut runs: Option<Runs> = None;
    let mut finished = false;
    while source.advance()? {
        let line = source.line();
        if line.is_empty() {
            continue;
        }
        if line.starts_with('#') && runs.is_some() {
            draft.hash_comment(line);
        } else if line.starts_with('#') {
            read_remark(line, source, draft, &mut position)?;
        } else if finished {
            if is_header(line) && value_of("y", line).is_some() {
                draft.warn(ReadWarning::SecondPattern);
            }
            draft.comment(line);
        } else if runs.is_none() && is_header(line) {
            size = Some(read_header(line, source, draft)?);
        } else if runs.is_none() && size.is_none() && line.starts_with('!') {
            // Above the header this is a comment in the manner of plaintext, and not the end.
            draft.comment(&line[1..]);
        } else if let Some(rest) =
            runs.get_or_insert_with(|| Runs::new(draft, b'p')).read(line, source, draft)?
        {
            finished = true;
            if !rest.trim().is_empty() {
                draft.comment(rest.trim());
            }
        }
    }
    if !finished {
        draft.warn(ReadWarning::Unfinished);
    }
    draft.pattern.frame = position.is_none().then(|| size.unwrap_or(Bounds::new(0, 0, 0u32, 0u32)));
    if let Some(runs) = runs {
        draft.pattern.cells = runs.finish(&position.unwrap_or_default())?;
    }
    Ok(())
}

/// Reads a line that starts with `#` and comes before the cells.
fn read_remark(
    line: &str,
    source: &Lines<'_>,
    draft: &mut Draft<'_>,
    position: &mut Option<Point<BigInt>>,
) -> Result<(), ReadError> {
    let (tag, text) = tagged(line);
    let is_rule = || text.len() <= LONGEST_RULE && text.parse::<Rule>().is_ok();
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
    } else if tag == "#r" || tag == "#R" && is_rule() {
        draft.name_rule(text).map_err(|problem| source.error(text, problem))?;
    } else {
        draft.hash_comment(line);
    }
    Ok(())
}

fn last_word(text: &str) -> &str {
    text.trim_end().rsplit(|letter: char| !letter.is_alphabetic()).next().unwrap_or("")
}

/// The value in `key = value`, which runs up to the next key.
fn value_of<'a>(key: &str, text: &'a str) -> Option<&'a str> {
    let value = text
        .char_indices()
        .find_map(|(at, _)| after(key, &text[at..])?.trim_start().strip_prefix('='))?;
    let next_key = value
        .find('=')
        .map(|equals| value[..equals].trim_end().trim_end_matches(char::is_alphabetic));
    Some(
        next_key
            .unwrap_or(value)
            .trim_matches(|letter: char| letter.is_whitespace() || ",;".contains(letter)),
    )
}

fn read_header(line: &str, source: &Lines<'_>, draft: &mut Draft<'_>) -> Result<Bounds, ReadError> {
    const FORM: &str = "a header such as `x = 3, y = 3, rule = B3/S23`";
    let side = |key| {
        let value = value_of(key, line).ok_or_else(|| source.expected(line, FORM))?;
        let side = Some(value)
            .filter(|value| value.len() < MOST_DIGITS)
            .and_then(|value| value.parse::<BigUint>().ok());
        side.ok_or_else(|| source.expected(value, FORM))
    };
    let size = Bounds::new(0, 0, side("x")?, side("y")?);
    // The padding of a MAP rule would look like the start of another key.
    let line = line.trim_end_matches('=');
    if let Some(rule) = value_of("rule", line).or(value_of("rules", line)) {
        draft.name_rule(rule).map_err(|problem| source.error(rule, problem))?;
    }
    let known = |key: &&str| {
        ["x", "y", "rule", "rules"].iter().any(|known| known.eq_ignore_ascii_case(key))
    };
    if let Some(key) = line.rsplit('=').skip(1).map(last_word).find(|key| !known(key)) {
        draft.warn(ReadWarning::UnknownKey(key.chars().take(20).collect()));
    }
    Ok(size)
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
    writeln!(out, "x = {}, y = {}, rule = {rule}", area.width, area.height)?;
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
