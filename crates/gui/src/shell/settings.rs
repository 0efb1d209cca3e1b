//! What the window remembers from one start to the next.

use std::path::{Path, PathBuf};

use eframe::egui::ThemePreference;
use plansza_host::files;
use serde::{Deserialize, Serialize};

use crate::game::GameKind;
use crate::kalah::KalahPreferences;
use crate::workbench::BoardPreferences;

const VERSION: u32 = 1;
const FILE: &str = "settings.json";
/// Where the README has the site served.
const LOCAL_SITE: &str = "http://127.0.0.1:8000/";
const MOST_RECENT: usize = 10;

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
    /// Where the links that it shares lead.
    pub site: String,
    /// The latest first.
    pub recent: Vec<PathBuf>,
    /// The one that was last in sight.
    pub game: GameKind,
    pub boards: BoardPreferences,
    pub kalah: KalahPreferences,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            theme: Theme::System,
            own_chooser: false,
            site: LOCAL_SITE.to_owned(),
            recent: Vec::new(),
            game: GameKind::default(),
            boards: BoardPreferences::default(),
            kalah: KalahPreferences::default(),
        }
    }
}

/// The file of the settings, and what it holds.
pub struct SettingsFile {
    folder: PathBuf,
    stored: Settings,
}

impl SettingsFile {
    /// Reads the settings in `folder`. A missing file counts as holding the defaults.
    pub fn read(folder: &Path) -> Result<Self, String> {
        let path = folder.join(FILE);
        let stored = match files::read(&path) {
            Ok(bytes) => Settings::parse(&plansza_host::decode(bytes))
                .map_err(|cause| format!("{} is left unused: {cause}", path.display()))?,
            Err(_) => Settings::default(),
        };
        Ok(Self { folder: folder.to_owned(), stored })
    }

    pub fn stored(&self) -> &Settings {
        &self.stored
    }

    /// Writes `settings`, unless the file holds them already.
    pub fn store(&mut self, settings: &Settings) -> Result<(), String> {
        if self.stored == *settings {
            return Ok(());
        }
        self.stored.clone_from(settings);
        let place = self.folder.display();
        self.write().map_err(|error| format!("Settings cannot be kept in {place}: {error}"))
    }

    fn write(&self) -> std::io::Result<()> {
        files::create_folder(&self.folder)?;
        files::replace_file(&self.folder.join(FILE), |out| {
            serde_json::to_writer_pretty(&mut *out, &self.stored)?;
            writeln!(out)
        })
    }
}

impl Settings {
    fn parse(text: &str) -> Result<Self, String> {
        /// The one key that every version has.
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        plansza_host::NotText::check(text).map_err(|cause| cause.to_string())?;
        match serde_json::from_str(text) {
            Ok(Versioned { version }) if version > VERSION => {
                Err(format!("it is of version {version}, which needs a newer plansza"))
            }
            _ => serde_json::from_str(text).map_err(|error| error.to_string()),
        }
    }

    /// Puts `path` first among the recent files.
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
