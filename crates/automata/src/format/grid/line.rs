//! Whether one line is a row of cells or words about them.

use super::margin::without_code;
use crate::Rule;
use crate::format::convention::PLAINTEXT_ALIVE;
use crate::format::resemblance::{SEPARATORS, words};
use crate::format::symbols::{Symbol, Symbols, whole_number};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Blank,
    /// It starts with `#` or `!`.
    Comment,
    /// A title, or other words with no mark before them.
    Prose,
    /// A size, or the names of the columns.
    Heading,
    /// The same, though it could be a cell of a list.
    LikelyHeading,
    Row,
}

/// Tells a line's role from its characters, and from those of the rows that it has been shown.
pub struct Classifier {
    states: usize,
    /// The characters of the rows so far, without blanks.
    alphabet: Vec<char>,
    /// For each byte, whether it is a blank or an ASCII character of the alphabet.
    known_bytes: [bool; 256],
    /// Whether the alphabet is the user's, and takes in nothing more.
    is_given: bool,
    /// The characters in the longest row so far.
    widest: usize,
    /// The most characters other than blanks in a row.
    fullest: usize,
    /// The fields of the last row, if it is a table's.
    columns: usize,
}

/// Whether a line is a rule such as `B36/S23`, and nothing else.
pub fn is_bare_rule(line: &str) -> bool {
    line.starts_with(['B', 'b'])
        && (line.contains("/S") || line.contains("/s"))
        && !line.contains(' ')
}

/// Rows with more different characters than this are no picture, and teach nothing.
const LARGEST_ALPHABET: usize = 300;

/// The first different characters of `line`, other than blanks and those that are `known`. Of
/// those, the ASCII ones are marked in `known_bytes`.
fn distinct(line: &str, mut known_bytes: [bool; 256], known: &[char]) -> Vec<char> {
    let mut found = Vec::new();
    for character in line.chars() {
        let is_known = match character.is_ascii() {
            true => std::mem::replace(&mut known_bytes[character as usize], true),
            false => known.contains(&character) || found.contains(&character),
        };
        if !is_known && !character.is_whitespace() {
            found.push(character);
            if found.len() == LARGEST_ALPHABET {
                break;
            }
        }
    }
    found
}

fn table_fields(line: &str) -> impl Iterator<Item = &str> {
    line.split([',', ';', '\t']).map(str::trim)
}

impl Classifier {
    pub fn new(rule: &Rule, given: Option<&Symbols>) -> Self {
        let mut classifier = Self {
            states: rule.states().into(),
            alphabet: Vec::new(),
            known_bytes: std::array::from_fn(|byte| (byte as u8).is_ascii_whitespace()),
            is_given: given.is_some(),
            widest: 0,
            fullest: 0,
            columns: 0,
        };
        classifier.add_to_alphabet(&given.map(Symbols::to_string).unwrap_or_default());
        classifier
    }

    fn add_to_alphabet(&mut self, text: &str) {
        let room = LARGEST_ALPHABET.saturating_sub(self.alphabet.len());
        for stranger in self.strangers(text).into_iter().take(room) {
            self.alphabet.push(stranger);
            if stranger.is_ascii() {
                self.known_bytes[stranger as usize] = true;
            }
        }
    }

    pub fn learn(&mut self, row: &str) {
        self.widest = self.widest.max(row.trim().chars().count());
        self.fullest =
            self.fullest.max(row.chars().filter(|letter| !letter.is_whitespace()).count());
        self.columns = table_fields(row).count();
        if !self.is_given {
            self.add_to_alphabet(row);
        }
    }

    pub fn has_learned(&self) -> bool {
        self.widest > 0
    }

    /// The first few different characters of `line` that no row has had.
    fn strangers(&self, line: &str) -> Vec<char> {
        distinct(line, self.known_bytes, &self.alphabet)
    }

    pub fn role(&self, line: &str) -> Role {
        let line = line.trim();
        let strangers = self.strangers(line);
        match line.chars().next() {
            None => Role::Blank,
            // A spreadsheet's empty row is no row of a grid that spells out its zeros.
            Some(',' | ';') if self.has_numbers() && table_fields(line).all(str::is_empty) => {
                Role::Blank
            }
            Some(_) if strangers.is_empty() => Role::Row,
            Some('#') if self.is_row_of_hashes(line, &strangers) => Role::Row,
            Some('#' | '!') => Role::Comment,
            Some(_) if self.has_words(line) => Role::Prose,
            Some(_) => Role::Row,
        }
    }

    /// Whether the rows have two digits or more, so that none is just the mark of a live cell.
    fn has_numbers(&self) -> bool {
        self.alphabet.iter().filter(|letter| letter.is_ascii_digit()).count() > 1
    }

    /// Whether a line that is no row has most of one in it, like `Board: .O.` or `0,1,#N/A`.
    pub fn holds_a_row(&self, line: &str) -> bool {
        /// So many symbols in a row are no accident.
        const ENOUGH: usize = 6;
        let is_stranger =
            |letter: char| !letter.is_whitespace() && !self.alphabet.contains(&letter);
        let symbols =
            |stretch: &str| stretch.chars().filter(|letter| !letter.is_whitespace()).count();
        let is_long = |stretch: &str| {
            let is_ruler = stretch.trim_matches([' ', '-', '_', '.', ',', ';']).is_empty();
            // Letters that are symbols also turn up inside words.
            let is_in_words = stretch.chars().all(|letter| letter.is_alphabetic() || letter == ' ')
                && !words(line).any(|word| word == stretch.trim());
            symbols(stretch) >= self.fullest.clamp(3, ENOUGH) && !is_ruler && !is_in_words
        };
        let numbers = table_fields(line).filter_map(whole_number).count();
        let is_record = self.columns > 1
            && table_fields(line).count() == self.columns
            && 2 * numbers >= self.columns;
        is_record || line.split(is_stranger).any(is_long)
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
        let is_all_alive =
            self.widest > 0 && symbols().all(|&letter| PLAINTEXT_ALIVE.contains(letter));
        let new_symbols = strangers.iter().filter(|&&letter| !SEPARATORS.contains(letter));
        symbols().count() + new_symbols.count() <= self.states
            && !(self.is_given || self.has_numbers())
            && (!is_all_alive || line.chars().count() == self.widest)
    }

    pub fn has_words(&self, line: &str) -> bool {
        let line = without_code(line);
        let mut letters = distinct(line, [false; 256], &[]);
        letters.retain(|letter| letter.is_alphabetic());
        let is_labelled =
            !letters.is_empty() && line.contains([':', '=']) && line.contains(char::is_numeric);
        if letters.len() < 3 {
            // `P1` heads a portable bitmap, which is a size and a grid.
            return is_labelled || is_bare_rule(line) || line == "P1";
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
