//! The three spellings of Larger than Life.
//!
//! ```text
//!     R5,C0,M1,S34..58,B34..45,NM     MCell's, in which M1 counts the middle cell
//!     5,34,45,34,58                   Kellie Evans's: the range, births and survivals, with M1 and NM
//!     R5,C0,S33-57,B34-45,NM          HROT, with lists of counts, and never the middle cell
//! ```

use std::ops::RangeInclusive;

use super::shape::{Shape, Tiling};
use super::{Behaviour, Counts, LargerThanLife};
use crate::RuleError;

fn mistake(problem: impl Into<String>) -> RuleError {
    RuleError::LargerThanLife(problem.into())
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether `text` is meant as such a rule, be it right or wrong.
pub fn is_spelled_so(text: &str) -> bool {
    let has_range = |first: &str| first.strip_prefix(['R', 'r']).is_some_and(is_number);
    text.split_once(',').is_some_and(|(first, _)| has_range(first))
        || (text.split(',').count() == 5 && text.split(',').all(is_number))
}

pub fn parse(text: &str) -> Result<&'static LargerThanLife, RuleError> {
    let text = match text.split(',').collect::<Vec<_>>()[..] {
        [range, b_low, b_high, s_low, s_high] if is_number(range) => {
            format!("R{range},C0,M1,S{s_low}..{s_high},B{b_low}..{b_high},NM")
        }
        _ => text.to_ascii_uppercase(),
    };

    // Take the text apart, from the end.
    let (rest, shape_text) = text.split_once(",N").unwrap_or((&text, "M"));
    let (rest, birth) = rest.split_once(",B").ok_or_else(|| mistake("it has no births, `B`"))?;
    let (rest, survival) =
        rest.split_once(",S").ok_or_else(|| mistake("it has no survivals, `S`, before `B`"))?;
    let (rest, counts_middle) = match rest.split_once(",M") {
        None => (rest, None),
        Some((rest, digit @ ("0" | "1"))) => (rest, Some(digit == "1")),
        Some(_) => return Err(mistake("`M` is followed by 0 or 1")),
    };
    let (range, states) = rest.split_once(",C").ok_or_else(|| mistake("it has no states, `C`"))?;
    let range = number_in(&range[1..], 1..=Shape::Moore.greatest_range(), "range")?;
    let states = number_in(states, 0..=256, "number of states")?.max(2) as u16;
    let Neighbours { shape, tiling, state_weights } = neighbours(shape_text, range, states)?;
    let birth = counts(birth)?;
    let survival = counts(survival)?;

    // The weights of `NW` include one for the middle cell, and leave `M` nothing to say.
    let left_out = i64::from(counts_middle != Some(true) && !shape_text.starts_with('W'));
    let raised = survival.iter().map(|run| run.start() + left_out..=run.end() + left_out).collect();
    let text = usual_form(range, states, counts_middle, [&survival, &birth], shape_text);
    let behaviour =
        Behaviour { range, states, shape, tiling, state_weights, birth, survival: raised };
    let rule = LargerThanLife { text, behaviour };

    let most = *rule.possible_counts().end();
    let highest = |is_alive| rule.counts_to_live(is_alive).last().map_or(0, |run| *run.end());
    if highest(false).max(highest(true)) > most {
        return Err(mistake(format!("no count can be over {}", most - left_out)));
    }
    Ok(rule.keep())
}

fn number_in(text: &str, allowed: RangeInclusive<i64>, meaning: &str) -> Result<i64, RuleError> {
    let number = text.parse().ok().filter(|number| is_number(text) && allowed.contains(number));
    number.ok_or_else(|| {
        mistake(format!(
            "its {meaning} is from {} to {}, not `{text}`",
            allowed.start(),
            allowed.end()
        ))
    })
}

/// Reads `34..58` or `0,7-12,27`.
fn counts(text: &str) -> Result<Counts, RuleError> {
    let count = |text: &str| number_in(text, 0..=i32::MAX.into(), "count");
    let mut runs = Counts::new();
    for item in text.split(',').filter(|item| !item.is_empty()) {
        let (low, high) = item.split_once("..").or(item.split_once('-')).unwrap_or((item, item));
        let run = count(low)?..=count(high)?;
        if run.is_empty() {
            return Err(mistake(format!("`{item}` runs backward")));
        }
        runs.push(run);
    }

    // Join the runs that touch.
    runs.sort_by_key(|run| *run.start());
    let mut joined = Counts::new();
    for run in runs {
        match joined.last_mut() {
            Some(last) if *run.start() <= last.end() + 1 => {
                *last = *last.start()..=*last.end().max(run.end());
            }
            _ => joined.push(run),
        }
    }
    Ok(joined)
}

/// What follows `N`.
struct Neighbours {
    shape: Shape,
    tiling: Tiling,
    state_weights: Option<Vec<u8>>,
}

fn neighbours(text: &str, range: i64, states: u16) -> Result<Neighbours, RuleError> {
    if let Some(shape) = text.parse().ok().and_then(Shape::of_letter) {
        number_in(&range.to_string(), 1..=shape.greatest_range(), &format!("range with N{text}"))?;
        return Ok(Neighbours { tiling: shape.tiling(), shape, state_weights: None });
    }
    let (text, tiling) = match (text.strip_suffix('H'), text.strip_suffix('L')) {
        (Some(text), _) => (text, Tiling::Hexagons),
        (_, Some(text)) => (text, Tiling::Triangles),
        _ => (text, Tiling::Squares),
    };
    let cells = (2 * range as usize + 1).pow(2);
    if let Some(digits) = text.strip_prefix('@') {
        return Ok(Neighbours { shape: custom(digits, cells)?, tiling, state_weights: None });
    }
    let digits = text.strip_prefix('W').ok_or_else(|| {
        mistake("`N` is followed by one of M N C 2 B D + X * # H A 3 L G, or by @ or W and digits")
    })?;
    let (digits, state_digits) =
        digits.split_once(',').map_or((digits, None), |(a, b)| (a, Some(b)));
    let for_states = |digits: &str| {
        let weights = hexadecimal(digits).filter(|weights| weights.len() == usize::from(states));
        weights.ok_or_else(|| mistake(format!("its {states} states need a hexadecimal digit each")))
    };
    let state_weights = state_digits.map(for_states).transpose()?;
    Ok(Neighbours { shape: weighted(digits, cells)?, tiling, state_weights })
}

fn hexadecimal(text: &str) -> Option<Vec<u8>> {
    text.chars().map(|digit| Some(digit.to_digit(16)? as u8)).collect()
}

/// A bit for each of the `cells` but the middle one.
fn custom(text: &str, cells: usize) -> Result<Shape, RuleError> {
    let digits = hexadecimal(text).filter(|digits| digits.len() == cells / 4);
    let digits = digits.ok_or_else(|| {
        mistake(format!("`N@` needs {} hexadecimal digits at this range", cells / 4))
    })?;
    let bits = |digit: u8| [3, 2, 1, 0].map(|bit| (digit >> bit & 1) as i8);
    let mut weights: Vec<i8> = digits.into_iter().flat_map(bits).collect();
    weights.insert(cells / 2, 1);
    Ok(Shape::Listed(weights))
}

/// One digit or two for each of the `cells`. The highest bit of a weight is its sign.
fn weighted(text: &str, cells: usize) -> Result<Shape, RuleError> {
    let digits = hexadecimal(text).filter(|digits| [cells, 2 * cells].contains(&digits.len()));
    let digits = digits.ok_or_else(|| {
        mistake(format!("`NW` needs {cells} or {} hexadecimal digits at this range", 2 * cells))
    })?;
    let weight = |digits: &[u8]| {
        let size = digits[1..].iter().fold(digits[0] % 8, |size, digit| size * 16 + digit) as i8;
        if digits[0] >= 8 { -size } else { size }
    };
    Ok(Shape::Listed(digits.chunks(digits.len() / cells).map(weight).collect()))
}

/// MCell's spelling if that was used, which older programs know, and otherwise HROT.
fn usual_form(
    range: i64,
    states: u16,
    counts_middle: Option<bool>,
    counts: [&Counts; 2],
    shape: &str,
) -> String {
    let run = |run: &RangeInclusive<i64>| match counts_middle {
        Some(_) => format!("{}..{}", run.start(), run.end()),
        None if run.start() == run.end() => run.start().to_string(),
        None => format!("{}-{}", run.start(), run.end()),
    };
    let [survival, birth] = counts.map(|runs| runs.iter().map(run).collect::<Vec<_>>().join(","));
    let states = if states == 2 { 0 } else { states };
    let middle = counts_middle.map_or(String::new(), |counts| format!(",M{}", u8::from(counts)));
    let is_implied = shape == "M" && counts_middle.is_none();
    let shape = if is_implied { String::new() } else { format!(",N{shape}") };
    format!("R{range},C{states}{middle},S{survival},B{birth}{shape}")
}
