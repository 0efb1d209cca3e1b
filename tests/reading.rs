//! Other people's files, and our own printed forms, through the real program.

mod sandbox;

use sandbox::{Sandbox, assert_says};

/// What a command prints and says, given `text` in which ` / ` separates lines.
fn run(command: &str, text: &str, status: i32) -> String {
    Sandbox::new().run(command, &text.replace(" / ", "\n"), status)
}

fn assert_cells(command: &str, text: &str, population: u32) {
    let said = run(&format!("{command} -g 0 --json"), text, 0);
    assert!(
        said.contains(&format!("\"population\":\"{population}\"")) && !said.contains("warning"),
        "{text}: {said}"
    );
}

#[test]
fn unsettled_symbols_are_asked_for_by_their_flag() {
    let blinker = "OOOOO / OXXXO / OOOOO";
    assert_says(
        &run("life run -", blinker, 1),
        &["`O` (12 cells)", "dead, alive", "--symbols 'OX'"],
    );
    assert_cells("life run - --symbols OX", blinker, 3);
    assert_says(&run("life identify - --symbols OX", blinker, 0), &["blinker"]);
    assert_cells("life run - --symbols -+", "-+- / -+-", 2);

    let wire = "6 3 / 0 0 0 0 0 0 / 2 1 3 3 3 3 / 0 0 0 0 0 0";
    assert_says(&run("wire run -", wire, 1), &["empty, head, tail, conductor", "--symbols '0123'"]);
    assert_cells("wire run - --symbols 0123", wire, 6);
    assert_says(&run("life run -", "0,1 / 1,0", 1), &["grid", "list", "x,y", "--symbols 01"]);
    assert_says(&run("life run - --symbols OO", blinker, 2), &["two states"]);
}

#[test]
fn wire_tells_pictures_from_circuits() {
    for (text, population) in [
        ("9 4 /  /  ##~@####", 8),
        ("tH..... /       . /    ....", 12),
        ("Diode / ~@### /     #", 6),
        ("Size: 5, 1 / tH###", 5),
        ("Try: / ``` / x = 4, y = 1, rule = WireWorld / BA2C! / ```", 4),
        ("9 4 / # Two wires. / Wire 0 0 2 0 / Wire 0 2 2 2", 6),
        ("# x = 1, y = 1 o! / Conductor 0 0", 1),
    ] {
        assert_cells("wire run -", text, population);
    }
    assert_says(&run("wire run -", "9 4 / Condutor 1 2", 1), &["Conductor"]);
    assert_says(
        &run("life run -", "Diode: 0, 3, Normal / ElectronHead: 1, 3", 1),
        &["not a pattern", "wire run"],
    );
    assert_says(
        &run("life run -", "50 50 / Wireworld normal / Wire 1 3", 1),
        &["not a pattern", "wire run"],
    );
}

#[test]
fn text_works_as_an_argument() {
    assert_cells("life run bo$2bo$3o!", "", 5);
    assert_cells("wire run BA2C!", "", 4);
    assert_says(&run("life run bo$2b?o!", "", 1), &["there is no file"]);
}

#[test]
fn a_printed_frame_warns_that_it_reads_back_as_a_torus() {
    for (game, name) in [("life", "glider -g 0"), ("wire", "two-diodes -g 3")] {
        let frame = run(&format!("{game} run {name} --print"), "", 0);
        assert_says(&run(&format!("{game} run -"), &frame, 0), &["warning", "torus", "--plane"]);
        let on_plane = |input: &str, text| run(&format!("{game} run {input} --print"), text, 0);
        assert_eq!(on_plane("- --plane -g 0", &frame), frame);
        assert!(!run(&format!("{game} run - --plane"), &frame, 0).contains(":T"));
    }
}

#[cfg(unix)]
#[test]
fn a_frame_that_is_printed_into_a_file_warns_that_it_has_no_rule() {
    let sandbox = Sandbox::new();
    let said = |rule: &str| {
        let file = std::fs::File::create(sandbox.path("frame.txt")).unwrap();
        let mut command = sandbox.command(&format!("life run glider --rule {rule} --print"));
        String::from_utf8(command.stdout(file).output().unwrap().stderr).unwrap()
    };
    assert_says(&said("HighLife"), &["does not keep the rule (B36/S23)"]);
    assert_says(&said("345/2/4"), &["which state from 2 up"]);
    assert_says(&said("LifeHistory -g 4"), &["the marks"]);
    assert_eq!([said("Life"), said("Life:T8")], ["", ""]);
}

#[test]
fn a_position_beyond_golly_gets_a_warning() {
    for output in ["far.rle", "far.lif", "far.rle.gz", "-"] {
        assert_says(
            &run(&format!("life run glider -g 2^33 -o {output}"), "", 0),
            &["Golly", ".mc"],
        );
    }
    for (generations, output) in [("2^33", "far.mc"), ("2^32", "near.rle")] {
        assert!(
            !run(&format!("life run glider -g {generations} -o {output}"), "", 0).contains("Golly")
        );
    }
}

#[test]
fn a_saved_picture_runs_on_as_if_it_were_the_pattern() {
    let sandbox = Sandbox::new();
    for (game, input) in [("life", "acorn --rule HighLife --torus 90"), ("wire", "counter")] {
        sandbox.run(&format!("{game} run {input} -g 40 -o a.png -o a.rle"), "", 0);
        let later = |file: &str| sandbox.run(&format!("{game} run {file} -g 25 --print"), "", 0);
        assert_eq!(later("a.png"), later("a.rle"));
    }
}

#[test]
fn a_grid_is_never_replaced_by_a_table_of_counts() {
    let (sandbox, grid) = (Sandbox::new(), "0,1,0\n0,0,1\n1,1,1\n");
    sandbox.write("board.csv", grid);
    for command in ["life run board.csv -o board.csv", "life convert board.csv ./board.csv"] {
        assert_says(&sandbox.run(command, "", 1), &["is the input"]);
    }
    assert_eq!(sandbox.read("board.csv"), grid);
    assert_says(&sandbox.run("life convert board.csv other.csv", "", 0), &["not the cells"]);
}
