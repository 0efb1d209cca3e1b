//! The flags that name a circuit, and how its faults are shown.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use plansza_automata::{Neighbourhood, Output, Pattern, RuleFolders, Topology};
use plansza_circuits::{
    Budget, Circuit, Content, Feed, LoadError, LoadOptions, Opened, ParseError, TypedSignals,
    Warning,
};
use plansza_host::files;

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
    parts: PartFlags,
    #[command(flatten)]
    reading: ReadingFlags,
}

#[derive(clap::Args)]
pub struct PartFlags {
    /// Take this part of the file's own by itself, with its ports as inputs and probes
    #[arg(long, value_name = "NAME")]
    pub part: Option<String>,
    /// Let `Include` lines look in this folder too; may be repeated
    #[arg(long, value_name = "FOLDER", value_parser = existing_folder)]
    pub include_from: Vec<PathBuf>,
}

fn existing_folder(name: &str) -> Result<PathBuf> {
    let is_folder = files::info(Path::new(name)).is_some_and(|info| info.is_folder);
    is_folder.then(|| name.into()).context("there is no such folder")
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
    fn open(&self, input: &Path, torus: Option<Size>, limits: &Budget) -> Result<Opened> {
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
        options.circuit.includes.folders = self.parts.include_from.clone();
        let mut opened = supervise(limits, |budget| {
            options.circuit.budget = budget;
            plansza_circuits::load(input, &options).map_err(explain)
        })?;
        warn_of_oddities(&opened.name, &opened.warnings);
        if let Some(part) = &self.parts.part {
            let alone = opened.content.into_circuit(limits)?.part_alone(part);
            let alone = alone.map_err(|error| anyhow!("{}: {}", opened.name, error.message()))?;
            opened.content = Content::Circuit(Box::new(alone));
        }
        Ok(opened)
    }

    /// Loads it, and warns of accidental contacts.
    pub fn load(&self, torus: Option<Size>, limits: &Budget) -> Result<Content> {
        let opened = self.open(&self.input, torus, limits)?;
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

impl Runnable {
    /// The `diagrams` are the pictures that are to show its parts and names.
    pub fn new(content: Content, diagrams: &'static [Output]) -> Self {
        let (pattern, circuit) = match content {
            Content::Circuit(circuit) => (circuit.pattern(), Some(*circuit)),
            Content::Pattern(pattern) => (*pattern, None),
        };
        Self { pattern, output: CircuitOutput { circuit, diagrams } }
    }
}

#[derive(clap::Args)]
pub struct DriveFlags {
    /// Feed an input bits (a=0110), or a bus numbers (n=3,9,15), one each period; may be repeated
    #[arg(short, long, value_name = "NAME=VALUES")]
    drive: Vec<String>,
}

impl DriveFlags {
    pub fn values(&self, circuit: &Circuit) -> Result<Vec<(String, Vec<u64>)>> {
        let parsed = |drive: &String| {
            circuit.parse_drive(drive).with_context(|| format!("in `--drive {drive}`"))
        };
        self.drive.iter().map(parsed).collect()
    }

    /// For a run on an engine, if anything is to be fed.
    pub fn feed(&self, content: &Content) -> Result<Option<Feed>> {
        match content {
            _ if self.drive.is_empty() => Ok(None),
            Content::Circuit(circuit) => Ok(Some(circuit.feed(&self.values(circuit)?)?)),
            Content::Pattern(_) => bail!(
                "a pattern has no inputs to drive; convert it to .wire, and add `Input` lines"
            ),
        }
    }
}

#[derive(clap::Args)]
pub struct SignalFlags {
    /// Add an input; may be repeated
    #[arg(long = "input", value_name = "NAME=X,Y")]
    added_inputs: Vec<String>,
    /// Add a probe; may be repeated
    #[arg(long = "probe", value_name = "NAME=X,Y")]
    probes: Vec<String>,
    /// Group inputs or probes into a number, highest bit first; may be repeated
    #[arg(long = "bus", value_name = "NAME=A,B,...")]
    buses: Vec<String>,
}

impl SignalFlags {
    pub fn typed(&self) -> TypedSignals {
        let mut signals = TypedSignals::default();
        signals.inputs = self.added_inputs.clone();
        signals.probes = self.probes.clone();
        signals.buses = self.buses.clone();
        signals
    }
}

/// A circuit, with more inputs, probes and buses than its file has.
#[derive(clap::Args)]
pub struct BenchSource {
    #[command(flatten)]
    pub source: CircuitSource,
    #[command(flatten)]
    signals: SignalFlags,
}

/// A circuit whose warnings have been shown.
pub struct CheckedCircuit {
    pub circuit: Circuit,
    pub warning_count: usize,
}

impl BenchSource {
    pub fn load(&self, limits: &Budget) -> Result<CheckedCircuit> {
        self.load_other(&self.source.input, limits)
    }

    /// Another `input`, by the same flags.
    pub fn load_other(&self, input: &Path, limits: &Budget) -> Result<CheckedCircuit> {
        let opened = self.source.open(input, None, limits)?;
        let circuit = supervise(limits, |budget| {
            let circuit =
                self.signals.typed().added_to(opened.content.into_circuit(&budget)?, &budget);
            circuit.map_err(|error| {
                anyhow!("in the flag for `{}`: {}", error.place.excerpt, error.problem)
            })
        })?;
        let warnings = circuit.check();
        show_warnings(&opened.name, &warnings);
        Ok(CheckedCircuit {
            circuit,
            warning_count: warnings.iter().filter(|warning| !warning.is_note()).count(),
        })
    }
}
