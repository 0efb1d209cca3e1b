//! The words of a circuit file.

use std::ops::Range;

use plansza_host::Place;

use crate::part::key;
use crate::{Direction, ParseError, Part, Placement, Problem, Spot};

/// Coordinates stay this small so that no nesting of parts can overflow them.
const FURTHEST: u64 = 1 << 50;

/// A name is copied into the label of every part within the part that has it.
const LONGEST_NAME: usize = 100;

/// Bytes of the file.
pub type Span = Range<usize>;

pub fn error(text: &str, span: Span, problem: Problem) -> ParseError {
    ParseError { place: Box::new(Place::of(text, span)), problem }
}

/// A line without its comment.
pub fn code(line: &str) -> &str {
    &line[..[line.find('#'), line.find("//")].into_iter().flatten().min().unwrap_or(line.len())]
}

pub fn is_name(word: &str) -> bool {
    word.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && word.chars().all(|letter| letter.is_alphanumeric() || "_-.'".contains(letter))
}

pub fn is_number(word: &str) -> bool {
    let digits = word.strip_prefix(['-', '+']).unwrap_or(word);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// One line, read word by word.
pub struct Words<'a> {
    text: &'a str,
    /// Last first.
    words: Vec<&'a str>,
    /// The line from its first word to its last.
    pub span: Span,
    /// What the line should look like, for errors.
    pub form: &'a str,
    /// Its first word, as it is spelled in that form.
    pub keyword: &'a str,
}

impl<'a> Words<'a> {
    /// `line` is a slice of `text`.
    pub fn new(text: &'a str, line: &'a str) -> Self {
        let separates = |letter: char| letter.is_whitespace() || ",:;()=\"".contains(letter);
        let pieces = code(line).split(separates).flat_map(|word| match word.find("->") {
            Some(arrow) => [&word[..arrow], &word[arrow..arrow + 2], &word[arrow + 2..]],
            None => [word, "", ""],
        });
        let words = pieces.filter(|word| !word.is_empty()).rev().collect();
        let mut line = Self { text, words, span: 0..0, form: "", keyword: "" };
        if let Some((last, first)) = line.words.first().zip(line.words.last()) {
            line.span = line.span_of(first).start..line.span_of(last).end;
        }
        line
    }

    pub fn span_of(&self, word: &str) -> Span {
        let start = word.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + word.len()
    }

    pub fn error(&self, word: &str, problem: Problem) -> ParseError {
        error(self.text, self.span_of(word), problem)
    }

    /// An error that marks the whole line.
    pub fn error_in_line(&self, problem: Problem) -> ParseError {
        error(self.text, self.span.clone(), problem)
    }

    /// Says what should stand in the place of the whole line.
    pub fn expected(&self, what: &str) -> ParseError {
        self.error_in_line(Problem::Expected(what.to_owned()))
    }

    /// Says what the line should look like, at the next word or else at the end.
    pub fn malformed(&self) -> ParseError {
        let span = self.peek().map_or(self.span.end..self.span.end, |word| self.span_of(word));
        error(self.text, span, Problem::Expected(format!("`{}{}`", self.keyword, self.form)))
    }

    pub fn peek(&self) -> Option<&'a str> {
        self.words.last().copied()
    }

    pub fn take(&mut self) -> Option<&'a str> {
        self.words.pop()
    }

    pub fn take_if(&mut self, test: impl FnOnce(&str) -> bool) -> Option<&'a str> {
        self.words.pop_if(|word| test(word))
    }

    /// Takes the next word if it is one of `keys`.
    pub fn skip(&mut self, keys: &[&str]) -> bool {
        self.take_if(|word| keys.contains(&&*key(word))).is_some()
    }

    pub fn name(&mut self) -> Result<&'a str, ParseError> {
        let name = self.take_if(is_name).ok_or_else(|| self.malformed())?;
        match name.chars().nth(LONGEST_NAME) {
            Some(_) => Err(self.error(name, Problem::Limit("100 characters for a name"))),
            None => Ok(name),
        }
    }

    pub fn number(&mut self) -> Result<i64, ParseError> {
        let word = self.take_if(is_number).ok_or_else(|| self.malformed())?;
        let number = word.parse().ok().filter(|number: &i64| number.unsigned_abs() <= FURTHEST);
        number.ok_or_else(|| self.error(word, Problem::Limit("2^50 for a number")))
    }

    /// A number from `least` to 2^32 - 1.
    pub fn at_least(&mut self, least: u32) -> Result<u32, ParseError> {
        let word = self.peek().unwrap_or("");
        let number = u32::try_from(self.number()?).ok().filter(|&number| number >= least);
        number.ok_or_else(|| {
            self.error(word, Problem::Expected(format!("a number from {least} to {}", u32::MAX)))
        })
    }

    pub fn spot(&mut self) -> Result<Spot, ParseError> {
        Ok((self.number()?, self.number()?))
    }

    pub fn finish(&self) -> Result<(), ParseError> {
        if self.words.is_empty() { Ok(()) } else { Err(self.malformed()) }
    }

    /// The rest of a part's line. For a clock or a delay it also sets the part's size.
    pub fn placement(&mut self, mut part: Option<&mut Part>) -> Result<Placement, ParseError> {
        let (x, y) = self.spot()?;
        let mut placement = Placement::at(x, y);
        let (mut turned, mut sized) = (false, false);
        while let Some(word) = self.peek() {
            let size = match &mut part {
                Some(Part::Clock(period)) => Some((period, 3)),
                Some(Part::Delay(extra)) => Some((extra, 0)),
                _ => None,
            };
            if let Some((size, least)) = size.filter(|_| !sized)
                && (self.skip(&["period", "ticks"]) || is_number(word))
            {
                (*size, sized) = (self.at_least(least)?, true);
            } else if self.skip(&["phase"]) {
                placement.phase = self.number()?;
            } else if self.skip(&["mirrored", "mirror", "flipped"]) {
                placement.mirrored ^= true;
            } else if self.skip(&["as"]) {
                self.name()?;
            } else if let Some((direction, mirrored)) = orientation(word).filter(|_| !turned) {
                (placement.direction, turned) = (direction, true);
                placement.mirrored ^= mirrored;
                self.take();
            } else {
                return Err(self.malformed());
            }
        }
        Ok(placement)
    }
}

/// A direction, and whether the word also mirrors.
fn orientation(word: &str) -> Option<(Direction, bool)> {
    let word = word.to_lowercase();
    let direction = match word.trim_end_matches('°').trim_end_matches("deg") {
        // Left to right exchanged, with every row where it was.
        "reversed" | "reverse" => return Some((Direction::Left, true)),
        "normal" | "right" | "e" | "east" | "0" | "360" => Direction::Right,
        "down" | "s" | "south" | "90" | "-270" => Direction::Down,
        "left" | "w" | "west" | "180" | "-180" => Direction::Left,
        "up" | "n" | "north" | "270" | "-90" => Direction::Up,
        _ => return None,
    };
    Some((direction, false))
}
