//! Finding out what separates the cells of some rows.

use super::margin::without_code;
use super::spacing::{CLOSING, OPENING, QUOTES, Spacing, strings};
use crate::Rule;
use crate::format::convention::{CONDUCTORS, DEAD};
use crate::format::resemblance::words;
use crate::format::symbols::{Symbol, Symbols, Tally};

/// The first of `rows`, which are enough to show their separators.
fn sample<'a, 'b>(rows: &'b [&'a str]) -> &'b [&'a str] {
    const ENOUGH_BYTES: usize = 1 << 17;
    let mut bytes = 0;
    let last = rows.iter().position(|row| {
        bytes += row.len();
        bytes > ENOUGH_BYTES
    });
    &rows[..last.map_or(rows.len(), |last| last + 1)]
}

/// The spacing under which `rows` make sense. No `given` symbol is taken for a separator.
pub fn of_grid(rows: &[&str], rule: &Rule, given: Option<&Symbols>) -> Spacing {
    let rows = sample(rows);
    let is_free = |separator: char| !given.is_some_and(|given| given.has(separator));
    let array = Some(of_list(rows))
        .filter(|&spacing| spacing != Spacing::Words && ['[', '(', ';'].into_iter().all(is_free));
    let mut delimiters =
        ['\t', ';', ',', '|'].into_iter().filter(|&mark| mark == '\t' || is_free(mark));
    if are_quoted(rows) && QUOTES.into_iter().all(is_free) {
        Spacing::Quoted
    } else if let Some(array) = array {
        array
    } else if let Some(delimiter) = delimiters.find(|&mark| are_delimited(rows, mark)) {
        Spacing::Delimited(delimiter)
    } else if is_free(' ') && is_free(',') && are_words(rows, rule, given) {
        Spacing::Words
    } else {
        Spacing::Characters
    }
}

/// The spacing of `rows` of numbers, among which no field is empty.
pub fn of_list(rows: &[&str]) -> Spacing {
    let rows = sample(rows);
    if is_matrix(rows) {
        Spacing::Matrix
    } else if are_bracketed(rows) {
        Spacing::Bracketed
    } else {
        Spacing::Words
    }
}

fn are_bracketed(rows: &[&str]) -> bool {
    let is_opened = without_code(rows[0]).trim_start().starts_with(OPENING);
    let has_separators = rows.iter().any(|row| row.trim().contains([',', ';', ' ']));
    // A size in brackets may stand above rows that have none.
    let is_alone = rows.len() > 1 && rows[0].contains(CLOSING) && !rows[1].contains(OPENING);
    is_opened && has_separators && !is_alone && rows.iter().any(|row| row.contains(CLOSING))
}

/// Whether semicolons stand between whole rows, and not between cells.
fn is_matrix(rows: &[&str]) -> bool {
    let is_nested =
        rows.iter().map(|row| without_code(row).matches(CLOSING).count()).sum::<usize>() > 1;
    let mut parts = rows.iter().flat_map(|row| without_code(row).split(';')).map(str::trim);
    // `1,0` is one number with a decimal comma.
    let has_cells = |part: &str| words(part).nth(1).is_some() && Symbol::of_field(part).is_none();
    !is_nested && rows.iter().any(|row| row.contains(';')) && parts.any(has_cells)
}

/// Whether the rows are strings of characters in quotes, as in a program.
fn are_quoted(rows: &[&str]) -> bool {
    let all = || rows.iter().flat_map(|row| strings(row));
    let is_row = |string: &str| {
        Symbol::of_field(string).is_none() || string.starts_with("00") || string.starts_with("01")
    };
    let has_nothing_else = |row: &&str| {
        without_code(row).split(QUOTES).step_by(2).all(|between| words(between).next().is_none())
    };
    all().all(|string| string.len() > 1) && all().any(is_row) && rows.iter().all(has_nothing_else)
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

    if !separates && !is_sparse_sheet {
        return false;
    }

    // Rows of one length with differing numbers of commas are a picture with commas in it.
    let length = |row: &str| row.trim().chars().count();
    let count = |row: &str| row.matches(delimiter).count();
    let is_picture = delimiter != '\t'
        && rows.iter().all(|row| length(row) == length(rows[0]))
        && rows.iter().any(|row| count(row) != count(rows[0]));

    // A table of other things than states gets its error at the first of them.
    let characters: Tally = rows[0].chars().map(Symbol::Character).collect();
    let is_table = delimiter == ','
        && characters.symbols().len() > 3
        && rows.iter().all(|row| count(row) == count(rows[0]) && !row.trim().contains(' '));
    let has_symbols = || are_mostly_symbols(rows.iter().flat_map(|row| spacing.cells(row)));
    !is_picture && (is_table || has_symbols())
}

/// Whether blanks separate the cells, rather than being cells themselves.
fn are_words(rows: &[&str], rule: &Rule, given: Option<&Symbols>) -> bool {
    let all_words = || rows.iter().flat_map(|row| words(row));
    if !are_mostly_symbols(all_words()) {
        return false;
    }
    let is_spelled_out = |word: &str| {
        let is_float = word.contains('.') && word.contains('0') && word.contains(['1', 'e']);
        let is_truth_value = word.len() > 3 && word.ends_with(['e', 'E', 'd', 'D']);
        (is_float || is_truth_value) && Symbol::of_field(word).is_some()
    };
    if !rows.iter().any(|row| words(row).nth(1).is_some()) {
        return all_words().all(|word| word.len() > 2) && all_words().any(is_spelled_out);
    }

    // They do if something else stands for the dead cells.
    let symbols = all_words().filter_map(Symbol::of_field).collect::<Tally>().symbols();
    let has = |characters: &str| symbols.iter().any(|symbol| symbol.is_among(characters));
    let is_circuit = rule.is_wireworld() || has("H") && has("t");
    let has_dead = match given {
        Some(given) => symbols.contains(&given.as_slice()[0]),
        None => has("0") || has(DEAD) && (!is_circuit || has(CONDUCTORS)),
    };

    // Or else if the rows are all alike, and no state is left for a blank to be.
    let shape = |row: &str| (words(row).count(), row.len() - row.trim_start().len());
    let are_alike = rows.iter().all(|row| shape(row) == shape(rows[0]));
    let are_digits = symbols.iter().all(|symbol| symbol.is_among("123456789"));
    has_dead || are_alike && (are_digits || symbols.len() >= rule.states().into())
}
