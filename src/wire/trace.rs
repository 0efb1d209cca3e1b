//! `plansza wire trace`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use plansza_circuits::{Channel, Circuit, Trace, TraceOptions};
use plansza_host::{default_memory, format_size, replace_file};
use serde::Serialize;

use crate::simulation::parse_small_count;
use crate::terminal::{say, warn};

/// Ticks in one line of the waveform.
const COLUMNS: u64 = 72;
/// Of a longer waveform only the end is drawn.
const MOST_BLOCKS: u64 = 8;
/// What a channel keeps of each period: a value, and a pulse in two lists.
const BYTES_A_PERIOD: u64 = 32;
/// What a change of value takes while a VCD file is put in order.
const BYTES_A_CHANGE: u64 = 400;

#[derive(clap::Args)]
#[group(id = "trace")]
pub struct Flags {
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

impl Flags {
    pub fn run(&self, circuit: &Circuit) -> Result<ExitCode> {
        let mut options = TraceOptions::default();
        for drive in &self.drive {
            let parsed = drive.split_once('=').and_then(|(name, text)| {
                Some((name.to_owned(), circuit.parse_values(name, text)?))
            });
            options.drive.push(parsed.with_context(|| format!("in `--drive {drive}`: expected bits, as in a=0110, or for a bus numbers, as in n=3,9"))?);
        }
        (options.period, options.generations, options.until) =
            (self.period, self.generations, self.until.clone());
        let trace = trace_within_memory(circuit, &options)?;
        if let Some(path) = &self.vcd {
            let changes = |channel: &Channel| match channel.members[..] {
                [] => 2 * channel.pulses.len(),
                _ => channel.values.len(),
            };
            check_memory(
                trace.channels.iter().map(changes).sum::<usize>() as u64 * BYTES_A_CHANGE,
            )?;
            replace_file(path, |out| trace.write_vcd(out))
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        if self.json { print_json(&trace) } else { print(&trace) }?;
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

fn trace_within_memory(circuit: &Circuit, options: &TraceOptions) -> Result<Trace> {
    if let Some(generations) = options.generations {
        let mut start = options.clone();
        start.generations = Some(0);
        let Trace { channels, period, .. } = circuit.trace(&start)?;
        check_memory(
            (generations / period).saturating_mul(channels.len() as u64 * BYTES_A_PERIOD),
        )?;
    }
    Ok(circuit.trace(options)?)
}

fn check_memory(bytes: u64) -> Result<()> {
    let memory = default_memory();
    ensure!(
        bytes <= memory,
        "so long a trace needs more than the {} of memory that may be used; lower -g",
        format_size(memory)
    );
    Ok(())
}

fn value(value: &Option<u64>) -> String {
    value.map_or("?".to_owned(), |value| value.to_string())
}

/// One line of a channel from tick `start`: a block for each pulse, or a bus's numbers.
fn wave(trace: &Trace, channel: &Channel, start: u64) -> String {
    let ticks = start..(start + COLUMNS).min(trace.generations + 1);
    if channel.members.is_empty() {
        return ticks
            .map(|tick| if channel.pulses.binary_search(&tick).is_ok() { '█' } else { '▁' })
            .collect();
    }
    let mut line = String::new();
    for (slot, number) in (channel.first_slot..)
        .step_by(trace.period as usize)
        .zip(&channel.values)
        .filter(|slot| ticks.contains(&slot.0))
    {
        line = format!("{line:0$}{1} ", (slot - start) as usize, value(number));
    }
    line.trim_end().to_owned()
}

fn print(trace: &Trace) -> io::Result<()> {
    let margin =
        trace.channels.iter().map(|channel| channel.name.chars().count()).max().unwrap_or(0);
    let busy = |block: &u64| {
        let ticks = block * COLUMNS..(block + 1) * COLUMNS;
        let pulses = |channel: &Channel| {
            channel
                .pulses
                .get(channel.pulses.partition_point(|&tick| tick < ticks.start))
                .is_some_and(|tick| ticks.contains(tick))
        };
        *block == 0 || trace.channels.iter().any(pulses)
    };
    let blocks: Vec<u64> =
        (0..=trace.generations / COLUMNS).rev().filter(busy).take(MOST_BLOCKS as usize).collect();
    for start in blocks.iter().rev().map(|block| block * COLUMNS) {
        let ruler: String = (start..(start + COLUMNS).min(trace.generations + 1))
            .step_by(12)
            .map(|tick| format!("{tick:<12}"))
            .collect();
        say!("{:margin$}  {}", "", ruler.trim_end())?;
        for channel in &trace.channels {
            say!(
                "{}",
                format!("{:margin$}  {}", channel.name, wave(trace, channel, start)).trim_end()
            )?;
        }
        say!()?;
    }
    let in_a_bus = |index: usize| trace.channels.iter().any(|bus| bus.members.contains(&index));
    for (_, channel) in trace.channels.iter().enumerate().filter(|(index, _)| !in_a_bus(*index)) {
        let shown = channel.values.len().min(COLUMNS as usize);
        let values = channel.values[..shown]
            .iter()
            .map(value)
            .collect::<Vec<_>>()
            .join(if channel.members.is_empty() { "" } else { " " });
        let more = if shown < channel.values.len() { "..." } else { "" };
        say!("{:margin$}  {values}{more}   from tick {}", channel.name, channel.first_slot)?;
    }
    Ok(())
}

#[derive(Serialize)]
struct JsonTrace<'a> {
    generations: String,
    period: u64,
    fired: bool,
    channels: Vec<JsonChannel<'a>>,
}

#[derive(Serialize)]
struct JsonChannel<'a> {
    name: &'a str,
    kind: &'a str,
    pulses: &'a [u64],
    first_slot: u64,
    values: &'a [Option<u64>],
}

/// A long trace is written as it is, with no copy of it in JSON values.
fn print_json(trace: &Trace) -> io::Result<()> {
    let channels = trace.channels.iter().map(|channel| {
        let Channel { name, pulses, first_slot, values, .. } = channel;
        let kind = match channel {
            Channel { members, .. } if !members.is_empty() => "bus",
            Channel { is_input: true, .. } => "input",
            _ => "probe",
        };
        JsonChannel { name, kind, pulses, first_slot: *first_slot, values }
    });
    let (generations, period, fired) = (trace.generations.to_string(), trace.period, trace.fired);
    let mut out = BufWriter::new(io::stdout().lock());
    let line = JsonTrace { generations, period, fired, channels: channels.collect() };
    serde_json::to_writer(&mut out, &line)?;
    writeln!(out)?;
    out.flush()
}
