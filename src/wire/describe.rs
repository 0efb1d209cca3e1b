//! `plansza wire describe`.

use anyhow::Result;
use plansza_circuits::{Backflow, Budget, Circuit, Description, Periods};

use crate::terminal::{say, supervise};

pub fn run(circuit: &Circuit, json: bool, limits: &Budget) -> Result<()> {
    let description = supervise(limits, |budget| circuit.describe_with(&budget.into()))?;
    if json {
        return Ok(say!("{}", serde_json::to_string(&description)?)?);
    }
    print_table(&description)?;
    say!()?;
    print_timing(&description)?;
    for backflow in &description.backflow {
        let cause = cause_of(backflow, &description);
        say!("backflow  into {}, {} ticks after {cause}", backflow.input, backflow.after)?;
    }
    if description.backflow.is_empty() {
        say!("backflow  none")?;
    }
    Ok(())
}

fn print_table(Description { inputs, probes, rows, .. }: &Description) -> Result<()> {
    say!("{} | {}", inputs.join(" "), probes.join(" "))?;
    for row in rows {
        let fed = columns(inputs, row.inputs.iter().copied().map(Some));
        say!("{fed} | {}", columns(probes, row.outputs.iter().copied()))?;
    }
    if rows.iter().any(|row| row.outputs.contains(&None)) {
        say!("? = several pulses: the circuit has a memory, or its signals miss each other")?;
    }
    Ok(())
}

/// Bits under their names: `?` stands for one that is neither 0 nor 1.
fn columns(names: &[String], bits: impl Iterator<Item = Option<bool>>) -> String {
    let column = |(name, bit): (&String, Option<bool>)| {
        let symbol = bit.map_or('?', |bit| if bit { '1' } else { '0' });
        format!("{symbol:>width$}", width = name.chars().count())
    };
    names.iter().zip(bits).map(column).collect::<Vec<_>>().join(" ")
}

fn print_timing(description: &Description) -> Result<()> {
    for (probe, delay) in description.probes.iter().zip(&description.delays) {
        let Some(delay) = delay else { continue };
        if delay.start() == delay.end() {
            say!("delay     {} to {probe}", delay.start())?;
        } else {
            say!(
                "delay     {} to {} to {probe}, depending on the inputs",
                delay.start(),
                delay.end()
            )?;
        }
    }
    let periods = periods_in_words(&description.periods);
    Ok(say!(
        "period    {}",
        periods.as_deref().unwrap_or("none up to 36 gives this table row after row")
    )?)
}

/// `None` if there are none.
pub fn periods_in_words(periods: &Periods) -> Option<String> {
    match periods {
        Periods::From(least) => Some(format!("{least} and up")),
        Periods::Only(some) if !some.is_empty() => {
            Some(some.iter().map(u32::to_string).collect::<Vec<_>>().join(", "))
        }
        _ => None,
    }
}

fn cause_of(backflow: &Backflow, description: &Description) -> String {
    let bits = description.inputs.iter().zip(&description.rows[backflow.row].inputs);
    let fed: Vec<&str> = bits.filter_map(|(name, bit)| bit.then_some(name.as_str())).collect();
    if fed.is_empty() {
        "the start".to_owned()
    } else {
        format!("a pulse on {}", fed.join(" and "))
    }
}
