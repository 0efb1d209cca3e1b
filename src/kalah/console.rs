//! A local game in the console.

use std::io::{self, Write};
use std::time::Instant;

use plansza_arena::{Opponent, OpponentError};
use plansza_kalah::{Budget, Computer, Engine, Fault, Limits, Match, Move, Player, Scope, Side};

use super::drawing::draw_board;
use super::record_file::RecordFile;
use super::typed_line::{TypedLine, parse_typed_line, prompt};
use crate::terminal::{Failures, interrupt_flag, warn, was_interrupted};

const HELP: &str = "\
Type the number of one of your pits. Its seeds are sown one by one toward your store and on round
the board. A last seed in your store earns an extra turn; in an empty pit of yours it captures the
seeds that face it. When a row is empty the game ends, and the fuller store wins.
  hint    ask the engine         swap    take the other side (pie rule only)
  undo    take back your move    resign  give up        quit    leave the game unfinished
  comment TEXT    note something about the last move in the record";

/// The lines of a program's output that are shown when it forfeits.
const OUTPUT_SHOWN: usize = 100;

/// Where one seat's moves come from.
pub enum Mover {
    Human,
    Computer(Box<Computer>),
    Program(Box<Opponent>),
}

/// A match that is shown in the console, and saved after every change.
pub struct ConsoleMatch {
    pub game: Match,
    pub file: Option<RecordFile>,
    /// By seat.
    pub movers: Vec<Mover>,
    pub hint_engine: Engine,
    pub limits: Limits,
    pub out: Box<dyn Write>,
}

/// What the player to move has decided.
enum TurnChoice {
    Play(Move),
    Undo,
    Resign,
    Forfeit(Fault),
    Leave,
}

impl ConsoleMatch {
    /// However the play ends, the record is saved.
    pub fn play_and_save(&mut self) -> anyhow::Result<()> {
        let mut failures = Failures::default();
        failures.note(self.play());
        if let Some(file) = &self.file {
            failures.note(file.finish(self.game.record()));
        }
        for mover in self.movers.drain(..) {
            if let Mover::Program(program) = mover {
                program.finish(self.game.record());
            }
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
                TurnChoice::Forfeit(fault) => {
                    self.game.forfeit(self.game.game().seat_to_move(), fault);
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

    fn choose(&mut self) -> anyhow::Result<TurnChoice> {
        let game = self.game.game();
        match &mut self.movers[game.seat_to_move() as usize] {
            Mover::Computer(computer) => {
                // A search that was cut short does not get to spoil the game.
                let choice = computer.choose(game, &self.limits).filter(|_| !was_interrupted());
                Ok(choice.map_or(TurnChoice::Leave, TurnChoice::Play))
            }
            Mover::Program(program) => {
                let budget = Budget::default().with_stop_flag(interrupt_flag());
                match program.choose(self.game.record(), &budget) {
                    Ok((choice, _)) => Ok(TurnChoice::Play(choice)),
                    Err(OpponentError::Stopped) => Ok(TurnChoice::Leave),
                    Err(OpponentError::Forfeit { fault, detail, output, .. }) => {
                        let lines: Vec<&str> = output.lines().collect();
                        let last = lines[lines.len().saturating_sub(OUTPUT_SHOWN)..].join("\n");
                        let name = self.game.record().name(game.seat_to_move());
                        warn(format!("{name} {detail}\n{last}").trim_end());
                        Ok(TurnChoice::Forfeit(fault))
                    }
                    Err(error) => Err(error.into()),
                }
            }
            Mover::Human => self.ask(),
        }
    }

    fn allows_undo(&self) -> bool {
        self.movers.iter().all(|mover| !matches!(mover, Mover::Program(one) if !one.allows_undo()))
    }

    /// Talks to the human whose turn it is, until they decide something.
    fn ask(&mut self) -> anyhow::Result<TurnChoice> {
        loop {
            let game = self.game.game();
            let Some(line) = prompt(&mut self.out, game)? else { return Ok(TurnChoice::Leave) };
            if let Some(comment) = line.trim_start().strip_prefix("comment ") {
                self.game.add_comment(game.history().len(), comment);
                self.save()?;
                continue;
            }
            match parse_typed_line(&line, game) {
                Ok(TypedLine::Move(choice)) => return Ok(TurnChoice::Play(choice)),
                Ok(TypedLine::Quit) => return Ok(TurnChoice::Leave),
                Ok(TypedLine::Resign) => return Ok(TurnChoice::Resign),
                Ok(TypedLine::Undo) if !self.allows_undo() => {
                    writeln!(self.out, "A Manchester agent cannot take a move back.")?;
                }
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
