//! What the window remembers about Kalah.

use std::time::Duration;

use plansza_kalah::{Capture, Game, Level, Player, Position, Rules};
use serde::{Deserialize, Serialize};

use super::board::Pace;

/// A newcomer's first opponent: it punishes blunders, and can be beaten.
const FIRST_OPPONENT: Level = Level::Easy;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct KalahPreferences {
    pub(super) thinking_time: Duration,
    pub(super) pace: Pace,
    pub(super) shows_analysis: bool,
    pub(super) shows_review: bool,
    /// The last game that was set up here.
    pub(super) players: [Player; 2],
    pub(super) pits: usize,
    pub(super) seeds: u16,
    pub(super) capture: Capture,
    pub(super) pie: bool,
    /// The commands that were last typed for the seats. Nothing starts them unasked.
    pub(super) programs: [String; 2],
}

impl Default for KalahPreferences {
    fn default() -> Self {
        let start = Position::default();
        Self {
            thinking_time: Duration::from_secs(1),
            pace: Pace::Normal,
            shows_analysis: false,
            shows_review: true,
            players: [Player::Human, Player::Computer(FIRST_OPPONENT)],
            pits: start.pits(),
            seeds: start.rows()[0][0],
            capture: Capture::default(),
            pie: false,
            programs: Default::default(),
        }
    }
}

impl KalahPreferences {
    pub(super) fn rules(&self) -> Rules {
        Rules::default().with_capture(self.capture).with_pie(self.pie)
    }

    /// With equal pits. A size that there is not gives the usual board.
    pub(super) fn game(&self) -> Game {
        Game::new(Position::start(self.pits, self.seeds).unwrap_or_default(), self.rules())
    }
}
