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
        let delay = match part {
            Part::Clock(_) => "-".to_owned(),
            Part::Delay(extra) => format!("{} + N", sheet.delay - u64::from(extra)),
            _ => sheet.delay.to_string(),
        };
        let period = if let Part::Clock(_) = part { "N".to_owned() } else { periods(&sheet) };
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
    let sheet = part.data_sheet(&Placement::default());
    say!("{part}: {}\n", sheet.summary)?;
    draw(part, &sheet)?;
    say!()?;
    print_ports("inputs", &sheet.inputs)?;
    print_ports("outputs", &sheet.outputs)?;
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

/// Draws the cells, with each row's number and the names of its ports.
fn draw(part: Part, sheet: &DataSheet) -> Result<()> {
    const SYMBOLS: [char; 4] = ['.', 'H', 't', '#'];
    let cells = part.cells(&Placement::default());
    let top = cells.iter().map(|cell| cell.y).fold(0, i64::min);
    let bottom = cells.iter().map(|cell| cell.y).fold(0, i64::max);
    let last_column = cells.iter().map(|cell| cell.x).fold(0, i64::max);
    for y in top..=bottom {
        // Where a cell is listed twice, an electron shows over a conductor.
        let symbol = |x: i64| {
            let here = cells.iter().filter(|cell| cell.x == x && cell.y == y);
            SYMBOLS[usize::from(here.map(|cell| cell.state).min().unwrap_or(0))]
        };
        let row: String = (0..=last_column).map(symbol).collect();
        let port =
            |ports: &[Port]| ports.iter().find(|port| port.y == y).map_or("", |port| port.name);
        let line = format!("{y:>3} {:>6} {row} {}", port(&sheet.inputs), port(&sheet.outputs));
        say!("{}", line.trim_end())?;
    }
    Ok(())
}

fn print_ports(title: &str, ports: &[Port]) -> Result<()> {
    let described = |Port { name, x, y, .. }: &Port| format!("{name} at ({x}, {y})");
    if !ports.is_empty() {
        say!("{title:<9}{}", ports.iter().map(described).collect::<Vec<_>>().join(", "))?;
    }
    Ok(())
}
