//! The words of a circuit file.

use std::ops::Range;

use plansza_automata::Point;
use plansza_host::Place;

use crate::part::key;
use crate::{Direction, ParseError, Part, Placement, Problem};

/// Coordinates stay this small so that no nesting of parts can overflow them.
const FURTHEST: u64 = 1 << 50;

/// A name is copied into the label of every part within the part that has it.
const LONGEST_NAME: usize = 100;

/// Bytes of a line.
type Span = Range<usize>;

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

/// A number as tests write it: `12`, `0b1100` or `0xC`.
pub fn parse_value(word: &str) -> Option<u64> {
    let word = word.to_lowercase();
    let in_radix = |digits: &str, radix| u64::from_str_radix(&digits.replace('_', ""), radix).ok();
    if let Some(digits) = word.strip_prefix("0b") {
        in_radix(digits, 2)
    } else if let Some(digits) = word.strip_prefix("0x") {
        in_radix(digits, 16)
    } else {
        in_radix(&word, 10)
    }
}

/// What the line of a part says after its name.
pub struct PartLine<'a> {
    pub placement: Placement,
    pub alias: Option<&'a str>,
    pub has_auto_phase: bool,
}

/// One line, read word by word.
pub struct Words<'a> {
    text: &'a str,
    /// The number of the line.
    pub line: usize,
    /// Slices of `text`.
    words: Vec<&'a str>,
    /// How many of them have been read.
    pub taken: usize,
    /// What the line should look like, for errors.
    pub form: &'a str,
    /// Its first word, as it is spelled in that form.
    pub keyword: &'a str,
}

impl<'a> Words<'a> {
    pub fn new(text: &'a str, line: usize) -> Self {
        let separates = |letter: char| letter.is_whitespace() || ",:;()=\"".contains(letter);
        // An arrow is a word even with no space round it.
        let pieces = code(text).split(separates).flat_map(|word| match word.find("->") {
            Some(arrow) => [&word[..arrow], &word[arrow..arrow + 2], &word[arrow + 2..]],
            None => [word, "", ""],
        });
        let words = pieces.filter(|word| !word.is_empty()).collect();
        Self { text, line, words, taken: 0, form: "", keyword: "" }
    }

    fn span_of(&self, word: &str) -> Span {
        let start = word.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + word.len()
    }

    pub fn span_of_word(&self, index: usize) -> Span {
        self.span_of(self.words[index])
    }

    /// Where the name is on the line of an input or a probe. It may come before the place or after.
    pub fn span_of_terminal_name(&self) -> Span {
        let name = self.words.iter().skip(1).find(|word| is_name(word));
        self.span_of(name.expect("a terminal has a name"))
    }

    /// The line from its first word to its last; or its comment, if it has no word.
    fn span_of_statement(&self) -> Span {
        match self.words.first().zip(self.words.last()) {
            Some((first, last)) => self.span_of(first).start..self.span_of(last).end,
            None => self.span_of(self.text.trim()),
        }
    }

    pub fn place(&self, span: Span) -> Place {
        let mut place = Place::of(self.text, span);
        place.line = self.line;
        place
    }

    pub fn place_of_statement(&self) -> Place {
        self.place(self.span_of_statement())
    }

    /// An error that marks one of the line's words.
    pub fn error(&self, word: &str, problem: Problem) -> ParseError {
        ParseError::new(self.place(self.span_of(word)), problem)
    }

    /// An error that marks the whole line.
    pub fn error_in_line(&self, problem: Problem) -> ParseError {
        ParseError::new(self.place_of_statement(), problem)
    }

    /// Says what should stand in the place of the whole line.
    pub fn expected(&self, what: &str) -> ParseError {
        self.error_in_line(Problem::Expected(what.to_owned()))
    }

    /// Says what the line should look like, at the next word or else at the end.
    pub fn malformed(&self) -> ParseError {
        let end = self.span_of_statement().end;
        let span = self.peek().map_or(end..end, |word| self.span_of(word));
        let expected = format!("`{}{}`", self.keyword, self.form);
        ParseError::new(self.place(span), Problem::Expected(expected))
    }

    pub fn peek(&self) -> Option<&'a str> {
        self.words.get(self.taken).copied()
    }

    pub fn take(&mut self) -> Option<&'a str> {
        self.take_if(|_| true)
    }

    pub fn take_if(&mut self, test: impl FnOnce(&str) -> bool) -> Option<&'a str> {
        let word = self.peek().filter(|word| test(word))?;
        self.taken += 1;
        Some(word)
    }

    /// Whether a name is followed by two numbers, as on the line of a part in any program.
    pub fn has_place(&self) -> bool {
        let is_place = |&[name, x, y]: &[&str; 3]| is_name(name) && is_number(x) && is_number(y);
        self.words.array_windows().any(is_place)
    }

    pub fn is_at_last_word(&self) -> bool {
        self.taken + 1 == self.words.len()
    }

    /// Whether all that is left is one name, such as a direction in any program's spelling.
    pub fn is_at_last_name(&self) -> bool {
        self.is_at_last_word() && self.peek().is_some_and(is_name)
    }

    /// All that follows the first word and its colon, without a comment or quotes.
    pub fn take_rest(&mut self) -> &'a str {
        self.taken = self.words.len();
        let rest = code(self.text)[self.span_of_word(0).end..].trim();
        rest.strip_prefix(':').unwrap_or(rest).trim().trim_matches(['"', '\''])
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

    pub fn point(&mut self) -> Result<Point, ParseError> {
        Ok(Point::new(self.number()?, self.number()?))
    }

    pub fn finish(&self) -> Result<(), ParseError> {
        if self.peek().is_none() { Ok(()) } else { Err(self.malformed()) }
    }

    /// The rest of a part's line. For a clock or a delay it also sets the part's size.
    pub fn placement(&mut self, mut part: Option<&mut Part>) -> Result<PartLine<'a>, ParseError> {
        let anchor = self.point()?;
        let mut placement = Placement::at(anchor.x, anchor.y);
        let mut has_direction = false;
        let mut alias = None;
        let mut has_auto_phase = false;
        // The options come in any order. The first bare number is the size, if the part has one.
        while let Some(word) = self.peek() {
            if let Some(least) = part.as_deref().and_then(|part| part.least_size())
                && (self.skip(&["period", "ticks"]) || is_number(word))
                && let Some(Part::Clock(size) | Part::Delay(size)) = part.take()
            {
                *size = self.at_least(least)?;
            } else if self.skip(&["phase"]) {
                has_auto_phase = self.skip(&["auto"]);
                placement.phase = if has_auto_phase { 0 } else { self.number()? };
            } else if self.skip(&["mirrored", "mirror", "flipped"]) {
                placement.mirrored ^= true;
            } else if self.skip(&["as"]) {
                alias = Some(self.name()?);
            } else if !has_direction && orient(&mut placement, word) {
                has_direction = true;
                self.take();
            } else {
                return Err(self.malformed());
            }
        }
        Ok(PartLine { placement, alias, has_auto_phase })
    }
}

/// Turns `placement` as `word` says. False if the word is no direction.
fn orient(placement: &mut Placement, word: &str) -> bool {
    placement.direction = match word.to_lowercase().trim_end_matches('°').trim_end_matches("deg") {
        // Left to right exchanged, with every row where it was.
        "reversed" | "reverse" => {
            placement.mirrored ^= true;
            Direction::Left
        }
        "normal" | "right" | "e" | "east" | "0" | "360" => Direction::Right,
        "down" | "s" | "south" | "90" | "-270" => Direction::Down,
        "left" | "w" | "west" | "180" | "-180" => Direction::Left,
        "up" | "n" | "north" | "270" | "-90" => Direction::Up,
        _ => return false,
    };
    true
}
