//! `plansza kalah play`.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::ensure;
use plansza_arena::{Opponent, OpponentOptions, manchester_game};
use plansza_host::parse_duration;
use plansza_kalah::{
    Cache, ComputerOptions, Engine, EngineOptions, Game, Level, Limits, Match, Player, Seat,
};

use super::console::{ConsoleMatch, Mover};
use super::flags::{GameFlags, MoveNumberFlag, SearchFlags};
use super::record_file::RecordFile;
use super::seat::Seated;
use crate::terminal::{interrupt_flag, say};

/// Play a game in the console
///
/// A PLAYER is human, engine, random, or a level: beginner, easy, medium, hard, expert, perfect.
/// It may also be the command of your own engine, in quotes, as for a tournament.
/// On your turn type a pit number, hint, undo, resign, help or quit.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  plansza kalah play --north easy
  plansza kalah play --south engine --north human --time 5s --record game.kalah
  plansza kalah play --north \"python3 mine.py\"
  plansza kalah play --resume game.kalah
  plansza kalah play --from game.kalah --at 12 --record retry.kalah")]
pub struct Play {
    /// Who starts as South and moves first [default: human]
    #[arg(long, value_name = "PLAYER")]
    south: Option<Seated>,
    /// Who starts as North [default: engine]
    #[arg(long, value_name = "PLAYER")]
    north: Option<Seated>,
    /// The engine's time for each move or hint
    #[arg(long, value_name = "T", default_value = "1s", value_parser = parse_duration)]
    time: Duration,
    /// Write the game to this file after every move
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Go on with an unfinished game, and keep its record up to date
    #[arg(long, value_name = "FILE", conflicts_with = "GameFlags", group = "recorded")]
    resume: Option<PathBuf>,
    /// Play on from a record, and leave that file as it is
    #[arg(long, value_name = "RECORD", conflicts_with = "GameFlags", group = "recorded")]
    from: Option<PathBuf>,
    #[command(flatten)]
    at: MoveNumberFlag,
    /// The seed of the computer's random choices [default: a new one each game]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Print only the result, as one line of JSON; a human sees the game on standard error
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    game: GameFlags,
    #[command(flatten)]
    engine: SearchFlags,
}

impl Play {
    pub fn run(self) -> anyhow::Result<()> {
        let game = self.set_up()?;
        let file = self.record.clone().or(self.resume.clone()).map(RecordFile::new).transpose()?;

        // Each seat may think: a computer for its moves, or an engine for a human's hints.
        let whole = self.engine.budget();
        let each = whole.clone().with_memory(whole.memory() / 2);
        let mut engine = EngineOptions::from(&each);
        engine.cache = Cache::default_folder();
        let mut computer = ComputerOptions::from(&each).with_fresh_seed();
        computer.seed = self.seed.unwrap_or(computer.seed);
        computer.cache.clone_from(&engine.cache);

        let mut console = ConsoleMatch {
            file,
            movers: Seat::BOTH
                .iter()
                .map(|&seat| self.mover(&game, seat, &computer))
                .collect::<Result<_, _>>()?,
            hint_engine: Engine::new(engine),
            limits: Limits::time(self.time).with_stop(interrupt_flag()),
            out: match (self.json, game.has_human()) {
                (false, _) => Box::new(anstream::stdout()),
                (true, true) => Box::new(anstream::stderr()),
                (true, false) => Box::new(io::sink()),
            },
            game,
        };
        console.play_and_save()?;
        if self.json {
            say!("{}", serde_json::to_string(&console.game.record().outcome())?)?;
        }
        Ok(())
    }

    /// A new match or a resumed one, with the players that the flags name.
    fn set_up(&self) -> anyhow::Result<Match> {
        let usual_players = [Player::Human, Player::Computer(Level::Perfect)];
        let mut start = self.game.game();
        if Seat::BOTH.iter().filter_map(|&seat| self.seated(seat)).any(Seated::is_manchester)
            && start == Game::default()
        {
            start = manchester_game();
        }
        let mut game = Match::between(start, usual_players);
        if let Some(path) = self.resume.as_ref().or(self.from.as_ref()) {
            ensure!(path.as_os_str() != "-", "a game is resumed from a file, not standard input");
            game = Match::new(self.at.read(path)?);
            let summary = game.record().summary();
            let advice =
                if self.at.is_given() { "" } else { " --at goes back to an earlier move." };
            ensure!(!game.has_ended(), "the game in {} is over. {summary}{advice}", path.display());
        }
        for seat in Seat::BOTH {
            match self.seated(seat) {
                Some(&Seated::Player(player)) => game.set_player(seat, player),
                Some(Seated::Program(command)) => game.seat_program(seat, &command.nickname()),
                None => {}
            }
        }
        Ok(game)
    }

    fn seated(&self, seat: Seat) -> Option<&Seated> {
        [&self.south, &self.north][seat as usize].as_ref()
    }

    fn mover(&self, game: &Match, seat: Seat, computer: &ComputerOptions) -> anyhow::Result<Mover> {
        if let Some(Seated::Program(command)) = self.seated(seat) {
            let mut options = OpponentOptions::default();
            options.time = self.time;
            return Ok(Mover::Program(
                Opponent::new(command.clone(), game.game(), seat, options)?.into(),
            ));
        }
        Ok(game
            .computer(seat, computer)
            .map_or(Mover::Human, |computer| Mover::Computer(computer.into())))
    }
}
