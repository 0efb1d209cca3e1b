//! Reading a record. Every move is played, so a record that reads is a legal game.

use std::str::FromStr;

use super::line::{RecordError, RecordLine};
use super::moves::MoveReader;
use super::{Ending, Fault, Record, SIGNATURE, VERSION};
use crate::{Game, Position, Rules, Side};

impl FromStr for Record {
    type Err = RecordError;

    fn from_str(text: &str) -> Result<Self, RecordError> {
        let mut lines = (text.lines().map(str::trim))
            .filter(|line| !line.is_empty() && !line.starts_with('#'))
            .map(|rest| RecordLine { text, rest })
            .peekable();
        let end_of_text = RecordLine { text, rest: &text[text.trim_end().len()..][..0] };

        // The signature and the header set up the game.
        lines.next().unwrap_or(end_of_text).signature()?;
        let mut header = RecordHeader::default();
        while let Some(line) = lines.next_if(RecordHeader::takes) {
            header.read(line)?;
        }
        let Some(start) = header.start else {
            let line = lines.peek().unwrap_or(&end_of_text);
            return Err(line.error(line.rest, "expected a `start` line before this"));
        };
        let game = Game::begun_by(header.to_move.unwrap_or(Side::South), start, header.rules);

        // The moves follow, and one `end` line closes the record.
        let mut moves = MoveReader::new(game, header.preface);
        while let Some(line) = lines.next_if(MoveReader::takes) {
            moves.read(line)?;
        }
        let Some(last) = lines.next() else {
            let advice =
                "the record stops without an `end` line; if it is whole, add `end unfinished`";
            return Err(end_of_text.error(end_of_text.rest, advice));
        };
        if !last.starts("end") {
            let word = { last }.word();
            return Err(last.error(word, "expected a move such as `south 3`, or `end`"));
        }
        let mut record = moves.finish(header.names, &last)?;
        last.end(&mut record)?;
        match lines.next() {
            Some(line) => Err(line.error(line.rest, "nothing may follow the `end` line")),
            None => Ok(record),
        }
    }
}

/// The lines before the moves.
#[derive(Default)]
struct RecordHeader<'a> {
    start: Option<Position>,
    to_move: Option<Side>,
    rules: Rules,
    preface: Vec<String>,
    names: [&'a str; 2],
    seen: Vec<String>,
}

impl<'a> RecordHeader<'a> {
    fn takes(line: &RecordLine<'_>) -> bool {
        !line.is_move() && !line.starts("variation") && !line.starts("end")
    }

    fn read(&mut self, mut line: RecordLine<'a>) -> Result<(), RecordError> {
        let word = line.word();
        let key = word.to_ascii_lowercase();
        if key == "comment" {
            self.preface.push(line.rest.to_owned());
            return Ok(());
        } else if self.seen.contains(&key) {
            return Err(line.error(word, format!("`{key}` is given twice")));
        }
        match key.as_str() {
            // A name runs to the end of its line, whatever it holds.
            "first" => self.names[0] = line.rest,
            "second" => self.names[1] = line.rest,
            "start" => self.start = Some(line.parse(line.value())?),
            "to-move" => self.to_move = Some(line.parse(line.value())?),
            "capture" => self.rules.capture = line.parse(line.value())?,
            "pie" => self.rules.pie = line.yes_or_no()?,
            "first-move-repeats" => self.rules.first_move_repeats = line.yes_or_no()?,
            _ => {
                let known =
                    "start, to-move, capture, pie, first-move-repeats, first, second, comment";
                return Err(line.error(word, format!("expected a move, or one of {known}")));
            }
        }
        self.seen.push(key);
        Ok(())
    }
}

/// The first line and the last.
impl RecordLine<'_> {
    fn signature(mut self) -> Result<(), RecordError> {
        let word = self.word();
        if !word.eq_ignore_ascii_case(SIGNATURE) {
            let message = format!("this is not a game record: one begins `{SIGNATURE} 1`");
            return Err(self.error(word, message));
        }
        let word = self.word();
        match word.parse::<u32>() {
            Ok(1..=VERSION) => self.finish(),
            Ok(newer @ 1..) => Err(self.error(
                word,
                format!(
                    "this record has version {newer}, but only versions up to {VERSION} are known"
                ),
            )),
            _ => Err(self.error(word, format!("expected a version from 1 to {VERSION}"))),
        }
    }

    /// Reads `end unfinished`, `end finished 26 22` or `end time north`.
    fn end(mut self, record: &mut Record) -> Result<(), RecordError> {
        self.word();
        let word = self.word();
        let reason = word.to_ascii_lowercase();
        if let Some(fault) = Fault::ALL.into_iter().find(|fault| fault.name() == reason) {
            record.forfeit(record.game().seat_of(self.side()?), fault);
        } else if reason != "finished" && reason != "unfinished" {
            let faults = Fault::ALL.map(Fault::name).join(", ");
            return Err(self.error(word, format!("expected finished, unfinished, {faults}")));
        }
        if record.ending().reason() != reason {
            let message = format!("the moves leave the game {}", record.ending().reason());
            return Err(self.error(word, message));
        }
        if record.ending() == Ending::Finished && !self.value().is_empty() {
            let claimed = self.value();
            let stores = Side::BOTH.map(|side| record.game().store(side));
            if [self.word(), self.word()].map(|word| word.parse().ok()) != stores.map(Some) {
                let message = format!("the moves give the stores {} {}", stores[0], stores[1]);
                return Err(self.error(claimed, message));
            }
        }
        self.finish()
    }
}
