//! A user at the window.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use eframe::egui::{Event, Key, Modifiers, OutputCommand, PointerButton, Pos2, Role, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use plansza_gui::{App, Options};
use tempfile::TempDir;

/// Only a test that has hung takes this long.
const HUNG: Duration = Duration::from_secs(60);
/// The points along a cell of a new board.
const CELL: f32 = 12.0;

pub struct Window {
    pub harness: Harness<'static>,
    /// Scratch space, which also holds the window's own state.
    pub folder: PathBuf,
    /// Where the last new board has its cell (0, 0).
    origin: Pos2,
    /// A message for each request for a frame, from any thread.
    wakes: Receiver<()>,
}

impl Window {
    /// Opens a window that uses its own file chooser.
    pub fn open(folder: &Path, file: Option<&str>) -> Self {
        let state = folder.join("state");
        if std::fs::create_dir(&state).is_ok() {
            let settings = r#"{"version": 1, "own-chooser": true}"#;
            std::fs::write(state.join("settings.json"), settings).unwrap();
        }
        let options = Options {
            file: file.map(PathBuf::from),
            state: Some(state),
            cache: Some(folder.join("cache")),
            ..Options::default()
        };
        let builder = Harness::builder().with_size([1280.0, 720.0]).with_step_dt(1.0 / 30.0);
        // Fonts have to be installed before the first frame.
        let (sender, made) = mpsc::channel();
        let mut app = None;
        let harness = builder
            .with_context_setup(move |context| drop(sender.send(App::new(context, options))))
            .build_ui(move |ui| app.get_or_insert_with(|| made.recv().unwrap()).show(ui));
        let (waker, wakes) = mpsc::channel();
        harness.ctx.set_request_repaint_callback(move |_| waker.send(()).unwrap_or(()));
        let mut window = Self { harness, folder: folder.to_owned(), origin: Pos2::ZERO, wakes };
        window.harness.run_steps(2);
        window
    }

    /// Opens a window on a file of this name and content. The folder has to last as long.
    pub fn on_file(name: &str, bytes: impl AsRef<[u8]>) -> (Self, TempDir) {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join(name);
        std::fs::write(&file, bytes).unwrap();
        (Self::open(folder.path(), file.to_str()), folder)
    }

    pub fn on_empty_board() -> (Self, TempDir) {
        let folder = tempfile::tempdir().unwrap();
        let mut window = Self::open(folder.path(), None);
        window.new_board();
        (window, folder)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// The name and the text of everything in the window.
    pub fn labels(&self) -> Vec<String> {
        let nodes = self.harness.root().children_recursive().map(|node| node.accesskit_node());
        nodes.flat_map(|node| [node.label(), node.value()]).flatten().collect()
    }

    pub fn shows(&self, text: &str) -> bool {
        self.labels().iter().any(|label| label.contains(text))
    }

    /// Draws frames until `done`. Like a real window it draws one only when that has been asked
    /// for, but a frame that is wanted after some time is drawn at once, on the harness's clock.
    #[track_caller]
    pub fn wait_until(&mut self, what: &str, mut done: impl FnMut(&Self) -> bool) {
        let started = Instant::now();
        self.harness.step();
        while !done(self) {
            self.wakes.try_iter().for_each(drop);
            let is_woken =
                self.harness.ctx.has_requested_repaint() || self.wakes.recv_timeout(HUNG).is_ok();
            assert!(
                is_woken && started.elapsed() < HUNG,
                "never saw {what} in {:#?}",
                self.labels()
            );
            self.harness.step();
        }
    }

    /// Waits for something that is named exactly so.
    #[track_caller]
    pub fn expect(&mut self, label: &str) {
        self.wait_until(label, |window| window.labels().iter().any(|shown| shown == label));
    }

    /// Waits for something whose name contains `text`.
    #[track_caller]
    pub fn expect_part(&mut self, text: &str) {
        self.wait_until(text, |window| window.shows(text));
    }

    /// Clicks the topmost button of that name, once there is one that is enabled.
    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.wait_until(label, |window| window.button(label).is_some());
        // Dialogs and menus take a frame to find their size.
        self.harness.run_steps(2);
        self.button(label).unwrap().click();
        self.harness.run_steps(2);
    }

    /// Clicks a button that is there, and draws no frame, so that what follows is not missed.
    pub fn press_button(&self, label: &str) {
        self.button(label).unwrap().click();
    }

    fn button<'a>(&'a self, label: &'a str) -> Option<egui_kittest::Node<'a>> {
        let is_button = |node: &egui_kittest::Node<'_>| {
            let node = node.accesskit_node();
            !node.is_disabled() && node.role() != Role::Label
        };
        self.harness.query_all_by_label(label).rfind(is_button)
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.harness.run_steps(2);
    }

    pub fn key(&mut self, key: Key) {
        self.press(Modifiers::NONE, key);
    }

    /// Types into whatever has the keyboard, and presses Enter.
    pub fn enter(&mut self, text: &str) {
        self.harness.run_steps(2);
        self.harness.event(Event::Text(text.to_owned()));
        self.harness.run_steps(2);
        self.key(Key::Enter);
    }

    /// Runs a command from the list of them all.
    pub fn command(&mut self, words: &str) {
        self.press(Modifiers::COMMAND, Key::K);
        self.enter(words);
    }

    pub fn paste(&mut self, text: &str) {
        self.harness.event(Event::Paste(text.to_owned()));
    }

    /// Waits for the next text that goes to the clipboard.
    #[track_caller]
    pub fn copied(&mut self) -> String {
        let mut copied = None;
        self.wait_until("copied text", |window| {
            for command in &window.harness.output().platform_output.commands {
                if let OutputCommand::CopyText(text) = command {
                    copied = Some(text.clone());
                }
            }
            copied.is_some()
        });
        copied.unwrap()
    }

    /// Waits until nothing has `text` in its name.
    #[track_caller]
    pub fn expect_gone(&mut self, text: &str) {
        self.wait_until(&format!("the end of {text}"), |window| !window.shows(text));
    }

    /// Clicks the first thing whose name contains `text`, once there is one.
    #[track_caller]
    pub fn click_part(&mut self, text: &str) {
        self.expect_part(text);
        let label = self.labels().into_iter().find(|label| label.contains(text)).unwrap();
        self.click(&label);
    }

    /// Types over what is in a field.
    #[track_caller]
    pub fn fill(&mut self, field: &str, text: &str) {
        self.wait_until(field, |window| window.button(field).is_some());
        self.harness.run_steps(2);
        self.button(field).unwrap().focus();
        self.harness.run_steps(2);
        self.press(Modifiers::COMMAND, Key::A);
        self.harness.event(Event::Text(text.to_owned()));
        self.harness.run_steps(2);
    }

    /// Sets a slider, or a number that can be dragged.
    #[track_caller]
    pub fn set_number(&mut self, name: &str, value: f64) {
        self.expect(name);
        self.harness.run_steps(2);
        let is_a_number = |node: &egui_kittest::Node<'_>| {
            matches!(node.accesskit_node().role(), Role::Slider | Role::SpinButton)
        };
        self.harness.get_all_by_label(name).find(is_a_number).unwrap().set_value_accesskit(value);
        self.harness.run_steps(2);
    }

    /// Answers the file chooser with a file of the scratch folder.
    #[track_caller]
    pub fn choose(&mut self, name: &str) {
        self.fill("File name", self.path(name).to_str().unwrap());
        self.press(Modifiers::NONE, Key::Enter);
    }

    /// Saves under a new name, and gives the text of the file.
    #[track_caller]
    pub fn save_as(&mut self, name: &str) -> String {
        self.click("Save as");
        self.choose(name);
        self.expect_part(&format!("Saved {name}"));
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Starts an empty board of the game that is showing.
    pub fn new_board(&mut self) {
        self.click("New");
        self.click("Create");
        self.expect("untitled");
        self.harness.run_steps(2);
        self.origin = self.harness.get_by_label("Board").rect().center();
    }

    /// The middle of a cell, on a new board that has not been panned or zoomed.
    pub fn cell(&self, (x, y): (i32, i32)) -> Pos2 {
        self.origin + vec2(x as f32 + 0.5, y as f32 + 0.5) * CELL
    }

    /// Presses on the first cell and lets go on the last.
    pub fn stroke(&mut self, cells: &[(i32, i32)]) {
        let points: Vec<Pos2> = cells.iter().map(|&cell| self.cell(cell)).collect();
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        self.harness.hover_at(points[0]);
        self.harness.event(button(points[0], true));
        points.iter().for_each(|&point| self.harness.hover_at(point));
        self.harness.event(button(points[points.len() - 1], false));
        self.harness.run_steps(2);
    }

    /// Runs so many generations, and waits to be at generation `to`.
    #[track_caller]
    pub fn run(&mut self, generations: &str, to: &str) {
        self.fill("Generations", generations);
        self.click("Run so many generations");
        self.expect(&format!("Generation {to}"));
    }
}
