//! Inputs that can be read in several ways are asked about, and odd ones are warned of.

use std::fs;
use std::io::Write;

use eframe::egui::{Event, Key, Modifiers};
use egui_kittest::kittest::Queryable;

use crate::driver::Window;

const O_AND_X: &str = "OOOOO\nOXXXO\nOOOOO\n";
const DIGITS: &str = "6 3\n0 0 0 0 0 0\n2 1 3 3 3 3\n0 0 0 0 0 0\n";

fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = rawzip::ZipArchiveWriter::new(Vec::new());
    for (name, text) in files {
        let (mut entry, config) = archive.new_file(name).start().unwrap();
        let mut writer = config.wrap(&mut entry);
        writer.write_all(text.as_bytes()).unwrap();
        let (_, descriptor) = writer.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap()
}

/// Clicks a state in the legend's row for the commonest symbol, or one further down.
fn assign(window: &mut Window, row: usize, state: &str) {
    window.harness.run_steps(2);
    window.harness.get_all_by_label(state).nth(row).unwrap().click();
    window.harness.run_steps(2);
}

#[test]
fn a_picture_is_previewed_as_its_symbols_are_chosen_and_reloaded_with_them() {
    let (mut window, _folder) = Window::on_file("board.txt", O_AND_X);
    window.expect("Cells: 3 in 3 x 1");
    assign(&mut window, 0, "Alive");
    window.expect("Cells: 12 in 5 x 3");
    window.click("Use this");
    window.expect("Population 12");

    fs::write(window.path("board.txt"), "XXXXX\nXXOOX\nXXXXX\n").unwrap();
    window.expect("Population 2");
    window.press(Modifiers::COMMAND, Key::S);
    window.expect_part("would be rewritten as framed text");
}

#[test]
fn a_grid_of_four_digits_is_offered_as_a_circuit() {
    let (mut window, _folder) = Window::on_file("grid.csv", DIGITS);
    window.expect("Cells: 6 in 6 x 1, electrons: 1");
    assert!(window.shows("It is no pattern of Life"));
    window.click("Life");
    window.expect_part("It cannot be read so");
    window.click("Wireworld");
    window.expect_part("electrons: 1");
    assign(&mut window, 1, "Head");
    window.expect_part("electrons: 4");
    window.click("Use this");
    window.expect("Electrons 4");
}

#[test]
fn a_pasted_picture_is_asked_about_too() {
    let (mut window, _folder) = Window::on_empty_board();
    for answer in ["Cancel", "Use this"] {
        window.harness.event(Event::Paste(O_AND_X.to_owned()));
        window.expect("Cells: 3 in 3 x 1");
        assert!(!window.shows("Click to place"));
        window.click(answer);
    }
    window.expect("Click to place: clipboard");
    window.stroke(&[(0, 0)]);
    window.expect("Population 3");
}

#[test]
fn the_patterns_of_an_archive_are_listed_for_choosing() {
    let files = [
        ("a/block.rle", "x = 2, y = 2\n2o$2o!"),
        ("odd.txt", O_AND_X),
        ("bad.rle", "x = 1, y = 1\no$?!"),
    ];
    let (mut window, _folder) = Window::on_file("all.zip", zip(&files));
    window.expect("“all.zip” holds 3 patterns.");
    window.expect("Cells: 4 in 2 x 2");
    window.click("bad.rle");
    window.expect_part("bad.rle, line 2");
    window.click("odd.txt");
    window.expect("Cells: 3 in 3 x 1");
    window.click("Use this");
    window.expect("Population 3");

    // We write no archives, so a save asks for another name.
    window.press(Modifiers::COMMAND, Key::S);
    window.expect("File name");
    assert_eq!(fs::read(window.path("all.zip")).unwrap(), zip(&files));
}

#[test]
fn an_exported_picture_opens_again() {
    for (kind, name) in
        [("PNG of this generation", "block.png"), ("GIF of the run from here", "block.gif")]
    {
        let (mut window, _folder) = Window::on_file("block.rle", "x = 2, y = 2\n2o$2o!");
        window.expect("Population 4");
        window.click("Export a picture");
        window.click(kind);
        if name.ends_with("gif") {
            window.click("Save the GIF");
        }
        window.choose(name);
        window.expect(&format!("Saved {name}"));
        window.click("Open");
        window.choose(name);
        window.expect(&format!("Tab {name}"));
        window.expect("Population 4");
    }
}

#[test]
fn every_warning_and_error_of_a_file_is_shown() {
    let two = "x = 3, y = 1, rul = B3/S23\n3o!\nx = 2, y = 2\n2o$2o!";
    for (name, text, said) in [
        ("two.rle", two, ["`rul` in the header", "a second pattern"]),
        ("one.txt", "5 3\nWireworld normal\nHEAD 5 3", ["one.txt: line 1", "count from 1"]),
        ("typos.txt", "Diode 0 3\nHaed 1 3\nTial 0 3", ["`Head`?", "`Tail`?"]),
    ] {
        let (mut window, _folder) = Window::on_file(name, text);
        said.iter().for_each(|text| window.expect_part(text));
    }
}
