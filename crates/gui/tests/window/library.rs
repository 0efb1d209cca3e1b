//! The library of patterns, and the census.

use std::fs;

use eframe::egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;

use crate::driver::Window;

fn stamp(window: &mut Window, name: &str) {
    window.expect(name);
    window.harness.run_steps(2);
    window.harness.get_by_label(name).hover();
    window.click("Stamp it on this board");
    window.expect(&format!("Click to place: {name}"));
}

#[test]
fn a_built_in_pattern_is_found_and_stamped_or_looked_at_beside_the_work() {
    let (mut window, _folder) = Window::on_empty_board();
    assert!(window.shows("blinker") && !window.shows("puffer-train"), "the simplest come first");
    window.fill("Search the library", "ten cell");
    stamp(&mut window, "ten-cell-growth");
    window.stroke(&[(-12, 0)]);
    window.stroke(&[(12, 0)]);
    window.expect("Population 20");

    window.click("ten-cell-growth");
    window.click("Pause");
    window.click("Tab untitled");
    window.expect("Population 20");
}

#[test]
fn a_folder_of_thousands_is_searched_and_each_look_replaces_only_the_last() {
    let (mut window, folder) = Window::on_empty_board();
    fs::create_dir_all(window.path("mine/deeper")).unwrap();
    for length in 1..=2000 {
        let file = window.path(&format!("mine/deeper/line-{length}.rle"));
        fs::write(file, format!("x = {length}, y = 1\n{length}o!")).unwrap();
    }
    window.stroke(&[(0, 0)]);
    window.command("add a folder");
    window.choose("mine");
    for length in [777, 888] {
        window.fill("Search the library", &format!("deeper {length}"));
        window.click(&format!("line-{length}"));
        window.expect(&format!("Population {length}"));
    }
    assert!(window.shows("Tab untitled") && !window.shows("Tab line-777"));
    window.harness.get_by_label("line-1888").hover();
    window.expect("1,888 cells, B3/S23");

    let mut again = Window::open(folder.path(), None);
    again.fill("Search the library", "1234");
    again.expect("line-1234");
}

#[test]
fn a_selection_is_kept_as_a_stamp_for_another_day() {
    let (mut window, folder) = Window::on_empty_board();
    window.stroke(&[(4, 4), (9, 4)]);
    window.press(Modifiers::COMMAND, Key::A);
    for kept in ["my-row", "my-row 2"] {
        window.click("More for the selection");
        window.click("Keep the selection as a stamp");
        window.enter("my/row");
        window.expect(&format!("Kept the stamp {kept}"));
    }

    let mut again = Window::open(folder.path(), None);
    again.new_board();
    again.fill("Search the library", "row 2");
    stamp(&mut again, "my-row 2");
    again.stroke(&[(0, 0)]);
    again.expect("Population 6");
}

#[test]
fn a_click_on_an_object_of_the_census_opens_a_soup_that_leaves_it() {
    let (mut window, _folder) = Window::on_empty_board();
    window.click("Census");
    window.fill("Number of soups", "40");
    window.click("Search soups");
    window.expect_part("objects in 40 soups of B3/S23");
    window.click_part("pond: ");
    window.expect_part(" of plansza");
    window.click("Identify");
    window.expect_part("Settles in");
    window.expect("pond");
}
