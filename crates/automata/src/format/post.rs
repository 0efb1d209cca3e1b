//! Finding the pattern in a forum post, a chat message or a letter.
//!
//! A pattern is looked for first in the blocks of code, and then among the prose. What is round it
//! is kept as comments, and every line keeps its number.

use std::borrow::Cow;
use std::ops::Range;

use super::draft::Draft;
use super::lines::after;
use super::resemblance::{find_header, is_frame_edge, is_header, is_run_word, resembles_runs};
use super::{Format, ReadWarning, apgcode, grid, kind};

/// The marks round a block of code. An opening that is a tag may have attributes.
struct Marks {
    opening: &'static str,
    /// What ends the tag.
    tag_end: Option<char>,
    closing: &'static str,
}

const FENCE: &str = "```";
const MARKS: [Marks; 5] = [
    Marks { opening: "[code", tag_end: Some(']'), closing: "[/code]" },
    Marks { opening: "<code", tag_end: Some('>'), closing: "</code>" },
    Marks { opening: "<pre", tag_end: Some('>'), closing: "</pre>" },
    Marks { opening: FENCE, tag_end: None, closing: FENCE },
    Marks { opening: "`", tag_end: None, closing: "`" },
];

/// No post has more, and each one costs a look at its content.
const MOST_BLOCKS: usize = 256;

/// A text with a pattern somewhere in it.
pub struct Post {
    /// Without the marks that quote it.
    text: String,
    /// The bytes of `text` that a reader should be given.
    pattern: Range<usize>,
    /// Where the pattern's header starts. Between the start of `pattern` and here, the lines that
    /// start with `#` are its own, and the others are prose.
    header: usize,
    has_second_pattern: bool,
}

impl Post {
    /// `None` if there is nothing to take away from round the pattern, or no sign of one.
    pub fn find(text: &str) -> Option<Self> {
        let first = text.lines().map(str::trim).find(|line| !line.is_empty() && !is_comment(line));
        if first
            .is_some_and(|line| kind::is_plaintext_row(line) && text.trim_start().starts_with('!'))
        {
            return None;
        }
        let unquoted = unquoted(text);
        let text = &*unquoted;

        // Of several blocks, one that declares a format is surer to be a pattern than a picture is.
        let blocks = code_blocks(text);
        let is_declared =
            |block: &&Range<usize>| start_of_pattern(&text[(*block).clone()]).is_some();
        let is_picture = |block: &&Range<usize>| {
            let code = text[(*block).clone()].trim();
            code.len() > 2
                && grid::format_of(code).is_some()
                && (code.contains('\n') || blocks.len() == 1)
        };
        let in_block = blocks.iter().find(is_declared).or_else(|| blocks.iter().find(is_picture));
        let patterns = blocks.iter().filter(|block| is_declared(block) || is_picture(block));
        let has_second_pattern = patterns.count() > 1;

        let within = in_block.cloned().unwrap_or(0..text.len());
        let start = start_of_pattern(&text[within.clone()]);
        if start.is_none() && in_block.is_none() && matches!(unquoted, Cow::Borrowed(_)) {
            return None;
        }
        let Start { header, length } = start.unwrap_or(Start { header: 0, length: None });
        let header = within.start + header;
        let pattern = within.start..length.map_or(within.end, |length| header + length);
        Some(Self { text: unquoted.into_owned(), pattern, header, has_second_pattern })
    }

    /// The pattern alone, on the lines that it has in the post.
    pub fn pattern_text(&self) -> String {
        let above = self.text[..self.pattern.start].matches('\n').count();
        let mut text = "\n".repeat(above);
        for line in self.text[self.pattern.start..self.header].split_inclusive('\n') {
            if self.is_own_remark(line) {
                text.push_str(line);
            } else if line.ends_with('\n') {
                text.push('\n');
            }
        }
        text + &self.text[self.header..self.pattern.end]
    }

    /// Whether a line above the header is one of RLE's, which may give a name or a position.
    fn is_own_remark(&self, line: &str) -> bool {
        is_header(&self.text[self.header..])
            && line.trim_start().starts_with('#')
            && line.ends_with('\n')
    }

    /// Keeps what comes before the pattern as comments.
    pub fn keep_prose_above(&self, draft: &mut Draft<'_>) {
        if self.has_second_pattern {
            draft.warn(ReadWarning::SecondPattern);
        }
        self.keep_prose(0..self.pattern.start, |_| true, draft);
        self.keep_prose(self.pattern.start..self.header, |line| !self.is_own_remark(line), draft);
    }

    /// Keeps what comes after it.
    pub fn keep_prose_below(&self, draft: &mut Draft<'_>) {
        self.keep_prose(self.pattern.end..self.text.len(), |_| true, draft);
    }

    fn keep_prose(
        &self,
        bytes: Range<usize>,
        is_prose: impl Fn(&str) -> bool,
        draft: &mut Draft<'_>,
    ) {
        let first = self.text[..bytes.start].matches('\n').count() + 1;
        for (number, line) in (first..).zip(self.text[bytes].split_inclusive('\n')) {
            let words = without_marks(line);
            if is_prose(line) && !words.is_empty() {
                draft.prose(words, number);
            }
        }
    }
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with(['#', '!'])
}

/// The text without the `> ` that a reply puts before each line.
fn unquoted(text: &str) -> Cow<'_, str> {
    fn unquote(line: &str) -> Option<&str> {
        let rest = line.trim_start_matches(' ').strip_prefix('>')?.trim_start_matches('>');
        rest.strip_prefix(' ').or((rest.trim().is_empty() || is_header(rest)).then_some(rest))
    }
    if !text.lines().any(|line| unquote(line).is_some_and(|rest| !rest.trim().is_empty())) {
        return Cow::Borrowed(text);
    }
    let lines =
        text.lines().map(|line| std::iter::successors(Some(line), |line| unquote(line)).last());
    Cow::Owned(lines.flatten().flat_map(|line| [line, "\n"]).collect())
}

/// The marks that open a block at the start of `text`, and the length of the opening.
fn opening(text: &str) -> Option<(&'static Marks, usize)> {
    /// A tag's attributes, or a fence's language, are shorter than this.
    const LONGEST: usize = 80;
    MARKS.iter().find_map(|marks| {
        let rest = after(marks.opening, text)?;
        let near = &rest[..rest.floor_char_boundary(LONGEST)];
        let more = match marks.tag_end {
            Some(end) => near.lines().next()?.find(end)? + 1,
            None if marks.opening == FENCE => language(near).len(),
            None => 0,
        };
        Some((marks, marks.opening.len() + more))
    })
}

/// The word after a fence, as in ` ```rle `, unless it is cells.
fn language(after_fence: &str) -> &str {
    let word = after_fence.lines().next().unwrap_or("");
    let is_name = word.trim().chars().all(|letter| letter.is_ascii_alphabetic());
    if is_name && !kind::is_plaintext_row(word) { word } else { "" }
}

/// The bytes inside each block of code. One that is never closed runs to the end.
fn code_blocks(text: &str) -> Vec<Range<usize>> {
    let lower = text.to_ascii_lowercase();
    let mut blocks = Vec::new();
    let mut at = 0;
    while let Some(found) = text[at..].find(['[', '<', '`']).filter(|_| blocks.len() < MOST_BLOCKS)
    {
        at += found;
        let Some((mut marks, length)) = opening(&text[at..]) else {
            at += 1;
            continue;
        };
        let mut start = at + length;
        // HTML has `<pre><code>`.
        if let Some((inner, length)) = opening(&text[start..]).filter(|_| marks.opening == "<pre") {
            marks = inner;
            start += length;
        }

        // A lone backtick is closed on its own line, or else it opens nothing.
        let reach = match marks.opening {
            "`" => text[start..].find(['\n', '`']).map_or(text.len(), |end| start + end + 1),
            _ => text.len(),
        };
        let end = lower[start..reach].find(marks.closing).map(|length| start + length);
        if end.is_some() || marks.opening != "`" {
            blocks.push(start..end.unwrap_or(text.len()));
        }
        at = end.map_or(reach, |end| end + marks.closing.len());
    }
    blocks
}

/// A line of prose without the marks of code at its ends.
fn without_marks(line: &str) -> &str {
    let mut line = line.trim();
    for _ in 0..2 {
        let closing = MARKS.iter().find_map(|marks| after(marks.closing, line));
        line = opening(line)
            .map(|(_, length)| &line[length..])
            .or(closing)
            .unwrap_or(line)
            .trim_start();
        let is_mark_to_end = |&at: &usize| {
            let rest = &line[at..];
            opening(rest).is_some_and(|(_, length)| length == rest.len())
                || MARKS.iter().any(|marks| marks.closing.eq_ignore_ascii_case(rest))
        };
        let last_mark = line.match_indices(['[', '<', '`']).map(|(at, _)| at).find(is_mark_to_end);
        line = line[..last_mark.unwrap_or(line.len())].trim_end();
    }
    line
}

/// Where a pattern that declares its format starts, in some text.
struct Start {
    header: usize,
    /// Its length, if its reader would not know where it ends.
    length: Option<usize>,
}

fn start_of_pattern(text: &str) -> Option<Start> {
    let offset = |part: &str| part.as_ptr().addr() - text.as_ptr().addr();
    let from = |part: &str| Start { header: offset(part), length: None };
    if kind::declared(text).is_some() {
        return Some(from(text));
    }
    let lines = || text.lines().map(str::trim);

    // The surest sign is a line that starts a format.
    let starts_format = |line: &&str| {
        let is_frame = || kind::declared(&text[offset(line)..]) == Some(Format::Framed);
        kind::of_banner(line).is_some()
            || find_header(line) == Some(0)
            || is_frame_edge(line) && is_frame()
    };
    if let Some(line) = lines().find(starts_format) {
        return Some(from(line));
    }

    // A chat may have run all the lines into one, comments and all.
    let last = lines().rfind(|line| !line.is_empty())?;
    let open_lines = || lines().filter(|line| !is_comment(line) || offset(line) == offset(last));
    let has_end = |rest: &&str| text[offset(rest)..].contains('!');
    let mut headers = open_lines().filter_map(|line| Some(&line[find_header(line)?..]));
    if let Some(header) = headers.next().filter(has_end) {
        return Some(from(header));
    }

    // Lastly, runs or an apgcode may stand among the words of a sentence.
    let is_runs = |word: &&str| is_run_word(word) && resembles_runs(word);
    let words = || lines().filter(|line| !is_comment(line)).flat_map(str::split_whitespace);
    let bare = || words().map(|word| word.trim_start_matches(['(', '"', '\'']));
    if let Some(runs) = bare().find(is_runs).filter(has_end) {
        return Some(from(runs));
    }
    let code = bare().find(|word| apgcode::resembles(word))?;
    let length = code.trim_end_matches(|letter: char| letter.is_ascii_punctuation()).len();
    Some(Start { header: offset(code), length: Some(length) })
}
