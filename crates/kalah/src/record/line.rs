//! One line of a record's text, word by word.

use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

use plansza_host::{Place, parse_duration};

use crate::Side;

/// What is wrong with the text of a record, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {message}")]
#[non_exhaustive]
pub struct RecordError {
    /// The words at fault.
    pub place: Place,
    /// What is wrong with them.
    pub message: String,
}

/// What is still unread of one line.
#[derive(Clone, Copy)]
pub(super) struct RecordLine<'a> {
    /// The whole record, of which `rest` is a slice.
    pub text: &'a str,
    pub rest: &'a str,
}

impl<'a> RecordLine<'a> {
    pub fn error(&self, words: &str, message: impl Display) -> RecordError {
        let start = words.as_ptr().addr() - self.text.as_ptr().addr();
        let place = Place::of(self.text, start..start + words.len());
        RecordError { place, message: message.to_string() }
    }

    /// Takes the next word, which is empty at a comment or the end of the line.
    pub fn word(&mut self) -> &'a str {
        let end = self.rest.find(|next: char| next.is_whitespace() || next == '#');
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest.trim_start();
        word
    }

    /// The rest of the line up to a comment.
    pub fn value(&self) -> &'a str {
        self.rest.split_once('#').map_or(self.rest, |(value, _)| value).trim_end()
    }

    pub fn starts(mut self, word: &str) -> bool {
        self.word().eq_ignore_ascii_case(word)
    }

    pub fn is_move(&self) -> bool {
        Side::BOTH.iter().any(|side| self.starts(side.name()))
    }

    pub fn parse<T: FromStr<Err: Display>>(&self, words: &str) -> Result<T, RecordError> {
        words.parse().map_err(|cause| self.error(words, cause))
    }

    pub fn yes_or_no(&self) -> Result<bool, RecordError> {
        match self.value().to_ascii_lowercase().as_str() {
            "yes" => Ok(true),
            "no" => Ok(false),
            _ => Err(self.error(self.value(), "expected `yes` or `no`")),
        }
    }

    pub fn side(&mut self) -> Result<Side, RecordError> {
        let word = self.word();
        self.parse(word)
    }

    pub fn finish(&self) -> Result<(), RecordError> {
        match self.value() {
            "" => Ok(()),
            surplus => Err(self.error(surplus, "expected the end of the line")),
        }
    }

    pub fn time(&mut self) -> Result<Duration, RecordError> {
        /// Rounding must not make a year of it, which would not be read again.
        const LONGEST: Duration = Duration::from_millis(365 * 86_400_000 - 1);
        let word = self.word();
        if word.trim_end_matches(['m', 's']).parse() == Ok(0.0) {
            return Ok(Duration::ZERO);
        }
        // Half a millisecond more turns the record's rounding down into rounding to nearest.
        let time = parse_duration(word).map_err(|cause| self.error(word, cause))?;
        Ok((time + Duration::from_micros(500)).min(LONGEST))
    }

    /// Whether it is a comment that the record keeps, or the start or the end of a variation.
    pub fn is_annotation(&self) -> bool {
        let mut rest = *self;
        let ends_variation = rest.word().eq_ignore_ascii_case("end") && rest.starts("variation");
        ends_variation || self.starts("comment") || self.starts("variation")
    }
}
