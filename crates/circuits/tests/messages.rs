//! What is said of a circuit file that has mistakes, or that was written for another program.

use plansza_automata::{RunOptions, Universe};
use plansza_circuits::*;

fn parse(text: &str) -> Result<Circuit, ParseError> {
    text.replace(" / ", "\n").parse()
}

fn warnings(text: &str) -> Vec<String> {
    parse(text).unwrap().warnings().iter().map(Warning::to_string).collect()
}

#[track_caller]
fn assert_one_warning(text: &str, part: &str) {
    let warnings = warnings(text);
    assert!(warnings.len() == 1 && warnings[0].contains(part), "{text}: {warnings:?}");
}

fn lines(error: &ParseError) -> Vec<usize> {
    error.all().map(|error| error.place.line).collect()
}

#[test]
fn trouble_round_a_part_is_explained_by_its_shape() {
    assert_eq!(
        warnings("Cable 2 2 / Diode 3 2 / Cable 5 2 / Cable 6 2"),
        ["line 2, column 1: 2 drawn cells, the first at (5, 2), lie inside the Diode on line 2; \
          our Diode is 14 cells wide and 3 high, and parts have other shapes in other programs"]
    );
    for text in [
        "Diode 2 3 down / Conductor 2 6",
        "Diode 3 2 / WireCell 5 3",
        "Diode 3 2 / Wire 6 2 30 2",
        "OR 0 0 / Head 0 2",
        "OrGate 5 5 / Cable 40 40",
        "50 50 / XOR 10 10",
    ] {
        assert_one_warning(text, "other shapes in other programs");
    }
    for (text, part) in [
        ("6 4 / Diode 1 1 e", "outside the declared board of 6 x 4; our Diode is 14 cells wide"),
        ("15 15 / Horizontalline 2 1", "`Horizontalline` is not a cell"),
        ("XOR 10 15 re", "expected `XOR: X, Y"),
        ("Wire: 4, 12, right", "expected `Wire: X1"),
        ("Wire: 10,2 5 D", "expected `Wire: X1"),
    ] {
        let message = parse(text).unwrap_err().to_string();
        assert!(message.contains(part) && message.contains("other shapes"), "{message}");
    }
}

#[test]
fn electrons_and_cells_may_prolong_a_wire_or_a_port() {
    for text in [
        "ElectronTail 0 0 / ElectronHead 1 0 / Wire 2 0 7 0",
        "Tail 0 0 / Head 1 0 / Wire 2 0 7 0 / Diode 8 0",
        "Tail 0 3 / Head 1 3 / Diode 2 3 / Cable 15 3 / Cable 16 3 / Cable 17 3",
    ] {
        assert_eq!(warnings(text), [""; 0], "{text}");
    }
    assert_eq!(
        warnings("Wire 0 0 5 0 / Head 9 9"),
        [
            "line 2, column 1: this electron at (9, 9) lands on no conductor, and is beside none; move it onto a wire, or remove it"
        ]
    );
}

#[test]
fn our_own_files_have_no_warning_at_any_generation() {
    for example in EXAMPLES {
        let mut circuit = example.circuit();
        for _ in 0..4 {
            assert_eq!(circuit.warnings(), [], "{}", example.name);
            let mut universe = Universe::new(circuit.pattern(), &RunOptions::default()).unwrap();
            universe.advance(5u64).unwrap();
            circuit = circuit.save(&universe.into_pattern()).unwrap().parse().unwrap();
        }
    }
    assert_eq!(warnings("plansza circuit 1 / Board: 5, 5, wrapped"), [""; 0]);
}

#[test]
fn a_file_that_only_fits_from_1_is_read_so() {
    for kind in ["normal", "wrapped"] {
        let circuit =
            parse(&format!("5 3 / Wireworld {kind} / TAIL 1 3 / HEAD 2 3 / CONDUCTOR 5 3"));
        let circuit = circuit.unwrap();
        assert_eq!(circuit.pattern().cells().population(), 3u32.into());
        let [note] = &circuit.warnings()[..] else { panic!("{:?}", circuit.warnings()) };
        assert!(note.is_note() && note.message().contains("count from 1"));

        let saved: Circuit = circuit.save(&circuit.pattern()).unwrap().parse().unwrap();
        assert_eq!(saved.pattern(), circuit.pattern());
    }
    assert_eq!(warnings("5 3 / Wireworld normal / TAIL 1 2 / HEAD 2 2"), [""; 0]);
    for (text, advice) in [
        ("5 3 / Wireworld normal / Cable 0 0 / Cable 5 3", "outside the declared board"),
        ("5 3 / Cable 5 3", "`Board: 5, 3, from 1, 1`"),
        ("5 3 / Cable 0 4", "would fit 3 x 5"),
        ("25 / Cable 0 4", "a square board is `25 25`"),
    ] {
        assert!(parse(text).unwrap_err().to_string().contains(advice), "{text}");
    }
}

#[test]
fn each_mistake_gives_one_error() {
    let cases: [(&str, &[usize]); 13] = [
        ("Diod 0 3 / Haed 1 3 / Tial 0 3", &[1, 2, 3]),
        ("9 9 / Cable 9 0 / Head 1 / Cable 0 12 / Cable 1 1", &[2, 3, 4]),
        ("Wier 0 0 5 0 / Probe 5 0 a / Probe 9 9 b / Input 0 0 a", &[1, 3, 4]),
        ("Wire 0 0 5 / Probe 5 0 a / Bus n a", &[1]),
        ("Wire 0 0 5 0 / Input 0 0 a / Bus n x a y", &[3, 3]),
        ("Prat Mine / Diode 0 0 / Edn / Mine 0 9 / Head", &[1, 3, 5]),
        ("Part Wire / Diode 0 0 / End / Part / Diode 0 0 / End", &[1, 4]),
        ("Part A / End / Part A / End / Part B / End / B 0 0", &[3]),
        ("Part A / Diode 0 0 / Table a -> b / 0 0 / End", &[1]),
        ("Table a b / 0 0 / 1 1 / End / Head", &[1, 5]),
        ("Table a -> b / 0 / 1 x y / End", &[2, 3]),
        ("Table a -> b / 0 0 / Diode 0 0 / Diode 0 9", &[3]),
        ("Table a -> b / 0 0 / Edn / Diode 0 9", &[3]),
    ];
    for (text, expected) in cases {
        let error = parse(text).unwrap_err();
        assert_eq!(lines(&error), expected, "{text}");
        assert!(!error.is_cut_short());
    }
    let circuit = parse("Wire 0 0 5 0 / Probe 5 0 q / Table a -> q r / 0 0 0 / End").unwrap();
    assert_eq!(lines(&circuit.test().unwrap_err()), [3, 3]);
}

#[test]
fn errors_stop_at_twenty_and_at_a_later_version() {
    for line in ["Haed 1 1 / ", "Head 7 7 / "] {
        let error = parse(&format!("5 5 / {}", line.repeat(500))).unwrap_err();
        assert_eq!(lines(&error), Vec::from_iter(2..22));
        assert!(error.is_cut_short());
    }
    assert_eq!(lines(&parse("plansza circuit 3 / Novelty 1 1").unwrap_err()), [1]);
}

#[test]
fn nothing_that_could_be_cells_is_skipped_in_silence() {
    for text in [
        "9 4 /  /  ##~@####",
        "5 1 / #####",
        "##### / Head 0 0 / Tail 1 0",
        "plansza circuit 1 / Wire 0 5 9 5 / ##~@####",
        "Wire 0 5 9 5 /  ### / #   ### /  ###",
    ] {
        assert_one_warning(text, "looks like a row of cells");
    }
    for text in ["9 4", "Part A / Diode 0 0 / End", "plansza circuit 1 / # Wire: 0, 0, 5, 0"] {
        assert_one_warning(text, "the circuit is empty");
    }
    for banner in ["#####", "####### / #     # / # One # / #######", "#~~~~~~~#", "# / # ... / #"] {
        assert_eq!(warnings(&format!("{banner} / Diode 0 3")), [""; 0], "{banner}");
    }
}
