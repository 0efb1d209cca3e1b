//! The things in a circuit that can be picked up.

use std::sync::Arc;

use plansza_automata::wireworld::CONDUCTOR;
use plansza_automata::{Cell, Point};

use crate::geometry::{self, wire_path};
use crate::{Direction, Part, Placement, Port, Terminal, TerminalKind};

/// What an [`Object`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ObjectKind {
    /// A single cell, in any state.
    Cell,
    /// A wire.
    Wire,
    /// A built-in part.
    Part(Part),
    /// A part that the file defines.
    Defined,
    /// A named input.
    Input,
    /// A named probe.
    Probe,
}

/// One line of a circuit, in its place among the cells of the circuit's pattern.
///
/// [`Circuit::objects`](crate::Circuit::objects) lists them, and
/// [`Circuit::edited`](crate::Circuit::edited) takes them back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Object {
    pub(crate) kind: ObjectKind,
    pub(crate) name: String,
    pub(crate) line: Option<usize>,
    pub(crate) cells: Vec<Cell>,
    pub(crate) inputs: Vec<Port>,
    pub(crate) outputs: Vec<Port>,
    /// For a built-in part, these are `inputs` and `outputs` once more.
    pub(crate) ports: Vec<Terminal>,
    /// How a part faces. Its anchor is found from its cells.
    pub(crate) placement: Placement,
    pub(crate) is_routed: bool,
    /// What defines a part of the user's, so that it can go into another circuit.
    pub(crate) blocks: Arc<[PartBlock]>,
}

/// The text of one definition.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct PartBlock {
    pub name: String,
    pub lines: Vec<String>,
}

impl Object {
    pub(crate) fn new(kind: ObjectKind, name: &str, cells: Vec<Cell>) -> Self {
        Self {
            kind,
            name: name.to_owned(),
            line: None,
            cells,
            inputs: Vec::new(),
            outputs: Vec::new(),
            ports: Vec::new(),
            placement: Placement::default(),
            is_routed: false,
            blocks: Arc::default(),
        }
    }

    /// A built-in part.
    pub fn part(part: Part, placement: &Placement) -> Self {
        let sheet = part.data_sheet(placement);
        let terminal = |kind| move |port: &Port| port.as_terminal(kind);
        let inputs = sheet.inputs.iter().map(terminal(TerminalKind::Input));
        let outputs = sheet.outputs.iter().map(terminal(TerminalKind::Probe));
        Self {
            ports: inputs.chain(outputs).collect(),
            inputs: sheet.inputs,
            outputs: sheet.outputs,
            placement: *placement,
            ..Self::new(ObjectKind::Part(part), part.name(), part.cells(placement))
        }
    }

    /// A wire through `points`. From each to the next it runs diagonally, and then straight.
    pub fn wire(points: &[(i64, i64)]) -> Self {
        Self::wire_through(&geometry::points(points))
    }

    /// Like [`wire`](Self::wire), through `corners`.
    pub fn wire_through(corners: &[Point]) -> Self {
        let cells = wire_path(corners).map(|place| Cell::at(place, CONDUCTOR));
        Self::new(ObjectKind::Wire, "Wire", cells.collect())
    }

    /// A single cell.
    pub fn cell(cell: Cell) -> Self {
        Self::new(ObjectKind::Cell, "Cell", vec![cell])
    }

    /// A named input.
    pub fn input(name: &str, x: i64, y: i64) -> Self {
        Self::new(ObjectKind::Input, name, vec![Cell { x, y, state: CONDUCTOR }])
    }

    /// A named probe.
    pub fn probe(name: &str, x: i64, y: i64) -> Self {
        Self { kind: ObjectKind::Probe, ..Self::input(name, x, y) }
    }

    /// What it is.
    pub fn kind(&self) -> ObjectKind {
        self.kind
    }

    /// Whether it is a part, built in or defined by the file.
    pub fn is_part(&self) -> bool {
        matches!(self.kind, ObjectKind::Part(_) | ObjectKind::Defined)
    }

    /// Whether it is a wire between names, whose way is found anew whenever something moves.
    pub fn is_routed(&self) -> bool {
        self.is_routed
    }

    /// Whether it is an input or a probe.
    pub fn is_terminal(&self) -> bool {
        matches!(self.kind, ObjectKind::Input | ObjectKind::Probe)
    }

    /// The name of a part, an input or a probe.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The line of the file that it came from, if it came from one.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// Its cells: a wire's from end to end, and a part's as they are at the circuit's generation
    /// if no signal has entered it.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The ports of a part, whether it is built in or defined by the file.
    pub fn ports(&self) -> &[Terminal] {
        &self.ports
    }

    /// The inputs of a built-in part.
    pub fn inputs(&self) -> &[Port] {
        &self.inputs
    }

    /// The outputs of a built-in part.
    pub fn outputs(&self) -> &[Port] {
        &self.outputs
    }

    /// A copy that belongs to no line yet.
    #[must_use]
    pub fn detached(self) -> Self {
        Self { line: None, ..self }
    }

    /// An input or a probe under another name. Anything else keeps its own.
    #[must_use]
    pub fn renamed(mut self, name: &str) -> Self {
        if self.is_terminal() {
            name.clone_into(&mut self.name);
        }
        self
    }

    /// The same object, moved.
    #[must_use]
    pub fn translated(self, dx: i64, dy: i64) -> Self {
        self.mapped(|Point { x, y }| Point::new(x.saturating_add(dx), y.saturating_add(dy)))
    }

    /// A quarter turn clockwise: the cell at (x, y) goes to (-y, x).
    #[must_use]
    pub fn turned(mut self) -> Self {
        self.placement.direction = Direction::ALL[(self.placement.direction as usize + 1) % 4];
        self.mapped(|Point { x, y }| Point::new(y.saturating_neg(), x))
    }

    /// Left and right exchanged: the cell at (x, y) goes to (-x, y).
    #[must_use]
    pub fn mirrored(mut self) -> Self {
        self.placement.mirrored ^= true;
        self.placement.direction = match self.placement.direction {
            Direction::Right => Direction::Left,
            Direction::Left => Direction::Right,
            upright => upright,
        };
        self.mapped(|Point { x, y }| Point::new(x.saturating_neg(), y))
    }

    fn mapped(mut self, moved: impl Fn(Point) -> Point) -> Self {
        for cell in &mut self.cells {
            *cell = Cell::at(moved(cell.place()), cell.state);
        }
        for port in self.inputs.iter_mut().chain(&mut self.outputs) {
            port.move_to(moved(port.place()));
        }
        for port in &mut self.ports {
            port.place = moved(port.place);
        }
        self
    }
}
