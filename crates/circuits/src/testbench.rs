//! Checking a circuit against tables and sequences.

use crate::bench::{Bench, Stimulus, bit_at, check_width, number, spell};
use crate::document::Document;
use crate::document::model::{Mention, Test, TestKind, TestRow};
use crate::faults::Faults;
use crate::{BenchError, BenchOptions, Circuit, CircuitOptions, ParseError, Problem, TerminalKind};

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
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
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
#[derive(Clone, Debug)]
pub struct Specification(Circuit);

impl Specification {
    /// Reads the tests, buses and period of a circuit file.
    ///
    /// # Errors
    /// At [all](ParseError::all) the lines that are malformed.
    pub fn read(bytes: Vec<u8>) -> Result<Self, ParseError> {
        Self::read_with(bytes, &CircuitOptions::default())
    }

    pub(crate) fn read_with(bytes: Vec<u8>, options: &CircuitOptions) -> Result<Self, ParseError> {
        Faults::gather(|faults| Circuit::read_unchecked(bytes, options, faults)).map(Self)
    }

    /// Runs the tests on `circuit`, whose own tests play no part.
    ///
    /// # Errors
    /// At a name in the specification that the circuit lacks, or a value that does not fit.
    pub fn test(&self, circuit: &Circuit) -> Result<Vec<TestReport>, ParseError> {
        self.test_with(circuit, &BenchOptions::default())
    }

    /// Like [`test`](Self::test), within a budget.
    ///
    /// # Errors
    /// Also at the test during which the budget runs out or is stopped.
    pub fn test_with(
        &self,
        circuit: &Circuit,
        options: &BenchOptions,
    ) -> Result<Vec<TestReport>, ParseError> {
        circuit.run_tests(&self.0.document, options)
    }
}

impl Circuit {
    /// Runs the file's tests.
    ///
    /// # Errors
    /// At a name that the circuit lacks, a value that does not fit its signal, or a test that is
    /// too long.
    pub fn test(&self) -> Result<Vec<TestReport>, ParseError> {
        self.test_with(&BenchOptions::default())
    }

    /// Like [`test`](Self::test), within a budget.
    ///
    /// # Errors
    /// Also at the test during which the budget runs out or is stopped.
    pub fn test_with(&self, options: &BenchOptions) -> Result<Vec<TestReport>, ParseError> {
        self.run_tests(&self.document, options)
    }

    /// Runs the tests that `holder` has, with its buses and its period.
    fn run_tests(
        &self,
        holder: &Document,
        options: &BenchOptions,
    ) -> Result<Vec<TestReport>, ParseError> {
        Faults::gather(|faults| {
            holder.model.tests.iter().for_each(|test| self.check_test(test, holder, faults));
            Ok(())
        })?;
        holder.model.tests.iter().map(|test| self.run_test(test, holder, options)).collect()
    }

    /// Notes each name in the heading of a test that the circuit lacks.
    fn check_test(&self, test: &Test, holder: &Document, faults: &mut Faults) {
        let inputs = test.inputs.iter().map(|mention| (TerminalKind::Input, mention));
        let probes = test.probes.iter().map(|mention| (TerminalKind::Probe, mention));
        for (kind, mention) in inputs.chain(probes) {
            if !faults.is_full()
                && let Err(cause) = self.signal(kind, &mention.name, &holder.model.buses)
            {
                faults.add(holder.error_at(mention, cause));
            }
        }
    }

    fn run_test(
        &self,
        test: &Test,
        holder: &Document,
        options: &BenchOptions,
    ) -> Result<TestReport, ParseError> {
        // Find the terminals behind each name.
        let signals = |kind, mentions: &[Mention]| -> Result<Vec<Vec<usize>>, ParseError> {
            let signal = |mention: &Mention| {
                self.signal(kind, &mention.name, &holder.model.buses)
                    .map_err(|cause| holder.error_at(mention, cause))
            };
            mentions.iter().map(signal).collect()
        };
        let inputs = signals(TerminalKind::Input, &test.inputs)?;
        let probes = signals(TerminalKind::Probe, &test.probes)?;

        // Refuse a test that would run for hours.
        let in_heading = |cause: BenchError| holder.error_at(&test.probes[0], cause);
        let period = holder.model.period().into();
        let bench = Bench::new(self, period, &options.budget).map_err(in_heading)?;
        let ticks_a_row = if test.kind == TestKind::Sequence { period } else { bench.lead_in };
        let watched = bench.input_count() + bench.probe_count();
        if ticks_a_row * test.rows.len() as u64 * watched as u64 > MOST_SAMPLES {
            let limit =
                "100,000,000 for a test's rows times its period times the inputs and probes";
            return Err(holder.error_at(&test.probes[0], Problem::Limit(limit)));
        }

        // Turn each row into bits, and make sure that every value fits its signal.
        let mut stream = vec![vec![false; bench.input_count()]; test.rows.len()];
        for (stimulus, row) in stream.iter_mut().zip(&test.rows) {
            for (column, mention) in test.inputs.iter().enumerate() {
                spell(stimulus, &mention.name, &inputs[column], row.inputs[column])
                    .map_err(|cause| holder.error_at(mention, cause))?;
            }
            for (column, mention) in test.probes.iter().enumerate() {
                check_width(&mention.name, probes[column].len(), row.expected[column].unwrap_or(0))
                    .map_err(|cause| holder.error_at(mention, cause))?;
            }
        }

        // Feed the rows, and put the bits that come out together into numbers.
        let answers = match test.kind {
            TestKind::Table => each_alone(&bench, &stream),
            TestKind::Sequence => in_sequence(&bench, &stream, period),
        };
        let report = |(row, bits): (&TestRow, ProbeBits)| {
            let value = |signal: &Vec<usize>| number(signal.iter().map(|&probe| bits[probe]));
            let TestRow { line, inputs, expected } = row.clone();
            RowReport { line, inputs, expected, actual: probes.iter().map(value).collect() }
        };
        let names = |mentions: &[Mention]| mentions.iter().map(|one| one.name.clone()).collect();
        Ok(TestReport {
            line: test.line,
            inputs: names(&test.inputs),
            probes: names(&test.probes),
            rows: test.rows.iter().zip(answers.map_err(in_heading)?).map(report).collect(),
        })
    }
}

/// A bit for each probe; `None` where it gave stray pulses.
type ProbeBits = Vec<Option<bool>>;

/// The answer to each stimulus, when it is fed alone.
fn each_alone(bench: &Bench<'_>, stream: &[Stimulus]) -> Result<Vec<ProbeBits>, BenchError> {
    let baseline = bench.baseline()?;
    bench.run_each(stream.len(), "row", |row| {
        let response = bench.respond(&stream[row], &baseline)?;
        Ok(response.readings.iter().map(|reading| reading.bit).collect())
    })
}

/// The answer to each stimulus, when they are fed a `period` apart.
fn in_sequence(
    bench: &Bench<'_>,
    stream: &[Stimulus],
    period: u64,
) -> Result<Vec<ProbeBits>, BenchError> {
    let pulses = bench.settle(stream, period)?.probes;
    let first_slot = |probe: usize| bench.first_slot(probe, &pulses[probe], period);
    let first_slots: Vec<u64> = (0..pulses.len()).map(first_slot).collect();
    let bits = |row: u64| {
        let bit = |probe: usize| bit_at(&pulses[probe], first_slots[probe] + row * period, period);
        (0..pulses.len()).map(bit).collect()
    };
    Ok((0..stream.len() as u64).map(bits).collect())
}
