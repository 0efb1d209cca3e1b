//! Running the real program in a folder of its own.
#![allow(dead_code, reason = "each test file uses its own share")]

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// A folder to work in, with its own cache.
pub struct Sandbox {
    folder: TempDir,
    game: Option<&'static str>,
}

impl Sandbox {
    pub fn new() -> Self {
        #[cfg(unix)]
        stop_ignoring_signals();
        Self { folder: tempfile::tempdir().unwrap(), game: None }
    }

    /// A sandbox whose commands all start with `game`.
    pub fn under(game: &'static str) -> Self {
        Self { game: Some(game), ..Self::new() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_plansza"));
        command.args(self.game).args(arguments.split(' ')).current_dir(self.folder.path());
        command.env("PLANSZA_CACHE", self.folder.path().join("cache")).env("NO_COLOR", "1");
        command
    }

    /// Runs a command that must exit with `status`, and gives its output and then its errors.
    pub fn run(&self, arguments: &str, typed: &str, status: i32) -> String {
        self.write("typed", typed);
        let typed = fs::File::open(self.folder.path().join("typed")).unwrap();
        let output = self.command(arguments).stdin(typed).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(status), "{arguments}: {text}");
        text
    }

    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json"), "", 0)).unwrap()
    }
}

/// Under `nohup` or in a script's background, the program would inherit ignored signals from the
/// tests. One that they handle is passed on as the default.
#[cfg(unix)]
fn stop_ignoring_signals() {
    use std::sync::{Arc, Once};

    use signal_hook::consts::{SIGHUP, SIGINT};

    static DONE: Once = Once::new();
    DONE.call_once(|| {
        for signal in [SIGHUP, SIGINT] {
            signal_hook::flag::register_conditional_default(signal, Arc::new(true.into())).unwrap();
        }
    });
}

/// The phrases must come in this order.
#[track_caller]
pub fn assert_says(text: &str, phrases: &[&str]) {
    let mut rest = text;
    for phrase in phrases {
        rest = rest.split_once(phrase).unwrap_or_else(|| panic!("no `{phrase}` in:\n{text}")).1;
    }
}
