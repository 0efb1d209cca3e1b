//! The words that start a line, and what should follow each.

use plansza_automata::wireworld::{CONDUCTOR, EMPTY, HEAD, TAIL};

use super::{Role, TestKind};

#[derive(Clone, Copy, PartialEq)]
pub enum Keyword {
    Version,
    Board,
    Wireworld,
    Neighbourhood,
    Generation,
    Period,
    Cell(u8),
    Wire,
    Terminal(Role),
    Bus,
    Part,
    Test(TestKind),
    End,
}

const CELL: &str = ": X, Y";
const TERMINAL: &str = ": X, Y, NAME";
const TEST: &str = ": INPUT... -> PROBE...";
pub const PART: &str =
    ": X, Y[, Normal|Reversed|right|down|left|up][, mirrored][, phase N][, as NAME]";
pub const SIZED_PART: &str =
    ": X, Y[, TICKS][, right|down|left|up][, mirrored][, phase N][, as NAME]";

/// Each keyword's spellings, its own first, and the form of the rest of its line.
pub const KEYWORDS: [(Keyword, &[&str], &str); 18] = [
    (Keyword::Version, &["plansza"], " circuit 1"),
    (Keyword::Board, &["Board", "Size"], ": WIDTH, HEIGHT[, wrapped][, from X, Y]"),
    (Keyword::Wireworld, &["Wireworld"], " normal|wrapped"),
    (Keyword::Neighbourhood, &["Neighbourhood", "Neighborhood"], ": moore|von-neumann"),
    (Keyword::Generation, &["Generation"], ": N"),
    (Keyword::Period, &["Period"], ": N"),
    (Keyword::Cell(CONDUCTOR), &["Conductor", "WireCell", "Cable", "Copper"], CELL),
    (Keyword::Cell(HEAD), &["ElectronHead", "Head"], CELL),
    (Keyword::Cell(TAIL), &["ElectronTail", "Tail"], CELL),
    (Keyword::Cell(EMPTY), &["Empty", "Blank", "Insulator"], CELL),
    (Keyword::Wire, &["Wire", "WireLine"], ": X1, Y1, X2, Y2, ..."),
    (Keyword::Terminal(Role::Input), &["Input"], TERMINAL),
    (Keyword::Terminal(Role::Probe), &["Probe", "Output"], TERMINAL),
    (Keyword::Bus, &["Bus"], ": NAME, HIGHEST BIT, ..., LOWEST BIT"),
    (Keyword::Part, &["Part"], ": NAME"),
    (Keyword::Test(TestKind::Table), &["Table"], TEST),
    (Keyword::Test(TestKind::Sequence), &["Sequence"], TEST),
    (Keyword::End, &["End"], ""),
];
