//! `plansza life identify`.

use anyhow::Result;
use plansza_automata::{IdentifyOptions, Identity, Object, Pattern, RunOptions};
use serde_json::{Value, json};

use crate::simulation::parse_small_count;
use crate::terminal::{grouped, say};

#[derive(clap::Args)]
#[group(id = "identify")]
pub struct Flags {
    /// The most generations to look at
    #[arg(short, long, value_name = "N", default_value_t = IdentifyOptions::default().generations)]
    #[arg(value_parser = parse_small_count)]
    generations: u64,
    /// Print the result as one line of JSON
    #[arg(long)]
    json: bool,
}

fn kind(object: &Object) -> &'static str {
    match (object.period, object.dx, object.dy) {
        (1, 0, 0) => "still-life",
        (_, 0, 0) => "oscillator",
        _ => "spaceship",
    }
}

fn object_json(object: &Object) -> Value {
    let Object { period, dx, dy, apgcode, name, .. } = object;
    json!({ "kind": kind(object), "period": period, "dx": dx, "dy": dy, "apgcode": apgcode, "name": name })
}

impl Flags {
    pub fn run(&self, pattern: &Pattern, run: RunOptions) -> Result<()> {
        let mut options = IdentifyOptions::default();
        (options.generations, options.run) = (self.generations, run);
        let identity = plansza_automata::identify(pattern, &options)?;
        if self.json {
            Ok(say!("{}", json_line(pattern, &identity))?)
        } else {
            self.print(pattern, &identity)
        }
    }

    fn print(&self, pattern: &Pattern, identity: &Identity) -> Result<()> {
        match identity {
            Identity::Empty => say!("empty")?,
            Identity::Periodic(object) => {
                let name = object.name.map(|name| format!("{name}: ")).unwrap_or_default();
                say!("{name}{object}")?;
                object.apgcode.iter().try_for_each(|code| say!("apgcode {code}"))?;
            }
            Identity::Settles { after, population, period, census, .. } => {
                let generation = grouped(&pattern.generation + after);
                match population.bits() {
                    0 => say!("dies out at generation {generation}")?,
                    _ => say!(
                        "settles at generation {generation} with {} cells and period {period}",
                        grouped(population)
                    )?,
                }
                for (object, count) in census {
                    let name = object.name.map_or_else(|| object.to_string(), str::to_owned);
                    say!(
                        "{:>7}  {name:<24}{}",
                        grouped(count),
                        object.apgcode.as_deref().unwrap_or("")
                    )?;
                }
            }
            _ => say!(
                "unknown: it was not seen to repeat or settle (the search ends by generation {}; see -g)",
                grouped(self.generations)
            )?,
        }
        Ok(())
    }
}

fn json_line(pattern: &Pattern, identity: &Identity) -> Value {
    let bare = |kind: &str| json!({ "kind": kind, "period": null, "dx": null, "dy": null, "apgcode": null });
    match identity {
        Identity::Empty => bare("empty"),
        Identity::Periodic(object) => object_json(object),
        Identity::Settles { after, population, period, census, .. } => {
            let entry = |(object, count): &(Object, usize)| {
                let mut entry = object_json(object);
                entry["count"] = json!(count);
                entry
            };
            let mut line = bare("settles");
            line["period"] = json!(period);
            line["generation"] = json!((&pattern.generation + after).to_string());
            line["population"] = json!(population.to_string());
            line["census"] = census.iter().map(entry).collect();
            line
        }
        _ => bare("unknown"),
    }
}
