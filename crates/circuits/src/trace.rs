//! Waveforms.

use std::collections::BTreeMap;
use std::io::{self, Write};

use vcd::{TimescaleUnit, Value};

use crate::document::Role;
use crate::response::{Bench, bit_at, number, spell};
use crate::simulator::check_period;
use crate::{BenchError, Circuit};

/// A number as tests write it: `12`, `0b1100` or `0xC`.
pub(crate) fn parse_value(word: &str) -> Option<u64> {
    let word = word.to_lowercase();
    let prefixed = [("0b", 2), ("0x", 16)]
        .into_iter()
        .find_map(|(prefix, radix)| Some((word.strip_prefix(prefix)?, radix)));
    let (digits, radix) = prefixed.unwrap_or((&word, 10));
    u64::from_str_radix(&digits.replace('_', ""), radix).ok()
}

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
#[non_exhaustive]
pub struct Trace {
    /// The last tick.
    pub generations: u64,
    /// The generations between values.
    pub period: u64,
    /// Whether it stopped because the awaited probe fired.
    pub fired: bool,
    /// Inputs, then probes, then buses.
    pub channels: Vec<Channel>,
}

impl Circuit {
    /// The values in a text for an input: bits, as in `0110`, or numbers, as in `3,0xF,0b10`.
    /// A bus takes only numbers.
    pub fn parse_values(&self, input: &str, text: &str) -> Option<Vec<u64>> {
        let is_bus =
            self.signal(Role::Input, input, &self.document.buses).is_ok_and(|bits| bits.len() > 1);
        if is_bus {
            return text
                .split([',', ' '])
                .filter(|word| !word.is_empty())
                .map(parse_value)
                .collect();
        }
        text.chars()
            .filter(|letter| !"_, ".contains(*letter))
            .map(|bit| bit.to_digit(2).map(u64::from))
            .collect()
    }

    /// Drives the inputs and records the probes.
    ///
    /// # Errors
    /// If a name is unknown, a value does not fit its input, there is no probe, or the
    /// trace is longer than 10^8 generations.
    pub fn trace(&self, options: &TraceOptions) -> Result<Trace, BenchError> {
        /// How many periods to show of a circuit that is given nothing.
        const UNDRIVEN: usize = 16;
        let period = check_period(options.period.unwrap_or(self.document.period().into()))?;
        let (bench, buses) = (Bench::new(self, period)?, &self.document.buses);
        let slots = options.drive.iter().map(|drive| drive.1.len()).max().unwrap_or(UNDRIVEN);
        let mut stream = vec![vec![false; bench.net.inputs.len()]; slots];
        for (name, values) in &options.drive {
            let signal = self.signal(Role::Input, name, buses)?;
            stream
                .iter_mut()
                .zip(values)
                .try_for_each(|(stimulus, &value)| spell(stimulus, name, &signal, value))?;
        }
        let awaited = options
            .until
            .as_ref()
            .map(|name| self.signal(Role::Probe, name, buses))
            .transpose()?
            .unwrap_or_default();
        let fed = bench.lead_in + slots as u64 * period;
        let limit = options.generations.unwrap_or_else(|| {
            let slowest =
                (0..bench.net.probes.len()).map(|probe| bench.first_slot(probe, &[], period)).max();
            if awaited.is_empty() {
                slowest.unwrap_or(0) + (slots as u64 * period).max(1) - 1
            } else {
                1_000_000
            }
        });
        if limit > 100_000_000 {
            return Err(BenchError::TooLong);
        }
        let mut fired = false;
        let recording = bench.record(&stream, period, |tick, simulator| {
            fired = awaited.iter().any(|&probe| simulator.is_head(bench.net.probes[probe]));
            let hopeless = !awaited.is_empty() && tick >= fed && simulator.is_quiet();
            fired || hopeless || tick >= limit
        });

        let shown = if options.generations.is_some() || options.until.is_some() {
            usize::MAX
        } else {
            slots
        };
        let channel = |name: &str, is_input: bool, pulses: &[u64], first_slot: u64| {
            let slots = (first_slot..recording.end).step_by(period as usize).take(shown);
            let values = slots.map(|slot| number([bit_at(pulses, slot, period)])).collect();
            Channel {
                name: name.to_owned(),
                is_input,
                members: Vec::new(),
                pulses: pulses.to_vec(),
                first_slot,
                values,
            }
        };
        let inputs = self
            .terminals(Role::Input)
            .zip(&recording.inputs)
            .map(|((name, _), pulses)| channel(name, true, pulses, bench.lead_in));
        let probes = self.terminals(Role::Probe).zip(&recording.probes).enumerate();
        let probes = probes.map(|(probe, ((name, _), pulses))| {
            channel(name, false, pulses, bench.first_slot(probe, pulses, period))
        });
        let mut channels: Vec<Channel> = inputs.chain(probes).collect();
        for ((name, _), _) in buses {
            let as_probes = |_| {
                Ok(self
                    .signal(Role::Probe, name, buses)?
                    .iter()
                    .map(|probe| probe + recording.inputs.len())
                    .collect())
            };
            channels.push(bus(
                name,
                self.signal(Role::Input, name, buses).or_else::<BenchError, _>(as_probes)?,
                &channels,
            ));
        }
        Ok(Trace { generations: recording.end - 1, period, fired, channels })
    }
}

fn bus(name: &str, members: Vec<usize>, channels: &[Channel]) -> Channel {
    let bits = || members.iter().map(|&member| &channels[member]);
    let slots = bits().map(|bit| bit.values.len()).min().unwrap_or(0);
    Channel {
        name: name.to_owned(),
        is_input: bits().all(|bit| bit.is_input),
        pulses: Vec::new(),
        first_slot: bits().map(|bit| bit.first_slot).max().unwrap_or(0),
        values: (0..slots)
            .map(|slot| number(bits().map(|bit| bit.values[slot].map(|bit| bit == 1))))
            .collect(),
        members,
    }
}

impl Trace {
    /// Writes a value change dump, with a nanosecond for each generation.
    ///
    /// # Errors
    /// If the writing fails.
    pub fn write_vcd(&self, output: impl Write) -> io::Result<()> {
        let mut writer = vcd::Writer::new(output);
        writer.timescale(1, TimescaleUnit::NS)?;
        writer.add_module("circuit")?;
        // At each tick, the new value of each channel that changes.
        let mut changes: BTreeMap<u64, BTreeMap<usize, Option<u64>>> = BTreeMap::new();
        let mut wires = Vec::new();
        for (index, channel) in self.channels.iter().enumerate() {
            let width = channel.members.len().max(1);
            wires.push((writer.add_wire(width as u32, &channel.name)?, width));
            let mut set = |tick: u64, value| changes.entry(tick).or_default().insert(index, value);
            set(0, channel.members.is_empty().then_some(0));
            for &tick in &channel.pulses {
                set(tick, Some(1));
                set(tick + 1, Some(0));
            }
            for (slot, &value) in (0..).zip(&channel.values).filter(|_| !channel.members.is_empty())
            {
                set(channel.first_slot + slot * self.period, value);
            }
        }
        writer.upscope()?;
        writer.enddefinitions()?;
        changes.entry(self.generations + 1).or_default();
        for (tick, values) in changes {
            writer.timestamp(tick)?;
            for (index, value) in values {
                let (wire, width) = wires[index];
                let bit =
                    |bit: usize| value.map_or(Value::X, |value| (value >> bit & 1 == 1).into());
                if width == 1 {
                    writer.change_scalar(wire, bit(0))
                } else {
                    writer.change_vector(wire, (0..width).rev().map(bit))
                }?;
            }
        }
        Ok(())
    }
}
