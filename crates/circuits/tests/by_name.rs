//! What a designer leaves to be worked out: wires between ports, phases, and parts from other files.

use std::fs;
use std::path::Path;

use plansza_automata::Universe;
use plansza_circuits::*;
use rand_core::{RngCore, SeedableRng};
use rand_xoshiro::SplitMix64;

/// `y` is `a & b | !c`, with its three parts anywhere.
fn gates_at([and, not, or]: [&str; 3]) -> String {
    format!(
        "Input: 0, 0, a\nInput: 0, 30, b\nInput: 0, 90, c\nProbe: 260, 40, y
        AND: {and}, as g1\nNOT: {not}, phase auto, as n\nOR: {or}, as g2
        Wire: a, g1.a\nWire: b, g1.b\nWire: c, n.a\nWire: g1.out, g2.a\nWire: n.out, g2.b\nWire: g2.out, y
        Table: a b c -> y\nx x 0 -> 1\n1 1 1 -> 1\n0 x 1 -> 0\n1 0 1 -> 0\nEnd\n"
    )
}

const PLAIN: [&str; 3] = ["30, 10", "30, 90", "150, 40"];

#[track_caller]
fn assert_works(circuit: &Circuit) {
    assert_eq!(circuit.check(), [], "{}", circuit.text());
    let reports = circuit.test().unwrap();
    assert!(!reports.is_empty() && reports.iter().all(TestReport::passed), "{}", circuit.text());
}

fn error_of(text: &str) -> String {
    text.parse::<Circuit>().unwrap_err().to_string()
}

#[test]
fn wires_between_names_arrive_in_step_wherever_the_parts_lie() {
    let random = &mut SplitMix64::seed_from_u64(1);
    for _ in 0..30 {
        let mut below = |end: u32| random.next_u32() % end;
        let places = [(30, -20), (30, 80), (150, 20)].map(|(x, y): (u32, i32)| {
            let facing = Direction::ALL[below(4) as usize];
            let mirrored = ["", ", mirrored"][below(2) as usize];
            format!("{}, {}, {facing:?}{mirrored}", x + below(60), y + below(40) as i32)
        });
        assert_works(&gates_at(places.each_ref().map(String::as_str)).parse().unwrap());
    }
}

#[test]
fn a_wire_goes_round_what_is_in_its_way_and_follows_a_part_that_moves() {
    let circuit: Circuit =
        (gates_at(PLAIN) + "Clock: 100, 20, down, 60\nClock: 100, 70, down, 30").parse().unwrap();
    let mut objects = circuit.objects();
    objects.retain(|object| object.kind() == ObjectKind::Part(Part::Or));
    let moved = circuit.edited(&objects, &[objects[0].clone().translated(17, 23)]).unwrap();
    assert!(moved.text().contains("167, 63") && moved.text().contains("Wire: g1.out, g2.a"));
    for circuit in [circuit, moved] {
        assert_eq!([circuit.warnings(), circuit.timing_warnings()].concat(), []);
        assert!(circuit.test().unwrap()[0].passed());
    }
}

#[test]
fn a_port_feeds_several_and_a_loop_takes_whole_periods() {
    let edge =
        "Input: 0, 10, d\nDelay: 20, 30, 6, as old\nAND-NOT: 50, 7, as gate\nProbe: 80, 10, y
        Wire: d, old.a\nWire: d, gate.a\nWire: old.out, gate.b\nWire: gate.out, y
        Sequence: d -> y\n1 -> 1\n1 -> 0\n0 -> 0\n1 -> 1\nEnd";
    let parity = "Period: 60\nInput: 0, 0, d\nXOR: 10, 0, as sum\nProbe: 40, 3, y
        Wire: d, sum.a\nWire: sum.out, y\nWire: sum.out, sum.b
        Sequence: d -> y\n1 -> 1\n0 -> 1\n0 -> 1\n1 -> 0\n0 -> 0\n1 -> 1\nEnd";
    [edge, parity].iter().for_each(|text| assert_works(&text.parse().unwrap()));
}

#[test]
fn a_routed_circuit_is_saved_as_version_2_and_goes_on_exactly() {
    let after = |circuit: &Circuit, generations: u32| {
        let mut universe = Universe::new(circuit.pattern(), &Default::default()).unwrap();
        universe.advance(generations).unwrap();
        universe.pattern().clone()
    };
    let circuit: Circuit = gates_at(PLAIN).parse().unwrap();
    let saved = circuit.save(&after(&circuit, 150)).unwrap();
    assert!(saved.starts_with("plansza circuit 2\n"), "{saved}");
    assert_eq!(after(&saved.parse().unwrap(), 70).cells(), after(&circuit, 220).cells());

    let old: Circuit = "NOT: 0, 0".parse().unwrap();
    assert!(old.save(&after(&old, 5)).unwrap().starts_with("plansza circuit 1\n"));
}

#[test]
fn a_wire_that_cannot_be_is_refused_at_its_line() {
    let parts = "OR: 0, 0, as one\nOR: 30, 0, as two\n";
    for (wires, words) in [
        ("Wire: one.out, twoo.a", "did you mean `two`?"),
        ("Wire: one.out, two.c", "`two.a`, `two.b`, `two.out`"),
        ("Wire: one.out, two.out", "not two sources"),
        ("Wire: one.out, two.a\nWire: 20,-9, 50,-9, 50,15, 20,15, 20,-9", "no way"),
    ] {
        let message = error_of(&format!("{parts}{wires}"));
        assert!(message.contains("line 3") && message.contains(words), "{message}");
    }
}

fn write(folder: &Path, name: &str, text: &str) {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

fn open(path: &Path, options: &LoadOptions) -> Result<Circuit, String> {
    let opened = load(path, options).map_err(|error| {
        format!("{error}: {:?}", std::error::Error::source(&error).map(ToString::to_string))
    })?;
    Ok(opened.content.into_circuit(&Budget::default()).unwrap())
}

fn library() -> String {
    format!("Part: Gates\n{}End\n", gates_at(PLAIN))
}

const USER: &str =
    "Gates: 20, 0, phase auto, as g\nInput: 0, 0, p\nInput: 0, 30, q\nInput: 7, 90, r
    Probe: 300, 40, z\nWire: p, g.a\nWire: q, g.b\nWire: r, g.c\nWire: g.y, z
    Table: p q r -> z\n0 0 0 -> 1\n0 1 1 -> 0\n1 1 1 -> 1\nEnd\n";

#[test]
fn a_part_of_ones_own_is_tested_and_described_alone() {
    let circuit: Circuit = (library() + USER).parse().unwrap();
    assert_works(&circuit);
    assert_eq!(
        circuit.test().unwrap().iter().map(|test| test.rows.len()).collect::<Vec<_>>(),
        [3, 8]
    );
    let description = circuit.part_alone("gates").unwrap().describe().unwrap();
    assert_eq!(description.rows.iter().filter(|row| row.outputs == [Some(true)]).count(), 5);
    assert!(circuit.part_alone("Gate").unwrap_err().message().contains("did you mean `Gates`?"));
}

#[test]
fn parts_come_from_other_files_and_may_come_by_two_ways() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    write(&at("own"), "parts/gates.wire", &library());
    write(&at("own"), "parts/all.wire", "Include: gates.wire");
    write(
        &at("own"),
        "main.wire",
        &format!("Include: parts/all.wire\nInclude: parts/gates.wire\n{USER}"),
    );
    let circuit = open(&at("own/main.wire"), &LoadOptions::default()).unwrap();
    assert_works(&circuit);
    assert_eq!(circuit.part_alone("Gates").unwrap().describe().unwrap().rows.len(), 8);
}

#[test]
fn nothing_is_included_that_is_missing_circular_or_outside_the_folder() {
    let folder = tempfile::tempdir().unwrap();
    let own = folder.path().join("own");
    let outside = folder.path().join("secret.wire");
    write(folder.path(), "secret.wire", &library());
    write(&own, "there.wire", "Include: main.wire");
    write(&own, "broken.wire", "\nDiod: 0, 0");
    let mut cases = vec![
        ("gone.wire".to_owned(), "no such file"),
        ("there.wire".to_owned(), "in a circle"),
        ("main.wire".to_owned(), "in a circle"),
        ("broken.wire".to_owned(), "in its line 2"),
        ("../secret.wire".to_owned(), "nothing outside"),
        (outside.display().to_string(), "nothing outside"),
    ];
    #[cfg(unix)]
    std::os::unix::fs::symlink(&outside, own.join("link.wire")).unwrap();
    cases.extend(cfg!(unix).then(|| ("link.wire".to_owned(), "nothing outside")));
    for (name, words) in cases {
        write(&own, "main.wire", &format!("Include: {name}"));
        let message = open(&own.join("main.wire"), &LoadOptions::default()).unwrap_err();
        assert!(message.contains(words), "{name}: {message}");
    }
    assert!(error_of(&format!("Include: {}", outside.display())).contains("in no folder"));

    let mut options = LoadOptions::default();
    options.circuit.includes.folders.push(folder.path().into());
    write(&own, "main.wire", &format!("Include: secret.wire\n{USER}"));
    assert_works(&open(&own.join("main.wire"), &options).unwrap());
}
