//! Several documents at once.

use std::fs;

use eframe::egui::{Key, Modifiers};
use tempfile::TempDir;

use crate::driver::Window;

/// An unsaved line of seven cells, and then the clipboard's pattern of three in sight.
fn two_documents() -> (Window, TempDir) {
    let (mut window, folder) = Window::on_empty_board();
    window.stroke(&[(0, 0), (6, 0)]);
    window.expect("Population 7");
    window.command("open the clipboard");
    window.paste("x = 3, y = 1, rule = B36/S23:T8,8\n3o!");
    window.expect("Population 3");
    (window, folder)
}

#[test]
fn the_clipboard_opens_with_its_rule_beside_unsaved_work() {
    let (mut window, _folder) = two_documents();
    assert!(window.save_as("copied.rle").contains("rule = B36/S23:T8,8"));
    window.click("Tab untitled");
    window.expect("Population 7");
    window.click("Undo");
    window.expect("Population 0");
    window.press(Modifiers::COMMAND, Key::PageDown);
    window.expect("Population 3");
}

#[test]
fn unsaved_work_is_asked_about_before_its_tab_closes() {
    let (mut window, _folder) = two_documents();
    window.click("Close untitled");
    window.click("Cancel");
    window.expect("Population 7");
    window.press(Modifiers::COMMAND, Key::W);
    window.click("Save first");
    window.choose("line");
    window.expect_gone("Tab ");
    window.expect("Population 3");
    assert!(fs::read_to_string(window.path("line.rle")).unwrap().ends_with("7o!\n"));
    window.click("Recent files");
    window.click("Open line.rle");
    window.expect("Population 7");
}

#[test]
fn the_last_tab_closes_too_and_leaves_an_empty_board() {
    let (mut window, _folder) = Window::on_file("line.rle", "x = 7, y = 1\n7o!");
    window.expect("Population 7");
    window.press(Modifiers::COMMAND, Key::W);
    window.expect("Population 0");
    assert!(!window.shows("line.rle"));
}

#[test]
fn the_work_of_every_tab_outlives_a_crash() {
    let (mut window, folder) = two_documents();
    window.click("Rule & fill");
    window.click("Rule Seeds");
    let copies = ["life.mc", "life-2.mc"].map(|name| window.path("state/unsaved/1").join(name));
    window.wait_until("both copies", |_| copies.iter().all(|copy| copy.exists()));
    drop(window);

    let mut window = Window::open(folder.path(), None);
    window.expect("Population 7");
    window.press(Modifiers::COMMAND, Key::PageDown);
    window.expect("Population 3");
}
