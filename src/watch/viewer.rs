//! What the keys do, and what the screen says.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::anyhow;
use plansza_automata::Point;
use plansza_host::{Budget, printable};
use plansza_live::{Camera, Command, Frame, Runner, Session, Speed, Status, short};
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::layout::{Constraint, Layout};
use ratatui::style::Stylize;
use ratatui::text::Line;

use super::picture::{self, Picture};
use super::signals;
use crate::terminal::{cannot_write, warn};

const KEYS: &str = "space pause  . , step  [ ] speed  arrows pan  + - zoom  f fit  s save  q quit";
const MORE_KEYS: &str = "  t follow  r reset";
/// A longer generation is shortened, in a message or a name.
const DIGITS: usize = 12;
/// Cells are at most 2 to this power pixels wide.
const CLOSEST_ZOOM: f64 = 2.0;

/// What the last line of the screen is for.
enum Footer {
    Keys,
    Message(String),
    Naming(String),
    Replacing(String),
    Quit,
}

pub struct Viewer {
    runner: Runner,
    /// For saving.
    budget: Budget,
    speed: Speed,
    /// There is none until the next frame fits one to the pattern.
    camera: Option<Camera>,
    follows: bool,
    /// Of the picture, in pixels.
    size: Point<f64>,
    output: Option<PathBuf>,
    footer: Footer,
    /// Whether the last frame drawn may not be the last one.
    busy: bool,
}

impl Viewer {
    pub fn new(session: Session, speed: Speed, output: Option<PathBuf>, playing: bool) -> Self {
        let budget = session.budget().clone();
        let runner = Runner::new(session, speed, || ());
        if playing {
            runner.send(Command::Play);
        }
        Self {
            runner,
            budget,
            speed,
            camera: None,
            follows: false,
            size: Point::default(),
            output,
            footer: Footer::Keys,
            busy: true,
        }
    }

    pub fn has_quit(&self) -> bool {
        matches!(self.footer, Footer::Quit)
    }

    pub fn is_busy(&self) -> bool {
        self.busy
    }

    pub fn press(&mut self, key: KeyEvent) {
        let with_control = key.modifiers.contains(KeyModifiers::CONTROL);
        self.footer = match (std::mem::replace(&mut self.footer, Footer::Keys), key.code) {
            (Footer::Quit, _) => Footer::Quit,
            (_, KeyCode::Char('c')) if with_control => Footer::Quit,
            (Footer::Naming(_), KeyCode::Char('u')) if with_control => {
                Footer::Naming(String::new())
            }
            (Footer::Naming(name), KeyCode::Char(letter)) => {
                Footer::Naming(format!("{name}{letter}"))
            }
            (Footer::Naming(mut name), KeyCode::Backspace) => {
                name.pop();
                Footer::Naming(name)
            }
            (Footer::Naming(name), KeyCode::Enter) if Path::new(&name).exists() => {
                Footer::Replacing(name)
            }
            (Footer::Naming(name), KeyCode::Enter)
            | (Footer::Replacing(name), KeyCode::Char('y')) => self.save(&name),
            (Footer::Naming(_), KeyCode::Esc) => Footer::Keys,
            (Footer::Naming(name) | Footer::Replacing(name), _) => Footer::Naming(name),
            (_, KeyCode::Char('q') | KeyCode::Esc) => Footer::Quit,
            (_, KeyCode::Char('s')) => self.offer_name(),
            (_, code) => {
                self.control(code);
                Footer::Keys
            }
        };
    }

    /// Acts on a key that concerns the run or the view.
    fn control(&mut self, code: KeyCode) {
        let command = match code {
            KeyCode::Char(' ') if self.runner.settled_status().is_running() => Command::Pause,
            KeyCode::Char(' ') => Command::Play,
            KeyCode::Char('.' | 'n') => Command::Advance(1u32.into()),
            KeyCode::Char(',' | 'b') => Command::Back,
            KeyCode::Char('r') => Command::Reset,
            KeyCode::Char(bracket @ ('[' | ']')) => {
                self.speed = if bracket == ']' { self.speed.faster() } else { self.speed.slower() };
                Command::Speed(self.speed)
            }
            KeyCode::Char('t') => return self.follows ^= true,
            KeyCode::Char('f') => return self.camera = None,
            _ => return self.move_camera(code),
        };
        self.runner.send(command);
    }

    fn move_camera(&mut self, code: KeyCode) {
        let Some(camera) = &mut self.camera else { return };
        // An eighth of the picture, in whole characters.
        let step = self.size.map(|side| (side / 16.0).ceil() * 2.0);
        match code {
            KeyCode::Left | KeyCode::Char('h') => camera.pan(Point::new(step.x, 0.0)),
            KeyCode::Right | KeyCode::Char('l') => camera.pan(Point::new(-step.x, 0.0)),
            KeyCode::Up | KeyCode::Char('k') => camera.pan(Point::new(0.0, step.y)),
            KeyCode::Down | KeyCode::Char('j') => camera.pan(Point::new(0.0, -step.y)),
            KeyCode::Char('+' | '=') => {
                camera.zoom_at(Point::default(), (camera.zoom() + 1.0).min(CLOSEST_ZOOM))
            }
            KeyCode::Char('-') => camera.zoom_at(Point::default(), camera.zoom() - 1.0),
            _ => return,
        }
        self.follows = false;
    }

    /// Pauses, so that what is saved is what is shown.
    fn offer_name(&self) -> Footer {
        self.runner.send(Command::Pause);
        let frame = self.runner.settled_status().frame;
        let extension = if frame.schematic.is_some() { "wire" } else { "rle" };
        let name = format!("{}.{extension}", stem_for(&frame));
        Footer::Naming(self.output.as_ref().map_or(name, |path| path.display().to_string()))
    }

    fn save(&self, name: &str) -> Footer {
        let drawing = self.runner.settled_status().frame.drawing();
        Footer::Message(match drawing.save(Path::new(name), self.speed.stride(), &self.budget) {
            Ok(None) => format!("saved {name}"),
            Ok(Some(loss)) => format!("saved {name}, but {loss}"),
            Err(failure) => format!("cannot save {name}: {failure}"),
        })
    }

    /// Saves what is shown, after an end that nobody chose. Nobody can be asked either, so a file
    /// that is there already stays, and the generation goes in front of the name.
    pub fn rescue(&self) -> anyhow::Result<()> {
        let Some(output) = &self.output else { return Ok(()) };
        let frame = self.runner.status().frame;
        let mut path = output.clone();
        while path.is_file() {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            path.set_file_name(format!("{}-{name}", stem_for(&frame)));
        }
        let budget = self.budget.clone().with_stop_flag(Arc::default());
        let saved = frame.drawing().save(&path, self.speed.stride(), &budget);
        let loss = saved.map_err(|failure| cannot_write(&path, anyhow!("{failure}")))?;
        let but = loss.map(|loss| format!(", but {loss}")).unwrap_or_default();
        let generation = short(frame.generation(), DIGITS);
        warn(format_args!("interrupted at generation {generation}; saved {}{but}", path.display()));
        Ok(())
    }

    pub fn draw(&mut self, screen: &mut ratatui::Frame<'_>) {
        let status = self.runner.status();
        let waves = signals::rows_for(&status.frame.signals, screen.area().height);
        let rows = [
            Constraint::Fill(1),
            Constraint::Length(waves),
            Constraint::Length(1),
            Constraint::Length(1),
        ];
        let [board, waves, figures, footer] = Layout::vertical(rows).areas(screen.area());
        self.busy = status.is_running() || !self.runner.is_current(&status);
        if let Some(failure) = self.runner.failures().last() {
            self.footer = Footer::Message(failure.to_string());
        }
        self.size = picture::size(board);
        let in_sight = |camera: &Camera| {
            let view = camera.project(self.size).viewport.area();
            status.frame.extent.as_ref().is_none_or(|extent| view.contains(extent))
        };
        let kept = self.camera.take().filter(|camera| !self.follows || in_sight(camera));
        let camera = kept.unwrap_or_else(|| self.fitted(&status));
        let exposure = status.frame.exposure.as_ref().filter(|_| status.is_running());
        let snapshot = exposure.unwrap_or(&status.frame.snapshot);
        let coloured = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        screen.render_widget(Picture { snapshot, camera: &camera, coloured }, board);
        signals::draw_names(&status.frame.signals, &camera, board, screen.buffer_mut());
        signals::draw_waveforms(&status.frame.signals, waves, screen.buffer_mut());
        screen.render_widget(Line::from(self.figures(&status, &camera)).reversed(), figures);
        screen.render_widget(self.footer(footer.width.into()), footer);
        self.camera = Some(camera);
    }

    /// At a whole zoom, and with cells starting where characters do. A gap of one cell would
    /// otherwise be split between two characters, and hardly show.
    fn fitted(&self, status: &Status) -> Camera {
        let extent = status.frame.extent.as_ref();
        let mut camera =
            extent.map_or_else(Camera::default, |area| Camera::fitting(area, self.size));
        camera.zoom_at(Point::default(), camera.zoom().floor().min(1.0));
        if let Some(area) = extent.filter(|_| camera.zoom() > 0.0) {
            let top =
                camera.place(&Point::new(area.x.clone(), area.y.clone())).y + self.size.y / 2.0;
            camera.pan(Point::new(0.0, -top.rem_euclid(2.0)));
        }
        camera
    }

    fn figures(&self, status: &Status, camera: &Camera) -> String {
        let frame = &status.frame;
        let counted = frame.pattern().rule().tally_name();
        format!(
            " {}  generation {}  {counted} {}  speed {}  {}{}",
            if status.is_running() { "running" } else { "paused " },
            short(frame.generation(), 12),
            short(&frame.population, 12),
            self.speed,
            camera.ratio(),
            if self.follows { "  following" } else { "" },
        )
    }

    fn footer(&self, width: usize) -> Line<'static> {
        match &self.footer {
            Footer::Keys | Footer::Quit => {
                let more = if width > KEYS.len() + MORE_KEYS.len() { MORE_KEYS } else { "" };
                Line::from(format!(" {KEYS}{more}")).dim()
            }
            Footer::Message(text) => format!(" {}", printable(text)).into(),
            Footer::Naming(name) => format!(" save as: {}█", printable(name)).into(),
            Footer::Replacing(name) => format!(" replace {}? (y/n)", printable(name)).into(),
        }
    }
}

fn stem_for(frame: &Frame) -> String {
    format!("generation-{}", short(frame.generation(), DIGITS).replace(',', ""))
}

#[cfg(test)]
mod tests {
    use plansza_automata::{Pattern, RunOptions};
    use ratatui::Terminal;
    use ratatui::backend::TestBackend;

    use super::*;

    /// Types `keys`, and gives the lines of the screen that are not blank.
    fn type_keys(viewer: &mut Viewer, keys: &str) -> Vec<String> {
        for key in keys.chars() {
            viewer.press(if key == '\n' { KeyCode::Enter } else { KeyCode::Char(key) }.into());
            viewer.runner.wait_for_pause();
        }
        let mut terminal = Terminal::new(TestBackend::new(200, 12)).unwrap();
        let screen = terminal.draw(|screen| viewer.draw(screen)).unwrap().buffer;
        let rows =
            screen.content.chunks(200).map(|row| row.iter().map(|cell| cell.symbol()).collect());
        rows.map(|row: String| row.trim().to_owned()).filter(|row| !row.is_empty()).collect()
    }

    #[test]
    fn a_blinker_is_stepped_zoomed_and_saved() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("blinker.rle");
        let session =
            Session::new(Pattern::classic("blinker").unwrap().into(), RunOptions::default());
        let mut viewer = Viewer::new(session, Speed::new(3), Some(file.clone()), false);
        assert_eq!(type_keys(&mut viewer, "")[0], "██████");

        let screen = type_keys(&mut viewer, "..,]");
        assert_eq!(screen[..3], ["██", "██", "██"]);
        assert_eq!(screen[3], "paused   generation 1  population 3  speed 16 /s  2:1");
        assert!(type_keys(&mut viewer, "--").iter().any(|row| row.ends_with("1:2")));

        assert!(type_keys(&mut viewer, "s\n").last().unwrap().starts_with("saved"));
        assert!(type_keys(&mut viewer, ".s\n").last().unwrap().ends_with("(y/n)"));
        assert!(std::fs::read_to_string(&file).unwrap().contains("Gen=1"));
        type_keys(&mut viewer, "yq");
        assert!(std::fs::read_to_string(&file).unwrap().contains("Gen=2") && viewer.has_quit());
    }

    #[test]
    fn the_gap_of_a_diode_is_a_blank() {
        let circuit: plansza_circuits::Circuit = "Diode: 0, 0".parse().unwrap();
        let session = Session::new(circuit.into(), RunOptions::default());
        let screen = type_keys(&mut Viewer::new(session, Speed::new(3), None, false), "");
        assert_eq!(screen[..3], ["████", "██████████████  ████████████", "████"]);
    }

    #[test]
    fn a_torus_has_an_edge() {
        let mut block = Pattern::classic("block").unwrap();
        block.set_rule("B3/S23:T4,4".parse().unwrap()).unwrap();
        let session = Session::new(block.into(), RunOptions::default());
        let mut viewer = Viewer::new(session, Speed::new(3), None, false);
        type_keys(&mut viewer, "");
        let screen = type_keys(&mut viewer, "");
        assert_eq!(screen[0], "┌────────┐");
        assert_eq!(
            screen.iter().filter(|row| row.starts_with('│') && row.ends_with('│')).count(),
            4
        );
        assert!(screen.contains(&"└────────┘".to_owned()), "{screen:#?}");
    }

    #[test]
    fn a_circuit_is_fed_and_shows_its_names_and_probes() {
        let circuit: plansza_circuits::Circuit =
            "Wire: 0, 0, 9, 0\nInput: 0, 0, a\nProbe: 9, 0, out".parse().unwrap();
        let mut options = RunOptions::default();
        options.injections =
            circuit.feed(&[circuit.parse_drive("a=101").unwrap()]).unwrap().injections;
        let mut viewer =
            Viewer::new(Session::new(circuit.into(), options), Speed::new(3), None, false);
        let screen = type_keys(&mut viewer, &".".repeat(22));
        assert!(
            screen.iter().any(|row| row.starts_with("a ") && row.ends_with(" out")),
            "{screen:#?}"
        );
        let wave = |name: &str| {
            screen
                .iter()
                .rfind(|row| row.starts_with(name))
                .unwrap()
                .split(' ')
                .next_back()
                .unwrap()
        };
        assert_eq!(wave("a "), "█▁▁▁▁▁▁▁▁▁▁▁█▁▁▁▁▁▁▁▁▁▁");
        assert_eq!(wave("out"), "▁▁▁▁▁▁▁▁▁█▁▁▁▁▁▁▁▁▁▁▁█▁");
    }

    #[test]
    fn a_run_that_is_cut_off_is_saved_and_replaces_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let read = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
        let session =
            Session::new(Pattern::classic("blinker").unwrap().into(), RunOptions::default());
        let output = folder.path().join("blinker.rle");
        let mut viewer = Viewer::new(session, Speed::new(3), Some(output), false);
        type_keys(&mut viewer, ".");
        viewer.rescue().unwrap();
        type_keys(&mut viewer, "..");
        viewer.budget.stop();
        viewer.rescue().unwrap();
        assert!(read("blinker.rle").contains("Gen=1"));
        assert!(read("generation-3-blinker.rle").contains("Gen=3"));
    }
}
