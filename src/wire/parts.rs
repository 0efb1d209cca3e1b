//! `plansza wire parts`.

use anyhow::{Context, Result};
use plansza_circuits::{DataSheet, PERIOD, Part, Placement, Port};

use crate::terminal::say;

fn names(ports: &[Port]) -> String {
    ports.iter().map(|port| port.name).collect::<Vec<_>>().join(" ")
}

fn periods(sheet: &DataSheet) -> String {
    let least = sheet.minimum_period;
    if sheet.looped { format!("{least}, {}, ...", 2 * least) } else { format!("{least} and up") }
}

pub fn list() -> Result<()> {
    say!("{:<11}{:<11}{:<13}{:<7}period", "part", "inputs", "outputs", "delay")?;
    for part in Part::all() {
        let sheet = part.data_sheet(&Placement::default());
        let (delay, period) = match part {
            Part::Clock(_) => ("-".to_owned(), "N".to_owned()),
            Part::Delay(extra) => {
                (format!("{} + N", sheet.delay - u64::from(extra)), periods(&sheet))
            }
            _ => (sheet.delay.to_string(), periods(&sheet)),
        };
        say!(
            "{part:<11}{:<11}{:<13}{delay:<7}{period:<12}{}",
            names(&sheet.inputs),
            names(&sheet.outputs),
            sheet.summary
        )?;
    }
    Ok(say!("\nAll of them work at period {PERIOD}. `plansza wire parts NAME` draws one.")?)
}

pub fn show(name: &str) -> Result<()> {
    let part = Part::named(name).with_context(|| {
        match plansza_host::suggest(name, Part::all().map(Part::name)) {
            Some(near) => format!("there is no part `{name}`; did you mean `{near}`?"),
            None => format!("there is no part `{name}`; `plansza wire parts` lists them"),
        }
    })?;
    let (sheet, cells) =
        (part.data_sheet(&Placement::default()), part.cells(&Placement::default()));
    let (top, bottom, last) = cells.iter().fold((0, 0, 0), |(top, bottom, last), cell| {
        (cell.y.min(top), cell.y.max(bottom), cell.x.max(last))
    });
    say!("{part}: {}\n", sheet.summary)?;
    for y in top..=bottom {
        let state = |x| {
            cells
                .iter()
                .filter(|cell| (cell.x, cell.y) == (x, y))
                .map(|cell| cell.state)
                .min()
                .unwrap_or(0)
        };
        let row: String = (0..=last).map(|x| ['.', 'H', 't', '#'][usize::from(state(x))]).collect();
        let port =
            |ports: &[Port]| ports.iter().find(|port| port.y == y).map_or("", |port| port.name);
        say!(
            "{}",
            format!("{y:>3} {:>6} {row} {}", port(&sheet.inputs), port(&sheet.outputs)).trim_end()
        )?;
    }
    say!()?;
    for (title, ports) in [("inputs", &sheet.inputs), ("outputs", &sheet.outputs)]
        .into_iter()
        .filter(|side| !side.1.is_empty())
    {
        let ports: Vec<_> =
            ports.iter().map(|Port { name, x, y, .. }| format!("{name} at ({x}, {y})")).collect();
        say!("{title:<9}{}", ports.join(", "))?;
    }
    if !sheet.inputs.is_empty() {
        say!("delay    {} ticks\nperiod   {}", sheet.delay, periods(&sheet))?;
    }
    let size = if let Part::Clock(size) | Part::Delay(size) = part {
        format!(", {size}")
    } else {
        String::new()
    };
    let phase = if sheet.clocked { "[, phase N]" } else { "" };
    Ok(say!("line     {part}: X, Y{size}[, right|down|left|up][, mirrored]{phase}")?)
}
