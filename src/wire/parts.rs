//! `plansza wire parts`.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use plansza_automata::Cell;
use plansza_circuits::{
    Budget, Circuit, DataSheet, Description, Example, LoadOptions, Object, PERIOD, Part, Placement,
    Port, TerminalKind,
};

use super::describe::periods_in_words;
use super::source::{PartFlags, explain};
use crate::terminal::{say, supervise};

#[derive(clap::Args)]
#[group(id = "parts")]
pub struct PartsFlags {
    /// A built-in part, or a circuit whose own parts are to be listed and measured
    #[arg(value_name = "NAME|FILE")]
    name: Option<PathBuf>,
    #[command(flatten)]
    own: PartFlags,
}

impl PartsFlags {
    pub fn run(&self) -> Result<()> {
        let Some(input) = &self.name else { return list() };
        let name = input.to_string_lossy();
        let is_circuit = input.is_file()
            || Example::named(&name).is_some()
            || name.contains(['.', '/'])
            || name == "-";
        match Part::named(&name) {
            Some(part) if !input.is_file() => show(part),
            _ if is_circuit => self.show_own(input),
            _ => Err(match plansza_host::suggest(&name, Part::all().map(Part::name)) {
                Some(near) => anyhow!("there is no part `{name}`; did you mean `{near}`?"),
                None => anyhow!("there is no part `{name}`; `plansza wire parts` lists them"),
            }),
        }
    }

    fn show_own(&self, input: &Path) -> Result<()> {
        let circuit = supervise(&Budget::default(), |budget| {
            let mut options = LoadOptions::from(budget.clone());
            options.circuit.includes.folders = self.own.include_from.clone();
            let opened = plansza_circuits::load(input, &options).map_err(explain)?;
            anyhow::Ok(opened.content.into_circuit(&budget)?)
        })?;
        if let Some(name) = &self.own.part {
            let measured = Measured::of(&circuit, name)?;
            say!("{}\n", measured.object.name())?;
            draw(&measured.object)?;
            return Ok(say!("delay    {}\nperiod   {}", measured.delay, measured.period)?);
        }
        circuit
            .defined_parts()
            .next()
            .with_context(|| format!("{} defines no part", input.display()))?;
        let mut rows = vec![["part", "inputs", "outputs", "delay", "period"].map(str::to_owned)];
        for name in circuit.defined_parts() {
            let Measured { object, delay, period } = Measured::of(&circuit, name)?;
            let [inputs, outputs] = [TerminalKind::Input, TerminalKind::Probe].map(|kind| {
                let ports = object.ports().iter().filter(|port| port.kind == kind);
                ports.map(|port| port.name.as_str()).collect::<Vec<_>>().join(" ")
            });
            rows.push([name.to_owned(), inputs, outputs, delay, period]);
        }
        print_columns(&rows)
    }
}

/// A part of the user's, with what running it alone has shown.
struct Measured {
    object: Object,
    delay: String,
    period: String,
}

impl Measured {
    fn of(circuit: &Circuit, name: &str) -> Result<Self> {
        let alone = circuit.part_alone(name).map_err(|error| anyhow!(error.message()))?;
        let object = circuit.defined_part(name, &Placement::default()).expect("it has been found");
        let described = supervise(&Budget::default(), |budget| {
            let described = alone.describe_with(&budget.clone().into());
            budget.check().map(|()| described)
        })?;
        let Ok(Description { delays, periods, .. }) = described else {
            return Ok(Self { object, delay: "-".into(), period: "-".into() });
        };
        let ends = || {
            delays
                .iter()
                .flatten()
                .flat_map(|delay: &RangeInclusive<u64>| [*delay.start(), *delay.end()])
        };
        let delay = match ends().min().zip(ends().max()) {
            Some((least, greatest)) if least == greatest => least.to_string(),
            Some((least, greatest)) => format!("{least} to {greatest}"),
            None => "-".into(),
        };
        Ok(Self { object, delay, period: periods_in_words(&periods).unwrap_or("-".into()) })
    }
}

/// Each column is as wide as its longest entry.
pub fn print_columns<const N: usize>(rows: &[[String; N]]) -> Result<()> {
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0)
    });
    for row in rows {
        let line: Vec<String> =
            row.iter().zip(widths).map(|(entry, width)| format!("{entry:width$}")).collect();
        say!("{}", line.join("  ").trim_end())?;
    }
    Ok(())
}

fn names(ports: &[Port]) -> String {
    ports.iter().map(|port| port.name).collect::<Vec<_>>().join(" ")
}

fn periods(sheet: &DataSheet) -> String {
    let least = sheet.minimum_period;
    if sheet.looped { format!("{least}, {}, ...", 2 * least) } else { format!("{least} and up") }
}

fn list() -> Result<()> {
    let mut rows = vec![["part", "inputs", "outputs", "delay", "period", ""].map(str::to_owned)];
    for part in Part::all() {
        let sheet = part.data_sheet(&Placement::default());
        let delay = match part {
            Part::Clock(_) => "-".to_owned(),
            Part::Delay(extra) => format!("{} + N", sheet.delay - u64::from(extra)),
            _ => sheet.delay.to_string(),
        };
        let period = if let Part::Clock(_) = part { "N".to_owned() } else { periods(&sheet) };
        rows.push([
            part.to_string(),
            names(&sheet.inputs),
            names(&sheet.outputs),
            delay,
            period,
            sheet.summary.into(),
        ]);
    }
    print_columns(&rows)?;
    Ok(say!("\nAll of them work at period {PERIOD}. `plansza wire parts NAME` draws one.")?)
}

fn show(part: Part) -> Result<()> {
    let sheet = part.data_sheet(&Placement::default());
    say!("{part}: {}\n", sheet.summary)?;
    draw(&Object::part(part, &Placement::default()))?;
    if !sheet.inputs.is_empty() {
        say!("delay    {} ticks\nperiod   {}", sheet.delay, periods(&sheet))?;
    }
    let size = if let Part::Clock(size) | Part::Delay(size) = part {
        format!(", {size}")
    } else {
        String::new()
    };
    let phase = if sheet.clocked { "[, phase N|auto]" } else { "" };
    Ok(say!("line     {part}: X, Y{size}[, right|down|left|up][, mirrored]{phase}")?)
}

/// Draws the cells, with each row's number and the names of its ports, and then lists those.
fn draw(part: &Object) -> Result<()> {
    const SYMBOLS: [char; 4] = ['.', 'H', 't', '#'];
    /// A larger part would not fit a terminal.
    const LONGEST_SIDE: i64 = 200;
    let span = |along: fn(&Cell) -> i64| {
        part.cells().iter().map(along).fold(0, i64::min)
            ..=part.cells().iter().map(along).fold(0, i64::max)
    };
    let [columns, rows] = [span(|cell| cell.x), span(|cell| cell.y)];
    let ports = |kind| part.ports().iter().filter(move |port| port.kind == kind);
    if [&columns, &rows].iter().all(|span| span.end() - span.start() < LONGEST_SIDE) {
        for y in rows {
            // Where a cell is listed twice, an electron shows over a conductor.
            let in_row: Vec<&Cell> = part.cells().iter().filter(|cell| cell.y == y).collect();
            let symbol = |x: i64| {
                let here = in_row.iter().filter(|cell| cell.x == x);
                SYMBOLS[usize::from(here.map(|cell| cell.state).min().unwrap_or(0))]
            };
            let row: String = columns.clone().map(symbol).collect();
            let port =
                |kind| ports(kind).find(|port| port.place.y == y).map_or("", |port| &port.name);
            let line = format!(
                "{y:>3} {:>6} {row} {}",
                port(TerminalKind::Input),
                port(TerminalKind::Probe)
            );
            say!("{}", line.trim_end())?;
        }
        say!()?;
    }
    for (title, kind) in [("inputs", TerminalKind::Input), ("outputs", TerminalKind::Probe)] {
        let listed: Vec<String> = ports(kind)
            .map(|port| format!("{} at ({}, {})", port.name, port.place.x, port.place.y))
            .collect();
        if !listed.is_empty() {
            say!("{title:<9}{}", listed.join(", "))?;
        }
    }
    Ok(())
}
