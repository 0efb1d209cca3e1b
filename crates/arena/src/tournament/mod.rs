//! Many games between engines, resumable at any moment.
//!
//! A tournament's settings fix a numbered list of games ([`schedule`]). Each finished game is one
//! line of a [`journal`], and every report is worked out from that alone.

mod entrant;
mod file;
mod finished;
mod folder;
mod game;
mod game_result;
mod journal;
mod names;
mod open;
mod openings;
mod page;
mod pairings;
mod remote;
mod report;
mod results;
mod run;
mod schedule;
mod settings;
mod swiss;
mod text_file;

use std::collections::HashSet;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use plansza_kalah::{Game, Rules, Side};

pub use entrant::{Engine, Entrant};
pub use game_result::GameResult;
pub use open::OpenTournament;
pub use openings::{Opening, Openings};
pub use remote::GameReport;
pub use results::{Results, Score};
pub use run::TournamentEvent;
pub use schedule::ScheduledGame;
pub use text_file::{FileError, TournamentLoadError};

use crate::{CommandError, OnTimeout, Sprt, Submission, TimeControl, manchester_game};

/// The most games in a tournament.
const MOST_GAMES: u64 = 1_000_000;
const MOST_AT_ONCE: usize = 256;
const LONGEST_OPENING: u32 = 100;

/// Who plays whom, and how. Start from [`Tournament::new`] or [`Tournament::load`].
///
/// ```
/// use plansza_arena::{Entrant, Tournament};
///
/// let entrants = [Entrant::new("easy".parse()?), Entrant::new("random".parse()?)];
/// let mut tournament = Tournament::new(entrants.into());
/// tournament.games = 4;
/// let folder = tempfile::tempdir()?;
/// let results = tournament.run(folder.path(), &false.into(), |_| {})?;
/// assert_eq!(results.score(0).games(), 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tournament {
    /// The title of its reports.
    pub name: String,
    /// Two or more, with different names.
    pub entrants: Vec<Entrant>,
    /// Which of them meet.
    pub format: Format,
    /// The games of each pairing: an even number, since sides are exchanged. By default 20.
    pub games: u32,
    /// The rounds of a Swiss tournament, in each of which a pairing has its games. By default two
    /// more than it takes to leave one entrant unbeaten.
    pub rounds: Option<u32>,
    /// The board and the rules.
    pub game: Game,
    /// What both games of a pair start from; by default balanced openings.
    pub openings: Openings,
    /// The random moves that start both games of a pair; by default 4. Games with a Manchester
    /// agent have none, because that protocol cannot impose a move.
    pub opening_moves: u32,
    /// Each player's time; by default one second a move.
    pub time: TimeControl,
    /// How long after its time an engine's first legal move still counts; by default not at all.
    pub margin: Duration,
    /// What happens when a KGP engine's time runs out.
    pub on_timeout: OnTimeout,
    /// How long a KGP engine may take to connect, and again to choose its mode. A Manchester agent
    /// gets this much more for its first move. By default 10 s.
    pub startup: Duration,
    /// The seed of the openings and of all other random choices.
    pub seed: u64,
    /// How many games are played at once; by default one.
    pub concurrency: usize,
    /// A test of the first of two entrants against the second, which ends play once it is decided.
    pub sprt: Option<Sprt>,
    /// The folder from which the entrants' relative folders start; empty for the current one.
    pub base: PathBuf,
    /// The folder in which the built-in engine keeps its endgame tables between games; by default
    /// none.
    pub cache: Option<PathBuf>,
    /// The submissions that cannot play. The reports name them, and say why.
    pub skipped: Vec<Submission>,
    /// For each entrant that it was made with.
    given_names: Vec<GivenName>,
}

/// The name that [`Tournament::new`] gave an entrant, and the one that only a number would have.
#[derive(Clone, Debug, PartialEq)]
struct GivenName {
    shown: String,
    numbered: String,
}

/// Which entrants meet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Each meets every other.
    #[default]
    RoundRobin,
    /// The first meets every other.
    Gauntlet,
    /// In each round, each meets one who has scored about as well.
    Swiss,
}

impl Format {
    /// The word for it in files: `round-robin`, `gauntlet` or `swiss`.
    pub fn name(self) -> &'static str {
        match self {
            Self::RoundRobin => "round-robin",
            Self::Gauntlet => "gauntlet",
            Self::Swiss => "swiss",
        }
    }
}

/// Why a tournament cannot be played, or played on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TournamentError {
    /// The settings contradict each other or pass a limit.
    #[error("{0}")]
    Setting(String),
    /// The command of the entrant with this name cannot be started.
    #[error("entrant {0} cannot play")]
    Entrant(String, #[source] CommandError),
    /// This file or folder cannot be read or written.
    #[error("cannot use {}", .0.display())]
    Storage(PathBuf, #[source] io::Error),
    /// Another process is playing in this folder.
    #[error("another tournament is being played in {}", .0.display())]
    Busy(PathBuf),
    /// This folder holds the games of a tournament that differs in the named setting.
    #[error("{} holds a tournament with another setting for `{}`", .0.display(), .1)]
    Different(PathBuf, String),
    /// The budget was stopped while the games that the folder holds were being read.
    #[error("stopped while reading the games played so far; all of them are kept")]
    Stopped,
    /// The journal is damaged, or comes from a newer version.
    #[error("{}, line {line}: {message}", path.display())]
    #[non_exhaustive]
    Journal {
        /// The journal.
        path: PathBuf,
        /// The line at fault, counted from 1.
        line: usize,
        /// What is wrong with it.
        message: String,
    },
}

/// Settings that cannot be played.
struct Contradiction {
    /// The keys of a tournament file that may be to blame.
    keys: &'static [&'static str],
    message: String,
}

impl Tournament {
    /// A round robin on the usual board, or on [`manchester_game`] if an entrant needs it.
    /// Entrants that share a name show how their commands differ, or else are numbered.
    pub fn new(mut entrants: Vec<Entrant>) -> Self {
        let mut numbered = entrants.clone();
        names::number_namesakes(&mut numbered);
        names::show_differences(&mut entrants);
        names::number_namesakes(&mut entrants);
        let given = |(shown, numbered): (&Entrant, Entrant)| GivenName {
            shown: shown.name.clone(),
            numbered: numbered.name,
        };
        let manchester = entrants.iter().any(Entrant::is_manchester);
        Self {
            name: Self::usual_name(&entrants),
            given_names: entrants.iter().zip(numbered).map(given).collect(),
            entrants,
            format: Format::default(),
            games: 20,
            rounds: None,
            openings: Openings::default(),
            margin: Duration::ZERO,
            skipped: Vec::new(),
            game: if manchester { manchester_game() } else { Game::default() },
            opening_moves: 4,
            time: TimeControl::PerMove(Duration::from_secs(1)),
            on_timeout: OnTimeout::default(),
            startup: Duration::from_secs(10),
            seed: 0,
            concurrency: 1,
            sprt: None,
            base: PathBuf::new(),
            cache: None,
        }
    }

    /// A tournament of some entrants, and of all the submissions that can be started.
    pub fn of_class(mut entrants: Vec<Entrant>, submissions: Vec<Submission>) -> Self {
        let mut skipped = Vec::new();
        for submission in submissions {
            match submission.command {
                Ok(command) => entrants.push(Entrant {
                    name: submission.name,
                    ..Entrant::new(Engine::Command(command))
                }),
                Err(_) => skipped.push(submission),
            }
        }
        Self { skipped, ..Self::new(entrants) }
    }

    fn usual_name(entrants: &[Entrant]) -> String {
        match entrants {
            [first, second] => format!("{} vs {}", first.name, second.name),
            _ => "Kalah tournament".to_owned(),
        }
    }

    /// Sets the board and the rules. With a Manchester entrant, seven pits of seven seeds bring the
    /// rest of that game's rules with them.
    pub fn play_on(&mut self, game: Game) {
        let manchester = manchester_game();
        let implied = self.entrants.iter().any(Entrant::is_manchester)
            && game.start() == manchester.start()
            && game.rules().with_pie(false) == Rules::default();
        self.game = if implied { manchester } else { game };
    }

    /// How many games it has, unless an SPRT ends it early.
    pub fn total_games(&self) -> u64 {
        let others = self.entrants.len().saturating_sub(1) as u64;
        let pairings = match self.format {
            Format::RoundRobin => others * (others + 1) / 2,
            Format::Gauntlet => others,
            Format::Swiss => self.entrants.len() as u64 / 2 * u64::from(self.swiss_rounds()),
        };
        pairings.saturating_mul(self.games.into())
    }

    fn swiss_rounds(&self) -> u32 {
        self.rounds.unwrap_or_else(|| swiss::usual_rounds(self.entrants.len().max(2)))
    }

    fn games_a_swiss_round(&self) -> usize {
        self.entrants.len() / 2 * self.games as usize
    }

    /// The Swiss round of a game, both counted from 0.
    fn swiss_round(&self, game: usize) -> Option<usize> {
        (self.format == Format::Swiss).then(|| game / self.games_a_swiss_round())
    }

    /// Checks the settings, and that every entrant's program exists.
    ///
    /// # Errors
    /// [`TournamentError::Setting`] or [`TournamentError::Entrant`], for the first fault found.
    pub fn validate(&self) -> Result<(), TournamentError> {
        if let Err(Contradiction { message, .. }) = self.check_settings() {
            return Err(TournamentError::Setting(message));
        }
        for entrant in &self.entrants {
            if let Some(Err(cause)) = entrant.command().map(|command| command.locate(&self.base)) {
                return Err(TournamentError::Entrant(entrant.name.clone(), cause));
            }
        }
        Ok(())
    }

    fn check_settings(&self) -> Result<(), Contradiction> {
        let refuse = |keys, message: &str| Err(Contradiction { keys, message: message.to_owned() });
        let entrants = &self.entrants;
        if entrants.len() < 2 {
            return refuse(&["entrant"][..], "a tournament needs at least two entrants");
        }
        let mut names = HashSet::new();
        if let Some(twin) = entrants.iter().find(|entrant| !names.insert(&entrant.name)) {
            return refuse(&["entrant"], &format!("two entrants are named {}", twin.name));
        }
        if self.games == 0 || !self.games.is_multiple_of(2) {
            let message = "games come in pairs with sides exchanged; ask for 2, 4, 6 or so on";
            return refuse(&["games"], message);
        }
        if self.total_games() > MOST_GAMES {
            let message =
                format!("that makes {} games; the limit is a million", self.total_games());
            return refuse(&["games"], &message);
        }
        if !(1..=MOST_AT_ONCE).contains(&self.concurrency) {
            let message = format!("from 1 to {MOST_AT_ONCE} games can be played at once");
            return refuse(&["concurrency"], &message);
        }
        if self.opening_moves > LONGEST_OPENING {
            let message = format!("an opening has at most {LONGEST_OPENING} moves");
            return refuse(&["opening-moves"], &message);
        }
        if self.sprt.is_some() && entrants.len() != 2 {
            return refuse(&["sprt"], "an SPRT compares exactly two entrants");
        }
        if self.rounds == Some(0) || (self.rounds.is_some() && self.format != Format::Swiss) {
            return refuse(&["rounds"], "only a Swiss tournament has rounds, and one at least");
        }
        if let Openings::Listed(openings) = &self.openings
            && (openings.is_empty()
                || openings.iter().any(|one| one.game(self.game.rules()).is_none()))
        {
            return refuse(
                &["openings"],
                "the listed openings cannot all be played by these rules",
            );
        }
        if self.game.first_to_move() != Side::South {
            return refuse(
                &["position"],
                "in a tournament South moves first; turn the board round",
            );
        }
        if self.game.is_over() {
            return refuse(
                &["position"],
                "the game is over before it starts; give each row a seed",
            );
        }
        if let Some(agent) = entrants.iter().find(|entrant| entrant.is_manchester())
            && self.game != manchester_game()
        {
            let only = "plays only 7 pits of 7 seeds with standard captures";
            let message = format!("{} speaks the Manchester protocol, which {only}", agent.name);
            return refuse(&["pits", "seeds", "position", "capture"], &message);
        }
        Ok(())
    }

    fn time_of(&self, entrant: usize) -> TimeControl {
        self.entrants[entrant].time.unwrap_or(self.time)
    }
}
