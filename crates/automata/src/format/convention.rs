//! What symbols mean by custom, where all who use them agree.

use super::symbols::Symbol;
use crate::Rule;
use crate::wireworld::{CONDUCTOR, HEAD, TAIL};

/// What people type for a cell that is dead or empty.
pub const DEAD: &str = " .-_0,·□○░◻☐";
/// What they type for a live one.
pub const ALIVE: &str = "Oo*Xx#1@+█■●▓◼";
/// Plaintext files may mix these, to mark some of their live cells.
pub const PLAINTEXT_ALIVE: &str = "Oo*Xx";
/// The symbols of conductors that are no other program's symbol for empty space.
pub const CONDUCTORS: &str = "#CcWw";

/// The symbols that may stand for each state of Wireworld: empty, head, tail and conductor.
pub type WireworldConvention = [&'static str; 4];

/// Digits are not among these, because programs number the states in every order.
pub const WIREWORLD_PICTURES: &[WireworldConvention] = &[
    // Rezmason's wireworld-player.
    [" ._-", "@", "~", "#"],
    // Our own, and those who use the initials of the states.
    [" ._-0Ee", "Hh", "Tt", CONDUCTORS],
    // Rosetta Code.
    [" _", "Hh", "Tt", "."],
    // The letters of RLE.
    [" .", "A", "B", "C"],
];

/// The state of each of `symbols` under `rule`, if a convention covers them all.
pub fn states_of(symbols: &[Symbol], rule: &Rule) -> Option<Vec<u8>> {
    if rule.is_wireworld() {
        return wireworld_states(symbols, WIREWORLD_PICTURES);
    }
    dead_or_alive(symbols).or_else(|| numbered_states(symbols, rule))
}

/// Whether `symbols` are those of a plaintext file.
pub fn is_plaintext(symbols: &[Symbol]) -> bool {
    symbols.iter().all(|symbol| symbol.is_among(".") || symbol.is_among(PLAINTEXT_ALIVE))
}

pub fn dead_or_alive(symbols: &[Symbol]) -> Option<Vec<u8>> {
    let (dead, alive): (Vec<Symbol>, Vec<Symbol>) =
        symbols.iter().partition(|symbol| symbol.is_among(DEAD));
    let states = symbols.iter().map(|symbol| u8::from(!dead.contains(symbol))).collect();
    let is_settled = match (&dead[..], &alive[..]) {
        // Beside a known symbol for the dead, any other is alive.
        ([_], [] | [_]) => true,
        ([_], _) => is_plaintext(symbols),
        ([], []) => true,
        ([], [only]) => only.is_among(ALIVE),
        // The two letters of RLE.
        ([], [_, _]) if symbols.iter().all(|symbol| symbol.is_among("bo")) => {
            return Some(symbols.iter().map(|symbol| symbol.is_among("o").into()).collect());
        }
        _ => false,
    };
    is_settled.then_some(states)
}

/// The states of a Generations rule as numbers, as the letters of RLE, or as we print them.
fn numbered_states(symbols: &[Symbol], rule: &Rule) -> Option<Vec<u8>> {
    let spelled = |spelling: &dyn Fn(Symbol) -> Option<i64>| -> Option<Vec<u8>> {
        let is_state = |state: &i64| (0..rule.states().into()).contains(state);
        symbols.iter().map(|&symbol| Some(spelling(symbol).filter(is_state)? as u8)).collect()
    };
    let place_in = |symbol: Symbol, order: &str| {
        let place = order.chars().position(|known| Symbol::Character(known) == symbol);
        place.map(|place| place as i64)
    };
    spelled(&Symbol::number)
        .or_else(|| spelled(&|symbol| place_in(symbol, ".ABCDEFGHIJKLMNOPQRSTUVWX")))
        .or_else(|| spelled(&|symbol| place_in(symbol, rule.readable_symbols())))
}

/// The states under the first of `conventions` that makes a circuit of `symbols`.
pub fn wireworld_states(
    symbols: &[Symbol],
    conventions: &[WireworldConvention],
) -> Option<Vec<u8>> {
    let under = |convention: &WireworldConvention| -> Option<Vec<u8>> {
        let state_of = |symbol: &Symbol| convention.iter().position(|some| symbol.is_among(some));
        let states: Vec<u8> =
            symbols.iter().map(|symbol| Some(state_of(symbol)? as u8)).collect::<Option<_>>()?;
        let is_shared = (0..states.len()).any(|index| states[..index].contains(&states[index]));
        (!is_shared).then_some(states)
    };
    let readings = || conventions.iter().filter_map(under);

    // Electrons run on conductors, so a reading that has some is the better one.
    let is_complete =
        |states: &Vec<u8>| has_electron(states) || states.iter().all(|&state| state == 0);
    let is_blank = |states: &Vec<u8>| states[..] == [0];
    readings()
        .find(is_blank)
        .or_else(|| readings().find(|states| states.contains(&CONDUCTOR)))
        .or_else(|| readings().find(is_complete))
}

/// Whether there is both a head and a tail.
pub fn has_electron(states: &[u8]) -> bool {
    states.contains(&HEAD) && states.contains(&TAIL)
}
