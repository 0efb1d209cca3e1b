//! The role of each line at the start of a file, and the walk through its rows.

use std::ops::Range;

use super::heading::numbers_in;
use super::line::{Classifier, Role};
use super::margin::without_remark;
use crate::format::draft::Draft;
use crate::format::lines::Lines;
use crate::format::resemblance::resembles_statement;
use crate::format::{ReadError, ReadWarning};

/// So many lines are enough to judge a file by.
const MOST_LINES: usize = 1 << 16;
/// A size, or a size and some counts, take up at most so many lines.
pub const MOST_SIZE_LINES: usize = 4;

pub struct Outline<'a> {
    lines: Vec<&'a str>,
    /// One for each of `lines`.
    roles: Vec<Role>,
    /// The indices of the pattern's rows. There is at least one.
    rows: Vec<usize>,
    classifier: Classifier,
}

impl<'a> Outline<'a> {
    /// `None` if `text` has no rows, or is mostly something else.
    pub fn of(text: &'a str, mut classifier: Classifier) -> Option<Self> {
        let is_remark = |line: &&str| line.trim().is_empty() || line.starts_with('!');
        let remarks = text.lines().take_while(is_remark).count();
        let lines: Vec<&str> =
            text.lines().take(remarks + MOST_LINES).map(without_remark).collect();

        // The lines that are surely rows teach the symbols, but for what may be a size at the top.
        let is_marked = |line: &&&str| line.trim_start().starts_with(['#', '!']);
        let unmarked = lines.iter().filter(|line| !is_marked(line));
        let sure: Vec<&str> =
            unmarked.filter(|line| classifier.role(line) == Role::Row).copied().collect();
        let sizes = sure.iter().take(MOST_SIZE_LINES).take_while(|line| is_size(line)).count();
        sure[sizes..].iter().for_each(|row| classifier.learn(row));

        // Then come the rows that start like comments. Under a lone size, all without words do.
        let is_lone_size = sizes == 1 && sure.len() == 1;
        let mut is_below_size = false;
        for line in &lines {
            let is_sized = is_below_size && line.len() > 2 && !classifier.has_words(line);
            if is_marked(&line) && (is_sized || classifier.role(line) == Role::Row) {
                classifier.learn(line);
            }
            is_below_size |= is_lone_size && is_size(line);
        }

        if !classifier.has_learned() {
            // They were no sizes, but a short list.
            sure.iter().for_each(|row| classifier.learn(row));
        }

        let roles = lines.iter().map(|line| classifier.role(line)).collect();
        let mut outline = Self { lines, roles, rows: Vec::new(), classifier };
        outline.set_rulers_aside();
        outline.rows = outline.choose_rows()?;
        for index in 0..outline.rows[0] {
            if outline.roles[index] == Role::Row {
                outline.roles[index] = Role::Prose;
            }
        }
        (!outline.is_something_else()).then_some(outline)
    }

    fn rows_among(&self, lines: Range<usize>) -> impl Iterator<Item = usize> {
        lines.filter(|&index| self.roles[index] == Role::Row)
    }

    /// A line of one character that underlines or boxes some words is no row, if the rows are of
    /// other symbols or of a far smaller width.
    fn set_rulers_aside(&mut self) {
        let has_words =
            |index: usize| matches!(self.roles.get(index), Some(Role::Prose | Role::Comment));
        let is_ruler = |&index: &usize| {
            let line = self.lines[index].trim();
            let is_all = |mark: char| line.chars().all(|letter| letter == mark);
            let adjoins_words = has_words(index.wrapping_sub(1)) || has_words(index + 1);
            adjoins_words && line.len() >= 3 && "#-=_*~".chars().any(is_all)
        };
        let (rulers, others): (Vec<usize>, Vec<usize>) =
            self.rows_among(0..self.lines.len()).partition(is_ruler);
        let widest = others.iter().map(|&index| self.lines[index].chars().count()).max();
        let is_used = |mark: char| others.iter().any(|&index| self.lines[index].contains(mark));
        let used: String = "#-=_*~".chars().filter(|&mark| is_used(mark)).collect();
        for index in rulers {
            let line = self.lines[index].trim();
            let is_odd = |widest: usize| {
                line.len() > widest + 2 || line.len() != widest && !used.contains(&line[..1])
            };
            if widest.is_some_and(is_odd) || line.starts_with('=') && !used.contains('=') {
                self.roles[index] = if line.starts_with('#') { Role::Comment } else { Role::Prose };
            }
        }
    }

    /// Prose cuts the rows into blocks. The pattern is the first block that is more than a stray
    /// line or a size, together with any size above it.
    fn choose_rows(&self) -> Option<Vec<usize>> {
        let mut blocks: Vec<Vec<usize>> = Vec::new();
        let mut start = 0;
        for stretch in self.roles.split_inclusive(|&role| role == Role::Prose) {
            blocks.push(self.rows_among(start..start + stretch.len()).collect());
            start += stretch.len();
        }
        blocks.retain(|block| !block.is_empty());

        let bytes = |block: &[usize]| block.iter().map(|&row| self.lines[row].len()).sum::<usize>();
        let most = blocks.iter().map(|block| bytes(block)).max()?;
        let are_sizes = |block: &[usize]| {
            block.len() <= MOST_SIZE_LINES && block.iter().all(|&row| is_size(self.lines[row]))
        };
        let is_pattern = |block: &Vec<usize>| {
            bytes(block) == most
                || !are_sizes(block) && (block.len() > 1 || 2 * bytes(block) >= most)
        };
        let chosen = blocks.iter().position(is_pattern)?;
        let has_size_above = chosen > 0 && are_sizes(&blocks[chosen - 1]);
        Some(blocks[chosen - usize::from(has_size_above)..=chosen].concat())
    }

    /// Whether the rows are only the odd lines of a circuit, a program or an essay.
    fn is_something_else(&self) -> bool {
        let prose = || self.lines_in(Role::Prose);
        // A title may look like a statement: `Size: 6, 3`.
        let titles = usize::from(self.lines_in(Role::Prose).next() == self.lines.first().copied());
        let statements = prose().skip(titles).filter(|line| resembles_statement(line)).count();
        let rows = self.lines_in(Role::Row).count();
        statements >= rows.min(3) || prose().count() > 12 + 2 * rows
    }

    pub fn lines_in(&self, role: Role) -> impl Iterator<Item = &'a str> {
        let lines = self.lines.iter().zip(&self.roles);
        lines.filter(move |(_, other)| **other == role).map(|(line, _)| *line)
    }

    pub fn rows(&self) -> Vec<&'a str> {
        self.rows.iter().map(|&index| self.lines[index]).collect()
    }

    pub fn first_row_number(&self) -> usize {
        self.rows[0] + 1
    }

    /// The last line above the rows that is not blank.
    pub fn line_above(&self) -> Option<&'a str> {
        let above = (0..self.rows[0]).rfind(|&index| self.roles[index] != Role::Blank)?;
        Some(self.lines[above].trim())
    }

    /// Gives the first `count` rows another role. At least one must be left.
    pub fn recast(&mut self, count: usize, role: Role) {
        for index in self.rows.drain(..count) {
            self.roles[index] = role;
        }
    }

    pub fn into_rows(self) -> Rows {
        Rows { roles: self.roles, classifier: self.classifier, progress: Progress::Above }
    }
}

/// Whether a line could give a size, and is no row of a grid or a picture of 0 and 1.
fn is_size(line: &str) -> bool {
    numbers_in(line).is_some() && line.contains(|digit| ('2'..='9').contains(&digit))
}

#[derive(PartialEq, Eq)]
enum Progress {
    Above,
    Within,
    /// Prose has followed the rows, so any further ones are another pattern's.
    Below,
}

/// Walks through the rows of a whole file, and keeps every other line as a comment.
pub struct Rows {
    roles: Vec<Role>,
    classifier: Classifier,
    progress: Progress,
}

/// What lies between a row and the row or the heading above it.
#[derive(Clone, Copy, Default)]
pub struct Gap {
    pub blank_lines: u64,
    /// Those of them that have a tab, as a spreadsheet's empty row does.
    pub tabbed_lines: u64,
}

impl Rows {
    /// Moves `source` to the next row, if there is one.
    pub fn advance(
        &mut self,
        source: &mut Lines<'_>,
        draft: &mut Draft<'_>,
    ) -> Result<Option<Gap>, ReadError> {
        let mut gap = Gap::default();
        while source.advance()? {
            let line = source.line();
            let row = without_remark(source.whole_line());
            let surveyed = self.roles.get(source.number() - 1).copied();
            let role = surveyed.unwrap_or_else(|| self.classifier.role(row));

            // A tag or a blank after its mark makes a comment surely one.
            let may_be_row = role == Role::Prose
                || role == Role::Comment && line.starts_with('#') && !line.contains(' ');
            if may_be_row && self.classifier.holds_a_row(line) {
                draft.warn(ReadWarning::SkippedCells { line: source.number() });
            }
            let remark =
                source.whole_line()[row.len()..].trim_start_matches([' ', '#', '/', '<', '-']);
            if matches!(role, Role::Row | Role::Heading)
                && !remark.is_empty()
                && self.progress != Progress::Below
            {
                draft.comment(remark);
            }
            match role {
                Role::Blank => {
                    gap.blank_lines += 1;
                    gap.tabbed_lines += u64::from(source.whole_line().contains('\t'));
                }
                Role::Heading => gap = Gap::default(),
                Role::LikelyHeading => draft.warn(ReadWarning::Heading { line: source.number() }),
                Role::Comment => draft.marked_comment(line, source),
                Role::Prose => {
                    draft.prose(line, source.number());
                    gap = Gap::default();
                    if self.progress == Progress::Within {
                        self.progress = Progress::Below;
                    }
                }
                Role::Row if self.progress == Progress::Below => {
                    draft.warn(ReadWarning::SkippedCells { line: source.number() });
                    draft.comment(line);
                }
                Role::Row => {
                    self.progress = Progress::Within;
                    source.shorten_line(row.len());
                    return Ok(Some(gap));
                }
            }
        }
        Ok(None)
    }
}
