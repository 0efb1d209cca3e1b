//! Identifying, searching soups and editing patterns, through the real program.

mod sandbox;

use std::process::Stdio;

use sandbox::{Sandbox, assert_says};

#[test]
fn a_gun_has_its_keys_and_an_unknown_pattern_its_reason() {
    let sandbox = Sandbox::under("life");
    let gun = sandbox.json("identify gosper-glider-gun");
    assert_eq!([&gun["kind"], &gun["emits"][0]["name"]], ["gun", "glider"]);
    assert_eq!([&gun["period"], &gun["dx"], &gun["dy"]], [30, 0, 0]);
    let unknown = sandbox.json("identify acorn -g 100");
    assert_eq!([&unknown["kind"], &unknown["limit"]], ["unknown", "generations"]);
    assert_says(
        &sandbox.run("identify acorn -g 100", "", 0),
        &["100 generations", "`-g` raises it"],
    );
    assert_says(&sandbox.run("identify glider --torus 8", "", 0), &["oscillator of period 32"]);
}

#[test]
fn a_folder_gets_a_line_for_each_file_and_a_bad_one_stops_nothing() {
    let sandbox = Sandbox::under("life");
    std::fs::create_dir(sandbox.path("zoo")).unwrap();
    sandbox.write("zoo/a.rle", "x = 3, y = 1\n3o!");
    sandbox.write("zoo/b.rle", "x = 3, y = 1\n3?!");
    sandbox.write("zoo/c.cells", "OO\nOO\n");
    let said = sandbox.run("identify zoo glider", "", 1);
    assert_says(
        &said,
        &["a.rle: blinker", "\nzoo", "c.cells: block", "\nglider: glider", "c/4 diagonal", "b.rle"],
    );
}

#[test]
fn a_census_names_soups_that_can_be_had_again() {
    let sandbox = Sandbox::under("life");
    let census = sandbox.json("census --seed k_abc --soups 200 --symmetry D2_+1");
    assert_eq!(census["soups"], 200);
    let rarest = census["census"].as_array().unwrap().last().unwrap();
    sandbox.run(
        &format!("soup --seed k_abc --symmetry D2_+1 --index {} -o s.rle", rarest["soups"][0]),
        "",
        0,
    );
    let ash = sandbox.json("identify s.rle");
    assert!(
        ash["census"].as_array().unwrap().iter().any(|row| row["apgcode"] == rarest["apgcode"])
    );
}

#[test]
fn ranges_merge_unless_they_overlap() {
    let sandbox = Sandbox::under("life");
    sandbox.run("census --seed a --soups 100 -o low.json", "", 0);
    sandbox.run("census --seed a --from 100 --soups 50 -o high.json", "", 0);
    let merged = sandbox.run("census --merge low.json high.json -o all.json --format csv", "", 0);
    assert_eq!(merged, sandbox.run("census --seed a --soups 150 --format csv", "", 0));
    assert_says(&sandbox.run("census --merge all.json high.json", "", 1), &["100 to 149", "twice"]);

    let before = sandbox.read("low.json");
    assert_says(&sandbox.run("census --seed b --soups 9 -o low.json", "", 1), &["left as it is"]);
    assert_says(&sandbox.run("census --merge high.json -o low.json", "", 1), &["would be lost"]);
    assert_eq!(sandbox.read("low.json"), before);
}

#[test]
fn a_census_that_is_killed_goes_on_from_its_file() {
    let sandbox = Sandbox::under("life");
    let mut endless =
        sandbox.command("census --seed a --soups 1e12 --symmetry D8_1 --threads 1 -o c.json");
    let mut search = endless.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while !sandbox.path("c.json").exists() {
        assert!(search.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    search.kill().unwrap();
    search.wait().unwrap();

    let saved: serde_json::Value = serde_json::from_str(&sandbox.read("c.json")).unwrap();
    let soups = saved["soups"].as_u64().unwrap() + 100;
    let command = format!("census --seed a --soups {soups} --symmetry D8_1");
    sandbox.run(&format!("{command} -o c.json -o resumed.csv"), "", 0);
    sandbox.run(&format!("{command} -o whole.csv"), "", 0);
    assert_eq!(sandbox.read("resumed.csv"), sandbox.read("whole.csv"));
}

#[test]
fn convert_makes_its_changes_in_the_order_given() {
    let sandbox = Sandbox::under("life");
    let cells = |changes: &str| sandbox.run(&format!("convert glider - {changes}"), "", 0);
    assert_says(&cells("--rotate 90"), &["Pos=0,0", "o$obo$2o!"]);
    assert_says(&cells("--flip x --shift -5,2"), &["Pos=-5,2", "bo$o$3o!"]);
    assert_says(&cells("--add block@5,0 --crop 2,0,9,2"), &["Pos=2,0", "3b2o$o2b2o!"]);
    assert_says(&cells("--crop 0,0,3,2 --flip y"), &["bo$o!"]);
    assert_says(&cells("--flip y --crop 0,0,3,2"), &["3o$2bo!"]);
}

#[test]
fn every_so_many_generations_are_printed() {
    let sandbox = Sandbox::under("life");
    let board =
        |generations| sandbox.run(&format!("run glider --torus 6 --print -g {generations}"), "", 0);
    let printed = sandbox.run("run glider --torus 6 --print -g 5 --every 2 -o counts.csv", "", 0);
    assert_eq!(printed, [0, 2, 4, 5].map(board).join("\n"));
    assert_eq!(sandbox.read("counts.csv"), "generation,population\n0,5\n2,5\n4,5\n5,5\n");
}

#[test]
fn a_gif_does_not_thin_the_samples_beside_it() {
    let sandbox = Sandbox::under("life");
    sandbox.run("run r-pentomino -g 1103 -o p.csv -o r.gif --picture-size 64", "", 0);
    let table = sandbox.read("p.csv");
    let counts = table.lines().filter_map(|row| row.split_once(',')?.1.parse::<u32>().ok());
    assert_eq!(counts.max(), Some(319));
}

#[test]
fn a_gif_is_one_period_by_default_and_the_run_is_as_it_was() {
    let sandbox = Sandbox::under("life");
    assert_eq!(sandbox.json("run pulsar -o run.gif")["generation"], "1");
    sandbox.run("convert pulsar converted.gif", "", 0);
    sandbox.run("run pulsar -g 2 -o three.gif", "", 0);
    let bytes = |name| std::fs::read(sandbox.path(name)).unwrap();
    assert!(bytes("run.gif") == bytes("three.gif") && bytes("converted.gif") == bytes("three.gif"));
    assert_says(&sandbox.run("run acorn -o a.gif", "", 0), &["not seen to repeat", "-g"]);
    assert_says(&sandbox.run("run acorn -o a.gif --colours black,glod", "", 2), &["glod", "CSS"]);
}
