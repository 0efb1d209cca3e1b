//! What the statements of a circuit file say. Each knows the number of its line.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use plansza_automata::{BigUint, Neighbourhood, Point};

use crate::{BenchError, PERIOD, Part, Placement, Terminal, TerminalKind};

/// The latest version of the format.
pub const VERSION: i64 = 2;

/// Something that has cells.
#[derive(Clone)]
pub enum Element {
    Cell(Point, u8),
    /// By its ends and corners.
    Wire(Vec<Point>),
    Link(Box<Link>),
    Part(Part, Placement),
    /// A part of the user's, by its index among the definitions.
    Defined(usize, Placement),
    /// In a definition, it is a port.
    Terminal(Terminal),
}

/// A wire that joins two ports or terminals by name.
#[derive(Clone)]
pub struct Link {
    pub ends: [Mention; 2],
    /// Its cells in the way that its signal goes, once it has been [routed](crate::route).
    pub path: Vec<Point>,
}

#[derive(Clone)]
pub struct Item {
    pub element: Element,
    pub line: usize,
    /// The name after a part's `as`.
    pub alias: Option<Box<str>>,
    /// Whether a part's phase is worked out along with the links.
    pub has_auto_phase: bool,
}

impl Item {
    pub fn new(element: Element, line: usize) -> Self {
        Self { element, line, alias: None, has_auto_phase: false }
    }

    fn version_needed(&self) -> i64 {
        match &self.element {
            _ if self.has_auto_phase => 2,
            Element::Link(_) | Element::Terminal(Terminal { at: Some(_), .. }) => 2,
            Element::Part(part, _) => part.version(),
            _ => 1,
        }
    }
}

/// A part of the user's.
#[derive(Clone)]
pub struct Definition {
    pub name: String,
    /// From `Part` to `End`. For an included part, all its lines are that of the `Include`.
    pub lines: RangeInclusive<usize>,
    pub items: Vec<Item>,
    /// For when it is tested alone.
    pub buses: Vec<Bus>,
    pub tests: Vec<Test>,
    pub origin: Option<Origin>,
}

/// Where an included part is from.
#[derive(Clone)]
pub struct Origin {
    pub file: PathBuf,
    /// Its block there.
    pub lines: Vec<String>,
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
    /// Whether all the probes of a sequence are read at one moment, whichever that is.
    pub is_read_together: bool,
}

#[derive(Clone)]
pub struct TestRow {
    pub line: usize,
    /// In both, `None` is where the value does not matter.
    pub inputs: Vec<Option<u64>>,
    pub expected: Vec<Option<u64>>,
}

/// Each list is in the order of its lines.
#[derive(Clone, Default)]
pub struct Model {
    pub header: CircuitHeader,
    /// The lines that gave the version and the header.
    pub header_lines: BTreeSet<usize>,
    /// The version that it declares, as every file that we write does.
    pub version: Option<i64>,
    pub include_lines: Vec<usize>,
    /// Of each `Logic` block, without its `End`. They are read only to [build](crate::build) it.
    pub logic_blocks: Vec<RangeInclusive<usize>>,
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
    /// Whether it has our version line.
    pub fn is_signed(&self) -> bool {
        self.version.is_some()
    }

    /// The first version of the format that has all that it uses.
    pub fn version_needed(&self) -> i64 {
        let is_new = |test: &Test| {
            test.is_read_together || test.rows.iter().any(|row| row.inputs.contains(&None))
        };
        if !self.include_lines.is_empty()
            || !self.logic_blocks.is_empty()
            || self.tests.iter().any(is_new)
            || self.definitions.iter().any(|part| !part.tests.is_empty() || !part.buses.is_empty())
        {
            return 2;
        }
        let bodies = self.definitions.iter().flat_map(|definition| &definition.items);
        self.items.iter().chain(bodies).map(Item::version_needed).max().unwrap_or(1)
    }

    /// The items of a definition, or those outside all.
    pub fn body(&self, definition: Option<usize>) -> &[Item] {
        definition.map_or(&self.items, |index| &self.definitions[index].items)
    }

    pub fn body_mut(&mut self, definition: Option<usize>) -> &mut Vec<Item> {
        definition.map_or(&mut self.items, |index| &mut self.definitions[index].items)
    }

    pub fn period(&self) -> u32 {
        self.period.unwrap_or(PERIOD)
    }

    /// The ticks until the first generation at which inputs are fed: a multiple of the `period`.
    pub fn lead_in(&self, period: u64) -> u64 {
        let phase =
            u64::try_from(&self.header.generation % period).expect("it is below the period");
        (period - phase) % period
    }

    pub fn terminals(&self, kind: TerminalKind) -> impl Iterator<Item = &Terminal> {
        terminals_in(&self.items).filter(move |terminal| terminal.kind == kind)
    }

    /// Every name in a link, a bus or the heading of a test, outside the definitions.
    pub fn mentions_mut(&mut self) -> impl Iterator<Item = &mut Mention> {
        mentions_in(&mut self.items, &mut self.buses, &mut self.tests)
    }

    /// Gives every statement the line that `new_line` says.
    pub fn renumber(&mut self, new_line: impl Fn(usize) -> usize) {
        let renumber = |line: &mut usize| *line = new_line(*line);
        let renumber_all = |items: &mut [Item], buses: &mut [Bus], tests: &mut [Test]| {
            mentions_in(items, buses, tests).for_each(|mention| renumber(&mut mention.line));
            items.iter_mut().for_each(|item| renumber(&mut item.line));
            for test in tests {
                renumber(&mut test.line);
                test.rows.iter_mut().for_each(|row| renumber(&mut row.line));
            }
        };
        let moved =
            |lines: &RangeInclusive<usize>| new_line(*lines.start())..=new_line(*lines.end());
        renumber_all(&mut self.items, &mut self.buses, &mut self.tests);
        for Definition { lines, items, buses, tests, .. } in &mut self.definitions {
            renumber_all(items, buses, tests);
            *lines = moved(lines);
        }
        self.include_lines.iter_mut().for_each(renumber);
        self.logic_blocks = self.logic_blocks.iter().map(moved).collect();
        self.header_lines = self.header_lines.iter().map(|&line| new_line(line)).collect();
    }
}

fn mentions_in<'a>(
    items: &'a mut [Item],
    buses: &'a mut [Bus],
    tests: &'a mut [Test],
) -> impl Iterator<Item = &'a mut Mention> {
    let in_links = items.iter_mut().flat_map(|item| match &mut item.element {
        Element::Link(link) => &mut link.ends[..],
        _ => &mut [],
    });
    let in_buses = buses.iter_mut().flat_map(|bus| bus.members.iter_mut().chain([&mut bus.label]));
    let in_tests = tests.iter_mut().flat_map(|test| test.inputs.iter_mut().chain(&mut test.probes));
    in_links.chain(in_buses).chain(in_tests)
}
