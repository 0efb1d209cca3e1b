//! `life watch` and `wire watch`: a run, live in the terminal.

mod picture;
mod signals;
mod viewer;

use std::io::{self, IsTerminal};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use plansza_automata::{Pattern, SaveOptions};
use plansza_circuits::{Feed, FileType};
use plansza_host::files::check_writable;
use plansza_live::{Drawing, Session, Speed};
use ratatui::crossterm::event;

use self::viewer::Viewer;
use crate::simulation::{EngineFlags, Size};
use crate::terminal::{Failures, cannot_write, interrupt_flag, was_interrupted};

/// How long to wait for a key while something moves, and while nothing does.
const BUSY_WAIT: Duration = Duration::from_millis(33);
const IDLE_WAIT: Duration = Duration::from_millis(250);

#[derive(clap::Args)]
#[group(id = "watch")]
pub struct WatchFlags {
    /// Run on a torus of this size
    #[arg(long, value_name = "N|WxH")]
    pub torus: Option<Size>,
    /// Generations a second, rounded down to a power of two
    #[arg(long, value_name = "N", value_parser = parse_speed)]
    speed: Option<Speed>,
    /// Start paused
    #[arg(long)]
    paused: bool,
    /// The file that `s` offers to save to, and that is saved if a signal ends the run
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    pub engine: EngineFlags,
}

fn parse_speed(text: &str) -> Result<Speed> {
    let level = plansza_host::parse_count(text)?.bits().checked_sub(1);
    Ok(Speed::new(level.context("expected 1 or more")?.try_into().unwrap_or(u8::MAX)))
}

/// Gives the terminal back when it is dropped. On a panic, the hook that ratatui sets does that.
struct Restorer;

impl Drop for Restorer {
    fn drop(&mut self) {
        // A terminal that has hung up needs no restoring, and cannot be told so.
        let _ = ratatui::try_restore();
        let _ = ratatui::crossterm::execute!(io::stdout(), ratatui::crossterm::cursor::Show);
    }
}

impl WatchFlags {
    pub fn run(self, drawing: Drawing, feed: Option<Feed>) -> Result<ExitCode> {
        ensure!(io::stdout().is_terminal(), "`watch` needs a terminal; `run` works without one");
        if let Some(path) = &self.output {
            check_output(path, &drawing.pattern).map_err(|cause| cannot_write(path, cause))?;
        }
        let speed = self.speed.unwrap_or(Speed::usual(&drawing.pattern));
        let budget = self.engine.limits().with_stop_flag(interrupt_flag());
        let mut options = self.engine.options(budget);
        options.injections = feed.unwrap_or_default().injections;
        let session = Session::new(drawing, options);
        let mut viewer = Viewer::new(session, speed, self.output, !self.paused);

        let mut failures = Failures::default();
        failures.note(show(&mut viewer));
        if !viewer.has_quit() {
            failures.note(viewer.rescue());
        }
        failures.outcome().map(|()| ExitCode::SUCCESS)
    }
}

/// Fails if what becomes of `pattern` could not be saved at `path`.
fn check_output(path: &Path, pattern: &Pattern) -> Result<()> {
    if let Some(FileType::Cells(output)) = FileType::of_path(path, pattern.rule()) {
        output.check(pattern, &SaveOptions::default())?;
    }
    Ok(check_writable(path)?)
}

/// Draws and takes keys until the viewer quits, a signal comes or the terminal fails.
fn show(viewer: &mut Viewer) -> Result<()> {
    let _restorer = Restorer;
    let terminal = ratatui::try_init().context("cannot take over the terminal")?;
    // To drop it would only show the cursor, and panics if the terminal has hung up.
    let mut terminal = ManuallyDrop::new(terminal);
    // Reading from a terminal that has hung up never returns, so it is left to a thread.
    let (sender, events) = mpsc::channel();
    thread::spawn(move || while sender.send(event::read()).is_ok() {});
    while !viewer.has_quit() && !was_interrupted() {
        terminal.draw(|screen| viewer.draw(screen))?;
        let first = events.recv_timeout(if viewer.is_busy() { BUSY_WAIT } else { IDLE_WAIT });
        for event in first.into_iter().chain(events.try_iter()) {
            if let Some(key) = event?.as_key_press_event() {
                viewer.press(key);
            }
        }
    }
    Ok(())
}
