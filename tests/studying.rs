//! Entering a board, going back in a game, training, streams of positions and long proofs, through
//! the real program.

mod sandbox;

use sandbox::{Sandbox, assert_says};
use serde_json::{Value, json};

fn sandbox() -> Sandbox {
    Sandbox::under("kalah")
}

/// A sandbox with `game.kalah`, in which a human has lost to perfect play.
fn after_a_loss() -> Sandbox {
    let sandbox = sandbox();
    let play = "play --pits 4 --seeds 3 --time 1h --record game.kalah";
    assert_says(&sandbox.run(play, &"1\n2\n3\n4\n".repeat(50), 0), &["wins"]);
    sandbox
}

fn lines(text: &str) -> Vec<Value> {
    text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
}

#[test]
fn moves_are_taken_in_other_spellings() {
    let sandbox = sandbox();
    let count = |moves: &str| {
        let output = sandbox.command("perft --depth 5 --moves").arg(moves).output().unwrap();
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
    };
    let nodes = |moves| count(moves)[0].split(" in ").next().unwrap().to_owned();
    assert_eq!(nodes("3-6 2-1"), nodes("3,6,2,1"));
    assert_eq!(nodes("1,8,5"), nodes("1,1,5"));
    assert_says(&count("1,8,5")[1], &["our `1 1 5`"]);
}

#[test]
fn a_board_is_entered_as_numbers_or_as_our_drawing_with_either_side_to_move() {
    let sandbox = sandbox();
    let numbers = "solve --position 0,0,1,2,0,3,20,1,0,4,0,1,0,16";
    assert_says(&sandbox.run(numbers, "", 0), &["<6,20,16,0,0,1,2,0,3,1,0,4,0,1,0>", "--order"]);
    let as_north = sandbox.json("solve --position <6,16,20,1,0,4,0,1,0,0,0,1,2,0,3>");
    let text = sandbox.run(&format!("{numbers} --to-move north --json"), "", 0);
    assert_eq!(lines(&text)[0]["value"], as_north["value"]);

    let game = "play --position <6,20,16,0,0,1,2,0,3,1,0,4,0,1,0> --to-move north --north human";
    sandbox.write("board.txt", &sandbox.run(game, "", 0));
    assert_eq!(
        sandbox.json("solve --position board.txt --to-move north")["value"],
        as_north["value"]
    );
    assert_says(&sandbox.run(&numbers.replace("16", "15"), "", 0), &["warning", "47 seeds"]);
}

#[test]
fn a_review_begins_with_the_worst_move_which_can_be_analysed_and_played_again() {
    let sandbox = after_a_loss();
    let text = sandbox.run("review game.kalah --time 1h", "", 0);
    assert_says(
        &text,
        &["Move ", "South (human) gave away", "│", "Played", "Better", "Move  Side"],
    );
    let number: usize = text["Move ".len()..text.find(':').unwrap()].parse().unwrap();
    let review = sandbox.json("review game.kalah --time 1h");
    let moves = review["moves"].as_array().unwrap();
    let worst = &moves[number - 1];
    assert!(moves.iter().all(|one| one["given_away"].as_f64() <= worst["given_away"].as_f64()));
    let analysis = sandbox.json(&format!("analyze --from game.kalah --at {number} --time 1h"));
    assert_eq!(analysis["value"], worst["before"]);

    let original = sandbox.read("game.kalah");
    let retry = format!("play --from game.kalah --at {number} --record retry.kalah");
    sandbox.run(&retry, &format!("{}\ncomment Much better.\nquit\n", worst["best"]), 0);
    assert_says(&sandbox.read("retry.kalah"), &["kalah-record 2", "variation", "end variation"]);
    assert!(sandbox.read("retry.kalah").contains("comment Much better."));
    assert_eq!(sandbox.read("game.kalah"), original);
}

#[test]
fn mistakes_and_puzzles_are_set_until_they_are_solved() {
    let sandbox = after_a_loss();
    for train in ["train game.kalah --time 1h", "train --pits 5 --seeds 3 --seed 1"] {
        let train = format!("{train} --count 1");
        let best = sandbox.json(&train)["best"].to_string();
        let at_once = sandbox.run(&train, &format!("{best}\n"), 0);
        assert_says(&at_once, &["Position 1 of 1", "Right", "1 of 1 at the first try"]);
        let helped = sandbox.run(&train, "hint\nskip\n", 0);
        assert_says(
            &helped,
            &["The best move leads to", &format!("The answer: pit {best}"), "0 of 1"],
        );
    }
}

#[test]
fn a_stream_has_an_answer_for_each_line_and_a_bad_one_stops_no_other() {
    let sandbox = sandbox();
    let positions =
        "<4,0,0,3,3,3,3,3,3,3,3>\r\n\r\n# A comment.\r\nnonsense\r\n1 1 0 2 2 0 north\r\n";
    for command in ["solve", "analyze --time 1h"] {
        let text = sandbox.run(&format!("{command} --positions -"), positions, 1);
        let [first, bad, last] = &lines(&text)[..] else { panic!("{text}") };
        assert_eq!((&first["value"], &bad["input_line"]), (&json!(6), &json!(4)));
        assert_eq!(last["value"], sandbox.json("solve --position <2,0,0,2,2,1,1>")["value"]);
    }
}

#[test]
fn what_is_solved_is_remembered_but_solve_computes_unless_asked() {
    let sandbox = sandbox();
    let solve = "solve --pits 6 --seeds 3 --threads 1";
    let first = sandbox.json(solve);
    let hint = sandbox.run("play --seeds 3 --time 20ms", "hint\nquit\n", 0);
    assert!(hint.contains("+2") && !hint.contains('~'), "{hint}");
    let nodes = |solved: &Value| solved["nodes"].as_u64().unwrap();
    let recalled = sandbox.json(&format!("{solve} --recall"));
    assert_eq!(recalled["value"], first["value"]);
    assert!(nodes(&recalled) * 5 < nodes(&first) && nodes(&first) == nodes(&sandbox.json(solve)));
}

#[test]
fn a_proof_that_is_killed_again_and_again_gives_the_value_of_an_unbroken_one() {
    let sandbox = sandbox();
    let solve = "solve --seeds 3 --no-tables --checkpoint proof --json";
    let answers =
        || std::fs::read_to_string(sandbox.path("proof/proof.txt")).unwrap_or_default().len();
    for _ in 0..3 {
        let before = answers();
        let mut child = sandbox.command(solve).stdout(std::process::Stdio::null()).spawn().unwrap();
        while answers() == before && child.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        child.kill().unwrap();
        child.wait().unwrap();
    }
    let proven = sandbox.json("solve --seeds 3 --checkpoint proof");
    assert_eq!((&proven["value"], &proven["exact"]), (&json!(2), &json!(true)));
    assert_says(&sandbox.run("solve --checkpoint proof", "", 1), &["proof of another game"]);
}
