//! Designing, testing and mending circuits without leaving the window.

use eframe::egui::{Event, Key, Modifiers};
use plansza_circuits::Circuit;
use tempfile::TempDir;

use crate::driver::Window;

const COMPARATOR: &str = include_str!("../fixtures/comparator.wire");
const TOGGLE: &str = include_str!("../fixtures/toggle-saved-after-play.wire");

fn opened(text: &str) -> (Window, TempDir) {
    let (mut window, folder) = Window::on_file("given.wire", text);
    window.expect("given.wire");
    (window, folder)
}

/// A new circuit.
fn blank() -> (Window, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(folder.path(), None);
    window.click("Wireworld");
    window.new_board();
    (window, folder)
}

/// Puts the middle of a part of the palette on a cell.
fn place(window: &mut Window, part: &str, middle: (i32, i32)) {
    window.click(part);
    window.stroke(&[middle]);
    window.key(Key::Escape);
}

fn type_the_text(window: &mut Window, text: &str) {
    if !window.shows("Text of the circuit") {
        window.press(Modifiers::COMMAND, Key::T);
    }
    window.fill("Text of the circuit", text);
}

#[test]
fn a_wire_from_port_to_port_is_routed_and_follows_its_part() {
    let (mut window, _folder) = blank();
    place(&mut window, "Diode", (-20, -6));
    place(&mut window, "Diode", (17, 6));
    window.key(Key::D);
    window.stroke(&[(-14, -6), (0, 15), (10, 6)]);
    let text = window.save_as("joined.wire");
    assert!(text.ends_with("Wire: diode1.out, diode2.a\n"), "{text}");

    window.key(Key::S);
    window.stroke(&[(13, 6), (13, 15)]);
    window.fill("Name of the part", "last");
    window.key(Key::Enter);
    window.click("Down");
    window.key(Key::Escape);
    window.key(Key::Escape);
    let text = window.save_as("moved.wire");
    assert!(text.contains("Diode: 10, 15, down, as last"), "{text}");
    assert!(text.ends_with("Wire: diode1.out, last.a\n"), "{text}");
}

#[test]
fn a_clock_gets_another_period_and_phase() {
    let (mut window, _folder) = blank();
    place(&mut window, "Clock", (0, 0));
    window.press(Modifiers::COMMAND, Key::A);
    window.set_number("Period", 9.0);
    window.expect("9");
    window.set_number("Phase of the part", 7.0);
    let text = window.save_as("clock.wire");
    assert!(text.contains(", 9, phase 7"), "{text}");
}

#[test]
fn a_comparator_is_made_a_part_and_tested_and_its_fault_is_mended() {
    let (mut window, _folder) = blank();
    window.command("build");
    window.fill("Source", "more = a & !b\nless = b & !a");
    window.click("Build");
    window.expect("built");
    window.press(Modifiers::COMMAND, Key::A);
    window.click("Make a part of the selection");
    window.enter("Compare");
    window.expect("YOUR PARTS");
    window.click("Tests");
    window.expect("4 of 4 rows pass");
    let text = window.save_as("compare.wire");
    assert!(text.contains("Part: Compare\n"), "{text}");

    // The gate that says "equal" is given the wrong phase.
    type_the_text(&mut window, &COMPARATOR.replace("123,21, phase 3", "123,21"));
    window.expect_part(" of 16 rows pass");
    assert!(!window.shows("16 of 16"));
    window.click_part("a=0 b=1: eq ");
    window.expect("lt: 1 pulses");
    window.expect("Play");
    assert!(window.shows("lt: 1 pulses"), "the replay pauses with its answer in sight");
    window.click("Checks (1)");
    window.click("Set its phase to 3");
    window.expect_part("NOR: 123, 21, phase 3");
    window.click("Tests");
    window.expect("16 of 16 rows pass");
}

#[test]
fn a_part_brings_its_definition_into_another_document() {
    let (mut window, _folder) = opened(COMPARATOR);
    window.click("Cmp1");
    window.expect("Click to place: Cmp1");
    window.key(Key::Escape);
    window.press(Modifiers::COMMAND, Key::A);
    window.expect("Let go");
    window.harness.event(Event::Copy);
    let copied = window.copied();
    window.new_board();
    window.paste(&copied);
    window.expect("Click to place: clipboard");
    window.stroke(&[(0, 0)]);
    window.expect("Cmp1");
    let circuit: Circuit = window.save_as("pasted.wire").parse().unwrap();
    assert_eq!(circuit.defined_parts().collect::<Vec<_>>(), ["Cmp1"]);
    assert_eq!(circuit.check(), []);
}

#[test]
fn an_included_part_is_in_the_palette() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("parts.wire"), COMPARATOR).unwrap();
    let file = folder.path().join("top.wire");
    std::fs::write(&file, "Include: parts.wire\nDiode: 0, 0\n").unwrap();
    Window::open(folder.path(), file.to_str()).expect("Cmp1");
}

#[test]
fn a_table_is_added_corrected_and_removed() {
    let (mut window, _folder) = opened("Input: 0, 0, a\nDiode: 0, 0\nProbe: 13, 0, q\n");
    window.press(Modifiers::SHIFT, Key::T);
    window.click("Add a table");
    window.click("Apply");
    window.expect("1 of 2 rows pass");
    window.expect("a=1: q is 1, not 0");

    window.click("Edit Table on line 4");
    window.fill("Text of the table", "Table: a -> z\n1 -> 1\nEnd");
    window.click("Apply");
    window.expect_part("has no probe called `z`");
    window.click("Edit Table on line 4");
    window.fill("Text of the table", "Table: a -> q\n1 -> 1\nEnd");
    window.click("Apply");
    window.expect("1 of 1 rows pass");

    window.click("Edit Table on line 4");
    window.fill("Text of the table", " ");
    window.click("Apply");
    window.expect("Add a table");
    assert!(!window.save_as("bare.wire").contains("Table"));
}

#[test]
fn buses_take_numbers_and_show_them() {
    let (mut window, _folder) = opened(COMPARATOR);
    window.fill("Values of a", "3, 1");
    window.key(Key::Enter);
    window.fill("Values of b", "2.");
    window.key(Key::Enter);
    window.run("30", "30");
    window.expect("a has had 3 1 3 1 3");
    window.expect("b has had 2 0 0 0 0");
    window.fill("Values of a", "4");
    window.key(Key::Enter);
    window.expect_part("2 bits");
}

#[test]
fn an_exported_run_has_the_electrons_that_are_fed() {
    let (mut window, _folder) = opened("Input: 0, 0, a\nDiode: 0, 0\n");
    window.fill("Values of a", "1.");
    window.key(Key::Enter);
    window.command("gif");
    window.set_number("Frames", 20.0);
    window.set_number("Generations a frame", 1.0);
    window.click("Save the GIF");
    window.choose("fed.gif");
    window.expect("Saved fed.gif");

    let file = std::fs::File::open(window.path("fed.gif")).unwrap();
    let mut gif = gif::DecodeOptions::new().read_info(file).unwrap();
    let frames = std::iter::from_fn(|| Some(gif.read_next_frame().unwrap()?.buffer.to_vec()));
    let different: std::collections::HashSet<_> = frames.collect();
    assert!(different.len() >= 14, "the electron takes 13 generations: {}", different.len());
}

#[test]
fn a_table_is_built_and_a_mistake_in_equations_is_placed() {
    let (mut window, _folder) = blank();
    window.press(Modifiers::COMMAND, Key::B);
    window.fill("Source", "q = a\nr = a & & b");
    window.click("Build");
    window.expect_part("line 2");
    window.click("Table");
    window.click("Build");
    window.expect("Unsaved");
    window.click("Tests");
    window.expect("4 of 4 rows pass");
}

#[test]
fn the_text_and_the_drawing_follow_each_other() {
    let (mut window, _folder) = blank();
    type_the_text(&mut window, "Wire: 0, 0, 9, 0 # mine\nHead: 2, 0\n");
    window.expect("Electrons 1");
    window.click("More tools");
    window.click("Clear the electrons");
    window.expect_gone("Head: 2, 0");
    assert!(window.shows("# mine") && window.shows("Electrons 0"));

    // Text that is no circuit stays as it was typed, even when the drawing changes under it.
    type_the_text(&mut window, "Wier: 0, 0, 9, 0");
    window.expect_part("`Wire`?");
    window.click("Undo");
    window.expect_part("The drawing has changed too");
    window.click("Discard my typing");
    window.expect_part("Head: 2, 0");
}

#[test]
fn typing_that_is_not_in_the_circuit_yet_is_asked_about() {
    let (mut window, _folder) = opened("Diode: 0, 0\n");
    type_the_text(&mut window, "Diode: 0, 0\nWier: an hour's work");
    window.expect_part("`Wire`?");
    window.click("Hide the text");
    window.press(Modifiers::COMMAND, Key::W);
    window.expect_part("has typing that is not in the circuit");
    window.click("Cancel");
    window.press(Modifiers::COMMAND, Key::T);
    window.expect_part("an hour's work");
}

#[test]
fn a_file_from_the_middle_of_a_run_is_reset_to_rest() {
    let (mut window, _folder) = opened(TOGGLE);
    window.expect("Generation 40");
    window.click("Reset");
    window.expect("Generation 0");
    window.run("60", "60");
    window.expect("out: 0 pulses");
}
