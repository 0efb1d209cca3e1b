//! `plansza wire trace`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, anyhow};
use plansza_circuits::{BenchError, Budget, Circuit, PartialTrace, TraceOptions};
use plansza_host::files::{check_writable, replace_file};

use super::source::DriveFlags;
use super::waveform::print;
use crate::simulation::parse_small_count;
use crate::terminal::{Failures, cannot_write, grouped, print_long_json, say, supervise, warn};

#[derive(clap::Args)]
#[group(id = "trace")]
pub struct TraceFlags {
    #[command(flatten)]
    drive: DriveFlags,
    /// Generations between values [default: the file's, or 6]
    #[arg(long, value_name = "N")]
    period: Option<u64>,
    /// How long to watch [default: until the last value is out; with --until, up to 1e6]
    #[arg(short, long, value_name = "N", value_parser = parse_small_count)]
    generations: Option<u64>,
    /// Stop when this probe fires, and fail if it does not
    #[arg(long, value_name = "PROBE")]
    until: Option<String>,
    /// Also save the waveform for GTKWave
    #[arg(long, short = 'o', value_name = "FILE")]
    vcd: Option<PathBuf>,
    /// Print the result as one line of JSON
    #[arg(long)]
    json: bool,
}

impl TraceFlags {
    pub fn run(&self, circuit: &Circuit, limits: &Budget) -> Result<ExitCode> {
        let mut options = TraceOptions::default();
        options.drive = self.drive.values(circuit)?;
        options.period = self.period;
        options.generations = self.generations;
        options.until = self.until.clone();
        if let Some(path) = &self.vcd {
            check_writable(path).map_err(|cause| cannot_write(path, cause))?;
        }
        let PartialTrace { trace, shortfall, .. } = supervise(limits, |budget| {
            options.budget = budget;
            circuit.partial_trace(&options).map_err(with_advice)
        })?;

        // However the trace has ended, it is both saved and shown.
        let mut failures = Failures::default();
        if let Some(error) = shortfall {
            let reached = format!("the trace ends at generation {}", grouped(trace.generations));
            failures.note(Err(with_advice(error).context(reached)));
        }
        if let Some(path) = &self.vcd {
            let saved = replace_file(path, |out| trace.write_vcd(out));
            failures.note(saved.map_err(|cause| cannot_write(path, cause)));
        }
        if self.json {
            failures.note(print_long_json(&trace));
        } else {
            failures.note(print(&trace));
        }
        failures.outcome()?;
        match &self.until {
            Some(probe) if !trace.fired => {
                warn(format_args!(
                    "{probe} had not fired when the trace ended, after {} generations",
                    trace.generations
                ));
                return Ok(ExitCode::FAILURE);
            }
            Some(probe) if !self.json => {
                say!("\n{probe} fired after {} generations", trace.generations)?
            }
            _ => {}
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn with_advice(error: BenchError) -> anyhow::Error {
    match error {
        BenchError::TooManyPulses(_) => anyhow!("{error}; lower -g"),
        _ => error.into(),
    }
}
