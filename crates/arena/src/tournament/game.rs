//! One game of a tournament: starting its two players, refereeing, and ending them.

use std::sync::Arc;
use std::time::Duration;

use plansza_host::Budget;
use plansza_kalah::{ComputerOptions, Ending, Fault, Record, Seat};
use tokio::sync::Mutex;
use tokio::time::timeout;

use super::folder::TournamentFolder;
use super::{Engine, GameResult, Tournament, TournamentError};
use crate::Protocol;
use crate::computer::{BackgroundComputer, seed_of_game};
use crate::engine::{Launch, ending};
use crate::kgp::KgpSession;
use crate::manchester::ManchesterSession;
use crate::process::Process;
use crate::referee::{Contestant, Referee, declare};
use crate::request::Forfeit;

/// How long an engine that has hung up gets to show how it ended.
const TIME_TO_EXIT: Duration = Duration::from_millis(100);

/// What the games of one run share.
pub(super) struct GameRunner {
    tournament: Tournament,
    folder: TournamentFolder,
    computer: ComputerOptions,
    /// Engines that insist on a port connect one at a time, so that we know which is which.
    fixed_ports: Mutex<()>,
}

/// An entrant that has been started for a game.
enum Participant {
    BuiltIn(BackgroundComputer),
    Kgp(Process, KgpSession),
    Manchester(Process, ManchesterSession),
    /// It was started, but never became ready to play.
    Absent(Process, Forfeit),
}

impl GameRunner {
    pub fn new(tournament: Tournament, folder: TournamentFolder, budget: &Budget) -> Self {
        let mut computer = ComputerOptions::default();
        let share = budget.memory() / (2 * tournament.concurrency as u64);
        computer.memory = computer.memory.min(share);
        computer.cache.clone_from(&tournament.cache);
        Self { tournament, folder, computer, fixed_ports: Mutex::new(()) }
    }

    pub async fn play(
        self: Arc<Self>,
        number: usize,
        entrants: [usize; 2],
        mut record: Record,
    ) -> Result<GameResult, TournamentError> {
        let Tournament { on_timeout, seed, .. } = self.tournament;
        let seed = seed_of_game(seed, number as u64);
        let (mut first, mut second) = tokio::try_join!(
            self.start(entrants[0], number, seed_of_game(seed, 0), Seat::First),
            self.start(entrants[1], number, seed_of_game(seed, 1), Seat::Second),
        )?;
        let clocks = entrants.map(|entrant| self.tournament.time_of(entrant));
        let referee = Referee { number: number as u64, clocks, on_timeout, seed };
        let mut detail = match (first.contestant(), second.contestant()) {
            (Ok(first), Ok(second)) => referee.play(&mut record, [first, second], &|_| {}).await,
            (Err(absence), _) => Some(declare(&mut record, Seat::First, absence)),
            (_, Err(absence)) => Some(declare(&mut record, Seat::Second, absence)),
        };

        // The exit status of an engine that hung up says more than the hang-up does.
        if let Ending::Forfeit(side, Fault::Disconnect) = record.ending() {
            let loser = record.game().seat_of(side);
            if let Some(crash) = [&mut first, &mut second][loser as usize].crash().await {
                detail = Some(format!("{} {crash} during the game", record.name(loser)));
            }
        }
        tokio::join!(first.shut_down(), second.shut_down());
        Ok(GameResult { number, entrants, record, detail })
    }

    async fn start(
        &self,
        entrant: usize,
        game: usize,
        seed: u64,
        seat: Seat,
    ) -> Result<Participant, TournamentError> {
        let Tournament { entrants, base, startup, .. } = &self.tournament;
        let command = match &entrants[entrant].engine {
            Engine::Command(command) => command,
            &Engine::Level(level) => {
                return Ok(Participant::BuiltIn(BackgroundComputer::new(
                    level,
                    self.computer.clone().with_seed(seed),
                )));
            }
        };
        let log = self.folder.log(game, seat);
        let port_lock =
            if command.port.is_some() { Some(self.fixed_ports.lock().await) } else { None };
        let launch = command.launch(base, *startup, Some(log)).await;
        drop(port_lock);
        let Launch { process, link } = launch
            .map_err(|cause| TournamentError::Entrant(entrants[entrant].name.clone(), cause))?;
        Ok(match (link, command.protocol) {
            (Err(absence), _) => Participant::Absent(process, absence),
            (Ok(link), Protocol::Manchester) => {
                Participant::Manchester(process, ManchesterSession::new(link, *startup))
            }
            (Ok(link), Protocol::Kgp) => {
                let mut session = KgpSession::new(link);
                match session.greet(*startup).await {
                    Ok(()) => Participant::Kgp(process, session),
                    Err(absence) => Participant::Absent(process, absence),
                }
            }
        })
    }
}

impl Participant {
    fn contestant(&mut self) -> Result<Contestant<'_>, &Forfeit> {
        match self {
            Self::BuiltIn(computer) => Ok(Contestant::BuiltIn(computer)),
            Self::Kgp(_, session) => Ok(Contestant::Kgp(session)),
            Self::Manchester(_, session) => Ok(Contestant::Manchester(session)),
            Self::Absent(_, absence) => Err(absence),
        }
    }

    /// How the process of a player that hung up has ended, if it has.
    async fn crash(&mut self) -> Option<String> {
        let (Self::Kgp(process, _) | Self::Manchester(process, _)) = self else { return None };
        timeout(TIME_TO_EXIT, process.exit()).await.ok().map(ending)
    }

    async fn shut_down(mut self) {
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
