//! The Kalah commands that need no network, through the real program.

mod sandbox;

use sandbox::{Sandbox, assert_says};
use serde_json::json;

/// A sandbox for `plansza kalah`, with the record `game.kalah` on it.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::under("kalah");
    sandbox.write("game.kalah", include_str!("fixtures/kalah/unfinished.kalah"));
    sandbox
}

#[test]
fn perft_counts_and_solve_proves() {
    let sandbox = sandbox();
    assert_eq!(sandbox.json("perft --depth 6")["nodes"], 23233);
    assert_eq!(sandbox.json("perft --depth 6 --threads 3 --memory 1M")["nodes"], 23233);
    let solved = sandbox.json("solve --pits 4 --seeds 3 --capture empty --all");
    assert_eq!((&solved["value"], &solved["exact"]), (&json!(8), &json!(true)));
    assert_eq!(solved["best"], solved["line"][0]);
    assert_eq!(solved["moves"].as_array().unwrap().len(), 4);
    assert_says(&sandbox.run("solve --pits 3 --seeds 6", "", 0), &["South loses by 8"]);
}

#[test]
fn a_solve_that_is_cut_short_gives_bounds_and_fails() {
    let text = sandbox().run("solve --pits 12 --seeds 12 --time 20ms", "", 1);
    assert_says(&text, &["(proven ", "stopped before its proof was complete"]);
}

#[cfg(unix)]
#[test]
fn an_interrupted_solve_gives_bounds_and_the_status_of_ctrl_c() {
    use std::process::{Command, Stdio};

    let sandbox = sandbox();
    let mut solve = sandbox.command("solve --seeds 5 --threads 1 --memory 64M");
    let child = solve.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    // A table in the cache shows that the search has begun.
    let mut listings = std::iter::repeat_with(|| sandbox.json("tables"));
    assert!(listings.any(|listing| listing["tables"] != json!([])));
    let signal = format!("kill -INT {}", child.id());
    assert!(Command::new("sh").args(["-c", &signal]).status().unwrap().success());
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert_says(&String::from_utf8_lossy(&output.stdout), &["(proven "]);
}

#[test]
fn two_engines_play_a_small_game_perfectly() {
    let result = sandbox().json("play --pits 4 --seeds 2 --south engine --time 1h");
    assert_eq!((&result["south"], &result["north"]), (&json!(11), &json!(5)));
    assert_eq!((&result["winner"], &result["reason"]), (&json!("south"), &json!("finished")));
}

#[test]
fn a_seed_repeats_a_game() {
    let play = |seed| {
        sandbox().run(&format!("play --south random --north easy --time 1h --seed {seed}"), "", 0)
    };
    assert_eq!(play(1), play(1));
    assert_ne!(play(1), play(2));
}

#[test]
fn a_human_is_told_what_happened_and_what_went_wrong() {
    let arguments = "play --position <3,0,0,1,0,1,1,4,1> --north human --time 1h";
    let text = sandbox().run(arguments, "undo\n7\n2\nbanana\n3\nundo\nhint\n1\n3\n1\n3\n", 0);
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
    let sandbox = sandbox();
    assert_says(
        &sandbox.run("play --north human --pie --record new", "3\n6\n", 0),
        &["unfinished"],
    );
    assert_says(&sandbox.run("play --resume new", "swap\nresign\n", 0), &["swaps", "resigned"]);
    assert_says(
        &sandbox.read("new"),
        &["south 3", "south 6", "north swap", "end resignation north"],
    );
    assert_says(&sandbox.run("play --resume new", "", 1), &["is over"]);
}

#[test]
fn a_review_names_the_mistake() {
    let sandbox = sandbox();
    let review = sandbox.json("review game.kalah --time 1h");
    let solved = sandbox.json("solve --pits 4 --seeds 3");
    assert_eq!(
        (&review["moves"][0]["before"], &review["moves"][0]["better"]),
        (&json!(6), &solved["best"])
    );
    assert_says(
        &sandbox.run("review game.kalah --time 1h", "", 0),
        &["(Zoë) gave away", "last turned at move 1"],
    );
}

#[test]
fn a_tree_comes_in_three_forms() {
    let sandbox = sandbox();
    let tree = "analyze --position <3,5,4,0,0,1,1,1,1> --time 1h --tree 2";
    assert_says(&sandbox.run(tree, "", 0), &["5:4 (+1)", "South 3  6:7 (-1)  value -1, game over"]);
    assert_says(
        &sandbox.run(&format!("{tree} --dot"), "", 0),
        &["digraph", "6:7 (-1)", "start -> start_3"],
    );
    let json = sandbox.run(&format!("{tree} --json"), "", 0);
    let json: serde_json::Value = json.lines().next().unwrap().parse().unwrap();
    assert_eq!(json["tree"]["children"][0]["difference"], -1);
}

#[test]
fn tables_are_built_listed_and_cleared() {
    let sandbox = sandbox();
    sandbox.run("tables build --pits 5 --seeds 9", "", 0);
    assert_eq!(sandbox.json("tables")["tables"][0]["seeds"], 9);
    assert_says(
        &sandbox.run("tables build --seeds 30 --memory 1G", "", 1),
        &["memory cap of 1 GiB"],
    );
    sandbox.run("tables clear", "", 0);
    assert_eq!(sandbox.json("tables list")["tables"], json!([]));
}

#[test]
fn bad_input_is_refused_with_its_place_and_spoils_no_file() {
    let sandbox = sandbox();
    let damaged = sandbox.read("game.kalah").replace("north 4", "north 2");
    sandbox.write("game.kalah", &damaged);
    assert_says(
        &sandbox.run("play --resume game.kalah", "", 1),
        &["pit 2 is empty", "game.kalah:10:7"],
    );
    assert_says(&sandbox.run("play --pits 17 --record game.kalah", "", 2), &["--pits"]);
    assert_says(&sandbox.run("solve --position <2,0,0,1>", "", 2), &["has 7 numbers, not 4"]);
    assert_says(&sandbox.run("solve --moves 3,3", "", 1), &["move 2 of --moves", "pit 3 is empty"]);
    assert_eq!(sandbox.read("game.kalah"), damaged);
}

#[test]
fn a_record_in_utf_16_without_its_mark_is_refused_by_name() {
    let sandbox = sandbox();
    let wide: String = sandbox.read("game.kalah").chars().flat_map(|one| [one, '\0']).collect();
    sandbox.write("wide.kalah", &wide);
    assert_says(&sandbox.run("review wide.kalah", "", 1), &["wide.kalah", "UTF-16"]);
}

#[test]
fn moves_positions_and_records_read_back_from_their_json() {
    use plansza_kalah::{Move, Position, Record};

    let moves: Vec<Move> = serde_json::from_value(json!([3, "swap"])).unwrap();
    assert_eq!(json!(moves), json!([3, "swap"]));
    assert!(serde_json::from_value::<Move>(json!(0)).is_err());
    let record: Record = sandbox().read("game.kalah").parse().unwrap();
    assert_eq!(serde_json::from_value::<Record>(json!(record)).unwrap(), record);
    let position = record.game().position();
    assert_eq!(serde_json::from_value::<Position>(json!(position)).unwrap(), position);
}

#[test]
fn the_commands_of_the_manual_run() {
    let sandbox = Sandbox::under("kalah");
    let page = include_str!("../docs/kalah.md");
    let run = |line: &str| {
        let arguments = line.split(" #").next().unwrap().trim();
        let hurry = if arguments.starts_with("solve") { "" } else { " --time 20ms" };
        sandbox.run(&format!("{arguments}{hurry}"), "3\n6\n", 0)
    };
    let commands = page.lines().filter_map(|line| line.strip_prefix("plansza kalah "));
    let printed: String = commands.map(run).collect();
    assert_says(&printed, &["Saved.", "gave away", "Value  +2", "Stores as South:North"]);

    let record = page.split("```text").nth(1).and_then(|rest| rest.split("```").next());
    sandbox.write("manual.kalah", record.unwrap());
    assert_says(&sandbox.run("review manual.kalah", "", 0), &["ran out of time"]);

    let page = include_str!("../docs/studying.md");
    let commands = page.lines().filter_map(|line| line.strip_prefix("plansza kalah "));
    let printed: String = commands.map(run).collect();
    assert_says(&printed, &["gave away", "Position 1 of 1", "for North", "answers in proof"]);
}
