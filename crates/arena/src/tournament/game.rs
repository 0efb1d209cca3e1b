//! One game of a tournament: starting its two players, refereeing, and ending them.

use std::sync::Arc;

use plansza_host::Budget;
use plansza_kalah::{ComputerOptions, Ending, Fault, Record, Seat};
use tokio::sync::Mutex;

use super::folder::TournamentFolder;
use super::schedule::ScheduledGame;
use super::{Engine, GameResult, Tournament, TournamentError};
use crate::computer::{BackgroundComputer, seed_of_game};
use crate::participant::{Participant, last_words};
use crate::referee::{Referee, declare};
use crate::transcript::Transcript;

/// What the games of one run share.
pub(super) struct GameRunner {
    tournament: Tournament,
    folder: TournamentFolder,
    computer: ComputerOptions,
    /// Engines that insist on a port connect one at a time, so that we know which is which.
    fixed_ports: Mutex<()>,
}

impl GameRunner {
    pub fn new(tournament: Tournament, folder: TournamentFolder, budget: &Budget) -> Self {
        let mut computer = ComputerOptions::default();
        let share = budget.memory() / (2 * tournament.concurrency as u64);
        computer.memory = computer.memory.min(share);
        computer.cache.clone_from(&tournament.cache);
        Self { tournament, folder, computer, fixed_ports: Mutex::new(()) }
    }

    pub async fn play(self: Arc<Self>, game: ScheduledGame) -> Result<GameResult, TournamentError> {
        let Tournament { on_timeout, margin, seed, .. } = self.tournament;
        let seed = seed_of_game(seed, game.number as u64);
        let transcript = Transcript::start();
        let (mut first, mut second) = tokio::try_join!(
            self.start(&game, Seat::First, seed, &transcript),
            self.start(&game, Seat::Second, seed, &transcript),
        )?;

        let ScheduledGame { number, entrants, mut record } = game;
        let clocks = entrants.map(|entrant| self.tournament.time_of(entrant));
        let referee = Referee { number: number as u64, clocks, margin, on_timeout, seed };
        let mut both_lost = false;
        let mut detail = match (first.contestant(), second.contestant()) {
            (Ok(first), Ok(second)) => referee.play(&mut record, [first, second], &|_| {}).await,
            (Err(absence), Ok(_)) => Some(declare(&mut record, Seat::First, absence)),
            (Ok(_), Err(absence)) => Some(declare(&mut record, Seat::Second, absence)),
            (Err(first), Err(second)) => {
                both_lost = true;
                let first = declare(&mut record, Seat::First, first);
                Some(format!("{first}, and {}", declare(&mut record, Seat::Second, second)))
            }
        };

        // How a process ended, and what it last printed, say more than a hang-up does.
        let vanished = vanished(&record).filter(|_| !both_lost);
        if let Some(loser) = vanished
            && let Some(crash) = [&mut first, &mut second][loser as usize].crash().await
        {
            detail = Some(format!("{} {crash}", record.name(loser)));
        }
        let outputs: [String; 2] = tokio::join!(first.shut_down(), second.shut_down()).into();
        if let Some((loser, detail)) = vanished.zip(detail.as_mut()) {
            let command = self.tournament.entrants[entrants[loser as usize]].command();
            *detail += &last_words(&outputs[loser as usize], command);
        }
        if let Some(text) =
            transcript.text(Seat::BOTH.map(|seat| record.name(seat)), detail.as_deref())
        {
            self.folder.save_transcript(number, &text);
        }
        Ok(GameResult { number, entrants, record, detail, both_lost })
    }

    async fn start(
        &self,
        game: &ScheduledGame,
        seat: Seat,
        seed: u64,
        transcript: &Transcript,
    ) -> Result<Participant, TournamentError> {
        let Tournament { entrants, base, startup, .. } = &self.tournament;
        let entrant = &entrants[game.entrants[seat as usize]];
        let command = match &entrant.engine {
            Engine::Command(command) => command,
            Engine::Function(function) => return Ok(Participant::Function(function.clone())),
            &Engine::Level(level) => {
                let options = self.computer.clone().with_seed(seed_of_game(seed, seat as u64));
                return Ok(Participant::BuiltIn(BackgroundComputer::new(level, options)));
            }
        };
        let log = self.folder.log(game.number, seat);
        let port_lock =
            if command.port.is_some() { Some(self.fixed_ports.lock().await) } else { None };
        let launch = command.launch(base, *startup, Some(log)).await;
        drop(port_lock);
        let launch =
            launch.map_err(|cause| TournamentError::Entrant(entrant.name.clone(), cause))?;
        Ok(Participant::greet(launch, command.protocol, *startup, Some(transcript.of(seat))).await)
    }
}

/// The player who lost by hanging up or ending.
fn vanished(record: &Record) -> Option<Seat> {
    let Ending::Forfeit(side, Fault::Disconnect) = record.ending() else { return None };
    Some(record.game().seat_of(side))
}
