//! Assembling a circuit.

use plansza_automata::{Cell, Point};
use plansza_circuits::{self as circuits, Direction, Part, Placement, RowValues};
use pyo3::prelude::*;

use super::circuit::Circuit;
use crate::failure::{Failure, Outcome, json};
use crate::work::Work;

/// The name, summary, ports and timing of each built-in part.
#[pyfunction]
pub fn parts() -> Outcome<String> {
    let describe = |part: Part| {
        let sheet = part.data_sheet(&Placement::default());
        let places = |ports: &[circuits::Port]| -> serde_json::Map<_, _> {
            ports.iter().map(|port| (port.name.to_owned(), [port.x, port.y].into())).collect()
        };
        serde_json::json!({
            "name": part.name(),
            "summary": sheet.summary,
            "inputs": places(&sheet.inputs),
            "outputs": places(&sheet.outputs),
            "delay": sheet.delay,
            "minimum_period": sheet.minimum_period,
        })
    };
    json(&Part::all().map(describe).collect::<Vec<_>>())
}

/// A part to add, and how it lies.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct PlacedPart {
    kind: String,
    x: i64,
    y: i64,
    name: Option<String>,
    quarter_turns: usize,
    mirrored: bool,
    /// `None` lets it follow its input.
    phase: Option<i64>,
    size: Option<u32>,
}

/// The values of a test's inputs, and those that its probes should have.
type Row = (Vec<u64>, Vec<Option<u64>>);

fn borrowed(names: &[String]) -> Vec<&str> {
    names.iter().map(String::as_str).collect()
}

#[pyclass(module = "plansza._native")]
#[derive(Default)]
pub struct CircuitBuilder {
    builder: circuits::CircuitBuilder,
    /// The parts that it defines, which hide built-in ones of the same names.
    defined: Vec<String>,
}

impl CircuitBuilder {
    fn add(&mut self, step: impl FnOnce(circuits::CircuitBuilder) -> circuits::CircuitBuilder) {
        self.builder = step(std::mem::take(&mut self.builder));
    }
}

#[pymethods]
impl CircuitBuilder {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn text(&mut self, statements: &str) {
        self.add(|builder| builder.text(statements));
    }

    fn part(&mut self, placed: PlacedPart) -> Outcome<()> {
        let PlacedPart { kind, x, y, name, quarter_turns, mirrored, phase, size } = placed;
        let mut placement = Placement::at(x, y);
        placement.direction = Direction::ALL[quarter_turns % Direction::ALL.len()];
        placement.mirrored = mirrored;
        placement.phase = phase.unwrap_or(0);
        let part = match (Part::named(&kind).filter(|_| !self.defined.contains(&kind)), size) {
            (Some(Part::Clock(_)), Some(period)) => Some(Part::Clock(period)),
            (Some(Part::Delay(_)), Some(extra)) => Some(Part::Delay(extra)),
            (_, Some(_)) => return Err(Failure::input("only a Clock and a Delay have a size")),
            (part, None) => part,
        };
        self.add(|builder| match part {
            Some(part) => builder.part(part, &placement),
            None => builder.defined_part(&kind, &placement),
        });
        if phase.is_none() {
            self.add(circuits::CircuitBuilder::with_auto_phase);
        }
        name.inspect(|name| self.add(|builder| builder.named(name)));
        Ok(())
    }

    fn wire(&mut self, corners: Vec<(i64, i64)>) {
        let corners: Vec<Point> = corners.into_iter().map(|(x, y)| Point::new(x, y)).collect();
        self.add(|builder| builder.wire(&corners));
    }

    fn join(&mut self, source: &str, target: &str) {
        self.add(|builder| builder.join(source, target));
    }

    fn cell(&mut self, x: i64, y: i64, state: u8) -> Outcome<()> {
        if state > plansza_automata::wireworld::CONDUCTOR {
            return Err(Failure::input("the states of Wireworld are 0 to 3"));
        }
        self.add(|builder| builder.cell(Cell { x, y, state }));
        Ok(())
    }

    fn input(&mut self, name: &str, x: i64, y: i64) {
        self.add(|builder| builder.input(name, Point::new(x, y)));
    }

    fn probe(&mut self, name: &str, x: i64, y: i64) {
        self.add(|builder| builder.probe(name, Point::new(x, y)));
    }

    fn bus(&mut self, name: &str, members: Vec<String>) {
        self.add(|builder| builder.bus(name, &borrowed(&members)));
    }

    fn define(&mut self, name: &str, body: &Self) {
        self.defined.push(name.to_owned());
        self.add(|builder| builder.define(name, |_| body.builder.clone()));
    }

    fn test(
        &mut self,
        inputs: Vec<String>,
        probes: Vec<String>,
        rows: Vec<Row>,
        is_sequence: bool,
    ) {
        let rows = rows.into_iter().map(|(inputs, expected)| RowValues::new(inputs, expected));
        self.add(|builder| match is_sequence {
            true => builder.sequence(&borrowed(&inputs), &borrowed(&probes), rows),
            false => builder.table(&borrowed(&inputs), &borrowed(&probes), rows),
        });
    }

    fn build(&self, py: Python<'_>, work: &Work) -> PyResult<Circuit> {
        let builder = self.builder.clone();
        work.run(py, |budget| Ok(Circuit::of(builder.build_with(&budget.clone().into())?)))
    }
}
