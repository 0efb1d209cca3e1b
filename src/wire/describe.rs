//! `plansza wire describe`.

use anyhow::Result;
use plansza_circuits::{Circuit, Description, Periods};
use serde_json::{Value, json};

use crate::terminal::say;

/// Values under their names: `?` stands for one that is neither 0 nor 1.
fn columns(names: &[String], values: impl IntoIterator<Item = Option<u64>>) -> String {
    let cell = |(name, value): (&String, Option<u64>)| {
        format!(
            "{:>1$}",
            value.map_or("?".to_owned(), |value| value.to_string()),
            name.chars().count()
        )
    };
    names.iter().zip(values).map(cell).collect::<Vec<_>>().join(" ")
}

pub fn run(circuit: &Circuit, json: bool) -> Result<()> {
    let description = circuit.describe()?;
    if json {
        return Ok(say!("{}", json_line(&description))?);
    }
    let Description { inputs, probes, rows, delays, periods, backflow, .. } = &description;
    let given = |row: usize| rows[row].inputs.iter().map(|&bit| Some(bit.into()));
    say!("{} | {}", inputs.join(" "), probes.join(" "))?;
    for (index, row) in rows.iter().enumerate() {
        say!(
            "{} | {}",
            columns(inputs, given(index)),
            columns(probes, row.outputs.iter().map(|bit| bit.map(u64::from)))
        )?;
    }
    if rows.iter().any(|row| row.outputs.contains(&None)) {
        say!("? = several pulses: the circuit has a memory, or its signals miss each other")?;
    }
    say!()?;
    for (probe, delay) in probes.iter().zip(delays) {
        match delay {
            Some(delay) if delay.start() == delay.end() => {
                say!("delay     {} to {probe}", delay.start())?
            }
            Some(delay) => say!(
                "delay     {} to {} to {probe}, depending on the inputs",
                delay.start(),
                delay.end()
            )?,
            None => {}
        }
    }
    match periods {
        Periods::From(least) => say!("period    {least} and up")?,
        Periods::Only(some) if !some.is_empty() => {
            say!("period    {}", some.iter().map(u32::to_string).collect::<Vec<_>>().join(", "))?
        }
        _ => say!("period    none up to 36 gives this table row after row")?,
    }
    for flow in backflow {
        let fed: Vec<_> = inputs
            .iter()
            .zip(&rows[flow.row].inputs)
            .filter(|input| *input.1)
            .map(|input| input.0.as_str())
            .collect();
        let cause = if fed.is_empty() {
            "the start".to_owned()
        } else {
            format!("a pulse on {}", fed.join(" and "))
        };
        say!("backflow  into {}, {} ticks after {cause}", flow.input, flow.after)?;
    }
    if backflow.is_empty() {
        say!("backflow  none")?;
    }
    Ok(())
}

fn json_line(description: &Description) -> Value {
    let rows = description.rows.iter().map(|row| {
        let inputs: Vec<u8> = row.inputs.iter().copied().map(u8::from).collect();
        json!({ "inputs": inputs, "outputs": row.outputs.iter().map(|bit| bit.map(u8::from)).collect::<Vec<_>>() })
    });
    let delays = description.delays.iter().map(|delay| {
        delay.as_ref().map(|delay| json!({ "least": delay.start(), "greatest": delay.end() }))
    });
    let backflow = description
        .backflow
        .iter()
        .map(|flow| json!({ "input": flow.input, "row": flow.row, "after": flow.after }));
    let (minimum, only) = match &description.periods {
        Periods::From(least) => (Some(least), None),
        Periods::Only(some) => (some.first(), Some(some)),
        _ => (None, None),
    };
    json!({
        "inputs": description.inputs,
        "probes": description.probes,
        "rows": rows.collect::<Vec<_>>(),
        "delays": delays.collect::<Vec<_>>(),
        "minimum_period": minimum,
        "only_periods": only,
        "backflow": backflow.collect::<Vec<_>>(),
    })
}
