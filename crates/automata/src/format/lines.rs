//! The lines of a pattern file, a few megabytes at a time.

use std::io::{self, BufReader, Read};
use std::ops::Range;

use flate2::read::MultiGzDecoder;
use plansza_host::{Budget, Place, decode};

use super::{LARGEST_FILE, Problem, ReadError};

const GZIP_SIGNATURE: [u8; 2] = [0x1f, 0x8b];
const CHUNK: u64 = 1 << 21;
/// Gzip packs a gigabyte of one repeated line into fewer bytes than this.
const BOMB: u64 = 8 << 20;
/// A line is held as bytes and as text, either of which may take several times its length.
const LINES_IN_MEMORY: u64 = 8;

pub struct Lines<'a> {
    input: io::Take<Box<dyn Read + 'a>>,
    budget: Budget,
    /// Read, but not yet decoded: the start of a line.
    rest: Vec<u8>,
    exhausted: bool,
    text: String,
    line: Range<usize>,
    /// `line` without the blanks round it.
    trimmed: Range<usize>,
    next: usize,
    number: usize,
}

impl<'a> Lines<'a> {
    pub fn open(mut input: impl Read + 'a, budget: Budget) -> Result<Self, ReadError> {
        let mut head = Vec::new();
        input.by_ref().take(2).read_to_end(&mut head)?;
        let input: Box<dyn Read> = if head == GZIP_SIGNATURE {
            input.by_ref().take(BOMB).read_to_end(&mut head)?;
            if is_bomb(&head) {
                return Err(ReadError::TooLong);
            }
            Box::new(MultiGzDecoder::new(io::Cursor::new(head).chain(input)))
        } else {
            Box::new(io::Cursor::new(head).chain(input))
        };
        let mut source = Self {
            input: input.take(LARGEST_FILE + 1),
            budget,
            rest: Vec::new(),
            exhausted: false,
            text: String::new(),
            line: 0..0,
            trimmed: 0..0,
            next: 0,
            number: 0,
        };
        source.refill()?;
        Ok(source)
    }

    /// Decodes the next whole lines. UTF-16 cannot be cut at a byte, and is decoded in one piece.
    fn refill(&mut self) -> Result<(), ReadError> {
        let mut bytes = std::mem::take(&mut self.rest);
        let memory = self.budget.memory();
        loop {
            self.budget.check().or(Err(ReadError::Stopped))?;
            let mebibytes = (LARGEST_FILE + 1 - self.input.limit()) >> 20;
            self.budget.report(None, format_args!("{mebibytes} MiB read"));
            let searched = bytes.len();
            self.exhausted =
                self.input.by_ref().take(CHUNK).read_to_end(&mut bytes)? < CHUNK as usize;
            if self.input.limit() == 0 {
                return Err(ReadError::TooLong);
            } else if self.exhausted {
                break;
            } else if bytes.len() as u64 > (memory / LINES_IN_MEMORY).max(2 * CHUNK) {
                return Err(ReadError::OutOfMemory(memory));
            }
            // A CR is a whole line end only if the next bytes are in sight.
            let fresh = &bytes[searched..];
            let end =
                memchr::memrchr(b'\n', fresh).or(memchr::memrchr(b'\r', &fresh[..fresh.len() - 2]));
            if let Some(end) = end.filter(|_| !bytes[..64].contains(&0)) {
                self.rest = bytes.split_off(searched + end + 1);
                break;
            }
        }
        self.text = decode(bytes);
        self.next = 0;
        Ok(())
    }

    /// The start of the text, before any line has been read.
    pub fn preview(&self) -> &str {
        &self.text
    }

    /// Has `text` read in place of the [`preview`](Self::preview).
    pub fn replace_preview(&mut self, text: String) {
        self.text = text;
    }

    /// Moves to the next line, and says whether there is one. If not, the last line stays.
    pub fn advance(&mut self) -> Result<bool, ReadError> {
        while self.next >= self.text.len() {
            if self.exhausted {
                return Ok(false);
            }
            self.line = 0..0;
            self.trimmed = 0..0;
            self.refill()?;
        }
        let rest = &self.text[self.next..];
        let line = &rest[..memchr::memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len())];
        let end = self.next + line.trim_end().len();
        self.trimmed = end - line.trim().len()..end;
        self.line = self.next..self.next + line.len();
        self.next = self.line.end + 1;
        self.number += 1;
        Ok(true)
    }

    /// The current line, without the blanks round it.
    pub fn line(&self) -> &str {
        &self.text[self.trimmed.clone()]
    }

    /// The current line as it is in the file.
    pub fn whole_line(&self) -> &str {
        &self.text[self.line.clone()]
    }

    /// Leaves only the first `bytes` of the whole current line, which must be more than blanks.
    pub fn shorten_line(&mut self, bytes: usize) {
        self.line.end = self.line.start + bytes;
        self.trimmed.end = self.line.start + self.whole_line().trim_end().len();
    }

    /// The number of the current line, from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// Where `part`, a slice of the current line, is.
    pub fn place(&self, part: &str) -> Place {
        let line = self.whole_line();
        let start = part.as_ptr().addr().saturating_sub(line.as_ptr().addr()).min(line.len());
        let mut place = Place::of(line, start..start + part.len());
        place.line = self.number.max(1);
        place
    }

    #[cold]
    pub fn error(&self, part: &str, problem: Problem) -> ReadError {
        ReadError::At { place: self.place(part), problem }
    }

    /// An error that says what belongs at `part`.
    pub fn expected(&self, part: &str, what: &'static str) -> ReadError {
        self.error(part, Problem::Expected(what))
    }
}

/// Whether the start of a gzip file alone passes the limit. Inflating it is many times quicker
/// than reading its lines, and is only tried if it begins to swell as few patterns do.
fn is_bomb(head: &[u8]) -> bool {
    let swells_past = |part: &[u8], size: u64| {
        let text = MultiGzDecoder::new(part).take(size + 1);
        let inflated = io::copy(&mut BufReader::with_capacity(1 << 16, text), &mut io::sink());
        inflated.is_ok_and(|length| length > size)
    };
    swells_past(&head[..head.len().min(1 << 15)], 1 << 20) && swells_past(head, LARGEST_FILE)
}

/// A line's first word, and the rest.
pub fn tagged(line: &str) -> (&str, &str) {
    let (tag, text) = line.split_at(line.find(char::is_whitespace).unwrap_or(line.len()));
    (tag, text.trim_start())
}

/// The character at a byte of `text`, as a slice of it.
pub fn character_at(text: &str, at: usize) -> &str {
    &text[text.floor_char_boundary(at)..text.ceil_char_boundary(at + 1)]
}

/// What follows `prefix`, in any letter case, at the start of `text`.
pub fn after<'a>(prefix: &str, text: &'a str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}
