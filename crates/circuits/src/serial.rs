//! The results whose serialised form is not simply their fields.
//!
//! These keys and their order are those of the command line's JSON, and are promised.

use std::fmt::Display;
use std::ops::RangeInclusive;

use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Channel, Circuit, Description, Grade, Periods, RowReport, TruthRow, Warning};

/// As its text.
impl Serialize for Circuit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.text())
    }
}

impl<'de> Deserialize<'de> for Circuit {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        plansza_host::as_text::deserialize(deserializer)
    }
}

impl Serialize for Channel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let terminal_kind = if self.is_input { "input" } else { "probe" };
        let mut keys = serializer.serialize_struct("Channel", 5)?;
        keys.serialize_field("name", &self.name)?;
        keys.serialize_field("kind", if self.is_bus() { "bus" } else { terminal_kind })?;
        keys.serialize_field("pulses", &self.pulses)?;
        keys.serialize_field("first_slot", &self.first_slot)?;
        keys.serialize_field("values", &self.values)?;
        keys.end()
    }
}

/// With its bits as 0 and 1.
impl Serialize for TruthRow {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let inputs: Vec<u8> = self.inputs.iter().map(|&bit| bit.into()).collect();
        let outputs: Vec<Option<u8>> = self.outputs.iter().map(|bit| bit.map(u8::from)).collect();
        let mut keys = serializer.serialize_struct("TruthRow", 2)?;
        keys.serialize_field("inputs", &inputs)?;
        keys.serialize_field("outputs", &outputs)?;
        keys.end()
    }
}

#[derive(Serialize)]
struct DelayRange {
    least: u64,
    greatest: u64,
}

impl Serialize for Description {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let range = |delay: &RangeInclusive<u64>| DelayRange {
            least: *delay.start(),
            greatest: *delay.end(),
        };
        let delays: Vec<_> = self.delays.iter().map(|delay| delay.as_ref().map(range)).collect();
        let minimum_period = match &self.periods {
            Periods::From(least) => Some(least),
            Periods::Only(periods) => periods.first(),
        };
        let only_periods = match &self.periods {
            Periods::From(_) => None,
            Periods::Only(periods) => Some(periods),
        };
        let mut keys = serializer.serialize_struct("Description", 7)?;
        keys.serialize_field("inputs", &self.inputs)?;
        keys.serialize_field("probes", &self.probes)?;
        keys.serialize_field("rows", &self.rows)?;
        keys.serialize_field("delays", &delays)?;
        keys.serialize_field("minimum_period", &minimum_period)?;
        keys.serialize_field("only_periods", &only_periods)?;
        keys.serialize_field("backflow", &self.backflow)?;
        keys.end()
    }
}

impl Serialize for RowReport {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut keys = serializer.serialize_struct("RowReport", 5)?;
        keys.serialize_field("line", &self.line)?;
        keys.serialize_field("inputs", &self.inputs)?;
        keys.serialize_field("expected", &self.expected)?;
        keys.serialize_field("actual", &self.actual)?;
        keys.serialize_field("passed", &self.passed())?;
        keys.end()
    }
}

impl<E: Display> Serialize for Grade<E> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let error = self.outcome.as_ref().err().map(|error| format!("{error:#}"));
        let mut keys = serializer.serialize_struct("Grade", 4)?;
        keys.serialize_field("file", &self.file.to_string_lossy())?;
        keys.serialize_field("passed", &self.passed())?;
        keys.serialize_field("rows", &self.rows().collect::<Vec<_>>())?;
        keys.serialize_field("error", &error)?;
        keys.end()
    }
}

impl Serialize for Warning {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut keys = serializer.serialize_struct("Warning", 3)?;
        keys.serialize_field("line", &self.place.line)?;
        keys.serialize_field("column", &self.place.column)?;
        keys.serialize_field("message", &self.message())?;
        keys.end()
    }
}
