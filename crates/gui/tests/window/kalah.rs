use std::time::Duration;

use eframe::egui::{Key, Modifiers, ViewportId};
use egui_kittest::kittest::{NodeT, Queryable};
use plansza_kalah::{Ending, Record};
use tempfile::TempDir;

use crate::driver::Window;

/// The Kalah screen as a newcomer finds it. The folder lasts as long as the window.
pub fn kalah_screen() -> (Window, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(folder.path(), None);
    window.click("Kalah");
    (window, folder)
}

/// The screen with an unfinished record open, of which `lines` are the middle.
pub fn screen_with(lines: &str) -> (Window, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("given.kalah");
    std::fs::write(&file, format!("kalah-record 1\n{lines}\nend unfinished\n")).unwrap();
    let mut window = Window::open(folder.path(), file.to_str());
    window.expect("given.kalah");
    (window, folder)
}

/// The names of the pits that can be clicked.
pub fn live_pits(window: &Window) -> Vec<String> {
    let pits =
        window.harness.query_all_by_label_contains(" holds ").map(|pit| pit.accesskit_node());
    let live = pits.filter(|pit| !pit.is_disabled());
    live.filter_map(|pit| pit.label()).filter(|name| name.contains(" pit ")).collect()
}

/// Clicks a pit if one can be clicked, and otherwise draws a frame.
fn sow_any(window: &mut Window) {
    window.harness.step();
    if let Some(pit) = live_pits(window).last() {
        window.harness.get_by_label(pit).click();
    }
}

pub fn has_ended(window: &Window) -> bool {
    window.shows("Play again")
}

/// Plays for the humans of every window until each shows the end.
pub fn play_out(windows: &mut [&mut Window]) {
    let started = std::time::Instant::now();
    while !windows.iter().all(|window| has_ended(window)) {
        assert!(started.elapsed().as_secs() < 120, "the game hangs: {:#?}", windows[0].labels());
        windows.iter_mut().for_each(|window| sow_any(window));
    }
}

pub fn saved(window: &mut Window) -> Record {
    window.save_as("game.kalah").parse().unwrap()
}

/// How long the window would sleep if nothing happened.
fn repaint_delay(window: &Window) -> Duration {
    window.harness.output().viewport_output[&ViewportId::ROOT].repaint_delay
}

#[test]
fn a_whole_game_is_played_against_the_engine_and_reviewed() {
    let (mut window, _folder) = kalah_screen();
    window.click("New");
    window.click("North player");
    window.click("Engine");
    window.set_number("Pits", 4.0);
    window.set_number("Seeds", 3.0);
    window.set_number("Thinking time", 60.0);
    window.click("Start");
    window.expect("South pit 4 holds 3");
    play_out(&mut [&mut window]);

    // South could win by 6, but not by always sowing the last pit.
    window.expect_part("North (engine) wins");
    window.expect_part("Decided at move 1: South chose pit 4, and pit 2 was better.");
    window.expect("North gave away 0");
    let record = saved(&mut window);
    let [south, north] = record.game().stores();
    assert_eq!((record.ending(), south + north), (Ending::Finished, 24));
    window.expect(&format!("North store holds {north}"));
    window.expect(&format!("South gave away {}", (6 + north - south) / 2));
    window.click("Review graph");
    window.expect_part("After move ");
}

#[test]
fn a_newcomer_sees_what_a_pit_would_do_and_plays_at_once() {
    let (mut window, _folder) = kalah_screen();
    window.harness.get_by_label("South pit 3 holds 4").hover();
    window.expect("If played: South sows 4 seeds from pit 3 and earns an extra turn.");
    window.click("South pit 3 holds 4");
    window.expect("South store holds 1");
    window.expect("Your move");
    window.press(Modifiers::NONE, Key::Num3);
    assert!(!window.shows("Move 2"), "an empty pit cannot be sown");
    window.press(Modifiers::NONE, Key::ArrowLeft);
    window.expect_part("from pit 6");
    window.press(Modifiers::NONE, Key::Enter);
    window.expect("Move 2: South pit 6");
    window.expect_part("Move 3: North");
}

#[test]
fn a_hint_is_followed_taken_back_and_played_again() {
    let (mut window, _folder) = screen_with("start <4,0,0,3,3,3,3,3,3,3,3>\nsecond easy");
    window.click("Options");
    window.set_number("Thinking time", 60.0);
    window.press(Modifiers::NONE, Key::Escape);
    window.click("Hint");
    window.expect("Hint: pit 2; South wins by 6 with perfect play.");
    window.press(Modifiers::NONE, Key::Num2);
    window.press(Modifiers::NONE, Key::Num4);
    window.expect_part("Move 3: North");
    assert!(!window.shows("Hint: "));
    window.click("Undo");
    window.expect("South pit 4 holds 4");
    assert!(!window.shows("Move 2"));
    window.click("Redo");
    window.expect_part("Move 3: North");
}

#[test]
fn the_move_list_looks_back_and_play_goes_on_from_there() {
    let (mut window, _folder) = screen_with("start <3,0,0,2,2,2,2,2,2>\nsouth 2\nsouth 3\nnorth 1");
    window.click("Move 1: South pit 2");
    window.expect("After move 1 of 3");
    window.expect("South pit 3 holds 3");
    assert!(live_pits(&window).is_empty());
    window.click("Play from here");
    window.click("South pit 1 holds 2");
    let record = saved(&mut window);
    let moves = record.game().history().iter().map(|played| played.choice.to_string());
    assert_eq!(moves.collect::<Vec<_>>(), ["2", "1"]);
}

#[test]
fn a_swapped_game_is_saved_and_opened_again() {
    let (mut window, folder) = kalah_screen();
    window.click("New");
    window.click("North player");
    window.click("Human");
    window.click("A swap may answer the first turn");
    window.click("Also facing none");
    window.click("Start");
    window.click("South pit 1 holds 4");
    window.click("Swap sides");
    window.click("North pit 6 holds 4");
    let text = window.save_as("game.kalah");
    assert!(text.contains("capture empty\npie yes\n") && text.contains("north swap"), "{text}");

    let mut again = Window::open(folder.path(), window.path("game.kalah").to_str());
    for label in ["Move 2: North swap", "North store holds 1", "South to move"] {
        again.expect(label);
    }
    again.click("Resign");
    again.expect("North (human) wins: South (human) resigned.");
}

#[test]
fn the_analysis_values_each_move_and_unfolds_into_a_tree() {
    let (mut window, _folder) = screen_with("start <3,0,0,2,2,2,2,2,2>");
    window.click("Analysis");
    for label in ["Value +4", "Branch 2: +4", "Branch 3: 0", "Branch 1: -8"] {
        window.expect(label);
    }
    window.click("Branch 1: -8");
    window.expect("Branch 1 3: +2");
    window.click("Branch 1 2: -8");
    window.expect("Branch 1 2 1: -8");
    window.click("Branch 1: -8");
    assert!(!window.shows("Branch 1 2"));
    window.click("South pit 1 holds 2");
    window.expect("Value +8");
}

#[test]
fn two_computers_play_on_until_they_are_paused() {
    let (mut window, _folder) =
        screen_with("start <3,0,0,3,3,3,3,3,3>\nfirst easy\nsecond hard\nsouth 1");
    window.expect("Paused");
    window.click("Play on");
    window.expect_part("Move 2");
    window.click("Pause");
    window.expect("Paused");
    window.press(Modifiers::NONE, Key::Space);
    window.wait_until("the end", has_ended);
}

#[test]
fn the_window_wakes_only_for_a_clock_that_runs_in_sight() {
    let (mut window, _folder) = kalah_screen();
    window.wait_until("a sleep without end", |window| repaint_delay(window) == Duration::MAX);
    window.click("South pit 3 holds 4");
    saved(&mut window);
    window.wait_until("a sleep until the clock's next second", |window| {
        let is_quiet = !window.shows("Saved") && !window.shows("South: 0:00");
        is_quiet
            && (Duration::from_millis(500)..Duration::from_secs(2)).contains(&repaint_delay(window))
    });
    window.click("Life");
    window.click("New");
    window.click("Create");
    window.wait_until("a sleep without end", |window| repaint_delay(window) == Duration::MAX);
}

#[cfg(feature = "network")]
mod network {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;

    use plansza_kalah::Side;

    use super::*;

    /// Hosts three pits of three seeds on any free port, and gives the address.
    fn host(window: &mut Window, choices: &[&str]) -> String {
        window.click("Host");
        window.fill("Address", "127.0.0.1:0");
        window.set_number("Pits", 3.0);
        window.set_number("Seeds", 3.0);
        window.set_number("Time a move", 600.0);
        choices.iter().for_each(|choice| window.click(choice));
        window.click("Start");
        window.expect_part("Waiting for players on ");
        let address =
            |label: &String| Some(label.strip_prefix("Waiting for players on ")?.to_owned());
        window.labels().iter().find_map(address).unwrap()
    }

    fn join(window: &mut Window, address: &str, name: &str, player: &str) {
        window.click("Join");
        window.fill("Address", address);
        window.fill("Your name", name);
        window.click("Your player");
        window.click(player);
        window.click("Start");
    }

    #[test]
    fn one_window_hosts_a_game_and_another_joins_it() {
        let [(mut home, _home), (mut away, _away)] = [kalah_screen(), kalah_screen()];
        let address = host(&mut home, &[]);
        join(&mut away, &address, "Ada", "Human");
        home.expect("Your move");
        home.expect("North: 10:00 left on the referee's clock");
        away.expect("Ada (this window)");
        assert!(live_pits(&away).is_empty());
        assert!(home.harness.get_by_label("Hint").accesskit_node().is_disabled());
        home.click("South pit 3 holds 3");
        away.expect("South: 10:00 left on the referee's clock");

        play_out(&mut [&mut home, &mut away]);
        let [ours, theirs] = [&mut home, &mut away].map(saved);
        assert_eq!((ours.game(), ours.ending()), (theirs.game(), Ending::Finished));
    }

    #[test]
    fn a_referee_watches_two_guests_and_one_who_leaves_loses() {
        let [(mut home, _home), (mut first, _first), (mut second, _second)] =
            [kalah_screen(), kalah_screen(), kalah_screen()];
        let address = host(&mut home, &["Only referee"]);
        join(&mut first, &address, "Robot", "Engine");
        first.expect("Connected; waiting for a game");
        join(&mut second, &address, "Ada", "Human");
        second.expect("Your move");
        second.click("Leave");
        for window in [&mut home, &mut first] {
            window.expect("South (Robot) wins: North (Ada) disconnected.");
        }
        assert_eq!(saved(&mut first).winner(), Some(Side::South));
    }

    #[test]
    fn a_guest_or_a_host_resigns() {
        for loser in [0, 1] {
            let [(home, _home), (away, _away)] = [kalah_screen(), kalah_screen()];
            let mut windows = [home, away];
            let address = host(&mut windows[0], &[]);
            join(&mut windows[1], &address, "Ada", "Human");
            windows[0].expect("Your move");
            windows[loser].click("Resign");
            for window in &mut windows {
                window.expect_part(" resigned.");
                assert_eq!(saved(window).winner(), Some(Side::BOTH[1 - loser]));
            }
        }
    }

    #[test]
    fn a_server_that_shows_only_positions_is_followed_move_by_move() {
        let (mut window, _folder) = kalah_screen();
        let server = TcpListener::bind("127.0.0.1:0").unwrap();
        join(&mut window, &server.local_addr().unwrap().to_string(), "Ada", "Human");
        let mut client = server.accept().unwrap().0;
        client.write_all(b"kgp 1 0 0\r\n2 state <3,0,0,2,2,2,2,2,2>\r\n").unwrap();
        window.click("South pit 1 holds 2");
        let mut lines = BufReader::new(client.try_clone().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().ends_with("@2 move 1")));
        client.write_all(b"4@2 stop\r\n6 state <3,0,1,1,3,3,2,2,0>\r\n").unwrap();
        window.expect("Move 2: North pit 3");
        client.write_all(b"error \"closing time\"\r\ngoodbye\r\n").unwrap();
        drop((lines, client));
        window.expect("Network game: the server sent us away: closing time");
    }

    #[test]
    fn network_errors_appear_in_the_window() {
        let (mut window, _folder) = kalah_screen();
        let taken = TcpListener::bind("127.0.0.1:0").unwrap();
        join(&mut window, "ftp://", "Ada", "Human");
        window.expect_part("Server: expected HOST");
        window.click("Host a game");
        window.fill("Address", &taken.local_addr().unwrap().to_string());
        window.click("Start");
        window.expect_part("Network game: cannot listen on 127.0.0.1:");
    }
}
