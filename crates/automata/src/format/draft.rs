//! A pattern while it is being read: what all the readers have in common.

use std::mem::discriminant;

use num_bigint::BigUint;
use plansza_host::{QuantityError, parse_count};

use super::lines::{Lines, after, tagged};
use super::sheet::{Sheet, check_memory};
use super::{Format, Loaded, Problem, ReadError, ReadOptions, ReadWarning};
use crate::{Pattern, Point, Rule, Topology};

/// Files place cells no further than this from their origin.
pub const FURTHEST: u64 = 1 << 60;

/// Several times the longest rule that we can run.
pub const LONGEST_RULE: usize = 1000;
/// More would be no one's description, and only take memory.
const MOST_COMMENT_BYTES: usize = 4 << 20;

pub struct Draft<'a> {
    options: &'a ReadOptions,
    pub memory: u64,
    /// As the file has it, on the plane.
    rule: Rule,
    pub topology: Topology,
    /// LifeHistory marks cells with extra states, of which the odd ones are alive.
    history: bool,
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
            history: false,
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
            return Err(Problem::Limit("1,000 characters for a rule"));
        }
        let (name, board) = text.trim().split_once(':').unwrap_or((text.trim(), "P0"));
        self.history = name.trim().eq_ignore_ascii_case("LifeHistory");
        match name.parse() {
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

    /// Whether cells are only dead or alive in the file.
    pub fn is_binary(&self) -> bool {
        self.rule().states() == 2 && !self.history
    }

    /// What a state in the file is in the pattern.
    pub fn state(&self, state: u32) -> Result<u8, Problem> {
        const HISTORY_STATES: u16 = 7;
        let states = if self.history { HISTORY_STATES } else { self.rule().states() };
        match u8::try_from(state) {
            Ok(state) if u16::from(state) < states => {
                Ok(if self.history { state % 2 } else { state })
            }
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

    /// Takes a line that starts with `#` and has no other meaning in its format.
    pub fn hash_comment(&mut self, line: &str) {
        let (tag, text) = tagged(&line[1..]);
        match tag {
            "N" | "n" if self.pattern.name.is_none() => self.pattern.name = Some(text.to_owned()),
            "O" | "o" if self.pattern.author.is_none() => {
                self.pattern.author = Some(text.to_owned())
            }
            "C" | "c" | "D" | "d" | "N" | "n" | "O" | "o" => self.comment(&line[2..]),
            _ => self.comment(&line[1..]),
        }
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
        Ok(Loaded { pattern: self.pattern, format, warnings: self.warnings, source: None })
    }
}

/// Two coordinates, separated by blanks or a comma.
pub fn coordinates(source: &Lines<'_>, text: &str) -> Result<Point, ReadError> {
    let mut words = text
        .split(|letter: char| letter.is_whitespace() || letter == ',')
        .filter(|word| !word.is_empty());
    let number = |word: &str| match word.parse::<i128>() {
        Ok(number) if number.unsigned_abs() < FURTHEST.into() => Ok(number as i64),
        Ok(_) => Err(source.error(word, Problem::Limit("2^60 for a coordinate"))),
        Err(_) => Err(source.expected(word, "a whole number")),
    };
    match [words.next(), words.next(), words.next()] {
        [Some(x), Some(y), None] => Ok(Point::new(number(x)?, number(y)?)),
        _ => Err(source.expected(text, "two coordinates, such as `-3 12`")),
    }
}
