//! The line of `plansza life identify --json`.

use serde::{Serialize, Serializer};

use crate::{Identification, Identity, Measures, Object, Symmetry, Velocity};

/// The keys that every identity has, whether or not they apply to it.
#[derive(Default, Serialize)]
struct CommonKeys<'a> {
    kind: &'static str,
    period: Option<u64>,
    dx: Option<i64>,
    dy: Option<i64>,
    apgcode: Option<&'a str>,
    name: Option<&'a str>,
    speed: Option<String>,
}

impl<'a> CommonKeys<'a> {
    fn of_object(object: &'a Object) -> Self {
        Self {
            kind: object.kind(),
            period: Some(object.period),
            dx: Some(object.dx),
            dy: Some(object.dy),
            apgcode: object.apgcode.as_deref(),
            name: object.name,
            speed: object.velocity().as_ref().map(Velocity::to_string),
        }
    }
}

/// The keys that only some kinds have.
#[derive(Serialize)]
#[serde(untagged)]
enum OwnKeys<'a> {
    Settles { generation: String, population: String, census: Vec<CountKeys<'a>> },
    Emits { rake: bool, emits: Vec<CountKeys<'a>>, regular_after: String },
    Grows { growth: String, seen_for: String },
    Unknown { reason: String, limit: &'static str },
    Measures(MeasureKeys),
}

#[derive(Serialize)]
struct CountKeys<'a> {
    #[serde(flatten)]
    object: &'a Object,
    count: usize,
}

fn count_keys(counts: &[(Object, usize)]) -> Vec<CountKeys<'_>> {
    counts.iter().map(|(object, count)| CountKeys { object, count: *count }).collect()
}

#[derive(Serialize)]
struct MeasureKeys {
    heat: f64,
    volatility: Option<f64>,
    r#mod: Option<u64>,
    min_population: String,
    max_population: String,
    width: String,
    height: String,
    symmetry: Option<Symmetry>,
}

impl MeasureKeys {
    fn of(measures: &Measures) -> Self {
        Self {
            heat: measures.heat,
            volatility: measures.volatility,
            r#mod: measures.modulus,
            min_population: measures.least_population.to_string(),
            max_population: measures.greatest_population.to_string(),
            width: measures.width.to_string(),
            height: measures.height.to_string(),
            symmetry: measures.symmetry,
        }
    }
}

#[derive(Serialize)]
struct Keys<'a> {
    #[serde(flatten)]
    common: CommonKeys<'a>,
    #[serde(flatten)]
    own: Option<OwnKeys<'a>>,
}

impl<'a> Keys<'a> {
    fn of(identity: &'a Identity) -> Self {
        let mut common = CommonKeys { kind: identity.kind(), ..CommonKeys::default() };
        let own = match identity {
            Identity::Empty | Identity::Unknown => None,
            Identity::Periodic(object) => {
                common = CommonKeys::of_object(object);
                None
            }
            Identity::Settles { generation, population, period, census, .. } => {
                common.period = Some(*period);
                Some(OwnKeys::Settles {
                    generation: generation.to_string(),
                    population: population.to_string(),
                    census: count_keys(census),
                })
            }
            Identity::Emits(emitter) => {
                common.period = Some(emitter.period);
                common.dx = Some(emitter.dx);
                common.dy = Some(emitter.dy);
                common.speed = emitter.velocity().as_ref().map(Velocity::to_string);
                Some(OwnKeys::Emits {
                    rake: emitter.is_rake(),
                    emits: count_keys(&emitter.output),
                    regular_after: emitter.after.to_string(),
                })
            }
            Identity::Grows(growth) => {
                common.period = growth.period;
                let seen_for = growth.seen_for.to_string();
                Some(OwnKeys::Grows { growth: growth.rate.to_string(), seen_for })
            }
        };
        Self { common, own }
    }
}

impl Serialize for Object {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        CommonKeys::of_object(self).serialize(serializer)
    }
}

impl Serialize for Identity {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Keys::of(self).serialize(serializer)
    }
}

/// As the line of `plansza life identify --json`.
impl Serialize for Identification {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut keys = Keys::of(&self.identity);
        keys.common.name = self.name;
        if let Some(measures) = &self.measures {
            keys.own = Some(OwnKeys::Measures(MeasureKeys::of(measures)));
        } else if let Some(unresolved) = self.unresolved {
            let reason = unresolved.to_string();
            keys.own = Some(OwnKeys::Unknown { reason, limit: unresolved.limit() });
        }
        keys.serialize(serializer)
    }
}
