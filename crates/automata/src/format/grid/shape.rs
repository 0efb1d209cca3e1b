//! The widths of a picture's rows and the gaps between them, which show whether it has been
//! wrapped, double-spaced or cut short on its way here.

use super::heading::DeclaredSize;
use super::spacing::Spacing;
use crate::Point;
use crate::format::ReadWarning;

/// Damage that has not shown in so many rows is not looked for further.
const MOST_ROWS: usize = 1 << 16;
/// No mail program or editor wraps lines that are shorter.
const NARROWEST_WRAP: u64 = 8;

#[derive(Clone, Copy)]
pub struct RowShape {
    pub line: usize,
    pub width: u64,
    /// Whether it starts with a delimiter.
    pub starts_empty: bool,
    pub ends_dead: bool,
    pub follows_blank_line: bool,
}

/// How the writer of a picture treats its dead cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Habit {
    /// They are blanks or empty fields, so a row may be of any width.
    HidesDead,
    /// They are dots, those at the end of a row may be left off, and an empty line is a row.
    Plaintext,
    /// They have some other symbol.
    ShowsDead,
    /// They are zeros, which no one leaves off.
    FullRows,
}

pub struct Shape {
    spacing: Spacing,
    habit: Habit,
    rows: Vec<RowShape>,
    pub size: Point<u64>,
}

impl Shape {
    pub fn new(spacing: Spacing, habit: Habit) -> Self {
        Self { spacing, habit, rows: Vec::new(), size: Point::default() }
    }

    fn shows_dead(&self) -> bool {
        self.habit != Habit::HidesDead
    }

    /// Notes the row that lies at `y`.
    pub fn add(&mut self, row: RowShape, y: u64) {
        self.size = Point::new(self.size.x.max(row.width), y + 1);
        if self.rows.len() < MOST_ROWS {
            self.rows.push(row);
        }
    }

    /// The size of the whole picture, with any dead cells that were left off its ends.
    pub fn frame(&self, declared: &DeclaredSize) -> Option<Point<u64>> {
        let ends_in_delimiter = matches!(self.spacing, Spacing::Delimited(_));
        let trimmed = Point::new(self.size.x.saturating_sub(ends_in_delimiter.into()), self.size.y);
        let is_ragged = self.rows.iter().any(|row| row.width < self.size.x);
        if declared.is_absent() || declared.is(self.size) || declared.is(trimmed) {
            Some(self.size)
        } else {
            declared.holding(self.size).filter(|_| !self.shows_dead() || is_ragged)
        }
    }

    /// The first row whose width is odd for no good reason.
    fn uneven_row(&self) -> Option<&RowShape> {
        let short = || self.rows.iter().filter(|row| row.width < self.size.x);
        if self.spacing != Spacing::Characters || self.habit == Habit::FullRows {
            let is_odd = |row: &&RowShape| row.width < self.size.x || row.starts_empty;
            return self.rows.iter().find(is_odd).filter(|_| self.shows_dead());
        }

        // A picture may leave off the dead cells at the end of each row, and then leaves off all.
        let is_wide = self.size.x >= NARROWEST_WRAP;
        let has_full_rows = self.rows.iter().any(|row| row.width == self.size.x && row.ends_dead);
        let half_trimmed =
            short().find(|row| row.width > 1 && row.ends_dead && has_full_rows && is_wide);

        // Wrapping leaves the same number of full lines above each short one.
        let period = 1 + self.rows.iter().take_while(|row| row.width == self.size.x).count();
        let repeats = (period..self.rows.len())
            .all(|index| self.rows[index].width == self.rows[index % period].width);
        let is_wrapped = is_wide && period > 1 && self.rows.len() >= 2 * period && repeats;
        half_trimmed.filter(|_| self.shows_dead()).or(short().next().filter(|_| is_wrapped))
    }

    /// The first row below a blank line that may or may not be meant as a row.
    fn row_after_gap(&self) -> Option<&RowShape> {
        let later = self.rows.get(1..)?;
        let is_double_spaced = later.iter().all(|row| row.follows_blank_line);
        let is_doubtful = match self.spacing {
            Spacing::Bracketed | Spacing::Matrix | Spacing::Quoted => false,
            Spacing::Delimited('\t') if !self.shows_dead() => is_double_spaced,
            Spacing::Words | Spacing::Delimited(_) => !is_double_spaced || later.len() == 1,
            Spacing::Characters => {
                let are_full = self.rows.iter().all(|row| row.width == self.size.x);
                let has_dead_ends = self.shows_dead() && self.rows.iter().any(|row| row.ends_dead);
                are_full && has_dead_ends && self.habit != Habit::Plaintext
                    || is_double_spaced && later.len() > 1
            }
        };
        later.iter().find(|row| row.follows_blank_line).filter(|_| is_doubtful)
    }

    pub fn warnings(&self, declared: &DeclaredSize) -> impl Iterator<Item = ReadWarning> {
        let size = self.frame(declared).is_none().then(|| ReadWarning::OtherSize {
            declared: declared.text(),
            width: self.size.x,
            height: self.size.y,
        });
        let uneven = self.uneven_row().map(|row| ReadWarning::UnevenRows { line: row.line });
        let is_row = self.spacing == Spacing::Characters
            || self.spacing == Spacing::Delimited('\t') && !self.shows_dead();
        let gap =
            self.row_after_gap().map(|row| ReadWarning::BlankLine { line: row.line - 1, is_row });
        [size, uneven, gap].into_iter().flatten()
    }
}
