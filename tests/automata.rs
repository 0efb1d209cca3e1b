//! `life` and `wire`, through the real program.

mod sandbox;

use sandbox::{Sandbox, assert_says};
use serde_json::json;

const GLIDER: &str = "x = 3, y = 3\nbo$2bo$3o!\n";

#[test]
fn a_run_is_saved_and_goes_on_from_its_own_generation() {
    let sandbox = Sandbox::new();
    sandbox.run("life run - -g 4 -o a.rle -o a.mc.gz", GLIDER, 0);
    for file in ["a.rle", "a.mc.gz"] {
        let line = sandbox.json(&format!("life run {file} -g 1e3"));
        assert_eq!(
            (&line["generation"], &line["population"], &line["rule"]),
            (&json!("1004"), &json!("5"), &json!("B3/S23"))
        );
        assert_eq!(line["bounds"], json!({ "x": "251", "y": "251", "width": "3", "height": "3" }));
    }
    sandbox.write("plain.rle.gz", GLIDER);
    assert_eq!(sandbox.json("life run plain.rle.gz --rule HighLife")["rule"], "B36/S23");
    assert_eq!(sandbox.json("life run xq4_153 -g 2^70")["generation"], "1180591620717411303424");
}

#[test]
fn print_writes_the_board_and_nothing_else() {
    let printed = Sandbox::new().run(
        "life run - --print",
        "+----+\n|    |\n| o  |\n| o  |\n| o  |\n+----+",
        0,
    );
    assert_eq!(printed, "+----+\n|    |\n|    |\n|ooo |\n|    |\n+----+\n");
}

#[test]
fn a_soup_runs_on_its_torus() {
    let sandbox = Sandbox::new();
    sandbox.run("life soup --size 256 -o soup.rle", "", 0);
    assert_eq!(sandbox.json("life run soup.rle --torus 256 -g 100_000")["population"], "1733");
}

#[test]
fn a_failure_names_its_place_and_leaves_the_output_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("kept.rle", GLIDER);
    sandbox.write("bad.rle", "x = 3, y = 3\nbo$2b?o!");
    let cases = [
        ("life run bad.rle", 1, "bad.rle:2:6"),
        ("life run glidr", 1, "did you mean the built-in `glider`"),
        ("life run pulsar --torus 8", 1, "13x13, which does not fit a board of 8x8"),
        ("life run gosper-glider-gun -g 2^60", 1, "save it as macrocell"),
        ("life run glider --rule /0/3", 1, "B0"),
        ("life run glider -o a.bmp", 1, "end its name in"),
        ("life run glider -g -1", 2, "whole number"),
        ("life run glider --torus 0", 2, "N or WxH"),
        ("life run glider --rule Life:K4*,4*", 2, "not a board"),
        ("life run glider --rule Nonesuch", 2, "no Nonesuch.rule in"),
    ];
    for (arguments, status, cause) in cases {
        assert_says(&sandbox.run(&format!("{arguments} -o kept.rle"), "", status), &[cause]);
        assert_eq!(sandbox.read("kept.rle"), GLIDER, "{arguments}");
    }
    assert_says(
        &sandbox.run("wire run -", "Diod: 0, 3", 1),
        &["did you mean `Diode`", "standard input:1:1"],
    );
    assert_says(&sandbox.run("wire run -", "x = 1, y = 1, rule = Life\no!", 1), &["not Wireworld"]);
}

#[test]
fn what_a_format_drops_gets_a_warning() {
    assert_says(
        &Sandbox::new().run("life run glider -g 8 -o a.cells", "", 0),
        &["warning", "the generation (8)"],
    );
}

#[test]
fn the_population_comes_as_a_table_and_as_plots() {
    let sandbox = Sandbox::new();
    assert_says(
        &sandbox.run("life run r-pentomino -g 3 -o a.csv -o a.svg -o a.gif --plot", "", 0),
        &["█"],
    );
    assert_eq!(sandbox.read("a.csv"), "generation,population\n0,5\n1,6\n2,7\n3,9\n");
    assert_says(&sandbox.read("a.svg"), &["<polyline points=\"110.00,205.56 350.00,166.67"]);
}

#[test]
fn identify_has_its_keys() {
    let sandbox = Sandbox::new();
    let ship = sandbox.json("life identify lwss");
    assert_eq!(
        [&ship["kind"], &ship["period"], &ship["dx"], &ship["dy"], &ship["apgcode"]],
        [&json!("spaceship"), &json!(4), &json!(-2), &json!(0), &json!("xq4_6frc")]
    );
    assert_says(
        &sandbox.run("life identify r-pentomino", "", 0),
        &["generation 1,103 with 116 cells", "6  glider"],
    );
}

/// Runs a command with a terminal for its errors, presses Ctrl-C once its progress bar shows
/// `sign`, and gives its exit status.
#[cfg(unix)]
fn interrupted(sandbox: &Sandbox, arguments: &str, sign: &str) -> Option<i32> {
    use std::io::Read;
    use std::process::Stdio;

    use rustix::fs::{Mode, OFlags};
    use rustix::process::{Pid, Signal, kill_process};
    use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

    let screen = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    grantpt(&screen).and_then(|()| unlockpt(&screen)).unwrap();
    let name = ptsname(&screen, Vec::new()).unwrap();
    let terminal =
        rustix::fs::open(name, OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC, Mode::empty());
    let mut command = sandbox.command(arguments);
    command
        .env("TERM", "xterm")
        .env_remove("NO_COLOR")
        .stdout(Stdio::null())
        .stderr(terminal.unwrap());
    let mut child = command.spawn().unwrap();
    drop(command);

    // The terminal ends with the program.
    let mut shown =
        std::io::BufReader::new(std::fs::File::from(screen)).bytes().map_while(Result::ok);
    let mut seen = Vec::new();
    while !seen.ends_with(sign.as_bytes()) {
        seen.push(shown.next().expect("it ended without showing progress"));
    }
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    shown.for_each(drop);
    child.wait().unwrap().code()
}

#[cfg(unix)]
#[test]
fn ctrl_c_saves_the_generation_reached() {
    let sandbox = Sandbox::new();
    let run = "life run gosper-glider-gun -g 1e15 --engine tiles -o reached.rle -o reached.png";
    assert_eq!(interrupted(&sandbox, run, "(tiles)"), Some(130));
    let saved = sandbox.json("life run reached.rle -g 0");
    let generation = saved["generation"].as_str().unwrap();
    assert_ne!(generation, "0");
    let direct = sandbox.json(&format!("life run gosper-glider-gun -g {generation}"));
    assert_eq!(
        (&saved["population"], &saved["bounds"]),
        (&direct["population"], &direct["bounds"])
    );
    assert!(sandbox.path("reached.png").exists());
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_identifying_and_a_picture_but_not_the_saving_of_cells() {
    let sandbox = Sandbox::new();
    sandbox.run("life soup --size 500 --rule B34/S34:T500 -o chaos.rle", "", 0);
    let identify = "life identify chaos.rle -g 1e9";
    assert_eq!(interrupted(&sandbox, identify, "looking for"), Some(130));

    let film = "life run acorn -g 5000 --every 1 --picture-size 4000 -o run.gif -o end.rle";
    assert_eq!(interrupted(&sandbox, film, " of 5001"), Some(130));
    assert_eq!(sandbox.json("life run end.rle -g 0")["generation"], "5000");
    assert!(!sandbox.path("run.gif").exists());
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_a_conversion_and_leaves_no_file() {
    let sandbox = Sandbox::new();
    sandbox.run("life run gosper-glider-gun -g 2^28 -o big.mc", "", 0);
    assert_eq!(interrupted(&sandbox, "life convert big.mc big.rle.gz", "MiB written"), Some(130));
    assert!(!sandbox.path("big.rle.gz").exists());
}

#[test]
fn a_circuit_is_saved_with_its_parts_and_continues() {
    let sandbox = Sandbox::new();
    sandbox.run("wire run two-diodes -g 5 -o a.wire -o a.rle", "", 0);
    assert_says(
        &sandbox.read("a.wire"),
        &["Generation: 5", "# Two diodes", "Diode: 0, 9, Reversed", "ElectronHead: 6, 3"],
    );
    sandbox.run("wire convert a.rle cells.wire", "", 0);
    for file in ["a.wire", "a.rle", "cells.wire"] {
        let line = sandbox.json(&format!("wire run {file} -g 7"));
        assert_eq!(
            [&line["generation"], &line["heads"], &line["tails"], &line["conductors"]],
            ["12", "1", "1", "32"]
        );
    }
    let other = sandbox.json("wire run two-diodes -g 12 --neighbourhood von-neumann --torus 20");
    assert_eq!(other["rule"], "WireWorldV:T20,20");
}

#[test]
fn a_folder_of_homework_is_graded_in_one_command() {
    let sandbox = Sandbox::new();
    let gate = |name| format!("Input 0 0 a\nInput 0 6 b\n{name} 0 0\nProbe 6 3 out\n");
    sandbox.write("answers.wire", "Table: a b -> out\n0 1 -> 1\n1 1 -> 0\nEnd");
    sandbox.write("ada.wire", &gate("XOR"));
    sandbox.write("bob.wire", &gate("OR"));
    sandbox.write("cat.wire", &gate("XRO"));
    let report = sandbox.run("wire test . --spec answers.wire", "", 1);
    assert_says(
        &report,
        &[
            "ada.wire: 2 of 2",
            "line 3 of answers.wire: a=1 b=1   expected out=0   actual out=1",
            "1 passed, 2 failed",
            "did you mean `XOR`",
        ],
    );
    sandbox.run("wire test ada.wire --spec answers.wire", "", 0);
    assert_says(&sandbox.run("wire test ada.wire", "", 1), &["no `Table` or `Sequence`"]);
}

#[test]
fn traces_and_descriptions_take_terminals_from_flags() {
    let sandbox = Sandbox::new();
    let trace = sandbox.json("wire trace adder --drive a=3,9 --drive b=4,0xF");
    assert_eq!(trace["channels"].as_array().unwrap().last().unwrap()["values"], json!([7, 24]));
    assert_says(
        &sandbox.run("wire trace xor -d a=0011 -d b=0101 --bus both=a,b", "", 0),
        &["out   0110", "both  0 1 2 3"],
    );
    sandbox.write("or.rle", "x = 5, y = 5, rule = WireWorld\n2C$2.C$.4C$2.C$2C!");
    let described =
        sandbox.run("wire describe or.rle --input a=0,0 --input b=0,4 --probe q=4,2", "", 0);
    assert_says(
        &described,
        &["1 0 | 1", "delay     4 to q", "period    3 and up", "backflow  none"],
    );
    assert_says(
        &sandbox.run("wire parts half-adder", "", 0),
        &["sum at (19, 6)", "delay    19 ticks"],
    );
}
