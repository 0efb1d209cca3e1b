//! Tournaments, played here or game by game elsewhere. A game crosses as JSON, both ways.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use plansza_arena::{
    self as arena, Engine, Entrant, Format, Openings, PlayerFunction, SubmissionOptions,
    TimeControl,
};
use plansza_host::lock;
use plansza_kalah::{self as kalah, Cache, Move};
use pyo3::prelude::*;

use super::game::Game;
use super::record::Record;
use crate::failure::{Failure, Outcome, json, parsed};
use crate::work::{Work, detached, duration};

/// A level or a command; or a function from a native game to the text of a move.
#[derive(FromPyObject)]
enum Player {
    Text(String),
    Function(Py<PyAny>),
}

/// Each takes the place of the usual one, or of a file's.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Settings {
    game: Option<Py<Game>>,
    games: Option<u32>,
    format: Option<String>,
    rounds: Option<u32>,
    time: Option<f64>,
    game_time: Option<String>,
    margin: Option<f64>,
    on_timeout: Option<String>,
    openings: Option<PathBuf>,
    opening_moves: Option<u32>,
    seed: Option<u64>,
    sprt: Option<String>,
    concurrency: Option<usize>,
    /// The folder in which commands start.
    base: Option<PathBuf>,
}

impl Settings {
    fn apply(self, tournament: &mut arena::Tournament) -> Outcome<()> {
        if let Some(game) = self.game {
            tournament.play_on(game.get().0.clone());
        }
        if let Some(name) = self.format {
            let mut formats = [Format::RoundRobin, Format::Gauntlet, Format::Swiss].into_iter();
            tournament.format = formats
                .find(|format| format.name() == name)
                .ok_or_else(|| Failure::input("the formats are round-robin, gauntlet and swiss"))?;
        }
        if let Some(word) = self.openings {
            let listed = || Openings::load(&word, &tournament.game);
            let openings = Openings::named(&word.to_string_lossy()).map_or_else(listed, Ok);
            tournament.openings = openings.map_err(|cause| Failure::from(cause).in_file(&word))?;
        }
        let of_move = self.time.map(duration).transpose()?.map(TimeControl::PerMove);
        let of_game = self.game_time.as_deref().map(TimeControl::of_game).transpose()?;
        tournament.time = of_game.or(of_move).unwrap_or(tournament.time);
        tournament.margin = self.margin.map_or(Ok(tournament.margin), duration)?;
        tournament.on_timeout =
            self.on_timeout.as_deref().map_or(Ok(tournament.on_timeout), parsed)?;
        tournament.sprt = self.sprt.as_deref().map(parsed).transpose()?.or(tournament.sprt);
        tournament.games = self.games.unwrap_or(tournament.games);
        tournament.rounds = self.rounds.or(tournament.rounds);
        tournament.opening_moves = self.opening_moves.unwrap_or(tournament.opening_moves);
        tournament.seed = self.seed.unwrap_or(tournament.seed);
        tournament.concurrency = self.concurrency.unwrap_or(tournament.concurrency);
        tournament.base = self.base.unwrap_or_else(|| tournament.base.clone());
        tournament.cache = Cache::default_folder();
        Ok(())
    }
}

/// Calls a player from one of the referee's threads.
fn ask(function: &Py<PyAny>, game: &kalah::Game) -> Result<Move, String> {
    let call = |py: Python<'_>| {
        let answer =
            function.call1(py, (Game(game.clone()),)).and_then(|answer| answer.extract(py));
        answer.map_err(|error: PyErr| format!("raised {error}"))
    };
    let text: String = Python::try_attach(call).ok_or("was ended with Python")??;
    text.parse().map_err(|_| format!("returned {text:.40}, which is no move"))
}

fn entrant((name, player): (Option<String>, Player)) -> Outcome<Entrant> {
    let mut entrant = Entrant::new(match player {
        Player::Text(text) => parsed(&text)?,
        Player::Function(function) => {
            Engine::Function(PlayerFunction::new(move |game| ask(&function, game)))
        }
    });
    entrant.name = name.unwrap_or(entrant.name);
    Ok(entrant)
}

/// The tournament of a file, or of the submissions in a folder.
fn read(path: &Path) -> Outcome<arena::Tournament> {
    if plansza_host::files::info(path).is_some_and(|found| found.is_folder) {
        let submissions = arena::submissions(path, &SubmissionOptions::default())?;
        Ok(arena::Tournament::of_class(Vec::new(), submissions))
    } else {
        Ok(arena::Tournament::load(path)?)
    }
}

#[pyclass(frozen, module = "plansza._native")]
pub struct Tournament(Arc<arena::Tournament>);

#[pymethods]
impl Tournament {
    /// Of what is at `path`, or else of the `entrants`.
    #[new]
    fn new(
        path: Option<PathBuf>,
        entrants: Vec<(Option<String>, Player)>,
        settings: Settings,
    ) -> Outcome<Self> {
        let mut tournament = match path {
            Some(path) => read(&path).map_err(|failure| failure.in_file(&path))?,
            None => {
                arena::Tournament::new(entrants.into_iter().map(entrant).collect::<Outcome<_>>()?)
            }
        };
        settings.apply(&mut tournament)?;
        Ok(Self(Arc::new(tournament)))
    }

    /// Where the command line would keep it.
    fn usual_folder(&self) -> PathBuf {
        self.0.folder_in(Path::new("kalah-tournaments"))
    }

    fn run(&self, py: Python<'_>, folder: PathBuf, work: &Work) -> PyResult<Results> {
        let tournament = Arc::clone(&self.0);
        work.run(py, move |budget| Ok(Results(tournament.run_within(&folder, budget, |_| {})?)))
    }

    fn open(&self, py: Python<'_>, folder: PathBuf, work: &Work) -> PyResult<OpenTournament> {
        let tournament = Arc::clone(&self.0);
        work.run(py, move |budget| {
            Ok(OpenTournament(Mutex::new(Some(tournament.open(&folder, budget)?))))
        })
    }

    fn play_game(
        &self,
        py: Python<'_>,
        game: String,
        scratch: PathBuf,
        work: &Work,
    ) -> PyResult<String> {
        let tournament = Arc::clone(&self.0);
        work.run(py, move |budget| {
            json(&tournament.play_game(serde_json::from_str(&game)?, &scratch, budget)?)
        })
    }
}

/// It is empty once it has been closed.
#[pyclass(frozen, module = "plansza._native")]
pub struct OpenTournament(Mutex<Option<arena::OpenTournament>>);

fn closed() -> Failure {
    Failure::input("the tournament is closed")
}

impl OpenTournament {
    fn with_open<T: Send>(
        &self,
        py: Python<'_>,
        task: impl FnOnce(&mut arena::OpenTournament) -> Outcome<T> + Send,
    ) -> Outcome<T> {
        detached(py, || task(lock(&self.0).as_mut().ok_or_else(closed)?))
    }
}

#[pymethods]
impl OpenTournament {
    fn next_game(&self, py: Python<'_>) -> Outcome<Option<String>> {
        self.with_open(py, |open| open.next_game()?.as_ref().map(json).transpose())
    }

    fn accept(&self, py: Python<'_>, report: &str) -> Outcome<()> {
        self.with_open(py, |open| Ok(open.accept(&serde_json::from_str(report)?)?))
    }

    fn is_complete(&self, py: Python<'_>) -> Outcome<bool> {
        self.with_open(py, |open| Ok(open.results().is_complete()))
    }

    /// The games that are played, and all that there are.
    fn count(&self, py: Python<'_>) -> Outcome<(usize, u64)> {
        self.with_open(py, |open| {
            Ok((open.results().played(), open.results().tournament().total_games()))
        })
    }

    /// Writes the reports, and frees the folder.
    fn close(&self, py: Python<'_>) -> Outcome<Results> {
        detached(py, || {
            let open = lock(&self.0).take().ok_or_else(closed)?;
            open.save_reports()?;
            Ok(Results(open.into_results()))
        })
    }
}

#[pyclass(frozen, module = "plansza._native")]
pub struct Results(arena::Results);

#[pymethods]
impl Results {
    fn json(&self, py: Python<'_>) -> Outcome<String> {
        detached(py, || {
            let mut text = Vec::new();
            self.0.write_json(&mut text)?;
            Ok(String::from_utf8(text)?)
        })
    }

    fn text(&self, py: Python<'_>) -> Outcome<String> {
        detached(py, || Ok(self.0.text()))
    }

    fn records(&self, py: Python<'_>) -> Outcome<Vec<Record>> {
        detached(py, || self.0.read_games()?.map(|game| Ok(Record(game?.record))).collect())
    }
}
