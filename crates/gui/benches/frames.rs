//! How long the window takes to prepare a frame, and a run to pause.
//!
//! `cargo bench --bench frames -- FILE...` measures a random 4096 x 4096 torus and each file,
//! whose path must be absolute.
//! A frame is everything before OpenGL: layout, drawing and colouring the cells, and tessellation.

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use eframe::egui::{Context, FullOutput, RawInput, Rect, ViewportCommand, pos2, vec2};
use plansza_automata::{BigInt, Bounds, Budget, Pattern, Point, Rule, RunOptions};
use plansza_gui::{App, Options};
use plansza_live::{Camera, Command, Drawing, Runner, Session, Speed};

const FRAME_TARGET: Duration = Duration::from_millis(8);
const PAUSE_TARGET: Duration = Duration::from_millis(100);
const SCREEN: [f32; 2] = [1920.0, 1080.0];
/// Frames at each zoom, each panned a little so that all its cells are drawn anew.
const FRAMES: usize = 9;
const PAUSES: u64 = 6;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let torus = folder.path().join("torus-4096.mc");
    let board = Drawing::blank("B3/S23:T4096,4096".parse()?);
    board.filled(&Bounds::new(-2048, -2048, 4096u32, 4096u32), 0.5, 1)?.save(
        &torus,
        1,
        &Budget::default(),
    )?;
    let files = std::env::args_os().skip(1).filter(|word| word != "--bench").map(PathBuf::from);
    for file in [torus].into_iter().chain(files) {
        let drawing = Drawing::load(&file, &Rule::life().into(), &Budget::default())?.drawing;
        println!("{}", file.file_name().unwrap_or_default().display());
        let (frame, zoom) = slowest_frame(&file, &drawing);
        report("frame", frame, FRAME_TARGET, &format!("at the slowest zoom, {zoom}"));
        let (pause, speed) = slowest_pause(&drawing);
        report("pause", pause, PAUSE_TARGET, &format!("the slowest, at {speed}"));
    }
    Ok(())
}

fn report(what: &str, time: Duration, target: Duration, remark: &str) {
    let verdict = if time < target { "under" } else { "MISSES" };
    println!("  {what} {:6.1} ms  {verdict} {target:?}  ({remark})", time.as_secs_f64() * 1e3);
}

/// A cell in the thick of the pattern, found by always entering the fullest quarter.
fn busiest_cell(pattern: &Pattern) -> Bounds {
    let mut area = pattern.extent();
    while area.width > 1u32.into() || area.height > 1u32.into() {
        let width = (&area.width + 1u32) / 2u32;
        let height = (&area.height + 1u32) / 2u32;
        let quarter = |index: u8| {
            let x = BigInt::from(&width * (index % 2));
            let y = BigInt::from(&height * (index / 2));
            Bounds::new(&area.x + x, &area.y + y, width.clone(), height.clone())
        };
        let fullest =
            (0..4).map(quarter).max_by_key(|part| pattern.cells().within(part).population());
        area = fullest.expect("there are four");
    }
    area
}

/// The highest of the medians at each zoom, from 64 pixels a cell to where the pattern is a dot,
/// over the middle of the pattern and over its busiest part.
fn slowest_frame(file: &Path, drawing: &Drawing) -> (Duration, String) {
    let context = Context::default();
    let mut app = App::new(&context, Options { file: Some(file.to_owned()), ..Options::default() });
    let screen = Rect::from_min_size(pos2(0.0, 0.0), vec2(SCREEN[0], SCREEN[1]));
    let frame = |app: &mut App| {
        let input = RawInput {
            screen_rect: Some(screen),
            max_texture_side: Some(8192),
            ..Default::default()
        };
        let mut output = context.run_ui(input, |ui| app.show(ui));
        std::hint::black_box(context.tessellate(std::mem::take(&mut output.shapes), 1.0));
        output
    };
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let is_title = |command: &ViewportCommand| matches!(command, ViewportCommand::Title(title) if title.starts_with(&*name));
    let has_opened = |mut output: FullOutput| {
        output.textures_delta.clear();
        output.viewport_output.values().flat_map(|window| &window.commands).any(is_title)
    };
    while !has_opened(frame(&mut app)) {}

    let extent = drawing.pattern.extent();
    let mut slowest = (Duration::ZERO, String::new());
    let furthest = Camera::fitting(&extent, Point::new(1.0, 1.0)).zoom() as i32;
    for area in [busiest_cell(&drawing.pattern), extent] {
        let mut camera = Camera::fitting(&area, Point::new(1.0, 1.0));
        for quarters in 4 * furthest..=4 * 6 {
            camera.zoom_at(Point::default(), f64::from(quarters) / 4.0);
            let mut times: [_; FRAMES] = std::array::from_fn(|index| {
                let mut panned = camera.clone();
                panned.pan(Point::new(70.0 * (index % 2) as f64, index as f64));
                app.look_through(panned);
                let started = Instant::now();
                let mut output = frame(&mut app);
                assert!(index == 0 || !output.textures_delta.is_empty(), "the cells were drawn");
                output.textures_delta.clear();
                started.elapsed()
            });
            times.sort();
            slowest = slowest.max((times[FRAMES / 2], camera.ratio()));
        }
    }
    slowest
}

/// The longest from asking for a pause until the frame that it stopped at is published.
fn slowest_pause(drawing: &Drawing) -> (Duration, String) {
    let mut slowest = (Duration::ZERO, String::new());
    for speed in [0, 6, 12, 18, 24, 25].map(Speed::new) {
        let (sender, wakes) = mpsc::channel();
        let session = Session::new(drawing.clone(), RunOptions::default());
        let runner = Runner::new(session, speed, move || sender.send(()).unwrap_or(()));
        for round in 0..PAUSES {
            runner.send(Command::Play);
            let running = if speed == Speed::EXPONENTIAL { 2000 } else { 500 };
            std::thread::sleep(Duration::from_millis(running + 37 * round));
            let started = Instant::now();
            let asked = runner.send(Command::Pause);
            while runner.status().done < asked {
                wakes.recv().expect("the run is alive");
            }
            slowest = slowest.max((started.elapsed(), speed.to_string()));
        }
        let status = runner.status();
        assert!(!status.is_running());
        assert!(*status.frame.generation() > drawing.pattern.generation, "nothing ran at {speed}");
    }
    slowest
}
