//! The window without a pointer, and as a screen reader finds it.

use eframe::egui::{Key, Modifiers, Role};
use egui_kittest::kittest::NodeT;

use crate::driver::Window;

/// The roles of the controls that have no name, or only an icon's character for one.
fn unnamed(window: &Window) -> Vec<(Role, Option<String>)> {
    let nodes = window.harness.root().children_recursive().map(|node| node.accesskit_node());
    let controls = nodes.filter(|node| {
        use Role::*;
        let roles = [Button, CheckBox, ComboBox, MultilineTextInput, Slider, SpinButton, TextInput];
        roles.contains(&node.role())
    });
    let is_icon = |letter| ('\u{e000}'..='\u{f8ff}').contains(&letter);
    let is_spoken = |name: &String| !name.is_empty() && !name.contains(is_icon);
    let named = controls.map(|node| (node.role(), node.label()));
    named.filter(|(_, name)| !name.as_ref().is_some_and(is_spoken)).collect()
}

#[test]
fn every_control_has_a_name_that_can_be_spoken() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(folder.path(), None);
    let of_life = ["search the library", "change the rule", "census", "select all", "gif", "open"];
    let of_circuits = ["wireworld", "show the text", "show the checks", "run the tests", "build"];
    let of_kalah = ["kalah", "analysis", "set up", "host", "join", "options", "appearance"];
    let mut faults = Vec::new();
    for command in
        [&of_life[..], &["new", "folders of"], &of_circuits, &["new"], &of_kalah].concat()
    {
        window.command(command);
        window.harness.run_steps(3);
        faults.extend(unnamed(&window).into_iter().map(|control| (command, control)));
        window.key(Key::Escape);
    }
    assert_eq!(faults, []);
}

#[test]
fn cells_are_drawn_selected_and_read_out_with_the_keys_alone() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(folder.path(), None);
    window.press(Modifiers::COMMAND, Key::N);
    window.harness.run_steps(2);
    window.key(Key::Enter);
    window.expect("Population 0");
    window.key(Key::K);
    window.expect("Dead at 0, 0");
    window.press(Modifiers::SHIFT, Key::Enter);
    window.key(Key::ArrowRight);
    window.key(Key::ArrowRight);
    window.key(Key::Enter);
    window.expect("Alive at 2, 0");
    window.expect("Population 3");

    window.key(Key::S);
    window.press(Modifiers::SHIFT, Key::Enter);
    window.key(Key::ArrowLeft);
    window.key(Key::Enter);
    window.expect("2 × 1 at 1, 0");
    window.key(Key::Delete);
    window.expect("Population 1");
}

#[test]
fn tab_reaches_a_part_and_the_keys_put_it_down() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(folder.path(), None);
    window.press(Modifiers::COMMAND, Key::Num2);
    window.new_board();
    let focused = |window: &Window| {
        let mut nodes =
            window.harness.root().children_recursive().map(|node| node.accesskit_node());
        nodes.find(|node| node.is_focused())?.label()
    };
    let reaches_it = (0..80).any(|_| {
        window.key(Key::Tab);
        focused(&window).as_deref() == Some("Diode")
    });
    assert!(reaches_it);
    window.key(Key::Enter);
    window.key(Key::K);
    window.key(Key::Enter);
    window.expect("Unsaved");
    assert!(window.save_as("one.wire").contains("Diode: "));
}

#[test]
fn the_list_of_commands_gives_their_keys_and_runs_only_what_can_be_done() {
    let (mut window, _folder) = Window::on_empty_board();
    window.click("Find a command");
    window.enter("clear outside");
    window.expect("Command Clear outside the selection O");
    window.key(Key::Escape);
    window.command("step");
    window.expect("Generation 1");
}

#[test]
fn the_help_has_the_keys_of_each_game() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(folder.path(), None);
    for (game, keys) in [
        ("Life", ["Rewind it a generation", "Next tab", "Shift+Enter"]),
        ("Wireworld", ["Make a part of the selection", "Run the tests", "Backspace"]),
        ("Kalah", ["Show the answer", "Set up a position", "Left, Right, Enter"]),
    ] {
        window.click(game);
        window.key(Key::F1);
        keys.iter().for_each(|key| window.expect(key));
        window.click("Close");
    }
}
