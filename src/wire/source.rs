//! Reading a circuit, from a circuit file or a pattern file.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use plansza_automata::{Neighbourhood, Pattern, ReadOptions, Rule};
use plansza_circuits::{Circuit, CircuitOptions, EXAMPLES, Example, ParseError, Warning};
use plansza_host::files::{Input, OpenError};
use plansza_live::{Content, Drawing, Failure};

use crate::simulation::{CircuitWriter, Size, unopened, warn_of_oddities};
use crate::terminal::{Located, warn_at};

#[derive(Clone, Copy, clap::ValueEnum)]
enum NeighbourhoodFlag {
    Moore,
    VonNeumann,
}

#[derive(clap::Args)]
pub struct Source {
    /// A circuit file, an RLE, macrocell or MCell file, `-`, or a built-in circuit's name
    input: PathBuf,
    /// The cells that count as neighbours, whatever the file says
    #[arg(long, alias = "neighborhood", ignore_case = true)]
    neighbourhood: Option<NeighbourhoodFlag>,
}

pub fn locate(file: &str, error: ParseError) -> Located {
    Located { file: file.to_owned(), place: *error.place, message: error.problem.to_string() }
}

/// Shows warnings, and says how many there were.
pub fn show(file: &str, warnings: Vec<Warning>) -> usize {
    let count = warnings.len();
    for Warning { place, concern, .. } in warnings {
        warn_at(&Located { file: file.to_owned(), place, message: concern.to_string() });
    }
    count
}

/// The error for a file that could not be read, with its line if one is at fault.
pub fn unreadable(name: &str, Failure { message, place }: Failure) -> anyhow::Error {
    match place {
        Some(place) => Located { file: name.to_owned(), place, message }.into(),
        None => anyhow::anyhow!("cannot read {name}: {message}"),
    }
}

pub fn open(path: &Path) -> Result<Input> {
    let example = |example: Example| Input {
        name: example.name.to_owned(),
        reader: Box::new(example.text.as_bytes()),
    };
    let input = Input::open(path)?.or_else(|| Example::named(&path.to_string_lossy()).map(example));
    input.ok_or_else(|| {
        unopened(
            OpenError::missing(path, EXAMPLES.iter().map(|example| example.name)),
            "wire examples",
        )
    })
}

impl Source {
    pub fn new(input: PathBuf) -> Self {
        Self { input, neighbourhood: None }
    }

    fn options(&self) -> CircuitOptions {
        let mut options = CircuitOptions::default();
        options.neighbourhood = self.neighbourhood.map(|flag| match flag {
            NeighbourhoodFlag::Moore => Neighbourhood::Moore,
            NeighbourhoodFlag::VonNeumann => Neighbourhood::VonNeumann,
        });
        options
    }

    fn read(&self, torus: Option<Size>, memory: Option<u64>) -> Result<(String, Content)> {
        let Input { name, reader } = open(&self.input)?;
        let (mut circuits, mut patterns) = (self.options(), ReadOptions::default());
        (circuits.torus, circuits.memory) = (torus.map(|size| (size.width, size.height)), memory);
        (patterns.topology, patterns.memory) = (torus.map(Size::torus), memory);
        patterns.default_rule = Rule::wireworld(Neighbourhood::Moore);
        let mut content = Content::read(reader, &patterns, &circuits)
            .map_err(|failure| unreadable(&name, failure))?;
        let Content::Pattern(loaded) = &mut content else { return Ok((name, content)) };
        warn_of_oddities(&name, loaded);
        let pattern = &mut loaded.pattern;
        ensure!(
            pattern.rule().is_wireworld(),
            "{name} is a pattern of {}, not Wireworld; use `plansza life`",
            pattern.rule()
        );
        if let Some(neighbourhood) = circuits.neighbourhood {
            pattern.set_rule(Rule::wireworld(neighbourhood).on(pattern.rule().topology()))?;
        }
        Ok((name, content))
    }

    fn read_and_warn(&self, torus: Option<Size>, memory: Option<u64>) -> Result<Content> {
        let (name, content) = self.read(torus, memory)?;
        if let Content::Circuit(circuit) = &content {
            show(&name, circuit.warnings());
        }
        Ok(content)
    }

    /// The pattern, and how to write a generation of it as a circuit file.
    pub fn load(
        &self,
        torus: Option<Size>,
        memory: Option<u64>,
    ) -> Result<(Pattern, Box<CircuitWriter>)> {
        let (pattern, circuit) = match self.read_and_warn(torus, memory)? {
            Content::Circuit(circuit) => (circuit.pattern(), Some(circuit)),
            Content::Pattern(loaded) => (loaded.pattern, None),
        };
        let writer = move |pattern: &Pattern, out: &mut dyn Write| {
            let text = match &circuit {
                Some(circuit) => circuit.save(pattern)?,
                None => Circuit::from_pattern(pattern)?.text().to_owned(),
            };
            Ok(out.write_all(text.as_bytes())?)
        };
        Ok((pattern, Box::new(writer)))
    }

    /// The cells, with the parts that they make.
    pub fn drawing(&self, torus: Option<Size>, memory: Option<u64>) -> Result<Drawing> {
        Ok(match self.read_and_warn(torus, memory)? {
            Content::Circuit(circuit) => (*circuit).into(),
            Content::Pattern(loaded) => loaded.pattern.into(),
        })
    }

    /// The file's name, and its circuit.
    pub fn circuit(&self) -> Result<(String, Circuit)> {
        Ok(match self.read(None, None)? {
            (name, Content::Circuit(circuit)) => (name, *circuit),
            (name, Content::Pattern(loaded)) => (name, Circuit::from_pattern(&loaded.pattern)?),
        })
    }
}

/// A circuit, with more inputs, probes and buses than its file has.
#[derive(clap::Args)]
pub struct BenchSource {
    #[command(flatten)]
    source: Source,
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

impl BenchSource {
    /// The circuit, and how many warnings were shown about it.
    pub fn load(&self) -> Result<(Circuit, usize)> {
        let (name, mut circuit) = self.source.circuit()?;
        let flags = [("Input", &self.inputs), ("Probe", &self.probes), ("Bus", &self.buses)];
        let lines: String = flags
            .iter()
            .flat_map(|(keyword, values)| {
                values.iter().map(move |value| format!("\n{keyword}: {value}"))
            })
            .collect();
        if !lines.is_empty() {
            let text = circuit.text().to_owned() + &lines;
            circuit = Circuit::read(text.into(), &self.source.options()).map_err(|error| {
                anyhow::anyhow!("in the flag for `{}`: {}", error.place.excerpt, error.problem)
            })?;
        }
        let warnings = show(&name, circuit.warnings()) + show(&name, circuit.timing_warnings());
        Ok((circuit, warnings))
    }
}
