//! Nothing is lost unasked: not by a change from outside, a save or a paste.

use std::fs;

use eframe::egui::{Key, Modifiers};
use plansza_kalah::{Game, Note, Record};
use tempfile::TempDir;

use crate::driver::Window;

const BLINKER: &str = "x = 3, y = 1\n3o!\n";
const BLOCK: &str = "x = 2, y = 2\n2o$2o!\n";
const FOUR_STATES: &str = "x = 4, y = 3, rule = 345/2/4\n.2A$ABCA$.2B!";

/// A window that has opened a file of this name and text.
fn window_on(name: &str, text: &str) -> (Window, TempDir) {
    let (mut window, folder) = Window::on_file(name, text);
    window.expect(name);
    (window, folder)
}

/// Replaces a file as editors do.
fn replace(window: &Window, name: &str, text: &str) {
    fs::write(window.path("next"), text).unwrap();
    fs::rename(window.path("next"), window.path(name)).unwrap();
}

fn text(window: &Window, name: &str) -> String {
    fs::read_to_string(window.path(name)).unwrap()
}

fn save(window: &mut Window) {
    window.press(Modifiers::COMMAND, Key::S);
}

fn change_the_rule(window: &mut Window) {
    window.click("Rule & fill");
    window.click("Rule HighLife");
    window.expect("Unsaved");
}

fn place(window: &mut Window, cell: (i32, i32)) {
    window.expect("Click to place: clipboard");
    window.stroke(&[cell]);
}

#[test]
fn a_clean_document_of_any_game_follows_its_file() {
    let record =
        |moves| format!("kalah-record 1\nstart <3,0,0,3,3,3,3,3,3>\n{moves}end unfinished");
    for (name, before, after, shown) in [
        ("a.rle", BLINKER, BLOCK, "Population 4"),
        ("a.wire", "Diode 0 3", "Diode 0 3\nHead 1 3", "Electrons 1"),
        ("a.kalah", &record(""), &record("south 1\n"), "South pit 2 holds 4"),
    ] {
        let (mut window, _folder) = window_on(name, before);
        replace(&window, name, after);
        window.expect(shown);
        assert!(!window.shows("Unsaved"), "{name}");
    }
}

#[test]
fn a_file_that_breaks_or_goes_leaves_its_document_unsaved() {
    let (mut window, _folder) = window_on("a.wire", "Diode 0 3\nHead 1 3");
    fs::write(window.path("a.wire"), "Diod 0 3\nHaed 1 3\nTial 0 3").unwrap();
    window.expect("3 | Tial 0 3");
    assert!(
        ["1 | Diod", "2 | Haed", "Electrons 1", "Unsaved"].iter().all(|text| window.shows(text))
    );

    replace(&window, "a.wire", "Diode 0 3\nHead 1 3\nHead 11 3");
    window.expect("Electrons 2");
    assert!(!window.shows("cannot be reloaded") && !window.shows("Unsaved"));

    fs::remove_file(window.path("a.wire")).unwrap();
    window.expect_part("deleted or moved");
    window.expect("Unsaved");
    save(&mut window);
    window.expect("Saved a.wire");
    assert!(text(&window, "a.wire").contains("Diode 0 3"));
}

#[test]
fn a_change_from_outside_is_replaced_only_when_that_is_confirmed() {
    let (mut window, _folder) = window_on("a.rle", BLINKER);
    change_the_rule(&mut window);
    replace(&window, "a.rle", BLOCK);
    window.click("Keep mine");
    save(&mut window);
    window.expect_part("Its changes would be lost");
    assert_eq!(text(&window, "a.rle"), BLOCK);
    window.click("Save anyway");
    window.expect("Saved a.rle");
    assert!(text(&window, "a.rle").ends_with("B36/S23\n3o!\n"));

    window.click("Undo");
    window.expect("Unsaved");
    replace(&window, "a.rle", BLOCK);
    window.click("Discard mine");
    window.expect("Population 4");
}

#[test]
fn a_file_that_holds_more_than_would_be_written_is_asked_about() {
    let remarked = "kalah-record 1\n# The final\nstart <3,0,0,3,3,3,3,3,3>\nend unfinished";
    for (name, held, reason) in [
        ("two.rle", &*format!("{BLINKER}{BLOCK}"), "a second pattern"),
        ("post.rle", &format!("Look!\n[code]{BLINKER}[/code]"), "It is a post"),
        ("picture.cells", "0,1,0\n0,1,0\n0,1,0\n", "rewritten as plaintext"),
        ("old.lif", "#Life 1.05\n#P 0 0\n***\n", "another format"),
        ("cells.wire", "x = 3, y = 1, rule = WireWorld\nBAC!", "rewritten as a circuit file"),
        ("final.kalah", remarked, "not “The final”"),
        ("agreed.kalah", &remarked.replace("\n# The final", " # Agreed"), "not “Agreed”"),
    ] {
        let (mut window, _folder) = window_on(name, held);
        save(&mut window);
        window.expect("Save with a loss?");
        assert!(window.shows(reason), "{:#?}", window.labels());
        window.click("Cancel");
        assert_eq!(text(&window, name), held);
    }
}

#[test]
fn the_start_of_a_run_is_not_saved_over_unasked() {
    let (mut window, _folder) = window_on("a.rle", BLINKER);
    window.run("1", "1");
    save(&mut window);
    window.expect_part("It holds generation 0");
    window.click("Cancel");
    assert_eq!(text(&window, "a.rle"), BLINKER);

    // Once it has come round, nothing is lost.
    window.run("1", "2");
    save(&mut window);
    window.expect("Saved a.rle");
}

#[test]
fn a_format_that_loses_something_is_asked_about_first() {
    let (mut window, _folder) = window_on("a.cells", "OOO\n");
    change_the_rule(&mut window);
    save(&mut window);
    window.expect_part("does not keep the rule");
    assert_eq!(text(&window, "a.cells"), "OOO\n");
    window.click("Save anyway");
    window.expect_part("Saved a.cells, but");
    assert!(window.shows("Unsaved"));

    window.click("Wireworld");
    window.click("Save as");
    window.choose("adder.rle");
    window.expect_part("not parts and names");
    assert!(!window.path("adder.rle").exists());
}

#[test]
fn a_finished_game_survives_playing_from_an_earlier_move() {
    let mut record = Record::new(Game::default(), ["Ada", "Bo"]);
    while let Some(choice) = ["1", "2", "3", "4", "5", "6"]
        .into_iter()
        .map(|pit| pit.parse().unwrap())
        .find(|&choice| record.clone().play(choice, Note::default()).is_ok())
    {
        record.play(choice, Note::default()).unwrap();
    }
    let (mut window, _folder) = window_on("game.kalah", &record.to_string());
    (0..3).for_each(|_| window.click("Previous move"));
    window.click("Play from here");
    save(&mut window);
    window.expect("Saved game.kalah");
    let kept: Record = text(&window, "game.kalah").parse().unwrap();
    assert_eq!(kept.variations(kept.game().history().len())[0].line().count(), 3);

    // Moves that are undone are kept nowhere.
    let (mut window, _folder) = window_on("game.kalah", &record.to_string());
    (0..3).for_each(|_| window.click("Undo"));
    save(&mut window);
    window.expect_part("The last 3 would be lost");
    window.click("Save as…");
    window.choose("variation");
    window.expect("Saved variation.kalah");
    assert_eq!(text(&window, "game.kalah"), record.to_string());
}

#[test]
fn a_pasted_rule_is_taken_by_an_empty_board_and_otherwise_asked_about() {
    let (mut window, _folder) = Window::on_empty_board();
    window.paste(FOUR_STATES);
    place(&mut window, (0, 0));
    window.expect("Population 8");
    assert!(window.save_as("taken.rle").contains("rule = 345/2/4"));

    for (answer, population) in [("Switch to its rule", 11), ("Keep this rule", 7)] {
        let (mut window, _folder) = Window::on_empty_board();
        window.stroke(&[(0, 0), (2, 0)]);
        window.expect("Population 3");
        window.paste(FOUR_STATES);
        window.expect_part("no state for 4 of its 8 cells");
        window.click(answer);
        place(&mut window, (0, 8));
        window.expect(&format!("Population {population}"));
    }
}

#[test]
fn a_paste_from_another_game_or_with_other_parts_is_asked_about() {
    let (mut window, _folder) = Window::on_empty_board();
    window.paste("Part Pair\nDiode 0 0\nEnd\nPair 0 3 down\nHead 0 4");
    window.expect_part("It belongs to Wireworld");
    window.click("Open it instead");
    window.expect("Electrons 1");

    window.paste("Part Pair\nDiode 0 0\nEnd\nPair 0 3 left");
    window.expect("Click to place: clipboard");
    window.paste("Part Pair\nOR 0 0\nEnd\nPair 0 3");
    window.expect_part("defines in another shape");
}

#[test]
fn a_paste_that_falls_off_the_board_is_asked_about() {
    let (mut window, _folder) = Window::on_empty_board();
    window.paste("x = 5, y = 1, rule = B3/S23:T8,8\n5o!");
    window.wait_until("the torus", |window| window.shows("Unsaved"));
    place(&mut window, (3, 0));
    window.expect("2 of its 5 cells would fall off the board.");
    window.click("Cancel");
    place(&mut window, (3, 0));
    window.click("Place the rest");
    window.expect("Population 3");
}
