//! Tables that say what a signal is, and tests that a design has to pass.

use hashbrown::HashMap;

use super::names::{NetBus, Scope};
use crate::bench::{check_width, number};
use crate::build::design::{Cube, Design, Driver, Evaluation, Fault, Function, NetId, Port, Spot};
use crate::document::Document;
use crate::document::model::{Mention, Test, TestKind, TestRow};
use crate::terminal::same_name;
use crate::testbench::{ROWS_LIMIT, every_row};

/// For each name of a heading's inputs, and of its probes, some numbers from the highest bit down.
pub type Sides = [Vec<Vec<usize>>; 2];

/// The names of single nets and of buses.
pub struct Signals<'a> {
    document: &'a Document,
    scope: Scope,
    pub buses: Vec<NetBus>,
    /// Those that `Bus` lines name.
    pub stated_bus_nets: Vec<NetId>,
}

impl<'a> Signals<'a> {
    pub fn new(
        document: &'a Document,
        scope: Scope,
        indexed: Vec<NetBus>,
        design: &mut Design,
    ) -> Self {
        let mut signals = Self { document, scope, buses: Vec::new(), stated_bus_nets: Vec::new() };
        for bus in &document.model.buses {
            let nets: Vec<NetId> =
                bus.members.iter().map(|member| signals.net(member, design)).collect();
            signals.stated_bus_nets.extend(&nets);
            signals.buses.push(NetBus { name: bus.label.name.clone(), nets });
        }
        let is_stated = |bus: &NetBus| {
            document.model.buses.iter().any(|own| same_name(&own.label.name, &bus.name))
        };
        signals.buses.extend(indexed.into_iter().filter(|bus| !is_stated(bus)));
        signals
    }

    fn spot(&self, mention: &Mention) -> Spot {
        Spot {
            line: mention.line,
            span: self.document.words(mention.line).span_of_word(mention.word),
        }
    }

    fn net(&mut self, mention: &Mention, design: &mut Design) -> NetId {
        let spot = self.spot(mention);
        self.scope.net(design, &mention.name, &spot)
    }

    /// The nets behind a heading. A new name whose numbers go past 1 becomes a bus that holds them.
    pub fn nets_in(&mut self, test: &Test, design: &mut Design) -> Sides {
        let mut side = |mentions: &[Mention], values: fn(&TestRow) -> &[Option<u64>]| {
            let nets_of = |(column, mention): (usize, &Mention)| {
                if let Some(bus) = self.buses.iter().find(|bus| same_name(&bus.name, &mention.name))
                {
                    return bus.nets.clone();
                }
                let greatest =
                    test.rows.iter().filter_map(|row| values(row)[column]).max().unwrap_or(0);
                if greatest <= 1 || self.scope.get(&mention.name).is_some() {
                    return vec![self.net(mention, design)];
                }
                let bit = |index| Mention {
                    name: format!("{}[{index}]", mention.name),
                    ..mention.clone()
                };
                let nets: Vec<NetId> = (0..=greatest.ilog2())
                    .rev()
                    .map(|index| self.net(&bit(index), design))
                    .collect();
                self.buses.push(NetBus { name: mention.name.clone(), nets: nets.clone() });
                nets
            };
            mentions.iter().enumerate().map(nets_of).collect()
        };
        [side(&test.inputs, |row| &row.inputs), side(&test.probes, |row| &row.expected)]
    }

    /// The ports behind a heading, if all its names are those of ports.
    pub fn ports_in(&mut self, test: &Test, design: &mut Design) -> Result<Sides, Fault> {
        let [inputs, probes] = self.nets_in(test, design);
        let side = |mentions: &[Mention], nets: Vec<Vec<NetId>>, ports: &[Port], kind: &str| {
            let ports_of = |(mention, nets): (&Mention, Vec<NetId>)| {
                let found = nets.iter().map(|&net| ports.iter().position(|port| port.net == net));
                let missing = || {
                    self.spot(mention)
                        .fault(format!("`{}` is not an {kind} of the design", mention.name))
                };
                found.collect::<Option<Vec<usize>>>().ok_or_else(missing)
            };
            mentions.iter().zip(nets).map(ports_of).collect::<Result<Vec<_>, Fault>>()
        };
        Ok([
            side(&test.inputs, inputs, &design.inputs, "input")?,
            side(&test.probes, probes, &design.outputs, "output")?,
        ])
    }
}

fn whole_line(document: &Document, line: usize) -> Spot {
    let text = crate::document::words::code(document.text.line(line));
    Spot { line, span: text.len() - text.trim_start().len()..text.trim_end().len() }
}

fn check_widths(test: &Test, [inputs, probes]: &Sides, document: &Document) -> Result<(), Fault> {
    for row in &test.rows {
        let columns = test.inputs.iter().chain(&test.probes).zip(inputs.iter().chain(probes));
        for ((mention, bits), value) in columns.zip(row.inputs.iter().chain(&row.expected)) {
            let fits = check_width(&mention.name, bits.len(), value.unwrap_or(0));
            fits.map_err(|cause| Fault {
                spot: whole_line(document, row.line),
                problem: cause.into(),
            })?;
        }
    }
    Ok(())
}

/// Drives the outputs of a `table`, and gives them, unless one of them is driven already.
pub fn define_by_table(
    table: &Test,
    signals: &mut Signals<'_>,
    design: &mut Design,
) -> Result<Vec<NetId>, Fault> {
    let document = signals.document;
    let heading = whole_line(document, table.line);
    let sides = signals.nets_in(table, design);
    let [inputs, outputs] = &sides;
    if outputs.iter().flatten().any(|&net| design.nets[net].driver.is_some()) {
        return Ok(Vec::new());
    } else if inputs.concat().len() > u64::BITS as usize
        || outputs.concat().len() > u64::BITS as usize
    {
        return Err(heading.limit("64 bits of inputs and 64 of outputs in a table"));
    }
    check_widths(table, &sides, document)?;
    if design.heading.line == 0 {
        design.heading = heading.clone();
    }

    let rows: Vec<[Cube; 2]> = table
        .rows
        .iter()
        .map(|row| [cube_of(&row.inputs, inputs), cube_of(&row.expected, outputs)])
        .collect();
    if let Some((earlier, later)) = contradiction(&rows) {
        let message = format!("this row contradicts that of line {}", table.rows[earlier].line);
        return Err(whole_line(document, table.rows[later].line).fault(message));
    }
    for (bit, net) in outputs.concat().into_iter().enumerate() {
        let giving = |wanted: u64| {
            let rows = rows.iter().filter(|[_, given]| {
                given.care >> bit & 1 == 1 && given.value >> bit & 1 == wanted
            });
            rows.map(|&[taken, _]| taken).collect()
        };
        let function =
            Function { inputs: inputs.concat(), ones: giving(1), zeros: Some(giving(0)) };
        design.drive(net, &heading, Driver::Function(function))?;
    }
    Ok(outputs.concat())
}

/// The bits of some `values`, in the order of all the `columns`' bits.
fn cube_of(values: &[Option<u64>], columns: &[Vec<usize>]) -> Cube {
    let bits = values.iter().zip(columns).flat_map(|(value, column)| {
        (0..column.len())
            .rev()
            .map(move |bit| value.map(|value| value.unbounded_shr(bit as u32) & 1 == 1))
    });
    bits.enumerate()
        .fold(Cube::default(), |cube, (index, bit)| bit.map_or(cube, |bit| cube.with(index, bit)))
}

/// Two rows that give different outputs for some one input.
fn contradiction(rows: &[[Cube; 2]]) -> Option<(usize, usize)> {
    let differ = |one: Cube, other: Cube| (one.value ^ other.value) & one.care & other.care != 0;

    // Rows that care about the same inputs meet only if those are equal, so they are looked up.
    let mut groups: Vec<(u64, HashMap<u64, Vec<usize>>)> = Vec::new();
    for (later, &[taken, given]) in rows.iter().enumerate() {
        let clashes =
            |earlier: &usize| !differ(rows[*earlier][0], taken) && differ(rows[*earlier][1], given);
        let in_group = |(care, group): &(u64, HashMap<u64, Vec<usize>>)| match care & !taken.care {
            0 => group.get(&(taken.value & care))?.iter().copied().find(clashes),
            _ => group.values().flatten().copied().filter(clashes).min(),
        };
        if let Some(earlier) = groups.iter().filter_map(in_group).min() {
            return Some((earlier, later));
        }
        let position =
            groups.iter().position(|(care, _)| *care == taken.care).unwrap_or_else(|| {
                groups.push((taken.care, HashMap::new()));
                groups.len() - 1
            });
        groups[position].1.entry(taken.value).or_default().push(later);
    }
    None
}

/// Fails at the first row of a `test` that the design itself gets wrong.
pub fn check_against_design(
    test: &Test,
    ports: &Sides,
    document: &Document,
    design: &Design,
) -> Result<(), Fault> {
    check_widths(test, ports, document)?;
    let [inputs, outputs] = ports;
    let too_many = || whole_line(document, test.line).limit(ROWS_LIMIT);
    let rows = every_row(test, inputs).ok_or_else(too_many)?;

    // The rows of a table are tried side by side, and those of a sequence one after another.
    let at_once = if test.kind == TestKind::Table { u64::BITS as usize } else { 1 };
    let mut evaluation = Evaluation::new(design);
    for batch in rows.chunks(at_once) {
        if test.kind == TestKind::Table {
            evaluation = Evaluation::new(design);
        }
        let mut words = vec![0; design.inputs.len()];
        for (run, row) in batch.iter().enumerate() {
            for (value, ports) in row.inputs.iter().zip(inputs) {
                (0..)
                    .zip(ports.iter().rev())
                    .for_each(|(bit, &port)| words[port] |= (value.unbounded_shr(bit) & 1) << run);
            }
        }
        let answers = evaluation.step(&words);
        for (run, row) in batch.iter().enumerate() {
            for ((mention, ports), expected) in test.probes.iter().zip(outputs).zip(&row.expected) {
                let actual = number(ports.iter().map(|&port| answers[port].in_run(run)));
                if let Some(expected) = expected.filter(|&expected| actual != Some(expected)) {
                    let actual = actual
                        .map_or("leaves it open".to_owned(), |actual| format!("gives {actual}"));
                    let message = format!(
                        "this row expects {expected} of `{}`, but the design {actual}",
                        mention.name
                    );
                    return Err(whole_line(document, row.line).fault(message));
                }
            }
        }
    }
    Ok(())
}
