use eframe::egui::{
    Event, PointerButton, Pos2, Rect, Role, TouchDeviceId, TouchId, TouchPhase, vec2,
};
use egui_kittest::kittest::{NodeT, Queryable};

use crate::driver::Window;

const PHONE: [f32; 2] = [390.0, 844.0];

fn on_a_phone(window: &mut Window) {
    window.harness.set_size(PHONE.into());
    window.harness.run_steps(3);
}

#[track_caller]
fn assert_buttons_fit(window: &Window) {
    let screen = Rect::from_min_size(Pos2::ZERO, PHONE.into());
    for button in window.harness.query_all_by_role(Role::Button) {
        let name = button.accesskit_node().label();
        let area = button.rect();
        assert!(screen.contains_rect(area), "{name:?} is at {area}");
        assert!(area.size().min_elem() >= 30.0, "{name:?} is only {}", area.size());
    }
}

#[test]
fn every_button_of_each_game_is_on_a_phones_screen_and_large_enough() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(folder.path(), None);
    on_a_phone(&mut window);
    for game in ["Life", "Wireworld", "Kalah"] {
        window.click(game);
        assert_buttons_fit(&window);
    }
}

#[test]
fn the_panel_is_folded_until_it_is_asked_for() {
    let (mut window, _folder) = Window::on_empty_board();
    on_a_phone(&mut window);
    let whole = window.harness.get_by_label("Board").rect();
    assert!(!window.shows("Rule & fill"));
    window.click("Show or fold the panel");
    window.expect("Rule & fill");
    let board = window.harness.get_by_label("Board").rect();
    assert!(board.width() == whole.width() && board.height() < 0.6 * whole.height());
}

fn touch(window: &Window, finger: u64, phase: TouchPhase, pos: Pos2) {
    let id = TouchId(finger);
    window.harness.event(Event::Touch { device_id: TouchDeviceId(0), id, phase, pos, force: None });
}

#[test]
fn a_pinch_zooms_and_draws_nothing() {
    let (mut window, _folder) = Window::on_empty_board();
    let first = window.cell((0, 0));
    let button = |pressed| Event::PointerButton {
        pos: first,
        button: PointerButton::Primary,
        pressed,
        modifiers: Default::default(),
    };
    window.harness.hover_at(first);
    window.harness.event(button(true));
    touch(&window, 1, TouchPhase::Start, first);
    window.harness.step();
    for (phase, apart) in
        [(TouchPhase::Start, 50.0), (TouchPhase::Move, 50.0), (TouchPhase::Move, 100.0)]
    {
        touch(&window, 2, phase, first + vec2(apart, 0.0));
        window.harness.run_steps(2);
    }
    touch(&window, 2, TouchPhase::End, first + vec2(100.0, 0.0));
    window.harness.event(button(false));
    touch(&window, 1, TouchPhase::End, first);
    window.expect_part("24:1");
    window.run("0", "0");
    window.expect("Population 0");
}
