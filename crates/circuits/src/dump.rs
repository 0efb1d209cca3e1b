//! A trace as a value change dump, which waveform viewers read.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::io::{self, Write};

use deunicode::deunicode_with_tofu;
use hashbrown::HashSet;
use vcd::{TimescaleUnit, Value};

use crate::{Channel, Trace};

/// A channel taking a value. Changes sort by tick, and then by channel.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct ValueChange {
    tick: u64,
    channel: usize,
    /// `None` is unknown.
    value: Option<u64>,
}

/// The changes of the channel at `index`, at most one for a tick, in order.
fn changes_of(channel: &Channel, index: usize, period: u64) -> impl Iterator<Item = ValueChange> {
    let change = move |tick: u64, value: Option<u64>| ValueChange { tick, channel: index, value };
    // A bus is unknown until its first value. A terminal is 1 for the tick of each pulse.
    let start = change(0, (!channel.is_bus()).then_some(0));
    let edges = channel
        .pulses
        .iter()
        .flat_map(move |&tick| [change(tick, Some(1)), change(tick + 1, Some(0))]);
    let slots = (0..).map(move |slot| channel.first_slot + slot * period);
    let numbers = channel
        .values
        .iter()
        .filter(|_| channel.is_bus())
        .zip(slots)
        .map(move |(&value, tick)| change(tick, value));

    // Of two changes at one tick, the later counts.
    let mut all = [start].into_iter().chain(edges).chain(numbers).peekable();
    std::iter::from_fn(move || {
        let mut change = all.next()?;
        while let Some(later) = all.next_if(|next| next.tick == change.tick) {
            change = later;
        }
        Some(change)
    })
}

/// Whether a dump can have this name as it is: the format allows only printable ASCII.
fn is_plain(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && name.bytes().all(|byte| byte.is_ascii_graphic())
}

/// The nearest Verilog identifier: `Zolc` for `Żółć`.
fn transliterated(name: &str) -> String {
    let letters = deunicode_with_tofu(name, "_");
    let word = letters.trim().replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    if is_plain(&word) { word } else { format!("_{word}") }
}

/// The name of each channel in a dump. No two are the same.
fn names_of(channels: &[Channel]) -> Vec<String> {
    // A name that needs no change never gives way to one that does.
    let plain: HashSet<&str> = channels
        .iter()
        .map(|channel| channel.name.as_str())
        .filter(|name| is_plain(name))
        .collect();
    let mut given = HashSet::new();
    let name_of = |Channel { name, .. }: &Channel| {
        let stem = if is_plain(name) { name.clone() } else { transliterated(name) };
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        let mut candidates = std::iter::once(stem.clone()).chain(numbered);
        let is_free = |candidate: &String| {
            (candidate == name || !plain.contains(candidate.as_str()))
                && given.insert(candidate.clone())
        };
        candidates.find(is_free).expect("the numbers do not end")
    };
    channels.iter().map(name_of).collect()
}

impl Trace {
    /// Writes a value change dump, with a nanosecond for each generation.
    ///
    /// Names are transliterated into ASCII, and one that is then taken gets `_2`, `_3` and so on.
    ///
    /// # Errors
    /// If the writing fails.
    pub fn write_vcd(&self, mut output: impl Write) -> io::Result<()> {
        self.write_vcd_dyn(&mut output)
    }

    /// Not generic, so that it is compiled once, and here.
    fn write_vcd_dyn(&self, output: &mut dyn Write) -> io::Result<()> {
        let width_of = |channel: &Channel| channel.members.len().max(1);
        let mut writer = vcd::Writer::new(output);
        writer.timescale(1, TimescaleUnit::NS)?;
        writer.add_module("circuit")?;
        let mut wires = Vec::new();
        for (channel, name) in self.channels.iter().zip(names_of(&self.channels)) {
            wires.push(writer.add_wire(width_of(channel) as u32, &name)?);
        }
        writer.upscope()?;
        writer.enddefinitions()?;

        // The channels are merged by tick, with only the next change of each in the queue.
        let numbered = self.channels.iter().enumerate();
        let mut pending: Vec<_> =
            numbered.map(|(index, channel)| changes_of(channel, index, self.period)).collect();
        let mut queue: BinaryHeap<_> =
            pending.iter_mut().filter_map(Iterator::next).map(Reverse).collect();
        let mut last_tick = None;
        while let Some(Reverse(ValueChange { tick, channel, value })) = queue.pop() {
            queue.extend(pending[channel].next().map(Reverse));
            if last_tick.replace(tick) != Some(tick) {
                writer.timestamp(tick)?;
            }
            let bit = |bit: usize| value.map_or(Value::X, |value| (value >> bit & 1 == 1).into());
            match width_of(&self.channels[channel]) {
                1 => writer.change_scalar(wires[channel], bit(0))?,
                width => writer.change_vector(wires[channel], (0..width).rev().map(bit))?,
            }
        }

        // A viewer draws as far as the last time that the file names.
        if last_tick < Some(self.generations + 1) {
            writer.timestamp(self.generations + 1)?;
        }
        Ok(())
    }
}
