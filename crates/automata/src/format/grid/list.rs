//! Lists of coordinates: `4,4`, `4 4` or `(4, 4)` for each cell, perhaps with its state.

use hashbrown::HashSet;

use super::heading::numbers_in;
use super::line::Role;
use super::outline::{MOST_SIZE_LINES, Outline, Rows};
use super::separators;
use super::spacing::{Field, Spacing};
use crate::format::draft::{Draft, coordinate};
use crate::format::legend::Legend;
use crate::format::lines::Lines;
use crate::format::resemblance::words;
use crate::format::symbols::{Symbol, Tally, whole_number};
use crate::format::{ReadError, ReadWarning};
use crate::{Cell, Point, Rule};

/// An index, two coordinates and a state.
const MOST_COLUMNS: usize = 4;
/// So many records are enough to judge a file by.
const MOST_RECORDS: usize = 1 << 16;

pub enum Verdict {
    List(List),
    Grid,
    /// Two columns of numbers that could all be states.
    Either,
}

/// The columns of a list.
#[derive(Clone, Copy)]
pub struct List {
    spacing: Spacing,
    /// Whether a column of row numbers comes first.
    is_numbered: bool,
    is_y_first: bool,
    has_states: bool,
    /// Whether the numbers simply follow one another, with nothing to mark the pairs.
    is_flat: bool,
}

/// The first few fields of each record in `rows`.
fn records<'a>(rows: &[&'a str], spacing: Spacing) -> Vec<Vec<&'a str>> {
    let mut records = Vec::new();
    let mut record = Vec::new();
    for field in rows.iter().flat_map(|row| spacing.fields(row)) {
        match field {
            Field::Cell(text) if record.len() <= MOST_COLUMNS => record.push(text),
            Field::EndOfRow if records.len() == MOST_RECORDS => break,
            Field::EndOfRow if !record.is_empty() => records.push(std::mem::take(&mut record)),
            _ => {}
        }
    }
    records
}

/// The list that a line such as `x,y` or `# row col state` heads, and that has these `rows`.
fn headed_by(line: &str, rows: &[&str]) -> Option<List> {
    let names: Vec<String> =
        words(line.trim_start_matches(['#', '!'])).take(5).map(str::to_lowercase).collect();
    let is_index = |name: &&str| ["id", "index", "cell", "n", "no"].contains(name);
    let names: Vec<&str> = names.iter().map(String::as_str).skip_while(is_index).collect();
    let is_y_first = match names[..] {
        _ if names.len() > 3 || rows.is_empty() => return None,
        ["x", "y", ..] | ["col" | "column", "row", ..] => false,
        ["y", "x", ..] | ["row", "col" | "column", ..] | ["r", "c", ..] | ["i", "j", ..] => true,
        _ => return None,
    };
    let spacing = separators::of_list(rows);
    let is_numbered = records(&rows[..1], spacing).first()?.len() == names.len() + 1;
    Some(List { spacing, is_numbered, is_y_first, has_states: names.len() == 3, is_flat: false })
}

/// Says whether the rows of `outline` are a list, and if so takes the headings off them.
pub fn survey(outline: &mut Outline<'_>, rule: &Rule, has_symbols: bool) -> Verdict {
    // The names of the columns leave no doubt.
    let rows = outline.rows();
    if let Some(list) = headed_by(rows[0], &rows[1..]) {
        outline.recast(1, Role::Heading);
        return Verdict::List(list);
    } else if let Some(list) = outline.line_above().and_then(|line| headed_by(line, &rows)) {
        return Verdict::List(list);
    } else if is_picture_of_ones(&rows) || has_empty_fields(&rows) {
        return Verdict::Grid;
    }

    let mut list = List {
        spacing: separators::of_list(&rows),
        is_numbered: false,
        is_y_first: false,
        has_states: false,
        is_flat: false,
    };
    if is_flat_list(&rows, list.spacing, rule) && !has_symbols {
        return Verdict::List(List { is_flat: true, ..list });
    }

    // Lines at the top that are no pairs, and any pair above them, give sizes and counts.
    let is_last_pair = words(rows[rows.len() - 1]).count() == 2;
    let is_count = |row: &&str| {
        let fields = words(row).count();
        numbers_in(row).is_some()
            && !row.contains(['[', '('])
            && (fields == 1 || fields > 2 && is_last_pair && *row == rows[0])
    };
    let top = &rows[..MOST_SIZE_LINES.min(rows.len() - 1)];
    let last_count = top.iter().rposition(is_count).filter(|_| list.spacing != Spacing::Bracketed);
    let counts = last_count.map_or(0, |last| last + 1);
    let rows = &rows[counts..];
    let spacing = separators::of_list(rows);
    let records = records(rows, spacing);

    // Most records must be two numbers, or most three. The others get an error at their place.
    list.spacing = spacing;
    if let Some(triples) = numbers_of_most(&records, 3) {
        list.has_states = true;
        if !are_cells_with_states(&triples, rule) {
            return Verdict::Grid;
        }
    } else if let Some(pairs) = numbers_of_most(&records, 2).filter(|_| !has_symbols) {
        let are_tuples = rows[0].trim_start_matches([' ', '[', '{']).starts_with('(');
        if let Some(grid) = as_grid(&pairs, rule).filter(|_| !are_tuples) {
            // No list names a cell twice, or has lines of other lengths.
            let ends_in_delimiter = rows.iter().any(|row| row.trim_end().ends_with([',', ';']));
            let is_ragged =
                pairs.len() < records.len() || spacing == Spacing::Words && ends_in_delimiter;
            return if has_repeats(grid) || is_ragged { Verdict::Grid } else { Verdict::Either };
        }
    } else {
        return Verdict::Grid;
    }

    outline.recast(counts, Role::Heading);
    let is_on_own_line =
        words(rows[0]).count() == 2 && separators::of_list(&rows[..1]) == Spacing::Words;
    if counts == 0 && is_on_own_line && rows.len() > 1 && starts_with_heading(&records) {
        outline.recast(1, Role::LikelyHeading);
        list.spacing = separators::of_list(&rows[1..]);
    }
    Verdict::List(list)
}

/// Whether the rows, but for a size, are ones and blanks such as `11 1`.
fn is_picture_of_ones(rows: &[&str]) -> bool {
    let is_of_ones = |row: &&str| row.chars().all(|letter| letter == '1' || letter.is_whitespace());
    let is_pair = |row: &&str| words(row).eq(["1", "1"]);
    rows[1..].iter().all(is_of_ones) && !rows[1..].iter().all(is_pair)
}

/// Whether the rows are x, y, x, y and so on, all in one line as Golly's scripts have them, or each
/// in a line of its own.
fn is_flat_list(rows: &[&str], spacing: Spacing, rule: &Rule) -> bool {
    let is_one_record = rows.len() == 1 && records(rows, spacing).len() == 1;
    if !is_one_record && rows.iter().any(|row| words(row).nth(1).is_some()) {
        return false;
    }
    let fields = rows.iter().flat_map(|row| spacing.cells(row)).take(MOST_RECORDS);
    let Some(numbers) = fields.map(number).collect::<Option<Vec<i64>>>() else { return false };

    // A row or a picture of digits would have only those of the states.
    let is_no_state =
        |digit: char| digit.to_digit(10).is_some_and(|digit| digit >= rule.states().into());
    let digits: Tally =
        rows.iter().flat_map(|row| row.matches(is_no_state)).filter_map(Symbol::of_field).collect();
    let pairs: Vec<Vec<i64>> = numbers.chunks(2).map(Vec::from).collect();
    numbers.len() >= 6
        && numbers.len() % 2 == 0
        && digits.symbols().len() > 1
        && !has_repeats(&pairs)
}

fn has_empty_fields(rows: &[&str]) -> bool {
    let marks = [",,", ";;", "''", "' '", "\"\"", "\" \""];
    rows.iter()
        .any(|row| row.starts_with([',', ';']) || marks.iter().any(|mark| row.contains(mark)))
}

fn number(field: &str) -> Option<i64> {
    // `010` is three cells.
    let is_padded = field.starts_with('0') && field[1..].starts_with(char::is_numeric);
    whole_number(field).filter(|_| !is_padded)
}

/// The records that are so many numbers, if most are.
fn numbers_of_most(records: &[Vec<&str>], columns: usize) -> Option<Vec<Vec<i64>>> {
    let numbers = |record: &Vec<&str>| record.iter().copied().map(number).collect();
    let some: Vec<Vec<i64>> =
        records.iter().filter(|record| record.len() == columns).filter_map(numbers).collect();
    (2 * some.len() > records.len()).then_some(some)
}

fn are_states(numbers: &[i64], rule: &Rule) -> bool {
    numbers.iter().all(|number| (0..rule.states().into()).contains(number))
}

fn has_repeats(cells: &[Vec<i64>]) -> bool {
    cells.iter().map(|cell| &cell[..2]).collect::<HashSet<_>>().len() < cells.len()
}

/// Whether `triples` have too many different numbers to be a grid, even one with a slip in it.
fn are_cells_with_states(triples: &[Vec<i64>], rule: &Rule) -> bool {
    let values: Tally = triples.iter().flatten().map(|&number| Symbol::of_number(number)).collect();
    let far_cells = triples.iter().filter(|cell| !are_states(&cell[..2], rule)).count();
    values.symbols().len() > rule.states().into()
        && 2 * far_cells > triples.len()
        && !has_repeats(triples)
}

/// The rows that `pairs` could be of a grid of two columns, which may have its size above it.
fn as_grid<'a>(pairs: &'a [Vec<i64>], rule: &Rule) -> Option<&'a [Vec<i64>]> {
    let others = pairs.len() as i64 - 1;
    let has_size = others > 0 && (pairs[0] == [2, others] || pairs[0] == [others, 2]);
    let rows = &pairs[usize::from(has_size)..];
    rows.iter().all(|row| are_states(row, rule)).then_some(rows)
}

/// Whether the first record is more likely the size of a board that holds all the others, or the
/// `0,1` with which pandas numbers two columns, than a cell.
fn starts_with_heading(records: &[Vec<&str>]) -> bool {
    let place = |record: &Vec<&str>| {
        Some(Point::new(whole_number(record[0])?, whole_number(record.get(1)?)?))
    };
    let Some(first) = place(&records[0]).filter(|_| records.len() > 3) else { return false };
    let others = || records[1..].iter().filter_map(place);
    let is_alone = others().all(|cell| cell.x.abs_diff(first.x).max(cell.y.abs_diff(first.y)) > 1);

    // Either side may come first, and the cells may be counted from 0 or from 1.
    let holds_all = |least: i64| {
        let holds = |length: i64, at: i64| at >= least && at - least < length;
        others().all(|cell| holds(first.x, cell.x) && holds(first.y, cell.y))
            || others().all(|cell| holds(first.y, cell.x) && holds(first.x, cell.y))
    };
    holds_all(0) || is_alone && (holds_all(1) || first == Point::new(0, 1))
}

impl List {
    fn columns(&self) -> usize {
        usize::from(self.is_numbered) + 2 + usize::from(self.has_states)
    }

    /// What the states in its last column mean, if it has any.
    pub fn legend(
        &self,
        outline: &Outline<'_>,
        draft: &mut Draft<'_>,
    ) -> Result<Option<Legend>, ReadError> {
        if !self.has_states {
            return Ok(None);
        }
        let records = records(&outline.rows(), self.spacing);
        let states = records.iter().filter_map(|record| record.get(self.columns() - 1));
        let seen = states.filter_map(|state| Symbol::of_field(state)).collect();
        Legend::of(&seen, draft).map(Some)
    }

    pub fn read(
        &self,
        mut rows: Rows,
        mut legend: Option<Legend>,
        source: &mut Lines<'_>,
        draft: &mut Draft<'_>,
    ) -> Result<(), ReadError> {
        let form = match self.has_states {
            true => "two coordinates and a state, such as `-3, 12, 1`",
            false => "two coordinates, such as `-3, 12`",
        };
        let mut sheet = draft.sheet();
        // The record so far. One in brackets may go on over several lines.
        let mut cell = Cell::at(Point::default(), draft.rule().pen());
        let mut column = 0;
        while rows.advance(source, draft)?.is_some() {
            for field in self.spacing.fields(source.line()) {
                match field {
                    Field::Cell(text) if column == self.columns() => {
                        return Err(source.expected(text, form));
                    }
                    Field::Cell(text) => {
                        match (column.checked_sub(self.is_numbered.into()), &mut legend) {
                            (None, _) => {}
                            (Some(2), Some(legend)) => {
                                cell.state = legend
                                    .state_of_field(text)
                                    .map_err(|problem| source.error(text, problem))?;
                            }
                            (Some(place), _) if (place == 0) == self.is_y_first => {
                                cell.y = coordinate(source, text)?
                            }
                            (Some(_), _) => cell.x = coordinate(source, text)?,
                        }
                        column += 1;
                        if self.is_flat && column == self.columns() {
                            sheet.paint(cell)?;
                            column = 0;
                        }
                    }
                    Field::EndOfRow if column == 0 || self.is_flat => {}
                    Field::EndOfRow if column < self.columns() => {
                        return Err(source.expected(source.line(), form));
                    }
                    Field::EndOfRow => {
                        sheet.paint(cell)?;
                        column = 0;
                    }
                }
            }
        }
        if column > 0 {
            return Err(source.expected(source.line(), "the rest of the last cell"));
        } else if self.is_flat {
            draft.warn(ReadWarning::Paired);
        }
        draft.pattern.cells = sheet.finish(&Default::default())?;
        Ok(())
    }
}
