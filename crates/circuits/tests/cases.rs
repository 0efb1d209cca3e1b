//! Circuits with memory, and those with a slip in them, as designers and students have drawn them.

use plansza_circuits::*;

macro_rules! case {
    ($name:literal) => {
        include_str!(concat!("fixtures/cases/", $name, ".wire"))
    };
}

fn circuit(text: &str) -> Circuit {
    text.parse().unwrap()
}

/// How many rows pass, and how many there are.
fn score(reports: &[TestReport]) -> (usize, usize) {
    let rows = || reports.iter().flat_map(|test| &test.rows);
    (rows().filter(|row| row.passed()).count(), rows().count())
}

fn messages(text: &str) -> Vec<String> {
    circuit(text).check().iter().map(Warning::message).collect()
}

#[test]
fn a_probe_can_say_when_it_is_read() {
    let text = case!("one-bit-delay");
    assert_eq!(score(&circuit(text).test().unwrap()), (0, 2));
    assert_eq!(score(&circuit(&text.replace("6,0,q", "6, 0, q, at 6")).test().unwrap()), (2, 2));
}

#[test]
fn one_test_that_names_no_delay_tells_a_shift_register_from_plain_wires() {
    let rows = "1 -> 1 0 0\n0 -> 0 1 0\n1 -> 1 0 1\n1 -> 1 1 0\n0 -> 0 1 1";
    let teacher = format!("Sequence: d -> q0 q1 q2\nTogether\n{rows}\nEnd");
    let teacher = Specification::read(teacher.into()).unwrap();
    let passes = |text: &str| teacher.test(&circuit(text)).unwrap()[0].passed();
    assert!(!passes(case!("plain-fanout")));
    assert!(passes(case!("shift-register")));
    for column in ["41", "47", "200"] {
        assert!(passes(&case!("shift-register").replace("40,", &format!("{column},"))), "{column}");
    }
}

#[test]
fn a_whole_period_of_lateness_is_no_fault() {
    for text in [case!("edge-detector"), case!("register")] {
        assert_eq!(messages(text), [""; 0]);
        assert_eq!(score(&circuit(text).test().unwrap()), (5, 5));
    }
    let late = messages(&case!("edge-detector").replace("6,6,6", "6,6,5"));
    assert!(late[0].contains("5 ticks"), "{late:?}");
}

#[test]
fn an_open_port_and_the_wire_that_misses_it_are_found() {
    assert_eq!(
        messages(case!("open-wire")),
        [
            "this wire has a loose end at (29, 6); it is 2 cells from input a of the OR on line 11, so end it at (31, 6)",
            "input a of the OR on line 11, at (31, 6), is not connected; end a wire there",
        ]
    );
    assert_eq!(messages(&case!("open-wire").replace("29,6", "31,6")), [""; 0]);
}

#[test]
fn tests_start_from_the_design_at_rest() {
    assert_eq!(score(&circuit(case!("toggle-saved-after-play")).test().unwrap()), (8, 8));
}

#[test]
fn a_failure_of_a_file_that_was_saved_in_mid_run_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("toggle.wire");
    std::fs::write(&path, case!("toggle-saved-after-play").replace("0 -> 0", "0 -> 1")).unwrap();
    let grade = Grader::default().grade(&path, &Budget::default());
    assert!(!grade.passed());
    assert!(
        grade.warnings.iter().any(|warning| warning.message().contains("mid-run")),
        "{grade:?}"
    );
}
