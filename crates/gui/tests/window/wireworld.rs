use eframe::egui::{Event, Key, Modifiers};

use crate::driver::Window;

/// The diode lies from (0, 0) to (13, 0).
fn place_a_diode(window: &mut Window) {
    window.click("Wireworld");
    window.new_board();
    window.click("Diode");
    window.stroke(&[(7, 0)]);
    window.press(Modifiers::NONE, Key::Escape);
    window.expect("Unsaved");
}

#[test]
fn a_diode_and_an_electron_are_placed_run_and_saved_as_a_part() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(folder.path(), None);
    place_a_diode(&mut window);
    window.click("Inject an electron");
    window.stroke(&[(0, 0), (3, 0)]);
    window.expect("Electrons 1");
    window.run("11", "11");
    assert_eq!(
        window.save_as("diode.wire"),
        "plansza circuit 1\nGeneration: 11\nDiode: 0, 0\nElectronTail: 11, 0\nElectronHead: 12, 0\n"
    );
}

#[test]
fn a_part_stays_an_object_that_is_moved_turned_and_deleted() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(folder.path(), None);
    place_a_diode(&mut window);
    window.click("Line");
    window.stroke(&[(-9, -3), (-1, 0)]);
    window.click("Select and move");
    window.stroke(&[(3, 0), (3, 6)]);
    window.click("Flip left to right");
    let wire = "Wire: -9, -3,  -6, 0,  -1, 0\n";
    let expected = format!("plansza circuit 1\nDiode: 0, 6, left, mirrored\n{wire}");
    assert_eq!(window.save_as("moved.wire"), expected);
    window.click("Delete");
    assert_eq!(window.save_as("deleted.wire"), format!("plansza circuit 1\n{wire}"));
}

#[test]
fn a_probe_sees_what_is_fed_to_an_input() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(folder.path(), None);
    place_a_diode(&mut window);
    window.click("Place a probe");
    window.stroke(&[(13, 0)]);
    window.click("out: 0 pulses");
    window.harness.event(Event::Text("end".into()));
    window.press(Modifiers::NONE, Key::Enter);
    window.expect("end: 0 pulses");
    window.click("Place an input");
    window.stroke(&[(0, 0)]);
    window.click("Feed in");
    window.run("26", "26");
    window.expect("in: 5 pulses");
    window.expect("end: 3 pulses");
}

#[test]
fn an_example_is_one_click_away_and_running() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(folder.path(), None);
    window.click("Wireworld");
    window.click("Examples");
    window.click("xor");
    window.expect("out: 1 pulses");
}

#[test]
fn a_late_input_is_reported() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("late.wire");
    let text = "Input: 0, 0, a\nInput: -1, 6, b\nWire: -1, 6, 0, 6\nAND: 0, 0\n";
    std::fs::write(&file, text).unwrap();
    let mut window = Window::open(folder.path(), file.to_str());
    window.click("Checks (2)");
    window.expect_part("input b of the AND on line 4 arrives 1 tick late");
}
