//! The text of a circuit file, by line.

use std::ops::{Range, RangeInclusive};

/// Lines are numbered from 1.
#[derive(Clone, Debug, Default)]
pub struct NumberedText {
    text: String,
    /// The byte at which each line starts.
    starts: Vec<usize>,
}

impl NumberedText {
    pub fn new(text: String) -> Self {
        let after_line_ends = text.match_indices('\n').map(|(end, _)| end + 1);
        let starts = [0].into_iter().chain(after_line_ends).filter(|&start| start < text.len());
        Self { starts: starts.collect(), text }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn numbers(&self) -> RangeInclusive<usize> {
        1..=self.starts.len()
    }

    /// The bytes of a line, with its line end.
    pub fn bytes_of(&self, number: usize) -> Range<usize> {
        self.starts[number - 1]..self.starts.get(number).copied().unwrap_or(self.text.len())
    }

    /// A line without its line end.
    pub fn line(&self, number: usize) -> &str {
        self.text[self.bytes_of(number)].trim_end_matches('\n')
    }

    /// Adds a line at the end, and gives its number.
    pub fn push(&mut self, line: &str) -> usize {
        self.starts.push(self.text.len());
        self.text.extend([line, "\n"]);
        self.starts.len()
    }
}

impl From<NumberedText> for String {
    fn from(numbered: NumberedText) -> Self {
        numbered.text
    }
}
