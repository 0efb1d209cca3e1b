//! Tests, traces, descriptions and the timing check.

use plansza_circuits::*;

fn circuit(text: &str) -> Circuit {
    text.replace(" / ", "\n").parse().unwrap()
}

/// Single cells from a picture, in which a letter is an input and `>` is the probe.
fn drawing(picture: &str) -> Circuit {
    let mut text = String::new();
    for (y, row) in picture.split_whitespace().enumerate() {
        for (x, symbol) in row.char_indices().filter(|cell| cell.1 != '.') {
            text += &format!("Conductor {x} {y}\n");
            match symbol {
                '>' => text += &format!("Probe {x} {y} out\n"),
                'a'..='z' => text += &format!("Input {x} {y} {symbol}\n"),
                _ => {}
            }
        }
    }
    circuit(&text)
}

fn column(description: &Description) -> String {
    description
        .rows
        .iter()
        .map(|row| row.outputs[0].map_or('?', |bit| if bit { '1' } else { '0' }))
        .collect()
}

#[test]
fn hand_drawn_gates_are_described() {
    let or = drawing("a#.. ..#. .###> ..#. b#..").describe().unwrap();
    assert_eq!(
        (column(&or), or.periods, or.delays, or.backflow),
        ("0111".into(), Periods::From(3), vec![Some(4..=4)], vec![])
    );
    let xor = drawing(".a.. #### #..#> #### .b..").describe().unwrap();
    assert_eq!((column(&xor), xor.periods), ("0110".into(), Periods::From(5)));

    let junction = drawing("a#... ..##> b#...").describe().unwrap();
    assert_eq!(column(&junction), "0111");
    assert_eq!(
        junction
            .backflow
            .iter()
            .map(|flow| (&*flow.input, flow.row, flow.after))
            .collect::<Vec<_>>(),
        [("a", 1, 4), ("b", 2, 4)]
    );
}

#[test]
fn clocks_and_memories_are_described() {
    let describe = |name| Example::named(name).unwrap().circuit().describe().unwrap();
    let nand = describe("nand");
    assert_eq!(
        (column(&nand), nand.periods),
        ("1110".into(), Periods::Only(vec![6, 12, 18, 24, 30, 36]))
    );
    assert_eq!(column(&describe("latch")), "00?0");
}

const LATE_AND: &str =
    "Input 0 0 a / Wire 0 0 6 0 / Input 0 9 b / Wire 0 9 1 8 1 7 6 6 / Probe 28 3 out / / AND 6 0";

#[test]
fn the_timing_check_names_the_late_input() {
    let messages = |text: &str| {
        circuit(text)
            .timing_warnings()
            .iter()
            .map(|warning| warning.concern.to_string())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        messages(&LATE_AND.replace("/ /", "/  /")),
        ["input b of the AND on line 7 arrives 1 tick late"]
    );
    assert_eq!(
        messages("Input 0 0 a / Wire 0 0 8 0 / Part Box / NOT 0 0 / Input 0 0 in / End / Box 8 0"),
        [
            "the input of the NOT on line 4, in the Box on line 7 arrives 2 ticks late for its clock; add 2 to its `phase`"
        ]
    );
    assert_eq!(
        messages(
            "Input 0 0 a / Wire 0 0 8 0 / Part Box / NOT 0 0 / Input 0 0 in / End / Box 8 0 phase 2"
        ),
        [""; 0]
    );
}

#[test]
fn a_wrong_or_mistimed_circuit_fails_its_test() {
    let table = "Table: a b -> out / 0 0 -> 0 / 0 1 -> 0 / 1 0 -> 0 / 1 1 -> 1 / End";
    let actual = |text: &str| {
        circuit(text).test().unwrap()[0].rows.iter().map(|row| row.actual[0]).collect::<Vec<_>>()
    };
    let or = format!("Input 0 0 a / Input 0 6 b / OR 0 0 / Probe 6 3 out / {table}");
    assert_eq!(actual(&or), [0, 1, 1, 1].map(Some));
    assert_eq!(actual(&or.replace("Table", "Sequence")), [0, 1, 1, 1].map(Some));
    assert!(!circuit(&or).test().unwrap()[0].passed());
    let twice = format!(
        "Input 0 0 a / Wire 0 0 20 0 / Input 10 6 b / Wire 10 6 20 6 / XOR 20 0 / Probe 26 3 out / {table}"
    );
    assert_eq!(actual(&twice)[3], None);

    let specification = Specification::read(table.replace(" / ", "\n").into()).unwrap();
    let passes = |name| {
        specification
            .test(&Example::named(name).unwrap().circuit())
            .map(|reports| reports[0].passed())
    };
    assert_eq!([passes("and"), passes("nand")], [Ok(true), Ok(false)]);
    assert!(passes("latch").unwrap_err().to_string().contains("no input called `a`"));
}

#[test]
fn a_trace_can_wait_for_a_probe_and_be_saved_as_vcd() {
    let mut options = TraceOptions::default();
    options.until = Some("passed".into());
    let diodes = Example::named("two-diodes").unwrap().circuit();
    let trace = diodes.trace(&options).unwrap();
    assert_eq!((trace.generations, trace.fired), (12, true));

    let mut file = Vec::new();
    trace.write_vcd(&mut file).unwrap();
    let mut parser = vcd::Parser::new(&file[..]);
    let wire = parser.parse_header().unwrap().find_var(&["circuit", "passed"]).unwrap().code;
    let commands: Vec<_> = parser.map(Result::unwrap).collect();
    assert!(commands.windows(2).any(|pair| pair
        == [vcd::Command::Timestamp(12), vcd::Command::ChangeScalar(wire, vcd::Value::V1)]));

    options.until = Some("blocked".into());
    assert!(!diodes.trace(&options).unwrap().fired);
}

#[test]
fn names_in_a_vcd_are_ascii_and_distinct() {
    let names = ["wejście", "wejscie", "Żółć", "выход", "größe"];
    let probes = names.map(|name| format!("Probe 0 0 {name}\n")).concat();
    let circuit: Circuit = format!("Wire 0 0 3 0\n{probes}").parse().unwrap();
    let mut file = Vec::new();
    circuit.trace(&TraceOptions::default()).unwrap().write_vcd(&mut file).unwrap();
    assert!(file.is_ascii());
    let header = vcd::Parser::new(&file[..]).parse_header().unwrap();
    for name in ["wejscie_2", "wejscie", "Zolc", "vykhod", "grosse"] {
        assert!(header.find_var(&["circuit", name]).is_some(), "{name}");
    }
}

#[test]
fn a_trace_that_skips_ahead_has_the_pulses_of_one_that_does_not() {
    const GENERATIONS: u64 = 6001;
    let mut pulses_seen = 0;
    for example in EXAMPLES {
        let circuit = example.circuit();
        let mut options = TraceOptions::default();
        options.generations = Some(GENERATIONS);
        let Ok(trace) = circuit.trace(&options) else { continue };
        let wires = || trace.channels.iter().filter(|channel| !channel.is_bus());

        // Feed a plain simulator whatever the trace has fed.
        let mut simulator = Simulator::new(&circuit);
        let mut expected = vec![Vec::new(); simulator.probes().len()];
        for tick in 0..trace.generations {
            for (input, channel) in wires().filter(|channel| channel.is_input).enumerate() {
                if channel.pulses.contains(&tick) {
                    simulator.fire(input);
                }
            }
            for (pulses, has_head) in expected.iter_mut().zip(simulator.probes()) {
                pulses.extend(has_head.then_some(tick));
            }
            simulator.tick();
        }
        let probes = wires().filter(|channel| !channel.is_input);
        let traced: Vec<_> = probes.map(|channel| channel.pulses.clone()).collect();
        assert!(traced == expected, "{}", example.name);
        pulses_seen += expected.concat().len();
    }
    assert!(pulses_seen > 1000);
}
