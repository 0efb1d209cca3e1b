//! Choosing what a circuit's inputs are fed.

use std::sync::Arc;

use num_bigint::BigUint;

use super::Session;
use crate::{Failure, Frame, InputBits};

impl Session {
    /// Starts or stops feeding an input, or all those of a bus.
    pub fn hold(&mut self, input: &str, held: bool) {
        let mut frame = Frame::clone(self.frame());
        for name in self.bits_of(input) {
            frame.signals.inputs_named(&name).for_each(|signal| signal.held = held);
        }
        self.restart(frame);
    }

    /// Feeds an input bits, as in `0110`, or a bus numbers, as in `3, 9`. They repeat, unless a full
    /// stop follows them.
    pub fn feed(&mut self, input: &str, text: &str) -> Result<(), Failure> {
        let Some(schematic) = &self.frame().schematic else { return Ok(()) };
        let values = text.trim().trim_end_matches('.');
        let drive = schematic.circuit.parse_drive(&format!("{input}={values}")).ok();
        let drive = drive.filter(|(_, values)| !values.is_empty()).ok_or_else(|| {
            Failure::new("an input takes bits, such as 0110, and a bus numbers, such as 3, 9")
        })?;
        schematic.circuit.feed(std::slice::from_ref(&drive))?;
        let mut frame = Frame::clone(self.frame());
        self.give(&mut frame, &drive, !text.trim().ends_with('.'));
        self.restart(frame);
        Ok(())
    }

    /// Goes back to the beginning, and feeds the inputs and buses of a `drive` their values once.
    pub fn replay(&mut self, drive: &[(String, Vec<u64>)]) -> Result<(), Failure> {
        self.reset()?;
        let mut frame = Frame::clone(self.frame());
        frame.signals.list.iter_mut().for_each(|signal| signal.held = false);
        drive.iter().for_each(|values| self.give(&mut frame, values, false));
        let feed = frame.schematic.as_ref().map(|one| one.circuit.feed(drive)).transpose()?;
        self.restart(frame);
        self.replay_end = feed.map(|feed| feed.generations.into());
        Ok(())
    }

    /// Where playing is to pause, if a replay is under way.
    pub(crate) fn replay_end(&self) -> Option<&BigUint> {
        self.replay_end.as_ref().filter(|end| self.frame().generation() < end)
    }

    fn give(&self, frame: &mut Frame, (input, values): &(String, Vec<u64>), repeats: bool) {
        for (place, name) in self.bits_of(input).iter().rev().enumerate() {
            let bits = values.iter().map(|value| value >> place & 1 == 1).collect();
            let bits = Arc::new(InputBits { bits, repeats });
            for signal in frame.signals.inputs_named(name) {
                signal.held = true;
                signal.feed = Arc::clone(&bits);
            }
        }
    }

    /// The names of a bus's bits, highest first; or else the name itself.
    fn bits_of(&self, name: &str) -> Vec<String> {
        let mut buses = self.frame().schematic.iter().flat_map(|schematic| &schematic.buses);
        match buses.find(|bus| bus.name.to_lowercase() == name.to_lowercase()) {
            Some(bus) => bus.bits.iter().map(|bit| bit.name.clone()).collect(),
            None => vec![name.to_owned()],
        }
    }
}
