//! The characters and numbers that stand for states in pictures and grids.

use std::cmp::Reverse;
use std::fmt;
use std::str::FromStr;

use plansza_host::{grouped, printable};

use super::colours::NAMED_COLOURS;
use crate::Rule;

/// What stands for one cell in a picture or a grid. In an image it is the letter of a colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Symbol {
    /// A character, which may be a digit.
    Character(char),
    /// A number that is not a single digit, such as 255 or -1.
    Number(i64),
}

impl Symbol {
    pub(super) const BLANK: Self = Self::Character(' ');

    pub(super) fn of_character(character: char) -> Self {
        if character.is_whitespace() { Self::BLANK } else { Self::Character(character) }
    }

    pub(super) fn of_number(number: i64) -> Self {
        let digit = u32::try_from(number).ok().and_then(|digit| char::from_digit(digit, 10));
        digit.map_or(Self::Number(number), Self::Character)
    }

    /// The symbol that a field of a grid spells: one character, a whole number, or a truth value.
    pub(super) fn of_field(field: &str) -> Option<Self> {
        let mut characters = field.chars();
        if let (Some(only), None) = (characters.next(), characters.next()) {
            return Some(Self::of_character(only));
        }
        let is_truth_value = |word: &&str| word.eq_ignore_ascii_case(field);
        let truth = ["false", "true", "dead", "alive"].iter().position(is_truth_value);
        let truth = truth.map(|index| index % 2);
        truth.map(|truth| truth as i64).or_else(|| whole_number(field)).map(Self::of_number)
    }

    pub(super) fn number(self) -> Option<i64> {
        match self {
            Self::Character(character) => character.to_digit(10).map(i64::from),
            Self::Number(number) => Some(number),
        }
    }

    pub(super) fn is_among(self, characters: &str) -> bool {
        matches!(self, Self::Character(character) if characters.contains(character))
    }

    /// How a message names it.
    pub(super) fn quoted(self) -> String {
        match self {
            Self::BLANK => "a blank".to_owned(),
            _ => format!("`{}`", printable(&self.to_string())),
        }
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Character(character) => character.fmt(f),
            Self::Number(number) => number.fmt(f),
        }
    }
}

/// A whole number, however a program prints it: `3`, `3.`, `3,0` or `3.000e+00`.
pub fn whole_number(text: &str) -> Option<i64> {
    /// Beyond this, a float does not tell neighbouring numbers apart.
    const EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
    text.parse().ok().or_else(|| {
        let float: f64 = text.parse().or_else(|_| text.replace(',', ".").parse()).ok()?;
        (float.fract() == 0.0 && float.abs() < EXACT).then_some(float as i64)
    })
}

/// Whether a character takes no room, like the one that asks for an emoji's coloured form.
pub fn is_invisible(character: char) -> bool {
    matches!(character, '\u{200b}'..='\u{200d}' | '\u{fe0e}' | '\u{fe0f}' | '\u{feff}')
}

/// The symbols of a picture or a grid, in the order of the states that they stand for.
///
/// As text it is the characters themselves, or numbers between commas.
///
/// ```
/// use plansza_automata::{ReadOptions, read};
///
/// let mut options = ReadOptions::default();
/// options.symbols = Some("OX".parse()?);
/// let blinker = read("OOOOO\nOXXXO\nOOOOO".as_bytes(), &options)?.pattern;
/// assert_eq!(blinker.cells().population(), 3u32.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbols(Vec<Symbol>);

/// Why some symbols cannot stand for states.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SymbolsError {
    /// There are fewer than two, or more than any rule has states.
    #[error("expected from 2 to 256 symbols in the order of the states, such as `.O` or `0231`")]
    Count,
    /// One is given twice.
    #[error("{} cannot stand for two states", .0.quoted())]
    Repeated(Symbol),
}

impl Symbols {
    /// The symbols of state 0, state 1 and so on.
    ///
    /// # Errors
    /// If there are fewer than two or more than 256, or one is repeated.
    pub fn new(symbols: Vec<Symbol>) -> Result<Self, SymbolsError> {
        if !(2..=256).contains(&symbols.len()) {
            return Err(SymbolsError::Count);
        }
        match (0..symbols.len()).find(|&index| symbols[..index].contains(&symbols[index])) {
            Some(index) => Err(SymbolsError::Repeated(symbols[index])),
            None => Ok(Self(symbols)),
        }
    }

    /// The symbol of each state, from 0 up.
    pub fn as_slice(&self) -> &[Symbol] {
        &self.0
    }

    pub(super) fn has(&self, character: char) -> bool {
        self.0.contains(&Symbol::of_character(character))
    }
}

impl FromStr for Symbols {
    type Err = SymbolsError;

    fn from_str(text: &str) -> Result<Self, SymbolsError> {
        let text = text.replace(is_invisible, "");
        let listed: Option<Vec<Symbol>> = text.split(',').map(Symbol::of_field).collect();
        match listed {
            Some(listed) if listed.len() > 1 => Self::new(listed),
            _ => Self::new(text.chars().map(Symbol::of_character).collect()),
        }
    }
}

impl fmt::Display for Symbols {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let has_numbers = self.0.iter().any(|symbol| matches!(symbol, Symbol::Number(_)));
        let words: Vec<String> = self.0.iter().map(Symbol::to_string).collect();
        f.write_str(&words.join(if has_numbers { "," } else { "" }))
    }
}

/// A symbol, and how many cells have it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SeenSymbol {
    /// The symbol.
    pub symbol: Symbol,
    /// The cells. Of a long file, only the first megabytes are counted.
    pub count: u64,
}

/// The symbols that have been seen, in the order of their first appearance.
#[derive(Clone, Default)]
pub struct Tally(Vec<SeenSymbol>);

impl Tally {
    /// More than any rule has states. Further ones are not noted, which keeps junk quick to refuse.
    const MOST: usize = 260;

    pub fn add(&mut self, symbol: Symbol, count: u64) {
        if let Some(seen) = self.0.iter_mut().find(|seen| seen.symbol == symbol) {
            seen.count += count;
        } else if self.0.len() < Self::MOST {
            self.0.push(SeenSymbol { symbol, count });
        }
    }

    pub fn remove(&mut self, symbol: Symbol) {
        self.0.retain(|seen| seen.symbol != symbol);
    }

    pub fn symbols(&self) -> Vec<Symbol> {
        self.0.iter().map(|seen| seen.symbol).collect()
    }

    pub fn commonest_first(&self) -> Vec<SeenSymbol> {
        let mut seen = self.0.clone();
        seen.sort_by_key(|seen| Reverse(seen.count));
        seen
    }
}

impl FromIterator<Symbol> for Tally {
    fn from_iter<I: IntoIterator<Item = Symbol>>(symbols: I) -> Self {
        let mut tally = Self::default();
        symbols.into_iter().for_each(|symbol| tally.add(symbol, 1));
        tally
    }
}

/// A picture or a grid whose symbols no convention settles. It can be read with
/// [`ReadOptions::symbols`](crate::ReadOptions::symbols).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnsettledSymbols {
    /// What it is made of, the commonest first.
    pub seen: Vec<SeenSymbol>,
    /// The likeliest order.
    pub guess: Symbols,
    /// The rule whose states they are to stand for.
    pub rule: Rule,
    /// Whether they are the letters of an image's colours.
    pub are_colours: bool,
}

impl UnsettledSymbols {
    /// What a person would call one of the symbols: itself, `blank`, or the name of its colour.
    pub fn name_of(&self, symbol: Symbol) -> String {
        match self.colour_of(symbol) {
            Some(colour) => colour.to_owned(),
            None if symbol == Symbol::BLANK => "blank".to_owned(),
            None => printable(&symbol.to_string()),
        }
    }

    fn colour_of(&self, symbol: Symbol) -> Option<&'static str> {
        let named = NAMED_COLOURS.iter().find(|named| symbol == Symbol::Character(named.letter));
        named.filter(|_| self.are_colours).map(|named| named.name)
    }
}

impl fmt::Display for UnsettledSymbols {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counted = |seen: &SeenSymbol| {
            let cells = if seen.count == 1 { "cell" } else { "cells" };
            let name = self.colour_of(seen.symbol).map(|colour| format!(" for {colour}"));
            format!(
                "{}{} ({} {cells})",
                seen.symbol.quoted(),
                name.unwrap_or_default(),
                grouped(seen.count)
            )
        };
        let kind = if self.are_colours { "the colours" } else { "the symbols" };
        let seen = in_words(self.seen.iter().map(counted).collect());
        let order = self.rule.order_of_states();
        write!(f, "it has {kind} {seen}, and no convention says what each means; ")?;
        write!(f, "they must be listed in the order {order}")
    }
}

/// `a, b and c`.
pub fn in_words(mut items: Vec<String>) -> String {
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn symbols_read_back_as_they_print() {
        for (typed, printed, count) in [
            ("OX", "OX", 2),
            (" Ht.", " Ht.", 4),
            ("0,2,3,1", "0231", 4),
            ("-1,255", "-1,255", 2),
            (",O", ",O", 2),
            (".,Ht", ".,Ht", 4),
            ("⬜\u{fe0f}⬛\u{fe0f}", "⬜⬛", 2),
        ] {
            let symbols: Symbols = typed.parse().unwrap();
            assert_eq!((symbols.to_string().as_str(), symbols.as_slice().len()), (printed, count));
            assert_eq!(printed.parse(), Ok(symbols));
        }
        assert_eq!("O".parse::<Symbols>(), Err(SymbolsError::Count));
        assert_eq!("OXO".parse::<Symbols>(), Err(SymbolsError::Repeated(Symbol::Character('O'))));
    }
}
