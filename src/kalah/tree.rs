//! A decision tree as text, JSON and Graphviz.
//!
//! Stores are South's and then North's, and every difference and value is South's, so that
//! numbers can be compared from level to level.

use plansza_kalah::{Branch, Game, Side, Value};
use serde_json::json;

use super::json::{move_json, value_json};

fn difference([south, north]: [u16; 2]) -> i32 {
    i32::from(south) - i32::from(north)
}

fn score(stores: [u16; 2]) -> String {
    format!("{}:{} ({:+})", stores[0], stores[1], difference(stores))
}

/// The value for whoever has South after the move: a swap gives that side to the mover.
fn south_value(branch: &Branch) -> Value {
    let is_south = branch.played.side == Side::South || branch.played.sowing.is_none();
    if is_south { branch.value } else { -branch.value }
}

pub fn text(game: &Game, branches: &[Branch]) -> String {
    fn add(text: &mut String, indent: &str, branches: &[Branch]) {
        for (index, branch) in branches.iter().enumerate() {
            let (fork, stem) =
                if index + 1 < branches.len() { ("├─", "│  ") } else { ("└─", "   ") };
            let (played, score, value) = (branch.played, score(branch.stores), south_value(branch));
            *text += &format!(
                "\n{indent}{fork} {} {}  {score}  value {value}",
                played.side, played.choice
            );
            text.extend(branch.played.events().into_iter().flat_map(|event| [", ", event]));
            add(text, &format!("{indent}{stem}"), &branch.branches);
        }
    }
    let legend = "Stores as South:North (difference); values for South; the best move first.";
    let mut text = format!("{legend}\n{}", score(game.stores()));
    add(&mut text, "", branches);
    text
}

pub fn json(game: &Game, branches: &[Branch]) -> serde_json::Value {
    fn node(stores: [u16; 2]) -> serde_json::Value {
        json!({ "south": stores[0], "north": stores[1], "difference": difference(stores) })
    }
    fn child(branch: &Branch) -> serde_json::Value {
        let mut node = node(branch.stores);
        node["side"] = branch.played.side.name().into();
        node["move"] = move_json(branch.played.choice);
        node["value"] = value_json(south_value(branch));
        node["exact"] = branch.value.exact().is_some().into();
        node["events"] = branch.played.events().into();
        node["children"] = branch.branches.iter().map(child).collect();
        node
    }
    let mut root = node(game.stores());
    root["children"] = branches.iter().map(child).collect();
    root
}

pub fn graphviz(game: &Game, branches: &[Branch]) -> String {
    fn add(lines: &mut Vec<String>, parent: &str, branches: &[Branch]) {
        for (index, branch) in branches.iter().enumerate() {
            let (side, choice) = (branch.played.side, branch.played.choice);
            let name = format!("{parent}_{choice}");
            let mut label = format!("{}\\nvalue {}", score(branch.stores), south_value(branch));
            label.extend(branch.played.events().into_iter().flat_map(|event| ["\\n", event]));
            let colour = if side == Side::South { "steelblue" } else { "darkorange" };
            let width = if index == 0 { 3 } else { 1 };
            lines.push(format!("  {name} [label=\"{label}\"];"));
            lines.push(format!(
                "  {parent} -> {name} [label=\"{side} {choice}\", color={colour}, penwidth={width}];"
            ));
            add(lines, &name, &branch.branches);
        }
    }
    let mut lines = vec![
        "digraph kalah {\n  rankdir=LR;\n  node [shape=box, style=rounded];".to_owned(),
        format!("  start [label=\"{}\"];", score(game.stores())),
    ];
    add(&mut lines, "start", branches);
    lines.join("\n") + "\n}"
}
