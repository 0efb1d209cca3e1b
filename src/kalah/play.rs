//! `plansza kalah play`.

use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::path::PathBuf;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use anyhow::ensure;
use plansza_host::{Thread, parse_duration};
use plansza_kalah::{
    Cache, Computer, ComputerOptions, Engine, EngineOptions, Level, Limits, Match, Move, Player,
    Scope, Seat, Side,
};

use super::drawing::{colour, draw_board};
use super::flags::{GameFlags, SearchFlags};
use super::typed_line::{TypedLine, choices, parse_typed_line};

use super::record_file::{self, RecordFile};
use crate::terminal::{Failures, interrupt_flag, say, was_interrupted};

const HELP: &str = "\
Type the number of one of your pits. Its seeds are sown one by one toward your store and on round
the board. A last seed in your store earns an extra turn; in an empty pit of yours it captures the
seeds that face it. When a row is empty the game ends, and the fuller store wins.
  hint    ask the engine         swap    take the other side (pie rule only)
  undo    take back your move    resign  give up        quit    leave the game unfinished";

/// Play a game in the console
///
/// A PLAYER is human, engine, random, or a level: beginner, easy, medium, hard, expert, perfect.
/// On your turn type a pit number, hint, undo, resign, help or quit.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  plansza kalah play --north easy
  plansza kalah play --south engine --north human --time 5s --record game.kalah
  plansza kalah play --resume game.kalah")]
pub struct Play {
    /// Who starts as South and moves first [default: human]
    #[arg(long, value_name = "PLAYER")]
    south: Option<Player>,
    /// Who starts as North [default: engine]
    #[arg(long, value_name = "PLAYER")]
    north: Option<Player>,
    /// The engine's time for each move or hint
    #[arg(long, value_name = "T", default_value = "1s", value_parser = parse_duration)]
    time: Duration,
    /// Write the game to this file after every move
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Go on with an unfinished game, and keep its record up to date
    #[arg(long, value_name = "FILE", conflicts_with = "GameFlags")]
    resume: Option<PathBuf>,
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
        let file = self.record.or(self.resume).map(RecordFile::new).transpose()?;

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
            computers: Seat::BOTH.map(|seat| game.computer(seat, &computer)),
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
        let mut game = Match::between(self.game.game(), usual_players);
        if let Some(path) = &self.resume {
            ensure!(path.as_os_str() != "-", "a game is resumed from a file, not standard input");
            game = Match::new(record_file::read(path)?);
            let summary = game.record().summary();
            ensure!(!game.has_ended(), "the game in {} is over. {summary}", path.display());
        }
        if let Some(player) = self.south {
            game.set_player(Seat::First, player);
        }
        if let Some(player) = self.north {
            game.set_player(Seat::Second, player);
        }
        Ok(game)
    }
}

/// A match that is shown in the console, and saved after every change.
struct ConsoleMatch {
    game: Match,
    file: Option<RecordFile>,
    /// By seat; none for a human.
    computers: [Option<Computer>; 2],
    hint_engine: Engine,
    limits: Limits,
    out: Box<dyn Write>,
}

/// What the player to move has decided.
enum TurnChoice {
    Play(Move),
    Undo,
    Resign,
    Leave,
}

impl ConsoleMatch {
    /// However the play ends, the record is saved.
    fn play_and_save(&mut self) -> anyhow::Result<()> {
        let mut failures = Failures::default();
        failures.note(self.play());
        if let Some(file) = &self.file {
            failures.note(file.finish(self.game.record()));
        }
        failures.outcome()?;
        if let Some(path) = self.file.as_ref().and_then(RecordFile::path_to_reopen) {
            let next = if self.game.has_ended() { "review" } else { "play --resume" };
            writeln!(self.out, "Saved. Next: plansza kalah {next} {}", path.display())?;
        }
        Ok(())
    }

    fn play(&mut self) -> anyhow::Result<()> {
        self.save()?;
        if self.game.has_human() {
            writeln!(self.out, "Type a pit number to sow it, or hint, undo, help or quit.")?;
        }
        while let Some(player) = self.game.awaited() {
            let started = Instant::now();
            if player == Player::Human || !self.game.has_human() {
                self.draw()?;
            }
            match self.choose()? {
                TurnChoice::Play(choice) => {
                    let played = self.game.play(choice, Some(started.elapsed()))?;
                    self.save()?;
                    writeln!(self.out, "{played}")?;
                }
                TurnChoice::Undo => {
                    let undone = self.game.undo();
                    self.save()?;
                    for played in undone {
                        writeln!(
                            self.out,
                            "Took back {}'s {}.",
                            played.side,
                            played.choice.name()
                        )?;
                    }
                }
                TurnChoice::Resign => {
                    self.game.resign();
                    self.save()?;
                }
                TurnChoice::Leave => break,
            }
        }

        if self.game.game().is_over() {
            self.draw()?;
        }
        Ok(writeln!(self.out, "{}", self.game.record().summary())?)
    }

    fn save(&self) -> anyhow::Result<()> {
        self.file.as_ref().map_or(Ok(()), |file| file.update(self.game.record()))
    }

    /// Draws the board with a lone human's row at the bottom.
    fn draw(&mut self) -> io::Result<()> {
        let game = self.game.game();
        let near = self.game.lone_human().map_or(Side::South, |seat| game.side_of(seat));
        writeln!(self.out, "\n{}\n", draw_board(game, near))
    }

    fn choose(&mut self) -> io::Result<TurnChoice> {
        let game = self.game.game();
        match &mut self.computers[game.seat_to_move() as usize] {
            Some(computer) => {
                // A search that was cut short does not get to spoil the game.
                let choice = computer.choose(game, &self.limits).filter(|_| !was_interrupted());
                Ok(choice.map_or(TurnChoice::Leave, TurnChoice::Play))
            }
            None => self.ask(),
        }
    }

    /// Talks to the human whose turn it is, until they decide something.
    fn ask(&mut self) -> io::Result<TurnChoice> {
        loop {
            let game = self.game.game();
            let side = game.to_move();
            write!(self.out, "{0}{side}{0:#} to move ({1}): ", colour(side), choices(game))?;
            self.out.flush()?;
            let line = await_line()?;
            if line.is_none() || !io::stdin().is_terminal() {
                writeln!(self.out)?;
            }
            match line.map_or(Ok(TypedLine::Quit), |line| parse_typed_line(&line, game)) {
                Ok(TypedLine::Move(choice)) => return Ok(TurnChoice::Play(choice)),
                Ok(TypedLine::Quit) => return Ok(TurnChoice::Leave),
                Ok(TypedLine::Resign) => return Ok(TurnChoice::Resign),
                Ok(TypedLine::Undo) if self.game.can_undo() => return Ok(TurnChoice::Undo),
                Ok(TypedLine::Undo) => writeln!(self.out, "You have no move to take back.")?,
                Ok(TypedLine::Hint) => self.hint()?,
                Ok(TypedLine::Help) => writeln!(self.out, "{HELP}")?,
                Err(explanation) => writeln!(self.out, "Try again: {explanation}.")?,
            }
        }
    }

    fn hint(&mut self) -> io::Result<()> {
        let analysis = self.hint_engine.analyze(self.game.game(), Scope::Play, &self.limits);
        let Some(best) = analysis.best() else { return Ok(()) };
        let best = best.choice.name();
        let value = analysis.value;
        let certainty = if value.exact().is_some() { "with perfect play" } else { "by estimate" };
        writeln!(self.out, "Hint: {best}, for a final store difference of {value} {certainty}.")
    }
}

/// Like [`read_line`], but a signal ends the input too. Reading cannot be interrupted, so it is
/// left to a thread.
fn await_line() -> io::Result<Option<String>> {
    /// Too short for a person to notice.
    const POLL_INTERVAL: Duration = Duration::from_millis(25);
    let (sender, lines) = mpsc::channel();
    Thread::spawn("input", move || sender.send(read_line()).is_ok())?;
    while !was_interrupted() {
        if let Ok(line) = lines.recv_timeout(POLL_INTERVAL) {
            return line;
        }
    }
    Ok(None)
}

/// The start of the next line of standard input, or none at its end.
fn read_line() -> io::Result<Option<String>> {
    const LONGEST: u64 = 1024;
    let mut input = io::stdin().lock();
    let mut line = Vec::new();
    if input.by_ref().take(LONGEST).read_until(b'\n', &mut line)? == 0 {
        return Ok(None);
    }
    if line.len() as u64 == LONGEST && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
    }
    Ok(Some(String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').to_owned()))
}
