//! What stands above the rows of a grid: its size, and the names of its columns.

use super::spacing::{Field, Spacing};
use crate::Point;
use crate::format::resemblance::words;

/// A width, a height and two counts.
const MOST_NUMBERS: usize = 4;

/// The few whole numbers of a line such as `9 4` or `9x4`, if it has nothing else.
pub fn numbers_in(line: &str) -> Option<Vec<u64>> {
    let pieces = words(line).flat_map(|word| word.split(['x', 'X', '×', '*']));
    let number = |piece: &str| {
        let is_padded = piece.len() > 1 && piece.starts_with(['0', '+']);
        piece.parse::<u32>().ok().filter(|_| !is_padded).map(u64::from)
    };
    let numbers: Vec<u64> = pieces
        .filter(|piece| !piece.is_empty())
        .take(MOST_NUMBERS + 1)
        .map(number)
        .collect::<Option<_>>()?;
    let is_bare = words(line).all(|word| word == "x" || word.starts_with(char::is_numeric));
    ((1..=MOST_NUMBERS).contains(&numbers.len()) && is_bare).then_some(numbers)
}

/// The numbers above a picture. Programs give the width or the height first, and some add a count
/// of generations, so any two of the numbers may be the size.
#[derive(Clone, Default)]
pub struct DeclaredSize(Vec<u64>);

impl DeclaredSize {
    pub fn of(lines: &[&str]) -> Option<Self> {
        let numbers: Vec<Vec<u64>> =
            lines.iter().map(|line| numbers_in(line)).collect::<Option<_>>()?;
        Some(Self(numbers.concat())).filter(|size| size.0.len() <= MOST_NUMBERS)
    }

    pub fn is_absent(&self) -> bool {
        self.0.is_empty()
    }

    /// Each width and height that may be meant. A lone number may be the side of a square.
    fn readings(&self) -> impl Iterator<Item = Point<u64>> {
        let indices = || 0..self.0.len();
        let pairs = indices().flat_map(move |x| indices().map(move |y| Point::new(x, y)));
        let (squares, oblongs): (Vec<_>, Vec<_>) = pairs.partition(|pair| pair.x == pair.y);
        let pairs = if self.0.len() == 1 { squares } else { oblongs };
        pairs.into_iter().map(|pair| pair.map(|index| self.0[index]))
    }

    pub fn is(&self, size: Point<u64>) -> bool {
        self.readings().any(|reading| reading == size) || self.0 == [size.x] || self.0 == [size.y]
    }

    /// The reading that has room for rows of this `size`, if their dead ends were left off.
    pub fn holding(&self, size: Point<u64>) -> Option<Point<u64>> {
        self.readings().find(|reading| size.x <= reading.x && size.y <= reading.y)
    }

    pub fn text(&self) -> String {
        self.0.iter().map(u64::to_string).collect::<Vec<_>>().join(" ")
    }
}

/// The width and height of some rows.
pub fn measure(rows: &[&str], spacing: Spacing) -> Point<u64> {
    let mut size = Point::default();
    let mut width = 0;
    for field in rows.iter().flat_map(|row| spacing.fields(row)) {
        match field {
            Field::Cell(_) => width += 1,
            Field::EndOfRow if width == 0 => {}
            Field::EndOfRow => {
                size.x = std::mem::take(&mut width).max(size.x);
                size.y += 1;
            }
        }
    }
    size
}

/// How many of the first `most` rows are not rows but a size.
pub fn size_lines(rows: &[&str], most: usize, spacing_of: impl Fn(&[&str]) -> Spacing) -> usize {
    let candidates =
        rows[..most.min(rows.len() - 1)].iter().map_while(|row| numbers_in(row)).count();
    let are_size = |count: usize, must_match: bool| {
        let (heading, body) = rows.split_at(count);
        let spacing = spacing_of(body);
        let size = measure(body, spacing);
        let is_new =
            |digit: char| digit.is_ascii_digit() && !body.iter().any(|row| row.contains(digit));
        let has_other_width = |line: &&str| measure(&[line], spacing).x != size.x;
        let has_new_digit = |line: &&str| line.contains(is_new);
        let Some(declared) = DeclaredSize::of(heading) else { return false };
        if must_match {
            let is_unlike_rows = |line: &&str| has_other_width(line) || has_new_digit(line);
            return declared.is(size) && heading.iter().all(is_unlike_rows);
        }

        // A size that the rows do not have must be unlike them in every way.
        let has_no_digits = !body.iter().any(|row| row.contains(char::is_numeric));
        let is_large =
            |line: &&str| numbers_in(line).is_some_and(|all| all.iter().all(|&number| number > 1));
        let is_pair = |line: &&str| numbers_in(line).is_some_and(|all| all.len() == 2);
        let is_unlike_rows = |line: &&str| match spacing {
            Spacing::Characters if has_new_digit(line) => is_pair(line) || has_other_width(line),
            Spacing::Characters => is_pair(line) && !body.iter().any(|row| row.contains(' ')),
            _ => has_other_width(line) && (is_pair(line) || has_new_digit(line)),
        };
        has_no_digits || heading.iter().all(|line| is_large(line) && is_unlike_rows(line))
    };
    let longest = |must_match| (1..=candidates).rev().find(|&count| are_size(count, must_match));
    longest(true).or_else(|| longest(false)).unwrap_or(0)
}

/// Whether `names` count up from 0 or 1, each after the same word: `0 1 2`, or `V1 V2 V3`.
fn count_up<'a>(names: impl Iterator<Item = &'a str> + Clone) -> bool {
    let word = |name: &'a str| name.trim_end_matches(|digit: char| digit.is_ascii_digit());
    let Some(first) = names.clone().next() else { return false };
    let is_from = |start: u64| {
        let is_next = |(number, name): (u64, &str)| {
            name.strip_prefix(word(first)) == Some(&number.to_string())
        };
        (start..).zip(names.clone()).all(is_next)
    };
    is_from(0) || is_from(1)
}

/// Whether each row starts with its own number, as pandas and R write a table.
pub fn has_row_numbers(rows: &[&str]) -> bool {
    let firsts = rows.iter().map(|row| words(row).next().unwrap_or(""));
    count_up(firsts)
}

/// Whether the first row numbers the columns of the others, and cannot be their cells.
pub fn has_column_numbers(rows: &[&str], states: usize) -> bool {
    let names = || words(rows[0]);
    if rows.len() < 2 || names().nth(1).is_none() || !count_up(names()) {
        return false;
    }
    let has_corner = words(rows[1]).count() == names().count() + 1 && has_row_numbers(&rows[1..]);
    has_corner || names().count() > states || rows[0].contains(char::is_alphabetic)
}

/// The text with blanks in place of a size that shares its line with the first row, as in some of
/// the files of Rezmason's wireworld-player: `9 4  ##~@##`. `None` if it has no such size.
pub fn without_size_in_first_row(text: &str) -> Option<String> {
    let first = text.lines().next()?;
    let size = first.trim_end_matches([' ', '#', '@', '~']);
    let has_cells = !first[size.len()..].trim().is_empty() && first[size.len()..].starts_with(' ');
    let is_size = has_cells && numbers_in(size)?.len() == 2;
    (is_size && text.contains(['@', '~'])).then(|| " ".repeat(size.len()) + &text[size.len()..])
}
