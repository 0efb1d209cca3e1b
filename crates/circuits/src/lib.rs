//! Wireworld circuits made of named parts.
//!
//! A [`Circuit`] is a `.wire` file: cells, wires, [`Part`]s, inputs and probes. It gives a
//! [`Pattern`](plansza_automata::Pattern) for the engines to run, and saves any later generation
//! with its parts still parts. [`Circuit::trace`] drives its inputs and records its probes,
//! [`Circuit::test`] checks the tables in the file, and [`Circuit::describe`] works one out.
//!
//! ```
//! use plansza_circuits::Circuit;
//!
//! let circuit: Circuit = "
//!     Input: 0, 0, a
//!     Input: 0, 6, b
//!     XOR: 0, 0
//!     Probe: 6, 3, differ
//! ".parse()?;
//! let description = circuit.describe()?;
//! let column: Vec<_> = description.rows.iter().map(|row| row.outputs[0]).collect();
//! assert_eq!(column, [Some(false), Some(true), Some(true), Some(false)]);
//! assert_eq!(description.delays, [Some(6..=6)]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod circuit;
mod contact;
mod describe;
mod document;
mod edit;
mod error;
mod examples;
mod layout;
mod object;
mod part;
mod placement;
mod response;
mod save;
mod shapes;
mod simulator;
mod syntax;
mod testbench;
mod timing;
mod trace;

pub use circuit::{Circuit, CircuitOptions};
pub use describe::{Backflow, Description, Periods, TruthRow};
pub use error::{BenchError, Concern, ParseError, Problem, Warning};
pub use examples::{EXAMPLES, Example};
pub use object::{Object, ObjectKind};
pub use part::{DataSheet, PERIOD, Part, Port};
pub use placement::{Direction, Placement};
pub use plansza_host::Place;
pub use testbench::{RowReport, Specification, TestReport};
pub use trace::{Channel, Trace, TraceOptions};

/// A cell's column and row.
type Spot = (i64, i64);

/// The spot itself and the eight round it, in reading order.
fn around((x, y): Spot) -> [Spot; 9] {
    std::array::from_fn(|index| (x + index as i64 % 3 - 1, y + index as i64 / 3 - 1))
}

/// Whether patterns under `rule` are circuits.
pub fn is_circuit_rule(rule: &plansza_automata::Rule) -> bool {
    rule.is_wireworld()
}
