//! No text, however long, changes the size of a panel or runs out of one.

use std::fs;

use eframe::egui::{Key, Modifiers, Rect, Role, vec2};
use egui_kittest::kittest::{NodeT, Queryable};

use crate::driver::Window;

/// The smallest window, and the usual one.
const SIZES: [[f32; 2]; 2] = [[960.0, 560.0], [1280.0, 720.0]];

/// What every panel leaves free at the edge of the window.
const MARGIN: f32 = 7.0;

/// A word that cannot be broken at a space.
fn word(letter: char) -> String {
    format!("{letter}{}", "W".repeat(59))
}

fn paragraph() -> String {
    format!("{} {}", word('p'), "and so on ".repeat(80))
}

/// Checks at each size that the `landmarks` are whole, and that nothing sticks out sideways.
#[track_caller]
fn assert_all_fits(window: &mut Window, landmarks: &[&str]) {
    for size in SIZES {
        window.harness.set_size(size.into());
        window.harness.run_steps(4);
        let screen = Rect::from_min_size(Default::default(), size.into());
        for landmark in landmarks {
            let place = window.harness.get_all_by_label(landmark).last().unwrap().rect();
            let least = if *landmark == "Board" { vec2(220.0, 220.0) } else { vec2(20.0, 12.0) };
            assert!(screen.contains_rect(place), "{landmark} is at {place} in {size:?}");
            assert!(place.size().max(least) == place.size(), "{landmark} has only {place}");
        }
        for node in window.harness.root().children_recursive() {
            let facts = node.accesskit_node();
            let is_text = matches!(facts.role(), Role::Label | Role::Button | Role::TextInput);
            let name = facts.label().or(facts.value()).unwrap_or_default();
            // The strip of tabs scrolls sideways.
            if is_text && !name.starts_with("Tab ") && !name.starts_with("Close ") {
                let place = node.rect();
                let fits = MARGIN <= place.left() && place.right() <= screen.right() - MARGIN;
                assert!(fits, "{name:.60} is at {place} in {size:?}");
            }
        }
    }
}

#[test]
fn the_panels_of_life_hold_long_text() {
    let name = format!("{}.rle", word('n').repeat(3));
    let text = format!("#N {0}\n#O {0}\n#C {0}\nx = 3, y = 3\nb2o$2o$bo!", paragraph());
    let (mut window, _folder) = Window::on_file(&name, &text);
    let landmarks = ["Board", "Patterns", "Census", "Reset", "Keys and gestures"];
    window.expect("Population 5");
    fs::create_dir(window.path(&word('f'))).unwrap();
    fs::write(window.path(&word('f')).join(&name), &text).unwrap();
    window.command("add a folder");
    window.choose(&word('f'));
    window.fill("Search the library", &word('n'));
    window.click("Folders of the library");
    window.expect_part("Stop listing");
    assert_all_fits(&mut window, &landmarks);
    window.key(Key::Escape);

    window.click("Identify");
    window.expect_part("Settles in");
    assert_all_fits(&mut window, &landmarks);

    window.click("Rule & fill");
    window.fill("Rule", &word('r').repeat(4));
    window.key(Key::Enter);
    assert_all_fits(&mut window, &landmarks);

    window.click("Census");
    window.fill("Seed of the soups", &word('s'));
    window.fill("Number of soups", &paragraph());
    window.click("Search soups");
    window.expect_part("Soups: ");
    assert_all_fits(&mut window, &landmarks);
    window.fill("Number of soups", "20");
    window.click("Search soups");
    window.expect_part("in 20 soups");
    window.click_part("block: ");
    window.expect_part("Tab soup");
    window.press(Modifiers::COMMAND, Key::A);
    assert_all_fits(&mut window, &landmarks);
}

#[test]
fn the_panels_of_a_circuit_hold_long_text() {
    let [part, a, b, q, bus] = ['P', 'a', 'b', 'q', 'v'].map(word);
    let text = format!(
        "# {comment}\nPart: {part}\nInput: 0, 0, {a}\nDiode: 0, 0\nOutput: 13, 0, {q}\nEnd\n\
         {part}: 0, 30, as {part}\nInput: 0, 0, {a}\nInput: -1, 6, {b}\nWire: -1, 6, 0, 6\n\
         AND: 0, 0\nProbe: 22, 3, {q}\nBus: {bus}, {a}, {b}\nTable: {a} {b} -> {q}\n0 0 -> 1\nEnd\n",
        comment = paragraph()
    );
    let (mut window, _folder) = Window::on_file("long.wire", text);
    let landmarks = ["Board", "Parts", "Tests", "Reset"];
    window.click(&part);
    assert_all_fits(&mut window, &landmarks);
    window.key(Key::Escape);

    window.click_part("Checks (");
    window.expect_part("1 tick late");
    window.expect("Put a probe there");
    assert_all_fits(&mut window, &landmarks);

    window.click("Tests");
    window.expect("0 of 1 rows pass");
    assert_all_fits(&mut window, &landmarks);
    window.click_part("Edit Table");
    window.fill("Text of the table", &paragraph());
    window.click("Apply");
    window.expect_part("line 14, column");
    assert_all_fits(&mut window, &landmarks);
    window.click("Cancel");

    window.press(Modifiers::COMMAND, Key::T);
    window.fill("Text of the circuit", &paragraph());
    window.key(Key::Home);
    window.expect("Discard my typing");
    assert_all_fits(&mut window, &[&landmarks[..], &["Discard my typing"]].concat());

    window.click("More tools");
    window.click("Build from equations or a table");
    window.fill("Source", &paragraph());
    window.click("Build");
    window.expect_gone("Building…");
    assert_all_fits(&mut window, &["Build", "Cancel"]);
}

#[test]
fn the_warning_of_a_wrong_phase_wraps_inside_its_panel() {
    let text = include_str!("../fixtures/comparator.wire").replace("123,21, phase 3", "123,21");
    let (mut window, _folder) = Window::on_file("wrong-phase.wire", text);
    window.expect("Checks (1)");
    let board = window.harness.get_by_label("Board").rect();
    window.click("Checks (1)");
    window.expect("Set its phase to 3");
    assert_all_fits(&mut window, &["Board", "Parts", "Set its phase to 3"]);
    assert_eq!(window.harness.get_by_label("Board").rect(), board);
}

#[test]
fn the_panels_of_kalah_hold_long_text() {
    let text = format!(
        "kalah-record 2\nstart <3,0,0,2,2,2,2,2,2>\nfirst {0}\nsecond {0}\ncomment {0}\nsouth 1 # {0}\n\
         variation\nsouth 2\nsouth 3\nend variation\ncomment {0}\nend resignation north\n",
        paragraph()
    );
    let (mut window, _folder) = Window::on_file("long.kalah", text);
    let landmarks = ["South pit 2 holds 3", "North store holds 0", "Study", "Options"];
    window.expect_part("South gave away");
    assert_all_fits(&mut window, &[&landmarks[..], &["Retry my mistakes"]].concat());
    window.click("Analysis");
    assert_all_fits(&mut window, &landmarks);

    window.click("Retry my mistakes");
    window.expect_part("Find the best move");
    assert_all_fits(&mut window, &["Back to the game", "Show the answer"]);
    window.click("Back to the game");

    window.key(Key::E);
    window.fill("Position", &paragraph());
    window.click("Start");
    assert_all_fits(&mut window, &["Start", "Cancel"]);
}
