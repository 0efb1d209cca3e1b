//! Building Life patterns from pieces.

use eframe::egui::{Key, Modifiers};

use crate::driver::Window;

const GLIDER: &str = "x = 3, y = 3\nbo$2bo$3o!";

/// Pastes `text` with its middle on a cell.
fn put(window: &mut Window, text: &str, middle: (i32, i32)) {
    window.paste(text);
    window.expect("Click to place: clipboard");
    window.stroke(&[middle]);
}

fn select(window: &mut Window, from: (i32, i32), to: (i32, i32)) {
    window.key(Key::S);
    window.stroke(&[from, to]);
    window.expect("Let go");
}

#[test]
fn two_gliders_make_a_block_only_in_the_right_phase() {
    for (steps, outcome) in [(0, "Population 0"), (2, "block")] {
        let (mut window, _folder) = Window::on_empty_board();
        put(&mut window, GLIDER, (1, 1));
        window.paste(GLIDER);
        window.click("Flip left to right");
        (0..steps).for_each(|_| window.key(Key::A));
        window.stroke(&[(9, -1)]);
        window.expect("Population 10");
        window.run("100", "100");
        window.key(Key::I);
        window.expect(outcome);
    }
}

#[test]
fn a_selection_is_advanced_and_rewound_while_the_rest_stands_still() {
    let (mut window, _folder) = Window::on_empty_board();
    put(&mut window, GLIDER, (1, 1));
    put(&mut window, "x = 3, y = 1\n3o!", (11, 0));
    select(&mut window, (-2, -2), (4, 4));
    window.expect("7 × 7 at −2, −2");
    (0..5).for_each(|_| window.click("Rewind it a generation"));
    window.click("Advance it a generation");
    window.press(Modifiers::SHIFT, Key::S);
    window.expect("3 × 3 at −1, −1");
    window.key(Key::ArrowDown);
    window.expect("moved by 0, 1");
    let saved = window.save_as("phased.rle");
    assert!(saved.starts_with("#CXRLE Pos=-1,0 Gen=0\n"), "{saved}");
    assert!(saved.ends_with("bo9b3o$2bo$3o!\n"), "{saved}");

    window.key(Key::O);
    window.expect("Population 5");
    put(&mut window, "x = 3, y = 3\nb2o$2o$bo!", (12, 8));
    select(&mut window, (9, 5), (15, 11));
    window.key(Key::B);
    window.expect_part("can be rewound");
}

#[test]
fn a_paste_is_or_copy_or_xor() {
    for (presses, mode, row) in [(0, "or", "4o!"), (1, "copy", "2obo!"), (2, "xor", "ob2o!")] {
        let (mut window, _folder) = Window::on_empty_board();
        window.stroke(&[(0, 0), (2, 0)]);
        window.paste("x = 3, y = 1\nobo!");
        window.expect("Click to place: clipboard");
        (0..presses).for_each(|_| window.key(Key::M));
        window.expect(&format!("Pasting as {mode}"));
        window.stroke(&[(2, 0)]);
        assert_eq!(window.save_as("met.rle").lines().last(), Some(row), "{mode}");
    }
}

#[test]
fn history_is_switched_on_marked_cleared_and_switched_off() {
    let (mut window, _folder) = Window::on_empty_board();
    window.stroke(&[(0, 0), (2, 0)]);
    window.press(Modifiers::SHIFT, Key::H);
    window.expect("Drawing: Alive");
    window.press(Modifiers::SHIFT, Key::M);
    window.run("2", "2");
    assert!(window.save_as("marked.rle").ends_with("LifeHistory\n.B$3C$.B!\n"));
    window.command("envelope");
    assert!(window.save_as("cleared.rle").ends_with("LifeHistory\n3C!\n"));
    window.press(Modifiers::SHIFT, Key::H);
    assert!(window.save_as("plain.rle").ends_with("B3/S23\n3o!\n"));
}

#[test]
fn the_identity_follows_the_selection_and_its_edits() {
    let (mut window, _folder) = Window::on_empty_board();
    put(&mut window, GLIDER, (1, 1));
    put(&mut window, "x = 3, y = 1\n3o!", (11, -6));
    window.key(Key::I);
    select(&mut window, (-1, -1), (3, 3));
    window.expect("xq4_153");
    window.stroke(&[(8, -8), (14, -4)]);
    window.expect("blinker");
    assert!(!window.shows("xq4_153"));
    window.key(Key::Delete);
    window.expect("xq4_153");
    assert!(!window.shows("blinker"));
}

#[test]
fn identifying_can_be_stopped() {
    let (mut window, _folder) = Window::on_file("seeds.rle", "x = 2, y = 3, rule = B2/S\n2o$bo$o!");
    window.expect("Population 4");
    window.key(Key::I);
    window.click("Stop");
    window.expect("Identify it again");
}

#[test]
fn a_click_during_a_run_leaves_reset_and_step_back() {
    let (mut window, _folder) = Window::on_empty_board();
    put(&mut window, GLIDER, (1, 1));
    window.click("Play");
    window.expect_gone("Generation 0");
    window.stroke(&[(-20, 10)]);
    window.click("Pause");
    window.click("Step back");
    window.click("Reset");
    window.expect("Generation 0");
    window.expect("Population 5");
}

#[test]
fn the_plot_claims_a_peak_only_if_it_has_every_generation() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(folder.path(), Some("r-pentomino"));
    window.expect("Population 5");
    (0..3).for_each(|_| window.click("Step"));
    window.expect("peak 9");
    window.fill("Generations", "1103");
    window.click("Go to that generation");
    window.expect("Generation 1,103");
    window.expect_part("samples, the highest");
    assert!(!window.shows("peak"));
}
