use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::{DroppedFile, Key, Modifiers, ViewportCommand, ViewportEvent, ViewportId};

use crate::driver::Window;

fn scribble(folder: &Path) -> Window {
    let mut window = Window::open(folder, None);
    window.new_board();
    window.stroke(&[(0, 0), (6, 0)]);
    window.expect("Population 7");
    window
}

fn request_close(window: &mut Window) {
    let viewports = &mut window.harness.input_mut().viewports;
    viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
}

fn is_closing(window: &Window) -> bool {
    window.harness.output().viewport_output[&ViewportId::ROOT]
        .commands
        .contains(&ViewportCommand::Close)
}

#[test]
fn closing_waits_for_unsaved_work() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = scribble(folder.path());
    window.click("Kalah");
    request_close(&mut window);
    window.expect_part("“untitled” has changes");
    assert!(!is_closing(&window));
    window.click("Save first");
    window.fill("File name", window.path("kept.rle").to_str().unwrap());
    window.harness.key_down(Key::Enter);
    window.wait_until("the window closing", is_closing);
    assert!(window.path("kept.rle").exists());
}

#[test]
fn unsaved_work_outlives_a_crash() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = scribble(folder.path());
    let copy = window.path("state/unsaved/1/life.mc");
    window.wait_until("a copy", |_| copy.exists());
    assert!(!Window::open(folder.path(), None).shows("recovered"), "it is still in use");
    drop(window);

    let mut window = Window::open(folder.path(), None);
    window.expect_part("recovered");
    window.expect("Population 7");
    window.save_as("found.rle");
    window.wait_until("the copy going", |_| !copy.exists());
}

#[test]
fn a_file_is_replaced_only_when_that_is_confirmed() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = scribble(folder.path());
    fs::write(window.path("old.rle"), "precious").unwrap();
    window.click("Save");
    window.choose("old.rle");
    window.expect("old.rle exists. Replace it?");
    assert_eq!(fs::read_to_string(window.path("old.rle")).unwrap(), "precious");
    window.click("Replace");
    window.expect("Saved old.rle");
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        fs::read(&self.0).map_err(|error| error.to_string())
    }
}

#[test]
fn a_dropped_file_opens_in_its_game_or_shows_its_fault() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(folder.path(), None);
    for (name, text, expected) in [
        ("zażółć 1.txt", "Diode: 0, 3\r\nHead: 1, 3\r\n", "Electrons 1"),
        ("bad.wire", "Diode: 0, 3\nDoide: 0, 9\n", "Cannot open bad.wire: line 2, column 1"),
        ("bad.rle", "#N x\nx = 1, y = 1\no$?!", "Cannot open bad.rle: line 3, column 3"),
    ] {
        fs::write(window.path(name), text).unwrap();
        let file = Arc::new(Dropped(window.path(name)));
        window.harness.input_mut().dropped_files.push(file);
        window.expect_part(expected);
    }
    window.expect("2 | Doide: 0, 9");
}

#[test]
fn pictures_are_exported() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(folder.path(), Some("blinker"));
    window.expect("Population 3");
    for (kind, name, signature) in [
        ("PNG of this generation", "blinker.png", &b"\x89PNG"[..]),
        ("GIF of the run from here", "blinker.gif", b"GIF89a"),
    ] {
        window.click("Export a picture");
        window.click(kind);
        if name.ends_with("gif") {
            window.expect_part("A loop of 2 frames");
            window.click("Save the GIF");
        }
        window.choose("blinker");
        window.expect(&format!("Saved {name}"));
        assert!(fs::read(window.path(name)).unwrap().starts_with(signature));
    }
}

#[test]
fn a_paused_window_asks_for_no_more_frames() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(folder.path(), None);
    for game in ["Wireworld", "Life"] {
        window.click(game);
        window.click("Play");
        window.click("Pause");
        window.expect("Play");
        window.harness.remove_cursor();
        window.wait_until("rest", |window| !window.harness.ctx.has_requested_repaint());
    }
    window.press(Modifiers::NONE, Key::F1);
    window.expect("Zoom at the pointer");
}

#[test]
fn settings_of_the_first_version_are_read_and_newer_ones_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let settings = folder.path().join("state/settings.json");
    fs::create_dir(folder.path().join("state")).unwrap();
    fs::write(&settings, include_str!("../fixtures/settings-1.json")).unwrap();
    let mut window = Window::open(folder.path(), None);
    window.save_as("gun.rle");
    assert!(fs::read_to_string(&settings).unwrap().contains(r#""theme": "light""#));
    window.click("Recent files");
    window.expect("Open żółw.rle");

    fs::write(&settings, r#"{"version": 2, "theme": 7}"#).unwrap();
    let mut window = Window::open(folder.path(), None);
    window.expect_part("version 2");
    window.click("Appearance");
    window.click("Light");
    assert_eq!(fs::read_to_string(&settings).unwrap(), r#"{"version": 2, "theme": 7}"#);
}

#[test]
fn an_export_can_be_stopped_and_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let soup = folder.path().join("soup.rle");
    // Seeds never settles, so at the highest speed its animation would take days.
    fs::write(&soup, "x = 2, y = 3, rule = B2/S:T2048,2048\n2o$bo$o!").unwrap();
    let mut window = Window::open(folder.path(), soup.to_str());
    window.expect("Population 4");
    (0..20).for_each(|_| window.press(Modifiers::NONE, Key::CloseBracket));
    window.click("Export a picture");
    window.click("GIF of the run from here");
    window.click("Save the GIF");
    window.choose("soup");
    window.click("Stop");
    window.expect("soup.gif was not saved");
    assert!(!window.path("soup.gif").exists());
}

#[test]
fn a_gif_takes_the_options_that_were_previewed() {
    let (mut window, _folder) = Window::on_file("glider.rle", "x = 3, y = 3\nbo$2bo$3o!");
    window.expect("Population 5");
    window.command("gif");
    window.click("A run");
    window.click("Follow");
    window.set_number("Frames", 7.0);
    window.set_number("Cell size", 10.0);
    window.set_number("Frame delay", 250.0);
    window.expect_part("A run of 7 frames");
    let caption = window.labels().into_iter().find(|label| label.contains("7 frames")).unwrap();
    window.click("Save the GIF");
    window.choose("glider.gif");
    window.expect("Saved glider.gif");

    let file = fs::File::open(window.path("glider.gif")).unwrap();
    let mut gif = gif::DecodeOptions::new().read_info(file).unwrap();
    assert!(caption.contains(&format!("{} × {}", gif.width(), gif.height())), "{caption}");
    assert_eq!(gif.width() % 10, 0);
    let delays = std::iter::from_fn(|| Some(gif.read_next_frame().unwrap()?.delay));
    assert_eq!(delays.collect::<Vec<_>>(), [25; 7]);
}

#[test]
fn the_window_comes_back_to_the_last_game_with_its_settings() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(folder.path(), None);
    window.click("Kalah");
    window.click("New");
    window.set_number("Pits", 3.0);
    window.set_number("Seeds", 2.0);
    window.click("Start");
    window.click("Analysis");
    window.expect("Value +4");
    drop(window);

    let mut window = Window::open(folder.path(), None);
    window.expect("South pit 3 holds 2");
    window.expect("Value +4");
}
