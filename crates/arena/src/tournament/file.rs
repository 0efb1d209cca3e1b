//! The TOML file that describes a tournament.

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use plansza_host::{Place, parse_count, parse_duration, suggest};
use plansza_kalah::{Game, Position};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::text_file::{FileError, TournamentLoadError, read_text};
use super::{Contradiction, Engine, Entrant, Format, Openings, Tournament};
use crate::quote::clipped;
use crate::{EngineCommand, Sprt, TimeControl};

/// The newest version of the format.
const VERSION: u64 = 1;
const KEYS: &[&str] = &[
    "version",
    "name",
    "format",
    "games",
    "pits",
    "seeds",
    "position",
    "capture",
    "pie",
    "rounds",
    "openings",
    "opening-moves",
    "margin",
    "time",
    "game-time",
    "on-timeout",
    "startup",
    "seed",
    "concurrency",
    "sprt",
    "entrant",
];
const ENTRANT_KEYS: &[&str] =
    &["name", "level", "command", "protocol", "folder", "env", "port", "time", "game-time"];
const SPRT_KEYS: &[&str] = &["elo0", "elo1", "alpha", "beta", "model"];
/// A round robin of this many is a million games.
const MOST_ENTRANTS: usize = 1000;
const LONGEST_NAME: usize = 64;

impl Tournament {
    /// Reads a tournament file, in whatever encoding it was saved. Its entrants' folders start from
    /// the folder that it lies in.
    ///
    /// # Errors
    /// If the file cannot be read, is over 1 MiB, or is refused by [`Self::from_toml`].
    pub fn load(path: &Path) -> Result<Self, TournamentLoadError> {
        Ok(Self::from_toml(&read_text(path)?, path.parent().unwrap_or(Path::new("")))?)
    }

    /// Reads a tournament file that lies in the folder `base`.
    ///
    /// # Errors
    /// If the text is not TOML, a key or a value is wrong, or an entrant's program is missing.
    pub fn from_toml(text: &str, base: &Path) -> Result<Self, FileError> {
        let document = DeTable::parse(text).map_err(|cause| syntax_error(text, &cause))?;
        let root = TomlTable { text, table: document.get_ref(), span: 0..0 };
        // A newer file's unknown keys are no fault of its author's, so the version comes first.
        if let Some(version) = root.field("version")
            && let newer @ (0 | 2..) = version.count::<u64>()?
        {
            return Err(
                version.error(format!("this file has version {newer}; only {VERSION} is known"))
            );
        }
        root.allow(KEYS)?;

        // The entrants decide the defaults, and each key that is present then replaces one.
        let mut tournament = Self::new(root.entrants(base)?);
        tournament.base = base.to_owned();
        let game = root.game(&tournament.game)?;
        tournament.play_on(game);
        root.set("name", &mut tournament.name, TomlValue::name)?;
        root.set("format", &mut tournament.format, TomlValue::format)?;
        root.set("games", &mut tournament.games, TomlValue::count)?;
        root.set("rounds", &mut tournament.rounds, |field| field.count().map(Some))?;
        root.set("openings", &mut tournament.openings, |field| {
            field.openings(base, &tournament.game)
        })?;
        root.set("margin", &mut tournament.margin, TomlValue::duration)?;
        root.set("opening-moves", &mut tournament.opening_moves, TomlValue::count)?;
        root.set("on-timeout", &mut tournament.on_timeout, TomlValue::parse)?;
        root.set("startup", &mut tournament.startup, TomlValue::duration)?;
        root.set("seed", &mut tournament.seed, TomlValue::count)?;
        root.set("concurrency", &mut tournament.concurrency, TomlValue::count)?;
        root.set("sprt", &mut tournament.sprt, |field| field.sprt().map(Some))?;
        tournament.time = root.time()?.unwrap_or(tournament.time);

        // Settings that contradict each other are reported at one of their keys.
        let Err(Contradiction { keys, message }) = tournament.check_settings() else {
            return Ok(tournament);
        };
        let faulty = keys.iter().find_map(|key| root.field(key));
        Err(error_at(text, faulty.map_or(0..0, |field| field.value.span()), message))
    }
}

/// A table of the file.
struct TomlTable<'a> {
    text: &'a str,
    table: &'a DeTable<'a>,
    span: Range<usize>,
}

/// A value of the file.
#[derive(Clone, Copy)]
struct TomlValue<'a> {
    text: &'a str,
    value: &'a Spanned<DeValue<'a>>,
}

fn error_at(text: &str, span: Range<usize>, message: impl Display) -> FileError {
    FileError { place: Place::of(text, span), message: message.to_string() }
}

/// Text pasted from a page or a word processor has characters that only look right.
fn syntax_error(text: &str, cause: &toml::de::Error) -> FileError {
    let mut error = error_at(text, cause.span().unwrap_or_default(), cause.message());
    let mut marked = error.place.excerpt[error.place.marked.clone()].chars();
    match marked.find(|character| !character.is_ascii() && !character.is_alphabetic()) {
        Some(blank) if blank.is_whitespace() => error.message += "; this is not a plain space",
        Some('“' | '”' | '„' | '‘' | '’') => error.message += "; use straight quotes",
        _ if error.place.excerpt[..error.place.marked.start].contains('\\') => {
            error.message += "; write a path with backslashes in 'single quotes'"
        }
        _ => {}
    }
    error
}

impl<'a> TomlTable<'a> {
    fn error(&self, message: impl Display) -> FileError {
        error_at(self.text, self.span.clone(), message)
    }

    /// Refuses any other key, since a misspelt setting would quietly change the result.
    fn allow(&self, known: &[&str]) -> Result<(), FileError> {
        let Some(key) = self.table.keys().find(|key| !known.contains(&key.get_ref().as_ref()))
        else {
            return Ok(());
        };
        let advice = match suggest(key.get_ref(), known.iter().copied()) {
            _ if KEYS.contains(&key.get_ref().as_ref()) => "move it above the first [table]".into(),
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("expected one of {}", known.join(", ")),
        };
        let message = format!("`{}` is not a key here; {advice}", key.get_ref());
        Err(error_at(self.text, key.span(), message))
    }

    fn field(&self, key: &str) -> Option<TomlValue<'a>> {
        self.table.get(key).map(|value| TomlValue { text: self.text, value })
    }

    /// Reads `key` into `setting`, if the key is there.
    fn set<T>(
        &self,
        key: &str,
        setting: &mut T,
        read: impl FnOnce(TomlValue<'a>) -> Result<T, FileError>,
    ) -> Result<(), FileError> {
        if let Some(field) = self.field(key) {
            *setting = read(field)?;
        }
        Ok(())
    }

    /// Refuses each of `others` beside `key`.
    fn exclude(&self, key: &str, others: &[&str]) -> Result<(), FileError> {
        let clash = others.iter().find_map(|other| Some((other, self.field(other)?)));
        match clash.filter(|_| self.field(key).is_some()) {
            Some((other, field)) => Err(field.error(format!("`{other}` does not go with `{key}`"))),
            None => Ok(()),
        }
    }

    fn time(&self) -> Result<Option<TimeControl>, FileError> {
        self.exclude("time", &["game-time"])?;
        let mut time = None;
        self.set("time", &mut time, |field| field.duration().map(TimeControl::PerMove).map(Some))?;
        self.set("game-time", &mut time, |field| {
            TimeControl::of_game(&field.number()?).map(Some).map_err(|cause| field.error(cause))
        })?;
        Ok(time)
    }

    /// The `usual` game, as the keys for the board and the rules change it.
    fn game(&self, usual: &Game) -> Result<Game, FileError> {
        self.exclude("position", &["pits", "seeds"])?;
        let mut start = usual.start();
        let seeds = start.rows()[0][0];
        let sized = |field: TomlValue<'_>, pits, seeds| {
            Position::start(pits, seeds).map_err(|cause| field.error(cause))
        };
        self.set("pits", &mut start, |field| sized(field, field.count()?, seeds))?;
        let pits = start.pits();
        self.set("seeds", &mut start, |field| sized(field, pits, field.count()?))?;
        self.set("position", &mut start, TomlValue::parse)?;
        let mut rules = usual.rules();
        self.set("capture", &mut rules.capture, TomlValue::parse)?;
        self.set("pie", &mut rules.pie, |field| match field.value.get_ref().as_bool() {
            Some(false) if usual.rules().pie => {
                Err(field.error("Manchester agents always play with the pie rule"))
            }
            flag => flag.ok_or_else(|| field.error("expected true or false, without quotes")),
        })?;
        Ok(Game::new(start, rules))
    }

    fn entrants(&self, base: &Path) -> Result<Vec<Entrant>, FileError> {
        let Some(list) = self.field("entrant") else {
            return Err(self.error("there are no entrants; start each with the line [[entrant]]"));
        };
        let mut entrants: Vec<Entrant> = Vec::new();
        for item in list.items("write [[entrant]], with two pairs of brackets")? {
            if entrants.len() == MOST_ENTRANTS {
                return Err(item.error("this is past the limit of 1,000 entrants"));
            }
            let section = item.section(ENTRANT_KEYS)?;
            let entrant = section.entrant(base)?;
            if let Some(name) = section.field("name")
                && entrants.iter().any(|earlier| earlier.name == entrant.name)
            {
                return Err(name.error("an earlier entrant has this name"));
            }
            entrants.push(entrant);
        }
        Ok(entrants)
    }

    fn entrant(&self, base: &Path) -> Result<Entrant, FileError> {
        self.exclude("level", &["command", "protocol", "folder", "env", "port"])?;
        let mut entrant = Entrant::new(match (self.field("level"), self.field("command")) {
            (Some(level), _) => Engine::Level(level.parse()?),
            (_, Some(field)) => {
                let mut command = field.command()?;
                self.set("protocol", &mut command.protocol, TomlValue::parse)?;
                self.set("folder", &mut command.folder, TomlValue::parse::<PathBuf>)?;
                self.set("env", &mut command.environment, TomlValue::environment)?;
                self.set("port", &mut command.port, |field| field.count().map(Some))?;
                command.locate(base).map_err(|cause| field.error(cause))?;
                Engine::Command(command)
            }
            _ => return Err(self.error("an entrant needs a `level` or a `command`")),
        });
        self.set("name", &mut entrant.name, TomlValue::name)?;
        entrant.time = self.time()?;
        Ok(entrant)
    }
}

impl<'a> TomlValue<'a> {
    fn error(self, message: impl Display) -> FileError {
        error_at(self.text, self.value.span(), message)
    }

    /// A string's content, or a number as it was typed.
    fn word(self) -> Result<&'a str, FileError> {
        match self.value.get_ref() {
            DeValue::String(text) => Ok(text),
            DeValue::Integer(_) | DeValue::Float(_) => Ok(&self.text[self.value.span()]),
            _ => Err(self.error("expected a number, or a text in quotes")),
        }
    }

    /// The same, but with a number in plain decimal digits, whichever of TOML's forms it has.
    fn number(self) -> Result<Cow<'a, str>, FileError> {
        match self.value.get_ref() {
            DeValue::Integer(whole) => match i128::from_str_radix(whole.as_str(), whole.radix()) {
                Ok(whole) => Ok(whole.to_string().into()),
                Err(_) => Err(self.error("this number is too large")),
            },
            DeValue::Float(real) => Ok(real.as_str().trim_start_matches('+').into()),
            _ => self.word().map(Cow::from),
        }
    }

    fn parse<T: FromStr<Err: Display>>(self) -> Result<T, FileError> {
        self.number()?.trim().parse().map_err(|cause| self.error(cause))
    }

    fn name(self) -> Result<String, FileError> {
        let name = Some(clipped(self.word()?, LONGEST_NAME)).filter(|name| !name.is_empty());
        name.ok_or_else(|| self.error("a name cannot be empty"))
    }

    fn count<T: TryFrom<u64>>(self) -> Result<T, FileError> {
        let count = parse_count(&self.number()?).map_err(|cause| self.error(cause))?;
        let fitting = u64::try_from(count).ok().and_then(|count| count.try_into().ok());
        fitting.ok_or_else(|| self.error("this number is too large"))
    }

    fn duration(self) -> Result<Duration, FileError> {
        parse_duration(&self.number()?).map_err(|cause| self.error(cause))
    }

    fn format(self) -> Result<Format, FileError> {
        let word = self.word()?.trim().to_lowercase().replace([' ', '_'], "-");
        let named = [Format::RoundRobin, Format::Gauntlet, Format::Swiss]
            .into_iter()
            .find(|one| one.name() == word);
        named.ok_or_else(|| self.error("expected \"round-robin\", \"gauntlet\" or \"swiss\""))
    }

    /// `balanced`, `random`, or the name of a file in the folder `base`.
    fn openings(self, base: &Path, game: &Game) -> Result<Openings, FileError> {
        let word = self.word()?.trim();
        let listed = || Openings::load(&base.join(word), game);
        let unreadable = |cause| self.error(format!("cannot read the openings in {word}: {cause}"));
        Openings::named(word).map_or_else(listed, Ok).map_err(unreadable)
    }

    /// The values of an array. `otherwise` is the message if this is none.
    fn items(self, otherwise: &str) -> Result<impl Iterator<Item = Self> + use<'a>, FileError> {
        let items = self.value.get_ref().as_array().ok_or_else(|| self.error(otherwise))?;
        Ok(items.iter().map(move |value| Self { value, ..self }))
    }

    fn table(self) -> Result<TomlTable<'a>, FileError> {
        let table = self.value.get_ref().as_table();
        let table = table.ok_or_else(|| self.error("expected a table of keys and values"))?;
        Ok(TomlTable { text: self.text, table, span: self.value.span() })
    }

    /// A table that may have only these keys.
    fn section(self, keys: &[&str]) -> Result<TomlTable<'a>, FileError> {
        let section = self.table()?;
        section.allow(keys).map(|()| section)
    }

    fn command(self) -> Result<EngineCommand, FileError> {
        // A command is a list of words, or else a line to split.
        let Ok(items) = self.items("") else { return self.parse() };
        let words = items.map(|item| item.word().map(str::to_owned)).collect::<Result<_, _>>()?;
        EngineCommand::from_words(words).map_err(|cause| self.error(cause))
    }

    fn environment(self) -> Result<Vec<(String, String)>, FileError> {
        let entries = self.table()?.table.iter();
        entries
            .map(|(name, value)| Ok((name.to_string(), Self { value, ..self }.word()?.into())))
            .collect()
    }

    fn sprt(self) -> Result<Sprt, FileError> {
        let section = self.section(SPRT_KEYS)?;
        let number = |key, default| section.field(key).map_or(Ok(default), Self::parse);
        let elo0 = number("elo0", 0.0)?;
        // This one has no default, and `Sprt::new` refuses its absence.
        let elo1 = number("elo1", f64::NAN)?;
        let alpha = number("alpha", Sprt::USUAL_ERROR_RATE)?;
        let beta = number("beta", Sprt::USUAL_ERROR_RATE)?;
        let scale = section.field("model").map(Self::parse).transpose()?.unwrap_or_default();
        let sprt = Sprt::new(elo0, elo1, alpha, beta).map_err(|cause| self.error(cause))?;
        Ok(sprt.with_scale(scale))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::OnTimeout;

    const TWO: &str = "[[entrant]]\nlevel = 'easy'\n[[entrant]]\nlevel = 'easy'\n";

    fn read(text: &str) -> Result<Tournament, FileError> {
        Tournament::from_toml(text, Path::new(""))
    }

    #[test]
    fn version_1_is_read_with_every_setting() {
        let tournament = read(include_str!("../../tests/fixtures/tournament-1.toml"));
        let Tournament { name, entrants, format, games, game, time, sprt, .. } =
            &tournament.clone().unwrap();
        assert_eq!((name.as_str(), *format, *games), ("Zażółć cup", Format::Gauntlet, 4));
        assert_eq!(game.start().to_string(), "<3,0,0,2,2,2,2,2,2>");
        assert_eq!((game.rules().capture.to_string(), game.rules().pie), ("empty".into(), true));
        assert_eq!(*time, TimeControl::PerGame(Duration::from_secs(60)));
        assert_eq!(entrants[1].time, Some(TimeControl::PerMove(Duration::from_millis(2500))));
        assert_eq!(*sprt, Sprt::new(-5.0, 10.5, 0.1, 0.05).ok());
        let Tournament { opening_moves, on_timeout, startup, seed, concurrency, .. } =
            tournament.unwrap();
        assert_eq!((opening_moves, on_timeout, seed, concurrency), (1, OnTimeout::Random, 7, 2));
        assert_eq!(startup, Duration::from_secs(3));
    }

    #[test]
    fn numbers_may_have_any_of_tomls_forms() {
        let settings = "seed = 0xFF\ngames = +2\nopening-moves = 0b11\ngame-time = '5s+0.1s'\n\
                        sprt = { elo0 = -1_0, elo1 = +1_0.5, model = 'normalized' }";
        let tournament = read(&format!("{settings}\n{TWO}")).unwrap();
        assert_eq!((tournament.seed, tournament.games, tournament.opening_moves), (255, 2, 3));
        assert_eq!(tournament.sprt, "-10,10.5,normalized".parse().ok());
        assert_eq!(tournament.time.to_string(), "5s a game and 100ms a move");
    }

    #[test]
    fn unnamed_twins_are_numbered() {
        assert_eq!(read(TWO).unwrap().name, "easy vs easy (2)");
    }

    #[test]
    fn each_fault_is_found_at_its_place() {
        for (before, after, place, words) in [
            ("gmaes = 4", "", (1, 1), "did you mean `games`?"),
            ("games\u{a0}= 4", "", (1, 6), "not a plain space"),
            ("name = “Cup”", "", (1, 8), "straight quotes"),
            (r#"name = "C:\Users""#, "", (1, 13), "single quotes"),
            ("games = 3", "", (1, 9), "in pairs"),
            ("games = -2", "", (1, 9), "whole number"),
            ("games = 2e6", "", (1, 9), "a million"),
            ("pits = 17", "", (1, 8), "1 to 16"),
            ("seeds = 99999999", "", (1, 9), "too large"),
            ("time = 'soon'", "", (1, 8), "such as 30s"),
            ("time = 1\ngame-time = 2", "", (2, 13), "does not go with `time`"),
            ("version = 2\nnovelty = 1", "", (1, 11), "version 2"),
            ("name = \"open", "", (1, 13), "string"),
            ("sprt = { elo0 = 5, elo1 = 0 }", "", (1, 8), "elo0 must be below"),
            ("", "games = 4", (6, 1), "move it above"),
            ("", "name = 'easy'", (6, 8), "an earlier entrant"),
            ("", "[[entrant]]\nname = 'x'", (6, 1), "needs a `level` or a `command`"),
            ("", "[[entrant]]\nlevel = 'godlike'", (7, 9), "expected engine"),
            ("", "[[entrant]]\ncommand = ['./no such thing']", (7, 11), "found no program"),
        ] {
            let error = read(&format!("{before}\n{TWO}{after}")).unwrap_err();
            assert_eq!((error.place.line, error.place.column), place, "{error}");
            assert!(error.message.contains(words), "{error}");
        }
        assert!(read(&TWO.repeat(501)).unwrap_err().message.contains("1,000 entrants"));
        assert!(read("").unwrap_err().message.contains("no entrants"));
    }
}
