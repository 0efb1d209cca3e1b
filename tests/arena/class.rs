//! A teacher's and a student's work with engines.

use std::collections::HashSet;

use super::*;

#[test]
fn two_commands_that_never_connect_get_no_points_and_fail() {
    let sandbox = Sandbox::new();
    let entrants = ["--help", "--version"].map(|flag| format!("'{PLANSZA}' {flag}"));
    let output = sandbox.run("tournament --games 2 --json", &[&entrants[0], &entrants[1]]);
    let results: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(column(&results["standings"], "points"), [0.0; 2]);
    assert_eq!(column(&results["games"], "winner"), ["none"; 2]);
    assert_eq!(column(&results["standings"], "name"), ["plansza --help", "plansza --version"]);
}

#[test]
fn junk_is_quoted_in_the_forfeit_and_stands_in_the_transcript() {
    let sandbox = Sandbox::new();
    let results =
        sandbox.json("tournament random --games 2 --time 1s -j 2 -o out", &[&faulty("junk")]);
    assert!(results["games"][0]["detail"].as_str().unwrap().contains("`my move is "), "{results}");
    let transcript = sandbox.read("out/transcripts/game-0001.txt");
    let junk = transcript.lines().find(|line| line.contains("-> my move is")).expect(&transcript);
    assert!(junk.split_whitespace().next().unwrap().parse::<f64>().is_ok(), "{junk}");
}

#[test]
fn an_engine_of_ones_own_is_played_directly() {
    let sandbox = Sandbox::new();
    let play = |engine: &str| sandbox.json("play --south random", &["--north", engine]);
    assert_eq!(play(&faulty("none"))["reason"], "finished");
    assert_eq!(
        play(&format!("manchester:'{PLANSZA}' kalah agent --player easy"))["reason"],
        "finished"
    );

    let crash = sandbox.run("play --south random --north", &[&faulty("crashes")]);
    assert!((printed(&crash) + &errors(&crash)).contains("out of seeds"));
}

#[test]
fn a_human_who_resigns_on_a_server_has_resigned() {
    let sandbox = Sandbox::new();
    let mut server = sandbox.start("serve --listen 127.0.0.1:0 --games 1 --no-records --json", &[]);
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines();
    let mut next = || serde_json::from_str::<Value>(&lines.next().unwrap().unwrap()).unwrap();
    let address = next()["listening"].as_str().unwrap().to_owned();

    let other = sandbox.start(&format!("join {address} --player random --name"), &["Łukasz Żółć"]);
    let human = sandbox.feed(&format!("join {address} --player human"), "resign\n");
    assert_eq!(next()["reason"], "resignation");
    assert!(printed(&human).contains("against Łukasz Żółć"), "{}", printed(&human));
    assert!(server.wait().unwrap().success() && other.wait_with_output().unwrap().status.success());
    assert!(!sandbox.0.path("kalah-games").exists());
}

#[test]
fn the_rules_of_an_engine_are_tested_on_request() {
    let sandbox = Sandbox::new();
    let ours = format!("'{PLANSZA}' kalah join {{address}} --player expert");
    assert!(
        printed(&sandbox.run("check --rules --time 20s", &[&ours])).ends_with("ready to play.\n")
    );
    let blind = printed(&sandbox.run("check --rules --time 20s", &[&faulty("none")]));
    assert!(!blind.ends_with("ready to play.\n") && blind.contains("capture"), "{blind}");
}

#[test]
fn a_swiss_tournament_has_no_rematch_and_resumes_to_the_same_games() {
    let sandbox = Sandbox::new();
    let flags = "tournament random beginner easy medium random easy beginner --swiss --rounds 4 \
                 --games 2 --pits 4 -j 2 -o out";
    let whole = sandbox.json(flags, &[]);
    let sides = column(&whole["games"], "first").into_iter().zip(column(&whole["games"], "second"));
    assert_eq!(sides.collect::<HashSet<_>>().len(), 4 * 3 * 2);

    let journal = sandbox.read("out/journal.jsonl");
    let kept: String = journal.split_inclusive('\n').take(9).collect();
    sandbox.write("out/journal.jsonl", &kept);
    assert_eq!(sandbox.json(flags, &[])["games"], whole["games"]);
}

#[test]
fn a_journal_of_version_2_is_resumed() {
    let sandbox = Sandbox::new();
    let journal = fs::read_to_string(format!("{FIXTURES}/journal-2.jsonl")).unwrap();
    sandbox.write("out/journal.jsonl", &journal);
    let flags = "tournament random easy beginner medium --swiss --rounds 2 --games 2 --pits 3 \
                 --margin 50ms --game-time 5s+0.1s -o out";
    assert_eq!(sandbox.json(flags, &[])["played"], 8);
    let resumed = sandbox.read("out/journal.jsonl");
    assert!(resumed.starts_with(&journal) && resumed.lines().count() == 9);
}

#[test]
fn openings_come_from_a_file_in_turn() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "openings.txt",
        "# Two of them.\r\n3-6 2\r\n\r\n<6,1,2,4,4,4,4,4,4,4,4,4,4,4,1>\r\n",
    );
    let flags = "tournament random easy --games 6 --openings openings.txt -o out";
    sandbox.json(flags, &[]);
    let game = |number| sandbox.read(&format!("out/games/game-000{number}.kalah"));
    assert!([1, 2, 5].map(game).iter().all(|text| text.contains("south 3 # opening\nsouth 6")));
    assert!(game(3).contains("start <6,1,2,"));
    sandbox.write("openings.txt", "3-6 2\n3 3\n");
    assert!(sandbox.refusal(flags, &[]).contains("openings.txt:2:1"));
}

#[test]
fn a_tournament_is_reviewed_player_by_player() {
    let sandbox = Sandbox::new();
    sandbox.json("tournament random engine --games 4 --pits 4 --seeds 3 --time 20s -o out", &[]);
    let printed = printed(&sandbox.run("review out --time 20s --json", &[]));
    let last: Value = serde_json::from_str(printed.lines().nth(4).unwrap()).unwrap();
    assert_eq!(column(&last["players"], "name"), ["engine", "random"]);
    assert_eq!(last["players"][0]["given_away"], 0.0);
    assert!(last["players"][1]["given_away"].as_f64().unwrap() > 0.0);
}

/// Submissions that are shell scripts.
#[cfg(unix)]
mod scripts {
    use super::*;

    fn class() -> Sandbox {
        let sandbox = Sandbox::new();
        let client =
            |level| format!("exec '{PLANSZA}' kalah join 127.0.0.1:$KGP_PORT --player {level}");
        sandbox.write("class/ada.sh", &client("hard"));
        sandbox.write("class/bob/helper.sh", "exit 1");
        sandbox.write("class/bob/run.sh", &client("random"));
        sandbox.write("class/=cy.sh", "echo 'no such module' >&2; exit 1");
        sandbox.write("class/essay.pdf", "");
        sandbox.write("class/.DS_Store", "");
        sandbox
    }

    #[test]
    fn a_folder_is_a_tournament_with_a_mark_for_everything_in_it() {
        let sandbox = class();
        let results = sandbox.json("tournament class --games 4 --time 20s -j 2 -o out", &[]);
        assert_eq!(column(&results["standings"], "name"), ["ada", "bob", "=cy"]);
        let marks = sandbox.read("out/marks.csv");
        let names: Vec<_> = marks.lines().map(|line| line.split(',').next().unwrap()).collect();
        assert_eq!(names, ["name", "'=cy", "ada", "bob", "essay.pdf"]);
    }

    #[test]
    fn a_folder_is_checked_with_a_mark_for_everything_in_it() {
        let sandbox = class();
        let output = sandbox.run("check --time 20s --json class", &[]);
        let rows: Value =
            printed(&output).lines().map(|line| line.parse::<Value>().unwrap()).collect();
        assert_eq!(output.status.code(), Some(1));
        assert_eq!(column(&rows, "name"), ["=cy", "ada", "bob", "essay.pdf"]);
        assert_eq!(column(&rows, "verdict")[..3], ["failed", "ok", "ok"]);
        assert!(rows[3]["verdict"].is_null() && rows[3].to_string().contains("no program"));
        assert!(rows[0].to_string().contains("no such module"));
    }

    #[test]
    fn the_first_ctrl_c_lets_the_running_game_finish() {
        let sandbox = Sandbox::new();
        let pipe = sandbox.0.path("go");
        assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        let engine =
            format!("sh -c \"cat go; exec '{PLANSZA}' kalah join {{address}} --player easy\"");
        let mut tournament =
            sandbox.start("tournament random --time 20s --startup 1h --json", &[&engine]);

        // The pipe opens once the engine has started, and holds it up until it is closed.
        let holding = fs::File::create(pipe).unwrap();
        let signal = format!("kill -INT {}", tournament.id());
        assert!(Command::new("sh").args(["-c", &signal]).status().unwrap().success());
        let mut warnings = BufReader::new(tournament.stderr.take().unwrap()).lines();
        assert!(warnings.next().unwrap().unwrap().contains("finishing the running games"));
        drop(holding);

        let output = tournament.wait_with_output().unwrap();
        let results: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(column(&results["games"], "reason"), ["finished"]);
        assert_eq!(output.status.code(), Some(130));
    }
}
