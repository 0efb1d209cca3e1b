//! `plansza life identify`.

use anyhow::Result;
use plansza_automata::{IdentifyOptions, Identity, Pattern};

use crate::simulation::{EngineFlags, parse_small_count};
use crate::terminal::{grouped, say, supervise};

#[derive(clap::Args)]
#[group(id = "identify")]
pub struct IdentifyFlags {
    /// The most generations to look at
    #[arg(short, long, value_name = "N", default_value_t = IdentifyOptions::default().generations)]
    #[arg(value_parser = parse_small_count)]
    generations: u64,
    /// Print the result as one line of JSON
    #[arg(long)]
    json: bool,
}

impl IdentifyFlags {
    pub fn run(&self, pattern: &Pattern, engine: &EngineFlags) -> Result<()> {
        let identity = supervise(&engine.limits(), |budget| {
            let mut options = IdentifyOptions::default();
            options.generations = self.generations;
            options.run = engine.options(budget);
            plansza_automata::identify(pattern, &options)
        })?;
        if self.json {
            Ok(say!("{}", serde_json::to_string(&identity)?)?)
        } else {
            self.print(&identity)
        }
    }

    fn print(&self, identity: &Identity) -> Result<()> {
        match identity {
            Identity::Empty => say!("empty")?,
            Identity::Periodic(object) => {
                let name = object.name.map(|name| format!("{name}: ")).unwrap_or_default();
                say!("{name}{object}")?;
                object.apgcode.iter().try_for_each(|code| say!("apgcode {code}"))?;
            }
            Identity::Settles { generation, population, period, census, .. } => {
                let generation = grouped(generation);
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
