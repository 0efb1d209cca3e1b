//! Scripts that were written for a release keep working: its flags and JSON keys are all there.
//!
//! The fixtures are what the released program printed, with one item left of each kind in a list.

mod sandbox;

use std::collections::HashMap;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use sandbox::Sandbox;
use serde_json::Value;

const FLAGS: &str = include_str!("fixtures/released/flags.txt");
const JSON: &str = include_str!("fixtures/released/json.jsonl");
const NETWORK_JSON: &str = include_str!("fixtures/released/json-network.jsonl");

/// The paragraph of a command's help that describes `flag`, on one line.
fn description(help: &str, flag: &str) -> Option<String> {
    let is_heading = |line: &str| line.starts_with("  -") || line.starts_with("      --");
    let names = |line: &str| line.split([' ', ',']).take(8).any(|word| word == flag);
    let mut lines = help.lines().skip_while(|line| !(is_heading(line) && names(line)));
    let heading = lines.next()?;
    let paragraph = [heading].into_iter().chain(lines.take_while(|line| !is_heading(line)));
    Some(paragraph.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" "))
}

#[test]
fn every_released_flag_is_there_with_its_value_and_default() {
    let sandbox = Sandbox::new();
    let mut helps = HashMap::new();
    for line in FLAGS.lines().filter(|line| !line.starts_with('#')) {
        let (command, usage) = line.split_once(": ").unwrap();
        let arguments = format!("{command} --help").replacen("plansza ", "", 1);
        let help = helps.entry(command).or_insert_with(|| sandbox.run(&arguments, "", 0));

        let mut usage = usage.split(' ');
        let found = description(help, usage.next().unwrap());
        let found = found.unwrap_or_else(|| panic!("`{line}` is gone from:\n{help}"));
        let after_names = found.split(' ').find(|word| !word.starts_with('-')).unwrap();
        assert_eq!(after_names.starts_with('<'), usage.next().is_some(), "{line}: {found}");
        if let Some(default) = usage.next() {
            assert!(found.contains(&format!("[default: {default}]")), "{line}: {found}");
        }
    }
    assert!(helps.len() > 20, "{:?}", helps.keys());
}

#[test]
fn the_released_aliases_work() {
    let sandbox = Sandbox::new();
    let run = sandbox.json("wire run two-diodes --neighborhood von-neumann");
    assert_eq!(run["rule"], "WireWorldV");
    assert!(sandbox.run("kalah analyze --depth 1 --tree 1 --graphviz", "", 0).contains("digraph"));
}

/// Whether a script that could read `released` can read `now`: every key is there, with a value of
/// the same type. A null in the release may since have become anything.
fn still_fits(released: &Value, now: &Value) -> bool {
    match (released, now) {
        (Value::Object(released), Value::Object(now)) => released
            .iter()
            .all(|(key, value)| now.get(key).is_some_and(|now| still_fits(value, now))),
        (Value::Array(released), Value::Array(now)) => {
            released.iter().all(|item| now.iter().any(|now| still_fits(item, now)))
        }
        (Value::Null, _) => true,
        _ => std::mem::discriminant(released) == std::mem::discriminant(now),
    }
}

/// Each command of a fixture, and the lines that it printed.
fn samples(fixture: &str) -> impl Iterator<Item = (String, Value)> {
    fixture.lines().map(|line| {
        let mut sample: Value = serde_json::from_str(line).unwrap();
        (sample["command"].as_str().unwrap().to_owned(), sample["lines"].take())
    })
}

#[track_caller]
fn assert_fits(command: &str, released: &Value, printed: &[u8]) {
    let lines = serde_json::Deserializer::from_slice(printed).into_iter::<Value>();
    let now: Value = lines.map(Result::unwrap).collect();
    assert!(still_fits(released, &now), "{command}\nreleased: {released}\nnow: {now}");
}

#[test]
fn a_missing_key_or_a_changed_type_does_not_fit() {
    let fits = |now: &str| {
        let released = serde_json::json!({ "rows": [{ "line": 1 }] });
        still_fits(&released, &serde_json::from_str(now).unwrap())
    };
    assert!(fits(r#"{"rows": [{"line": 7, "more": true}]}"#));
    for now in [r#"{"rows": [{"line": "7"}]}"#, r#"{"rows": [{}]}"#, r#"{"rows": []}"#, "{}"] {
        assert!(!fits(now), "{now}");
    }
}

#[test]
fn every_released_json_key_is_there_with_its_type() {
    let sandbox = Sandbox::new();
    for (command, released) in samples(JSON) {
        // Which figures are infinite, and so null, depends on the games that are played.
        let same_games = if command.contains("tournament") { " --openings random" } else { "" };
        let output = sandbox.command(&format!("{command}{same_games} --json")).output().unwrap();
        assert!(output.status.success(), "{command}: {output:?}");
        assert_fits(&command, &released, &output.stdout);
    }
}

#[test]
fn so_are_those_of_the_server_its_clients_and_the_check() {
    let sandbox = Sandbox::under("kalah");
    let released: HashMap<_, _> = samples(NETWORK_JSON).collect();
    let start = |arguments: &str| -> Child {
        sandbox.command(arguments).stdout(Stdio::piped()).spawn().unwrap()
    };

    let mut server = start(
        "serve --games 1 --pits 3 --seeds 2 --listen 127.0.0.1:0 --websocket 127.0.0.1:0 --json",
    );
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines().map(Result::unwrap);
    let first = lines.next().unwrap();
    let address = serde_json::from_str::<Value>(&first).unwrap()["listening"].take();
    let join = format!("join {} --player random --games 1 --json", address.as_str().unwrap());
    for client in [start(&join), start(&join)] {
        assert_fits(&join, &released["kalah join"], &client.wait_with_output().unwrap().stdout);
    }
    let printed: String = [first].into_iter().chain(lines).collect();
    assert!(server.wait().unwrap().success());
    assert_fits("serve", &released["kalah serve"], printed.as_bytes());

    let mut check = sandbox.command("check --json --protocol manchester");
    check.args([env!("CARGO_BIN_EXE_plansza"), "kalah", "agent", "--player", "random"]);
    assert_fits("check", &released["kalah check"], &check.output().unwrap().stdout);
}
