//! Waveforms.

use std::collections::BTreeMap;

use plansza_automata::wireworld::HEAD;
use plansza_automata::{BigUint, Cell};
use plansza_host::Budget;

use crate::bench::{Bench, Ending, Stimulus, bit_at, number, spell};
use crate::document::model::check_period;
use crate::document::words::parse_value;
use crate::timing::Timing;
use crate::{BenchError, Circuit, Simulator, Terminal, TerminalKind};

/// How many periods to show of a circuit that is given nothing.
const UNDRIVEN_PERIODS: usize = 16;
/// How many generations to wait for a probe, unless the options say.
const USUAL_WAIT: u64 = 1_000_000;
const MOST_GENERATIONS: u64 = 100_000_000;
/// What a channel keeps of each period: a value, and a pulse in a list that has just doubled.
const BYTES_A_PERIOD: u64 = 32;

/// What to feed a circuit, and for how long to watch.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TraceOptions {
    /// An input or a bus of inputs, and its value in each period.
    pub drive: Vec<(String, Vec<u64>)>,
    /// The generations between values; by default the file's, or 6.
    pub period: Option<u64>,
    /// The most generations to run. By default, enough for the last value to come out; or a
    /// million, when waiting for a probe.
    pub generations: Option<u64>,
    /// A probe or a bus at whose first pulse to stop.
    pub until: Option<String>,
    /// What the trace may use, what stops it, and who hears of its progress.
    pub budget: Budget,
}

/// One input, probe or bus in a trace.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Channel {
    /// Its name.
    pub name: String,
    /// Whether it is fed, and not watched.
    pub is_input: bool,
    /// For a bus, the channels of its bits, highest first. Otherwise empty.
    pub members: Vec<usize>,
    /// The ticks at which it held a head. For a bus, none.
    pub pulses: Vec<u64>,
    /// The tick of its first value. For a bus, that of its slowest bit.
    pub first_slot: u64,
    /// Its value in each period; `None` where a pulse fell between the slots.
    pub values: Vec<Option<u64>>,
}

/// What the inputs and probes did. Ticks count from the circuit's own generation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Trace {
    /// The last tick.
    #[cfg_attr(feature = "serde", serde(with = "plansza_host::as_text"))]
    pub generations: u64,
    /// The generations between values.
    pub period: u64,
    /// Whether it stopped because the awaited probe fired.
    pub fired: bool,
    /// Inputs, then probes, then buses.
    pub channels: Vec<Channel>,
}

/// A trace that may have ended before its time.
#[derive(Debug)]
#[non_exhaustive]
pub struct PartialTrace {
    /// As far as it got.
    pub trace: Trace,
    /// Why it got no further: the budget ran out or was stopped. `None` if it is whole.
    pub shortfall: Option<BenchError>,
}

/// What a run on an engine has to be given to feed a circuit's inputs.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Feed {
    /// For [`RunOptions::injections`](plansza_automata::RunOptions::injections).
    pub injections: BTreeMap<BigUint, Vec<Cell>>,
    /// The generations from the circuit's own until the answer to the last value is out.
    pub generations: u64,
}

impl Circuit {
    /// The electrons that a `drive` puts on the inputs, as in a trace.
    ///
    /// # Errors
    /// If a name is unknown, or a value does not fit its input.
    pub fn feed(&self, drive: &[(String, Vec<u64>)]) -> Result<Feed, BenchError> {
        let model = self.model();
        let places: Vec<_> = model
            .terminals(TerminalKind::Input)
            .map(|input| input.place + model.header.offset())
            .collect();
        let stream = self.stream(drive, places.len())?;
        let period = u64::from(self.period());
        let lead_in = model.lead_in(period);
        let injection = |(row, stimulus): (u64, &Stimulus)| {
            let fired = places.iter().zip(stimulus).filter(|(_, bit)| **bit);
            (
                &model.header.generation + lead_in + row * period,
                fired.map(|(&place, _)| Cell::at(place, HEAD)).collect(),
            )
        };
        let timing = Timing::of(model, &self.layout);
        let delays = model
            .terminals(TerminalKind::Probe)
            .filter_map(|probe| probe.at.or(timing.earliest(probe.place)));
        Ok(Feed {
            injections: (0..).zip(&stream).map(injection).collect(),
            generations: lead_in
                + (stream.len() as u64).saturating_sub(1) * period
                + delays.max().unwrap_or(period),
        })
    }

    /// An entry for [`TraceOptions::drive`], from a text such as `a=0110`. A bus takes numbers, as
    /// in `n=3,0xF,0b10`.
    ///
    /// # Errors
    /// If the text has neither form.
    pub fn parse_drive(&self, text: &str) -> Result<(String, Vec<u64>), BenchError> {
        let (name, values) = text.split_once('=').ok_or(BenchError::MalformedDrive)?;
        Ok((name.to_owned(), self.values_in(name, values).ok_or(BenchError::MalformedDrive)?))
    }

    /// The values in a text for an input: bits, as in `0110`, or numbers, as in `3,0xF,0b10`.
    /// A bus takes only numbers.
    #[deprecated(note = "use `parse_drive`, which also reads the name and says what is wrong")]
    pub fn parse_values(&self, input: &str, text: &str) -> Option<Vec<u64>> {
        self.values_in(input, text)
    }

    fn values_in(&self, input: &str, text: &str) -> Option<Vec<u64>> {
        let signal = self.signal(TerminalKind::Input, input, &self.model().buses);
        if signal.is_ok_and(|bits| bits.len() > 1) {
            text.split([',', ' ']).filter(|word| !word.is_empty()).map(parse_value).collect()
        } else {
            let bits = text.chars().filter(|letter| !"_, ".contains(*letter));
            bits.map(|bit| bit.to_digit(2).map(u64::from)).collect()
        }
    }

    /// Drives the inputs and records the probes.
    ///
    /// # Errors
    /// If a name is unknown, a value does not fit its input, there is no probe, the trace is longer
    /// than 10^8 generations, or the budget runs out or is stopped.
    pub fn trace(&self, options: &TraceOptions) -> Result<Trace, BenchError> {
        let PartialTrace { trace, shortfall } = self.partial_trace(options)?;
        shortfall.map_or(Ok(trace), Err)
    }

    /// Like [`trace`](Self::trace), but keeps what was recorded when the budget ends it early.
    ///
    /// # Errors
    /// As for `trace`, if not even the first generation was recorded.
    pub fn partial_trace(&self, options: &TraceOptions) -> Result<PartialTrace, BenchError> {
        let model = self.model();
        let period = check_period(options.period.unwrap_or(self.period().into()))?;
        let bench = Bench::new(self, period, &options.budget)?;
        let stream = self.stream(&options.drive, bench.input_count())?;
        let awaited = match &options.until {
            Some(name) => self.signal(TerminalKind::Probe, name, &model.buses)?,
            None => Vec::new(),
        };

        // Decide on the last tick, and refuse a length that was asked for but cannot be kept.
        let stream_ticks = stream.len() as u64 * period;
        let first_slots =
            (0..bench.probe_count()).map(|probe| bench.first_slot(probe, &[], period));
        let last_value_out = first_slots.max().unwrap_or(0) + stream_ticks.max(1) - 1;
        let usual_last = if awaited.is_empty() { last_value_out } else { USUAL_WAIT };
        let last = options.generations.unwrap_or(usual_last);
        if last > MOST_GENERATIONS {
            return Err(BenchError::TooLong);
        }
        let channel_count = bench.input_count() + bench.probe_count() + model.buses.len();
        let memory = options.budget.memory();
        let affordable_periods = memory / (channel_count.max(1) as u64 * BYTES_A_PERIOD);
        let last_affordable = affordable_periods.saturating_mul(period).saturating_add(period - 1);
        if options.generations.is_some() && last > last_affordable {
            return Err(BenchError::TooManyPulses(memory));
        }

        // Run until then, or until the awaited probe has fired or never can.
        let mut fired = false;
        let mut waits_in_vain = false;
        let mut is_done = |tick, simulator: &Simulator| {
            bench.report_tick(tick, last);
            fired = awaited.iter().any(|&probe| simulator.probe_has_head(probe));
            let is_quiet = simulator.is_quiet() && !bench.has_other_electrons;
            waits_in_vain = !awaited.is_empty() && is_quiet && tick >= bench.lead_in + stream_ticks;
            fired || waits_in_vain
        };
        let ending = Ending::When(&mut is_done);
        let recording =
            bench.record_within_budget(&stream, period, last.min(last_affordable), ending);
        let is_whole = fired || waits_in_vain || recording.end > last;
        let shortfall = match recording.shortfall {
            Some(error) if recording.end == 0 => return Err(error),
            None if !is_whole => Some(BenchError::TooManyPulses(memory)),
            shortfall => shortfall,
        };

        // Read a value from each period of each terminal, and then put the buses together.
        let is_open_ended = options.generations.is_some() || options.until.is_some();
        let most_values = if is_open_ended { usize::MAX } else { stream.len() };
        let channel = |terminal: &Terminal, pulses: Vec<u64>, first_slot: u64| {
            let slots = (first_slot..recording.end).step_by(period as usize).take(most_values);
            Channel {
                name: terminal.name.clone(),
                is_input: terminal.kind == TerminalKind::Input,
                members: Vec::new(),
                values: slots.map(|slot| bit_at(&pulses, slot, period).map(u64::from)).collect(),
                pulses,
                first_slot,
            }
        };
        let mut channels = Vec::new();
        for (input, pulses) in model.terminals(TerminalKind::Input).zip(recording.inputs) {
            channels.push(channel(input, pulses, bench.lead_in));
        }
        let probes = model.terminals(TerminalKind::Probe).zip(recording.probes);
        for (index, (probe, pulses)) in probes.enumerate() {
            let first_slot = bench.first_slot(index, &pulses, period);
            channels.push(channel(probe, pulses, first_slot));
        }
        for bus in &model.buses {
            let kind = self.kind_of(bus);
            let first_channel = if kind == TerminalKind::Input { 0 } else { bench.input_count() };
            let terminals = self.signal(kind, &bus.label.name, &model.buses)?;
            let members = terminals.iter().map(|terminal| first_channel + terminal).collect();
            channels.push(bus_channel(&bus.label.name, members, &channels));
        }
        let trace = Trace { generations: recording.end - 1, period, fired, channels };
        Ok(PartialTrace { trace, shortfall })
    }

    /// The bits to feed in each period.
    fn stream(
        &self,
        drives: &[(String, Vec<u64>)],
        input_count: usize,
    ) -> Result<Vec<Stimulus>, BenchError> {
        let periods = drives.iter().map(|(_, values)| values.len()).max();
        let mut stream = vec![vec![false; input_count]; periods.unwrap_or(UNDRIVEN_PERIODS)];
        for (name, values) in drives {
            let signal = self.signal(TerminalKind::Input, name, &self.model().buses)?;
            for (stimulus, &value) in stream.iter_mut().zip(values) {
                spell(stimulus, name, &signal, value)?;
            }
        }
        Ok(stream)
    }
}

/// The channel of a bus, whose `members` are among `channels`.
fn bus_channel(name: &str, members: Vec<usize>, channels: &[Channel]) -> Channel {
    let bits = || members.iter().map(|&member| &channels[member]);
    let slots = bits().map(|bit| bit.values.len()).min().unwrap_or(0);
    let value = |slot: usize| number(bits().map(|bit| bit.values[slot].map(|bit| bit == 1)));
    Channel {
        name: name.to_owned(),
        is_input: bits().all(|bit| bit.is_input),
        pulses: Vec::new(),
        first_slot: bits().map(|bit| bit.first_slot).max().unwrap_or(0),
        values: (0..slots).map(value).collect(),
        members,
    }
}

impl Channel {
    /// Whether it is a bus, and so has values but no pulses of its own.
    pub fn is_bus(&self) -> bool {
        !self.members.is_empty()
    }
}
