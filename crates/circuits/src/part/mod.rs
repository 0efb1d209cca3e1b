//! The built-in parts and their data sheets.

mod shapes;

use std::fmt;

use plansza_automata::{Cell, Point};

use self::shapes::{LIGHTING, Shape};
use crate::{Placement, Terminal, TerminalKind};

/// The generations between two bits of a signal. Every part works at this period.
pub const PERIOD: u32 = 6;

/// A built-in part.
///
/// Facing right, a part has its inputs in its first column and its outputs in its last, on rows
/// that are multiples of 3. A signal crosses it at a column a generation, just as it would a plain
/// wire, so signals that start in one column stay in step. Only [`Delay`](Self::Delay),
/// [`Latch`](Self::Latch) and [`Register`](Self::Register) take longer.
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
    /// Takes `d` when `enable` fires, and fires every period for as long as that was 1.
    Register,
    /// `b` if `select` fires, and otherwise `a`.
    Multiplexer,
    /// Fires on the one of four outputs that two bits name.
    Decoder,
    /// Seven segments, each of which is lit while its input fires.
    Digit,
}

/// Where a signal enters or leaves a part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Port {
    /// Its name.
    pub name: &'static str,
    /// Its column.
    pub x: i64,
    /// Its row.
    pub y: i64,
}

impl Port {
    /// Its cell.
    pub fn place(&self) -> Point {
        Point::new(self.x, self.y)
    }

    pub(crate) fn as_terminal(&self, kind: TerminalKind) -> Terminal {
        Terminal { kind, name: self.name.to_owned(), place: self.place(), at: None }
    }

    pub(crate) fn move_to(&mut self, place: Point) {
        self.x = place.x;
        self.y = place.y;
    }
}

/// A port of a part that faces right: its name, and its row counted from the part's axis.
type PortRow = (&'static str, i64);

/// What a data sheet says that does not follow from the part's shape.
struct Interface {
    summary: &'static str,
    inputs: &'static [PortRow],
    outputs: &'static [PortRow],
    minimum_period: u32,
}

/// What a part promises.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct DataSheet {
    /// What it does.
    pub summary: &'static str,
    /// They must all be fed in the same generation.
    pub inputs: Vec<Port>,
    /// They all answer in the same generation.
    pub outputs: Vec<Port>,
    /// The generations from a head on an input to a head on an output; or until a digit is lit.
    pub delay: u64,
    /// The fewest generations between two bits.
    pub minimum_period: u32,
    /// Whether it holds a loop, and so needs a period that is a multiple of the minimum.
    pub looped: bool,
    /// Whether it holds a clock, and so needs its input in the phase that it was placed with.
    pub clocked: bool,
}

/// What each part may be called in a file. The first name is its own.
const SPELLINGS: [(Part, &[&str]); 20] = [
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
    (Part::Register, &["Register", "DRegister", "DFlipFlop"]),
    (Part::Multiplexer, &["Multiplexer", "Mux"]),
    (Part::Decoder, &["Decoder"]),
    (Part::Digit, &["Digit", "SevenSegment"]),
];

/// A word without its letter case, hyphens and underscores.
pub(crate) fn key(word: &str) -> String {
    word.chars().filter(|letter| !"-_".contains(*letter)).flat_map(char::to_lowercase).collect()
}

impl Part {
    /// Every part; the clock and the delay are those of one [`PERIOD`].
    pub fn all() -> impl Iterator<Item = Self> {
        SPELLINGS.iter().map(|(part, _)| *part)
    }

    /// The part with this name, in any of its spellings: `xor`, `EOR`, `XorGate`.
    pub fn named(name: &str) -> Option<Self> {
        let name = key(name);
        let name = name.strip_suffix("gate").unwrap_or(&name);
        SPELLINGS
            .iter()
            .find(|(_, spellings)| spellings.iter().any(|spelling| key(spelling) == name))
            .map(|(part, _)| *part)
    }

    /// Its name in a circuit file.
    pub fn name(self) -> &'static str {
        let same = |part: &Self| std::mem::discriminant(part) == std::mem::discriminant(&self);
        let (_, spellings) =
            SPELLINGS.iter().find(|(part, _)| same(part)).expect("every part is spelled");
        spellings[0]
    }

    /// The first version of the circuit format that has it.
    pub(crate) fn version(self) -> i64 {
        match self {
            Self::Register | Self::Multiplexer | Self::Decoder | Self::Digit => 2,
            _ => 1,
        }
    }

    /// The least size that it can be given, if it is a clock or a delay.
    pub(crate) fn least_size(self) -> Option<u32> {
        match self {
            Self::Clock(_) => Some(3),
            Self::Delay(_) => Some(0),
            _ => None,
        }
    }

    fn interface(self) -> Interface {
        const ONE: &[PortRow] = &[("a", 0)];
        const TWO: &[PortRow] = &[("a", 0), ("b", 6)];
        const LEVEL: &[PortRow] = &[("out", 0)];
        const MIDDLE: &[PortRow] = &[("out", 3)];
        let interface =
            |summary, inputs: &'static [PortRow], outputs: &'static [PortRow], minimum_period| {
                Interface { summary, inputs, outputs, minimum_period }
            };
        match self {
            Self::Diode => interface("passes electrons one way", ONE, LEVEL, 3),
            Self::Or => interface("a or b", TWO, MIDDLE, 3),
            Self::And => interface("a and b", TWO, MIDDLE, 5),
            Self::Xor => interface("a or b, but not both", TWO, MIDDLE, 5),
            Self::AndNot => interface("a and not b", TWO, MIDDLE, 5),
            Self::Not => interface("not a", ONE, LEVEL, PERIOD),
            Self::Nand => interface("not both a and b", TWO, MIDDLE, PERIOD),
            Self::Nor => interface("neither a nor b", TWO, MIDDLE, PERIOD),
            Self::Crossing => {
                interface("a and b change rows", TWO, &[("out_b", 0), ("out_a", 6)], 5)
            }
            Self::Splitter => interface("two copies of a", ONE, &[("upper", -3), ("lower", 3)], 3),
            Self::Delay(_) => interface("a, any number of ticks later than by wire", ONE, LEVEL, 3),
            Self::Clock(period) => {
                interface("fires with any period from 3", &[], LEVEL, period.max(3))
            }
            Self::Latch => interface(
                "fires from a set until a reset, which wins",
                &[("set", 0), ("reset", 6)],
                MIDDLE,
                PERIOD,
            ),
            Self::Toggle => interface("each input starts or stops its firing", ONE, LEVEL, PERIOD),
            Self::HalfAdder => interface("a + b", TWO, &[("carry", 0), ("sum", 6)], 5),
            Self::FullAdder => interface(
                "a + b + c",
                &[("a", 0), ("b", 6), ("c", 12)],
                &[("carry", 3), ("sum", 9)],
                5,
            ),
            Self::Register => interface(
                "takes d when enable fires, and keeps it",
                &[("d", 0), ("enable", 6)],
                &[("q", 6)],
                PERIOD,
            ),
            Self::Multiplexer => interface(
                "b if select fires, else a",
                &[("a", 0), ("select", 6), ("b", 12)],
                &[("out", 6)],
                5,
            ),
            Self::Decoder => interface(
                "fires on the output of the number 2 * high + low",
                &[("low", 0), ("high", 6)],
                &[("y0", 0), ("y1", 6), ("y2", 12), ("y3", 18)],
                PERIOD,
            ),
            Self::Digit => interface(
                "seven segments: a on top, then clockwise, and g in the middle",
                &[("b", 0), ("a", 3), ("f", 9), ("g", 30), ("e", 36), ("d", 57), ("c", 63)],
                &[],
                3,
            ),
        }
    }

    /// Its ports and timing when it lies at `placement`.
    pub fn data_sheet(self, placement: &Placement) -> DataSheet {
        let Interface { summary, inputs, outputs, minimum_period } = self.interface();
        let last = Shape::last_column(self);
        let ports = |rows: &[PortRow], column: i64| {
            let port = |&(name, row): &PortRow| {
                let Point { x, y } = placement.apply(Point::new(column, row), last);
                Port { name, x, y }
            };
            rows.iter().map(port).collect()
        };
        let clocked =
            matches!(self, Self::Not | Self::Nand | Self::Nor | Self::Decoder | Self::Clock(_));
        DataSheet {
            summary,
            inputs: ports(inputs, 0),
            outputs: ports(outputs, last),
            delay: match self {
                Self::Clock(_) => 0,
                Self::Delay(extra) => last as u64 + u64::from(extra),
                Self::Latch | Self::Register => last as u64 + 2,
                Self::Digit => LIGHTING,
                _ => last as u64,
            },
            minimum_period,
            looped: clocked || matches!(self, Self::Latch | Self::Toggle | Self::Register),
            clocked,
        }
    }

    /// Its cells at generation 0 when it lies at `placement`. Some may be listed twice.
    pub fn cells(self, placement: &Placement) -> Vec<Cell> {
        let last = Shape::last_column(self);
        let place = |cell: Cell| Cell::at(placement.apply(cell.place(), last), cell.state);
        Shape::of(self, placement.phase).into_iter().map(place).collect()
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
