//! A shared link stands for its file wherever the command line takes one.

mod sandbox;

use plansza_host::files::SharedFile;
use sandbox::{Sandbox, assert_says};

/// Links of version 1 to a glider, a circuit and a game, packed by another gzip than ours.
const LINKS: &str = include_str!("fixtures/links-1.txt");

fn link_to(name: &str, text: &str) -> String {
    SharedFile::new(name, text.into()).link("http://127.0.0.1:8000/").unwrap()
}

#[test]
fn a_link_of_each_game_gives_what_its_file_does() {
    let sandbox = Sandbox::new();
    let commands = [
        ("life identify", "kind", "glider.rle"),
        ("wire run -g 40", "heads", "circuit.wire"),
        ("kalah analyze --from", "value", "game.kalah"),
    ];
    for (link, (command, key, name)) in LINKS.lines().zip(commands) {
        let file = SharedFile::from_link(link).unwrap();
        assert_eq!(file.name, name);
        std::fs::write(sandbox.path(name), file.bytes).unwrap();
        let from_link = sandbox.json(&format!("{command} {link}"));
        assert!(!from_link[key].is_null(), "{from_link}");
        assert_eq!(from_link[key], sandbox.json(&format!("{command} {name}"))[key]);
    }
}

#[test]
fn a_link_that_was_cut_short_is_called_so() {
    let sandbox = Sandbox::new();
    let link = LINKS.lines().next().unwrap();
    for command in ["life run", "wire check", "kalah review"] {
        let said = sandbox.run(&format!("{command} {}", &link[..link.len() - 9]), "", 1);
        assert_says(&said, &["the link is damaged, or was cut short"]);
    }
}

#[test]
fn a_mistake_in_a_link_is_shown_under_its_name_as_text() {
    let link = link_to("a\x1b[2J.rle", "x = 3, y = 1\n3o?!\n");
    let said = Sandbox::new().run(&format!("life run {link}"), "", 1);
    assert_says(&said, &["a\u{fffd}[2J.rle:2:3"]);
}

#[test]
fn a_shared_circuit_includes_no_file_of_whoever_opens_it() {
    let sandbox = Sandbox::new();
    let circuit = "Include: gates.wire\n";
    sandbox.write("gates.wire", "Part: Piece\nWire: 0, 0, 4, 0\nEnd\n");
    let said = sandbox.run(&format!("wire run {}", link_to("own.wire", circuit)), "", 1);
    assert_says(&said, &["gates.wire", "own.wire:1"]);
}
