//! What our server tells beyond the protocol: the rules, every move, and the result.
//!
//! The protocol shows a client only bare positions. The rest travels in `set` lines, which every
//! client must tolerate. This module holds both ends: the options to send, and a client's record
//! of the game as rebuilt from them.

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use plansza_kalah::{Ending, Fault, Game, Note, Position, Record, Rules, Seat, Side};

pub(super) const MOVE: &str = "plansza:move";
pub(super) const IGNORED: &str = "plansza:ignored";
pub(super) const CLOCK: &str = "plansza:clock-ms";
pub(super) const INCREMENT: &str = "plansza:increment-ms";
/// The one option that goes the other way, from a client that gives up.
pub(super) const RESIGN: &str = "plansza:resign";
const OPPONENT: &str = "game:opponent";
const OPPONENT_IN_FULL: &str = "plansza:opponent";
const TO_MOVE: &str = "plansza:to-move";
const CAPTURE: &str = "plansza:capture";
const PIE: &str = "plansza:pie";
const FIRST_MOVE_REPEATS: &str = "plansza:first-move-repeats";
const SIDE: &str = "plansza:side";
const START: &str = "plansza:start";
const SCORE: &str = "plansza:score";
const REASON: &str = "plansza:reason";
const RESULT: &str = "plansza:result";

/// One `set` line.
pub(super) struct Announcement {
    pub key: &'static str,
    pub value: String,
}

fn set(key: &'static str, value: impl ToString) -> Announcement {
    Announcement { key, value: value.to_string() }
}

/// What stands for a character in the value of an option.
pub(super) fn harmless(character: char) -> char {
    match character {
        ' ' => '_',
        '"' | '\\' => '?',
        _ if character.is_ascii_graphic() => character,
        _ => '?',
    }
}

/// The options that open a game, `START` last but for the moves of an imposed opening.
pub(super) fn opening(number: u64, record: &Record, seat: Seat) -> Vec<Announcement> {
    let game = record.game();
    let rules = game.rules();
    let yes_or_no = |flag| if flag { "yes" } else { "no" };
    let mut options = vec![
        set("game:id", number),
        set(OPPONENT, record.name(!seat)),
        set(CAPTURE, rules.capture),
        set(PIE, yes_or_no(rules.pie)),
        set(FIRST_MOVE_REPEATS, yes_or_no(rules.first_move_repeats)),
        set(SIDE, Side::BOTH[seat as usize].name()),
    ];

    // Some clients are harmed by blanks and by letters beyond ASCII, so those go encoded.
    let opponent = record.name(!seat);
    if opponent.chars().any(|character| harmless(character) != character) {
        options.push(set(OPPONENT_IN_FULL, utf8_percent_encode(opponent, NON_ALPHANUMERIC)));
    }
    if game.first_to_move() != Side::South {
        options.push(set(TO_MOVE, game.first_to_move().name()));
    }
    options.push(set(START, game.start()));
    options.extend(game.history().iter().map(|played| set(MOVE, played.choice)));
    options
}

/// The options that close a game, `RESULT` last.
pub(super) fn closing(record: &Record, seat: Seat) -> Vec<Announcement> {
    let side = record.game().side_of(seat);
    let [own, other] = record.game().view(side).stores();
    let result = match record.winner() {
        Some(winner) if winner == side => "win",
        Some(_) => "loss",
        None => "draw",
    };
    vec![
        set(SCORE, format!("{own}-{other}")),
        set(REASON, record.ending().reason()),
        set(RESULT, result),
    ]
}

/// What an option did to the game that a client follows.
pub(super) enum GameChange {
    Started,
    Moved,
    Ended,
}

/// A client's knowledge of its game.
pub(super) struct CommentaryReader {
    name: String,
    opponent: String,
    rules: Rules,
    to_move: Option<Side>,
    reason: String,
    pub seat: Seat,
    pub record: Option<Record>,
}

impl CommentaryReader {
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            opponent: String::new(),
            rules: Rules::default(),
            to_move: None,
            reason: String::new(),
            seat: Seat::First,
            record: None,
        }
    }

    /// Takes in an option. One that makes no sense is only a hint, and is passed over.
    pub fn read(&mut self, key: &str, value: &str) -> Option<GameChange> {
        match key {
            OPPONENT => self.opponent = value.to_owned(),
            OPPONENT_IN_FULL => {
                self.opponent = percent_decode_str(value).decode_utf8().ok()?.into()
            }
            TO_MOVE => self.to_move = value.parse().ok(),
            CAPTURE => self.rules.capture = value.parse().ok()?,
            PIE => self.rules.pie = value == "yes",
            FIRST_MOVE_REPEATS => self.rules.first_move_repeats = value == "yes",
            SIDE => self.seat = Seat::BOTH[usize::from(value == Side::North.name())],
            REASON => self.reason = value.to_owned(),
            START => {
                let mut names = [self.name.as_str(), &self.opponent];
                names.rotate_left(self.seat as usize);
                let first = self.to_move.take().unwrap_or(Side::South);
                let game = Game::begun_by(first, value.parse().ok()?, self.rules);
                self.record = Some(Record::new(game, names));
                return Some(GameChange::Started);
            }
            MOVE => {
                self.record.as_mut()?.play(value.parse().ok()?, Note::default()).ok()?;
                return Some(GameChange::Moved);
            }
            RESULT => {
                let faults =
                    [Fault::Time, Fault::Disconnect, Fault::IllegalMove, Fault::Resignation];
                let fault = faults.into_iter().find(|fault| fault.name() == self.reason);
                let loser = if value == "win" { !self.seat } else { self.seat };
                self.record.as_mut()?.forfeit(loser, fault.unwrap_or(Fault::Protocol));
                return Some(GameChange::Ended);
            }
            _ => {}
        }
        None
    }

    /// The followed game if it stands at `position`, and otherwise a game that starts there.
    pub fn game_at(&self, position: Position) -> Game {
        match &self.record {
            Some(record) if self.is_playing() && record.game().position() == position => {
                record.game().clone()
            }
            _ => Game::new(position, Rules::default().with_capture(self.rules.capture)),
        }
    }

    pub fn is_playing(&self) -> bool {
        self.record.as_ref().is_some_and(|record| record.ending() == Ending::Unfinished)
    }
}
