//! Whether one line is a row of cells or words about them.

use super::spacing::without_code;
use crate::Rule;
use crate::format::convention::PLAINTEXT_ALIVE;
use crate::format::resemblance::{SEPARATORS, words};
use crate::format::symbols::{Symbol, Symbols};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Blank,
    /// It starts with `#` or `!`.
    Comment,
    /// A title, or other words with no mark before them.
    Prose,
    /// A size, or the names of the columns.
    Heading,
    Row,
}

/// Tells a line's role from its characters, and from those of the rows that it has been shown.
pub struct Classifier {
    states: usize,
    /// The characters of the rows so far, without blanks.
    alphabet: Vec<char>,
    /// Whether the alphabet is the user's, and takes in nothing more.
    is_given: bool,
    /// The characters in the longest row so far.
    widest: usize,
}

impl Classifier {
    /// Rows with more different characters than this are no picture, and teach nothing.
    const LARGEST_ALPHABET: usize = 300;

    pub fn new(rule: &Rule, given: Option<&Symbols>) -> Self {
        let alphabet = given.map(|given| given.to_string().chars().collect()).unwrap_or_default();
        Self { states: rule.states().into(), alphabet, is_given: given.is_some(), widest: 0 }
    }

    pub fn learn(&mut self, row: &str) {
        self.widest = self.widest.max(row.trim().chars().count());
        if !self.is_given {
            let strangers = self.strangers(row);
            let room = Self::LARGEST_ALPHABET.saturating_sub(self.alphabet.len());
            self.alphabet.extend(strangers.into_iter().take(room));
        }
    }

    /// The first few different characters of `line` that no row has had.
    fn strangers(&self, line: &str) -> Vec<char> {
        let mut strangers = Vec::new();
        for character in line.chars() {
            let is_known = self.alphabet.contains(&character) || strangers.contains(&character);
            if !is_known && !character.is_whitespace() {
                strangers.push(character);
                if strangers.len() == Self::LARGEST_ALPHABET {
                    break;
                }
            }
        }
        strangers
    }

    pub fn role(&self, line: &str) -> Role {
        let line = line.trim();
        let strangers = self.strangers(line);
        match line.chars().next() {
            None => Role::Blank,
            Some(_) if strangers.is_empty() => Role::Row,
            Some('#') if self.is_row_of_hashes(line, &strangers) => Role::Row,
            Some('#' | '!') => Role::Comment,
            Some(_) if self.has_words(line) => Role::Prose,
            Some(_) => Role::Row,
        }
    }

    /// Whether a line that starts with `#` is cells, though it has some `strangers`.
    fn is_row_of_hashes(&self, line: &str, strangers: &[char]) -> bool {
        let has_electrons = line.contains(['@', '~', 'H', 't']);
        if has_electrons && line.chars().all(|letter| "#@~Ht. ".contains(letter)) {
            return true;
        }

        // A remark has a tag, as in `#C`, or a blank and then letters or digits.
        let first_word = line.split_whitespace().next().unwrap_or("");
        let is_tag =
            first_word.len() == 2 && first_word.ends_with(['C', 'c', 'D', 'N', 'O', 'P', 'R']);
        let has_new_letters = strangers.iter().any(|letter| letter.is_alphanumeric());
        if has_new_letters && (is_tag || first_word != line) || self.has_words(line) {
            return false;
        } else if !strangers.contains(&'#') {
            return true;
        }

        // `#` would be a new symbol, so there must be a state left for it.
        let symbols = || self.alphabet.iter().filter(|&&letter| !SEPARATORS.contains(letter));
        let is_of_numbers = symbols().filter(|letter| letter.is_ascii_digit()).count() > 1;
        let is_all_alive =
            self.widest > 0 && symbols().all(|&letter| PLAINTEXT_ALIVE.contains(letter));
        let new_symbols = strangers.iter().filter(|&&letter| !SEPARATORS.contains(letter));
        symbols().count() + new_symbols.count() <= self.states
            && !(self.is_given || is_of_numbers)
            && (!is_all_alive || line.chars().count() == self.widest)
    }

    pub fn has_words(&self, line: &str) -> bool {
        let line = without_code(line);
        let mut letters = Vec::new();
        for letter in line.chars().filter(|letter| letter.is_alphabetic()) {
            if !letters.contains(&letter) && letters.len() < 30 {
                letters.push(letter);
            }
        }
        let is_labelled =
            !letters.is_empty() && line.contains([':', '=']) && line.contains(char::is_numeric);
        if letters.len() < 3 {
            return is_labelled;
        }

        // Three letters make a word, unless they are cells. Those repeat, or stand apart.
        let are_apart = words(line).all(|word| Symbol::of_field(word).is_some());
        let are_truth_values = are_apart && words(line).any(|word| word.len() > 3);
        let repeat = !line.contains(' ') && line.chars().count() >= 2 * letters.len();
        let could_be_states = letters.len() <= self.states && (repeat || are_apart);
        let are_of_plaintext = letters.iter().all(|&letter| PLAINTEXT_ALIVE.contains(letter));
        let are_of_wireworld =
            self.states > 2 && letters.iter().all(|&letter| "HTCEWABhtc".contains(letter));
        !(are_truth_values || could_be_states || are_of_plaintext || are_of_wireworld)
    }
}
