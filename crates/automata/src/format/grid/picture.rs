//! Rows with a symbol for each cell.

use std::iter;

use super::heading::{DeclaredSize, has_column_numbers, has_row_numbers, size_lines};
use super::line::Role;
use super::outline::{Gap, MOST_SIZE_LINES, Outline, Rows};
use super::separators;
use super::shape::{Habit, RowShape, Shape};
use super::spacing::{Field, Spacing};
use crate::format::convention::{ALIVE, DEAD, PLAINTEXT_ALIVE, is_plaintext};
use crate::format::draft::Draft;
use crate::format::legend::Legend;
use crate::format::lines::Lines;
use crate::format::resemblance::words;
use crate::format::symbols::{Symbol, Symbols, Tally};
use crate::format::{Format, ReadError, ReadWarning};
use crate::{Bounds, Cell, Point, Rule};

/// In the plaintext that Golly reads, this stands for ten dead cells.
const TEN_DEAD: Symbol = Symbol::Character('$');

/// What the survey of a picture has found.
pub struct Picture {
    spacing: Spacing,
    declared: DeclaredSize,
    /// Whether each row starts with its number.
    has_row_numbers: bool,
    /// Its symbols. Blanks count only if some lie between other cells.
    seen: Tally,
    /// The blanks before every row.
    indent: usize,
    /// The blanks before the rows, beyond those.
    uneven_indents: u64,
    has_tens: bool,
    /// Whether each cell takes up two columns.
    is_spaced_out: bool,
}

fn indent_of(row: &str) -> usize {
    row.chars().take_while(|letter| letter.is_whitespace()).count()
}

/// Whether every other column is only there to make the cells look square, as in `* * *` or `████`.
fn is_spaced_out(rows: &[&str], indent: usize, symbols: &[Symbol], rule: &Rule) -> bool {
    let all_pairs = |test: fn(char, Option<char>) -> bool| {
        rows.iter().all(|row| {
            let mut columns = row.trim_end().chars().skip(indent);
            iter::from_fn(|| Some(test(columns.next()?, columns.next()))).all(|passes| passes)
        })
    };
    if symbols.iter().any(|symbol| symbol.is_among("█▓"))
        && all_pairs(|left, right| right == Some(left))
    {
        return true;
    }

    // Upright wires may well lie two columns apart, but a head does not lie so from its tail.
    let has_electron = rows
        .iter()
        .any(|row| ["t H", "H t", "~ @", "@ ~"].iter().any(|electron| row.contains(electron)));
    let has_tail_in_column = rows.windows(2).any(|pair| {
        let mut columns = pair[0].chars().zip(pair[1].chars());
        columns.any(|cells| matches!(cells, ('t', 'H') | ('H', 't') | ('~', '@') | ('@', '~')))
    });
    let is_one_symbol = !rule.is_wireworld() && symbols.len() == 2;
    symbols.contains(&Symbol::BLANK)
        && (is_one_symbol || has_electron && !has_tail_in_column)
        && all_pairs(|_, right| right.is_none_or(char::is_whitespace))
}

impl Picture {
    /// Takes the headings off the rows of `outline`, and looks at the rest.
    pub fn survey(outline: &mut Outline<'_>, rule: &Rule, given: Option<&Symbols>) -> Self {
        let spacing_of = |rows: &[&str]| separators::of_grid(rows, rule, given);
        let rows = outline.rows();
        let sizes = size_lines(&rows, MOST_SIZE_LINES, spacing_of);
        let declared = DeclaredSize::of(&rows[..sizes]).unwrap_or_default();
        let names = usize::from(has_column_numbers(&rows[sizes..], rule.states().into()));
        outline.recast(sizes + names, Role::Heading);

        // Rows have numbers if the line above has a name for each of their other fields.
        let rows = outline.rows();
        let spacing = spacing_of(&rows);
        let columns_named = outline
            .line_above()
            .filter(|_| sizes == 0 || names > 0)
            .map(|line| words(line).count());
        let has_row_numbers = spacing != Spacing::Characters
            && has_row_numbers(&rows)
            && (rows.len() > rule.states().into() || names > 0)
            && columns_named == Some(spacing.cells(rows[0]).count().saturating_sub(1));

        let is_drawn = spacing == Spacing::Characters;
        let cells_of = |row| {
            spacing.cells(if is_drawn { str::trim(row) } else { row }).skip(has_row_numbers.into())
        };
        let seen: Tally =
            rows.iter().flat_map(|row| cells_of(row)).filter_map(Symbol::of_field).collect();
        let indents = || rows.iter().filter(|_| is_drawn).map(|row| indent_of(row));
        let indent = indents().min().unwrap_or(0);

        let mut symbols = seen.symbols();
        let has_dollars = symbols.contains(&TEN_DEAD);
        symbols.retain(|&symbol| symbol != Symbol::BLANK && symbol != TEN_DEAD);
        let is_by_convention = is_drawn && given.is_none();
        Self {
            has_tens: is_by_convention
                && has_dollars
                && is_plaintext(&symbols)
                && symbols.iter().any(|symbol| symbol.is_among(PLAINTEXT_ALIVE)),
            is_spaced_out: is_by_convention && is_spaced_out(&rows, indent, &seen.symbols(), rule),
            uneven_indents: indents().map(|own| (own - indent) as u64).sum(),
            spacing,
            declared,
            has_row_numbers,
            seen,
            indent,
        }
    }

    /// `None` if its symbols are not those of any picture.
    pub fn format(&self, outline: &Outline<'_>) -> Option<Format> {
        /// Four states, a blank, and a few slips of the hand.
        const MOST_SYMBOLS: usize = 8;
        let seen = self.seen.commonest_first();
        let symbols = self.seen.symbols();
        let is_drawn = self.spacing == Spacing::Characters;
        let is_usual = |symbol: &Symbol| symbol.is_among(ALIVE) || symbol.is_among("~Ht");
        let is_dead = |symbol: &Symbol| symbol.is_among(DEAD);
        let are_states = symbols.iter().all(|symbol| {
            symbol.number().is_some() || symbol.is_among(".ABCDEFGHIJKLMNOPQRSTUVWX")
        });

        // A picture repeats its symbols, and has some that a line of punctuation lacks.
        let has_prose = outline.lines_in(Role::Prose).next().is_some();
        let is_one_row = outline.rows().len() == 1;
        let small_letters =
            symbols.iter().filter(|symbol| matches!(symbol, Symbol::Character('a'..='z')));
        let is_sentence =
            symbols.len() > 4 || symbols.contains(&Symbol::BLANK) && small_letters.count() > 1;
        let is_picture = match &symbols[..] {
            _ if !is_drawn => true,
            _ if symbols.iter().all(is_dead) => !has_prose || !is_one_row,
            [only] => is_usual(only) || only.is_among("CW23") || self.uneven_indents > 0,
            _ if is_one_row && is_sentence => false,
            _ if is_one_row && !symbols.iter().any(is_usual) => seen[0].count > 2,
            _ => symbols.len() <= MOST_SYMBOLS || are_states,
        };
        let is_plain = is_drawn && is_plaintext(&symbols) && self.declared.is_absent();
        is_picture.then_some(if is_plain { Format::Plaintext } else { Format::Picture })
    }

    pub fn legend(
        &self,
        outline: &Outline<'_>,
        draft: &mut Draft<'_>,
    ) -> Result<Legend, ReadError> {
        if let Some(mut given) = Legend::given(draft)? {
            // If the symbol for state 0 is never used, blanks stand in for it.
            let uses_dead = given.dead().is_some_and(|dead| self.seen.symbols().contains(&dead));
            if !uses_dead && !given.has(Symbol::BLANK) {
                given.add(Symbol::BLANK, 0);
            }
            return Ok(given);
        }
        let mut seen = self.seen.clone();
        if self.has_tens {
            seen.remove(TEN_DEAD);
        }
        let has_plaintext_comments =
            outline.lines_in(Role::Comment).any(|line| line.trim().starts_with('!'));
        if draft.rule().is_wireworld() && has_plaintext_comments && is_plaintext(&seen.symbols()) {
            return Ok(Legend::plaintext(&seen));
        }

        // Blanks before the rows are dead cells if they can be, and otherwise mean nothing.
        let mut with_indents = seen.clone();
        if self.uneven_indents > 0 || self.indent > 0 && !self.declared.is_absent() {
            with_indents.add(Symbol::BLANK, self.uneven_indents.max(1));
        }
        let conventional = Legend::conventional(&with_indents, draft);
        if let Some(legend) = conventional.or_else(|| Legend::conventional(&seen, draft)) {
            return Ok(legend);
        }
        let has_room = with_indents.symbols().len() <= draft.rule().states().into();
        Legend::unconventional(if has_room { &with_indents } else { &seen }, draft)
    }

    /// How many rows the blank lines above a row stand for.
    fn empty_rows(&self, gap: Gap, is_first: bool, shows_dead: bool) -> u64 {
        match self.spacing {
            // A row of nothing but tabs may have been trimmed to nothing at all.
            Spacing::Delimited('\t') if !shows_dead && !is_first => gap.blank_lines,
            Spacing::Delimited('\t') => gap.tabbed_lines,
            Spacing::Characters if !is_first => gap.blank_lines,
            // Under a size, the picture starts at once.
            Spacing::Characters if !shows_dead && !self.declared.is_absent() => gap.blank_lines,
            _ => 0,
        }
    }

    /// The current line, from its first cell on.
    fn cells_in<'a>(&self, source: &'a Lines<'_>, has_blank_cells: bool) -> &'a str {
        let line = source.whole_line();
        match self.spacing {
            Spacing::Characters if !has_blank_cells => source.line(),
            Spacing::Characters if self.declared.is_absent() => {
                let margin =
                    line.chars().take(self.indent).take_while(|letter| letter.is_whitespace());
                &line[margin.map(char::len_utf8).sum()..]
            }
            _ => line,
        }
    }

    pub fn read(
        &self,
        mut rows: Rows,
        mut legend: Legend,
        source: &mut Lines<'_>,
        draft: &mut Draft<'_>,
    ) -> Result<(), ReadError> {
        let has_blank_cells = legend.has(Symbol::BLANK);
        let shows_dead = !has_blank_cells && legend.dead().is_some();
        let habit = match legend.dead() {
            _ if !shows_dead => Habit::HidesDead,
            Some(Symbol::Character('0')) => Habit::FullRows,
            _ if is_plaintext(legend.symbols()) => Habit::Plaintext,
            _ => Habit::ShowsDead,
        };
        let mut shape = Shape::new(self.spacing, habit);
        let mut sheet = draft.sheet();
        let ascii_states = legend.ascii_states();
        let is_byte_a_cell =
            self.spacing == Spacing::Characters && !self.has_tens && !self.is_spaced_out;
        // The next cell. A row in brackets may go on over several lines.
        let mut cursor = Point::<u64>::default();
        let mut last_state = 0;
        let mut starts_empty = false;
        while let Some(gap) = rows.advance(source, draft)? {
            let empty_rows = self.empty_rows(gap, shape.size.y == 0, shows_dead);
            cursor.y += empty_rows;
            let mut cells = self.cells_in(source, has_blank_cells);

            // Most rows are known characters of a byte each, which a table turns into states. That
            // leaves only the end of the row for the loop below.
            let state_of = |byte: u8| ascii_states[usize::from(byte)];
            let row = cells.trim_end().as_bytes();
            if is_byte_a_cell
                && row.iter().fold(true, |known, &byte| known & state_of(byte).is_some())
            {
                sheet.paint_row(cursor.y as i64, row, |byte| state_of(byte).unwrap_or(0))?;
                cursor.x = row.len() as u64;
                starts_empty = false;
                last_state = row.last().and_then(|&byte| state_of(byte)).unwrap_or(0);
                cells = "";
            }
            let fields = self.spacing.fields(cells);
            for field in fields.skip(self.has_row_numbers.into()) {
                match field {
                    Field::Cell("$") if self.has_tens => cursor.x += 10,
                    Field::Cell(text) => {
                        last_state = legend
                            .state_of_field(text)
                            .map_err(|problem| source.error(text, problem))?;
                        starts_empty = if cursor.x == 0 { text.is_empty() } else { starts_empty };
                        let x = if self.is_spaced_out { cursor.x / 2 } else { cursor.x };
                        sheet.paint(Cell { x: x as i64, y: cursor.y as i64, state: last_state })?;
                        cursor.x += 1;
                    }
                    Field::EndOfRow if cursor.x == 0 => {}
                    Field::EndOfRow => {
                        let row = RowShape {
                            line: source.number(),
                            width: if self.is_spaced_out { cursor.x.div_ceil(2) } else { cursor.x },
                            starts_empty,
                            ends_dead: last_state == 0,
                            follows_blank_line: gap.blank_lines > gap.tabbed_lines
                                || gap.blank_lines > 0 && self.spacing != Spacing::Delimited('\t'),
                        };
                        shape.add(row, cursor.y);
                        cursor = Point::new(0, cursor.y + 1);
                    }
                }
            }
        }
        if cursor.x > 0 {
            return Err(source
                .expected(&source.line()[source.line().len()..], "a bracket to close the row"));
        }

        shape.warnings(&self.declared).for_each(|warning| draft.warn(warning));
        if self.is_spaced_out {
            draft.warn(ReadWarning::SpacedOut);
        }
        let frame = shape.frame(&self.declared).unwrap_or(shape.size);
        draft.pattern.cells = sheet.finish(&Default::default())?;
        draft.pattern.frame = Some(Bounds::new(0, 0, frame.x, frame.y));
        Ok(())
    }
}
