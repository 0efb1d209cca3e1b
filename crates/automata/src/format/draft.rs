//! A pattern while it is being read: what all the readers have in common.

use std::mem::discriminant;

use num_bigint::BigUint;
use plansza_host::{QuantityError, parse_count};

use super::lines::{Lines, after, tagged};
use super::resemblance::{
    adds_cells_by_script, could_be_cells, find_header, is_run_word, resembles_row,
};
use super::sheet::{Sheet, check_memory};
use super::symbols::whole_number;
use super::{Format, Loaded, Problem, ReadError, ReadOptions, ReadWarning};
use crate::rule::RuleText;
use crate::{Neighbourhood, Pattern, Point, Rule, RuleError, Topology};

/// Files place cells no further than this from their origin.
pub const FURTHEST: u64 = 1 << 60;

/// As long as Golly allows a rule to be, which a listed neighbourhood of Larger than Life can reach.
pub const LONGEST_RULE: usize = 2000;
/// More would be no one's description, and only take memory.
const MOST_COMMENT_BYTES: usize = 4 << 20;

pub type RuleFinder<'a> = Box<dyn Fn(&str) -> Option<RuleText> + 'a>;

pub struct Draft<'a> {
    pub options: &'a ReadOptions,
    pub memory: u64,
    /// As the file has it, on the plane.
    rule: Rule,
    pub topology: Topology,
    /// MCell counts a live cell's age in states that the rule lacks.
    pub has_ages: bool,
    /// Whether the format has a line for each row, so that a comment may be mistaken for one.
    pub has_rows: bool,
    is_rule_named: bool,
    /// Each looks up the file of a rule by its name, in something that came with the pattern.
    pub brought_rules: Vec<RuleFinder<'a>>,
    /// Everything but the rule.
    pub pattern: Pattern,
    comment_bytes: usize,
    warnings: Vec<ReadWarning>,
}

impl<'a> Draft<'a> {
    pub fn new(options: &'a ReadOptions) -> Self {
        Self {
            options,
            memory: options.budget.clone().with_memory(options.memory).memory(),
            rule: options.default_rule,
            topology: options.default_rule.topology(),
            has_ages: false,
            has_rows: false,
            is_rule_named: false,
            brought_rules: Vec::new(),
            pattern: Pattern::default(),
            comment_bytes: 0,
            warnings: Vec::new(),
        }
    }

    pub fn rule(&self) -> Rule {
        let rule = self.options.rule.unwrap_or(self.rule);
        let given =
            self.options.rule.map(|rule| rule.topology()).filter(|&board| board != Topology::PLANE);
        rule.on(self.options.topology.or(given).unwrap_or(self.topology))
    }

    /// Takes the file's rule. One that we lack is no error if the options replace it.
    pub fn name_rule(&mut self, text: &str) -> Result<(), Problem> {
        if text.len() > LONGEST_RULE {
            return Err(Problem::Limit("2,000 characters for a rule"));
        }
        self.is_rule_named = true;
        let (name, board) = text.trim().split_once(':').unwrap_or((text.trim(), "P0"));
        let brought = |file: &str| self.brought_rules.iter().find_map(|find| find(file));
        match self.options.rule_folders.rule_with(name, brought) {
            Ok(rule) => self.rule = rule,
            Err(_) if self.options.rule.is_some() => {}
            Err(error) => return Err(Problem::Rule(error)),
        }
        let is_board_replaced =
            self.options.topology.is_some() || self.rule().topology() != self.topology;
        match board.split_whitespace().collect::<String>().parse() {
            Ok(topology) => self.topology = topology,
            Err(_) if is_board_replaced => {}
            Err(error) => return Err(Problem::Rule(error)),
        }
        Ok(())
    }

    /// Takes the rule of a line such as `#R 23/36`. As in Golly, words after it do not matter.
    pub fn name_rule_in_remark(&mut self, text: &str, source: &Lines<'_>) -> Result<(), ReadError> {
        let (first_word, rest) = tagged(text);
        let parses = |text: &str| text.len() <= LONGEST_RULE && text.parse::<Rule>().is_ok();
        let has_words_after = rest.starts_with(|first: char| first.is_alphabetic() || first == '(')
            && !parses(text)
            && parses(first_word);
        if has_words_after {
            self.comment(rest);
        }
        let rule = if has_words_after { first_word } else { text };
        self.name_rule(rule).map_err(|problem| source.error(rule, problem))
    }

    /// Makes the rule Wireworld, unless the file or the options have named one. Says whether it is.
    pub fn assume_wireworld(&mut self) -> bool {
        if !self.is_rule_named && !self.rule.is_wireworld() {
            self.rule = Rule::wireworld(Neighbourhood::Moore);
        }
        self.rule().is_wireworld()
    }

    /// The file's own board, if it is bounded and the options leave it as it is.
    pub fn own_board(&self) -> Option<Topology> {
        Some(self.topology).filter(|&own| own != Topology::PLANE && own == self.rule().topology())
    }

    pub fn check_stop(&self) -> Result<(), ReadError> {
        self.options.budget.check().or(Err(ReadError::Stopped))
    }

    /// Whether cells are only dead or alive in the file.
    pub fn is_binary(&self) -> bool {
        self.rule().states() == 2 && !self.rule.has_marks() && !self.has_ages
    }

    /// What a state in the file is in the pattern.
    pub fn state(&self, state: u32) -> Result<u8, Problem> {
        // Marks are read by the file's own rule, and then changed to suit the one that is given.
        let rule = self.rule();
        let states = if self.rule.has_marks() { self.rule.states() } else { rule.states() };
        match u8::try_from(state) {
            Ok(state) if u16::from(state) < states => Ok(self.rule.state_under(&rule, state)),
            _ if self.has_ages && state >= self.rule.states().into() => Ok(1),
            _ => Err(Problem::State { state, states }),
        }
    }

    pub fn set_generation(&mut self, source: &Lines<'_>, text: &str) -> Result<(), ReadError> {
        let generation: Result<BigUint, _> = parse_count(text);
        self.pattern.generation = generation.map_err(|error| match error {
            QuantityError::CountTooLarge => {
                source.error(text, Problem::Limit("2^1024 generations"))
            }
            _ => source.expected(text, "a generation from 0 up"),
        })?;
        Ok(())
    }

    /// Takes a line of comment, which may give the name or the author.
    pub fn comment(&mut self, text: &str) {
        self.comment_bytes += size_of::<String>() + text.len();
        if self.comment_bytes > MOST_COMMENT_BYTES {
            return self.warn(ReadWarning::CommentsCut);
        }
        let Pattern { name, author, comments, .. } = &mut self.pattern;
        for (label, field) in [("Name:", name), ("Author:", author)] {
            if let Some(value) = after(label, text.trim_start()).filter(|_| field.is_none()) {
                *field = Some(value.trim().to_owned());
                return;
            }
        }
        comments.push(text.strip_prefix(' ').unwrap_or(text).to_owned());
    }

    /// Takes the current line, which starts with `#` or `!` and has no other meaning in its format.
    pub fn marked_comment(&mut self, line: &str, source: &Lines<'_>) {
        let (tag, text) = tagged(&line[1..]);
        match tag {
            _ if line.starts_with('!') => self.untagged_comment(line, source),
            "N" | "n" if self.pattern.name.is_none() => self.pattern.name = Some(text.to_owned()),
            "O" | "o" if self.pattern.author.is_none() => {
                self.pattern.author = Some(text.to_owned())
            }
            "C" | "c" | "D" | "d" | "N" | "n" | "O" | "o" => self.comment(&line[2..]),
            _ => self.untagged_comment(line, source),
        }
    }

    /// The mark that makes it a comment may be a cell too, or have strayed before some.
    fn untagged_comment(&mut self, line: &str, source: &Lines<'_>) {
        let text = &line[1..];
        let is_ruler = ["----", "====", "!!!!"].iter().any(|ruler| {
            text.contains(ruler)
                && text
                    .trim_matches(['#', ' '])
                    .trim_matches(|mark| ruler.contains(mark))
                    .is_empty()
        });
        let is_row = self.has_rows && line.len() > 1 && resembles_row(line) && !is_ruler;
        if is_row || !text.starts_with(char::is_whitespace) && is_run_word(tagged(text).0) {
            self.warn(ReadWarning::SkippedCells { line: source.number() });
        }
        self.comment(text);
    }

    /// Takes a line that no mark makes a comment, and that is no part of the pattern.
    pub fn prose(&mut self, text: &str, line: usize) {
        let has_second = self.warnings.contains(&ReadWarning::SecondPattern);
        if find_header(text).is_some() {
            self.warn(ReadWarning::SecondPattern);
        } else if !has_second && could_be_cells(text) {
            self.warn(ReadWarning::SkippedCells { line });
        }
        self.comment(text);
    }

    /// Gives a warning, unless one of its kind has been given.
    pub fn warn(&mut self, warning: ReadWarning) {
        if !self.warnings.iter().any(|given| discriminant(given) == discriminant(&warning)) {
            self.warnings.push(warning);
        }
    }

    /// Somewhere to paint cells in every state of the rule.
    pub fn sheet(&self) -> Sheet {
        Sheet::new(self.rule().planes(), self.memory)
    }

    /// Somewhere to paint cells in those states, and in all up to `state`.
    pub fn sheet_up_to(&self, state: u8) -> Sheet {
        let planes = (u8::BITS - state.leading_zeros()) as usize;
        Sheet::new(self.rule().planes().max(planes), self.memory)
    }

    pub fn finish(mut self, format: Format) -> Result<Loaded, ReadError> {
        let rule = self.rule();
        // The rule may have been named after the cells were painted, and have more planes.
        let nodes = &self.pattern.cells.nodes;
        if rule.planes() > nodes.planes {
            check_memory(nodes.bytes() * rule.planes() as u64, self.memory)?;
        }
        if self.pattern.set_rule(rule)? {
            self.warn(ReadWarning::Moved);
        }

        if rule.differs_in_golly(self.pattern.generation.bit(0)) {
            self.warn(ReadWarning::InvertedInGolly);
        }

        // An empty board is no surprise only in a file that has nothing but a header.
        let is_listing = matches!(format, Format::Rle | Format::Macrocell | Format::Life106);
        let is_bare = is_listing && self.pattern.comments.is_empty();
        if adds_cells_by_script(&self.pattern.comments) {
            self.warn(ReadWarning::ViewerScript);
        } else if self.pattern.cells.is_empty() && !is_bare {
            self.warn(ReadWarning::Empty);
        }
        let Self { pattern, warnings, .. } = self;
        Ok(Loaded { pattern, format, warnings, source: None, entry: None })
    }
}

/// Two coordinates, separated by blanks or a comma.
pub fn coordinates(source: &Lines<'_>, text: &str) -> Result<Point, ReadError> {
    let mut words = text
        .split(|letter: char| letter.is_whitespace() || letter == ',')
        .filter(|word| !word.is_empty());
    let number = |word| coordinate(source, word);
    match [words.next(), words.next(), words.next()] {
        [Some(x), Some(y), None] => Ok(Point::new(number(x)?, number(y)?)),
        _ => Err(source.expected(text, "two coordinates, such as `-3 12`")),
    }
}

pub fn coordinate(source: &Lines<'_>, word: &str) -> Result<i64, ReadError> {
    match word.parse::<i128>().ok().or_else(|| whole_number(word).map(i128::from)) {
        Some(number) if number.unsigned_abs() < FURTHEST.into() => Ok(number as i64),
        Some(_) => Err(source.error(word, Problem::Limit("2^60 for a coordinate"))),
        None => Err(source.expected(word, "a whole number")),
    }
}

/// Whether `text` spells a rule, be it one that we run or one that we know we lack.
pub fn is_rule(text: &str) -> bool {
    text.len() <= LONGEST_RULE && !matches!(text.parse::<Rule>(), Err(RuleError::Unknown(_)))
}

/// The tag and the value of a remark such as `#R 23/3`. Golly needs no blank between them, so
/// `#R23/3`, `#G100` and `#P-1 2` are split likewise, but `#Rabbits` is not.
pub fn remark(line: &str) -> (&str, &str) {
    let starts_number =
        |value: &str| value.starts_with(|first: char| first.is_ascii_digit() || first == '-');
    match line.split_at_checked(2) {
        Some((tag @ ("#R" | "#r"), value)) if is_rule(tagged(value).0) => (tag, value),
        Some((tag @ ("#G" | "#P"), value))
            if starts_number(value) && !value.contains(char::is_alphabetic) =>
        {
            (tag, value)
        }
        _ => tagged(line),
    }
}
