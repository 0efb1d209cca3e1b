//! The choices that decide how an input is read.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use plansza_automata::{
    Budget, Problem, ReadError, Rule, RuleFolders, Symbol, Symbols, UnsettledSymbols,
};
use plansza_circuits::{LoadError, LoadOptions, is_circuit_rule};

/// How to read an input.
#[derive(Clone, Debug)]
pub struct Reading {
    /// The rule of a pattern that names none.
    pub rule: Rule,
    pub symbols: Option<Symbols>,
    /// The file to open in a zip archive.
    pub entry: Option<String>,
    pub rule_folders: RuleFolders,
    /// The input's own file, beside which a circuit finds those that it includes.
    pub file: Option<PathBuf>,
}

/// Why an input needs a choice before it can be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ambiguity {
    /// It is an archive of these patterns.
    Entries(Vec<String>),
    /// It is a picture that no convention covers. The legend is the likeliest one.
    Symbols(Legend),
    /// It is a picture with more symbols than the rule has states, so it may be a circuit. The text
    /// says where the first surplus one is.
    SurplusSymbol(String),
}

impl From<Rule> for Reading {
    fn from(rule: Rule) -> Self {
        Self {
            rule,
            symbols: None,
            entry: None,
            rule_folders: RuleFolders::default().and_usual(),
            file: None,
        }
    }
}

impl Reading {
    /// The same for the file at `path`, beside which its rule or its parts may lie.
    #[must_use]
    pub fn of_file(&self, path: &Path) -> Self {
        Self {
            rule_folders: self.rule_folders.clone().and_beside(path),
            file: Some(path.to_owned()),
            ..self.clone()
        }
    }

    pub(crate) fn options(&self, budget: &Budget) -> LoadOptions {
        let mut options = LoadOptions::from(budget.clone());
        options.assumed_rule = Some(self.rule);
        options.symbols = self.symbols.clone();
        options.entry = self.entry.clone();
        options.circuit.includes.file = self.file.clone();
        options.rule_folders = self.rule_folders.clone();
        options
    }

    /// The choice that might get past `error`.
    pub(crate) fn ambiguity(&self, error: &LoadError) -> Option<Ambiguity> {
        let LoadError::Read { cause, .. } = error else { return None };
        match cause {
            ReadError::SeveralPatterns(entries) => Some(Ambiguity::Entries(entries.clone())),
            ReadError::Symbols(unsettled) => Some(Ambiguity::Symbols(Legend::new(unsettled))),
            ReadError::At { problem: Problem::StraySymbol { .. }, .. }
            | ReadError::InArchive { problem: Problem::StraySymbol { .. }, .. }
                if !is_circuit_rule(&self.rule) =>
            {
                Some(Ambiguity::SurplusSymbol(cause.to_string()))
            }
            _ => None,
        }
    }
}

/// The state that each symbol of a picture is to stand for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Legend {
    unsettled: UnsettledSymbols,
    /// The symbol of each state. States that the picture lacks have one that it lacks too.
    order: Vec<Symbol>,
}

/// One line of a legend.
#[derive(Clone, Debug)]
pub struct LegendKey {
    pub symbol: Symbol,
    /// The symbol as a person would call it.
    pub name: String,
    /// How many cells have it.
    pub count: u64,
    /// `None` for a surplus colour, which goes with the nearest one that has a state.
    pub state: Option<u8>,
}

impl Legend {
    fn new(unsettled: &UnsettledSymbols) -> Self {
        Self { order: unsettled.guess.as_slice().to_vec(), unsettled: unsettled.clone() }
    }

    pub fn rule(&self) -> &Rule {
        &self.unsettled.rule
    }

    /// The states that a symbol can stand for.
    pub fn states(&self) -> RangeInclusive<u8> {
        0..=(self.order.len() - 1) as u8
    }

    /// A key for each symbol of the picture, the commonest first.
    pub fn keys(&self) -> Vec<LegendKey> {
        let keys = self.unsettled.seen.iter().map(|seen| LegendKey {
            symbol: seen.symbol,
            name: self.unsettled.name_of(seen.symbol),
            count: seen.count,
            state: self.states().find(|&state| self.order[usize::from(state)] == seen.symbol),
        });
        keys.collect()
    }

    /// Gives `symbol` one of the [`states`](Self::states). The symbol that had it gets the old state
    /// of this one.
    pub fn assign(&mut self, symbol: Symbol, state: u8) {
        match self.order.iter().position(|&known| known == symbol) {
            Some(old) => self.order.swap(old, state.into()),
            None => self.order[usize::from(state)] = symbol,
        }
    }

    pub fn symbols(&self) -> Symbols {
        Symbols::new(self.order.clone()).expect("they are as many as in the guess, and distinct")
    }
}
