//! The flags that name a circuit, and how its faults are shown.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use plansza_automata::{Neighbourhood, Pattern, RuleFolders, Topology};
use plansza_circuits::{
    Budget, Circuit, CircuitBuilder, CircuitOptions, Content, LoadError, LoadOptions, Opened,
    ParseError, TerminalKind, Warning,
};

use crate::simulation::{
    CircuitOutput, ReadingFlags, Size, unopened, unreadable, warn_of_oddities,
};
use crate::terminal::{FileErrors, Located, note_at, supervise, warn_at};

#[derive(Clone, Copy, clap::ValueEnum)]
enum NeighbourhoodFlag {
    Moore,
    VonNeumann,
}

#[derive(clap::Args)]
pub struct CircuitSource {
    /// A circuit or pattern file, `-`, a built-in circuit's name, or the text of either
    pub input: PathBuf,
    /// The cells that count as neighbours, whatever the file says
    #[arg(long, alias = "neighborhood", ignore_case = true)]
    neighbourhood: Option<NeighbourhoodFlag>,
    #[command(flatten)]
    reading: ReadingFlags,
}

/// The error as the terminal shows it: with the line at fault, or the command that would help.
pub fn explain(error: LoadError) -> anyhow::Error {
    match error {
        LoadError::Open(cause) => unopened(cause, "wire examples"),
        LoadError::Read { name, cause, .. } => unreadable(&name, cause),
        LoadError::Parse { name, cause, .. } => {
            let locate = |error: &ParseError| Located {
                file: name.clone(),
                place: (*error.place).clone(),
                message: error.message(),
            };
            let errors = cause.all().map(locate).collect();
            FileErrors { errors, is_cut_short: cause.is_cut_short() }.into()
        }
        LoadError::NotWireworld { .. } => anyhow!("{error}; use `plansza life`"),
        _ => error.into(),
    }
}

pub fn show_warnings(file: &str, warnings: &[Warning]) {
    for warning in warnings {
        let show = if warning.is_note() { note_at } else { warn_at };
        let place = warning.place.clone();
        show(&Located { file: file.to_owned(), place, message: warning.message() });
    }
}

impl CircuitSource {
    fn open(&self, torus: Option<Size>, limits: &Budget) -> Result<Opened> {
        let mut options = LoadOptions::default();
        options.circuit.torus = torus.map(|size| (size.width, size.height));
        options.circuit.neighbourhood = self.neighbourhood.map(|flag| match flag {
            NeighbourhoodFlag::Moore => Neighbourhood::Moore,
            NeighbourhoodFlag::VonNeumann => Neighbourhood::VonNeumann,
        });
        options.is_on_plane = self.reading.board(torus)? == Some(Topology::PLANE);
        options.symbols = self.reading.symbols.clone();
        options.entry = self.reading.entry.clone();
        options.rule_folders = RuleFolders::new(&self.reading.rules);
        options.cell_pixels = self.reading.cell_pixels;
        let opened = supervise(limits, |budget| {
            options.circuit.budget = budget;
            plansza_circuits::load(&self.input, &options).map_err(explain)
        })?;
        warn_of_oddities(&opened.name, &opened.warnings);
        Ok(opened)
    }

    /// Loads it, and warns of accidental contacts.
    pub fn load(&self, torus: Option<Size>, limits: &Budget) -> Result<Content> {
        let opened = self.open(torus, limits)?;
        if let Content::Circuit(circuit) = &opened.content {
            show_warnings(&opened.name, &circuit.warnings());
        }
        Ok(opened.content)
    }
}

/// The cells to run, and what a saved generation of them keeps.
pub struct Runnable {
    pub pattern: Pattern,
    pub output: CircuitOutput,
}

impl From<Content> for Runnable {
    fn from(content: Content) -> Self {
        match content {
            Content::Circuit(circuit) => Self {
                pattern: circuit.pattern(),
                output: CircuitOutput { circuit: Some(*circuit) },
            },
            Content::Pattern(pattern) => {
                Self { pattern: *pattern, output: CircuitOutput { circuit: None } }
            }
        }
    }
}

/// A circuit, with more inputs, probes and buses than its file has.
#[derive(clap::Args)]
pub struct BenchSource {
    #[command(flatten)]
    source: CircuitSource,
    /// Add an input; may be repeated
    #[arg(long = "input", value_name = "NAME=X,Y")]
    inputs: Vec<String>,
    /// Add a probe; may be repeated
    #[arg(long = "probe", value_name = "NAME=X,Y")]
    probes: Vec<String>,
    /// Group inputs or probes into a number, highest bit first; may be repeated
    #[arg(long = "bus", value_name = "NAME=A,B,...")]
    buses: Vec<String>,
}

/// A circuit whose warnings have been shown.
pub struct CheckedCircuit {
    pub circuit: Circuit,
    pub has_warnings: bool,
}

impl BenchSource {
    pub fn load(&self, limits: &Budget) -> Result<CheckedCircuit> {
        let opened = self.source.open(None, limits)?;
        let circuit = supervise(limits, |budget| {
            self.with_signals(opened.content.into_circuit(&budget)?, budget)
        })?;
        let warnings = [circuit.warnings(), circuit.timing_warnings()].concat();
        show_warnings(&opened.name, &warnings);
        Ok(CheckedCircuit { circuit, has_warnings: !warnings.iter().all(Warning::is_note) })
    }

    fn with_signals(&self, circuit: Circuit, budget: Budget) -> Result<Circuit> {
        if self.inputs.is_empty() && self.probes.is_empty() && self.buses.is_empty() {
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
        builder.build_with(&CircuitOptions::from(budget)).map_err(|error| {
            anyhow!("in the flag for `{}`: {}", error.place.excerpt, error.problem)
        })
    }
}
