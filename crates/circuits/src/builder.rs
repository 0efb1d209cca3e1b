//! Making a circuit in code.

use plansza_automata::{Cell, Point};
use plansza_host::Budget;

use crate::document::{Document, Rewrite, print};
use crate::{Circuit, CircuitOptions, ParseError, Part, Placement, TerminalKind};

/// Writes a circuit statement by statement. What it builds is an ordinary, readable circuit file.
///
/// Nothing is checked until [`build`](Self::build), whose errors point into that file.
///
/// ```
/// use plansza_automata::Point;
/// use plansza_circuits::{CircuitBuilder, Part, Placement, RowValues};
///
/// let circuit = CircuitBuilder::new()
///     .input("a", Point::new(0, 0))
///     .input("b", Point::new(0, 6))
///     .part(Part::Xor, &Placement::at(0, 0))
///     .probe("differ", Point::new(6, 3))
///     .table(&["a", "b"], &["differ"], [RowValues::new([1, 0], [Some(1)])])
///     .build()?;
/// assert!(circuit.text().contains("XOR: 0, 0\n"));
/// assert!(circuit.test()?[0].passed());
/// # Ok::<(), plansza_circuits::ParseError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct CircuitBuilder {
    /// The circuit to add to, if any.
    base: Option<Circuit>,
    lines: Vec<String>,
}

/// One row of a table or a sequence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RowValues {
    /// The value of each input.
    pub inputs: Vec<u64>,
    /// The value that each probe should have, where that matters.
    pub expected: Vec<Option<u64>>,
}

impl RowValues {
    /// A row that feeds `inputs`.
    pub fn new(inputs: impl Into<Vec<u64>>, expected: impl Into<Vec<Option<u64>>>) -> Self {
        Self { inputs: inputs.into(), expected: expected.into() }
    }
}

/// Inputs, probes and buses as a user has typed them, for a circuit that lacks them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TypedSignals {
    /// Each as `NAME=X,Y`.
    pub inputs: Vec<String>,
    /// Likewise.
    pub probes: Vec<String>,
    /// Each as `NAME=A,B,...`.
    pub buses: Vec<String>,
}

impl TypedSignals {
    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.inputs.is_empty() && self.probes.is_empty() && self.buses.is_empty()
    }

    /// The `circuit` with them.
    ///
    /// # Errors
    /// As for [`CircuitBuilder::build`].
    pub fn added_to(&self, circuit: Circuit, budget: &Budget) -> Result<Circuit, ParseError> {
        if self.is_empty() {
            return Ok(circuit);
        }
        let mut builder = CircuitBuilder::from(circuit);
        for input in &self.inputs {
            builder = builder.typed_terminal(TerminalKind::Input, input);
        }
        for probe in &self.probes {
            builder = builder.typed_terminal(TerminalKind::Probe, probe);
        }
        for bus in &self.buses {
            builder = builder.typed_bus(bus);
        }
        builder.build_with(&CircuitOptions::from(budget.clone()))
    }
}

/// Goes on after the last line of a circuit, on its board and in its coordinates.
impl From<Circuit> for CircuitBuilder {
    fn from(circuit: Circuit) -> Self {
        Self { base: Some(circuit), lines: Vec::new() }
    }
}

impl CircuitBuilder {
    /// A circuit with nothing in it yet.
    pub fn new() -> Self {
        Self::default()
    }

    fn line(mut self, line: String) -> Self {
        self.lines.push(line);
        self
    }

    /// Adds statements as a file would spell them, such as `Board: 40, 20, wrapped`.
    pub fn text(mut self, statements: &str) -> Self {
        self.lines.extend(
            statements.split(['\n', '\r']).filter(|line| !line.is_empty()).map(str::to_owned),
        );
        self
    }

    /// Adds a line of comment.
    pub fn comment(self, text: &str) -> Self {
        self.line(print::comment(text))
    }

    /// Sets the generations between two bits of a signal.
    pub fn period(self, period: u32) -> Self {
        self.line(format!("Period: {period}"))
    }

    /// Adds a single cell, which lies on top of wires and parts.
    pub fn cell(self, cell: Cell) -> Self {
        self.line(print::cell(cell))
    }

    /// Adds a wire. From each of its `corners` to the next it runs diagonally, and then straight.
    pub fn wire(self, corners: &[Point]) -> Self {
        self.line(print::wire(corners))
    }

    /// Adds a built-in part.
    pub fn part(self, part: Part, placement: &Placement) -> Self {
        self.line(print::built_in_part(part, placement))
    }

    /// Names the part that was added last, so that wires can [`join`](Self::join) its ports.
    pub fn named(self, name: &str) -> Self {
        self.option(&format!("as {}", print::guarded(name)))
    }

    /// Lets the part that was added last take its phase from its input.
    pub fn with_auto_phase(self) -> Self {
        self.option("phase auto")
    }

    fn option(mut self, option: &str) -> Self {
        let statement = self.lines.pop().unwrap_or_default();
        self.line(format!("{statement}, {option}"))
    }

    /// Adds a routed wire between two inputs, probes or ports, such as `a` and `gate.b`.
    pub fn join(self, from: &str, to: &str) -> Self {
        self.line(print::link(&[from, to].map(str::to_owned)))
    }

    /// Adds an input; or in a [definition](Self::define), an input port.
    pub fn input(self, name: &str, place: Point) -> Self {
        self.line(print::terminal(TerminalKind::Input, name, place))
    }

    /// Adds a probe; or in a [definition](Self::define), an output port.
    pub fn probe(self, name: &str, place: Point) -> Self {
        self.line(print::terminal(TerminalKind::Probe, name, place))
    }

    /// Adds an input or a probe that a user has typed as `NAME=X,Y`.
    pub fn typed_terminal(self, kind: TerminalKind, typed: &str) -> Self {
        self.text(&format!("{}: {typed}", print::terminal_keyword(kind)))
    }

    /// Groups inputs, or probes, into a number. The highest bit comes first.
    pub fn bus(self, name: &str, members: &[&str]) -> Self {
        self.line(format!("Bus: {}, {}", print::guarded(name), names(members, ", ")))
    }

    /// Adds a bus that a user has typed as `NAME=A,B,...`.
    pub fn typed_bus(self, typed: &str) -> Self {
        self.text(&format!("Bus: {typed}"))
    }

    /// Defines a part of your own, with the cells, parts and ports that `body` adds.
    pub fn define(self, name: &str, body: impl FnOnce(Self) -> Self) -> Self {
        self.block(format!("Part: {}", print::guarded(name)), body(Self::new()).lines)
    }

    /// Adds a part that is [defined](Self::define) before or after this.
    pub fn defined_part(self, name: &str, placement: &Placement) -> Self {
        self.line(print::defined_part(name, placement))
    }

    /// Adds a test in which each row is fed alone.
    pub fn table(
        self,
        inputs: &[&str],
        probes: &[&str],
        rows: impl IntoIterator<Item = RowValues>,
    ) -> Self {
        self.block(heading("Table", inputs, probes), rows.into_iter().map(row_line))
    }

    /// Adds a test in which the rows follow each other, a period apart.
    pub fn sequence(
        self,
        inputs: &[&str],
        probes: &[&str],
        rows: impl IntoIterator<Item = RowValues>,
    ) -> Self {
        self.block(heading("Sequence", inputs, probes), rows.into_iter().map(row_line))
    }

    fn block(mut self, heading: String, body: impl IntoIterator<Item = String>) -> Self {
        self.lines.push(heading);
        self.lines.extend(body.into_iter().map(|line| format!("  {line}")));
        self.line("End".to_owned())
    }

    /// The circuit.
    ///
    /// # Errors
    /// As for [`Circuit::read`].
    pub fn build(self) -> Result<Circuit, ParseError> {
        let options = CircuitOptions {
            memory: self.base.as_ref().map(|base| base.memory),
            ..CircuitOptions::default()
        };
        self.build_with(&options)
    }

    /// Like [`build`](Self::build), with a budget, a torus or a neighbourhood.
    ///
    /// # Errors
    /// As for [`Circuit::read`].
    pub fn build_with(self, options: &CircuitOptions) -> Result<Circuit, ParseError> {
        let budget = options.effective_budget();
        let folder = self.base.as_ref().and_then(|base| base.folder.clone());
        let document = match self.base {
            Some(base) => base
                .document
                .rewritten(&Rewrite { appended: self.lines, ..Rewrite::default() }, &budget),
            None => {
                // The file has the oldest version that holds all of it.
                let of_version = |version| {
                    Document::of_lines(
                        [&[print::version(version)], &self.lines[..]].concat(),
                        &budget,
                    )
                };
                of_version(1).and_then(|document| match document.model.version_needed() {
                    1 => Ok(document),
                    later => of_version(later),
                })
            }
        };
        Circuit { folder, ..Circuit::lay_out(document?, &budget)? }
            .overridden_by(options)?
            .with_names_checked()
    }
}

fn names(names: &[&str], separator: &str) -> String {
    names.iter().map(|name| print::guarded(name)).collect::<Vec<_>>().join(separator)
}

fn heading(keyword: &str, inputs: &[&str], probes: &[&str]) -> String {
    format!("{keyword}: {} -> {}", names(inputs, " "), names(probes, " "))
}

fn row_line(row: RowValues) -> String {
    let inputs = row.inputs.iter().map(u64::to_string);
    let expected =
        row.expected.iter().map(|value| value.map_or("x".to_owned(), |value| value.to_string()));
    inputs.chain(["->".to_owned()]).chain(expected).collect::<Vec<_>>().join(" ")
}
