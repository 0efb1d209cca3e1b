//! The serialised forms that are not derived.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use crate::{EngineKind, Format, Identity, Object, Pattern, ReadOptions, Rule, read, write};

plansza_host::serde_as_text!(Rule, EngineKind);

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

/// The keys that every identity has, whether or not they apply to it.
#[derive(Default, Serialize)]
struct CommonKeys<'a> {
    kind: &'static str,
    period: Option<u64>,
    dx: Option<i64>,
    dy: Option<i64>,
    apgcode: Option<&'a str>,
}

#[derive(Serialize)]
struct ObjectKeys<'a> {
    #[serde(flatten)]
    common: CommonKeys<'a>,
    name: Option<&'a str>,
}

#[derive(Serialize)]
struct SettledKeys<'a> {
    #[serde(flatten)]
    common: CommonKeys<'a>,
    generation: String,
    population: String,
    census: Vec<CensusKeys<'a>>,
}

#[derive(Serialize)]
struct CensusKeys<'a> {
    #[serde(flatten)]
    object: &'a Object,
    count: usize,
}

impl Serialize for Object {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let common = CommonKeys {
            kind: self.kind(),
            period: Some(self.period),
            dx: Some(self.dx),
            dy: Some(self.dy),
            apgcode: self.apgcode.as_deref(),
        };
        ObjectKeys { common, name: self.name }.serialize(serializer)
    }
}

/// As the line of `plansza life identify --json`.
impl Serialize for Identity {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let bare = |kind| CommonKeys { kind, ..CommonKeys::default() };
        match self {
            Self::Empty => bare("empty").serialize(serializer),
            Self::Unknown => bare("unknown").serialize(serializer),
            Self::Periodic(object) => object.serialize(serializer),
            Self::Settles { generation, population, period, census, .. } => {
                let census =
                    census.iter().map(|(object, count)| CensusKeys { object, count: *count });
                let keys = SettledKeys {
                    common: CommonKeys { period: Some(*period), ..bare("settles") },
                    generation: generation.to_string(),
                    population: population.to_string(),
                    census: census.collect(),
                };
                keys.serialize(serializer)
            }
        }
    }
}
