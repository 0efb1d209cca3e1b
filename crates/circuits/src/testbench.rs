//! Checking a circuit against tables and sequences.

use crate::document::{Name, Role, Test, TestKind};
use crate::response::{Bench, Stimulus, bit_at, check_width, number, spell};
use crate::syntax::error;
use crate::{BenchError, Circuit, CircuitOptions, ParseError, Problem};

/// A test looks at every input and probe at every tick, and keeps each pulse that it sees.
const MOST_SAMPLES: u64 = 100_000_000;

/// One row of a test, and what came of it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RowReport {
    /// Its line in the file that holds the test.
    pub line: usize,
    /// The value of each input.
    pub inputs: Vec<u64>,
    /// The value that each probe should have, where that matters.
    pub expected: Vec<Option<u64>>,
    /// The value that each had; `None` if it gave stray or repeated pulses.
    pub actual: Vec<Option<u64>>,
}

impl RowReport {
    /// Whether every probe had its value.
    pub fn passed(&self) -> bool {
        self.expected
            .iter()
            .zip(&self.actual)
            .all(|(expected, actual)| expected.is_none() || expected == actual)
    }
}

/// One `Table` or `Sequence`, and what came of it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TestReport {
    /// Its first line.
    pub line: usize,
    /// The names of its inputs.
    pub inputs: Vec<String>,
    /// The names of its probes.
    pub probes: Vec<String>,
    /// Its rows.
    pub rows: Vec<RowReport>,
}

impl TestReport {
    /// Whether every row passed.
    pub fn passed(&self) -> bool {
        self.rows.iter().all(RowReport::passed)
    }
}

/// The tests of a circuit file, to be run on other circuits. The file need hold nothing else.
#[derive(Clone)]
pub struct Specification(Circuit);

impl Specification {
    /// Reads the tests, buses and period of a circuit file.
    ///
    /// # Errors
    /// At the first line that is malformed.
    pub fn read(bytes: Vec<u8>) -> Result<Self, ParseError> {
        Circuit::lay_out(bytes, &CircuitOptions::default()).map(Self)
    }

    /// Runs the tests on `circuit`, whose own tests play no part.
    ///
    /// # Errors
    /// At a name in the specification that the circuit lacks, or a value that does not fit.
    pub fn test(&self, circuit: &Circuit) -> Result<Vec<TestReport>, ParseError> {
        circuit.test_against(&self.0)
    }
}

impl Circuit {
    /// Runs the file's tests.
    ///
    /// # Errors
    /// At a name that the circuit lacks, a value that does not fit its signal, or a test that is
    /// too long.
    pub fn test(&self) -> Result<Vec<TestReport>, ParseError> {
        self.test_against(self)
    }

    fn test_against(&self, specification: &Self) -> Result<Vec<TestReport>, ParseError> {
        specification.document.tests.iter().map(|test| self.run_test(test, specification)).collect()
    }

    fn run_test(&self, test: &Test, specification: &Self) -> Result<TestReport, ParseError> {
        let period = specification.document.period().into();
        let at = |name: &Name| {
            let span = name.1.clone();
            move |cause: BenchError| error(&specification.text, span, cause.into())
        };
        let signals = |role, names: &[Name]| -> Result<Vec<_>, _> {
            names
                .iter()
                .map(|name| {
                    self.signal(role, &name.0, &specification.document.buses).map_err(at(name))
                })
                .collect()
        };
        let (inputs, probes) =
            (signals(Role::Input, &test.inputs)?, signals(Role::Probe, &test.probes)?);
        let bench = Bench::new(self, period).map_err(at(&test.probes[0]))?;
        let ticks_a_row = if test.kind == TestKind::Sequence { period } else { bench.lead_in };
        let watched = bench.net.inputs.len() + bench.net.probes.len();
        if ticks_a_row * test.rows.len() as u64 * watched as u64 > MOST_SAMPLES {
            let limit =
                "100,000,000 for a test's rows times its period times the inputs and probes";
            return Err(error(
                &specification.text,
                test.probes[0].1.clone(),
                Problem::Limit(limit),
            ));
        }
        let mut stream = vec![vec![false; bench.net.inputs.len()]; test.rows.len()];
        for (stimulus, (_, given, expected)) in stream.iter_mut().zip(&test.rows) {
            for ((name, signal), &value) in test.inputs.iter().zip(&inputs).zip(given) {
                spell(stimulus, &name.0, signal, value).map_err(at(name))?;
            }
            for ((name, signal), value) in test.probes.iter().zip(&probes).zip(expected) {
                check_width(&name.0, signal.len(), value.unwrap_or(0)).map_err(at(name))?;
            }
        }

        let bits = match test.kind {
            TestKind::Table => each_alone(&bench, &stream),
            TestKind::Sequence => in_sequence(&bench, &stream, period),
        };
        let rows = test.rows.iter().cloned().zip(bits).map(|((line, inputs, expected), bits)| {
            let actual = probes
                .iter()
                .map(|signal| number(signal.iter().map(|&probe| bits[probe])))
                .collect();
            RowReport { line, inputs, expected, actual }
        });
        let names = |names: &[Name]| names.iter().map(|name| name.0.clone()).collect();
        Ok(TestReport {
            line: test.line,
            inputs: names(&test.inputs),
            probes: names(&test.probes),
            rows: rows.collect(),
        })
    }
}

/// For each stimulus, a bit for each probe.
fn each_alone(bench: &Bench<'_>, stream: &[Stimulus]) -> Vec<Vec<Option<bool>>> {
    let baseline = bench.baseline();
    let bits = |stimulus| bench.answer(stimulus, &baseline).0.iter().map(|one| one.bit).collect();
    stream.iter().map(bits).collect()
}

/// The same, with the stimuli fed a `period` apart.
fn in_sequence(bench: &Bench<'_>, stream: &[Stimulus], period: u64) -> Vec<Vec<Option<bool>>> {
    let recording = bench.settle(stream, period);
    let slots: Vec<_> = (0..)
        .zip(&recording.probes)
        .map(|(probe, pulses)| (pulses, bench.first_slot(probe, pulses, period)))
        .collect();
    let bits = |row: u64| {
        slots.iter().map(|(pulses, first)| bit_at(pulses, first + row * period, period)).collect()
    };
    (0..stream.len() as u64).map(bits).collect()
}
