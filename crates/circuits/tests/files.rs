//! Reading and saving circuit files.

use plansza_automata::wireworld::{HEAD, TAIL};
use plansza_automata::{Cell, Pattern, RunOptions, Universe};
use plansza_circuits::*;
use rand_core::{RngCore, SeedableRng};
use rand_xoshiro::SplitMix64;

const TWO_DIODES: &str = "Diode: 0, 3, Normal\nDiode: 0, 9, Reversed\nElectronHead: 1, 3\nElectronHead: 1, 9\nElectronTail: 0, 3\nElectronTail: 0, 9\n";

fn parse(text: &str) -> Result<Circuit, ParseError> {
    text.replace(" / ", "\n").parse()
}

fn cells(text: &str) -> Vec<Cell> {
    parse(text).unwrap().pattern().cells().list(usize::MAX).unwrap()
}

fn after(pattern: Pattern, generations: u64) -> Pattern {
    let mut universe = Universe::new(pattern, &RunOptions::default()).unwrap();
    universe.advance(generations).unwrap();
    universe.into_pattern()
}

#[test]
fn one_electron_passes_the_two_diodes() {
    let electrons = |generation| {
        let cells =
            after(parse(TWO_DIODES).unwrap().pattern(), generation).cells().list(99).unwrap();
        cells
            .into_iter()
            .filter(|cell| [HEAD, TAIL].contains(&cell.state))
            .map(|cell| (cell.x, cell.y, cell.state))
            .collect::<Vec<_>>()
    };
    assert_eq!(electrons(12), [(12, 3, TAIL), (13, 3, HEAD)]);
    assert_eq!(electrons(14), []);
}

#[test]
fn the_two_diodes_are_read_however_they_are_typed() {
    let texts = [
        TWO_DIODES.replace("ElectronHead: 1, 3", "eleCtronHead 1 3"),
        TWO_DIODES.replace(", ", "\t"),
        TWO_DIODES.replace(", ", ";").replace('\n', ";\r\n"),
        TWO_DIODES.replace(", ", ":").replace(' ', "\u{a0}").replace('\n', "  // note\r"),
        format!("\u{feff}# two diodes\n50 50\nWireworld normal\n{TWO_DIODES}"),
        TWO_DIODES.lines().rev().collect::<Vec<_>>().join("\n"),
        TWO_DIODES.replace("Normal", "e").replace("Reversed", "180").replace("Electron", ""),
    ];
    for text in texts {
        assert_eq!(cells(&text), cells(TWO_DIODES), "{text}");
    }
    let utf16 = format!("\u{feff}{TWO_DIODES}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(
        Circuit::read(utf16, &CircuitOptions::default()).unwrap().pattern(),
        parse(TWO_DIODES).unwrap().pattern()
    );
}

#[test]
fn every_known_spelling_is_read() {
    let alike: [&[&str]; 12] = [
        &["Conductor 1 2", "Wire 1 2", "WireCell 1 2", "Cable 1 2", "COPPER:1:2"],
        &[
            "Wire 0 0 2 0",
            "WireLine: 0, 0, 2, 0",
            "Wire 0 0 3 0 / Empty 3 0",
            "Blank 3 0 / Wire 0 0 3 0",
            "Wire 0 0 3 0 / Insulator 3 0",
        ],
        &["Head 1 1", "Conductor 1 1 / Head 1 1", "Head 1 1 / Conductor 1 1"],
        &["OR 0 0", "OrGate 0 0 right", "or 0 0 0", "OR 0 0 normal as first"],
        &["XOR 0 0 down", "EOR 0 0 s", "XorGate 0 0 90"],
        &["AND 0 0 up", "AndGate 0 0 n", "AND 0 0 270°"],
        &["AND-NOT 0 0 left", "AndNotGate 0 0 w"],
        &["NOT 0 0", "NotGate 0 0 phase 6"],
        &["Latch 0 0", "FlipFlop 0 0"],
        &["Clock 0 0", "Generator 0 0 6", "Clock 0 0 right period 6"],
        &["XOR 0 0 Reversed", "XOR 0 0 left mirrored"],
        &["Diode 3 4 up", "Mine 3 4 up / Part Mine / Diode 0 0 / End"],
    ];
    for spellings in alike {
        spellings.iter().for_each(|text| assert_eq!(cells(text), cells(spellings[0]), "{text}"));
    }
}

#[test]
fn bad_lines_are_refused_at_their_place() {
    let deep: String = (0..65).map(|n| format!("Part P{n} / P{} 0 0 / End / ", n + 1)).collect();
    let wide: String =
        (0..60).map(|n| format!("Part P{n} / P{0} 0 0 / P{0} 0 0 / End / ", n + 1)).collect();
    let unused: String = (0..99).map(|n| format!("Part U{n} / Wire 0 0 999 0 / End / ")).collect();
    let mut small = CircuitOptions::default();
    small.memory = Some(1 << 20);
    let refusal = Circuit::read(unused.replace(" / ", "\n").into(), &small).unwrap_err();
    assert_eq!(refusal.problem, Problem::OutOfMemory(1 << 20));
    let cases = [
        (&*"Probe 0 0 a / ".repeat(4097), "line 4097, column 1: this is past the limit of 4,096"),
        (&format!("Bus b{}", " a".repeat(4097)), "4,096 names"),
        (&format!("Table -> a / {}End", "0 / ".repeat(65_537)), "65,536 rows"),
        (&format!("Part {} / End", "ą".repeat(101)), "100 characters"),
        ("Diode: 3, 3, 3 F", "line 1, column 14: expected `Diode: X, Y[, Normal|Reversed"),
        ("Conductor: 21", "line 1, column 14: expected `Conductor: X, Y`"),
        ("5 5 / Conductor 6 6", "line 2, column 1: (6, 6) is outside the declared board"),
        ("20 20 / Diode 0 0", "line 2, column 1: (6, -1) is outside"),
        ("Diod: 0, 3", "did you mean `Diode`?"),
        ("Head 1.5 2", "line 1, column 6"),
        ("Head 1 99999999999999999999", "past the limit"),
        ("Clock 0 0 2", "a number from 3"),
        ("Wire 0 0 999999999999 0", "memory"),
        ("Clock 0 0 4000000000", "memory"),
        ("plansza circuit 3", "version 3"),
        ("Part A / B 0 0 / End / Part B / A 0 0 / End", "in terms of itself"),
        (&format!("{deep}Part P65 / End"), "64 parts within parts"),
        (&format!("{wide}Part P60 / Diode 0 0 / End"), "memory"),
        ("Part A / Diode 0 0", "line 1, column 1: expected an `End`"),
        ("Wire 0 0 3 0 / Input 0 0 a / Probe 3 0 A", "already taken"),
        ("Wire 0 0 3 0 / Probe 9 0 a", "a conductor at (9, 0)"),
        ("Wire 0 0 3 0 / Probe 3 0 out / Bus b out outt", "did you mean `out`?"),
        (
            "Table a -> b / 1 -> 1 1 / End",
            "line 2, column 8: expected a number for each of `a -> b`",
        ),
        ("# nothing", "expected a circuit"),
    ];
    for (text, cause) in cases {
        let message = parse(text).unwrap_err().to_string();
        assert!(message.contains(cause), "{text:.80}: {message}");
    }
}

#[test]
fn a_test_that_would_run_for_hours_is_refused() {
    for start in ["Sequence", "Generation 1 / Table"] {
        let rows = "0 / ".repeat(101);
        let text = format!("Clock 0 0 3 / Probe 0 0 a / Period 1000000 / {start} -> a / {rows}End");
        assert!(matches!(parse(&text).unwrap().test().unwrap_err().problem, Problem::Limit(_)));
    }
}

#[test]
fn accidents_get_a_warning_and_joints_do_not() {
    let warnings = |text| {
        parse(text)
            .unwrap()
            .warnings()
            .iter()
            .map(|warning| warning.concern.to_string())
            .collect::<Vec<_>>()
            .join("; ")
    };
    assert_eq!(
        warnings(
            "Diode 0 3 / Diode 13 3 / Diode 27 3 / Wire 41 3 50 3 / Wire 45 3 45 9 / Head 1 3"
        ),
        ""
    );
    assert_eq!(warnings("Conductor 0 0 / Head 1 0 / Tail 2 0"), "");
    assert_eq!(
        warnings("Diode 0 3 / Diode 0 6"),
        "the Diode on line 2 touches the Diode on line 1 at (6, 5), which is not a port"
    );
    assert!(
        warnings("Diode 0 3 / Wire 3 0 3 9")
            .starts_with("the wire on line 2 overlaps the Diode on line 1 at (3, 3)")
    );
    assert!(warnings("Wire 0 5 10 5 / Wire 5 0 5 10").contains("overlaps"));
    assert!(warnings("OR 0 0 / Head 0 2").contains("lands on no conductor"));
}

#[test]
fn saving_and_loading_at_any_generation_changes_nothing() {
    let random = &mut SplitMix64::seed_from_u64(1);
    let mut below = |end: u32| random.next_u32() % end;
    for round in 0..60 {
        let mut text = ["", "200 190\nWireworld wrapped\n", "Neighbourhood von-neumann\n"]
            [round % 3]
            .to_owned();
        text += "Part Pair # mine\nClock 0 0 5\nDiode 8 0\nHead 9 0\nEnd\n";
        let names: Vec<_> = Part::all().map(Part::name).chain(["Pair"]).collect();
        for _ in 0..6 {
            let direction = Direction::ALL[below(4) as usize];
            text += &format!(
                "{} {} {} {direction:?} phase {} as kept\n",
                names[below(17) as usize],
                30 + below(40),
                30 + below(40),
                below(6)
            );
        }
        for _ in 0..150 {
            text += &format!(
                "{} {} {} # cell\n",
                ["Head", "Tail", "Wire", "Empty"][below(4) as usize],
                30 + below(50),
                30 + below(50)
            );
        }
        let (circuit, first, second) =
            (parse(&text).unwrap(), below(200).into(), below(200).into());
        let reached = after(circuit.pattern(), first);
        let saved = circuit.save(&reached).unwrap();
        assert_eq!((saved.matches("as kept").count(), saved.matches("# cell").count()), (6, 150));
        for reloaded in [parse(&saved).unwrap(), Circuit::from_pattern(&reached).unwrap()] {
            let (later, expected) =
                (after(reloaded.pattern(), second), after(circuit.pattern(), first + second));
            assert_eq!(
                (later.cells(), later.rule(), &later.generation),
                (expected.cells(), expected.rule(), &expected.generation)
            );
        }
        assert_eq!(parse(&saved).unwrap().save(&reached).unwrap(), saved);
    }
}

#[test]
fn a_file_of_each_version_keeps_its_cells() {
    let versions = [
        (include_str!("fixtures/version-1.wire"), include_str!("fixtures/version-1.rle")),
        (include_str!("fixtures/version-2.wire"), include_str!("fixtures/version-2.rle")),
    ];
    for (text, cells) in versions {
        let pattern = parse(text).unwrap().pattern();
        let expected =
            plansza_automata::read(cells.as_bytes(), &Default::default()).unwrap().pattern;
        assert_eq!(
            (pattern.cells(), &pattern.generation),
            (expected.cells(), &expected.generation)
        );
    }
    let is_pinned =
        |part: Part| versions.iter().any(|(text, _)| text.contains(&format!("{part}:")));
    assert!(Part::all().all(is_pinned), "every shape is pinned");
}

#[test]
fn damaged_files_never_panic() {
    let random = &mut SplitMix64::seed_from_u64(2);
    let mut options = CircuitOptions::default();
    options.memory = Some(1 << 20);
    let samples = [
        Example::named("not").unwrap().text,
        "Board 30 30 wrapped from -1 -1\nPart A\nDelay 0 9 3\nInput 0 9 i\nEnd\nA 1 1 down\nProbe 1 1 p\nWire 1 1\nBus b p\nSequence -> b\n0\nEnd",
    ];
    let mut accepted = 0;
    for round in 0..4000 {
        let mut bytes = Vec::from(samples[round % 2]);
        let [at, from] = [(); 2].map(|()| random.next_u32() as usize % bytes.len());
        match round % 5 {
            0 => bytes[at] = random.next_u32() as u8,
            1 => bytes.truncate(at),
            2 => drop(bytes.drain(at.min(from)..at.max(from))),
            _ => bytes.insert(at, bytes[from]),
        }
        if let Ok(circuit) = Circuit::read(bytes, &options) {
            let _ = (circuit.warnings(), circuit.timing_warnings(), circuit.test());
            assert_eq!(
                parse(&circuit.save(&circuit.pattern()).unwrap()).unwrap().pattern().cells(),
                circuit.pattern().cells()
            );
            accepted += 1;
        }
    }
    assert!((200..3800).contains(&accepted));
}
