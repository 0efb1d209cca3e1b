//! What the statements of a circuit file say. Each knows the number of its line.

use std::collections::BTreeSet;

use plansza_automata::{BigUint, Neighbourhood, Point};

use crate::{BenchError, PERIOD, Part, Placement, Terminal, TerminalKind};

/// The version of the format.
pub const VERSION: i64 = 1;

/// Something that has cells.
#[derive(Clone)]
pub enum Element {
    Cell(Point, u8),
    /// By its ends and corners.
    Wire(Vec<Point>),
    Part(Part, Placement),
    /// A part of the user's, by its index among the definitions.
    Defined(usize, Placement),
    /// In a definition, it is a port.
    Terminal(Terminal),
}

#[derive(Clone)]
pub struct Item {
    pub element: Element,
    pub line: usize,
}

/// A part of the user's.
#[derive(Clone)]
pub struct Definition {
    pub name: String,
    pub items: Vec<Item>,
}

/// The rectangle that a circuit has declared for itself.
#[derive(Clone, Copy, PartialEq)]
pub struct DeclaredBoard {
    pub corner: Point,
    pub size: Point<u32>,
    /// Whether it is a torus.
    pub wrapped: bool,
}

/// Where a file that does not say so starts to count its cells.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Counting {
    #[default]
    FromZero,
    /// It has the `Wireworld` header of a program that counts from 1.
    PerhapsFromOne,
    /// Its cells have shown that it does.
    FromOne,
}

/// What a saved file writes anew at its top.
#[derive(Clone, Default)]
pub struct CircuitHeader {
    pub board: Option<DeclaredBoard>,
    pub neighbourhood: Neighbourhood,
    pub generation: BigUint,
    pub counting: Counting,
}

/// The name of a signal, at one place where it is written.
#[derive(Clone)]
pub struct Mention {
    pub name: String,
    pub line: usize,
    /// Its index among the words of the line.
    pub word: usize,
}

#[derive(Clone)]
pub struct Bus {
    pub label: Mention,
    /// The highest bit first. There is at least one.
    pub members: Vec<Mention>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TestKind {
    /// Each row starts from the circuit as drawn.
    Table,
    /// The rows follow each other, a period apart.
    Sequence,
}

#[derive(Clone)]
pub struct Test {
    pub kind: TestKind,
    pub line: usize,
    pub inputs: Vec<Mention>,
    /// There is at least one.
    pub probes: Vec<Mention>,
    pub rows: Vec<TestRow>,
}

#[derive(Clone)]
pub struct TestRow {
    pub line: usize,
    pub inputs: Vec<u64>,
    /// `None` where the value does not matter.
    pub expected: Vec<Option<u64>>,
}

/// Each list is in the order of its lines.
#[derive(Clone, Default)]
pub struct Model {
    pub header: CircuitHeader,
    /// The lines that gave the version and the header.
    pub header_lines: BTreeSet<usize>,
    /// Whether it has our version line, as every file that we write does.
    pub is_signed: bool,
    pub period: Option<u32>,
    pub items: Vec<Item>,
    pub definitions: Vec<Definition>,
    pub buses: Vec<Bus>,
    pub tests: Vec<Test>,
}

pub fn check_period(period: u64) -> Result<u64, BenchError> {
    if (3..=1_000_000).contains(&period) { Ok(period) } else { Err(BenchError::Period(period)) }
}

/// The inputs and the probes among `items`.
pub fn terminals_in(items: &[Item]) -> impl Iterator<Item = &Terminal> {
    items.iter().filter_map(|item| match &item.element {
        Element::Terminal(terminal) => Some(terminal),
        _ => None,
    })
}

impl DeclaredBoard {
    pub fn contains(&self, place: Point) -> bool {
        let offset = place - self.corner;
        (0..self.size.x.into()).contains(&offset.x) && (0..self.size.y.into()).contains(&offset.y)
    }
}

impl CircuitHeader {
    pub fn torus(&self) -> Option<DeclaredBoard> {
        self.board.filter(|board| board.wrapped)
    }

    /// The cell that a place just off a torus stands for.
    pub fn wrap(&self, place: Point) -> Point {
        let Some(DeclaredBoard { corner, size, .. }) = self.torus() else { return place };
        corner + Point::from_fn(|axis| (place[axis] - corner[axis]).rem_euclid(size[axis].into()))
    }

    /// What to add to the file's coordinates to get a pattern's, whose torus is centred on (0, 0).
    pub fn offset(&self) -> Point {
        let Some(DeclaredBoard { corner, size, .. }) = self.torus() else {
            return Point::default();
        };
        Point::from_fn(|axis| -corner[axis] - i64::from(size[axis] / 2))
    }
}

impl Model {
    pub fn period(&self) -> u32 {
        self.period.unwrap_or(PERIOD)
    }

    pub fn terminals(&self, kind: TerminalKind) -> impl Iterator<Item = &Terminal> {
        terminals_in(&self.items).filter(move |terminal| terminal.kind == kind)
    }

    /// Every name in a bus or in the heading of a test.
    pub fn mentions_mut(&mut self) -> impl Iterator<Item = &mut Mention> {
        let buses = self.buses.iter_mut();
        let in_buses = buses.flat_map(|bus| bus.members.iter_mut().chain([&mut bus.label]));
        let tests = self.tests.iter_mut();
        in_buses.chain(tests.flat_map(|test| test.inputs.iter_mut().chain(&mut test.probes)))
    }

    /// Gives every statement the line that `new_line` says.
    pub fn renumber(&mut self, new_line: impl Fn(usize) -> usize) {
        let renumber = |line: &mut usize| *line = new_line(*line);
        let bodies = self.definitions.iter_mut().flat_map(|definition| &mut definition.items);
        self.items.iter_mut().chain(bodies).for_each(|item| renumber(&mut item.line));
        self.mentions_mut().for_each(|mention| renumber(&mut mention.line));
        for test in &mut self.tests {
            renumber(&mut test.line);
            test.rows.iter_mut().for_each(|row| renumber(&mut row.line));
        }
        self.header_lines = self.header_lines.iter().map(|&line| new_line(line)).collect();
    }
}
