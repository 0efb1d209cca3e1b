//! The words that start a line, and what should follow each.

use plansza_automata::wireworld::{CONDUCTOR, EMPTY, HEAD, TAIL};

use super::model::TestKind;
use crate::TerminalKind;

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
    Terminal(TerminalKind),
    Bus,
    Part,
    Include,
    Logic,
    Test(TestKind),
    End,
}

impl Keyword {
    /// Version 1 did not have these, so a part of the user's may have such a name, and then hides it.
    pub fn can_be_hidden(self) -> bool {
        matches!(self, Self::Include | Self::Logic)
    }
}

pub const LINK: &str = ": PART.PORT, PART.PORT";
const CELL: &str = ": X, Y";
const TEST: &str = ": INPUT... -> PROBE...";
pub const PART: &str =
    ": X, Y[, Normal|Reversed|right|down|left|up][, mirrored][, phase N|auto][, as NAME]";
pub const SIZED_PART: &str =
    ": X, Y[, TICKS][, right|down|left|up][, mirrored][, phase N|auto][, as NAME]";

/// How one kind of statement is written.
pub struct Syntax {
    pub keyword: Keyword,
    /// Its own comes first.
    pub spellings: &'static [&'static str],
    /// The rest of its line.
    pub form: &'static str,
}

const fn syntax(
    keyword: Keyword,
    spellings: &'static [&'static str],
    form: &'static str,
) -> Syntax {
    Syntax { keyword, spellings, form }
}

pub const KEYWORDS: &[Syntax] = &[
    syntax(Keyword::Version, &["plansza"], " circuit 1"),
    syntax(Keyword::Board, &["Board", "Size"], ": WIDTH, HEIGHT[, wrapped][, from X, Y]"),
    syntax(Keyword::Wireworld, &["Wireworld"], " normal|wrapped"),
    syntax(Keyword::Neighbourhood, &["Neighbourhood", "Neighborhood"], ": moore|von-neumann"),
    syntax(Keyword::Generation, &["Generation"], ": N"),
    syntax(Keyword::Period, &["Period"], ": N"),
    syntax(Keyword::Cell(CONDUCTOR), &["Conductor", "WireCell", "Cable", "Copper"], CELL),
    syntax(Keyword::Cell(HEAD), &["ElectronHead", "Head"], CELL),
    syntax(Keyword::Cell(TAIL), &["ElectronTail", "Tail"], CELL),
    syntax(Keyword::Cell(EMPTY), &["Empty", "Blank", "Insulator"], CELL),
    syntax(Keyword::Wire, &["Wire", "WireLine"], ": X1, Y1, X2, Y2, ..."),
    syntax(Keyword::Terminal(TerminalKind::Input), &["Input"], ": X, Y, NAME"),
    syntax(Keyword::Terminal(TerminalKind::Probe), &["Probe", "Output"], ": X, Y, NAME[, at N]"),
    syntax(Keyword::Bus, &["Bus"], ": NAME, HIGHEST BIT, ..., LOWEST BIT"),
    syntax(Keyword::Part, &["Part"], ": NAME"),
    syntax(Keyword::Test(TestKind::Table), &["Table"], TEST),
    syntax(Keyword::Test(TestKind::Sequence), &["Sequence"], TEST),
    syntax(Keyword::Include, &["Include"], ": FILE"),
    syntax(Keyword::Logic, &["Logic"], "[: INPUT... -> OUTPUT...]"),
    syntax(Keyword::End, &["End"], ""),
];
