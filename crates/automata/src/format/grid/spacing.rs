//! What separates the cells of a row.

use std::iter;

use crate::Rule;
use crate::format::convention::{CONDUCTORS, DEAD};
use crate::format::lines::character_at;
use crate::format::resemblance::words;
use crate::format::symbols::{Symbol, Symbols, Tally, is_invisible};

const OPENING: [char; 3] = ['[', '(', '{'];
const CLOSING: [char; 3] = [']', ')', '}'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spacing {
    /// Nothing: each character is a cell.
    Characters,
    /// Any number of blanks or other separators.
    Words,
    /// One such character, as in a spreadsheet. A field may be empty.
    Delimited(char),
    /// As `Words`, and a row ends at a bracket instead of with its line.
    Bracketed,
}

/// A piece of a line.
#[derive(Clone, Copy)]
pub enum Field<'a> {
    /// It is empty only between two delimiters.
    Cell(&'a str),
    /// It may follow a row that has no cells, as after `]]`.
    EndOfRow,
}

/// A line without what a program writes round an array: `grid = np.array(`, `, dtype=int8)`.
pub fn without_code(line: &str) -> &str {
    let Some(start) = line.find(['[', '{']) else { return line };
    let before = line[..start].trim_end();
    let array = if before.ends_with(['=', '(']) { &line[start..] } else { line };
    array.split_once("dtype").map_or(array, |(array, _)| array)
}

impl Spacing {
    /// Whether the `rows` are arrays or tuples.
    pub fn has_brackets(rows: &[&str]) -> bool {
        let is_opened = without_code(rows[0]).trim_start().starts_with(OPENING);
        let has_separators = rows.iter().any(|row| row.trim().contains([',', ' ']));
        // A size in brackets may stand above rows that have none.
        let is_alone = rows.len() > 1 && rows[0].contains(CLOSING) && !rows[1].contains(OPENING);
        is_opened && has_separators && !is_alone && rows.iter().any(|row| row.contains(CLOSING))
    }

    /// The spacing under which `rows` make sense. No `given` symbol is taken for a separator.
    pub fn of(rows: &[&str], rule: &Rule, given: Option<&Symbols>) -> Self {
        let is_free = |separator: char| !given.is_some_and(|given| given.has(separator));
        if Self::has_brackets(rows) && OPENING.into_iter().all(is_free) {
            return Self::Bracketed;
        }
        let mut delimiters =
            ['\t', ';', ','].into_iter().filter(|&mark| mark == '\t' || is_free(mark));
        if let Some(delimiter) = delimiters.find(|&mark| are_delimited(rows, mark)) {
            Self::Delimited(delimiter)
        } else if is_free(' ') && is_free(',') && are_words(rows, rule, given) {
            Self::Words
        } else {
            Self::Characters
        }
    }

    /// The fields of a whole line, each a slice of it.
    pub fn fields<'a>(self, line: &'a str) -> Box<dyn Iterator<Item = Field<'a>> + 'a> {
        let end = iter::once(Field::EndOfRow);
        match self {
            Self::Characters => {
                let line = line.trim_end();
                let shown = line.char_indices().filter(|&(_, letter)| !is_invisible(letter));
                Box::new(shown.map(|(at, _)| Field::Cell(character_at(line, at))).chain(end))
            }
            Self::Words => Box::new(words(line).map(Field::Cell).chain(end)),
            Self::Delimited(delimiter) => {
                let bare = |field: &'a str| field.trim().trim_matches(['"', '\'']).trim();
                Box::new(
                    line.split(delimiter).map(move |field| Field::Cell(bare(field))).chain(end),
                )
            }
            Self::Bracketed => {
                Box::new(without_code(line).split_inclusive(CLOSING).flat_map(|part| {
                    let end = part.ends_with(CLOSING).then_some(Field::EndOfRow);
                    words(part).map(Field::Cell).chain(end)
                }))
            }
        }
    }

    pub fn cells(self, line: &str) -> impl Iterator<Item = &str> {
        self.fields(line).filter_map(|field| match field {
            Field::Cell(cell) => Some(cell),
            Field::EndOfRow => None,
        })
    }
}

/// Whether nearly all of `cells` spell a symbol. The few others get an error at their place.
fn are_mostly_symbols<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    let mut symbols = 0;
    let mut others = 0;
    for cell in cells.filter(|cell| !cell.is_empty()) {
        // No program pads a state with zeros, so `010` is three cells.
        let is_padded = cell.starts_with('0') && cell[1..].starts_with(char::is_numeric);
        let is_symbol = !is_padded && Symbol::of_field(cell).is_some();
        *(if is_symbol { &mut symbols } else { &mut others }) += 1;
    }
    others == 0 || others == 1 && symbols > 4 || 20 * others < symbols
}

fn are_delimited(rows: &[&str], delimiter: char) -> bool {
    let spacing = Spacing::Delimited(delimiter);
    let separates = rows.iter().any(|row| row.trim().contains(delimiter));

    // Tabs at the ends of lines may be mere blanks, unless no row has a second cell.
    let is_sparse_sheet = delimiter == '\t'
        && rows.iter().any(|row| row.contains('\t'))
        && rows.iter().all(|row| row.trim().chars().count() == 1);

    // Rows of one length with differing numbers of commas are a picture with commas in it.
    let length = |row: &str| row.trim().chars().count();
    let count = |row: &str| row.matches(delimiter).count();
    let is_picture = delimiter != '\t'
        && rows.iter().all(|row| length(row) == length(rows[0]))
        && rows.iter().any(|row| count(row) != count(rows[0]));
    (separates || is_sparse_sheet)
        && !is_picture
        && are_mostly_symbols(rows.iter().flat_map(|row| spacing.cells(row)))
}

/// Whether blanks separate the cells, rather than being cells themselves.
fn are_words(rows: &[&str], rule: &Rule, given: Option<&Symbols>) -> bool {
    let all_words = || rows.iter().flat_map(|row| words(row));
    if !are_mostly_symbols(all_words()) {
        return false;
    }
    let is_spelled_out = |word: &str| {
        let is_float = word.contains('.') && word.contains('0') && word.contains(['1', 'e']);
        let is_truth_value = word.len() > 3 && word.ends_with(['e', 'E']);
        (is_float || is_truth_value) && Symbol::of_field(word).is_some()
    };
    if !rows.iter().any(|row| words(row).nth(1).is_some()) {
        return all_words().all(|word| word.len() > 2) && all_words().any(is_spelled_out);
    }

    // They do if something else stands for the dead cells.
    let symbols = all_words().filter_map(Symbol::of_field).collect::<Tally>().symbols();
    let has = |characters: &str| symbols.iter().any(|symbol| symbol.is_among(characters));
    let has_dead = match given {
        Some(given) => symbols.contains(&given.as_slice()[0]),
        None => has("0") || has(DEAD) && (!rule.is_wireworld() || has(CONDUCTORS)),
    };

    // Or else if the rows are all alike, and no state is left for a blank to be.
    let shape = |row: &str| (words(row).count(), row.len() - row.trim_start().len());
    let are_alike = rows.iter().all(|row| shape(row) == shape(rows[0]));
    let are_digits = symbols.iter().all(|symbol| symbol.is_among("123456789"));
    has_dead || are_alike && (are_digits || symbols.len() >= rule.states().into())
}
