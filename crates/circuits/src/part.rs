//! The built-in parts and their data sheets.

use std::fmt;

use plansza_automata::Cell;

use crate::Placement;
use crate::shapes::Shape;

/// The generations between two bits of a signal. Every part works at this period.
pub const PERIOD: u32 = 6;

/// A built-in part.
///
/// Facing right, a part has its inputs in its first column and its outputs in its last, on rows
/// that are multiples of 3. A signal crosses it at a column a generation, just as it would a plain
/// wire, so signals that start in one column stay in step. Only [`Delay`](Self::Delay) and
/// [`Latch`](Self::Latch) take longer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part {
    /// Passes electrons one way.
    Diode,
    /// `a` or `b`.
    Or,
    /// `a` and `b`.
    And,
    /// `a` or `b`, but not both.
    Xor,
    /// `a` and not `b`.
    AndNot,
    /// Not `a`.
    Not,
    /// Not both `a` and `b`.
    Nand,
    /// Neither `a` nor `b`.
    Nor,
    /// Lets two signals cross.
    Crossing,
    /// Copies a signal.
    Splitter,
    /// Takes this many generations longer than a straight wire.
    Delay(u32),
    /// Fires with this period, from 3 up.
    Clock(u32),
    /// Fires every period from a `set` until a `reset`.
    Latch,
    /// Each input starts or stops its firing.
    Toggle,
    /// Adds two bits.
    HalfAdder,
    /// Adds three bits.
    FullAdder,
}

/// Where a signal enters or leaves a part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Port {
    /// Its name.
    pub name: &'static str,
    /// Its column.
    pub x: i64,
    /// Its row.
    pub y: i64,
}

/// What a part promises.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DataSheet {
    /// What it does.
    pub summary: &'static str,
    /// They must all be fed in the same generation.
    pub inputs: Vec<Port>,
    /// They all answer in the same generation.
    pub outputs: Vec<Port>,
    /// The generations from a head on an input to a head on an output.
    pub delay: u64,
    /// The fewest generations between two bits.
    pub minimum_period: u32,
    /// Whether it holds a loop, and so needs a period that is a multiple of the minimum.
    pub looped: bool,
    /// Whether it holds a clock, and so needs its input in the phase that it was placed with.
    pub clocked: bool,
}

/// What each part may be called in a file. The first name is its own.
const SPELLINGS: [(Part, &[&str]); 16] = [
    (Part::Diode, &["Diode"]),
    (Part::Or, &["OR"]),
    (Part::And, &["AND"]),
    (Part::Xor, &["XOR", "EOR", "ExOR"]),
    (Part::AndNot, &["AND-NOT"]),
    (Part::Not, &["NOT", "Inverter"]),
    (Part::Nand, &["NAND"]),
    (Part::Nor, &["NOR"]),
    (Part::Crossing, &["Crossing", "Cross", "Crossover"]),
    (Part::Splitter, &["Splitter", "Split"]),
    (Part::Delay(PERIOD), &["Delay", "DelayLine"]),
    (Part::Clock(PERIOD), &["Clock", "Generator", "ClockGenerator"]),
    (Part::Latch, &["Latch", "FlipFlop", "SRLatch"]),
    (Part::Toggle, &["Toggle", "ToggleFlipFlop"]),
    (Part::HalfAdder, &["HalfAdder"]),
    (Part::FullAdder, &["FullAdder"]),
];

/// A word without its letter case, hyphens and underscores.
pub(crate) fn key(word: &str) -> String {
    word.chars().filter(|letter| !"-_".contains(*letter)).flat_map(char::to_lowercase).collect()
}

impl Part {
    /// Every part; the clock and the delay are those of one [`PERIOD`].
    pub fn all() -> impl Iterator<Item = Self> {
        SPELLINGS.iter().map(|entry| entry.0)
    }

    /// The part with this name, in any of its spellings: `xor`, `EOR`, `XorGate`.
    pub fn named(name: &str) -> Option<Self> {
        let name = key(name);
        let name = name.strip_suffix("gate").unwrap_or(&name);
        SPELLINGS
            .iter()
            .find(|entry| entry.1.iter().any(|spelling| key(spelling) == name))
            .map(|entry| entry.0)
    }

    /// Its name in a circuit file.
    pub fn name(self) -> &'static str {
        let same = |part: &Self| std::mem::discriminant(part) == std::mem::discriminant(&self);
        SPELLINGS.iter().find(|entry| same(&entry.0)).expect("every part is spelled").1[0]
    }

    /// Its ports and timing when it lies at `placement`.
    pub fn data_sheet(self, placement: &Placement) -> DataSheet {
        type Rows = &'static [(&'static str, i64)];
        const ONE: Rows = &[("a", 0)];
        const TWO: Rows = &[("a", 0), ("b", 6)];
        const LEVEL: Rows = &[("out", 0)];
        const MIDDLE: Rows = &[("out", 3)];
        let (summary, inputs, outputs, minimum_period): (_, Rows, Rows, _) = match self {
            Self::Diode => ("passes electrons one way", ONE, LEVEL, 3),
            Self::Or => ("a or b", TWO, MIDDLE, 3),
            Self::And => ("a and b", TWO, MIDDLE, 5),
            Self::Xor => ("a or b, but not both", TWO, MIDDLE, 5),
            Self::AndNot => ("a and not b", TWO, MIDDLE, 5),
            Self::Not => ("not a", ONE, LEVEL, PERIOD),
            Self::Nand => ("not both a and b", TWO, MIDDLE, PERIOD),
            Self::Nor => ("neither a nor b", TWO, MIDDLE, PERIOD),
            Self::Crossing => ("a and b change rows", TWO, &[("out_b", 0), ("out_a", 6)], 5),
            Self::Splitter => ("two copies of a", ONE, &[("upper", -3), ("lower", 3)], 3),
            Self::Delay(_) => ("a, any number of ticks later than by wire", ONE, LEVEL, 3),
            Self::Clock(period) => ("fires with any period from 3", &[], LEVEL, period.max(3)),
            Self::Latch => (
                "fires from a set until a reset, which wins",
                &[("set", 0), ("reset", 6)],
                MIDDLE,
                PERIOD,
            ),
            Self::Toggle => ("each input starts or stops its firing", ONE, LEVEL, PERIOD),
            Self::HalfAdder => ("a + b", TWO, &[("carry", 0), ("sum", 6)], 5),
            Self::FullAdder => {
                ("a + b + c", &[("a", 0), ("b", 6), ("c", 12)], &[("carry", 3), ("sum", 9)], 5)
            }
        };
        let last = Shape::last_column(self);
        let ports = |rows: Rows, column: i64| {
            let port = |&(name, row): &(&'static str, i64)| {
                let (x, y) = placement.apply((column, row), last);
                Port { name, x, y }
            };
            rows.iter().map(port).collect()
        };
        let clocked = matches!(self, Self::Not | Self::Nand | Self::Nor | Self::Clock(_));
        DataSheet {
            summary,
            inputs: ports(inputs, 0),
            outputs: ports(outputs, last),
            delay: match self {
                Self::Clock(_) => 0,
                Self::Delay(extra) => last as u64 + u64::from(extra),
                Self::Latch => last as u64 + 2,
                _ => last as u64,
            },
            minimum_period,
            looped: clocked || matches!(self, Self::Latch | Self::Toggle),
            clocked,
        }
    }

    /// Its cells at generation 0 when it lies at `placement`. Some may be listed twice.
    pub fn cells(self, placement: &Placement) -> Vec<Cell> {
        let last = Shape::last_column(self);
        let place = |cell: Cell| {
            let (x, y) = placement.apply((cell.x, cell.y), last);
            Cell { x, y, ..cell }
        };
        Shape::of(self, placement.phase).into_iter().map(place).collect()
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
