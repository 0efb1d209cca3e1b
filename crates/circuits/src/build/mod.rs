//! From what a circuit should do to a circuit that does it.
//!
//! ```text
//!     source/      equations, tables or BLIF, read into a Design
//!     logic/       simplified, and mapped to our parts as a Netlist
//!     layout/      placed, with its wires, crossings and loops
//!     listing.rs   written as a circuit file, with tests
//!     proof.rs     whose cells are then run against the Design
//! ```

mod design;
mod layout;
mod listing;
mod logic;
mod netlist;
mod proof;
mod source;

use std::path::Path;

use plansza_automata::Point;
use plansza_host::{Budget, decode};

use self::design::Fault;
use self::source::Source;
use crate::load::{circuit_bytes, open};
use crate::{Circuit, CircuitOptions, LoadError, ParseError, Part, Problem};

/// How to build. None of it changes the circuit.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BuildOptions {
    /// What the work may use, what stops it, and who hears of its progress.
    pub budget: Budget,
}

impl From<Budget> for BuildOptions {
    fn from(budget: Budget) -> Self {
        Self { budget }
    }
}

/// A circuit that has been built. With the `serde` feature it serialises, without the circuit, as the
/// line of `plansza wire build --json`.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Built {
    /// The circuit.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub circuit: Circuit,
    /// Its parts, but for the crossings.
    pub gates: usize,
    /// Its crossings.
    pub crossings: usize,
    /// The bits that it remembers.
    pub registers: usize,
    /// The columns that its cells span.
    pub width: u64,
    /// The rows likewise.
    pub height: u64,
    /// The generations from its inputs to its probes.
    pub delay: u64,
    /// The generations between two rows.
    pub period: u32,
    /// How many rows its cells have been run on, and have answered as the source does.
    pub rows_checked: u64,
    /// Whether those were all that there are.
    pub is_exhaustive: bool,
    /// Sentences on what had to be assumed about the source.
    pub notes: Vec<String>,
}

/// Makes a circuit from a circuit file with `Logic` or a `Table`, or from BLIF.
///
/// ```
/// use plansza_circuits::{BuildOptions, build};
///
/// let source = "
///     Logic: en d -> q
///       next q = en & d | !en & q
///     End";
/// let built = build(source, &BuildOptions::default())?;
/// assert_eq!(built.registers, 1);
/// assert!(built.circuit.text().contains("Multiplexer"));
/// assert!(built.circuit.test()?[0].passed());
/// # Ok::<(), plansza_circuits::ParseError>(())
/// ```
///
/// # Errors
/// At the place in the source that is malformed, has a name that nothing drives or a loop without a
/// register, or fails its own test; or if the design is past a limit, or the budget is stopped.
pub fn build(source: &str, options: &BuildOptions) -> Result<Built, ParseError> {
    let source = Source::read(source, &options.budget)?;
    build_from(&source, &options.budget).map_err(|fault| source.locate(fault))
}

/// Like [`build`], from what somebody has typed, in which equations need no `Logic` block.
///
/// # Errors
/// As for [`build`], with the lines counted as they were typed.
pub fn build_typed(typed: &str, options: &BuildOptions) -> Result<Built, ParseError> {
    let starts_a_block = |line: &str| {
        let word = line.trim().split([' ', ':']).next().unwrap_or_default().to_lowercase();
        !line.contains('=') && ["logic", "table", ".model", ".names"].contains(&word.as_str())
    };
    if typed.lines().any(starts_a_block) {
        return build(typed, options);
    }
    build(&format!("Logic\n{typed}\nEnd\n"), options).map_err(|mut error| {
        let others = error.others.iter_mut().flat_map(|others| &mut others.errors);
        for place in others.map(|other| &mut other.place).chain([&mut error.place]) {
            place.line = (place.line - 1).max(1);
        }
        error
    })
}

/// Like [`build`], from a file, standard input for `-`, or one of the [`SOURCES`](crate::SOURCES).
///
/// # Errors
/// If it cannot be read, or as for `build`.
pub fn build_file(path: impl AsRef<Path>, options: &BuildOptions) -> Result<Built, LoadError> {
    let input = open(path.as_ref())?;
    let text = decode(circuit_bytes(input.reader, &input.name, &options.budget)?);
    build(&text, options).map_err(|cause| LoadError::in_file(&input.name, cause))
}

fn build_from(source: &Source, budget: &Budget) -> Result<Built, Fault> {
    let design = &source.design;
    let whole = |problem: Problem| Fault { spot: design.heading.clone(), problem };
    let netlist = logic::netlist_of(design, budget).map_err(whole)?;
    let layout = layout::lay_out(&netlist, budget).map_err(whole)?;
    let text = listing::text_of(source, &layout);
    let circuit = Circuit::read(text.into(), &CircuitOptions::from(budget.clone()));
    let circuit = circuit.map_err(|error| whole(error.problem))?;
    let checked = proof::run_against(design, &circuit, layout.delay, budget).map_err(whole)?;

    let size = Point::from_fn(|axis| {
        let places = || circuit.layout.cells.keys().map(|place| place[axis]);
        places().max().unwrap_or(0).abs_diff(places().min().unwrap_or(0)) + 1
    });
    let crossings = layout.parts().filter(|&part| part == Part::Crossing).count();
    let mut notes = source.notes.clone();
    if let Some(stated) = source.period.filter(|&stated| stated != layout.period) {
        notes.push(format!(
            "the layout decides the period, which is {} and not {stated}",
            layout.period
        ));
    }
    Ok(Built {
        gates: layout.parts().count() - crossings,
        crossings,
        registers: layout.loops.len(),
        width: size.x,
        height: size.y,
        delay: layout.delay,
        period: layout.period,
        rows_checked: checked.rows,
        is_exhaustive: checked.is_exhaustive,
        notes,
        circuit,
    })
}
