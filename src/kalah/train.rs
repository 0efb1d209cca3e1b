//! `plansza kalah train`.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{bail, ensure};
use plansza_host::{parse_duration, printable};
use plansza_kalah::{
    Difficulty, Engine, Game, Limits, Move, Player, Puzzle, PuzzleMaker, Record, Seat,
};

use super::drawing::draw_board;
use super::flags::{GameFlags, SearchFlags};
use super::record_file;
use super::typed_line::{TypedLine, parse_typed_line, prompt};
use crate::terminal::{say, supervise, was_interrupted};

const HELP: &str = "Type the pit that you would sow. hint narrows it down, skip shows the answer, \
                    and quit ends.";

/// Practise: retry your own mistakes, or solve puzzles that have one proven best move
#[derive(clap::Args)]
#[command(after_help = "Examples:
  plansza kalah train game.kalah
  plansza kalah train --difficulty hard --count 10
  plansza kalah train kalah-games --player Ada")]
pub struct Train {
    /// Records, or folders of them, whose mistakes to retry; without any, puzzles are made
    #[arg(value_name = "RECORD", conflicts_with_all = ["GameFlags", "difficulty", "seed"])]
    records: Vec<PathBuf>,
    /// Whose mistakes: a name in the records, south or north [default: every human's]
    #[arg(long, value_name = "NAME", requires = "records")]
    player: Option<String>,
    /// How far ahead one must count: easy, medium or hard
    #[arg(long, default_value_t)]
    difficulty: Difficulty,
    /// How many positions to set
    #[arg(long, value_name = "N", default_value_t = 5)]
    count: usize,
    /// The seed of the puzzles [default: a new one each time]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// The most time to judge each position of a record
    #[arg(long, value_name = "T", default_value = "2s", value_parser = parse_duration)]
    time: Duration,
    /// Ask nothing, and print each position with its answer as a line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    game: GameFlags,
    #[command(flatten)]
    engine: SearchFlags,
}

/// A position in which the player once went wrong.
struct OldMistake {
    game: Game,
    played: Move,
    given_away: f32,
    origin: String,
}

/// How a position was left.
#[derive(Clone, Copy, PartialEq)]
enum Attempt {
    AtOnce,
    WithHelp,
    Quit,
}

impl Train {
    pub fn run(self) -> anyhow::Result<()> {
        let mut engine = Engine::new(self.engine.options());
        let mut mistakes = self.mistakes(&mut engine)?.into_iter();
        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(()));
        let mut maker = PuzzleMaker::new(self.game.game(), self.difficulty, seed);
        let count = if self.records.is_empty() { self.count } else { mistakes.len() };
        if !self.json {
            say!("{}", if count > 0 { HELP } else { "There is no mistake to retry." })?;
        }

        let mut attempts = Vec::new();
        for number in 1..=count {
            let mistake = mistakes.next();
            let puzzle = supervise(&self.engine.budget(), |budget| match &mistake {
                Some(old) => engine.puzzle(&old.game, &Limits::time(self.time).with_budget(budget)),
                None => maker.make(&mut engine, &budget.into()),
            });
            let Some(puzzle) = puzzle else {
                ensure!(
                    was_interrupted(),
                    "found no more {} puzzles on this board",
                    self.difficulty
                );
                break;
            };
            if self.json {
                say!("{}", serde_json::to_string(&puzzle)?)?;
                continue;
            }
            let about = match mistake {
                Some(old) => format!("{}, where you chose {}", old.origin, old.played.name()),
                None => format!("{}, one best move", self.difficulty),
            };
            say!("\nPosition {number} of {count} ({about})")?;
            match ask(&puzzle)? {
                Attempt::Quit => break,
                attempt => attempts.push(attempt),
            }
        }
        if !attempts.is_empty() {
            let solved = attempts.iter().filter(|&&attempt| attempt == Attempt::AtOnce).count();
            say!("\nYou found {solved} of {} at the first try.", attempts.len())?;
        }
        Ok(())
    }

    /// The costliest mistakes of the player in all the records.
    fn mistakes(&self, engine: &mut Engine) -> anyhow::Result<Vec<OldMistake>> {
        let files = record_file::listed(&self.records)?;
        let mut mistakes = Vec::new();
        let mut has_played = files.is_empty();
        for file in files.iter().take_while(|_| !was_interrupted()) {
            let record = record_file::read(file)?;
            if !Seat::BOTH.iter().any(|&seat| self.is_player(&record, seat)) {
                continue;
            }
            has_played = true;
            let review = supervise(&self.engine.budget(), |budget| {
                engine.review(record.game(), &Limits::time(self.time).with_budget(budget), |_| {})
            });
            let theirs = review.worst_first(&record).into_iter();
            for (index, verdict) in
                theirs.filter(|(_, one)| self.is_player(&record, one.played.seat))
            {
                mistakes.push(OldMistake {
                    game: record.game().truncated(index),
                    played: verdict.played.choice,
                    given_away: verdict.given_away(),
                    origin: format!(
                        "{}, move {}",
                        printable(&plansza_host::files::shown_name(file)),
                        index + 1
                    ),
                });
            }
            mistakes.sort_by(|one, other| other.given_away.total_cmp(&one.given_away));
            mistakes.truncate(self.count);
        }
        match &self.player {
            _ if has_played || was_interrupted() => Ok(mistakes),
            Some(name) => bail!("nobody named {name} plays in those records"),
            None => bail!("no human plays in those records; choose somebody with --player"),
        }
    }

    fn is_player(&self, record: &Record, seat: Seat) -> bool {
        let name = record.name(seat);
        match &self.player {
            Some(wanted) => {
                wanted.to_lowercase() == name.to_lowercase()
                    || wanted.parse() == Ok(record.game().side_of(seat))
            }
            None => Player::named(name) == Player::Human,
        }
    }
}

/// Sets one position, until it is solved or given up.
fn ask(puzzle: &Puzzle) -> io::Result<Attempt> {
    let game = &puzzle.game;
    let total = game.start().total();
    let answer = puzzle.answer();
    say!("\n{}\n", draw_board(game, game.to_move()))?;
    let mut wrong = Vec::new();
    let mut attempt = Attempt::AtOnce;
    let found = loop {
        let Some(line) = prompt(&mut anstream::stdout(), game)? else { return Ok(Attempt::Quit) };
        let is_skip = line.trim().eq_ignore_ascii_case("skip");
        match if is_skip { Ok(TypedLine::Resign) } else { parse_typed_line(&line, game) } {
            Ok(TypedLine::Move(choice)) if puzzle.is_solved_by(choice) => break Some(choice),
            Ok(TypedLine::Move(choice)) => {
                say!("That gives away {}. Try again.", puzzle.cost(choice).unwrap_or_default())?;
                wrong.push(choice);
                attempt = Attempt::WithHelp;
            }
            Ok(TypedLine::Hint) => {
                let worst = puzzle.moves.last().filter(|last| !puzzle.is_solved_by(last.choice));
                let not = worst.map(|worst| format!(", and it is not {}", worst.choice.name()));
                say!(
                    "The best move leads to {}{}.",
                    answer.value.score(total),
                    not.unwrap_or_default()
                )?;
                attempt = Attempt::WithHelp;
            }
            Ok(TypedLine::Resign) => break None,
            Ok(TypedLine::Quit) => return Ok(Attempt::Quit),
            Ok(TypedLine::Help | TypedLine::Undo) => say!("{HELP}")?,
            Err(explanation) => say!("Try again: {explanation}.")?,
        }
    };

    // Of several equal moves, show the line of the one that was found.
    let shown = puzzle.moves.iter().find(|option| Some(option.choice) == found).unwrap_or(answer);
    let opening = if found.is_some() { "Right" } else { "The answer" };
    let turns = game.turns(&shown.line).join(" ");
    say!("{opening}: {} leads to {}, by {turns}", shown.choice.name(), shown.value.score(total))?;
    wrong.sort();
    wrong.dedup();
    for choice in wrong {
        say!("Why not {}? {}", choice.name(), puzzle.explanation(choice).unwrap_or_default())?;
    }
    io::stdout().flush()?;
    Ok(if found.is_some() { attempt } else { Attempt::WithHelp })
}
