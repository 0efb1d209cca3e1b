//! The Kalah commands that need no network, through the real program.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

/// A folder to work in, with its own cache and the record `game.kalah`.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.write("game.kalah", include_str!("fixtures/kalah/unfinished.kalah"));
        desk
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// Runs a command that must exit with `status`, and gives its output and then its errors.
    fn run(&self, arguments: &str, typed: &str, status: i32) -> String {
        self.write("typed", typed);
        let output = Command::new(env!("CARGO_BIN_EXE_plansza"))
            .arg("kalah")
            .args(arguments.split(' '))
            .current_dir(self.0.path())
            .env("PLANSZA_CACHE", self.0.path().join("cache"))
            .env("NO_COLOR", "1")
            .stdin(fs::File::open(self.0.path().join("typed")).unwrap())
            .output()
            .unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(status), "{arguments}: {text}");
        text
    }

    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json"), "", 0)).unwrap()
    }
}

#[track_caller]
fn assert_says(text: &str, phrases: &[&str]) {
    let mut rest = text;
    for phrase in phrases {
        rest = rest.split_once(phrase).unwrap_or_else(|| panic!("no `{phrase}` in:\n{text}")).1;
    }
}

#[test]
fn perft_counts_and_solve_proves() {
    let desk = Desk::new();
    assert_eq!(desk.json("perft --depth 6")["nodes"], 23233);
    let solved = desk.json("solve --pits 4 --seeds 3 --capture empty --all");
    assert_eq!((&solved["value"], &solved["exact"]), (&json!(8), &json!(true)));
    assert_eq!(solved["best"], solved["line"][0]);
    assert_eq!(solved["moves"].as_array().unwrap().len(), 4);
    assert_says(&desk.run("solve --pits 3 --seeds 6", "", 0), &["South loses by 8"]);
}

#[test]
fn a_solve_that_is_cut_short_gives_bounds_and_fails() {
    let text = Desk::new().run("solve --pits 12 --seeds 12 --time 20ms", "", 1);
    assert_says(&text, &["(proven ", "stopped before its proof was complete"]);
}

#[test]
fn two_engines_play_a_small_game_perfectly() {
    let result = Desk::new().json("play --pits 4 --seeds 2 --south engine --time 1h");
    assert_eq!((&result["south"], &result["north"]), (&json!(11), &json!(5)));
    assert_eq!((&result["winner"], &result["reason"]), (&json!("south"), &json!("finished")));
}

#[test]
fn a_seed_repeats_a_game() {
    let play = |seed| {
        Desk::new().run(&format!("play --south random --north easy --time 1h --seed {seed}"), "", 0)
    };
    assert_eq!(play(1), play(1));
    assert_ne!(play(1), play(2));
}

#[test]
fn a_human_is_told_what_happened_and_what_went_wrong() {
    let arguments = "play --position <3,0,0,1,0,1,1,4,1> --north human --time 1h";
    let text = Desk::new().run(arguments, "undo\n7\n2\nbanana\n3\nundo\nhint\n1\n3\n1\n3\n", 0);
    assert_says(
        &text,
        &[
            "no move to take back",
            "there is no pit 7",
            "pit 2 is empty",
            "`banana` is not a pit",
            "extra turn",
            "Took back South's pit 3",
            "Hint: pit",
            "captures 5",
            "the game ends",
            "sweeps up the last",
            "South (human) wins",
        ],
    );
}

#[test]
fn a_game_left_at_the_end_of_input_is_resumed_from_its_record() {
    let desk = Desk::new();
    assert_says(&desk.run("play --north human --pie --record new", "3\n6\n", 0), &["unfinished"]);
    assert_says(&desk.run("play --resume new", "swap\nresign\n", 0), &["swaps", "resigned"]);
    assert_says(&desk.read("new"), &["south 3", "south 6", "north swap", "end resignation north"]);
    assert_says(&desk.run("play --resume new", "", 1), &["is over"]);
}

#[test]
fn a_review_names_the_mistake() {
    let desk = Desk::new();
    let review = desk.json("review game.kalah --time 1h");
    let solved = desk.json("solve --pits 4 --seeds 3");
    assert_eq!(
        (&review["moves"][0]["before"], &review["moves"][0]["better"]),
        (&json!(6), &solved["best"])
    );
    assert_says(
        &desk.run("review game.kalah --time 1h", "", 0),
        &["(Zoë) gave away", "decided at move"],
    );
}

#[test]
fn a_tree_comes_in_three_forms() {
    let (desk, tree) = (Desk::new(), "analyze --position <3,5,4,0,0,1,1,1,1> --time 1h --tree 2");
    assert_says(&desk.run(tree, "", 0), &["5:4 (+1)", "South 3  6:7 (-1)  value -1, game over"]);
    assert_says(
        &desk.run(&format!("{tree} --dot"), "", 0),
        &["digraph", "6:7 (-1)", "start -> start_3"],
    );
    assert_eq!(desk.json(tree)["tree"]["children"][0]["difference"], -1);
}

#[test]
fn tables_are_built_listed_and_cleared() {
    let desk = Desk::new();
    desk.run("tables build --pits 5 --seeds 9", "", 0);
    assert_eq!(desk.json("tables")["tables"][0]["seeds"], 9);
    assert_says(&desk.run("tables build --seeds 30 --memory 1G", "", 1), &["memory cap of 1 GiB"]);
    desk.run("tables clear", "", 0);
    assert_eq!(desk.json("tables list")["tables"], json!([]));
}

#[test]
fn bad_input_is_refused_with_its_place_and_spoils_no_file() {
    let desk = Desk::new();
    let damaged = desk.read("game.kalah").replace("north 4", "north 2");
    desk.write("game.kalah", &damaged);
    assert_says(
        &desk.run("play --resume game.kalah", "", 1),
        &["pit 2 is empty", "game.kalah:10:7"],
    );
    assert_says(&desk.run("play --pits 17 --record game.kalah", "", 2), &["--pits"]);
    assert_says(&desk.run("solve --position <2,0,0,1>", "", 2), &["has 7 numbers, not 4"]);
    assert_says(&desk.run("solve --moves 3,3", "", 1), &["move 2 of --moves", "pit 3 is empty"]);
    assert_eq!(desk.read("game.kalah"), damaged);
}
