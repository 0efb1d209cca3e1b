//! Text as people save it.

use std::fmt;
use std::ops::Range;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// Turns the bytes of a text file into text whose lines end in `\n`.
///
/// A byte-order mark says which encoding it is in, and without one chardetng does. Lines may end
/// in LF, CR LF or CR. Nothing fails: bytes that are not text become characters that a parser will
/// refuse at their place.
pub fn decode(bytes: Vec<u8>) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes, true);
    let (text, ..) = detector.guess(None, Utf8Detection::Allow).decode(&bytes);
    let mut text = text.into_owned();
    if text.contains('\r') {
        // CR CR LF is a CR LF that has been converted once more.
        for line_end in ["\r\r\n", "\r\n", "\r"] {
            text = text.replace(line_end, "\n");
        }
    }
    // MS-DOS editors end a file with Ctrl-Z.
    text.truncate(text.trim_end_matches('\x1a').len());
    text
}

/// A file that starts with NUL characters, as no text does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this is not text, or is UTF-16 without a byte-order mark; save it as UTF-8")]
#[non_exhaustive]
pub struct NotText;

impl NotText {
    /// Names the cause, before a parser can blame the first word of such a file.
    ///
    /// # Errors
    /// If the [`decode`]d `text` has a NUL among its first few characters, other than as padding.
    pub fn check(text: &str) -> Result<(), Self> {
        let unpadded = text.trim_end_matches('\0');
        let has_nul =
            unpadded.chars().take(8).chain(text.chars().take(2)).any(|letter| letter == '\0');
        if has_nul { Err(Self) } else { Ok(()) }
    }
}

/// Makes someone else's text safe on one line of a terminal or a file: control characters, and
/// those that reorder text, become spaces or the replacement character.
pub fn printable(text: &str) -> String {
    let safe = |character: char| match character {
        '\t' | '\n' | '\r' | '\u{2028}' | '\u{2029}' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if character.is_control() => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.chars().map(safe).collect()
}

/// Makes someone else's text [`printable`], and safe between the tags of a page.
pub fn escaped_for_html(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// `text` for a field of a CSV file. A spreadsheet would run one that starts like a formula.
pub fn escaped_for_spreadsheet(text: &str) -> String {
    let is_like_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    format!("{}{text}", if is_like_formula { "'" } else { "" })
}

/// The one of `known` that a mistyped `word` was most likely meant to be, if any is close.
pub fn suggest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.to_lowercase().chars().take(64).collect();
    let distance = |name: &&str| strsim::osa_distance(&word, &name.to_lowercase());
    let is_close = |name: &&str| distance(name) <= name.len().div_ceil(3).min(word.len() / 2);
    known.into_iter().filter(is_close).min_by_key(distance)
}

/// A stretch of one line of a text, with enough of that line to show it in a message.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The line, counted from 1.
    pub line: usize,
    /// The column in characters, counted from 1.
    pub column: usize,
    /// The [`printable`] text around the stretch.
    pub excerpt: String,
    /// The bytes of `excerpt` that are the stretch itself.
    pub marked: Range<usize>,
}

impl Place {
    /// Locates the bytes `span` of `text`. A span that leaves its line is cut at the line's end.
    pub fn of(text: &str, span: Range<usize>) -> Self {
        const CONTEXT: usize = 50;
        let start = text.floor_char_boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let line_end = text[start..].find('\n').map_or(text.len(), |newline| start + newline);
        let end = text.ceil_char_boundary(span.end.clamp(start, line_end.min(start + CONTEXT)));
        let first = text.floor_char_boundary(start.saturating_sub(CONTEXT).max(line_start));
        let last = text.ceil_char_boundary(line_end.min(end + CONTEXT));
        let [before, marked, after] =
            [first..start, start..end, end..last].map(|range| printable(&text[range]));
        Self {
            line: text[..line_start].matches('\n').count() + 1,
            column: text[line_start..start].chars().count() + 1,
            marked: before.len()..before.len() + marked.len(),
            excerpt: before + &marked + &after,
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}", self.line, self.column)
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

    use super::*;

    #[test]
    fn every_encoding_and_line_end_gives_the_same_text() {
        let clean = "café crème\n\nline\n";
        for ending in ["\n", "\r\n", "\r", "\r\r\n"] {
            let text = clean.replace('\n', ending);
            let marked = format!("\u{feff}{text}");
            let units = || marked.encode_utf16();
            assert_eq!(decode(text.clone().into_bytes()), clean);
            assert_eq!(decode(marked.clone().into_bytes()), clean);
            assert_eq!(decode(units().flat_map(u16::to_le_bytes).collect()), clean);
            assert_eq!(decode(units().flat_map(u16::to_be_bytes).collect()), clean);
            assert_eq!(decode(WINDOWS_1252.encode(&text).0.into()), clean);
        }
    }

    #[test]
    fn code_pages_are_told_apart() {
        let samples = [
            (WINDOWS_1250, "Zażółć gęślą jaźń"),
            (WINDOWS_1252, "Un vaisseau très léger, découvert à Genève"),
            (WINDOWS_1251, "Самый маленький космический корабль"),
        ];
        for (encoding, text) in samples {
            assert_eq!(decode(encoding.encode(text).0.into()), text);
        }
    }

    #[test]
    fn utf_16_without_its_mark_is_refused_by_name() {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let text = decode("x = 3".encode_utf16().flat_map(order).collect());
            assert!(NotText::check(&text).unwrap_err().to_string().contains("UTF-16"));
        }
        assert_eq!(NotText::check("3o!\0\0"), Ok(()));
    }

    #[test]
    fn a_place_counts_characters_and_shows_no_control_codes() {
        let text = "one\nżó\x1b bad end\nthree";
        let start = text.find("bad").unwrap();
        let place = Place::of(text, start..start + 3);
        assert_eq!((place.line, place.column), (2, 5));
        assert_eq!(&place.excerpt[place.marked], "bad");
        assert_eq!(place.excerpt, "żó\u{fffd} bad end");
        assert_eq!(Place::of(text, 99..120).line, 3);
    }
}
