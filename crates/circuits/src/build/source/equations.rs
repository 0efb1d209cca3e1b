//! The lines of a `Logic` block.
//!
//! ```text
//!     heading     Logic [ names -> names ]            a name may be a range, as in a[3:0]
//!     statement   name = value  |  next name = value  |  start name = 0 or 1  |  digit seven values
//!     value       the operators from loosest to tightest:  ? :   |   ^   &   !
//! ```

use std::ops::RangeInclusive;

use hashbrown::HashSet;

use super::names::Scope;
use super::{MOST_NETS, MOST_PORTS, NETS_LIMIT, PORTS_LIMIT};
use crate::build::design::{Cube, Design, Driver, Fault, Function, NetId, Spot};
use crate::document::text::NumberedText;
use crate::document::words::code;

const DEEPEST: usize = 100;
const MOST_DIGITS: usize = 16;

/// The operators of two values from the loosest on: their spellings, and the rows in which they give 1.
const OPERATORS: [(&[&str], &[&str]); 3] = [
    (&["|", "||", "or"], &["1-", "-1"]),
    (&["^", "xor"], &["10", "01"]),
    (&["&", "&&", "and"], &["11"]),
];
const NOT: [&str; 3] = ["!", "~", "not"];

/// What the blocks have said beside the drivers of nets.
#[derive(Default)]
pub struct Equations {
    /// Those that the headings name, if there is any heading.
    pub ports: Option<[Vec<NetId>; 2]>,
    /// In their order.
    pub assigned: Vec<NetId>,
    starts: Vec<(NetId, bool, Spot)>,
    /// The names, in lower case, that a heading gives a range.
    buses: HashSet<String>,
}

struct Token<'a> {
    text: &'a str,
    spot: Spot,
}

struct Parser<'a> {
    /// The next one is last.
    tokens: Vec<Token<'a>>,
    /// Of the one that was last taken.
    spot: Spot,
    depth: usize,
    design: &'a mut Design,
    scope: &'a mut Scope,
    equations: &'a mut Equations,
}

fn is_letter(letter: char) -> bool {
    letter.is_alphanumeric() || "_'.".contains(letter)
}

fn tokens_in(text: &NumberedText, line: usize) -> impl Iterator<Item = Token<'_>> {
    let whole = code(text.line(line));
    let mut start = 0;
    std::iter::from_fn(move || {
        start = whole.len() - whole[start..].trim_start().len();
        let rest = &whole[start..];
        let length = match rest.find(|letter| !is_letter(letter)).unwrap_or(rest.len()) {
            0 if ["->", "&&", "||"].iter().any(|pair| rest.starts_with(pair)) => 2,
            0 => rest.chars().next()?.len_utf8(),
            // An index belongs to its name.
            word if rest[word..].starts_with('[') => rest.find(']').map_or(word, |end| end + 1),
            word => word,
        };
        start += length;
        Some(Token { text: &rest[..length], spot: Spot { line, span: start - length..start } })
    })
}

impl Equations {
    pub fn read(
        &mut self,
        text: &NumberedText,
        lines: RangeInclusive<usize>,
        design: &mut Design,
        scope: &mut Scope,
    ) -> Result<(), Fault> {
        let mut tokens: Vec<Token<'_>> = lines.flat_map(|line| tokens_in(text, line)).collect();
        tokens.reverse();
        let mut parser =
            Parser { tokens, spot: Spot::default(), depth: 0, design, scope, equations: self };
        parser.heading()?;
        while !parser.tokens.is_empty() {
            parser.statement()?;
        }
        Ok(())
    }

    /// Gives the registers their first values, once all of them are known.
    pub fn set_starts(&self, design: &mut Design) -> Result<(), Fault> {
        for (net, value, spot) in &self.starts {
            let net = &mut design.nets[*net];
            match &mut net.driver {
                Some(Driver::Register { start, .. }) => *start = *value,
                _ => {
                    return Err(spot.fault(format!(
                        "`{0}` is no register: there is no `next {0} = ...`",
                        net.name
                    )));
                }
            }
        }
        Ok(())
    }
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Option<&'a str> {
        self.tokens.last().map(|token| token.text)
    }

    fn is_at_line_end(&self) -> bool {
        self.tokens.last().is_none_or(|token| token.spot.line != self.spot.line)
    }

    fn take(&mut self) -> Option<&'a str> {
        let token = self.tokens.pop()?;
        self.spot = token.spot;
        Some(token.text)
    }

    fn skip(&mut self, spellings: &[&str]) -> bool {
        let is_there = self
            .peek()
            .is_some_and(|next| spellings.iter().any(|one| one.eq_ignore_ascii_case(next)));
        is_there && self.take().is_some()
    }

    /// At the next token, or at the end of the line if it has none.
    fn expected(&self, what: &str) -> Fault {
        let end = Spot { span: self.spot.span.end..self.spot.span.end, ..self.spot };
        match self.tokens.last().filter(|_| !self.is_at_line_end()) {
            Some(Token { text: sign @ ("+" | "*" | "·"), spot }) => {
                spot.fault(format!("`{sign}` could mean arithmetic or logic; write `|` for or, `^` for xor and `&` for and"))
            }
            Some(token) => token.spot.fault(format!("expected {what}")),
            None => end.fault(format!("expected {what}")),
        }
    }

    fn name(&mut self) -> Result<&'a str, Fault> {
        let starts_a_name =
            |text: &&str| text.starts_with(|first: char| first.is_alphabetic() || first == '_');
        self.peek().filter(starts_a_name).ok_or_else(|| self.expected("a name"))?;
        let name = self.take().expect("it has been seen");
        match name.chars().count() > 90 {
            true => Err(self.spot.limit("90 characters for a name in equations")),
            false => Ok(name),
        }
    }

    fn net(&mut self) -> Result<NetId, Fault> {
        let name = self.name()?;
        if name.ends_with(']') && super::names::split_index(name).is_none() {
            return Err(self.spot.fault("expected one bit, as in `a[3]`"));
        } else if self.equations.buses.contains(&name.to_lowercase()) {
            let message =
                format!("`{name}` is a bus; equations take single bits, such as `{name}[0]`");
            return Err(self.spot.fault(message));
        }
        Ok(self.scope.net(self.design, name, &self.spot))
    }

    fn heading(&mut self) -> Result<(), Fault> {
        self.take();
        if self.design.heading.line == 0 {
            self.design.heading = self.spot.clone();
        }
        self.skip(&[":"]);
        if self.is_at_line_end() {
            return Ok(());
        }
        let inputs = self.ports()?;
        if !self.skip(&["->"]) {
            return Err(self.expected("`Logic: INPUT... -> OUTPUT...`"));
        }
        let outputs = self.ports()?;
        let [all_inputs, all_outputs] = self.equations.ports.get_or_insert_default();
        for (net, spot) in
            inputs.into_iter().filter(|(net, _)| !all_inputs.contains(net)).collect::<Vec<_>>()
        {
            self.design.drive(net, &spot, Driver::Input)?;
            all_inputs.push(net);
        }
        for (net, _) in outputs {
            if !all_outputs.contains(&net) {
                all_outputs.push(net);
            }
        }
        match all_inputs.len() + all_outputs.len() > MOST_PORTS {
            true => Err(self.spot.limit(PORTS_LIMIT)),
            false => Ok(()),
        }
    }

    /// The names on one side of a heading's arrow.
    fn ports(&mut self) -> Result<Vec<(NetId, Spot)>, Fault> {
        let mut ports = Vec::new();
        while !self.is_at_line_end() && self.peek() != Some("->") {
            let range = self.peek().and_then(|name| {
                let (stem, range) = name.strip_suffix(']')?.split_once('[')?;
                let (one, other) = range.split_once(':')?;
                Some((stem, one.trim().parse::<u32>().ok()?, other.trim().parse::<u32>().ok()?))
            });
            match range {
                Some((stem, one, other)) => {
                    self.name()?;
                    self.equations.buses.insert(stem.to_lowercase());
                    for index in (one.min(other)..=one.max(other)).rev().take(MOST_PORTS + 1) {
                        let net =
                            self.scope.net(self.design, &format!("{stem}[{index}]"), &self.spot);
                        ports.push((net, self.spot.clone()));
                    }
                }
                None => ports.push((self.net()?, self.spot.clone())),
            }
            if ports.len() > MOST_PORTS {
                return Err(self.spot.limit(PORTS_LIMIT));
            }
            self.skip(&[","]);
        }
        Ok(ports)
    }

    fn statement(&mut self) -> Result<(), Fault> {
        // An error in its first word is to mark that word, though it is on a new line.
        self.spot.line = self.tokens.last().map_or(self.spot.line, |token| token.spot.line);
        let has_keyword = self.tokens.iter().rev().nth(1).is_some_and(|second| second.text != "=");
        if has_keyword && self.skip(&["digit"]) {
            self.digit()?;
        } else {
            let is_next = has_keyword && self.skip(&["next"]);
            let is_start = has_keyword && !is_next && self.skip(&["start", "init"]);
            let net = self.net()?;
            let spot = self.spot.clone();
            if !self.skip(&["="]) {
                return Err(self.expected("`=`, as in `y = a & b` or `next q = d`"));
            }
            if is_start {
                let value = self.peek() == Some("1");
                if !self.skip(&["0", "1"]) {
                    return Err(self.expected("0 or 1"));
                }
                self.equations.starts.push((net, value, spot));
            } else {
                let value = self.value()?;
                let same = Function {
                    inputs: vec![value],
                    ones: vec![Cube::default().with(0, true)],
                    zeros: None,
                };
                let driver = if is_next {
                    Driver::Register { next: value, start: false }
                } else {
                    Driver::Function(same)
                };
                self.design.drive(net, &spot, driver)?;
                self.equations.assigned.push(net);
            }
        }
        match self.skip(&[";"]) || self.is_at_line_end() {
            true => Ok(()),
            false => Err(self.expected("`&`, `|`, `^`, `?` or the end of the line")),
        }
    }

    fn digit(&mut self) -> Result<(), Fault> {
        if self.design.digits.len() == MOST_DIGITS {
            return Err(self.spot.limit("16 digits"));
        }
        self.skip(&[":"]);
        let mut segments = [0; 7];
        for (index, segment) in segments.iter_mut().enumerate() {
            if index > 0 && !self.skip(&[","]) && self.is_at_line_end() {
                return Err(self.expected("seven segments, from `a` to `g`"));
            }
            *segment = self.value()?;
        }
        self.design.digits.push(segments);
        Ok(())
    }

    fn value(&mut self) -> Result<NetId, Fault> {
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err(self.spot.limit("100 brackets within brackets"));
        }
        let mut value = self.chain(0)?;
        if self.skip(&["?"]) {
            let if_so = self.value()?;
            if !self.skip(&[":"]) {
                return Err(self.expected("`:`, as in `s ? b : a`"));
            }
            let otherwise = self.value()?;
            value =
                self.design.add_function(&[value, if_so, otherwise], &["11-", "0-1"], &self.spot);
        }
        self.depth -= 1;
        Ok(value)
    }

    /// Values with the operator of a `level` between them.
    fn chain(&mut self, level: usize) -> Result<NetId, Fault> {
        let Some((spellings, rows)) = OPERATORS.get(level) else { return self.operand() };
        let mut value = self.chain(level + 1)?;
        while self.skip(spellings) {
            let other = self.chain(level + 1)?;
            value = self.design.add_function(&[value, other], rows, &self.spot);
        }
        Ok(value)
    }

    fn operand(&mut self) -> Result<NetId, Fault> {
        if self.design.nets.len() > MOST_NETS {
            return Err(self.spot.limit(NETS_LIMIT));
        }
        let mut is_inverted = false;
        while self.skip(&NOT) {
            is_inverted ^= true;
        }
        let value = if self.skip(&["("]) {
            let value = self.value()?;
            if !self.skip(&[")"]) {
                return Err(self.expected("`)`"));
            }
            value
        } else if self.skip(&["0"]) {
            self.design.add_function(&[], &[], &self.spot)
        } else if self.skip(&["1"]) {
            self.design.add_function(&[], &[""], &self.spot)
        } else if self.peek().is_some_and(|next| {
            next.starts_with(|first: char| first.is_alphabetic() || first == '_')
        }) {
            self.net()?
        } else {
            return Err(self.expected("a name, 0, 1, `!` or `(`"));
        };
        Ok(if is_inverted { self.design.add_function(&[value], &["0"], &self.spot) } else { value })
    }
}
