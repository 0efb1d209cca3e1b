//! Pictures, grids and lists: text that names no format, and has a line for each row or cell.
//!
//! ```text
//! Glider      3 3        ,0,1,2       [[0 1 0]      x,y
//! .#.         0 1 0      0,0,1,0       [0 0 1]      1,0
//! ..#         0 0 1      1,0,0,1       [1 1 1]]     2,1
//! ###         1 1 1      2,1,1,1                    ...
//! ```
//!
//! The start of the file is surveyed first: which lines are rows ([`outline`]), whether they list
//! coordinates ([`list`]), and else what heads them ([`heading`]) and what separates their cells
//! ([`separators`]). Then the whole file is read once, line by line. Each line is a row, a heading
//! or a comment, and a comment that could be cells gets a warning.

mod heading;
mod line;
mod list;
mod margin;
mod outline;
mod picture;
mod separators;
mod shape;
mod spacing;

use self::heading::without_size_in_first_row;
use self::line::{Classifier, is_bare_rule};
use self::list::Verdict;
use self::outline::Outline;
use self::picture::Picture;
use super::draft::Draft;
use super::lines::{Lines, after};
use super::{Format, Problem, ReadError, ReadWarning};
use crate::{Neighbourhood, Rule};

/// The format of `text` in either game, if it is a picture, a grid or a list.
pub fn format_of(text: &str) -> Option<Format> {
    let without_size = without_size_in_first_row(text);
    let text = without_size.as_deref().unwrap_or(text);
    [Rule::life(), Rule::wireworld(Neighbourhood::Moore)].into_iter().find_map(|rule| {
        let mut outline = Outline::of(text, Classifier::new(&rule, None))?;
        match list::survey(&mut outline, &rule, false) {
            Verdict::List(_) | Verdict::Either => Some(Format::Coordinates),
            Verdict::Grid => Picture::survey(&mut outline, &rule, None).format(&outline),
        }
    })
}

/// Reads the whole file, and says what it was. `None`, with nothing read, if it is no pattern.
pub fn read(source: &mut Lines<'_>, draft: &mut Draft<'_>) -> Result<Option<Format>, ReadError> {
    if let Some(text) = without_size_in_first_row(source.preview()) {
        source.replace_preview(text);
    }

    // The rule comes first, because it says how many symbols there may be.
    for rule in source.preview().lines().take(64).filter_map(rule_in) {
        draft.name_rule(rule).expect("it has been parsed");
    }
    let rule = draft.rule();
    let comments = source.preview().lines().take(64).filter_map(|line| line.strip_prefix('!'));
    let is_other =
        |text: &&str| text.parse().is_ok_and(|named: Rule| named.on(rule.topology()) != rule);
    if let Some(named) =
        comments.filter_map(rule_in).find(is_other).filter(|_| draft.options.rule.is_none())
    {
        draft.warn(ReadWarning::RuleInComment(named.to_owned()));
    }
    let given = draft.options.symbols.as_ref();
    let Some(mut outline) = Outline::of(source.preview(), Classifier::new(&rule, given)) else {
        return read_comments_alone(source, draft);
    };

    let refusal = match list::survey(&mut outline, &rule, given.is_some()) {
        _ if outline.line_above().is_some_and(|line| line.starts_with("generation,")) => {
            Problem::Counts
        }
        Verdict::Either => Problem::GridOrList,
        Verdict::List(list) => {
            let legend = list.legend(&outline, draft)?;
            list.read(outline.into_rows(), legend, source, draft)?;
            return Ok(Some(Format::Coordinates));
        }
        Verdict::Grid => {
            let picture = Picture::survey(&mut outline, &rule, given);
            let format = picture.format(&outline).or(given.map(|_| Format::Picture));
            if format.is_some() {
                let legend = picture.legend(&outline, draft)?;
                picture.read(outline.into_rows(), legend, source, draft)?;
            }
            return Ok(format);
        }
    };
    let first_row = outline.first_row_number();
    while source.number() < first_row && source.advance()? {}
    Err(source.error(source.line(), refusal))
}

/// In plaintext, a file of nothing but comments is an empty pattern.
fn read_comments_alone(
    source: &mut Lines<'_>,
    draft: &mut Draft<'_>,
) -> Result<Option<Format>, ReadError> {
    let is_comment = |line: &str| line.starts_with(['!', '#']);
    let mut lines = source.preview().lines().map(str::trim).filter(|line| !line.is_empty());
    if !(lines.next().is_some_and(|first| first.starts_with('!')) && lines.all(is_comment)) {
        return Ok(None);
    }
    while source.advance()? {
        match source.line() {
            "" => {}
            line if is_comment(line) => draft.marked_comment(line, source),
            line => {
                return Err(source.error(line, Problem::Limit("2 MiB of comments above a picture")));
            }
        }
    }
    Ok(Some(Format::Plaintext))
}

/// The rule that a line such as `#R 23/36` or `Rule: HighLife` names.
fn rule_in(line: &str) -> Option<&str> {
    let line = line.trim();
    let titled = || after("rule", line)?.trim_start().strip_prefix([':', '=']);
    let text = after("#r", line).or_else(titled).or(is_bare_rule(line).then_some(line))?.trim();
    (text.len() < 100 && text.parse::<Rule>().is_ok()).then_some(text)
}
