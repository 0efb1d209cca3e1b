//! A design from a circuit file. Whatever that draws plays no part.

use hashbrown::HashSet;
use plansza_host::Budget;

use super::equations::Equations;
use super::names::{Scope, indexed_buses, set_ports};
use super::tables::{Signals, check_against_design, define_by_table};
use super::{MOST_PORTS, PORTS_LIMIT};
use crate::ParseError;
use crate::build::design::{Design, Driver, Fault, NetId, Spot};
use crate::document::Document;
use crate::document::model::{Test, TestKind};
use crate::document::text::NumberedText;
use crate::faults::Faults;

pub fn parse(text: &NumberedText, budget: &Budget) -> Result<Document, ParseError> {
    let text = text.as_str().to_owned();
    Faults::gather(|faults| Document::parse(text, budget, faults, &mut |_| Ok(Vec::new())))
}

pub fn read(
    document: &Document,
    design: &mut Design,
    comments: &mut Vec<String>,
    kept_tests: &mut Vec<Test>,
) -> Result<(), Fault> {
    let Document { model, text } = document;
    let mut scope = Scope::default();
    let mut equations = Equations::default();
    for lines in &model.logic_blocks {
        equations.read(text, lines.clone(), design, &mut scope)?;
    }
    let buses = indexed_buses(design, 0..design.nets.len());
    let mut signals = Signals::new(document, scope, buses, design);

    // A table says what its outputs are, unless something else has. Then it is a test.
    let mut tests: Vec<Test> = Vec::new();
    for test in &model.tests {
        match tests
            .iter_mut()
            .find(|earlier| test.kind == TestKind::Table && has_same_heading(earlier, test))
        {
            Some(earlier) => earlier.rows.extend(test.rows.iter().cloned()),
            None => tests.push(test.clone()),
        }
    }
    let mut is_definition = Vec::new();
    let mut assigned = equations.assigned.clone();
    for test in &tests {
        let defined = if test.kind == TestKind::Table {
            define_by_table(test, &mut signals, design)?
        } else {
            Vec::new()
        };
        is_definition.push(!defined.is_empty());
        assigned.extend(defined);
    }
    equations.set_starts(design)?;
    if assigned.is_empty() && design.digits.is_empty() {
        let first = text.numbers().find(|&line| document.words(line).peek().is_some()).unwrap_or(1);
        let spot = Spot { line: first, span: 0..text.line(first).trim_end().len() };
        return Err(spot.fault(
            "there is nothing to build: expected equations in a `Logic` block, a `Table`, or BLIF",
        ));
    }

    let [inputs, mut outputs] = match equations.ports {
        Some(ports) => ports,
        None => implied_ports(design, &assigned, &tests, &is_definition, &mut signals)?,
    };
    design.order_for(0..design.nets.len())?;
    if outputs.is_empty() {
        // What is only a display is tested by those of its segments that have names.
        let mut seen = HashSet::new();
        let segments = design.digits.iter().flatten().copied();
        outputs
            .extend(segments.filter(|&net| !design.nets[net].name.is_empty() && seen.insert(net)));
    }
    if inputs.len() + outputs.len() > MOST_PORTS {
        return Err(design.heading.limit(PORTS_LIMIT));
    } else if outputs.is_empty() {
        return Err(design.heading.fault("expected at least one output, as in `Logic: a b -> y`"));
    }
    set_ports(design, &inputs, &outputs, &signals.buses);
    design.order = design.order_for(design.shown())?;

    for (test, is_definition) in tests.into_iter().zip(is_definition) {
        // A table of inner signals cannot be tried on the circuit, and nor can a row alone on a machine.
        let is_machine = design.registers().next().is_some() || !design.digits.is_empty();
        match signals.ports_in(&test, design) {
            Ok(ports) if !is_definition => check_against_design(&test, &ports, document, design)?,
            Ok(_) if test.inputs.len() == design.input_columns.len() => {}
            Err(fault) if !is_definition => return Err(fault),
            _ => continue,
        }
        if test.kind == TestKind::Sequence || !is_machine {
            kept_tests.push(test);
        }
    }

    comments.extend(document.opening_comments());
    for lines in &model.logic_blocks {
        comments.push(String::new());
        comments.extend(lines.clone().map(|line| text.line(line).trim_end().to_owned()));
    }
    Ok(())
}

fn has_same_heading(one: &Test, other: &Test) -> bool {
    let names = |test: &Test| -> Vec<String> {
        test.inputs.iter().chain(&test.probes).map(|it| it.name.to_lowercase()).collect()
    };
    one.kind == other.kind && one.inputs.len() == other.inputs.len() && names(one) == names(other)
}

/// Without a heading, the inputs are the names that nothing drives. The outputs are those that no other
/// uses, the registers, and any that a bus or a test has.
fn implied_ports(
    design: &mut Design,
    assigned: &[NetId],
    tests: &[Test],
    is_definition: &[bool],
    signals: &mut Signals<'_>,
) -> Result<[Vec<NetId>; 2], Fault> {
    let mut wanted: HashSet<NetId> = signals.stated_bus_nets.iter().copied().collect();
    let mut fed: HashSet<NetId> = HashSet::new();
    for (test, _) in tests.iter().zip(is_definition).filter(|(_, is_definition)| !**is_definition) {
        let [inputs, probes] = signals.nets_in(test, design);
        fed.extend(inputs.into_iter().flatten());
        wanted.extend(probes.into_iter().flatten());
    }
    let mut used: HashSet<NetId> = design.digits.iter().flatten().copied().collect();
    for (id, net) in design.nets.iter().enumerate() {
        match &net.driver {
            Some(Driver::Function(function)) => used.extend(&function.inputs),
            Some(Driver::Register { next, .. }) => {
                used.insert(*next);
                wanted.insert(id);
            }
            _ => {}
        }
    }

    // If there are tests, they know all the inputs, and any other such name is a mistake.
    let is_fed = |net: &NetId| fed.is_empty() || fed.contains(net) || !used.contains(net);
    let inputs: Vec<NetId> = (0..design.nets.len())
        .filter(|&net| design.nets[net].driver.is_none())
        .filter(is_fed)
        .collect();
    for &net in inputs
        .iter()
        .filter(|net| !wanted.contains(*net) || used.contains(*net) || fed.contains(*net))
    {
        design.nets[net].driver = Some(Driver::Input);
    }
    let outputs = assigned
        .iter()
        .copied()
        .filter(|net| wanted.contains(net) || !used.contains(net))
        .collect();
    Ok([inputs, outputs])
}
