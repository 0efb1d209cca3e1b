//! `plansza life identify`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use plansza_automata::{Identification, IdentifyOptions, Identity, Measures, Unresolved};
use plansza_host::{files, parse_duration, printable};
use serde::Serialize;

use super::source::SourceFlags;
use crate::simulation::{EngineFlags, Size, parse_small_count};
use crate::terminal::{grouped, say, show_error, supervise, was_interrupted};

#[derive(clap::Args)]
#[group(id = "identify")]
pub struct IdentifyFlags {
    /// A pattern file, a folder of them, `-` for standard input, a built-in pattern's name, an
    /// apgcode, or the text of a pattern. Several get one line each
    #[arg(required = true)]
    input: Vec<PathBuf>,
    #[command(flatten)]
    source: SourceFlags,
    /// Run on a torus of this size
    #[arg(long, value_name = "N|WxH")]
    torus: Option<Size>,
    /// The most generations to wait for it to settle, and the longest period to look for
    #[arg(short, long, value_name = "N", default_value_t = IdentifyOptions::default().generations)]
    #[arg(value_parser = parse_small_count)]
    generations: u64,
    /// The most time to take over each pattern
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = parse_duration)]
    time: Duration,
    /// Print each result as one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineFlags,
}

#[derive(Serialize)]
struct JsonLine<'a> {
    #[serde(flatten)]
    found: &'a Identification,
    input: &'a str,
}

impl IdentifyFlags {
    pub fn run(&self) -> Result<ExitCode> {
        if let [input] = &self.input[..]
            && !input.is_dir()
        {
            let found = self.examine(input)?;
            if self.json { print_json(input, &found) } else { print_in_full(&found) }?;
            return Ok(ExitCode::SUCCESS);
        }

        // One input that fails does not keep the others from their turn.
        let mut status = ExitCode::SUCCESS;
        for input in self.inputs_with_folders_opened()? {
            match self.examine(&input) {
                Ok(found) if self.json => print_json(&input, &found)?,
                Ok(found) => print_line(&input, &found)?,
                Err(error) if was_interrupted() => return Err(error),
                Err(error) => {
                    show_error(&error);
                    status = ExitCode::FAILURE;
                }
            }
        }
        Ok(status)
    }

    fn inputs_with_folders_opened(&self) -> Result<Vec<PathBuf>> {
        /// A folder of patterns often has these beside them.
        const NO_PATTERNS: [&str; 9] =
            ["rule", "table", "tree", "colors", "icons", "md", "html", "py", "lua"];
        let mut inputs = Vec::new();
        for input in &self.input {
            if !input.is_dir() {
                inputs.push(input.clone());
                continue;
            }
            let mut found = files::list_all_below(input)
                .with_context(|| format!("cannot read the folder {}", input.display()))?;
            found.retain(|path| {
                path.is_file() && !NO_PATTERNS.contains(&files::extension(path).as_str())
            });
            ensure!(!found.is_empty(), "the folder {} has no patterns", input.display());
            inputs.append(&mut found);
        }
        Ok(inputs)
    }

    fn examine(&self, input: &Path) -> Result<Identification> {
        let pattern = self.source.load(input, self.torus, self.engine.limits())?;
        let found = supervise(&self.engine.limits(), |budget| {
            let mut options = IdentifyOptions::default();
            options.generations = self.generations;
            options.time = Some(self.time);
            options.run = self.engine.options(budget);
            plansza_automata::examine(&pattern, &options)
        });
        found.with_context(|| format!("cannot identify {}", title(input)))
    }
}

/// An input as one line.
fn title(input: &Path) -> String {
    printable(&input.to_string_lossy())
}

/// The verdict, and for an unknown one the flag that raises its limit.
fn verdict(found: &Identification) -> String {
    match found.unresolved {
        Some(Unresolved::Generations(_)) => format!("{found}; `-g` raises it"),
        Some(Unresolved::Time { .. }) => format!("{found}; `--time` raises it"),
        _ => found.to_string(),
    }
}

fn print_json(input: &Path, found: &Identification) -> Result<()> {
    let line = JsonLine { found, input: &input.to_string_lossy() };
    Ok(say!("{}", serde_json::to_string(&line)?)?)
}

fn print_line(input: &Path, found: &Identification) -> Result<()> {
    let code = match &found.identity {
        Identity::Periodic(object) => object.apgcode.as_ref().map(|code| format!(" ({code})")),
        _ => None,
    };
    Ok(say!("{}: {}{}", title(input), verdict(found), code.unwrap_or_default())?)
}

fn print_in_full(found: &Identification) -> Result<()> {
    say!("{}", verdict(found))?;
    match &found.identity {
        Identity::Periodic(object) => {
            object.apgcode.iter().try_for_each(|code| say!("apgcode {code}"))?;
            match &found.measures {
                Some(measures) => print_measures(measures, object.period)?,
                None => say!("the time ran out before it was measured; `--time` raises it")?,
            }
        }
        Identity::Settles { census, .. } => {
            for (object, count) in census {
                let name = object.name.map_or_else(|| object.to_string(), str::to_owned);
                let code = object.apgcode.as_deref().unwrap_or("");
                say!("{:>7}  {name:<23} {code}", grouped(count))?;
            }
        }
        Identity::Emits(emitter) if emitter.after > 0 => {
            say!("its population grows regularly after {} generations", grouped(emitter.after))?;
        }
        _ => {}
    }
    Ok(())
}

fn print_measures(measures: &Measures, period: u64) -> Result<()> {
    let [least, greatest] =
        [&measures.least_population, &measures.greatest_population].map(grouped);
    if least == greatest {
        say!("  population    {least}")?;
    } else {
        say!("  population    {least} to {greatest}")?;
    }
    say!("  bounding box  {} x {}", grouped(&measures.width), grouped(&measures.height))?;
    measures.symmetry.iter().try_for_each(|symmetry| say!("  symmetry      {symmetry}"))?;
    if period > 1 || measures.heat > 0.0 {
        measures.modulus.iter().try_for_each(|modulus| say!("  mod           {modulus}"))?;
        say!("  heat          {:.2}", measures.heat)?;
        measures.volatility.iter().try_for_each(|share| say!("  volatility    {share:.2}"))?;
    }
    Ok(())
}
