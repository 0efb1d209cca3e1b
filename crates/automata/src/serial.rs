//! The serialised forms that are not derived.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use crate::{EngineKind, Format, Pattern, ReadOptions, Rule, Symmetry, read, write};

plansza_host::serde_as_text!(Rule, EngineKind, Symmetry);

/// As the text of a macrocell file, which keeps everything and stays small.
impl Serialize for Pattern {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut file = Vec::new();
        write(self, Format::Macrocell, &mut file).map_err(ser::Error::custom)?;
        serializer.serialize_str(&String::from_utf8_lossy(&file))
    }
}

/// From the text of a file in any [`Format`].
impl<'de> Deserialize<'de> for Pattern {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let file = String::deserialize(deserializer)?;
        let loaded = read(file.as_bytes(), &ReadOptions::default()).map_err(de::Error::custom)?;
        Ok(loaded.pattern)
    }
}
