//! Which state each symbol of one picture stands for: by the user's word, or else by convention.

use super::convention::{self, DEAD, WIREWORLD_PICTURES, has_electron, wireworld_states};
use super::draft::Draft;
use super::symbols::{Symbol, Symbols, Tally, UnsettledSymbols};
use super::{Problem, ReadError};
use crate::Rule;

pub struct Legend {
    symbols: Vec<Symbol>,
    /// The state of each of `symbols`.
    states: Vec<u8>,
    /// The rule whose conventions may admit further symbols. `None` if the list is closed.
    open_under: Option<Rule>,
}

impl Legend {
    /// A closed list, in the order of the states.
    pub fn listed(symbols: impl IntoIterator<Item = Symbol>) -> Self {
        let symbols: Vec<Symbol> = symbols.into_iter().collect();
        let states = (0..=u8::MAX).take(symbols.len()).collect();
        Self { symbols, states, open_under: None }
    }

    /// The meaning of what has been seen: as the user has listed it, or else by convention.
    pub fn of(seen: &Tally, draft: &mut Draft<'_>) -> Result<Self, ReadError> {
        let settled = Self::given(draft)?.or_else(|| Self::conventional(seen, draft));
        settled.map_or_else(|| Self::unconventional(seen, draft), Ok)
    }

    /// Those that the user has listed, if any.
    pub fn given(draft: &Draft<'_>) -> Result<Option<Self>, ReadError> {
        let Some(given) = &draft.options.symbols else { return Ok(None) };
        let listed = given.as_slice().len();
        let states = draft.rule().states();
        if listed > states.into() {
            return Err(ReadError::TooManySymbols { listed, states });
        }
        Ok(Some(Self::listed(given.as_slice().iter().copied())))
    }

    /// The conventional meaning of what has been seen. The symbols of a whole electron say that
    /// the rule is Wireworld, as a header would.
    pub fn conventional(seen: &Tally, draft: &mut Draft<'_>) -> Option<Self> {
        let symbols = seen.symbols();
        let mut states = convention::states_of(&symbols, &draft.rule());
        if states.is_none() {
            let electrons = wireworld_states(&symbols, WIREWORLD_PICTURES);
            states = electrons.filter(|states| has_electron(states) && draft.assume_wireworld());
        }
        Some(Self { symbols, states: states?, open_under: Some(draft.rule()) })
    }

    /// As in plaintext, whatever the rule: `.` is state 0, and the others are state 1.
    pub fn plaintext(seen: &Tally) -> Self {
        let symbols = seen.symbols();
        let states = symbols.iter().map(|symbol| u8::from(!symbol.is_among("."))).collect();
        Self { symbols, states, open_under: Some(Rule::life()) }
    }

    /// What is left when no convention covers what has been seen.
    ///
    /// # Errors
    /// If the symbols are few enough to be states, the user has to list them. If they are too many,
    /// the legend has only the commonest, so that reading stops at the place of a stray one.
    pub fn unconventional(seen: &Tally, draft: &Draft<'_>) -> Result<Self, ReadError> {
        let rule = draft.rule();
        let states = usize::from(rule.states());
        let mut symbols: Vec<Symbol> =
            seen.commonest_first().iter().map(|seen| seen.symbol).collect();
        if symbols.len() <= states {
            let are_numbers = symbols.iter().all(|symbol| symbol.number().is_some());
            let spares = if are_numbers { "01234" } else { " Ht#?" };
            return Err(ReadError::Symbols(Box::new(unsettled(seen, rule, spares))));
        }

        // Symbols that are known to be cells are kept before all others.
        symbols.sort_by_key(|&symbol| !convention::is_plaintext(&[symbol]));
        symbols.truncate(states);
        Ok(match convention::states_of(&symbols, &rule) {
            Some(states) => Self { symbols, states, open_under: Some(rule) },
            None => Self::listed(symbols),
        })
    }

    pub fn has(&self, symbol: Symbol) -> bool {
        self.symbols.contains(&symbol)
    }

    pub fn symbols(&self) -> &[Symbol] {
        &self.symbols
    }

    /// The symbol of state 0, if there is one.
    pub fn dead(&self) -> Option<Symbol> {
        Some(self.symbols[self.states.iter().position(|&state| state == 0)?])
    }

    /// Makes `symbol` one more way of writing `state`.
    pub fn add(&mut self, symbol: Symbol, state: u8) {
        self.symbols.push(symbol);
        self.states.push(state);
    }

    #[inline]
    pub fn state(&mut self, symbol: Symbol) -> Result<u8, Problem> {
        match self.symbols.iter().position(|&known| known == symbol) {
            Some(index) => Ok(self.states[index]),
            None => self.admit(symbol),
        }
    }

    /// The state of each ASCII character that is a symbol so far.
    pub fn ascii_states(&self) -> [Option<u8>; 256] {
        let mut table = [None; 256];
        for (&symbol, &state) in self.symbols.iter().zip(&self.states).rev() {
            if let Symbol::Character(character @ '\0'..='\x7f') = symbol {
                table[character as usize] = Some(state);
            }
        }
        table
    }

    /// The state that a field of a grid spells. An empty one is state 0.
    #[inline]
    pub fn state_of_field(&mut self, field: &str) -> Result<u8, Problem> {
        match Symbol::of_field(field) {
            Some(symbol) => self.state(symbol),
            None if field.is_empty() => Ok(0),
            None => Err(Problem::Expected("a whole number, or one character, for each cell")),
        }
    }

    /// Takes in a symbol that first appears far down a file, if the others keep their meaning.
    #[cold]
    fn admit(&mut self, symbol: Symbol) -> Result<u8, Problem> {
        let symbols = [&self.symbols[..], &[symbol]].concat();
        let states = self.open_under.and_then(|rule| convention::states_of(&symbols, &rule));
        let Some(states) = states.filter(|states| states.starts_with(&self.states)) else {
            return Err(Problem::StraySymbol { found: symbol, known: self.symbols[..].into() });
        };
        self.symbols = symbols;
        self.states = states;
        Ok(self.states[self.states.len() - 1])
    }
}

/// What to tell the user of symbols that they have to list, with a guess at their order. The
/// `spares` stand for the states that the picture lacks.
pub fn unsettled(seen: &Tally, rule: Rule, spares: &str) -> UnsettledSymbols {
    let seen = seen.commonest_first();
    let mut order: Vec<Symbol> = seen.iter().map(|seen| seen.symbol).collect();

    order.truncate(rule.states().into());

    // States that the picture lacks still need a symbol, to keep the others in their places.
    let needed = if rule.is_wireworld() { rule.states().into() } else { 2 };
    for spare in spares.chars().map(Symbol::Character) {
        let is_second_background =
            spare.is_among(DEAD) && order.iter().any(|symbol| symbol.is_among(DEAD));
        if order.len() < needed && !order.contains(&spare) && !is_second_background {
            order.push(spare);
        }
    }

    // The background is what usually is, or else the commonest.
    let usual = |symbol: &Symbol| {
        let is_negative = symbol.number().is_some_and(|number| number < 0);
        let mut usual = DEAD.chars().chain("FfDd⬜".chars().filter(|_| !rule.is_wireworld()));
        usual.position(|dead| *symbol == Symbol::Character(dead)).or(is_negative.then_some(0))
    };
    order.sort_by_key(|symbol| usual(symbol).unwrap_or(usize::MAX));

    // Of a circuit's cells, most are conductors.
    if rule.is_wireworld() {
        order[1..].rotate_left(1);
        order[1..3].sort();
    }
    let guess = Symbols::new(order).expect("they are distinct, and at least two");
    UnsettledSymbols { seen, guess, rule, are_colours: false }
}
