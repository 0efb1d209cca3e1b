use eframe::egui::{Event, Key, Modifiers};

use crate::driver::Window;

fn draw_a_glider(window: &mut Window) {
    window.new_board();
    window.stroke(&[(1, 0), (2, 1)]);
    window.click("Line");
    window.stroke(&[(0, 2), (0, 5), (2, 2)]);
    window.expect("Population 5");
}

#[test]
fn a_pattern_is_drawn_run_saved_and_reopened() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(folder.path(), None);
    draw_a_glider(&mut window);
    window.run("4e6", "4,000,000");
    let saved = window.save_as("glider.rle");
    assert!(saved.starts_with("#CXRLE Pos=1000000,1000000 Gen=4000000\n"), "{saved}");
    assert!(saved.ends_with("bo$2bo$3o!\n"), "{saved}");

    window.new_board();
    window.expect("Population 0");
    window.click("Open");
    window.choose("glider.rle");
    window.expect("Generation 4,000,000");
    window.expect("Population 5");
}

#[test]
fn the_first_click_sets_a_gun_going() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(folder.path(), None);
    window.click("Play");
    window.wait_until("motion", |window| !window.shows("Generation 0"));
    window.click("Pause");
    window.click("Reset");
    window.expect("Generation 0");
    window.expect("Population 36");
}

#[test]
fn a_run_goes_forward_and_back() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(folder.path(), Some("r-pentomino"));
    window.expect("Population 5");
    window.run("2^40", "1.09e12");
    window.fill("Generations", "1103");
    window.click("Go to that generation");
    window.expect("Generation 1,103");
    window.expect("Population 116");
    window.click("Step back");
    window.expect("Generation 1,102");
    window.expect("Population 118");
    window.press(Modifiers::NONE, Key::Period);
    window.expect("Population 116");
    window.click("Undo");
    window.expect("Generation 0");
}

#[test]
fn a_selection_is_turned_moved_copied_and_undone() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(folder.path(), None);
    draw_a_glider(&mut window);
    window.click("Select and move");
    window.stroke(&[(0, 0), (2, 2)]);
    window.click("Rotate");
    window.click("Flip left to right");
    window.stroke(&[(1, 1), (6, 3)]);
    let saved = window.save_as("moved.rle");
    assert!(saved.contains("Pos=5,2") && saved.ends_with("2bo$obo$b2o!\n"), "{saved}");

    window.harness.event(Event::Cut);
    assert!(window.copied().ends_with("2bo$obo$b2o!\n"));
    window.expect("Population 0");
    (0..4).for_each(|_| window.click("Undo"));
    window.click("Redo");
    assert!(window.save_as("turned.rle").ends_with("o$obo$2o!\n"));
}

#[test]
fn text_from_another_program_is_pasted_and_identified() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(folder.path(), None);
    draw_a_glider(&mut window);
    window.harness.event(Event::Paste("x = 3, y = 1, rule = B3/S23\r\n3o!\r\n".into()));
    window.expect("Click to place: clipboard");
    window.stroke(&[(-10, -10)]);
    window.expect("Population 8");
    window.click("Select and move");
    window.stroke(&[(-13, -12), (-7, -8)]);
    window.click("Identify");
    window.expect("blinker");
    window.expect("xp2_7");

    window.harness.event(Event::Paste("x = 3, y = 1\n3o$2?!".into()));
    window.expect_part("Cannot paste: line 2, column 5");
}

#[test]
fn a_torus_is_filled_and_given_another_rule() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(folder.path(), None);
    window.click("New");
    window.click("N × N torus");
    window.click("Create");
    window.expect("Population 0");
    window.click("Rule & fill");
    window.click("Fill at random");
    window.click("Rule HighLife");
    window.fill("Rule", "B9/S23");
    window.press(Modifiers::NONE, Key::Enter);
    window.expect_part("`9` is not a possible set of neighbours");
    let saved = window.save_as("soup.rle");
    assert!(saved.contains("x = 128, y = 128, rule = B36/S23:T128,128"), "{saved}");
}

#[test]
fn marks_are_drawn_in_a_chosen_state_and_saved() {
    let (mut window, _folder) = Window::on_empty_board();
    window.click("Rule & fill");
    window.click("Rule LifeHistory");
    window.expect("Drawing: Alive");
    window.stroke(&[(0, 0), (2, 0)]);
    window.click("Draw in Marked, dead");
    window.press(Modifiers::NONE, Key::W);
    window.press(Modifiers::NONE, Key::W);
    window.expect("Drawing: Wall");
    window.stroke(&[(1, 1)]);
    window.expect("Population 3");
    assert!(window.save_as("walled.rle").ends_with("rule = LifeHistory\n3A$.F!\n"));
    window.run("2", "2");
    window.expect("Population 0");
}

#[test]
fn a_hexagonal_rule_is_drawn_on_hexagons() {
    let (mut window, _folder) = Window::on_empty_board();
    window.click("Rule & fill");
    window.fill("Rule", "B2/S34H");
    window.press(Modifiers::NONE, Key::Enter);
    window.stroke(&[(0, 0)]);
    window.expect("Population 1");

    // Straight down the screen, seven squares are eight rows, and each is half a cell further on.
    window.stroke(&[(0, 7)]);
    window.expect("Population 2");
    assert!(window.save_as("two.rle").ends_with("o8$4bo!\n"));
}
