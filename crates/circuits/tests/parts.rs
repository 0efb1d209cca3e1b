//! Every data sheet, proven by simulation.

use std::collections::{HashMap, HashSet};

use plansza_automata::wireworld::HEAD;
use plansza_automata::{Neighbourhood, Point, Rule};
use plansza_circuits::*;
use rand_core::{RngCore, SeedableRng};
use rand_xoshiro::SplitMix64;

/// What each part is meant to do. `memory` is the bit of those that have one.
fn meaning(part: Part, memory: &mut bool, bits: &[bool]) -> Vec<bool> {
    let (a, b) = (bits[0], bits.get(1) == Some(&true));
    let sum = bits.iter().filter(|&&bit| bit).count();
    match part {
        Part::Diode | Part::Delay(_) => vec![a],
        Part::Or => vec![a || b],
        Part::And => vec![a && b],
        Part::Xor => vec![a != b],
        Part::AndNot => vec![a && !b],
        Part::Not => vec![!a],
        Part::Nand => vec![!(a && b)],
        Part::Nor => vec![!(a || b)],
        Part::Crossing => vec![b, a],
        Part::Splitter => vec![a, a],
        Part::HalfAdder | Part::FullAdder => vec![sum >= 2, sum % 2 == 1],
        Part::Latch | Part::Toggle => {
            *memory = if part == Part::Latch { (*memory || a) && !b } else { *memory != a };
            vec![*memory]
        }
        Part::Register => {
            *memory = if b { a } else { *memory };
            vec![*memory]
        }
        Part::Multiplexer => vec![if b { bits[2] } else { a }],
        Part::Decoder => (0..4).map(|y| y == 2 * u8::from(b) + u8::from(a)).collect(),
        _ => panic!("{part} has no meaning here"),
    }
}

fn placements() -> impl Iterator<Item = (Placement, String)> {
    (0..8).map(|index| {
        let mut placement = Placement::at(7, -3);
        (placement.direction, placement.mirrored) = (Direction::ALL[index % 4], index >= 4);
        (
            placement,
            format!(
                "7, -3, {:?}{}",
                placement.direction,
                if placement.mirrored { ", mirrored" } else { "" }
            ),
        )
    })
}

/// The part with a lead of three cells on each port, and a terminal at the end of each lead.
fn on_the_bench(part: Part, placement: &Placement, words: &str) -> Circuit {
    let size = if let Part::Clock(size) | Part::Delay(size) = part {
        format!(", {size}")
    } else {
        String::new()
    };
    let mut text = format!("{part}: {words}{size}, phase 3\n");
    let (dx, dy) = [(3, 0), (0, 3), (-3, 0), (0, -3)][placement.direction as usize];
    let sheet = part.data_sheet(placement);
    for (keyword, ports, sign) in [("Input", &sheet.inputs, -1), ("Probe", &sheet.outputs, 1)] {
        for &Port { name, x, y, .. } in ports {
            let end = format!("{}, {}", x + sign * dx, y + sign * dy);
            text += &format!("Wire: {x}, {y}, {end}\n{keyword}: {end}, {name}\n");
        }
    }
    let circuit: Circuit = text.parse().unwrap();
    assert_eq!([circuit.warnings(), circuit.timing_warnings()].concat(), [], "{text}");
    circuit
}

/// Whether a random stream gives exactly the right pulses, and none comes back out of an input.
fn works(part: Part, circuit: &Circuit, period: u32, random: &mut SplitMix64) -> bool {
    let sheet = part.data_sheet(&Placement::default());
    let stream: Vec<Vec<bool>> = (0..80)
        .map(|_| sheet.inputs.iter().map(|_| random.next_u32() % 2 == 1).collect())
        .collect();
    let mut options = TraceOptions::default();
    options.period = Some(period.into());
    options.drive = (0..)
        .zip(&sheet.inputs)
        .map(|(i, port)| (port.name.into(), stream.iter().map(|bits| bits[i].into()).collect()))
        .collect();
    let first = sheet.delay + 6;
    options.generations = Some(first + 80 * u64::from(period) - 1);
    let trace = circuit.trace(&options).unwrap();

    // A loop goes round at its own period, however slowly it is fed.
    let step = if sheet.looped { PERIOD } else { period };
    let (mut expected, mut memory) = (vec![Vec::new(); trace.channels.len()], false);
    for tick in (0..80 * period).step_by(step as usize) {
        let bits = if tick % period == 0 {
            stream[(tick / period) as usize].clone()
        } else {
            vec![false; sheet.inputs.len()]
        };
        let outputs = meaning(part, &mut memory, &bits);
        let all = bits.iter().map(|&bit| (bit, 0)).chain(outputs.iter().map(|&bit| (bit, first)));
        expected.iter_mut().zip(all).for_each(|(pulses, (bit, delay))| {
            pulses.extend(bit.then_some(u64::from(tick) + delay))
        });
    }
    trace.channels.iter().zip(expected).all(|(channel, expected)| {
        let start = if sheet.clocked && !channel.is_input { first } else { 0 };
        channel.pulses.iter().copied().filter(|&tick| tick >= start).eq(expected)
    })
}

#[test]
fn every_part_keeps_its_data_sheet_in_all_eight_placements() {
    let random = &mut SplitMix64::seed_from_u64(1);
    for part in Part::all()
        .filter(|part| !matches!(part, Part::Clock(_) | Part::Digit))
        .chain([0, 1, 2, 3, 17].map(Part::Delay))
    {
        for (placement, words) in placements() {
            let (circuit, sheet) =
                (on_the_bench(part, &placement, &words), part.data_sheet(&placement));
            for period in
                (sheet.minimum_period..=18).filter(|period| !sheet.looped || period % PERIOD == 0)
            {
                assert!(
                    works(part, &circuit, period, random),
                    "{part:?} at {words} with period {period}"
                );
            }
            let too_fast = sheet.minimum_period - 1;
            assert!(
                too_fast < 3 || !works(part, &circuit, too_fast, random),
                "{part:?} is faster than it says"
            );
        }
    }
}

#[test]
fn a_clock_has_any_period_from_three() {
    for period in (3..=20).chain([101]) {
        for (placement, words) in placements() {
            let mut options = TraceOptions::default();
            options.generations = Some(400);
            let trace =
                on_the_bench(Part::Clock(period), &placement, &words).trace(&options).unwrap();
            let expected =
                (3..=400).filter(|tick| (tick + period * 2 - 6) % period == 0).map(u64::from);
            assert_eq!(
                trace.channels[0].pulses,
                expected.collect::<Vec<_>>(),
                "period {period} at {words}"
            );
        }
    }
}

#[test]
fn each_input_of_a_digit_lights_its_own_segment_in_time() {
    // Where each segment's middle is, in halves of the digit's width and quarters of its height.
    let middles =
        [('a', 1, 0), ('b', 2, 1), ('c', 2, 3), ('d', 1, 4), ('e', 0, 3), ('f', 0, 1), ('g', 1, 2)];
    let sheet = Part::Digit.data_sheet(&Placement::default());
    let mut slowest = 0;
    let mut reached: Vec<(char, HashSet<Point>)> = Vec::new();
    for port in &sheet.inputs {
        let text = format!("Digit: 0, 0\nInput: {}, {}, lit", port.x, port.y);
        let mut simulator = Simulator::new(&text.parse().unwrap());
        let mut cells = HashSet::new();
        for tick in 0..300 {
            if tick % 3 == 0 && tick < 150 {
                simulator.fire(0);
            }
            for cell in simulator.electrons() {
                slowest = if cells.insert(cell.place()) { slowest.max(tick) } else { slowest };
            }
            simulator.tick();
        }
        assert!(simulator.is_quiet(), "{} goes dark again", port.name);
        assert!(reached.iter().all(|(_, others)| others.is_disjoint(&cells)), "{}", port.name);
        reached.push((port.name.chars().next().unwrap(), cells));
    }
    assert_eq!(slowest, sheet.delay);

    // A segment is where its wire runs back and forth, so its cells there have others close by.
    let middle = |letter: char| {
        let (_, cells) = reached.iter().find(|(name, _)| *name == letter).unwrap();
        let crowd = |at: &&Point| {
            cells
                .iter()
                .filter(|other| (other.x - at.x).abs().max((other.y - at.y).abs()) <= 3)
                .count()
        };
        let most = cells.iter().map(|at| crowd(&at)).max().unwrap();
        let dense: Vec<&Point> = cells.iter().filter(|at| crowd(at) + 2 >= most).collect();
        Point::from_fn(|axis| dense.iter().map(|at| at[axis]).sum::<i64>() / dense.len() as i64)
    };
    for (one, x, y) in middles {
        for (other, other_x, other_y) in middles {
            assert!(x >= other_x || middle(one).x < middle(other).x, "{one} is left of {other}");
            assert!(y >= other_y || middle(one).y < middle(other).y, "{one} is above {other}");
        }
    }
}

#[test]
fn the_bench_sees_what_the_engines_see() {
    let random = &mut SplitMix64::seed_from_u64(2);
    for (header, neighbourhood) in [
        ("", Neighbourhood::Moore),
        ("12 12\nWireworld wrapped\nNeighbourhood: von-neumann\n", Neighbourhood::VonNeumann),
    ] {
        let mut text = header.to_owned();
        let mut probes = HashMap::new();
        for (x, y) in (0..144).map(|i| (i % 12, i / 12)) {
            if let Some(word) =
                ["Head", "Tail", "Wire", "Wire", "Wire", "Wire"].get(random.next_u32() as usize % 9)
            {
                text += &format!("{word} {x} {y}\nProbe {x} {y} p{x}_{y}\n");
                probes.insert(
                    format!("p{x}_{y}"),
                    if header.is_empty() { (x, y) } else { (x - 6, y - 6) },
                );
            }
        }
        let circuit: Circuit = text.parse().unwrap();
        assert_eq!(
            circuit.rule().on(plansza_automata::Topology::PLANE),
            Rule::wireworld(neighbourhood)
        );
        let mut options = TraceOptions::default();
        options.generations = Some(30);
        let trace = circuit.trace(&options).unwrap();
        let mut universe =
            plansza_automata::Universe::new(circuit.pattern(), &Default::default()).unwrap();
        for tick in 0..=30 {
            for channel in &trace.channels {
                let (x, y) = probes[&channel.name];
                assert_eq!(universe.cells().state(x, y) == HEAD, channel.pulses.contains(&tick));
            }
            universe.advance(1u32).unwrap();
        }
    }
}

#[test]
fn every_example_passes_its_test_without_a_warning() {
    for example in EXAMPLES {
        let circuit = example.circuit();
        let warnings: Vec<_> = circuit.check().iter().map(ToString::to_string).collect();
        assert_eq!(warnings, [""; 0], "{}", example.name);
        let reports = circuit.test().unwrap();
        assert!(
            !reports.is_empty() && reports.iter().all(TestReport::passed),
            "{}: {reports:?}",
            example.name
        );
    }
}

#[test]
fn the_adder_adds_every_pair_of_numbers() {
    let mut options = TraceOptions::default();
    options.drive = vec![
        ("a".into(), (0..256).map(|i| i / 16).collect()),
        ("b".into(), (0..256).map(|i| i % 16).collect()),
    ];
    let trace = Example::named("adder").unwrap().circuit().trace(&options).unwrap();
    let sum = trace.channels.iter().find(|channel| channel.name == "sum").unwrap();
    assert_eq!(sum.values, (0..256).map(|i| Some(i / 16 + i % 16)).collect::<Vec<_>>());
}
