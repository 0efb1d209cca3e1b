//! How a line is cut into cells.

use std::iter;

use super::margin::without_code;
use crate::format::lines::character_at;
use crate::format::resemblance::{SEPARATORS, words};
use crate::format::symbols::is_invisible;

pub const OPENING: [char; 3] = ['[', '(', '{'];
pub const CLOSING: [char; 3] = [']', ')', '}'];
pub const QUOTES: [char; 2] = ['"', '\''];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spacing {
    /// Each character is a cell.
    Characters,
    /// Each string in quotes is a row of characters.
    Quoted,
    /// Any number of blanks or other separators lie between the cells.
    Words,
    /// One such character does, as in a spreadsheet. A field may be empty.
    Delimited(char),
    /// As `Words`, and a row ends at a bracket instead of with its line.
    Bracketed,
    /// As `Words`, and a semicolon ends a row too, as in MATLAB.
    Matrix,
}

/// A piece of a line.
#[derive(Clone, Copy)]
pub enum Field<'a> {
    /// It is empty only between two delimiters or quotes.
    Cell(&'a str),
    /// It may follow a row that has no cells, as after `]]`.
    EndOfRow,
}

fn characters(row: &str) -> impl Iterator<Item = Field<'_>> {
    let shown = row.char_indices().filter(|&(_, letter)| !is_invisible(letter));
    shown.map(|(at, _)| Field::Cell(character_at(row, at))).chain([Field::EndOfRow])
}

/// What stands between each pair of quotes.
pub fn strings(line: &str) -> impl Iterator<Item = &str> {
    without_code(line).split(QUOTES).skip(1).step_by(2)
}

/// The words of an array, and the end of a row for each of `ends`. A cell in quotes may be blank.
fn array<'a>(line: &'a str, ends: &'static [char]) -> impl Iterator<Item = Field<'a>> {
    let separates = |letter: char| letter.is_whitespace() || SEPARATORS.contains(letter);
    let mut rest = without_code(line);
    iter::from_fn(move || {
        rest = rest.trim_start_matches(|letter| {
            separates(letter) && !ends.contains(&letter) && !QUOTES.contains(&letter)
        });
        let first = rest.chars().next()?;
        let (field, after) = if ends.contains(&first) {
            (Field::EndOfRow, &rest[1..])
        } else if QUOTES.contains(&first) {
            let (cell, after) = rest[1..].split_once(first).unwrap_or((rest, &rest[rest.len()..]));
            (Field::Cell(cell.trim()), after)
        } else {
            let (word, after) = rest.split_at(rest.find(separates).unwrap_or(rest.len()));
            (Field::Cell(word), after)
        };
        rest = after;
        Some(field)
    })
}

impl Spacing {
    /// The fields of a whole line, each a slice of it.
    pub fn fields<'a>(self, line: &'a str) -> Box<dyn Iterator<Item = Field<'a>> + 'a> {
        let end = [Field::EndOfRow];
        match self {
            Self::Characters => Box::new(characters(line.trim_end())),
            Self::Quoted => Box::new(strings(line).flat_map(characters)),
            Self::Words => Box::new(words(line).map(Field::Cell).chain(end)),
            Self::Delimited(delimiter) => {
                // A table that is drawn with bars has one at each side too.
                let inside = line.trim().strip_prefix('|').and_then(|rest| rest.strip_suffix('|'));
                let cells = inside.filter(|_| delimiter == '|').unwrap_or(line).split(delimiter);
                let bare = |field: &'a str| field.trim().trim_matches(QUOTES).trim();
                Box::new(cells.map(move |field| Field::Cell(bare(field))).chain(end))
            }
            Self::Bracketed => Box::new(array(line, &CLOSING)),
            Self::Matrix => Box::new(array(line, &[';']).chain(end)),
        }
    }

    pub fn cells(self, line: &str) -> impl Iterator<Item = &str> {
        self.fields(line).filter_map(|field| match field {
            Field::Cell(cell) => Some(cell),
            Field::EndOfRow => None,
        })
    }
}
