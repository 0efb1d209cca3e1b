//! Setting up Kalah positions, and learning from games.

use eframe::egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use plansza_kalah::Side;

use crate::driver::Window;
use crate::kalah::{kalah_screen, live_pits, play_out, saved, screen_with};

#[test]
fn a_board_is_entered_and_lost_and_its_worst_move_is_tried_again() {
    let (mut window, _folder) = screen_with("start <3,0,0,2,2,2,2,2,2>\nsecond engine");
    window.key(Key::E);
    window.fill("Position", "<4,0,0,3,3,3,2,3,3,3,4>");
    window.click("Set South pit 4, now 2");
    window.harness.get_by_label("Set North pit 4, now 4").click_secondary();
    window.expect("<4,0,0,3,3,3,3,3,3,3,3>");
    window.set_number("Thinking time", 60.0);
    window.click("Start");
    window.expect("South pit 4 holds 3");
    play_out(&mut [&mut window]);
    window.expect_part("North (engine) wins");

    window.click("Retry my mistakes");
    window.expect("At move 1 you chose pit 4.");
    window.click("South pit 4 holds 3");
    window.expect_part("Not pit 4: that gives away");
    window.click("South pit 2 holds 3");
    window.expect("Right: pit 2");
    window.key(Key::Escape);
    window.expect_part("North (engine) wins");
}

#[test]
fn north_can_be_the_first_to_move_and_a_bad_board_is_refused() {
    let (mut window, _folder) = screen_with("start <3,0,0,2,2,2,2,2,2>");
    window.command("set up");
    window.fill("Position", "<2,0,0,0,0,1,1>");
    window.click("Start");
    window.expect_part("Each row needs a seed");
    window.fill("Position", "<2,5,0,1,2,3,1>");
    window.click("North moves");
    window.click("Start");
    window.expect("North to move");
    window.click("North pit 1 holds 3");
    let record = saved(&mut window);
    assert_eq!(record.game().history()[0].side, Side::North);
    assert_eq!(record.game().stores()[0], 5);
}

#[test]
fn a_line_that_is_left_stays_as_a_variation_and_can_be_taken_up_again() {
    let (mut window, _folder) = screen_with("start <3,0,0,2,2,2,2,2,2>\nsouth 2\nsouth 3\nnorth 1");
    window.click("Move 1: South pit 2");
    window.click("Play from here");
    window.click("South pit 1 holds 2");
    window.key(Key::C);
    window.enter("Quieter");
    window.expect("Quieter");
    window.click_part("Variation at move 2");
    window.key(Key::ArrowDown);
    window.expect("After move 3 of a variation");
    window.click("Play from here");
    window.expect("Move 3: North pit 1");

    let text = window.save_as("both.kalah");
    assert!(text.starts_with("kalah-record 2\n") && text.contains("comment Quieter"), "{text}");
    let mut again = Window::open(&window.folder, window.path("both.kalah").to_str());
    again.click_part("Variation at move 2");
    again.expect("Quieter");
}

#[test]
fn a_puzzle_has_one_right_move() {
    let (mut window, _folder) = kalah_screen();
    window.click("New");
    window.set_number("Pits", 4.0);
    window.set_number("Seeds", 3.0);
    window.click("Start");
    window.click("Study");
    window.click("Easy puzzles");
    window.expect_part("Find the best move");
    for pit in live_pits(&window) {
        if !window.shows("Right: ") {
            window.click(&pit);
        }
    }
    window.expect_part("Right: ");
    window.key(Key::N);
    window.expect("POSITION 2");
    window.press(Modifiers::NONE, Key::W);
    window.expect_part("The answer: ");
}

#[test]
fn the_engine_keeps_its_tables_in_the_cache() {
    let (mut window, _folder) = screen_with("start <6,0,0,2,2,2,2,2,2,2,2,2,2,2,2>");
    window.click("Options");
    window.set_number("Thinking time", 60.0);
    window.key(Key::Escape);
    window.click("Hint");
    window.expect_part("wins by 6 with perfect play");
    assert_ne!(std::fs::read_dir(window.path("cache")).unwrap().count(), 0);
}

#[cfg(all(unix, feature = "network"))]
#[test]
fn a_program_takes_a_seat_and_its_forfeit_is_explained() {
    // It sows its first pit once, and then fails.
    let script =
        r#"read start; read change; echo "MOVE;1"; read own; read change; echo gave up >&2"#;
    let (mut window, _folder) = kalah_screen();
    std::fs::write(window.path("mine.sh"), script).unwrap();
    window.click("New");
    window.click("North player");
    window.click("A program");
    let command = format!("manchester:sh {}", window.path("mine.sh").display());
    window.fill("Command of North", &command);
    window.click("Start");
    window.click("South pit 2 holds 7");
    window.expect("Move 2: North pit 1");
    window.click_part("South pit 7 holds");
    window.expect_part("South (human) wins");
    window.expect_part("gave up");
}
