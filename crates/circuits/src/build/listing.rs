//! The text of a circuit that has been laid out.

use plansza_automata::wireworld::CONDUCTOR;
use plansza_automata::{Cell, Point};
use rand_core::{RngCore, SeedableRng};
use rand_xoshiro::SplitMix64;

use super::design::{Column, Design, Evaluation, Port};
use super::layout::{Drawn, Layout};
use super::source::Source;
use crate::bench::number;
use crate::document::model::{Mention, Test, TestKind};
use crate::document::print;
use crate::testbench::MOST_SAMPLES;
use crate::{Part, TerminalKind};

/// With no more inputs than this, its test has every row. Otherwise it has so many random ones.
const MOST_TABULATED: usize = 6;
const RANDOM_ROWS: usize = 32;
/// A longer table of the source's is left out, since each row would be run alone.
const LONGEST_TABLE: usize = 256;

/// A test as it is to be written.
struct Listed {
    kind: TestKind,
    /// Of the inputs, and of the probes.
    names: [Vec<String>; 2],
    rows: Vec<[Vec<Option<u64>>; 2]>,
}

pub fn text_of(source: &Source, layout: &Layout) -> String {
    let design = &source.design;
    let tests = tests_for(source, layout);
    let has_open_inputs =
        tests.iter().flat_map(|test| &test.rows).any(|[inputs, _]| inputs.contains(&None));
    let is_new = layout.is_machine || has_open_inputs;
    let version = layout.parts().map(Part::version).fold(if is_new { 2 } else { 1 }, i64::max);

    let mut lines = vec![print::version(version)];
    let comments = source.comments.iter().skip_while(|comment| comment.is_empty());
    lines.extend(comments.map(|comment| print::comment(comment)));
    let mut section = |comment: &str, body: Vec<String>| {
        if !body.is_empty() {
            lines.push(String::new());
            lines.extend(Some(print::comment(comment)).filter(|_| !comment.is_empty()));
            lines.extend(body);
        }
    };
    let terminals = |kind, ports: &[Port], places: &[Point], suffix: &str| -> Vec<String> {
        ports
            .iter()
            .zip(places)
            .map(|(port, &place)| print::terminal(kind, &port.name, place) + suffix)
            .collect()
    };
    let statements = |drawn: &[Drawn]| drawn.iter().map(statement).collect();

    section("", Vec::from_iter(layout.is_machine.then(|| format!("Period: {}", layout.period))));
    section("", terminals(TerminalKind::Input, &design.inputs, &layout.inputs, ""));
    section("A pulse in every period, to invert with.", statements(&layout.clock));
    section("From left to right. Whatever shares a column is in step.", statements(&layout.logic));
    let registers: Vec<_> = design.registers().collect();
    let loop_line = |(register, wire): &(usize, Drawn)| {
        let (net, _, start) = registers[*register];
        format!(
            "{}  {}",
            statement(wire),
            print::comment(&format!(
                "{}{}",
                if start { "not " } else { "" },
                design.nets[net].name
            ))
        )
    };
    section(
        "The registers: each wire takes a bit back in just one period.",
        layout.loops.iter().map(loop_line).collect(),
    );
    section("The display.", statements(&layout.display));
    let moment = if layout.is_machine { format!(", at {}", layout.delay) } else { String::new() };
    section("", terminals(TerminalKind::Probe, &design.outputs, &layout.probes, &moment));
    section(
        "",
        [
            bus_lines(&design.input_columns, &design.inputs),
            bus_lines(&design.output_columns, &design.outputs),
        ]
        .concat(),
    );
    tests.iter().for_each(|test| section("", test.lines()));
    lines.join("\n") + "\n"
}

fn statement(drawn: &Drawn) -> String {
    match drawn {
        Drawn::Part(part, placement) => print::built_in_part(*part, placement),
        Drawn::Wire(corners) => match corners[..] {
            [place] => print::cell(Cell::at(place, CONDUCTOR)),
            _ => print::wire(corners),
        },
    }
}

fn bus_lines(columns: &[Column], ports: &[Port]) -> Vec<String> {
    let line = |bus: &Column| {
        let members: Vec<&str> = bus.ports.iter().map(|&port| ports[port].name.as_str()).collect();
        format!("Bus: {}, {}", bus.name, members.join(", "))
    };
    columns.iter().filter(|column| column.is_bus).map(line).collect()
}

/// The source's own, or else one that is made from the design. None is too long to be run.
fn tests_for(source: &Source, layout: &Layout) -> Vec<Listed> {
    let design = &source.design;
    let samples_a_row =
        u64::from(layout.period) * (design.inputs.len() + design.outputs.len()) as u64;
    let most_rows = (MOST_SAMPLES / samples_a_row).max(1) as usize;
    let names =
        |mentions: &[Mention]| mentions.iter().map(|mention| mention.name.clone()).collect();
    let copied = |test: &Test| Listed {
        kind: test.kind,
        names: [names(&test.inputs), names(&test.probes)],
        rows: test
            .rows
            .iter()
            .take(most_rows)
            .map(|row| [row.inputs.clone(), row.expected.clone()])
            .collect(),
    };
    let is_short = |test: &&Test| {
        let is_whole = test.rows.iter().all(|row| !row.inputs.contains(&None));
        let rows = if is_whole {
            test.rows.len()
        } else {
            test.rows.len().max(1 << design.inputs.len().min(16))
        };
        test.kind == TestKind::Sequence || rows <= LONGEST_TABLE
    };
    let own: Vec<Listed> = source.tests.iter().filter(is_short).map(copied).collect();
    if own.is_empty() { vec![made_test(design, layout.is_machine, most_rows)] } else { own }
}

fn made_test(design: &Design, is_machine: bool, most_rows: usize) -> Listed {
    let is_table = !is_machine && design.inputs.len() <= MOST_TABULATED;
    let count = if is_table { 1 << design.inputs.len() } else { RANDOM_ROWS.min(most_rows) };
    let mut random = SplitMix64::seed_from_u64(1);
    let mut evaluation = Evaluation::new(design);
    let row_of = |row: u64| {
        let bit = |input: u32| if is_table { row >> input & 1 } else { random.next_u64() & 1 };
        let words: Vec<u64> = (0..design.inputs.len() as u32).rev().map(bit).collect();
        let answers = evaluation.step(&words);
        let values = |columns: &[Column], bit_of: &dyn Fn(usize) -> Option<bool>| {
            columns
                .iter()
                .map(|column| number(column.ports.iter().map(|&port| bit_of(port))))
                .collect()
        };
        [
            values(&design.input_columns, &|port| Some(words[port] == 1)),
            values(&design.output_columns, &|port| answers[port].in_run(0)),
        ]
    };
    Listed {
        kind: if is_table { TestKind::Table } else { TestKind::Sequence },
        names: [&design.input_columns, &design.output_columns]
            .map(|side| side.iter().map(|column| column.name.clone()).collect()),
        rows: (0..count as u64).map(row_of).collect(),
    }
}

impl Listed {
    fn lines(&self) -> Vec<String> {
        let keyword = if self.kind == TestKind::Table { "Table:" } else { "Sequence:" };
        let joined = |[inputs, probes]: [Vec<String>; 2]| {
            [inputs, vec!["->".to_owned()], probes].concat().join(" ")
        };
        let word = |value: &Option<u64>| value.map_or("x".to_owned(), |value| value.to_string());
        let rows = self.rows.iter().map(|row| {
            format!("  {}", joined(row.each_ref().map(|side| side.iter().map(word).collect())))
        });
        [format!("{keyword} {}", joined(self.names.clone()))]
            .into_iter()
            .chain(rows)
            .chain(["End".to_owned()])
            .collect()
    }
}
