//! Every line that passes between a referee and the two engines of one game, with its time.

use std::sync::{Arc, Mutex};

use plansza_kalah::Seat;
use tokio::time::Instant;

use crate::quote::without_secrets;

/// A game of a hundred moves takes a tenth of this.
const KEPT_BYTES: usize = 1 << 20;
const LONGEST_LINE: usize = 1000;

/// The lines of one game. Its clones share them.
#[derive(Clone)]
pub(crate) struct Transcript {
    started: Instant,
    lines: Arc<Mutex<TranscriptLines>>,
}

#[derive(Default)]
struct TranscriptLines {
    text: String,
    left_out: u64,
}

/// One player's part of a transcript.
#[derive(Clone)]
pub(crate) struct SeatTranscript {
    whole: Transcript,
    seat: Seat,
}

impl Transcript {
    pub fn start() -> Self {
        Self { started: Instant::now(), lines: Arc::default() }
    }

    pub fn of(&self, seat: Seat) -> SeatTranscript {
        SeatTranscript { whole: self.clone(), seat }
    }

    /// The text for a file; none if no line has passed.
    pub fn text(&self, names: [&str; 2], detail: Option<&str>) -> Option<String> {
        let lines = self.lines.lock().expect("no writer panics");
        if lines.text.is_empty() {
            return None;
        }
        let [first, second] = names;
        let mut text = format!("# first: {first}\n# second: {second}\n");
        text += "# Seconds, the player, and a line to it (<-) or from it (->).\n";
        text += &lines.text;
        if lines.left_out > 0 {
            text += &format!("# {} more lines are left out.\n", lines.left_out);
        }
        text.extend(detail.map(|detail| format!("# {}\n", plansza_host::printable(detail))));
        Some(text)
    }
}

impl SeatTranscript {
    pub fn sent(&self, line: &str) {
        self.add("<-", line);
    }

    pub fn received(&self, line: &str) {
        self.add("->", line);
    }

    /// Something that happened, and was no line.
    pub fn remark(&self, words: &str) {
        self.add("--", words);
    }

    fn add(&self, arrow: &str, line: &str) {
        let mut lines = self.whole.lines.lock().expect("no writer panics");
        if lines.text.len() >= KEPT_BYTES {
            lines.left_out += 1;
            return;
        }
        let seconds = self.whole.started.elapsed().as_secs_f64();
        let line = without_secrets(line, LONGEST_LINE);
        lines.text += &format!("{seconds:8.3} {:6} {arrow} {line}\n", self.seat.name());
    }
}
