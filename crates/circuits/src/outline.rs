//! The buses and the tests of a circuit, for a program that shows them.

use std::ops::RangeInclusive;

use crate::document::model::{Bus, Test, TestKind, terminals_in};
use crate::terminal::same_name;
use crate::timing::Timing;
use crate::{Circuit, TerminalKind};

/// A new table has every row, for up to so many bits of input.
const MOST_BLANK_BITS: usize = 6;

/// Several inputs, or several probes, that make one number.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SignalBus {
    /// Its name.
    pub name: String,
    /// Whether it is fed or watched.
    pub kind: TerminalKind,
    /// The highest first.
    pub bits: Vec<BusBit>,
}

/// One input or probe of a [`SignalBus`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BusBit {
    /// As its own line spells it.
    pub name: String,
    /// The generations from feeding a row until its bit of the answer can be there.
    pub delay: u64,
}

/// Where a `Table` or a `Sequence` stands in the file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TestBlock {
    /// From its heading, which is the [`line`](crate::TestReport::line) of its report, to its `End`.
    pub lines: RangeInclusive<usize>,
    /// The part that it tests alone, if it lies in one.
    pub part: Option<String>,
    /// Whether its rows are fed one after another.
    pub is_sequence: bool,
}

impl Circuit {
    /// Its buses, in the order of their lines.
    pub fn buses(&self) -> Vec<SignalBus> {
        let model = self.model();
        let timing = std::cell::LazyCell::new(|| Timing::of(model, &self.layout));
        let bit = |name: &str| {
            let terminal = terminals_in(&model.items).find(|known| same_name(&known.name, name))?;
            let delay = terminal.at.or_else(|| timing.earliest(terminal.place)).unwrap_or(0);
            Some(BusBit { name: terminal.name.clone(), delay })
        };
        let signal_bus = |bus: &Bus| SignalBus {
            name: bus.label.name.clone(),
            kind: self.kind_of(bus),
            bits: bus.members.iter().filter_map(|member| bit(&member.name)).collect(),
        };
        model.buses.iter().map(signal_bus).collect()
    }

    /// Its tests, and then those in its parts.
    pub fn test_blocks(&self) -> Vec<TestBlock> {
        let model = self.model();
        let last = *self.document.text.numbers().end();
        let block = |test: &Test, part: Option<&String>| {
            let last_row = test.rows.last().map_or(test.line, |row| row.line);
            let end = (last_row..=last).find(|&line| self.document.words(line).skip(&["end"]));
            TestBlock {
                lines: test.line..=end.unwrap_or(last_row),
                part: part.cloned(),
                is_sequence: test.kind == TestKind::Sequence,
            }
        };
        let in_parts = model.definitions.iter().flat_map(|definition| {
            definition.tests.iter().map(|test| block(test, Some(&definition.name)))
        });
        model.tests.iter().map(|test| block(test, None)).chain(in_parts).collect()
    }

    /// The text of a table over all its inputs and probes, in which every answer is 0 so far. There
    /// is none without a probe.
    pub fn blank_table(&self) -> Option<String> {
        let buses = self.buses();
        let columns = |kind: TerminalKind| -> Vec<(&str, usize)> {
            let is_in_a_bus =
                |name: &str| buses.iter().flat_map(|bus| &bus.bits).any(|bit| bit.name == name);
            let of_kind = buses.iter().filter(|bus| bus.kind == kind);
            let alone = self.model().terminals(kind).filter(|one| !is_in_a_bus(&one.name));
            (of_kind.map(|bus| (bus.name.as_str(), bus.bits.len())))
                .chain(alone.map(|one| (one.name.as_str(), 1)))
                .collect()
        };
        let [inputs, probes] = [TerminalKind::Input, TerminalKind::Probe].map(columns);
        probes.first()?;
        let names = |columns: &[(&str, usize)]| -> String {
            columns.iter().map(|(name, _)| format!(" {name}")).collect()
        };
        let mut text = format!("Table:{} ->{}\n", names(&inputs), names(&probes));

        // Each row's number is split among the inputs, the last taking its lowest bits.
        let bits: usize = inputs.iter().map(|&(_, width)| width).sum();
        for row in 0..if bits <= MOST_BLANK_BITS { 1_u64 << bits } else { 1 } {
            let mut lower_bits = bits;
            text += " ";
            for &(_, width) in &inputs {
                lower_bits -= width;
                let value =
                    row.unbounded_shr(lower_bits as u32) & !u64::MAX.unbounded_shl(width as u32);
                text += &format!(" {value}");
            }
            text += &format!(" ->{}\n", " 0".repeat(probes.len()));
        }
        Some(text + "End\n")
    }
}
