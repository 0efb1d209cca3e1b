//! The body of RLE and MCell files: `3o2b$`.
//!
//! In a soup, digits and cells alternate at random, so a branch on each would be mispredicted half
//! the time. Instead every character writes eight bytes into a row of states, and only how far
//! the cursor moves depends on what it was. The row is packed into bits when it ends.

use num_bigint::BigInt;

use super::draft::{Draft, FURTHEST};
use super::lines::{Lines, character_at};
use super::sheet::Sheet;
use super::{Problem, ReadError};
use crate::Cells;
use crate::cells::LEAF;
use crate::geometry::Point;

/// The states that one letter can name; a prefix adds multiples of this.
pub const LETTERS: u32 = 24;
const WINDOW: usize = 4096;
const SHORT_RUN: u64 = 8;

/// What a byte means: below `DIGIT` it is a state, and from there up to `OTHER` a digit.
const DIGIT: u16 = 0x100;
const OTHER: u16 = 0x200;

pub struct Runs {
    sheet: Sheet,
    meanings: [u16; 256],
    /// The letter that adds 24 to a state: `p` in RLE and `a` in MCell.
    first_prefix: u8,
    prefix: u32,
    count: u64,
    /// The states from (`x`, `y`) on, of which `cursor` are written. `x` is a leaf's first column.
    window: Box<[u8; WINDOW + 2 * LEAF]>,
    cursor: usize,
    x: u64,
    y: u64,
}

impl Runs {
    pub fn new(draft: &Draft<'_>, first_prefix: u8) -> Self {
        let mut meanings = [OTHER; 256];
        let rle = first_prefix == b'p';
        for (byte, meaning) in (0..=u8::MAX).zip(&mut meanings) {
            let state = match byte {
                b'0'..=b'9' => {
                    *meaning = DIGIT + u16::from(byte - b'0');
                    continue;
                }
                b'.' => 0,
                b'b' if rle => 0,
                b'o' if rle => 1,
                // Synthesis files mark some of their live cells with other letters.
                b'x'..=b'z' | b'O' | b'X' | b'*' if rle && draft.is_binary() => 1,
                b'A'..=b'X' => u32::from(byte - b'A') + 1,
                _ => continue,
            };
            *meaning = draft.state(state).map_or(OTHER, u16::from);
        }
        let window = Box::new([0; WINDOW + 2 * LEAF]);
        Self {
            sheet: draft.sheet(),
            meanings,
            first_prefix,
            prefix: 0,
            count: 0,
            window,
            cursor: 0,
            x: 0,
            y: 0,
        }
    }

    /// Reads `text`, a slice of the current line. At a `!` it stops, and returns what follows.
    pub fn read<'a>(
        &mut self,
        text: &'a str,
        source: &Lines<'_>,
        draft: &Draft<'_>,
    ) -> Result<Option<&'a str>, ReadError> {
        let mut at = 0;
        loop {
            if self.prefix == 0 {
                at += self.read_short_runs(&text.as_bytes()[at..]);
            }
            if at == text.len() {
                return Ok(None);
            }
            let character = character_at(text, at);
            at += character.len();
            if character == "!" && self.prefix == 0 {
                return Ok(Some(&text[at..]));
            }
            self.read_character(character, text, source, draft)?;
        }
    }

    /// Takes bytes for as long as they are ordinary, and returns how many it took.
    #[inline(never)]
    fn read_short_runs(&mut self, bytes: &[u8]) -> usize {
        // These stay in registers, which the fields would not.
        let mut count = self.count;
        let mut cursor = self.cursor;
        let mut taken = 0;
        for &byte in bytes {
            let meaning = self.meanings[usize::from(byte)];
            if meaning >= OTHER || count > SHORT_RUN || cursor >= WINDOW {
                break;
            }
            let states = u64::from(meaning as u8) * (u64::MAX / 255);
            self.window[cursor..cursor + SHORT_RUN as usize].copy_from_slice(&states.to_ne_bytes());
            // All ones for a digit, which adds to the count; else zero, and the cursor moves on.
            let digit = u64::from(meaning / DIGIT).wrapping_neg();
            cursor += (count.max(1) & !digit) as usize;
            count = (count * 10 + u64::from(meaning as u8)) & digit;
            taken += 1;
        }
        self.count = count;
        self.cursor = cursor;
        taken
    }

    fn read_character(
        &mut self,
        character: &str,
        line: &str,
        source: &Lines<'_>,
        draft: &Draft<'_>,
    ) -> Result<(), ReadError> {
        let too_far = || source.error(character, Problem::Limit("2^60 cells across"));
        let byte = character.as_bytes()[0];
        let state = match (byte, self.meanings[usize::from(byte)]) {
            _ if character.trim().is_empty() => return Ok(()),
            // RLE that was typed in capitals, which no file of several states looks like.
            (b'B', OTHER) if draft.is_binary() && !line.contains(['.', 'A']) => {
                self.meanings[usize::from(b'B')] = 0;
                0
            }
            // Old collections mark live cells with these too. Before a capital, one is a prefix.
            (b'p'..=b'w', _) if draft.is_binary() && !is_before_capital(character, line) => 1,
            (b'A'..=b'X', meaning) if self.prefix > 0 || meaning == OTHER => {
                let state = std::mem::take(&mut self.prefix) * LETTERS + u32::from(byte - b'A') + 1;
                draft.state(state).map_err(|problem| source.error(character, problem))?
            }
            _ if self.prefix > 0 => {
                return Err(source.expected(character, "a state from `A` to `X`"));
            }
            (_, state @ ..DIGIT) => state as u8,
            (_, digit @ DIGIT..OTHER) => {
                self.count = self.count * 10 + u64::from(digit - DIGIT);
                return if self.count < FURTHEST { Ok(()) } else { Err(too_far()) };
            }
            (b'$', _) => {
                self.move_to(0)?;
                self.y += std::mem::take(&mut self.count).max(1);
                return if self.y < FURTHEST { Ok(()) } else { Err(too_far()) };
            }
            _ if (self.first_prefix..self.first_prefix + 10).contains(&byte)
                && !draft.is_binary() =>
            {
                self.prefix = u32::from(byte - self.first_prefix) + 1;
                return Ok(());
            }
            _ if draft.is_binary() => {
                return Err(source.expected(character, "a count, `b`, `o`, `$` or `!`"));
            }
            _ => {
                return Err(
                    source.expected(character, "a count, `.`, a state such as `A`, `$` or `!`")
                );
            }
        };
        let length = std::mem::take(&mut self.count).max(1);
        if self.x + self.cursor as u64 + length >= FURTHEST {
            return Err(too_far());
        }
        self.run(state, length)
    }

    fn run(&mut self, state: u8, mut length: u64) -> Result<(), ReadError> {
        if state == 0 && length > 2 * LEAF as u64 {
            return self.move_to(self.x + self.cursor as u64 + length);
        } else if length > WINDOW as u64 {
            self.sheet.check_at_least(length / LEAF as u64)?;
        }
        while length > 0 {
            if self.cursor >= WINDOW {
                self.move_to(self.x + self.cursor as u64)?;
            }
            let part = length.min((WINDOW - self.cursor) as u64) as usize;
            self.window[self.cursor..][..part].fill(state);
            self.cursor += part;
            length -= part as u64;
        }
        Ok(())
    }

    /// The cells, with the first of them at `origin`.
    pub fn finish(mut self, origin: &Point<BigInt>) -> Result<Cells, ReadError> {
        self.move_to(0)?;
        self.sheet.finish(origin)
    }

    /// Paints the window, and starts it again with the cursor at column `x`.
    fn move_to(&mut self, x: u64) -> Result<(), ReadError> {
        self.window[self.cursor..][..LEAF].fill(0);
        let (pieces, _) = self.window[..self.cursor.next_multiple_of(LEAF)].as_chunks::<LEAF>();
        for (left, states) in (self.x as i64..).step_by(LEAF).zip(pieces) {
            self.sheet.paint_piece(Point::new(left, self.y as i64), states);
        }
        self.window[..LEAF].fill(0);
        self.x = x - x % LEAF as u64;
        self.cursor = x as usize % LEAF;
        self.sheet.check()
    }
}

/// Whether `character`, a slice of `line`, has a capital letter after it.
fn is_before_capital(character: &str, line: &str) -> bool {
    let end = character.as_ptr().addr() - line.as_ptr().addr() + character.len();
    line[end..].starts_with(|next: char| next.is_ascii_uppercase())
}
