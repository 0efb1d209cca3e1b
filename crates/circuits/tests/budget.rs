//! Stopping, progress, memory and threads; and opening, saving and grading files.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use plansza_automata::{Rule, SaveOptions};
use plansza_circuits::*;

fn adder() -> Circuit {
    Example::named("adder").unwrap().circuit()
}

/// A budget that stops at the first report of progress.
fn stopping() -> Budget {
    let flag = Arc::new(AtomicBool::new(false));
    Budget::default().with_stop_flag(flag.clone()).with_progress(move |_| flag.store(true, Relaxed))
}

#[test]
fn long_calls_report_and_can_be_stopped() {
    assert_eq!(adder().describe_with(&stopping().into()), Err(BenchError::Stopped));
    let counter = Example::named("counter").unwrap().circuit();
    let stopped = counter.test_with(&stopping().into()).unwrap_err();
    assert_eq!(stopped.problem, Problem::Signal(BenchError::Stopped));

    let mut options = TraceOptions::default();
    options.generations = Some(100_000);
    options.budget = stopping();
    assert_eq!(adder().trace(&options), Err(BenchError::Stopped));

    let long = "Conductor: 0, 0\n".repeat(5000);
    assert_eq!(
        Circuit::read(long.into(), &stopping().into()).unwrap_err().problem,
        Problem::Stopped
    );
}

#[test]
fn the_memory_cap_holds_for_cells_and_for_pulses() {
    let small = Budget::default().with_memory(1 << 14);
    assert_eq!(adder().describe_with(&small.clone().into()), Err(BenchError::OutOfMemory(1 << 14)));

    // Nothing says beforehand how long the wait for a probe will be.
    let waiting: Circuit = "Clock 0 0\nProbe 0 0 tick\nWire 0 9\nProbe 0 9 never".parse().unwrap();
    let mut options = TraceOptions::default();
    options.until = Some("never".into());
    options.budget = small;
    assert_eq!(waiting.trace(&options), Err(BenchError::TooManyPulses(1 << 14)));
}

#[test]
fn threads_change_no_description() {
    let circuit = Example::named("full-adder").unwrap().circuit();
    // An idle wire makes the circuit large enough to be shared out.
    let circuit = CircuitBuilder::from(circuit).text("Wire: 0, 99, 9000, 99").build().unwrap();
    let on =
        |threads: usize| circuit.describe_with(&Budget::default().with_threads(threads).into());
    assert_eq!(on(1).unwrap(), on(3).unwrap());
}

#[test]
fn utf_16_without_a_mark_is_refused_by_name() {
    let bytes = "Diode: 0, 3".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let error = Circuit::read(bytes, &CircuitOptions::default()).unwrap_err();
    assert!(error.to_string().contains("UTF-16"), "{error}");
}

#[test]
fn other_rules_are_loaded_only_when_asked_for() {
    let mut options = LoadOptions::default();
    assert!(matches!(load("glider", &options), Err(LoadError::Open(_))));
    let life = read("x = 1, y = 1, rule = Life\no!".as_bytes(), "it", &options);
    assert!(matches!(life, Err(LoadError::NotWireworld { .. })));
    options.assumed_rule = Some(Rule::life());
    assert!(matches!(load("glider", &options).unwrap().content, Content::Pattern(_)));
    assert!(matches!(load("xor", &options).unwrap().content, Content::Circuit(_)));
}

#[test]
fn saved_circuits_are_graded_against_a_specification_among_them() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("late")).unwrap();
    for (file, example) in
        [("spec.wire", "xor"), ("ada.txt", "xor"), ("late/bob.wire", "or"), ("cells.rle", "or")]
    {
        let circuit = Example::named(example).unwrap().circuit();
        save(&circuit.pattern(), Some(&circuit), folder.path().join(file), &SaveOptions::default())
            .unwrap();
    }
    let budget = Budget::default();
    let grader = Grader::with_specification(folder.path().join("spec.wire"), &budget).unwrap();
    let files = grader.files_in(folder.path()).unwrap();
    assert_eq!(files, ["ada.txt", "late/bob.wire"].map(|file| folder.path().join(file)));
    let passed: Vec<bool> = files.iter().map(|file| grader.grade(file, &budget).passed()).collect();
    assert_eq!(passed, [true, false]);
}
