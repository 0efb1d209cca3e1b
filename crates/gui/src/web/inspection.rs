//! What the site's tests and its benchmark ask of the window, whose canvas tells them nothing.

use std::cell::RefCell;

use eframe::egui::accesskit::Node;
use eframe::egui::{Context, FullOutput};
use plansza_automata::{ReadOptions, RunOptions, Universe, load};
use plansza_host::{Instant, Thread};
use serde::Serialize;
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

use super::WINDOW;

thread_local! {
    static NODES: RefCell<Vec<Node>> = RefCell::default();
}

/// Something on the screen, as a screen reader would have it.
#[derive(Serialize)]
struct Control<'a> {
    role: String,
    label: Option<&'a str>,
    value: Option<&'a str>,
    enabled: bool,
    /// Left, top, right and bottom.
    bounds: Option<[f64; 4]>,
}

pub fn note(output: &mut FullOutput) {
    if let Some(update) = output.platform_output.accesskit_update.take() {
        NODES.set(update.nodes.into_iter().map(|(_, node)| node).collect());
    }
}

/// The controls of the last frame, as JSON. They are noted only from the first call on.
#[wasm_bindgen]
pub fn controls() -> String {
    NODES.with_borrow(|nodes| {
        if nodes.is_empty() {
            WINDOW.with(|window| window.get().map(Context::enable_accesskit));
            super::wake();
        }
        let controls = nodes.iter().map(|node| Control {
            role: format!("{:?}", node.role()),
            label: node.label(),
            value: node.value(),
            enabled: !node.is_disabled(),
            bounds: node.bounds().map(|area| [area.x0, area.y0, area.x1, area.y1]),
        });
        serde_json::to_string(&controls.collect::<Vec<_>>()).expect("it has no map")
    })
}

/// Loads a file and runs it on a thread that takes turns as any other does. Then it calls `done`
/// with the seconds and the population, or with an error.
#[wasm_bindgen(js_name = timeRun)]
pub fn time_run(path: String, generations: f64, done: js_sys::Function) {
    thread_local! {
        static DONE: RefCell<Option<js_sys::Function>> = RefCell::default();
    }
    DONE.set(Some(done));
    let run = move || -> Result<String, Box<dyn std::error::Error>> {
        let pattern = load(&path, &ReadOptions::default())?.pattern;
        let mut universe = Universe::new(pattern, &RunOptions::default())?;
        universe.advance(generations as u64)?;
        Ok(universe.population().to_string())
    };
    let _ = Thread::spawn("timing", move || {
        let started = Instant::now();
        let answer = run().unwrap_or_else(|error| error.to_string());
        let seconds = started.elapsed().as_secs_f64();
        DONE.take().map(|done| done.call2(&JsValue::NULL, &seconds.into(), &answer.into()));
    });
}
