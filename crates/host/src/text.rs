//! Text as people save it.

use std::fmt;
use std::ops::Range;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1250, WINDOWS_1252};

/// Turns the bytes of a text file into text whose lines end in `\n`.
///
/// It reads UTF-8 and UTF-16, with or without a byte-order mark, and otherwise Latin-1 or
/// Windows-1250. Lines may end in LF, CR LF or CR. Nothing fails: bytes that are not text become
/// characters that a parser will refuse at their place.
pub fn decode(bytes: Vec<u8>) -> String {
    let mut text = match Encoding::for_bom(&bytes).map(|found| found.0).or(bare_utf16(&bytes)) {
        Some(encoding) => encoding.decode_with_bom_removal(&bytes).0.into_owned(),
        None => String::from_utf8(bytes).unwrap_or_else(|error| {
            let bytes = error.as_bytes();
            code_page(bytes).decode_without_bom_handling(bytes).0.into_owned()
        }),
    };
    if text.contains('\r') {
        text = with_plain_line_ends(text);
    }
    // MS-DOS editors end a file with Ctrl-Z.
    text.truncate(text.trim_end_matches('\x1a').len());
    text
}

/// Works in place, since the text may be most of the memory that there is.
fn with_plain_line_ends(text: String) -> String {
    let mut bytes = text.into_bytes();
    let (mut read, mut written) = (0, 0);
    while read < bytes.len() {
        let (byte, length) = match bytes[read..] {
            // CR LF that has been converted to CR LF once more.
            [b'\r', b'\r', b'\n', ..] => (b'\n', 3),
            [b'\r', b'\n', ..] => (b'\n', 2),
            [b'\r', ..] => (b'\n', 1),
            _ => (bytes[read], 1),
        };
        bytes[written] = byte;
        (read, written) = (read + length, written + 1);
    }
    bytes.truncate(written);
    String::from_utf8(bytes).expect("only ASCII was changed")
}

/// Mostly ASCII text in UTF-16 has a zero in every other byte.
fn bare_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let (pairs, _) = bytes[..bytes.len().min(512)].as_chunks::<2>();
    let mostly_zero = |half: usize| {
        let ascii = pairs.iter().filter(|pair| pair[half] == 0 && pair[1 - half] != 0);
        2 * ascii.count() > pairs.len()
    };
    [(1, UTF_16LE), (0, UTF_16BE)]
        .into_iter()
        .find(|&(half, _)| mostly_zero(half))
        .map(|pair| pair.1)
}

/// Central European text gives itself away by bytes inside words that are letters in
/// Windows-1250 (ł, ą, ś, ż, ź, ť, ľ) but signs such as ³ and ¹ in Latin-1.
fn code_page(bytes: &[u8]) -> &'static Encoding {
    const LETTERS: &[u8] = b"\x8c\x8d\x8f\x9c\x9d\x9f\xa3\xa5\xaf\xb3\xb9\xbc\xbe\xbf";
    let central = bytes.windows(2).any(|pair| {
        (pair[0].is_ascii_alphabetic() && LETTERS.contains(&pair[1]))
            || (LETTERS.contains(&pair[0]) && pair[0] != 0xbf && pair[1].is_ascii_alphabetic())
    });
    if central { WINDOWS_1250 } else { WINDOWS_1252 }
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

/// The one of `known` that a mistyped `word` was most likely meant to be, if any is close.
pub fn suggest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.to_lowercase().chars().take(64).collect();
    let distances =
        known.into_iter().map(|name| (strsim::osa_distance(&word, &name.to_lowercase()), name));
    let close = distances
        .filter(|&(distance, name)| distance <= name.len().div_ceil(3).min(word.len() / 2));
    close.min_by_key(|candidate| candidate.0).map(|candidate| candidate.1)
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
    use super::*;

    #[test]
    fn every_encoding_and_line_end_gives_the_same_text() {
        let clean = "café\n\nline\n";
        for ending in ["\n", "\r\n", "\r", "\r\r\n"] {
            let text = clean.replace('\n', ending);
            for text in [text.clone(), format!("\u{feff}{text}")] {
                let units = || text.encode_utf16();
                assert_eq!(decode(text.clone().into_bytes()), clean);
                assert_eq!(decode(units().flat_map(u16::to_le_bytes).collect()), clean);
                assert_eq!(decode(units().flat_map(u16::to_be_bytes).collect()), clean);
            }
            assert_eq!(decode(WINDOWS_1252.encode(&text).0.into()), clean);
        }
    }

    #[test]
    fn polish_is_told_from_latin_1() {
        let polish = "Zażółć gęślą jaźń";
        assert_eq!(decode(WINDOWS_1250.encode(polish).0.into()), polish);
        let western = "¿Qué? Ærø, señor, très";
        assert_eq!(decode(WINDOWS_1252.encode(western).0.into()), western);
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
