//! `plansza kalah play`.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::ensure;
use plansza_host::parse_duration;
use plansza_kalah::{
    Computer, ComputerOptions, Ending, Engine, EngineOptions, Fault, Level, Limits, Move, Note,
    Player, Record, Scope, Seat, Side,
};

use super::drawing::{colour, draw_board};
use super::entry::{Entry, choices, parse_entry};
use super::flags::{EngineFlags, GameFlags};
use super::json::result_json;
use super::record_file;
use crate::terminal::say;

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
    engine: EngineFlags,
}

impl Play {
    pub fn run(self) -> anyhow::Result<()> {
        let (record, players) = self.set_up()?;
        let has_human = players.contains(&Player::Human);
        let mut options = self.engine.options();
        // Each seat may think: a computer for its moves, or the adviser for a human's hints.
        options.memory /= 2;
        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(()));
        let mut table = Table {
            record,
            file: self.record.or(self.resume),
            computers: Seat::BOTH.map(|seat| {
                players[seat as usize].level().map(|level| computer(level, seed, seat, &options))
            }),
            adviser: Engine::new(options),
            limits: Limits::time(self.time),
            out: match (self.json, has_human) {
                (false, _) => Box::new(anstream::stdout()),
                (true, true) => Box::new(anstream::stderr()),
                (true, false) => Box::new(io::sink()),
            },
        };
        table.play()?;
        if self.json {
            say!("{}", result_json(&table.record))?;
        }
        Ok(())
    }

    /// The record to play on, and the player of each seat.
    fn set_up(&self) -> anyhow::Result<(Record, [Player; 2])> {
        let mut record = Record::new(self.game.game(), ["human", "engine"]);
        if let Some(path) = &self.resume {
            ensure!(path.as_os_str() != "-", "a game is resumed from a file, not standard input");
            record = record_file::read(path)?;
            let ended = record.ending() != Ending::Unfinished;
            ensure!(!ended, "the game in {} is over. {}", path.display(), record.summary());
        }
        let players = Seat::BOTH.map(|seat| match [self.south, self.north][seat as usize] {
            Some(player) => {
                record.rename(seat, &player.to_string());
                player
            }
            None => Player::named(record.name(seat)),
        });
        Ok((record, players))
    }
}

fn computer(level: Level, seed: u64, seat: Seat, engine: &EngineOptions) -> Computer {
    let seed = seed.wrapping_mul(2).wrapping_add(seat as u64);
    let mut options = ComputerOptions::default().with_seed(seed);
    (options.threads, options.memory) = (engine.threads, engine.memory);
    options.cache.clone_from(&engine.cache);
    Computer::new(level, options)
}

/// A game in the console, and everyone at it.
struct Table {
    record: Record,
    file: Option<PathBuf>,
    /// By seat; none for a human.
    computers: [Option<Computer>; 2],
    adviser: Engine,
    limits: Limits,
    out: Box<dyn Write>,
}

/// How a turn ended.
enum Outcome {
    Moved(Move),
    /// The record was changed in another way.
    Changed,
    Left,
}

impl Table {
    fn play(&mut self) -> anyhow::Result<()> {
        self.save()?;
        let watching = self.computers.iter().all(Option::is_some);
        if !watching {
            writeln!(self.out, "Type a pit number to sow it, or hint, undo, help or quit.")?;
        }
        while self.record.ending() == Ending::Unfinished {
            let (seat, started) = (self.record.game().seat_to_move(), Instant::now());
            if watching || self.is_human(seat) {
                self.draw()?;
            }
            let outcome = match &mut self.computers[seat as usize] {
                Some(computer) => computer
                    .choose(self.record.game(), &self.limits)
                    .map_or(Outcome::Left, Outcome::Moved),
                None => self.ask(seat)?,
            };
            match outcome {
                Outcome::Moved(choice) => {
                    let played = self.record.play(choice, Note::timed(started.elapsed()))?;
                    writeln!(self.out, "{played}")?;
                }
                Outcome::Changed => {}
                Outcome::Left => break,
            }
            self.save()?;
        }
        if self.record.game().is_over() {
            self.draw()?;
        }
        writeln!(self.out, "{}", self.record.summary())?;
        if let Some(file) = &self.file {
            let unfinished = self.record.ending() == Ending::Unfinished;
            let next = if unfinished { "play --resume" } else { "review" };
            writeln!(self.out, "Saved. Next: plansza kalah {next} {}", file.display())?;
        }
        Ok(())
    }

    fn is_human(&self, seat: Seat) -> bool {
        self.computers[seat as usize].is_none()
    }

    fn save(&self) -> anyhow::Result<()> {
        self.file.as_ref().map_or(Ok(()), |file| record_file::write(&self.record, file))
    }

    /// Draws the board with a lone human's row at the bottom.
    fn draw(&mut self) -> io::Result<()> {
        let game = self.record.game();
        let near = match Side::BOTH.map(|side| self.is_human(game.seat_of(side))) {
            [false, true] => Side::North,
            _ => Side::South,
        };
        writeln!(self.out, "\n{}\n", draw_board(game, near))
    }

    /// Talks to the human whose turn it is, until they do something.
    fn ask(&mut self, seat: Seat) -> io::Result<Outcome> {
        loop {
            let game = self.record.game();
            let side = game.to_move();
            write!(self.out, "{0}{side}{0:#} to move ({1}): ", colour(side), choices(game))?;
            self.out.flush()?;
            let line = read_line()?;
            if line.is_none() || !io::stdin().is_terminal() {
                writeln!(self.out)?;
            }
            match line.map_or(Ok(Entry::Quit), |line| parse_entry(&line, game)) {
                Ok(Entry::Move(choice)) => return Ok(Outcome::Moved(choice)),
                Ok(Entry::Quit) => return Ok(Outcome::Left),
                Ok(Entry::Resign) => {
                    self.record.forfeit(seat, Fault::Resignation);
                    return Ok(Outcome::Changed);
                }
                Ok(Entry::Undo) if self.undo()? => return Ok(Outcome::Changed),
                Ok(Entry::Undo) => writeln!(self.out, "You have no move to take back.")?,
                Ok(Entry::Hint) => self.hint()?,
                Ok(Entry::Help) => writeln!(self.out, "{HELP}")?,
                Err(explanation) => writeln!(self.out, "Try again: {explanation}.")?,
            }
        }
    }

    /// Takes back the last human move and all that followed it, if there was one.
    fn undo(&mut self) -> io::Result<bool> {
        let history = self.record.game().history();
        let Some(last) = history.iter().rposition(|played| self.is_human(played.seat)) else {
            return Ok(false);
        };
        while self.record.game().history().len() > last
            && let Some(played) = self.record.undo()
        {
            writeln!(self.out, "Took back {}'s {}.", played.side, played.choice.name())?;
        }
        Ok(true)
    }

    fn hint(&mut self) -> io::Result<()> {
        let analysis = self.adviser.analyze(self.record.game(), Scope::Play, &self.limits);
        let Some(best) = analysis.best() else { return Ok(()) };
        let (best, value) = (best.choice.name(), analysis.value);
        let certainty = if value.exact().is_some() { "with perfect play" } else { "by estimate" };
        writeln!(self.out, "Hint: {best}, for a final store difference of {value} {certainty}.")
    }
}

/// The start of the next line of standard input, or none at its end.
fn read_line() -> io::Result<Option<String>> {
    const LONGEST: u64 = 1024;
    let (mut input, mut line) = (io::stdin().lock(), Vec::new());
    if input.by_ref().take(LONGEST).read_until(b'\n', &mut line)? == 0 {
        return Ok(None);
    }
    if line.len() as u64 == LONGEST && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
    }
    Ok(Some(String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').to_owned()))
}
