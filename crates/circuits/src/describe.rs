//! Finding out what a drawing does.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use rand_core::{RngCore, SeedableRng};
use rand_xoshiro::SplitMix64;

use crate::document::Role;
use crate::response::{Bench, Recording, Stimulus};
use crate::{BenchError, Circuit};

const MOST_INPUTS: usize = 12;
/// The longest period that is tried.
const LONGEST_PERIOD: u32 = 36;
/// Enough random rows for every triple of two-input rows to turn up several times.
const STREAM: usize = 400;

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
        let names =
            |role| self.terminals(role).map(|terminal| terminal.0.to_owned()).collect::<Vec<_>>();
        let (inputs, probes) = (names(Role::Input), names(Role::Probe));
        if inputs.len() > MOST_INPUTS {
            return Err(BenchError::TooManyInputs(inputs.len()));
        }
        let bench = Bench::new(self, self.document.period().into())?;
        let baseline = bench.baseline();
        let (mut rows, mut backflow) = (Vec::new(), BTreeMap::new());
        // For each row and probe, the tick at which it differs from the baseline.
        let mut differences: Vec<Vec<Option<u64>>> = Vec::new();
        for row in 0..1usize << inputs.len() {
            let stimulus: Stimulus =
                (0..inputs.len()).rev().map(|bit| row >> bit & 1 == 1).collect();
            let (answers, recording) = bench.answer(&stimulus, &baseline);
            for (input, pulses) in recording.inputs.iter().enumerate() {
                if let Some(tick) = pulses.iter().find(|&&tick| tick > bench.lead_in) {
                    backflow.entry(input).or_insert(Backflow {
                        input: inputs[input].clone(),
                        row,
                        after: tick - bench.lead_in,
                    });
                }
            }
            differences.push(answers.iter().map(|answer| answer.delay).collect());
            rows.push(TruthRow {
                inputs: stimulus,
                outputs: answers.iter().map(|answer| answer.bit).collect(),
            });
        }
        let delays = (0..probes.len()).map(|probe| {
            let delays = || differences.iter().filter_map(|row| row[probe]);
            Some(delays().min()?..=delays().max()?)
        });
        let steady = rows.iter().all(|row| row.outputs.iter().all(Option::is_some));
        let works = |&period: &u32| steady && streams(&bench, &rows, &differences, period.into());
        let working: Vec<u32> = (3..=LONGEST_PERIOD).filter(works).collect();
        let unbroken = working
            .iter()
            .rev()
            .zip((3..=LONGEST_PERIOD).rev())
            .take_while(|(works, period)| *works == period)
            .count();
        let periods = if unbroken > 1 {
            Periods::From(LONGEST_PERIOD + 1 - unbroken as u32)
        } else {
            Periods::Only(working)
        };
        Ok(Description {
            inputs,
            probes,
            delays: delays.collect(),
            rows,
            periods,
            backflow: backflow.into_values().collect(),
        })
    }
}

/// Whether each row of a random stream makes just the difference that it made alone.
fn streams(
    bench: &Bench<'_>,
    rows: &[TruthRow],
    differences: &[Vec<Option<u64>>],
    period: u64,
) -> bool {
    let mut random = SplitMix64::seed_from_u64(period);
    let chosen: Vec<usize> = (0..STREAM).map(|_| random.next_u32() as usize % rows.len()).collect();
    let stream: Vec<Stimulus> = chosen.iter().map(|&row| rows[row].inputs.clone()).collect();
    let longest = differences.iter().flatten().flatten().max().unwrap_or(&0);
    let end = bench.lead_in + (STREAM as u64 + 1) * period + longest;
    let [fed, resting]: [Recording; 2] =
        [&stream[..], &[]].map(|stream| bench.record(stream, period, |tick, _| tick >= end));
    (0..fed.probes.len()).all(|probe| {
        let fires = rows[0].outputs[probe] == Some(true);
        let changes = (0..).zip(&chosen).filter_map(|(slot, &row)| {
            Some(bench.lead_in + slot * period + differences[row][probe]?)
        });
        let [mut fewer, mut more] =
            [&resting, &fed].map(|recording| recording.probes[probe].clone());
        if fires {
            std::mem::swap(&mut fewer, &mut more);
        }
        fewer.extend(changes);
        fewer.sort_unstable();
        fewer == more
    })
}
