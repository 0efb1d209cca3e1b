//! Reading a record. Every move is played, so a record that reads is a legal game.

use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

use plansza_host::{Place, parse_duration};

use super::{Ending, Fault, Note, Record, SIGNATURE, VERSION};
use crate::{Game, Move, Position, Rules, Side};

/// What is wrong with the text of a record, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {message}")]
#[non_exhaustive]
pub struct RecordError {
    /// The words at fault.
    pub place: Place,
    /// What is wrong with them.
    pub message: String,
}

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
        while let Some(line) = lines.next_if(|line| !line.is_move() && !line.starts("end")) {
            header.read(line)?;
        }
        let Some(start) = header.start else {
            let line = lines.peek().unwrap_or(&end_of_text);
            return Err(line.error(line.rest, "expected a `start` line before this"));
        };
        let mut record = Self::new(Game::new(start, header.rules), header.names);

        // The moves follow, and one `end` line closes the record.
        while let Some(line) = lines.next_if(RecordLine::is_move) {
            line.play(&mut record)?;
        }
        let Some(last) = lines.next() else {
            let advice =
                "the record stops without an `end` line; if it is whole, add `end unfinished`";
            return Err(end_of_text.error(end_of_text.rest, advice));
        };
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
    rules: Rules,
    names: [&'a str; 2],
    seen: Vec<String>,
}

impl<'a> RecordHeader<'a> {
    fn read(&mut self, mut line: RecordLine<'a>) -> Result<(), RecordError> {
        let word = line.word();
        let key = word.to_ascii_lowercase();
        if self.seen.contains(&key) {
            return Err(line.error(word, format!("`{key}` is given twice")));
        }
        match key.as_str() {
            // A name runs to the end of its line, whatever it holds.
            "first" => self.names[0] = line.rest,
            "second" => self.names[1] = line.rest,
            "start" => self.start = Some(line.parse(line.value())?),
            "capture" => self.rules.capture = line.parse(line.value())?,
            "pie" => self.rules.pie = line.yes_or_no()?,
            "first-move-repeats" => self.rules.first_move_repeats = line.yes_or_no()?,
            _ => {
                let known = "start, capture, pie, first-move-repeats, first, second";
                return Err(line.error(word, format!("expected a move, or one of {known}")));
            }
        }
        self.seen.push(key);
        Ok(())
    }
}

/// What is still unread of one line.
#[derive(Clone, Copy)]
struct RecordLine<'a> {
    /// The whole record, of which `rest` is a slice.
    text: &'a str,
    rest: &'a str,
}

impl<'a> RecordLine<'a> {
    fn error(&self, words: &str, message: impl Display) -> RecordError {
        let start = words.as_ptr().addr() - self.text.as_ptr().addr();
        let place = Place::of(self.text, start..start + words.len());
        RecordError { place, message: message.to_string() }
    }

    /// Takes the next word, which is empty at a comment or the end of the line.
    fn word(&mut self) -> &'a str {
        let end = self.rest.find(|next: char| next.is_whitespace() || next == '#');
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest.trim_start();
        word
    }

    /// The rest of the line up to a comment.
    fn value(&self) -> &'a str {
        self.rest.split_once('#').map_or(self.rest, |(value, _)| value).trim_end()
    }

    fn starts(mut self, word: &str) -> bool {
        self.word().eq_ignore_ascii_case(word)
    }

    fn is_move(&self) -> bool {
        Side::BOTH.iter().any(|side| self.starts(side.name()))
    }

    fn parse<T: FromStr<Err: Display>>(&self, words: &str) -> Result<T, RecordError> {
        words.parse().map_err(|cause| self.error(words, cause))
    }

    fn yes_or_no(&self) -> Result<bool, RecordError> {
        match self.value().to_ascii_lowercase().as_str() {
            "yes" => Ok(true),
            "no" => Ok(false),
            _ => Err(self.error(self.value(), "expected `yes` or `no`")),
        }
    }

    fn side(&mut self) -> Result<Side, RecordError> {
        let word = self.word();
        let named = Side::BOTH.into_iter().find(|side| side.name().eq_ignore_ascii_case(word));
        named.ok_or_else(|| self.error(word, "expected `south` or `north`"))
    }

    fn finish(&self) -> Result<(), RecordError> {
        match self.value() {
            "" => Ok(()),
            surplus => Err(self.error(surplus, "expected the end of the line")),
        }
    }

    fn signature(mut self) -> Result<(), RecordError> {
        let word = self.word();
        if !word.eq_ignore_ascii_case(SIGNATURE) {
            let message = format!("this is not a game record: one begins `{SIGNATURE} {VERSION}`");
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
            _ => Err(self.error(word, format!("expected the version number {VERSION}"))),
        }
    }

    /// Reads `south 3 1.250s random # comment`, where all after the pit is optional.
    fn play(mut self, record: &mut Record) -> Result<(), RecordError> {
        let whole = self.value();
        let game = record.game();
        if self.side()? != game.to_move() && !game.is_over() {
            return Err(self.error(whole, format!("it is {}'s turn", game.to_move())));
        }
        let word = self.word();
        let choice: Move = self.parse(word)?;
        let mut note = Note::default();
        if self.rest.starts_with(|first: char| first.is_ascii_digit()) {
            note.time = Some(self.time()?);
        }
        if self.starts("random") {
            self.word();
            note.random = true;
        }
        self.finish()?;
        note.comment = self.rest.strip_prefix('#').map(str::to_owned);
        record.play(choice, note).map(drop).map_err(|cause| self.error(word, cause))
    }

    fn time(&mut self) -> Result<Duration, RecordError> {
        /// Rounding must not make a year of it, which would not be read again.
        const LONGEST: Duration = Duration::from_millis(365 * 86_400_000 - 1);
        let word = self.word();
        if word.trim_end_matches(['m', 's']).parse() == Ok(0.0) {
            return Ok(Duration::ZERO);
        }
        // Half a millisecond more turns the record's rounding down into rounding to nearest.
        let time = parse_duration(word).map_err(|cause| self.error(word, cause))?;
        Ok((time + Duration::from_micros(500)).min(LONGEST))
    }

    /// Reads `end unfinished`, `end finished 26 22` or `end time north`.
    fn end(mut self, record: &mut Record) -> Result<(), RecordError> {
        let word = self.word();
        if !word.eq_ignore_ascii_case("end") {
            return Err(self.error(word, "expected a move such as `south 3`, or `end`"));
        }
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
