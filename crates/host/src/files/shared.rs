//! A file that travels in the fragment of a link, which a browser sends to no server.
//!
//! ```text
//! https://any.site/#plansza1-H4sIAAAA…
//!                          │ └ base64url of the gzip of: the file's name, a line feed, its bytes
//!                          └ the version
//! ```
//!
//! Gzip brings a checksum. It also ends in a zero byte, so a link ends in a letter, which no forum
//! takes for punctuation.

use std::io::{self, Read, Write};
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;

use super::disk::info;
use crate::text::printable;

const MARK: &str = "#plansza";
const VERSION: u32 = 1;
/// The most characters after the mark. Firefox opens no longer address.
const LONGEST_LINK: usize = 1_000_000;
/// The most bytes in a name and a file together.
const LARGEST_CONTENT: usize = 16 << 20;
const LONGEST_NAME: usize = 100;

/// A file with its name, as a link holds it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SharedFile {
    /// One printable line with no folder in it, such as `glider.rle`.
    pub name: String,
    /// What the file holds.
    pub bytes: Vec<u8>,
}

/// Why a link cannot be made or read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LinkError {
    /// Some of it is missing or has been changed.
    #[error("the link is damaged, or was cut short; ask for the whole of it again")]
    Damaged,
    /// It is of a version that we do not know.
    #[error("the link is of version {0}, which needs a newer plansza")]
    Newer(u32),
    /// It is past a limit.
    #[error(
        "a link holds at most 16 MiB, packed into a million characters; send the file in its place"
    )]
    TooLarge,
}

impl SharedFile {
    /// A file under `name`, which is made safe to show and to save under.
    pub fn new(name: &str, bytes: Vec<u8>) -> Self {
        let name: String = name.chars().take(LONGEST_NAME).collect();
        Self { name: printable(&name).replace(['/', '\\'], "-"), bytes }
    }

    /// Whether `text` is meant as a link, sound or not: an address of any site, or just its fragment.
    pub fn is_link(text: &str) -> bool {
        fragment_of(text).is_some()
    }

    /// What `path` holds, if that is a link and not the name of a file.
    ///
    /// # Errors
    /// As for [`Self::from_link`].
    pub fn named_by(path: &Path) -> Result<Option<Self>, LinkError> {
        let link = path.to_str().filter(|text| Self::is_link(text) && info(path).is_none());
        link.map(Self::from_link).transpose()
    }

    /// The link that opens this at the `site`.
    ///
    /// # Errors
    /// If it is too large.
    pub fn link(&self, site: &str) -> Result<String, LinkError> {
        if self.name.len() + 1 + self.bytes.len() > LARGEST_CONTENT {
            return Err(LinkError::TooLarge);
        }
        let packed = self.packed().expect("writing to memory does not fail");
        let fragment = format!("{VERSION}-{}", URL_SAFE_NO_PAD.encode(packed));
        if fragment.len() > LONGEST_LINK {
            return Err(LinkError::TooLarge);
        }
        Ok(format!("{site}{MARK}{fragment}"))
    }

    fn packed(&self) -> io::Result<Vec<u8>> {
        let mut packer = GzEncoder::new(Vec::new(), Compression::default());
        writeln!(packer, "{}", self.name)?;
        for part in self.bytes.chunks(1 << 16) {
            packer.write_all(part)?;
            crate::give_way();
        }
        packer.finish()
    }

    /// Reads a link. It may have been wrapped over several lines, or have punctuation after it.
    ///
    /// # Errors
    /// If it is damaged, too large or too new.
    pub fn from_link(link: &str) -> Result<Self, LinkError> {
        let fragment = fragment_of(link).ok_or(LinkError::Damaged)?;
        let fragment: String = fragment.split_whitespace().collect();
        let fragment = fragment.trim_end_matches(|last: char| !last.is_ascii_alphanumeric());
        if fragment.len() > LONGEST_LINK {
            return Err(LinkError::TooLarge);
        }
        let (version, encoded) = fragment.split_once('-').ok_or(LinkError::Damaged)?;
        match version.parse() {
            Ok(VERSION) => {}
            Ok(version) if version > VERSION => return Err(LinkError::Newer(version)),
            _ => return Err(LinkError::Damaged),
        }

        let packed = URL_SAFE_NO_PAD.decode(encoded).or(Err(LinkError::Damaged))?;
        let mut content = Vec::new();
        let mut unpacker = GzDecoder::new(&packed[..]).take(LARGEST_CONTENT as u64 + 1);
        if unpacker.read_to_end(&mut content).or(Err(LinkError::Damaged))? > LARGEST_CONTENT {
            return Err(LinkError::TooLarge);
        }
        let name_end = content.iter().position(|&byte| byte == b'\n').ok_or(LinkError::Damaged)?;
        let bytes = content.split_off(name_end + 1);
        Ok(Self::new(&String::from_utf8_lossy(&content[..name_end]), bytes))
    }
}

/// What follows the mark, if only an address stands before it.
fn fragment_of(text: &str) -> Option<&str> {
    let (site, fragment) = text.trim_start().split_once(MARK)?;
    let is_address = site.contains("://") && !site.contains(char::is_whitespace);
    let has_version = fragment.starts_with(|first: char| first.is_ascii_digit());
    (is_address || (site.is_empty() && has_version)).then_some(fragment)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SITE: &str = "http://127.0.0.1:8000/";

    fn glider() -> SharedFile {
        SharedFile::new("szybowiec ż.rle", b"x = 3, y = 3\nbo$2bo$3o!\n".to_vec())
    }

    #[test]
    fn a_link_reads_back_however_it_was_passed_on() {
        let link = glider().link(SITE).unwrap();
        let (start, end) = link.split_at(50);
        let bare = link.strip_prefix(SITE).unwrap();
        for text in [&link, bare, &format!(" <{link}>.\n"), &format!("{start}\r\n  {end}")] {
            assert_eq!(SharedFile::from_link(text), Ok(glider()), "{text}");
        }
    }

    #[test]
    fn no_cut_or_changed_link_gives_another_file() {
        let link = glider().link(SITE).unwrap();
        for place in SITE.len() + MARK.len()..link.len() {
            assert_eq!(SharedFile::from_link(&link[..place]), Err(LinkError::Damaged));
            let changed = format!("{}x{}", &link[..place], &link[place + 1..]);
            let outcome = SharedFile::from_link(&changed);
            assert!(outcome == Err(LinkError::Damaged) || outcome == Ok(glider()), "{changed}");
        }
    }

    #[test]
    fn a_newer_link_is_refused_by_its_version() {
        assert_eq!(SharedFile::from_link("#plansza2-AAAA"), Err(LinkError::Newer(2)));
    }

    #[test]
    fn too_much_is_neither_packed_nor_unpacked() {
        let vast = SharedFile::new("zeros", vec![0; LARGEST_CONTENT]);
        assert_eq!(vast.link(SITE), Err(LinkError::TooLarge));
        let forged = format!("#plansza1-{}", URL_SAFE_NO_PAD.encode(vast.packed().unwrap()));
        assert_eq!(SharedFile::from_link(&forged), Err(LinkError::TooLarge));
        let long = format!("#plansza1-{}", "A".repeat(LONGEST_LINK));
        assert_eq!(SharedFile::from_link(&long), Err(LinkError::TooLarge));
    }

    #[test]
    fn a_name_is_neither_a_path_nor_a_control_code() {
        let forged = SharedFile { name: "../a\x1b[2J.rle".to_owned(), bytes: Vec::new() };
        let read = SharedFile::from_link(&forged.link(SITE).unwrap()).unwrap();
        assert_eq!(read.name, "..-a\u{fffd}[2J.rle");
    }

    #[test]
    fn a_pattern_that_mentions_a_link_is_none() {
        for text in ["#C From http://a/#plansza1-AAAA\no!", "#plansza made this\no!", "a#plansza1-"]
        {
            assert!(!SharedFile::is_link(text), "{text}");
        }
    }
}
