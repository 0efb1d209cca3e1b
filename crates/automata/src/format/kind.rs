//! Telling a file's kind from the way it starts.

use super::convention::PLAINTEXT_ALIVE;
use super::lines::tagged;
use super::resemblance::{is_frame_edge, is_header, resembles_runs};
use super::{Format, apgcode, dblife};

/// A kind of file that is not text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Signature {
    Gzip,
    Zip,
    Png,
    Gif,
    /// One that we know and do not read, as a plural.
    Unsupported(&'static str),
}

impl Signature {
    /// So many bytes tell them all apart.
    pub const LENGTH: u64 = 12;

    pub fn of(start: &[u8]) -> Option<Self> {
        const OTHER_IMAGES: Signature = Signature::Unsupported("images other than PNG and GIF");
        Some(match start {
            [0x1f, 0x8b, ..] => Self::Gzip,
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Self::Zip,
            [0x89, b'P', b'N', b'G', ..] => Self::Png,
            [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => Self::Gif,
            [0xff, 0xd8, 0xff, ..] | [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..] => OTHER_IMAGES,
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => OTHER_IMAGES,
            [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => {
                Self::Unsupported("binary arrays, as opposed to those of `numpy.savetxt`,")
            }
            _ => return None,
        })
    }
}

/// The format that a line names, such as `#Life 1.06`.
pub fn of_banner(line: &str) -> Option<Format> {
    let shown = line.chars().filter(|letter| !letter.is_whitespace());
    let banner = shown.take(9).collect::<String>().to_lowercase();
    // A comment such as `# MCell had this as an example` is none.
    let is_remark = tagged(line).0 == "#" && line.split_whitespace().nth(3).is_some();
    match banner.as_str() {
        _ if banner.starts_with("[m2]") => Some(Format::Macrocell),
        _ if is_remark => None,
        "#life1.06" => Some(Format::Life106),
        _ if banner.starts_with("#life1.0") => Some(Format::Life105),
        _ if banner.starts_with("#mcell") => Some(Format::MCell),
        _ => None,
    }
}

pub fn is_plaintext_row(line: &str) -> bool {
    line.chars().all(|letter| letter == '.' || PLAINTEXT_ALIVE.contains(letter))
}

/// The format that `text` declares, by a banner or by its first line that is not a comment.
/// Pictures, grids and lists declare none.
pub fn declared(text: &str) -> Option<Format> {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let mut has_blocks = false;
    let first = loop {
        let line = lines.next()?;
        if let Some(format) = of_banner(line) {
            return Some(format);
        } else if !line.starts_with(['#', '!']) {
            break line;
        }
        has_blocks |= starts_block(line);
    };

    // A frame with no room in it has no sides.
    let is_frame = |below: Vec<&str>| match below[..] {
        [next, ..] if next.starts_with('|') => true,
        [last] => last == first,
        _ => false,
    };
    if is_header(first) || resembles_runs(first) {
        Some(Format::Rle)
    } else if is_frame_edge(first) && is_frame(lines.clone().take(2).collect()) {
        Some(Format::Framed)
    } else if apgcode::resembles(first) {
        Some(Format::Apgcode)
    } else if dblife::resembles(text) {
        Some(Format::DbLife)
    } else if is_plaintext_row(first) && (has_blocks || lines.any(starts_block)) {
        Some(Format::Life105)
    } else {
        None
    }
}

/// Whether a line is `#P` and a position, as in Life 1.05.
fn starts_block(line: &str) -> bool {
    let is_of_position =
        |letter: char| letter.is_ascii_digit() || letter.is_whitespace() || "-+,".contains(letter);
    let position = line.strip_prefix("#P").unwrap_or("");
    position.chars().all(is_of_position)
        && position.split([' ', '\t', ',']).filter(|word| !word.is_empty()).count() == 2
}
