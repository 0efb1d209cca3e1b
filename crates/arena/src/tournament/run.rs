//! Playing the games that a folder does not hold yet.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use plansza_host::{default_memory, replace_file};
use plansza_kalah::{ComputerOptions, Ending, Fault, Record, Seat};
use tokio::sync::Mutex;
use tokio::task::JoinSet;
use tokio::time::timeout;

use super::journal::{self, Journal};
use super::schedule::Schedule;
use super::{Engine, GameResult, Results, Tournament, TournamentError};
use crate::engine::{Launch, ending};
use crate::process::Process;
use crate::referee::{Contestant, Forfeit, Referee, declare, transcript};
use crate::thinker::{Thinker, seed_of_game};
use crate::{Protocol, kgp, manchester, stop};

const RECORDS: &str = "games";
const LOGS: &str = "logs";
/// Makes the text of a report.
type Report = fn(&Results) -> String;
const REPORTS: [(&str, Report); 6] = [
    ("standings.txt", Results::text),
    ("standings.csv", Results::standings_csv),
    ("cross-table.csv", Results::cross_table_csv),
    ("games.csv", Results::games_csv),
    ("results.json", Results::json),
    ("index.html", Results::html),
];
/// How long an engine that has hung up gets to show how it ended.
const LAST_WORDS: Duration = Duration::from_millis(100);

/// What a running [`Tournament`] tells its caller.
#[derive(Debug)]
#[non_exhaustive]
pub enum TournamentEvent<'a> {
    /// Play begins, with these results already in the folder.
    Began(&'a Results),
    /// A game has finished and is safely on disk.
    #[non_exhaustive]
    Finished {
        /// That game.
        game: &'a GameResult,
        /// All results so far.
        results: &'a Results,
    },
}

impl Tournament {
    /// Plays the games that `folder` does not hold yet, and writes the reports into it.
    ///
    /// Raising `stop` abandons the games in progress; the next run plays them again.
    ///
    /// # Errors
    /// If the settings are wrong, a command cannot be started, the folder belongs to another
    /// tournament or cannot be written. Finished games are kept.
    pub fn run(
        &self,
        folder: &Path,
        stop: &AtomicBool,
        mut on_event: impl FnMut(TournamentEvent<'_>),
    ) -> Result<Results, TournamentError> {
        self.validate()?;
        let schedule = Schedule::new(self);
        let (mut journal, finished) = Journal::open(folder, self, &schedule)?;
        for path in [RECORDS, LOGS].map(|name| folder.join(name)) {
            fs::create_dir_all(&path).map_err(|cause| TournamentError::Storage(path, cause))?;
        }
        let mut results = Results::new(self.clone());
        for game in finished {
            save_record(folder, &game)?;
            results.add(game);
        }
        on_event(TournamentEvent::Began(&results));

        // Each game takes a score of handles for pipes, sockets and logs.
        let _ = rlimit::increase_nofile_limit(256 + 32 * self.concurrency as u64);
        let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build();
        let runtime = runtime.map_err(|cause| TournamentError::Storage(folder.into(), cause))?;
        let venue = Arc::new(Venue::new(self.clone(), folder.join(LOGS)));
        let unplayed = (0..schedule.len()).filter(|game| results.game(game + 1).is_none());
        let mut unplayed = unplayed.collect::<Vec<_>>().into_iter();
        runtime.block_on(async {
            let mut tables = JoinSet::new();
            while results.verdict().is_none() {
                for game in unplayed.by_ref().take(self.concurrency - tables.len()) {
                    let (entrants, record) = (schedule.entrants(game), schedule.record(game));
                    tables.spawn(Arc::clone(&venue).play(game + 1, entrants, record));
                }
                let finished = tokio::select! {
                    biased;
                    () = stop::raised(stop) => None,
                    finished = tables.join_next() => finished,
                };
                let Some(finished) = finished else { break };
                let game = finished.expect("a game does not panic")?;
                journal.add(&game)?;
                save_record(folder, &game)?;
                results.add(game.clone());
                on_event(TournamentEvent::Finished { game: &game, results: &results });
            }
            tables.shutdown().await;
            Ok(())
        })?;
        for (name, report) in REPORTS {
            save(folder.join(name), &report(&results))?;
        }
        Ok(results)
    }

    /// A name for its folder, which changes with every setting that would forbid resuming.
    pub fn folder_name(&self) -> String {
        const LONGEST_TITLE: usize = 40;
        let words = self.name.split(|character: char| !character.is_alphanumeric());
        let title = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
        let title: String = title.to_lowercase().chars().take(LONGEST_TITLE).collect();
        let checksum = crc32fast::hash(journal::settings(self).to_string().as_bytes());
        format!("{title}-{checksum:08x}").trim_start_matches('-').to_owned()
    }

    /// Removes the games, logs and reports of whatever tournament is in `folder`, and nothing else.
    ///
    /// # Errors
    /// If that tournament is being played, or a file cannot be removed.
    pub fn discard(folder: &Path) -> Result<(), TournamentError> {
        if !folder.join(journal::FILE_NAME).exists() {
            return Ok(());
        }
        let mut journal = Journal::lock(folder)?;
        let numbered = |(subfolder, extension): (&str, &'static str)| {
            let files = fs::read_dir(folder.join(subfolder)).into_iter().flatten().flatten();
            files.map(|file| file.path()).filter(move |path| {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                name.starts_with("game-") && name.ends_with(extension)
            })
        };
        let games = [(RECORDS, ".kalah"), (LOGS, ".log")].into_iter().flat_map(numbered);
        for path in games.chain(REPORTS.map(|(name, _)| folder.join(name))) {
            match fs::remove_file(&path) {
                Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                    return Err(TournamentError::Storage(path, cause));
                }
                _ => {}
            }
        }
        journal.clear()
    }
}

/// Writes a game's record, unless it is there.
fn save_record(folder: &Path, game: &GameResult) -> Result<(), TournamentError> {
    let path = folder.join(RECORDS).join(format!("game-{:04}.kalah", game.number));
    let text = transcript(&game.record, game.detail.as_deref());
    if fs::read(&path).is_ok_and(|saved| saved == text.as_bytes()) {
        Ok(())
    } else {
        save(path, &text)
    }
}

fn save(path: PathBuf, text: &str) -> Result<(), TournamentError> {
    replace_file(&path, |out| out.write_all(text.as_bytes()))
        .map_err(|cause| TournamentError::Storage(path, cause))
}

/// What the games of one run share.
struct Venue {
    tournament: Tournament,
    logs: PathBuf,
    computer: ComputerOptions,
    /// Engines that insist on a port connect one at a time, so that we know which is which.
    fixed_ports: Mutex<()>,
}

/// An entrant that has been called to a game.
enum Player {
    BuiltIn(Thinker),
    Kgp(Process, kgp::Session),
    Manchester(Process, manchester::Session),
    Absent(Process, Forfeit),
}

impl Venue {
    fn new(tournament: Tournament, logs: PathBuf) -> Self {
        let mut computer = ComputerOptions::default();
        let share = default_memory() / (2 * tournament.concurrency as u64);
        computer.memory = computer.memory.min(share);
        computer.cache.clone_from(&tournament.cache);
        Self { tournament, logs, computer, fixed_ports: Mutex::new(()) }
    }

    async fn play(
        self: Arc<Self>,
        number: usize,
        entrants: [usize; 2],
        mut record: Record,
    ) -> Result<GameResult, TournamentError> {
        let Tournament { on_timeout, seed, .. } = self.tournament;
        let seed = seed_of_game(seed, number as u64);
        let (mut first, mut second) = tokio::try_join!(
            self.call(entrants[0], number, seed_of_game(seed, 0), "first"),
            self.call(entrants[1], number, seed_of_game(seed, 1), "second"),
        )?;
        let clocks = entrants.map(|entrant| self.tournament.time_of(entrant));
        let referee = Referee { number: number as u64, clocks, on_timeout, seed };
        let mut detail = match (first.contestant(), second.contestant()) {
            (Ok(first), Ok(second)) => referee.play(&mut record, [first, second], &|_| {}).await,
            (Err(absence), _) => Some(declare(&mut record, Seat::First, absence)),
            (_, Err(absence)) => Some(declare(&mut record, Seat::Second, absence)),
        };
        if let Ending::Forfeit(side, Fault::Disconnect) = record.ending() {
            let loser = record.game().seat_of(side);
            if let Some(crash) = [&mut first, &mut second][loser as usize].crash().await {
                detail = Some(format!("{} {crash} during the game", record.name(loser)));
            }
        }
        tokio::join!(first.dismiss(), second.dismiss());
        Ok(GameResult { number, entrants, record, detail })
    }

    async fn call(
        &self,
        entrant: usize,
        game: usize,
        seed: u64,
        seat: &str,
    ) -> Result<Player, TournamentError> {
        let Tournament { entrants, base, startup, .. } = &self.tournament;
        let command = match &entrants[entrant].engine {
            Engine::Command(command) => command,
            &Engine::Level(level) => {
                return Ok(Player::BuiltIn(Thinker::new(
                    level,
                    self.computer.clone().with_seed(seed),
                )));
            }
        };
        let log = self.logs.join(format!("game-{game:04}-{seat}.log"));
        let turn = if command.port.is_some() { Some(self.fixed_ports.lock().await) } else { None };
        let launch = command.launch(base, *startup, Some(log)).await;
        drop(turn);
        let Launch { process, link } = launch
            .map_err(|cause| TournamentError::Entrant(entrants[entrant].name.clone(), cause))?;
        Ok(match (link, command.protocol) {
            (Err(absence), _) => Player::Absent(process, absence),
            (Ok(link), Protocol::Manchester) => {
                Player::Manchester(process, manchester::Session::new(link, *startup))
            }
            (Ok(link), Protocol::Kgp) => {
                let mut session = kgp::Session::new(link);
                match session.greet(*startup).await {
                    Ok(()) => Player::Kgp(process, session),
                    Err(absence) => Player::Absent(process, absence),
                }
            }
        })
    }
}

impl Player {
    fn contestant(&mut self) -> Result<Contestant<'_>, &Forfeit> {
        match self {
            Self::BuiltIn(thinker) => Ok(Contestant::BuiltIn(thinker)),
            Self::Kgp(_, session) => Ok(Contestant::Kgp(session)),
            Self::Manchester(_, session) => Ok(Contestant::Manchester(session)),
            Self::Absent(_, absence) => Err(absence),
        }
    }

    /// How the process of a player that hung up has ended, if it has.
    async fn crash(&mut self) -> Option<String> {
        let (Self::Kgp(process, _) | Self::Manchester(process, _)) = self else { return None };
        timeout(LAST_WORDS, process.exit()).await.ok().map(ending)
    }

    async fn dismiss(mut self) {
        match &mut self {
            Self::Kgp(_, session) => session.close().await,
            Self::Manchester(_, session) => session.close().await,
            Self::BuiltIn(_) | Self::Absent(..) => {}
        }
        if let Self::Kgp(process, _) | Self::Manchester(process, _) | Self::Absent(process, _) =
            &mut self
        {
            process.end().await;
        }
    }
}
