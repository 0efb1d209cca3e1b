//! Building, checking, driving, drawing and grading circuits from the command line.

mod sandbox;

use std::fs;

use sandbox::{Sandbox, assert_says};

const SPECIFICATION: &str = "Table: a b -> y\n0 0 -> 0\n0 1 -> 1\n1 0 -> 1\n1 1 -> 0\nEnd\n";

fn gate(name: &str) -> String {
    format!("Input: 0, 0, a\nInput: 0, 6, b\n{name}: 0, 0\nProbe: 6, 3, y\n")
}

#[test]
fn a_build_writes_a_circuit_and_never_its_source() {
    let sandbox = Sandbox::under("wire");
    sandbox.write("xor.wire", SPECIFICATION);
    let figures = sandbox.json("build xor.wire -o built.wire");
    assert_eq!((&figures["gates"], &figures["rows_checked"]), (&1.into(), &4.into()));
    assert_eq!(sandbox.run("build -", SPECIFICATION, 0), sandbox.read("built.wire"));
    assert_says(&sandbox.run("test built.wire", "", 0), &["4 of 4 rows pass"]);

    assert_says(&sandbox.run("build xor.wire -o xor.wire", "", 1), &["it is the source"]);
    let looped = sandbox.run("build - -o built.wire", "Logic\n  y = !y\nEnd", 1);
    assert_says(&looped, &["a loop with no register", ":2:3"]);
    assert_eq!(sandbox.read("xor.wire"), SPECIFICATION);
    sandbox.run("check built.wire", "", 0);
}

#[test]
fn every_file_of_a_class_gets_a_row_of_marks() {
    let sandbox = Sandbox::under("wire");
    fs::create_dir(sandbox.path("class")).unwrap();
    sandbox.write("class/answers.wire", SPECIFICATION);
    sandbox.write("class/=ann.wire", &gate("XOR"));
    sandbox.write("class/bob.wire", &gate("OR"));
    sandbox.write("class/cat.wire", &gate("XOR").replace(", y", ", out"));
    sandbox.write("class/eve.wire", "Include: ../secret.wire");
    sandbox.write("class/notes.pdf", "");
    sandbox.write("secret.wire", "");
    sandbox.run("convert class/=ann.wire class/dan.rle", "", 0);

    let printed = sandbox.run("test class --spec class/answers.wire --csv marks.csv", "", 1);
    assert_says(
        &printed,
        &[
            "bob.wire: 3 of 4 rows pass",
            "line 5 of class/answers.wire",
            "1 passed, 3 failed, 3 skipped",
        ],
    );
    assert_says(
        &sandbox.read("marks.csv").replace('\\', "/"),
        &[
            "file,result,passed,rows,note\n",
            "class/=ann.wire,passed,4,4,\n",
            "class/answers.wire,skipped,0,0,it is the specification\n",
            "class/bob.wire,failed,3,4,\n",
            "class/cat.wire,error,0,0,",
            "cat.wire has no probe",
            "class/dan.rle,skipped,0,0,",
            "class/eve.wire,error,0,0,",
            "nothing outside",
            "class/notes.pdf,skipped",
        ],
    );
    let signals = "--input a=0,0 --input b=0,6 --probe y=6,3";
    let marks =
        sandbox.run(&format!("test class --spec class/answers.wire {signals} --csv -"), "", 1);
    assert_says(&marks, &["dan.rle,passed,4,4,"]);
}

#[test]
fn a_failure_at_the_period_of_a_specification_says_so() {
    let sandbox = Sandbox::under("wire");
    sandbox.run("build - -o toggle.wire", "Logic\nnext q = q ^ t\nEnd", 0);
    let rows = "Sequence: t -> q\n1 -> 0\n0 -> 1\n1 -> 1\n0 -> 0\nEnd";
    sandbox.run("test toggle.wire --spec -", rows, 0);
    let failed = sandbox.run("test toggle.wire --spec -", &format!("Period: 7\n{rows}"), 1);
    assert_says(&failed, &["feeds its rows at a period of 7", "toggle.wire"]);
}

#[test]
fn a_folder_is_checked_file_by_file() {
    let sandbox = Sandbox::under("wire");
    fs::create_dir(sandbox.path("all")).unwrap();
    sandbox.write("all/good.wire", &gate("OR"));
    sandbox.write("all/open.wire", &gate("OR").replace("Input: 0, 6, b", ""));
    assert_says(
        &sandbox.run("check all", "", 1),
        &["1 of 2 files", "input b of the OR", "end a wire there", "open.wire"],
    );
}

#[test]
fn an_included_part_is_listed_and_goes_along_when_a_circuit_is_saved_elsewhere() {
    let sandbox = Sandbox::under("wire");
    fs::create_dir(sandbox.path("elsewhere")).unwrap();
    sandbox.write("parts.wire", &format!("Part: Differ\n{}End", gate("XOR")));
    sandbox.write("main.wire", &format!("Include: parts.wire\n{}{SPECIFICATION}", gate("Differ")));
    assert_says(&sandbox.run("parts main.wire", "", 0), &["Differ", "a b", "y", "6", "5"]);
    assert_says(&sandbox.run("describe main.wire --part differ", "", 0), &["1 1 | 0", "6 to y"]);

    sandbox.run("run main.wire -g 3 -o beside.wire -o elsewhere/moved.wire", "", 0);
    assert_says(&sandbox.read("beside.wire"), &["plansza circuit 2", "\nInclude: parts.wire"]);
    sandbox.run("test elsewhere/moved.wire", "", 0);
}

#[test]
fn a_driven_run_has_its_pulses_where_a_trace_has_them() {
    let sandbox = Sandbox::under("wire");
    sandbox.write("line.wire", "Input: 0, 0, a\nWire: 0, 0, 19, 0\nProbe: 19, 0, y");
    for engine in ["auto", "hash"] {
        let printed = sandbox.run(
            &format!("run line.wire --drive a=1011 -g 19 --print --engine {engine}"),
            "",
            0,
        );
        assert_says(&printed, &["tH####tH##########tH"]);
    }
    sandbox.run("run line.wire --drive a=101 -o line.gif", "", 0);
    assert!(fs::read(sandbox.path("line.gif")).unwrap().starts_with(b"GIF"));
}

#[test]
fn a_diagram_has_outlines_and_names() {
    let sandbox = Sandbox::under("wire");
    sandbox.write("gate.wire", &gate("XOR").replace(", y", ", y'"));
    sandbox.run("convert gate.wire gate.svg", "", 0);
    let svg = sandbox.read("gate.svg");
    assert!(
        [">XOR</text>", ">a</text>", ">y'</text>"].iter().all(|label| svg.contains(label)),
        "{svg}"
    );

    let pictures = ["plain.png", "named.png --labels"].map(|output| {
        sandbox.run(&format!("convert gate.wire {output}"), "", 0);
        fs::read(sandbox.path(&output[..9])).unwrap()
    });
    assert_ne!(pictures[0], pictures[1]);
}

#[test]
fn a_trace_shortens_what_is_idle() {
    let far = "Input: 0, 0, a\nWire: 0, 0, 5000, 0\nProbe: 5000, 0, y";
    let printed = Sandbox::under("wire").run("trace - --drive a=11", far, 0);
    assert!(
        printed.lines().count() < 10 && printed.lines().all(|line| line.chars().count() < 100),
        "{printed}"
    );
    assert_says(&printed, &["5000", "┄", "y  11"]);
}
