//! Telling a circuit file from a picture of cells, which may have a size or a title above it too.

use super::keyword::{KEYWORDS, Keyword};
use super::words::{Words, is_name, is_number};
use crate::Part;
use crate::part::key;

fn keyword_of(word: &str) -> Option<Keyword> {
    let word = key(word);
    let is_spelled = |spellings: &[&str]| spellings.iter().any(|spelling| key(spelling) == word);
    KEYWORDS.iter().find(|syntax| is_spelled(syntax.spellings)).map(|syntax| syntax.keyword)
}

/// Whether a line starts as one of a circuit file does: with a keyword or the name of a part.
pub fn is_statement(line: &str) -> bool {
    let mut words = Words::new(line, 1);
    let is_known = |word: &str| keyword_of(word).is_some() || Part::named(word).is_some();
    words.take().is_some_and(is_known) && words.peek().is_some()
}

/// Whether a line puts something on the board, or says that the file is a circuit. A `title` does
/// so only with a word that we know.
fn draws(line: &str, is_title: bool) -> bool {
    /// A statement has its place within so many bytes, and a row of cells may be far longer.
    const START: usize = 200;
    let mut words = Words::new(&line[..line.floor_char_boundary(START)], 1);
    let Some(first) = words.take_if(is_name) else { return false };
    let keyword = keyword_of(first);
    if matches!(keyword, Some(Keyword::Terminal(_))) {
        words.take_if(is_name);
    }
    let has_place = words.take_if(is_number).is_some() && words.take_if(is_number).is_some();
    match keyword {
        Some(Keyword::Version) => true,
        Some(Keyword::Include) => line.to_lowercase().contains(".wire"),
        Some(Keyword::Logic) => line.contains("->") || !is_title && words.peek().is_none(),
        Some(Keyword::Cell(_) | Keyword::Wire | Keyword::Terminal(_)) => has_place,
        Some(_) => false,
        // A single letter is the first cell of a row.
        None => has_place && first.len() > 1 && (!is_title || Part::named(first).is_some()),
    }
}

/// The text above the first line that only a circuit would have, if there is such a line.
pub fn above_first_drawing(text: &str) -> Option<&str> {
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    let (_, line) = lines.enumerate().find(|&(index, line)| draws(line, index == 0))?;
    Some(&text[..line.as_ptr().addr() - text.as_ptr().addr()])
}
