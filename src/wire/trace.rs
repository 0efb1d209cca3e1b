//! `plansza wire trace`.

use std::io;
use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use plansza_circuits::{BenchError, Budget, Channel, Circuit, PartialTrace, Trace, TraceOptions};
use plansza_host::files::{check_writable, replace_file};

use crate::simulation::parse_small_count;
use crate::terminal::{Failures, cannot_write, grouped, print_long_json, say, supervise, warn};

/// The ticks in one block of the waveform.
const COLUMNS: u64 = 72;
/// Of a longer waveform only the end is drawn.
const MOST_BLOCKS: usize = 8;
/// The ticks between two numbers of the ruler.
const RULER_STEP: usize = 12;

#[derive(clap::Args)]
#[group(id = "trace")]
pub struct TraceFlags {
    /// Feed an input bits (a=0110), or a bus numbers (n=3,9,15), one each period; may be repeated
    #[arg(short, long, value_name = "NAME=VALUES")]
    drive: Vec<String>,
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
        for drive in &self.drive {
            options
                .drive
                .push(circuit.parse_drive(drive).with_context(|| format!("in `--drive {drive}`"))?);
        }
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

fn value_text(value: &Option<u64>) -> String {
    value.map_or("?".to_owned(), |value| value.to_string())
}

/// One line of a channel: a bar for each pulse, or a bus's numbers.
fn wave(trace: &Trace, channel: &Channel, ticks: Range<u64>) -> String {
    if !channel.is_bus() {
        let has_pulse = |tick: u64| channel.pulses.binary_search(&tick).is_ok();
        return ticks.map(|tick| if has_pulse(tick) { '█' } else { '▁' }).collect();
    }
    let slots = (channel.first_slot..).step_by(trace.period as usize);
    let mut line = String::new();
    for (slot, value) in slots.zip(&channel.values).filter(|(slot, _)| ticks.contains(slot)) {
        let column = (slot - ticks.start) as usize;
        line = format!("{line:column$}{} ", value_text(value));
    }
    line
}

fn has_pulse_in(channel: &Channel, ticks: &Range<u64>) -> bool {
    let first = channel.pulses.partition_point(|&tick| tick < ticks.start);
    channel.pulses.get(first).is_some_and(|tick| ticks.contains(tick))
}

fn print(trace: &Trace) -> io::Result<()> {
    let margin =
        trace.channels.iter().map(|channel| channel.name.chars().count()).max().unwrap_or(0);

    // The waveform comes in blocks. After the first, those in which nothing happens are left out.
    let ticks_of = |block: u64| block * COLUMNS..((block + 1) * COLUMNS).min(trace.generations + 1);
    let is_shown = |ticks: &Range<u64>| {
        ticks.start == 0 || trace.channels.iter().any(|channel| has_pulse_in(channel, ticks))
    };
    let from_the_end = (0..=trace.generations / COLUMNS).rev().map(ticks_of).filter(is_shown);
    let blocks: Vec<Range<u64>> = from_the_end.take(MOST_BLOCKS).collect();
    for ticks in blocks.into_iter().rev() {
        let ruler: String =
            ticks.clone().step_by(RULER_STEP).map(|tick| format!("{tick:<RULER_STEP$}")).collect();
        say!("{:margin$}  {}", "", ruler.trim_end())?;
        for channel in &trace.channels {
            let line = format!("{:margin$}  {}", channel.name, wave(trace, channel, ticks.clone()));
            say!("{}", line.trim_end())?;
        }
        say!()?;
    }

    // Then come the values, of each bus and of each terminal that is in none.
    for (index, channel) in trace.channels.iter().enumerate() {
        if trace.channels.iter().any(|bus| bus.members.contains(&index)) {
            continue;
        }
        let shown: Vec<String> =
            channel.values.iter().take(COLUMNS as usize).map(value_text).collect();
        let values = shown.join(if channel.is_bus() { " " } else { "" });
        let more = if shown.len() < channel.values.len() { "..." } else { "" };
        say!("{:margin$}  {values}{more}   from tick {}", channel.name, channel.first_slot)?;
    }
    Ok(())
}
