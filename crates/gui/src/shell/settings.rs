//! What the window remembers from one start to the next.

use std::fs;
use std::path::{Path, PathBuf};

use eframe::egui::ThemePreference;
use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;
const FILE: &str = "settings.json";
const MOST_RECENT: usize = 10;

/// Where settings and unsaved work are kept: `PLANSZA_STATE`, or the system's folder for that.
pub fn state_folder() -> Option<PathBuf> {
    let chosen = std::env::var_os("PLANSZA_STATE").filter(|folder| !folder.is_empty());
    chosen.map(PathBuf::from).or_else(|| {
        let system = etcetera::choose_base_strategy().ok()?;
        Some(system.state_dir().unwrap_or_else(|| system.data_dir()).join("plansza"))
    })
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Theme {
    #[default]
    System,
    Light,
    Dark,
}

impl From<Theme> for ThemePreference {
    fn from(theme: Theme) -> Self {
        match theme {
            Theme::System => Self::System,
            Theme::Light => Self::Light,
            Theme::Dark => Self::Dark,
        }
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Settings {
    version: u32,
    pub theme: Theme,
    /// Whether to use our file chooser even where the desktop has one.
    pub own_chooser: bool,
    /// The latest first.
    pub recent: Vec<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { version: VERSION, theme: Theme::System, own_chooser: false, recent: Vec::new() }
    }
}

impl Settings {
    /// The stored settings, or the defaults if there are none.
    pub fn read(folder: &Path) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let path = folder.join(FILE);
        let Ok(text) = fs::read(&path).map(plansza_host::decode) else {
            return Ok(Self::default());
        };
        let fault = |cause: String| format!("{} is left unused: {cause}", path.display());
        match serde_json::from_str(&text) {
            Ok(Versioned { version }) if version > VERSION => {
                Err(fault(format!("it is of version {version}, which needs a newer plansza")))
            }
            _ => serde_json::from_str(&text).map_err(|error| fault(error.to_string())),
        }
    }

    pub fn write(&self, folder: &Path) -> std::io::Result<()> {
        fs::create_dir_all(folder)?;
        plansza_host::replace_file(&folder.join(FILE), |out| {
            serde_json::to_writer_pretty(&mut *out, self)?;
            writeln!(out)
        })
    }

    pub fn remember(&mut self, path: &Path) {
        // JSON cannot hold a name that is not Unicode.
        let Some(path) = std::path::absolute(path).ok().filter(|path| path.to_str().is_some())
        else {
            return;
        };
        self.recent.retain(|known| *known != path);
        self.recent.insert(0, path);
        self.recent.truncate(MOST_RECENT);
    }
}
