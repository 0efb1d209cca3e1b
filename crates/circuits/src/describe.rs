//! Finding out what a drawing does.

use std::ops::RangeInclusive;

use rand_core::{RngCore, SeedableRng};
use rand_xoshiro::SplitMix64;

use crate::bench::{Bench, Ending, Response, Stimulus};
use crate::{BenchError, BenchOptions, Circuit, TerminalKind};

const MOST_INPUTS: usize = 12;
/// The periods that are tried.
const SHORTEST_PERIOD: u32 = 3;
const LONGEST_PERIOD: u32 = 36;
/// Enough random rows for every triple of two-input rows to turn up several times.
const STREAM_LENGTH: usize = 400;

/// One row of a truth table.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TruthRow {
    /// A bit for each input.
    pub inputs: Vec<bool>,
    /// A bit for each probe; `None` if it gave several pulses, as a memory or a mistimed gate does.
    pub outputs: Vec<Option<bool>>,
}

/// An electron that comes back out of an input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Backflow {
    /// The input that it reaches.
    pub input: String,
    /// The first row of the truth table in which it does.
    pub row: usize,
    /// The ticks that it takes.
    pub after: u64,
}

/// The periods, from 3 to 36, at which a random stream of rows gives the truth table.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Periods {
    /// This one and all above it.
    From(u32),
    /// Only these, as when the circuit holds a clock. There may be none.
    Only(Vec<u32>),
}

/// What a circuit does.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Description {
    /// The names of the inputs.
    pub inputs: Vec<String>,
    /// The names of the probes.
    pub probes: Vec<String>,
    /// Every combination of inputs, counting up with the first input highest.
    pub rows: Vec<TruthRow>,
    /// For each probe, its least and greatest delay, if the inputs ever make one difference to it.
    pub delays: Vec<Option<RangeInclusive<u64>>>,
    /// How fast it can be fed.
    pub periods: Periods,
    /// One entry for each input that suffers it.
    pub backflow: Vec<Backflow>,
}

impl Circuit {
    /// Finds the truth table, delay, minimum period and backflow of any drawing, by simulation.
    ///
    /// # Errors
    /// If there is no probe, or there are more than 12 inputs.
    pub fn describe(&self) -> Result<Description, BenchError> {
        self.describe_with(&BenchOptions::default())
    }

    /// Like [`describe`](Self::describe), within a budget.
    ///
    /// # Errors
    /// Also if the budget runs out or is stopped.
    pub fn describe_with(&self, options: &BenchOptions) -> Result<Description, BenchError> {
        let names = |kind| -> Vec<String> {
            self.model().terminals(kind).map(|terminal| terminal.name.clone()).collect()
        };
        let inputs = names(TerminalKind::Input);
        let probes = names(TerminalKind::Probe);
        if inputs.len() > MOST_INPUTS {
            return Err(BenchError::TooManyInputs(inputs.len()));
        }

        // Each row is fed alone, and compared with the circuit at rest.
        let bench = Bench::new(self, self.period().into(), &options.budget)?;
        let baseline = bench.baseline()?;
        let stimulus = |row: usize| -> Stimulus {
            (0..inputs.len()).rev().map(|bit| row >> bit & 1 == 1).collect()
        };
        let respond = |row: usize| bench.respond(&stimulus(row), &baseline);
        let responses = bench.run_each(1 << inputs.len(), "row", respond)?;

        // The table, the delays and the backflow are all read from those responses.
        let truth_row = |(row, response): (usize, &Response)| TruthRow {
            inputs: stimulus(row),
            outputs: response.readings.iter().map(|reading| reading.bit).collect(),
        };
        let rows: Vec<TruthRow> = responses.iter().enumerate().map(truth_row).collect();
        let delay_of = |probe: usize| {
            let delays = || responses.iter().filter_map(|response| response.readings[probe].delay);
            Some(delays().min()?..=delays().max()?)
        };
        let first_backflow = |(input, name): (usize, &String)| {
            responses.iter().enumerate().find_map(|(row, response)| {
                Some(Backflow { after: response.backflow[input]?, input: name.clone(), row })
            })
        };
        Ok(Description {
            delays: (0..probes.len()).map(delay_of).collect(),
            backflow: inputs.iter().enumerate().filter_map(first_backflow).collect(),
            periods: working_periods(&bench, &rows, &responses)?,
            inputs,
            probes,
            rows,
        })
    }
}

fn working_periods(
    bench: &Bench<'_>,
    rows: &[TruthRow],
    responses: &[Response],
) -> Result<Periods, BenchError> {
    if rows.iter().any(|row| row.outputs.contains(&None)) {
        return Ok(Periods::Only(Vec::new()));
    }
    let periods: Vec<u32> = (SHORTEST_PERIOD..=LONGEST_PERIOD).collect();
    let try_period = |index: usize| works_at(bench, rows, responses, periods[index].into());
    let works = bench.run_each(periods.len(), "period", try_period)?;

    // If the two longest work, the circuit is taken to have no period of its own.
    let longest_that_work = works.iter().rev().take_while(|works| **works).count();
    if longest_that_work > 1 {
        return Ok(Periods::From(periods[periods.len() - longest_that_work]));
    }
    let working =
        periods.into_iter().zip(works).filter_map(|(period, works)| works.then_some(period));
    Ok(Periods::Only(working.collect()))
}

/// Whether each row of a random stream makes just the difference that it made alone.
fn works_at(
    bench: &Bench<'_>,
    rows: &[TruthRow],
    responses: &[Response],
    period: u64,
) -> Result<bool, BenchError> {
    let mut random = SplitMix64::seed_from_u64(period);
    let chosen: Vec<usize> =
        (0..STREAM_LENGTH).map(|_| random.next_u32() as usize % rows.len()).collect();
    let stream: Vec<Stimulus> = chosen.iter().map(|&row| rows[row].inputs.clone()).collect();

    // The circuit is recorded with the stream and without it, until the last answer is out.
    let readings = responses.iter().flat_map(|response| &response.readings);
    let longest_delay = readings.filter_map(|reading| reading.delay).max().unwrap_or(0);
    let end = bench.lead_in + (STREAM_LENGTH as u64 + 1) * period + longest_delay;
    let fed = bench.record(&stream, period, end, Ending::Last)?;
    let resting = bench.record(&[], period, end, Ending::Last)?;

    // The stream adds pulses at a silent probe, and takes them away at one that keeps firing.
    let agrees = |probe: usize| {
        let keeps_firing = rows[0].outputs[probe] == Some(true);
        let with_fewer = if keeps_firing { &fed } else { &resting };
        let with_more = if keeps_firing { &resting } else { &fed };
        let differences = (0..).zip(&chosen).filter_map(|(slot, &row)| {
            Some(bench.lead_in + slot * period + responses[row].readings[probe].delay?)
        });
        let mut expected = with_fewer.probes[probe].clone();
        expected.extend(differences);
        expected.sort_unstable();
        expected == with_more.probes[probe]
    };
    Ok((0..bench.probe_count()).all(agrees))
}
