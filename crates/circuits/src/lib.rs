//! Wireworld circuits made of named parts.
//!
//! A [`Circuit`] is a `.wire` file: cells, wires, [`Part`]s, inputs and probes. It gives a
//! [`Pattern`](plansza_automata::Pattern) for the engines to run, and saves any later generation
//! with its parts still parts. [`Circuit::trace`] drives its inputs and records its probes,
//! [`Circuit::test`] checks the tables in the file, and [`Circuit::describe`] works one out.
//!
//! [`load`] opens a circuit or a pattern by its name or path, and [`save`] writes either. A
//! [`CircuitBuilder`] makes a circuit in code, a [`Simulator`] runs one tick by tick, and a
//! [`Grader`] tests a folder of them. [`build`] makes one from equations, a table or BLIF.
//! Every long call obeys the [`Budget`] in its options. With the `serde` feature, results
//! serialise as the command line prints them.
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
#![warn(missing_debug_implementations)]

mod alone;
mod bench;
mod board;
mod build;
mod builder;
mod cell_graph;
mod circuit;
mod contact;
mod describe;
mod diagram;
mod document;
mod dump;
mod edit;
mod error;
mod examples;
mod faults;
mod foreign;
mod generation;
mod geometry;
mod grade;
mod include;
mod layout;
mod load;
mod marks;
mod measure;
mod object;
mod open_ends;
mod outline;
mod part;
mod placement;
mod route;
mod save;
#[cfg(feature = "serde")]
mod serial;
mod simulator;
mod terminal;
mod testbench;
mod timing;
mod trace;
mod unread;

pub use bench::BenchOptions;
pub use build::{BuildOptions, Built, build, build_file, build_typed};
pub use builder::{CircuitBuilder, RowValues, TypedSignals};
pub use circuit::{Circuit, CircuitOptions, is_circuit_rule};
pub use describe::{Backflow, Description, Periods, TruthRow};
pub use diagram::Diagram;
pub use document::resemblance::is_statement;
pub use edit::{PartSettings, Remedy};
pub use error::{BenchError, Concern, ParseError, Problem, Warning};
pub use examples::{EXAMPLES, Example, SOURCES};
pub use grade::{Grade, GradeOptions, Grader};
pub use include::IncludeOptions;
pub use load::{Content, LoadError, LoadOptions, Opened, load, read};
pub use marks::{Mark, Verdict};
pub use object::{Object, ObjectKind};
pub use outline::{BusBit, SignalBus, TestBlock};
pub use part::{DataSheet, PERIOD, Part, Port};
pub use placement::{Direction, Placement};
pub use plansza_host::{Budget, Place};
pub use save::{FileType, SaveError, save};
pub use simulator::Simulator;
pub use terminal::{Terminal, TerminalKind};
pub use testbench::{RowReport, Specification, TestReport};
pub use trace::{Channel, Feed, PartialTrace, Trace, TraceOptions};
