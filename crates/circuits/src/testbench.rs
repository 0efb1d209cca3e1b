//! Checking a circuit against tables and sequences.

use std::collections::BTreeSet;

use crate::bench::{Bench, Stimulus, bit_at, check_width, number, spell};
use crate::document::model::{Mention, Test, TestKind, TestRow};
use crate::document::{Document, MOST_ROWS};
use crate::error::LineConcern;
use crate::faults::Faults;
use crate::terminal::same_name;
use crate::{
    BenchError, BenchOptions, Circuit, CircuitOptions, Concern, ParseError, Problem, TerminalKind,
    Warning,
};

/// A test looks at every input and probe at every tick, and keeps each pulse that it sees.
pub const MOST_SAMPLES: u64 = 100_000_000;

pub const ROWS_LIMIT: &str = "65,536 rows in a test, with each `x` written out";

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

    pub(crate) fn stated_period(&self) -> Option<u32> {
        self.0.model().period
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
    /// Runs the file's tests, and then those in each of its parts on that part alone.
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
        let mut reports = self.run_tests(&self.document, options)?;
        for definition in self.model().definitions.iter().filter(|part| !part.tests.is_empty()) {
            reports.extend(self.part_alone(&definition.name)?.test_with(options)?);
        }
        Ok(reports)
    }

    /// Runs the tests that `holder` has, with its buses, and with its period if it gives one.
    ///
    /// They start from the design at rest. But electrons that were drawn cannot be told from those
    /// that a run has left, so a file that was saved in mid-run is also tried as it is.
    fn run_tests(
        &self,
        holder: &Document,
        options: &BenchOptions,
    ) -> Result<Vec<TestReport>, ParseError> {
        Faults::gather(|faults| {
            holder.model.tests.iter().for_each(|test| self.check_test(test, holder, faults));
            Ok(())
        })?;
        let reports_of = |circuit: &Self| -> Result<Vec<TestReport>, ParseError> {
            holder.model.tests.iter().map(|test| circuit.run_test(test, holder, options)).collect()
        };
        let failures = |reports: &Vec<TestReport>| {
            reports.iter().flat_map(|test| &test.rows).filter(|row| !row.passed()).count()
        };
        let Some(resting) = self.at_rest() else { return reports_of(self) };
        let at_rest = reports_of(&resting)?;
        if failures(&at_rest) == 0 {
            return Ok(at_rest);
        }
        Ok(std::cmp::min_by_key(at_rest, reports_of(self)?, failures))
    }

    /// For a test that has failed, if it `asked` for another period than the circuit states.
    pub(crate) fn warning_of_another_period(&self, asked: Option<u32>) -> Vec<Warning> {
        let Some(asked) = asked.filter(|&asked| asked != self.period()) else { return Vec::new() };
        let mut lines = self.document.text.numbers();
        let line = lines.find(|&line| self.document.words(line).skip(&["period"]));
        let concern = |line| LineConcern::new(line, Concern::AnotherPeriod { asked });
        self.located(line.map(concern).into_iter().collect())
    }

    /// The terminals behind a name in a test of `holder`, whose buses come before the circuit's own.
    fn tested_signal(
        &self,
        kind: TerminalKind,
        name: &str,
        holder: &Document,
    ) -> Result<Vec<usize>, BenchError> {
        let is_holders = holder.model.buses.iter().any(|bus| same_name(&bus.label.name, name));
        self.signal(kind, name, if is_holders { &holder.model.buses } else { &self.model().buses })
    }

    /// Notes each name in the heading of a test that the circuit lacks.
    fn check_test(&self, test: &Test, holder: &Document, faults: &mut Faults) {
        let inputs = test.inputs.iter().map(|mention| (TerminalKind::Input, mention));
        let probes = test.probes.iter().map(|mention| (TerminalKind::Probe, mention));
        for (kind, mention) in inputs.chain(probes) {
            if !faults.is_full()
                && let Err(cause) = self.tested_signal(kind, &mention.name, holder)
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
                self.tested_signal(kind, &mention.name, holder)
                    .map_err(|cause| holder.error_at(mention, cause))
            };
            mentions.iter().map(signal).collect()
        };
        let inputs = signals(TerminalKind::Input, &test.inputs)?;
        let probes = signals(TerminalKind::Probe, &test.probes)?;

        // Refuse a test that would run for hours.
        let in_heading = |cause: BenchError| holder.error_at(&test.probes[0], cause);
        let period = holder.model.period.unwrap_or(self.period()).into();
        let rows = every_row(test, &inputs)
            .ok_or_else(|| holder.error_at(&test.probes[0], Problem::Limit(ROWS_LIMIT)))?;
        let bench = Bench::new(self, period, &options.budget).map_err(in_heading)?;
        let ticks_a_row = if test.kind == TestKind::Sequence { period } else { bench.lead_in };
        let watched = bench.input_count() + bench.probe_count();
        if ticks_a_row * rows.len() as u64 * watched as u64 > MOST_SAMPLES {
            let limit =
                "100,000,000 for a test's rows times its period times the inputs and probes";
            return Err(holder.error_at(&test.probes[0], Problem::Limit(limit)));
        }

        // Turn each row into bits, and make sure that every value fits its signal.
        let mut stream = vec![vec![false; bench.input_count()]; rows.len()];
        for (stimulus, row) in stream.iter_mut().zip(&rows) {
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
        let report = |row: &RowReport, bits: &ProbeBits| {
            let value = |signal: &Vec<usize>| number(signal.iter().map(|&probe| bits[probe]));
            RowReport { actual: probes.iter().map(value).collect(), ..row.clone() }
        };
        let is_right = |row: usize, bits: &ProbeBits| report(&rows[row], bits).passed();
        let answers = match test.kind {
            TestKind::Table => each_alone(&bench, &stream),
            TestKind::Sequence if test.is_read_together => {
                together(&bench, &stream, period, &probes.concat(), is_right)
            }
            TestKind::Sequence => in_sequence(&bench, &stream, period),
        };
        options.budget.check().map_err(|_| in_heading(BenchError::Stopped))?;
        let names = |mentions: &[Mention]| mentions.iter().map(|one| one.name.clone()).collect();
        Ok(TestReport {
            line: test.line,
            inputs: names(&test.inputs),
            probes: names(&test.probes),
            rows: rows
                .iter()
                .zip(&answers.map_err(in_heading)?)
                .map(|(row, bits)| report(row, bits))
                .collect(),
        })
    }
}

/// The rows of a test, not yet run, with one for each value of an input that may have any. `None` if
/// they are too many.
pub fn every_row(test: &Test, inputs: &[Vec<usize>]) -> Option<Vec<RowReport>> {
    let mut rows = Vec::new();
    for TestRow { line, inputs: given, expected } in &test.rows {
        let open_widths = given.iter().zip(inputs).filter(|(value, _)| value.is_none());
        let open_bits: usize = open_widths.map(|(_, bits)| bits.len()).sum();
        if open_bits > MOST_ROWS.ilog2() as usize || rows.len() + (1 << open_bits) > MOST_ROWS {
            return None;
        }
        for choice in 0..1u64 << open_bits {
            let mut left = open_bits;
            let filled_in = |(value, bits): (&Option<u64>, &Vec<usize>)| {
                value.unwrap_or_else(|| {
                    left -= bits.len();
                    choice >> left & ((1 << bits.len()) - 1)
                })
            };
            let inputs = given.iter().zip(inputs).map(filled_in).collect();
            rows.push(RowReport {
                line: *line,
                inputs,
                expected: expected.clone(),
                actual: Vec::new(),
            });
        }
    }
    Some(rows)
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

/// The same, with all the probes read at one moment: the first at which the most rows are right.
fn together(
    bench: &Bench<'_>,
    stream: &[Stimulus],
    period: u64,
    tested: &[usize],
    is_right: impl Fn(usize, &ProbeBits) -> bool,
) -> Result<Vec<ProbeBits>, BenchError> {
    /// The moment is chosen by so many rows.
    const JUDGED: usize = 256;
    let pulses = bench.settle(stream, period)?.probes;
    let bits = |moment: u64, row: usize| -> ProbeBits {
        pulses.iter().map(|pulses| bit_at(pulses, moment + row as u64 * period, period)).collect()
    };

    // It is in the phase of some probe's pulses, and no later than the slowest of them has its first bit.
    let own_slots = tested.iter().map(|&probe| bench.first_slot(probe, &pulses[probe], period));
    let latest = own_slots.clone().max().unwrap_or(0);
    let phases: BTreeSet<u64> = own_slots.map(|slot| slot % period).collect();
    let moments = (bench.lead_in..=latest).filter(|moment| phases.contains(&(moment % period)));
    let wrong_rows = |&moment: &u64| {
        (0..stream.len().min(JUDGED)).filter(|&row| !is_right(row, &bits(moment, row))).count()
    };
    let moment = moments.min_by_key(wrong_rows).unwrap_or(latest);
    Ok((0..stream.len()).map(|row| bits(moment, row)).collect())
}
