//! The header of RLE: `x = 3, y = 3, rule = B3/S23`.

use num_bigint::BigUint;

use super::draft::{Draft, is_rule};
use super::lines::{Lines, after};
use super::resemblance::{is_run_word, resembles_runs};
use super::{ReadError, ReadWarning};
use crate::Bounds;

/// Enough for 2^1024 and some more; a longer number is refused before it is parsed.
pub const MOST_DIGITS: usize = 400;

pub fn starts_with_rule(line: &str) -> bool {
    after("rule", line).is_some_and(|rest| rest.trim_start().starts_with('='))
}

/// The header, and the cells or the comment that follow it on its line.
pub fn split(line: &str) -> (&str, &str) {
    // They start after the last value, and no later than the first mark that only they have.
    let before_marks = line.split(['#', '$', '!']).next().unwrap_or("");
    let Some(equals) = before_marks.trim_end_matches('=').rfind('=') else { return (line, "") };
    let value = &line[equals + 1..];
    let is_after_header = |word: &&str| {
        let is_few_runs =
            word.chars().all(|letter| letter.is_ascii_digit() || "bo.ABC".contains(letter))
                && !word.ends_with(char::is_numeric);
        word.starts_with(['#', '!', '$'])
            || is_run_word(word)
            || resembles_runs(word)
            || is_few_runs
    };
    match value.split_whitespace().skip(1).find(is_after_header) {
        Some(word) if !is_rule(value) || before_marks != line => {
            let (header, rest) = line.split_at(word.as_ptr().addr() - line.as_ptr().addr());
            (header.trim_end(), rest)
        }
        _ => (line, ""),
    }
}

fn last_word(text: &str) -> &str {
    text.trim_end().rsplit(|letter: char| !letter.is_alphabetic()).next().unwrap_or("")
}

/// The value in `key = value`, which runs up to the next key.
pub fn value_of<'a>(key: &str, text: &'a str) -> Option<&'a str> {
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

/// Reads the size and the rule.
pub fn read(line: &str, source: &Lines<'_>, draft: &mut Draft<'_>) -> Result<Bounds, ReadError> {
    const FORM: &str = "a header such as `x = 3, y = 3, rule = B3/S23`";
    let side = |key| {
        let value = value_of(key, line).ok_or_else(|| source.expected(line, FORM))?;
        let side = Some(value)
            .filter(|value| value.len() < MOST_DIGITS)
            .and_then(|value| value.parse::<BigUint>().ok());
        side.ok_or_else(|| source.expected(value, FORM))
    };
    let size = Bounds::new(0, 0, side("x")?, side("y")?);
    read_rule(line, source, draft)?;
    Ok(size)
}

pub fn read_rule(line: &str, source: &Lines<'_>, draft: &mut Draft<'_>) -> Result<(), ReadError> {
    // The padding of a MAP rule would look like the start of another key.
    let padding = line.find("==").filter(|&at| line[..at].to_uppercase().contains("MAP"));
    let unpadded = padding.map(|at| format!("{}{}", &line[..at], &line[at + 2..]));
    if let Some(rule) = unpadded.as_deref().and_then(|line| value_of("rule", line)) {
        return draft.name_rule(rule).map_err(|problem| source.error(line, problem));
    }
    if let Some(rule) = value_of("rule", line).or(value_of("rules", line)) {
        draft.name_rule_in_remark(rule, source)?;
    }
    let known = |key: &&str| {
        ["x", "y", "rule", "rules"].iter().any(|known| known.eq_ignore_ascii_case(key))
    };
    if let Some(key) = line.rsplit('=').skip(1).map(last_word).find(|key| !known(key)) {
        draft.warn(ReadWarning::UnknownKey(key.chars().take(20).collect()));
    }
    Ok(())
}
